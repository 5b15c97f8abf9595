//! Checks that serve several parts of a message.

use super::length::authors_length;
use crate::lint::case;
use crate::lint::pattern::TooLong;
use crate::lint::rule::{Finding, Part, RuleContext, found};
use crate::text;

pub fn empty(context: &RuleContext) -> Vec<Finding> {
    let is_empty = if context.is_never() {
        context.text().is_empty()
    } else {
        authors_length(context) == 0
    };
    if !context.breaks(is_empty) {
        return Vec::new();
    }
    let noun = context.part.noun();
    found(
        context.span(),
        if is_empty {
            format!("the {noun} is missing")
        } else {
            format!("no {noun} is allowed here")
        },
        None,
    )
}

/// `text` is the part, or a longer text that ends where the part does.
pub fn full_stop(context: &RuleContext, text: &str, end: usize, has_stop: bool) -> Vec<Finding> {
    let stop = context.setting.text();
    if text.is_empty() || !context.breaks(has_stop) {
        return Vec::new();
    }
    let span = if has_stop {
        end - stop.len()..end
    } else {
        end..end
    };
    let fix = if has_stop {
        context.replace(text[..text.len() - stop.len()].trim_end().len()..end, "")
    } else {
        context.replace(end..end, stop)
    };
    found(
        span,
        format!("{} end with {}", context.must(), text::quoted(stop)),
        fix.filter(|_| context.part != Part::Body),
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
    let lower_start = case::lower_first(text);
    let is_capital = context.is_never() && lower_start != text && passes(&lower_start);
    let is_shouted = !text.contains(char::is_lowercase);
    let message = match (is_capital, is_shouted) {
        (true, false) => format!(
            "the {} must not start with a capital letter",
            context.part.noun()
        ),
        (true, true) => format!("the {} must not be in capitals", context.part.noun()),
        _ => format!("{} be {}", context.must(), cases.join(" or ")),
    };
    // The gentlest change comes first. Only a name is rebuilt from its words.
    let gentle = [
        if is_shouted {
            text.to_lowercase()
        } else {
            lower_start
        },
        case::upper_first(text),
        text.to_lowercase(),
    ];
    let rebuilt = cases
        .iter()
        .filter(|case| matches!(context.part, Part::Type | Part::Scope) || *case == "upper-case");
    let mended = gentle
        .into_iter()
        .chain(rebuilt.map(|case| convert(text, case)))
        .find(|mended| passes(mended));
    let fix = mended
        .filter(|_| context.part != Part::Body)
        .and_then(|mended| context.replace(context.span(), &mended));
    let mut span = context.span();
    if is_capital && !is_shouted {
        span.end = span.start + text.chars().next().map_or(0, char::len_utf8);
    }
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

/// The name in `names` that `given` is a slip for.
pub fn misspelling_of<'a>(given: &str, names: &'a [String]) -> Option<&'a str> {
    let nearest = text::nearest(given, names.iter().map(String::as_str))?;
    let slips = strsim::damerau_levenshtein(
        &text::head(given, 100).to_lowercase(),
        &nearest.to_lowercase(),
    );
    (slips <= (given.len().max(nearest.len()) / 3).min(2) && (given.len() > 2 || slips == 0))
        .then_some(nearest)
}

/// `a, b, c`, cut where a list is too long to read.
pub fn listed(names: &[String]) -> String {
    text::ellipsize(&names.join(", "), 300).into_owned()
}
