//! How a repository has set each rule.

use std::collections::BTreeSet;

use super::RuleId;
use super::pattern::Pattern;
use super::rule::Rule;
use crate::message::task_id::UNTRACKED;
use crate::message::trailers::TASK_KEY;
use crate::rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Off,
    Warn,
    Error,
}

impl Level {
    /// In the order of commitlint's numbers.
    pub const ALL: [Self; 3] = [Self::Off, Self::Warn, Self::Error];

    pub fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Warn => "warn",
            Self::Error => "error",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Always,
    Never,
}

impl When {
    pub const ALL: [Self; 2] = [Self::Always, Self::Never];

    pub fn name(self) -> &'static str {
        match self {
            Self::Always => "always",
            Self::Never => "never",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    None,
    Number(usize),
    Text(String),
    List(Vec<String>),
    Pattern(Pattern),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub level: Level,
    pub when: When,
    pub value: Value,
    /// What parts one scope from the next; empty for the usual three.
    pub delimiters: Vec<String>,
    /// Types that have a list of scopes of their own.
    pub by_type: Vec<(String, Vec<String>)>,
    /// Such as `packages/*`. The names of the folders that match are scopes.
    pub folders: Vec<String>,
}

impl Setting {
    pub fn default_of(rule: &Rule) -> Self {
        Self {
            level: rule.level,
            when: rule.when.unwrap_or(When::Always),
            value: rule.takes.default_value(),
            delimiters: Vec::new(),
            by_type: Vec::new(),
            folders: Vec::new(),
        }
    }

    /// The default, but as an error where the rule is off by default.
    pub fn turned_on(rule: &Rule) -> Self {
        let mut setting = Self::default_of(rule);
        if setting.level == Level::Off {
            setting.level = Level::Error;
        }
        setting
    }

    pub fn number(&self) -> usize {
        if let Value::Number(number) = self.value {
            number
        } else {
            0
        }
    }

    pub fn text(&self) -> &str {
        if let Value::Text(text) = &self.value {
            text
        } else {
            ""
        }
    }

    pub fn pattern(&self) -> Option<&Pattern> {
        match &self.value {
            Value::Pattern(pattern) => Some(pattern),
            _ => None,
        }
    }

    pub fn list(&self) -> &[String] {
        if let Value::List(list) = &self.value {
            list
        } else {
            &[]
        }
    }
}

/// What `task-id-required` asks for, which follows from `[footer]` and `[task]`.
#[derive(Clone)]
pub struct RequiredFooter {
    pub task_key: String,
    pub needs_snapshot: bool,
    /// Whether `untracked` is the policy's own default, and so a real id.
    pub accepts_untracked: bool,
}

impl RequiredFooter {
    pub fn accepts(&self, id: &str) -> bool {
        id != UNTRACKED || self.accepts_untracked
    }
}

#[derive(Clone)]
pub struct Settings {
    rules: Vec<(&'static Rule, Setting)>,
    pub required_footer: RequiredFooter,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rules: rules::all()
                .map(|rule| (rule, Setting::default_of(rule)))
                .collect(),
            required_footer: RequiredFooter {
                task_key: TASK_KEY.to_owned(),
                needs_snapshot: true,
                accepts_untracked: false,
            },
        }
    }
}

impl Settings {
    pub fn set(&mut self, id: RuleId, setting: Setting) {
        if let Some(entry) = self.rules.iter_mut().find(|(rule, _)| rule.id == id) {
            entry.1 = setting;
        }
    }

    /// The patterns of the folders whose names are scopes.
    pub fn scope_folders(&self) -> &[String] {
        self.get(RuleId::ScopeEnum)
            .map_or(&[], |setting| &setting.folders)
    }

    /// Adds to the names that `scope-enum` lists.
    pub fn add_scopes(&mut self, names: BTreeSet<String>) {
        let Some(setting) = self.get(RuleId::ScopeEnum) else {
            return;
        };
        let listed = setting.list();
        let new = names.into_iter().filter(|name| !listed.contains(name));
        let setting = Setting {
            value: Value::List(listed.iter().cloned().chain(new).collect()),
            ..setting.clone()
        };
        self.set(RuleId::ScopeEnum, setting);
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static Rule, &Setting)> {
        self.rules.iter().map(|(rule, setting)| (*rule, setting))
    }

    pub fn in_force(&self) -> impl Iterator<Item = (&'static Rule, &Setting)> {
        self.iter()
            .filter(|(_, setting)| setting.level != Level::Off)
    }

    /// A rule's setting, unless it is off.
    pub fn get(&self, id: RuleId) -> Option<&Setting> {
        self.in_force()
            .find(|(rule, _)| rule.id == id)
            .map(|(_, setting)| setting)
    }

    /// A `-max-` rule's number, or no limit.
    pub fn limit(&self, id: RuleId) -> usize {
        self.get(id).map_or(usize::MAX, Setting::number)
    }

    /// The only names that an `-enum` rule lets through; empty where it sets no such list.
    pub fn allowed(&self, id: RuleId) -> &[String] {
        self.get(id)
            .filter(|setting| setting.when == When::Always)
            .map_or(&[], Setting::list)
    }
}
