//! What a commitlint config says outside `rules` and `extends`.
//!
//! The `[subject] format` that a team's own `headerPattern` describes is found by trying sample subjects on it.

use serde_json::Value as Json;

use super::names;
use crate::rules::pattern::Pattern;
use crate::text;

const USUAL_PRESETS: [&str; 2] = [
    "conventional-changelog-conventionalcommits",
    "conventional-changelog-angular",
];
const USUAL_PARTS: [&str; 3] = ["type", "scope", "subject"];
const USUAL_HELP: &str = "conventional-changelog/commitlint";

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

/// Some presets nest their options under `parser`.
fn parser_option<'a>(config: &'a Json, name: &str) -> Option<&'a Json> {
    let options = &config["parserPreset"]["parserOpts"];
    options.get(name).or_else(|| options["parser"].get(name))
}

pub fn issue_prefixes(config: &Json) -> Option<Vec<String>> {
    names(parser_option(config, "issuePrefixes")?).filter(|prefixes| !prefixes.is_empty())
}

/// `--print-config` prints every regex as `{}`, so a team's own `headerPattern` looks like the preset's. But a team's
/// options replace the preset's as a whole, so they lack the preset's other patterns.
fn has_presets_options(config: &Json) -> bool {
    ["breakingHeaderPattern", "revertPattern"]
        .iter()
        .any(|name| parser_option(config, name).is_some())
}

/// Whether the team parses headers in a way of its own. `config-angular` brings a pattern of the usual kind.
pub fn has_own_header(config: &Json, extends_angular: bool) -> bool {
    let preset = &config["parserPreset"];
    let name = preset.as_str().or(preset["name"].as_str());
    let is_unknown_preset =
        name.is_some_and(|name| !USUAL_PRESETS.iter().any(|usual| name.contains(usual)));
    let parts = parser_option(config, "headerCorrespondence").and_then(names);
    let has_own_pattern = parser_option(config, "headerPattern").is_some_and(|pattern| {
        let is_printed = pattern.is_object();
        !(is_printed && (has_presets_options(config) || extends_angular))
    });
    is_unknown_preset || has_own_pattern || parts.is_some_and(|parts| parts != USUAL_PARTS)
}

/// The `[subject] format` that the team's `headerPattern` describes. A printed config has lost the pattern's text.
pub fn subject_format(config: &Json) -> Option<&'static str> {
    let source = parser_option(config, "headerPattern")?.as_str()?;
    let parts = parser_option(config, "headerCorrespondence").and_then(names);
    let parts = parts.unwrap_or_else(|| USUAL_PARTS.map(str::to_owned).into());
    format_of(source, &parts)
}

pub fn losses(
    config: &Json,
    is_resolved: bool,
    has_own_header: bool,
    format: Option<&str>,
) -> Vec<String> {
    let mut lost = Vec::new();
    for name in plugins(config) {
        lost.push(format!("the plugin {}", text::quoted(name)));
    }
    if let Some(format) = format {
        lost.push(format!(
            "the exact `headerPattern` in `parserPreset`, so the default rules stay on; the format `{format}` stands in \
             for it, and also passes a subject that has only the header"
        ));
    } else if has_own_header {
        lost.push(
            "the header format in `parserPreset` (its `headerPattern`), so the default rules stay on; for a ticket or \
             an emoji around the header, set `format` under [subject]"
                .into(),
        );
    } else if is_resolved
        && !has_presets_options(config)
        && parser_option(config, "headerPattern").is_some()
    {
        lost.push(
            "a `headerPattern` of your own, if you have one: once printed, it looks like config-angular's; for a \
             ticket or an emoji around the header, set `format` under [subject]"
                .into(),
        );
    }
    if !has_own_header && !has_presets_options(config) {
        for name in unread_parser_options(config) {
            lost.push(format!(
                "the option {} in `parserPreset`",
                text::quoted(name)
            ));
        }
    }
    if config["ignores"]
        .as_array()
        .is_some_and(|functions| !functions.is_empty())
    {
        lost.push(
            "the functions in `ignores`; use [check] ignore-subjects or ignore-authors".into(),
        );
    }
    if config["defaultIgnores"] == false {
        lost.push("`defaultIgnores: false`; merges and reverts always pass".into());
    }
    if config["helpUrl"]
        .as_str()
        .is_some_and(|url| !url.contains(USUAL_HELP))
    {
        lost.push("`helpUrl`; `git pith explain` describes the rules".into());
    }
    // A printed config always has these two.
    for key in ["formatter", "prompt"] {
        if !is_resolved && config.get(key).is_some() {
            lost.push(format!("`{key}`, which changes no verdict"));
        }
    }
    lost
}

/// A config lists its plugins, and a printed one has them as the keys of an object.
fn plugins(config: &Json) -> Vec<&str> {
    match &config["plugins"] {
        Json::Object(plugins) => plugins.keys().map(String::as_str).collect(),
        Json::Array(plugins) => plugins
            .iter()
            .map(|plugin| plugin.as_str().unwrap_or("local"))
            .collect(),
        _ => Vec::new(),
    }
}

fn unread_parser_options(config: &Json) -> Vec<&str> {
    let Some(options) = config["parserPreset"]["parserOpts"].as_object() else {
        return Vec::new();
    };
    let is_read =
        |name: &str| name == "issuePrefixes" || name == "parser" || name.starts_with("header");
    let names = options.keys().map(String::as_str);
    names.filter(|name| !is_read(name)).collect()
}

/// `parts` names the pattern's groups in order. `None` unless exactly one format fits.
fn format_of(source: &str, parts: &[String]) -> Option<&'static str> {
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
    let fits = |format: &&str| sample_subjects(format, &ids).iter().any(is_read_rightly);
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

fn sample_subjects(format: &str, ids: &[String]) -> Vec<String> {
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
    use serde_json::json;

    fn with_options(options: &Json) -> Json {
        json!({"parserPreset": {"parserOpts": options}})
    }

    #[test]
    fn a_printed_pattern_is_the_teams_own_unless_the_presets_others_are_beside_it() {
        let own = with_options(&json!({"headerPattern": {}}));
        let presets = with_options(&json!({"headerPattern": {}, "revertPattern": {}}));
        assert!(has_own_header(&own, false));
        assert!(!has_own_header(&presets, false));
    }

    #[test]
    fn an_option_that_is_not_read_is_a_loss() {
        let config = with_options(&json!({"issuePrefixes": ["#"], "noteKeywords": ["NOTE"]}));
        assert_eq!(
            losses(&config, false, false, None),
            ["the option `noteKeywords` in `parserPreset`"]
        );
    }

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
