//! One entry of `[rules]`: a level, a value, or a table of them.

use anyhow::Result;
use toml::Value as Toml;

use super::entry::Entry;
use crate::lint::RuleId;
use crate::lint::rule::{Rule, Takes};
use crate::lint::setting::{Level, Setting, Value, When};
use crate::lint::{case, rules};

/// The keys of a rule's table.
pub fn keys(rule: &Rule) -> &'static [&'static str] {
    match rule.id {
        RuleId::ScopeEnum => &["level", "when", "value", "delimiters", "by-type"],
        RuleId::ScopeCase => &["level", "when", "value", "delimiters"],
        _ if rule.takes == Takes::Nothing => &["level", "when"],
        _ => &["level", "when", "value"],
    }
}

pub fn read(rule: &Rule, entry: &Entry) -> Result<Setting> {
    if rules::is_fixed(rule) {
        return Err(entry.error(&format!(
            "`{}` is always an error, and cannot be set",
            rule.name()
        )));
    }
    let levels = Level::ALL.map(Level::name);
    let mut setting = Setting::default_of(rule);
    // To name a rule is to turn it on.
    if setting.level == Level::Off {
        setting.level = Level::Error;
    }
    let mut says_when = false;
    if entry.value.is_table() {
        for field in entry.table()? {
            match Some(field.key).filter(|key| keys(rule).contains(key)) {
                Some("level") => setting.level = Level::ALL[field.choice(&levels)?],
                Some("when") => {
                    (setting.when, says_when) =
                        (When::ALL[field.choice(&When::ALL.map(When::name))?], true)
                }
                Some("value") => setting.value = value(rule, &field)?,
                Some("delimiters") => {
                    setting.delimiters = field
                        .list()?
                        .into_iter()
                        .filter(|text| !text.is_empty())
                        .collect()
                }
                Some(_) => {
                    setting.by_type = field
                        .table()?
                        .iter()
                        .map(|list| Ok((list.key.to_owned(), list.list()?)))
                        .collect::<Result<_>>()?
                }
                None => {
                    return Err(field.unknown(
                        &format!("`{}` key", rule.name()),
                        field.key,
                        keys(rule).iter().copied(),
                    ));
                }
            }
        }
    } else if is_level(rule, entry) {
        setting.level = Level::ALL[entry.choice(&levels)?];
    } else {
        setting.value = value(rule, entry)?;
    }
    // Nobody means to forbid lower case.
    if !says_when
        && rule.id == RuleId::SubjectCase
        && setting.list().iter().any(|name| name == "lower-case")
    {
        setting.when = When::Always;
    }
    if setting.level != Level::Off && setting.value == Value::None && rule.takes != Takes::Nothing {
        return Err(entry.error(&format!(
            "`{0}` needs a number, as in `{0} = {1}`",
            rule.name(),
            rule.example
        )));
    }
    Ok(setting)
}

/// Whether a bare value was meant as a level, be it misspelled.
fn is_level(rule: &Rule, entry: &Entry) -> bool {
    let Some(text) = entry.value.as_str() else {
        return rule.takes == Takes::Nothing || entry.value.is_bool();
    };
    let is_like_level = Level::ALL
        .iter()
        .any(|level| strsim::jaro_winkler(&text.to_lowercase(), level.name()) > 0.85);
    match rule.takes {
        Takes::Text(_) if rule.name().ends_with("full-stop") => text.chars().count() != 1,
        Takes::Text(_) | Takes::Cases(_) => is_like_level || matches!(text, "always" | "never"),
        Takes::Number(_) => text.parse::<usize>().is_err(),
        Takes::Names(_) => is_like_level,
        Takes::Nothing => true,
    }
}

fn value(rule: &Rule, entry: &Entry) -> Result<Value> {
    Ok(match rule.takes {
        Takes::Nothing => Value::None,
        Takes::Number(_) => Value::Number(entry.number()?),
        Takes::Text(_) => Value::Text(entry.text()?.to_owned()),
        Takes::Names(_) => Value::List(entry.list()?),
        Takes::Cases(_) => {
            let given = entry
                .value
                .as_str()
                .map_or_else(|| entry.list(), |name| Ok(vec![name.to_owned()]))?;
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
    }
}

/// The shortest entry that `read` takes back to this setting.
pub fn write(rule: &Rule, setting: &Setting) -> String {
    let default = Setting::default_of(rule);
    let level = format!("\"{}\"", setting.level.name());
    if setting.level == Level::Off
        || *setting
            == (Setting {
                level: setting.level,
                ..default.clone()
            })
    {
        return level;
    }
    let value = value_as_toml(&setting.value);
    let is_plain =
        setting.level == Level::Error && rule.level != Level::Warn && setting.when == default.when;
    let has_options = !setting.delimiters.is_empty() || !setting.by_type.is_empty();
    if let Some(value) = value.as_ref().filter(|value| {
        is_plain && !has_options && !value.is_str() && rule.id != RuleId::SubjectCase
    }) {
        return value.to_string();
    }
    let by_type: toml::Table = setting
        .by_type
        .iter()
        .map(|(kind, scopes)| (kind.clone(), scopes.clone().into()))
        .collect();
    let fields = [
        Some(format!("level = {level}")),
        rule.when
            .map(|_| format!("when = \"{}\"", setting.when.name())),
        value.map(|value| format!("value = {value}")),
        (!setting.delimiters.is_empty())
            .then(|| format!("delimiters = {}", Toml::from(setting.delimiters.clone()))),
        (!by_type.is_empty()).then(|| format!("by-type = {}", Toml::Table(by_type))),
    ];
    format!(
        "{{ {} }}",
        fields.into_iter().flatten().collect::<Vec<_>>().join(", ")
    )
}
