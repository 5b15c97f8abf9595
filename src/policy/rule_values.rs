//! Reads and writes one entry of `[rules]`: a level, a value, or a table of them.

use anyhow::Result;
use toml::Value as Toml;

use super::entry::Entry;
use super::folders;
use crate::message::header::{self, Header};
use crate::rules::rule::{Rule, Takes};
use crate::rules::setting::{Level, Setting, Value, When};
use crate::rules::{self, RuleId, case};
use crate::text;

/// Each costs a look at the disk on every commit.
const MAX_FOLDER_PATTERNS: usize = 1000;
/// A word that is this similar to a level, as `warning` and `eror` are, was meant as one.
const LEVEL_SIMILARITY: f64 = 0.85;

/// The keys of a rule's table.
pub fn keys(rule: &Rule) -> &'static [&'static str] {
    match rule.id {
        RuleId::ScopeEnum => &["level", "when", "value", "delimiters", "by-type", "folders"],
        RuleId::ScopeCase => &["level", "when", "value", "delimiters"],
        _ if rule.takes == Takes::Nothing => &["level", "when"],
        _ => &["level", "when", "value"],
    }
}

pub fn read(rule: &Rule, entry: &Entry) -> Result<Setting> {
    let name = rule.name();
    if rules::is_fixed(rule) {
        return Err(entry.error(&format!("`{name}` is always an error, and cannot be set")));
    }
    // To name a rule is to turn it on.
    let mut setting = Setting::turned_on(rule);
    let mut says_when = false;
    if entry.value.is_table() {
        for field in entry.table()? {
            read_field(rule, &field, &mut setting)?;
            says_when |= field.key == "when";
        }
    } else if is_level(rule, entry) {
        setting.level = level(entry)?;
    } else {
        setting.value = value(rule, entry)?;
    }
    // Nobody means to forbid lower case.
    let lists_lower_case = setting.list().iter().any(|name| name == "lower-case");
    if rule.id == RuleId::SubjectCase && lists_lower_case && !says_when {
        setting.when = When::Always;
    }
    match fault(rule, &setting) {
        Some(fault) => Err(entry.error(&format!("`{name}` {fault}"))),
        None => Ok(setting),
    }
}

fn read_field(rule: &Rule, field: &Entry, setting: &mut Setting) -> Result<()> {
    let known = keys(rule);
    if !known.contains(&field.key) {
        let what = format!("`{}` key", rule.name());
        return Err(field.unknown(&what, field.key, known.iter().copied()));
    }
    match field.key {
        "level" => setting.level = level(field)?,
        "when" => setting.when = When::ALL[field.choice(&When::ALL.map(When::name))?],
        "folders" => setting.folders = folder_patterns(field)?,
        "delimiters" => {
            setting.delimiters = field.list()?;
            setting.delimiters.retain(|delimiter| !delimiter.is_empty());
        }
        "by-type" => {
            for scopes in field.table()? {
                setting
                    .by_type
                    .push((scopes.key.to_owned(), scopes.list()?));
            }
        }
        _ => setting.value = value(rule, field)?,
    }
    Ok(())
}

fn level(entry: &Entry) -> Result<Level> {
    Ok(Level::ALL[entry.choice(&Level::ALL.map(Level::name))?])
}

fn folder_patterns(entry: &Entry) -> Result<Vec<String>> {
    let patterns = entry.list()?;
    if patterns.len() > MAX_FOLDER_PATTERNS {
        return Err(entry.mistyped(&format!("a list of at most {MAX_FOLDER_PATTERNS}")));
    }
    let checked = |pattern: &String| {
        folders::normalize(pattern).map_err(|fault| {
            entry.error(&format!("{} in `folders` {fault}", text::quoted(pattern)))
        })
    };
    patterns.iter().map(checked).collect()
}

/// Why a setting cannot do what it says. The text completes a sentence that starts with the rule's name.
pub fn fault(rule: &Rule, setting: &Setting) -> Option<String> {
    if setting.level == Level::Off {
        return None;
    }
    if setting.value == Value::None && rule.takes != Takes::Nothing {
        let what = match rule.takes {
            Takes::Pattern => "a regex",
            _ => "a number",
        };
        return Some(format!(
            "needs {what}, as in `{} = {}`",
            rule.name(),
            rule.example
        ));
    }
    if rule.id == RuleId::TaskIdRequired && setting.when == When::Never {
        return Some("cannot forbid an id; set it to \"off\"".into());
    }
    let needs_a_name = match rule.id {
        RuleId::ReferencesEmpty => setting.when == When::Never,
        RuleId::TypeEnum => setting.when == When::Always,
        _ => matches!(rule.takes, Takes::Cases(_)) && setting.when == When::Always,
    };
    if needs_a_name && setting.list().is_empty() {
        return Some(
            "has an empty list, so no message could pass; to allow any, set it to \"off\"".into(),
        );
    }
    if rule.id == RuleId::TypeEnum && setting.when == When::Always {
        let kind = setting.list().iter().find(|kind| !can_be_type(kind))?;
        return Some(format!(
            "lists {}, which no header can have: a type is letters, digits and `_`. For an emoji or a ticket, \
             see `format` under [subject]",
            text::quoted(kind)
        ));
    }
    None
}

pub fn can_be_type(name: &str) -> bool {
    let line = header::join(name, "", false, "description");
    Header::parse(&line).is_ok_and(|header| header.commit_type() == name)
}

/// Whether a bare value was meant as a level, be it misspelled.
fn is_level(rule: &Rule, entry: &Entry) -> bool {
    let Some(text) = entry.value.as_str() else {
        return rule.takes == Takes::Nothing || entry.value.is_bool();
    };
    let is_like_level = Level::ALL
        .iter()
        .any(|level| strsim::jaro_winkler(&text.to_lowercase(), level.name()) > LEVEL_SIMILARITY);
    match rule.takes {
        Takes::Text(_) if rule.name().ends_with("full-stop") => text.chars().count() != 1,
        Takes::Text(_) | Takes::Cases(_) => is_like_level || matches!(text, "always" | "never"),
        Takes::Number(_) => text.parse::<usize>().is_err(),
        Takes::Names(_) => is_like_level,
        Takes::Pattern => is_like_level && text.chars().all(char::is_alphabetic),
        Takes::Nothing => true,
    }
}

fn value(rule: &Rule, entry: &Entry) -> Result<Value> {
    Ok(match rule.takes {
        Takes::Nothing => Value::None,
        Takes::Number(_) => Value::Number(entry.number()?),
        Takes::Text(_) => Value::Text(entry.text()?.to_owned()),
        Takes::Names(_) => Value::List(entry.list()?),
        Takes::Pattern => Value::Pattern(entry.pattern(entry.text()?)?),
        Takes::Cases(_) => {
            let given = match entry.value.as_str() {
                Some(name) => vec![name.to_owned()],
                None => entry.list()?,
            };
            let known = |name: &String| {
                case::canonical(name)
                    .map(str::to_owned)
                    .ok_or_else(|| entry.unknown("case", name, case::NAMES.iter().copied()))
            };
            Value::List(given.iter().map(known).collect::<Result<_>>()?)
        }
    })
}

pub fn value_as_toml(value: &Value) -> Option<Toml> {
    match value {
        Value::None => None,
        Value::Number(number) => Some(Toml::Integer(i64::try_from(*number).unwrap_or(i64::MAX))),
        Value::Text(text) => Some(text.as_str().into()),
        Value::List(list) => Some(list.clone().into()),
        Value::Pattern(pattern) => Some(pattern.source().into()),
    }
}

/// The shortest entry that `read` takes back to this setting.
pub fn as_toml(rule: &Rule, setting: &Setting) -> String {
    let default = Setting::default_of(rule);
    let level = Toml::from(setting.level.name());
    let default_at_this_level = Setting {
        level: setting.level,
        ..default.clone()
    };
    if setting.level == Level::Off || *setting == default_at_this_level {
        return level.to_string();
    }
    let mut fields: Vec<(&str, Toml)> = Vec::new();
    if setting.level != Level::Error || rule.level == Level::Warn {
        fields.push(("level", level));
    }
    // The value of `subject-case` can change its default `when`, so that rule always says it.
    if setting.when != default.when || rule.id == RuleId::SubjectCase {
        fields.push(("when", setting.when.name().into()));
    }
    if !setting.folders.is_empty() {
        fields.push(("folders", setting.folders.clone().into()));
    }
    if setting.folders.is_empty() || !setting.list().is_empty() {
        fields.extend(value_as_toml(&setting.value).map(|value| ("value", value)));
    }
    if !setting.delimiters.is_empty() {
        fields.push(("delimiters", setting.delimiters.clone().into()));
    }
    if !setting.by_type.is_empty() {
        let lists = setting.by_type.iter().cloned();
        let table = lists.map(|(kind, scopes)| (kind, scopes.into())).collect();
        fields.push(("by-type", Toml::Table(table)));
    }
    match &fields[..] {
        // Bare text could be taken for a level.
        [("value", value)] if !value.is_str() => value.to_string(),
        _ => {
            let pairs = fields.iter().map(|(key, value)| format!("{key} = {value}"));
            format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", "))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::Policy;

    fn read_and_written(name: &str, value: &str) -> String {
        let policy = Policy::parse(&format!("[rules]\n{name} = {value}")).unwrap();
        let mut rules = policy.rules.iter();
        let (rule, setting) = rules.find(|(rule, _)| rule.name() == name).unwrap();
        as_toml(rule, setting)
    }

    #[test]
    fn each_form_is_written_as_it_was_read() {
        for (name, value) in [
            ("type-enum", r#""warn""#),
            ("header-max-length", "72"),
            ("subject-full-stop", r#"{ value = "!" }"#),
            (
                "scope-enum",
                r#"{ folders = ["apps/*"], value = ["deps"] }"#,
            ),
        ] {
            assert_eq!(read_and_written(name, value), value);
        }
    }

    #[test]
    fn a_table_that_only_repeats_the_default_is_shortened() {
        let table = r#"{ level = "error", value = 72 }"#;
        assert_eq!(read_and_written("header-max-length", table), "72");
    }
}
