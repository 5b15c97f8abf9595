//! Turns a commitlint config, read as JSON, into `.pith.toml`.

use anyhow::{Context, Result, bail};
use serde_json::{Map, Value as Json};

use crate::lint::RuleId;
use crate::lint::rule::{Rule, Takes};
use crate::lint::setting::{Level, Setting, Settings, Value, When};
use crate::lint::{case, rules};
use crate::text;

/// The files that commitlint looks for, beside `package.json`.
#[rustfmt::skip]
pub const FILES: &[&str] = &[
    ".commitlintrc", ".commitlintrc.json", ".commitlintrc.yaml", ".commitlintrc.yml",
    ".commitlintrc.js", ".commitlintrc.cjs", ".commitlintrc.mjs", ".commitlintrc.ts", ".commitlintrc.cts", ".commitlintrc.mts",
    "commitlint.config.js", "commitlint.config.cjs", "commitlint.config.mjs",
    "commitlint.config.ts", "commitlint.config.cts", "commitlint.config.mts",
];

pub const PRINT_CONFIG: &str = "npx commitlint --print-config json | git pith import -";

/// Ours alone, so a commitlint config says nothing about them.
const OWN_RULES: &[&str] = &[
    "message-empty",
    "autosquash-pending",
    "scope-empty-parentheses",
    "message-max-bytes",
    "task-id-required",
    "task-footer-format",
    "header-pattern",
    "scope-pattern",
    "body-pattern",
];

pub struct Import {
    pub toml: String,
    pub not_carried: Vec<String>,
}

pub fn is_script(file: &str) -> bool {
    matches!(
        file.rsplit('.').next(),
        Some("js" | "cjs" | "mjs" | "ts" | "cts" | "mts")
    )
}

pub fn convert(document: &Json) -> Result<Import> {
    let config = document
        .get("commitlint")
        .unwrap_or(document)
        .as_object()
        .context("it is not a commitlint config")?;
    if !config.contains_key("rules") && !config.contains_key("extends") {
        bail!("it holds no commitlint config: there is no `rules` or `extends`");
    }
    let mut not_carried = unsupported(config);
    let mut settings = inherited(config, &mut not_carried);
    let listed = config.get("rules").filter(|rules| !rules.is_null());
    for (name, entry) in listed
        .map(|rules| rules.as_object().context("its `rules` is not an object"))
        .transpose()?
        .into_iter()
        .flatten()
    {
        let rule = rules::named(name).filter(|rule| !OWN_RULES.contains(&rule.name()));
        match rule
            .context("it is a plugin's, or unknown")
            .and_then(|rule| Ok((rule.id, setting(rule, entry)?)))
        {
            Ok((id, setting)) => settings.set(id, setting),
            Err(_) if entry[0] == 0 => {}
            Err(cause) => not_carried.push(format!("the rule {}: {cause}", text::quoted(name))),
        }
    }
    if let (Some(prefixes), Some(references)) = (
        names(&parser_options(config)["issuePrefixes"]),
        settings.get(RuleId::ReferencesEmpty),
    ) {
        settings.set(
            RuleId::ReferencesEmpty,
            Setting {
                value: Value::List(prefixes),
                ..references.clone()
            },
        );
    }
    Ok(Import {
        toml: write(&settings),
        not_carried,
    })
}

/// The rules that hold before the config's own.
fn inherited(config: &Map<String, Json>, not_carried: &mut Vec<String>) -> Settings {
    // `--print-config` has merged all that it extends into `rules`, and always names a formatter.
    let is_resolved =
        config.contains_key("formatter") && config.get("plugins").is_some_and(Json::is_object);
    let bases = config
        .get("extends")
        .filter(|_| !is_resolved)
        .and_then(names)
        .unwrap_or_default();
    let (conventional, others): (Vec<_>, Vec<_>) = bases
        .iter()
        .partition(|base| *base == "@commitlint/config-conventional");
    not_carried.extend(others.iter().map(|base| {
        format!(
            "the shared config {}; resolve it with `{PRINT_CONFIG}`",
            text::quoted(base)
        )
    }));
    let mut settings = Settings::default();
    for rule in
        rules::all().filter(|rule| conventional.is_empty() && !OWN_RULES.contains(&rule.name()))
    {
        settings.set(
            rule.id,
            Setting {
                level: Level::Off,
                ..Setting::default_of(rule)
            },
        );
    }
    settings
}

fn unsupported(config: &Map<String, Json>) -> Vec<String> {
    let field = |name: &str| config.get(name).unwrap_or(&Json::Null);
    let plugins = field("plugins")
        .as_object()
        .map(|plugins| plugins.keys().cloned().collect())
        .or_else(|| {
            let plugins = field("plugins").as_array()?;
            Some(
                plugins
                    .iter()
                    .map(|plugin| plugin.as_str().unwrap_or("local").to_owned())
                    .collect::<Vec<_>>(),
            )
        });
    let mut lost: Vec<String> = plugins
        .into_iter()
        .flatten()
        .map(|name| format!("the plugin {}", text::quoted(&name)))
        .collect();
    let preset = field("parserPreset");
    let is_usual_name = |name: &Json| {
        name.as_str()
            .is_some_and(|name| name.contains("conventional-changelog-conventionalcommits"))
    };
    let only_names_prefixes = preset.get("name").is_none()
        && parser_options(config)
            .as_object()
            .is_some_and(|options| options.keys().eq(["issuePrefixes"]));
    if !(preset.is_null()
        || only_names_prefixes
        || is_usual_name(preset)
        || is_usual_name(&preset["name"]))
    {
        lost.push(
            "the custom parser in `parserPreset`; git-pith reads Conventional Commits only".into(),
        );
    }
    if field("ignores")
        .as_array()
        .is_some_and(|functions| !functions.is_empty())
    {
        lost.push(
            "the functions in `ignores`; use [check] ignore-subjects or ignore-authors".into(),
        );
    }
    if field("defaultIgnores") == false {
        lost.push("`defaultIgnores: false`; merges and reverts always pass".into());
    }
    lost
}

fn parser_options(config: &Map<String, Json>) -> &Json {
    let options = &config.get("parserPreset").unwrap_or(&Json::Null)["parserOpts"];
    if options.get("issuePrefixes").is_some() {
        options
    } else {
        options.get("parser").unwrap_or(options)
    }
}

fn names(value: &Json) -> Option<Vec<String>> {
    let name = |item: &Json| item.as_str().map(str::to_owned);
    value.as_array().map_or_else(
        || name(value).map(|name| vec![name]),
        |items| items.iter().map(name).collect(),
    )
}

// entry = [level, when, value]. In `--print-config`, `Infinity` and functions arrive as null.
fn setting(rule: &Rule, entry: &Json) -> Result<Setting> {
    if entry.is_null() {
        bail!("it is computed by a function");
    }
    let level = entry[0]
        .as_u64()
        .and_then(|level| Level::ALL.get(level as usize))
        .context("its level is not 0, 1 or 2")?;
    let mut setting = Setting {
        level: *level,
        ..Setting::default_of(rule)
    };
    let value = &entry[2];
    let is_unlimited = rule.name().contains("-max-")
        && entry
            .get(2)
            .is_some_and(|value| value.is_null() || value == "Infinity");
    if *level == Level::Off || is_unlimited {
        return Ok(Setting {
            level: Level::Off,
            ..setting
        });
    }
    let when = When::ALL
        .into_iter()
        .find(|when| entry[1] == when.name())
        .context("its condition is not \"always\" or \"never\"")?;
    setting.when = rule.when.map_or(setting.when, |_| when);
    setting.delimiters = names(&value["delimiters"]).unwrap_or_default();
    for (kind, scopes) in value["scopesByType"].as_object().into_iter().flatten() {
        setting.by_type.push((
            kind.clone(),
            names(scopes).context("its `scopesByType` holds more than lists of names")?,
        ));
    }
    let list = || names(value.get("scopes").or(value.get("cases")).unwrap_or(value));
    let read = match rule.takes {
        Takes::Nothing => Some(Value::None),
        Takes::Pattern => None,
        Takes::Text(_) | Takes::Names(_)
            if entry.get(2).is_none() && rule.id != RuleId::TypeEnum =>
        {
            Some(setting.value.clone())
        }
        Takes::Number(_) => value.as_u64().map(|number| Value::Number(number as usize)),
        Takes::Text(_) => value.as_str().map(|text| Value::Text(text.to_owned())),
        Takes::Names(_) => list().map(Value::List),
        Takes::Cases(_) => list()
            .and_then(|given| {
                given
                    .iter()
                    .map(|name| case::canonical(name).map(str::to_owned))
                    .collect()
            })
            .map(Value::List),
    };
    setting.value = read.context(
        "its value is missing, computed by a function, or of a form that git-pith does not take",
    )?;
    Ok(if is_conventional(rule, &setting) {
        Setting::default_of(rule)
    } else {
        setting
    })
}

/// Where our defaults differ from `config-conventional`, its setting stands for our default.
fn is_conventional(rule: &Rule, setting: &Setting) -> bool {
    let default = Setting::default_of(rule);
    match rule.id {
        RuleId::BodyLeadingBlank => {
            *setting
                == Setting {
                    level: Level::Warn,
                    ..default
                }
        }
        RuleId::TypeEnum => {
            let without_task = default
                .list()
                .iter()
                .filter(|kind| *kind != "task")
                .cloned()
                .collect();
            *setting
                == Setting {
                    value: Value::List(without_task),
                    ..default
                }
        }
        _ => false,
    }
}

fn write(settings: &Settings) -> String {
    let is_default = |rule: &Rule, setting: &Setting| {
        *setting == Setting::default_of(rule)
            || (setting.level == Level::Off && rule.level == Level::Off)
    };
    let changed = settings
        .iter()
        .filter(|(rule, setting)| !is_default(rule, setting));
    let lines: String = changed
        .map(|(rule, setting)| {
            format!("{} = {}\n", rule.name(), super::rules::write(rule, setting))
        })
        .collect();
    format!(
        "# A rule that is not named here has its default; `git pith explain` lists them all.\n[rules]\n{lines}"
    )
}
