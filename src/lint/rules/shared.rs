//! Checks that serve several parts of a message.

use crate::lint::case;
use crate::lint::rule::{Finding, Part, RuleContext, found};
use crate::message::trailers;
use crate::text;

/// The part's length. Our two trailers are not the author's to shorten, so they do not count.
fn authors_length(context: &RuleContext) -> usize {
    let ours = context
        .message
        .scan
        .ours
        .iter()
        .filter(|_| context.part == Part::Footer);
    let span = context.span();
    let mut end = span.end;
    let mut exempt = 0;
    for trailer in ours
        .rev()
        .filter(|trailer| span.contains(&trailer.line.start))
    {
        if context.message.text[trailer.line.end.min(end)..end]
            .trim()
            .is_empty()
        {
            end = trailer.line.start;
        } else {
            exempt += text::length(&context.message.text[trailer.line.clone()]);
        }
    }
    text::length(context.message.text[span.start..end].trim_end_matches('\n'))
        .saturating_sub(exempt)
}

pub fn max_length(context: &RuleContext) -> Vec<Finding> {
    let (length, limit, span) = (
        authors_length(context),
        context.setting.number(),
        context.span(),
    );
    if length <= limit {
        return Vec::new();
    }
    let message = format!(
        "the {} is {length} characters long and the limit is {limit}; cut {}",
        context.part.noun(),
        length - limit
    );
    found(
        span.start + text::head(context.text(), limit).len()..span.end,
        message,
        None,
    )
}

pub fn min_length(context: &RuleContext) -> Vec<Finding> {
    let (length, least) = (text::length(context.text()), context.setting.number());
    if length == 0 || length >= least {
        return Vec::new();
    }
    let message = format!(
        "the {} has {} and needs at least {least}",
        context.part.noun(),
        text::count(length, "character")
    );
    found(context.span(), message, None)
}

pub fn max_line_length(context: &RuleContext) -> Vec<Finding> {
    let (limit, start) = (context.setting.number(), context.span().start);
    let is_too_long =
        |line: &str| line.len() > limit && text::length(line) > limit && !cannot_wrap(line);
    let long_lines = trailers::lines(context.text()).filter(|(_, line)| is_too_long(line));
    let finding = |(span, line): (std::ops::Range<usize>, &str)| Finding {
        span: start + span.start + text::head(line, limit).len()..start + span.start + line.len(),
        message: format!(
            "this line is {} characters long and the limit is {limit}; wrap it",
            text::length(line)
        ),
        fix: None,
    };
    long_lines
        .take(crate::lint::MAX_PER_RULE)
        .map(finding)
        .collect()
}

/// A line with a URL, a trailer that names a person, or a trailer of ours.
fn cannot_wrap(line: &str) -> bool {
    let has_url = ["http://", "https://"]
        .iter()
        .any(|scheme| line.contains(scheme));
    let ends_in_address = |value: &str| {
        let address = value
            .strip_suffix('>')
            .and_then(|rest| rest.rsplit_once('<'));
        address.is_some_and(|(_, address)| address.contains('@') && !address.contains(' '))
    };
    has_url
        || trailers::ours(line.trim_start()).is_some()
        || trailers::split(line).is_some_and(|(_, value)| ends_in_address(value))
}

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
