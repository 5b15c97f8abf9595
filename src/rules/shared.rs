//! Checks that serve several parts of a message.

use super::case;
use super::length::authors_length;
use super::pattern::TooLong;
use super::rule::{Finding, Part, RuleContext, found};
use crate::text;

const MAX_LIST_CHARS: usize = 300;

pub fn empty(context: &RuleContext) -> Vec<Finding> {
    // Our own footer satisfies a demand for a footer, and does not break a ban on one.
    let is_empty = if context.is_never() {
        context.text().is_empty()
    } else {
        authors_length(context) == 0
    };
    if !context.breaks(is_empty) {
        return Vec::new();
    }
    let noun = context.part.noun();
    let message = if is_empty {
        format!("the {noun} is missing")
    } else {
        format!("no {noun} is allowed here")
    };
    found(context.span(), message, None)
}

/// `text` is the part, or a longer text that ends where the part does. `end` is that place in the message.
pub fn full_stop(context: &RuleContext, text: &str, end: usize, has_stop: bool) -> Vec<Finding> {
    let stop = context.setting.text();
    if text.is_empty() || !context.breaks(has_stop) {
        return Vec::new();
    }
    let message = format!("{} end with {}", context.must(), text::quoted(stop));
    if !has_stop {
        return found(end..end, message, context.replace(end..end, stop));
    }
    let last_word_end = text[..text.len() - stop.len()].trim_end().len();
    found(
        end - stop.len()..end,
        message,
        context.replace(last_word_end..end, ""),
    )
}

pub fn ends_with_stop(context: &RuleContext, text: &str) -> bool {
    !context.setting.text().is_empty() && text.ends_with(context.setting.text())
}

pub fn plain_full_stop(context: &RuleContext) -> Vec<Finding> {
    full_stop(
        context,
        context.text(),
        context.span().end,
        ends_with_stop(context, context.text()),
    )
}

pub fn letter_case(context: &RuleContext) -> Vec<Finding> {
    case_by(context, case::is, case::convert)
}

/// `is` and `convert` take the text and the name of a case.
pub fn case_by(
    context: &RuleContext,
    is: impl Fn(&str, &str) -> bool,
    convert: impl Fn(&str, &str) -> String,
) -> Vec<Finding> {
    let (text, cases) = (context.text(), context.setting.list());
    let passes = |text: &str| !context.breaks(cases.iter().any(|case| is(text, case)));
    if text.is_empty() || passes(text) {
        return Vec::new();
    }
    let noun = context.part.noun();
    let lower_start = case::lower_first(text);
    let has_only_wrong_start = context.is_never() && lower_start != text && passes(&lower_start);
    let is_all_capitals = !text.contains(char::is_lowercase);
    let mut span = context.span();
    let message = if !has_only_wrong_start {
        format!("{} be {}", context.must(), cases.join(" or "))
    } else if is_all_capitals {
        format!("the {noun} must not be in capitals")
    } else {
        span.end = span.start + text.chars().next().map_or(0, char::len_utf8);
        format!("the {noun} must not start with a capital letter")
    };
    let smallest_change = if is_all_capitals {
        text.to_lowercase()
    } else {
        lower_start
    };
    let mut candidates = vec![
        smallest_change,
        case::upper_first(text),
        text.to_lowercase(),
    ];
    // A sentence would lose its spaces in a case such as `kebab-case`, so only a name is rebuilt from its words.
    let is_name = matches!(context.part, Part::Type | Part::Scope);
    let safe_cases = cases.iter().filter(|case| is_name || *case == "upper-case");
    candidates.extend(safe_cases.map(|case| convert(text, case)));
    let corrected = candidates.into_iter().find(|candidate| passes(candidate));
    let fix = corrected.and_then(|corrected| context.replace(context.span(), &corrected));
    found(span, message, fix)
}

/// A part that is missing is left to its `-empty` rule.
pub fn pattern(context: &RuleContext) -> Vec<Finding> {
    let (text, span) = (context.text(), context.span());
    let Some(pattern) = context.setting.pattern() else {
        return Vec::new();
    };
    if text.is_empty() {
        return Vec::new();
    }
    let quoted = text::quoted(pattern.source());
    match pattern.find(text) {
        Err(TooLong(longest)) => {
            let noun = context.part.noun();
            let message = format!("the {noun} is over {longest} bytes, too long to match {quoted}");
            found(span, message, None)
        }
        Ok(place) if context.breaks(place.is_some()) => {
            let place = place.unwrap_or(0..text.len());
            let message = format!("{} match {quoted}", context.must());
            found(
                span.start + place.start..span.start + place.end,
                message,
                None,
            )
        }
        Ok(_) => Vec::new(),
    }
}

/// `a, b, c`, cut where a list is too long to read.
pub fn comma_list(names: &[String]) -> String {
    text::ellipsize(&names.join(", "), MAX_LIST_CHARS).into_owned()
}
