//! A rule's setting as the TOML that `[rules]` takes.

use toml::Value as Toml;

use crate::rules::RuleId;
use crate::rules::rule::Rule;
use crate::rules::setting::{Level, Setting, Value};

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
pub fn write(rule: &Rule, setting: &Setting) -> String {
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
        write(rule, setting)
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
