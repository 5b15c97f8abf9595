//! Checks that serve several parts of a message.

use crate::lint::case;
use crate::lint::rule::{Finding, Part, Probe, found};
use crate::message::trailers;
use crate::text;

/// The part's length. Our two trailers are not the author's to shorten, so they do not count.
fn authors_length(probe: &Probe) -> usize {
    let ours = probe
        .message
        .scan
        .ours
        .iter()
        .filter(|_| probe.part == Part::Footer);
    let span = probe.span();
    let mut end = span.end;
    let mut exempt = 0;
    for trailer in ours
        .rev()
        .filter(|trailer| span.contains(&trailer.line.start))
    {
        if probe.message.text[trailer.line.end.min(end)..end]
            .trim()
            .is_empty()
        {
            end = trailer.line.start;
        } else {
            exempt += text::length(&probe.message.text[trailer.line.clone()]);
        }
    }
    text::length(probe.message.text[span.start..end].trim_end_matches('\n')).saturating_sub(exempt)
}

pub fn max_length(probe: &Probe) -> Vec<Finding> {
    let (length, limit, span) = (authors_length(probe), probe.setting.number(), probe.span());
    if length <= limit {
        return Vec::new();
    }
    let message = format!(
        "the {} is {length} characters long and the limit is {limit}; cut {}",
        probe.part.noun(),
        length - limit
    );
    found(
        span.start + text::head(probe.text(), limit).len()..span.end,
        message,
        None,
    )
}

pub fn min_length(probe: &Probe) -> Vec<Finding> {
    let (length, least) = (text::length(probe.text()), probe.setting.number());
    if length == 0 || length >= least {
        return Vec::new();
    }
    let message = format!(
        "the {} has {} and needs at least {least}",
        probe.part.noun(),
        text::count(length, "character")
    );
    found(probe.span(), message, None)
}

pub fn max_line_length(probe: &Probe) -> Vec<Finding> {
    let (limit, start) = (probe.setting.number(), probe.span().start);
    let is_too_long =
        |line: &str| line.len() > limit && text::length(line) > limit && !cannot_wrap(line);
    let long_lines = trailers::lines(probe.text()).filter(|(_, line)| is_too_long(line));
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

pub fn empty(probe: &Probe) -> Vec<Finding> {
    let is_empty = if probe.is_never() {
        probe.text().is_empty()
    } else {
        authors_length(probe) == 0
    };
    if !probe.breaks(is_empty) {
        return Vec::new();
    }
    let noun = probe.part.noun();
    found(
        probe.span(),
        if is_empty {
            format!("the {noun} is missing")
        } else {
            format!("no {noun} is allowed here")
        },
        None,
    )
}

/// `text` is the part, or a longer text that ends where the part does.
pub fn full_stop(probe: &Probe, text: &str, end: usize, has_stop: bool) -> Vec<Finding> {
    let stop = probe.setting.text();
    if text.is_empty() || !probe.breaks(has_stop) {
        return Vec::new();
    }
    let span = if has_stop {
        end - stop.len()..end
    } else {
        end..end
    };
    let fix = if has_stop {
        probe.replace(text[..text.len() - stop.len()].trim_end().len()..end, "")
    } else {
        probe.replace(end..end, stop)
    };
    found(
        span,
        format!("{} end with {}", probe.must(), text::quoted(stop)),
        fix.filter(|_| probe.part != Part::Body),
    )
}

pub fn ends_with_stop(probe: &Probe, text: &str) -> bool {
    !probe.setting.text().is_empty() && text.ends_with(probe.setting.text())
}

pub fn plain_full_stop(probe: &Probe) -> Vec<Finding> {
    full_stop(
        probe,
        probe.text(),
        probe.span().end,
        ends_with_stop(probe, probe.text()),
    )
}

pub fn letter_case(probe: &Probe) -> Vec<Finding> {
    case_by(probe, case::is, case::convert)
}

/// `is` and `convert` take the text and the name of a case.
pub fn case_by(
    probe: &Probe,
    is: impl Fn(&str, &str) -> bool,
    convert: impl Fn(&str, &str) -> String,
) -> Vec<Finding> {
    let (text, cases) = (probe.text(), probe.setting.list());
    let passes = |text: &str| !probe.breaks(cases.iter().any(|case| is(text, case)));
    if text.is_empty() || passes(text) {
        return Vec::new();
    }
    let lower_start = case::lower_first(text);
    let is_capital = probe.is_never() && lower_start != text && passes(&lower_start);
    let is_shouted = !text.contains(char::is_lowercase);
    let message = match (is_capital, is_shouted) {
        (true, false) => format!(
            "the {} must not start with a capital letter",
            probe.part.noun()
        ),
        (true, true) => format!("the {} must not be in capitals", probe.part.noun()),
        _ => format!("{} be {}", probe.must(), cases.join(" or ")),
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
        .filter(|case| matches!(probe.part, Part::Type | Part::Scope) || *case == "upper-case");
    let mended = gentle
        .into_iter()
        .chain(rebuilt.map(|case| convert(text, case)))
        .find(|mended| passes(mended));
    let fix = mended
        .filter(|_| probe.part != Part::Body)
        .and_then(|mended| probe.replace(probe.span(), &mended));
    let mut span = probe.span();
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
