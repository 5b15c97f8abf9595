//! The rules' table as prose: for `explain`, and as the rules page.

use crate::policy::rule_values::value_as_toml;
use crate::rules;
use crate::rules::rule::Rule;
use crate::rules::setting::{Level, Setting};

/// Enough for the longest name of a rule.
const NAME_WIDTH: usize = 33;
const PAGE_START: &str = "\
# Rules

Each rule states a condition. With `always` a message must meet it, and with `never` it must not. A rule that shows
neither is always demanded. [Settings](settings.md#rules) says how to change a rule, and
[The check](check.md) how the rules differ from commitlint's. `git pith explain RULE` prints one entry, with the
repository's own setting.
";

/// Such as `error, never, "."`.
pub fn setting(rule: &Rule, setting: &Setting) -> String {
    let mut parts = vec![setting.level.name().to_owned()];
    if rule.when.is_some() {
        parts.push(setting.when.name().to_owned());
    }
    parts.extend(value(setting));
    parts.join(", ")
}

pub fn value(setting: &Setting) -> Option<String> {
    value_as_toml(&setting.value).map(|value| value.to_string())
}

pub fn summary(rule: &Rule, current: &Setting) -> String {
    let shown = if current.level == Level::Off {
        "off".into()
    } else {
        setting(rule, current)
    };
    format!("{:<NAME_WIDTH$} {shown}", rule.name())
}

pub fn explanation(rule: &Rule, current: &Setting) -> String {
    let condition = match rule.when {
        Some(_) => "\nWith `always` a message must meet this condition; with `never` it must not.",
        None => "",
    };
    let default = setting(rule, &Setting::default_of(rule));
    let here = format!("Here:    {}\nDefault: {default}", setting(rule, current));
    format!(
        "{}\n\n{}{condition}\n\n{here}\n\n{}",
        rule.name(),
        rule.about,
        examples(rule)
    )
}

pub fn page() -> String {
    let section = |rule: &Rule| {
        let default = setting(rule, &Setting::default_of(rule));
        format!(
            "\n## {}\n\n{}\n\nDefault: `{default}`\n\n{}",
            rule.name(),
            rule.about,
            examples(rule)
        )
    };
    rules::all()
        .map(section)
        .fold(PAGE_START.to_owned(), |page, section| page + &section)
}

fn examples(rule: &Rule) -> String {
    let block = |message: &str| -> String {
        let message = if message.is_empty() {
            "(nothing)"
        } else {
            message
        };
        message
            .lines()
            .map(|line| format!("{}\n", format!("    {line}").trim_end()))
            .collect()
    };
    let under = if rule.example.is_empty() || rule.example == format!("\"{}\"", rule.level.name()) {
        "This".to_owned()
    } else {
        format!("With `{} = {}`, this", rule.name(), rule.example)
    };
    format!(
        "{under} passes:\n\n{}\nand this fails:\n\n{}",
        block(rule.good),
        block(rule.bad)
    )
}
