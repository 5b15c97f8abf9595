//! Finds the `[subject] format` that a team's own `headerPattern` describes, by trying sample subjects on it.

use crate::rules::pattern::Pattern;

const FORMATS: [&str; 6] = [
    "[{task}] {header}",
    "{task}: {header}",
    "{task} {header}",
    "{emoji} {header}",
    "{header} ({task})",
    "{header} [{task}]",
];
const SAMPLE_TYPE: &str = "fix";
const SAMPLE_DESCRIPTION: &str = "retry the upload";
/// Some patterns demand a scope, and some have no place for one.
const SAMPLE_SCOPES: [&str; 2] = ["", "(api)"];
const SAMPLE_EMOJIS: [&str; 2] = ["🐛", ":bug:"];
/// A pattern may list the team's tracker keys, and the first few are enough to try.
const MAX_KEYS: usize = 5;

/// `parts` names the pattern's groups in order. `None` unless exactly one format fits.
pub fn format_of(source: &str, parts: &[String]) -> Option<&'static str> {
    let regex = Pattern::new(source).ok()?.regex;
    let group = |name: &str| Some(1 + parts.iter().position(|part| part == name)?);
    let (kind, description) = (group("type")?, group("subject")?);
    let is_read_rightly = |subject: &String| {
        regex.captures(subject).is_some_and(|found| {
            let text = |group| found.get(group).map(|part| part.as_str());
            text(0) == Some(subject)
                && text(kind) == Some(SAMPLE_TYPE)
                && text(description) == Some(SAMPLE_DESCRIPTION)
        })
    };
    let ids = sample_ids(source);
    let fits = |format: &&str| samples(format, &ids).iter().any(is_read_rightly);
    match FORMATS.into_iter().filter(fits).collect::<Vec<_>>()[..] {
        [format] => Some(format),
        _ => None,
    }
}

/// Task ids of the usual shapes, and with each word in capitals that the pattern has.
fn sample_ids(source: &str) -> Vec<String> {
    let words = source.split(|c: char| !c.is_ascii_uppercase());
    let keys = words.filter(|word| word.len() > 1).take(MAX_KEYS);
    let mut ids = vec!["ABC-123".to_owned(), "#123".to_owned()];
    ids.extend(keys.map(|key| format!("{key}-123")));
    ids
}

fn samples(format: &str, ids: &[String]) -> Vec<String> {
    let mut samples = Vec::new();
    for scope in SAMPLE_SCOPES {
        let header = format!("{SAMPLE_TYPE}{scope}: {SAMPLE_DESCRIPTION}");
        let line = format.replace("{header}", &header);
        if format.contains("{task}") {
            samples.extend(ids.iter().map(|id| line.replace("{task}", id)));
        } else {
            samples.extend(SAMPLE_EMOJIS.map(|emoji| line.replace("{emoji}", emoji)));
        }
    }
    samples
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format(source: &str, parts: &str) -> Option<&'static str> {
        let parts: Vec<String> = parts.split(' ').map(str::to_owned).collect();
        format_of(source, &parts)
    }

    #[test]
    fn a_ticket_is_found_on_either_side() {
        let before = r"^\[(PROJ-\d+)\] (\w+)\((.+)\): (.*)$";
        assert_eq!(
            format(before, "ticket type scope subject"),
            Some("[{task}] {header}")
        );
        let after = r"^(\w+): (.*) \((#\d+)\)$";
        assert_eq!(
            format(after, "type subject ticket"),
            Some("{header} ({task})")
        );
    }

    #[test]
    fn an_emoji_may_be_written_by_its_name() {
        let source = r"^(?::\w+: )?(\w+): (.*)$";
        assert_eq!(format(source, "type subject"), Some("{emoji} {header}"));
    }

    #[test]
    fn a_plain_a_loose_or_a_broken_pattern_gives_no_format() {
        for source in [
            r"^(\w+): (.*)$",
            r"(\w+): (.*)",
            r"^(?:\S+ )?(\w+): (.*)$",
            "(",
        ] {
            assert_eq!(format(source, "type subject"), None, "{source}");
        }
    }
}
