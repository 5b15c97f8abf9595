//! The shared configs that a commitlint config can extend.

use super::rule::shared_rules;
use crate::message::commit_type::{CommitType, TASK_TYPE};
use crate::rules::RuleId;
use crate::rules::setting::{Level, Setting, Settings, Value};

const ANGULAR_HEADER_LENGTH: usize = 72;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Base {
    Conventional,
    Angular,
    /// It makes the names of the project's packages the scopes.
    WorkspaceScopes,
    Unknown(String),
}

impl Base {
    pub fn named(name: &str) -> Self {
        match name.strip_prefix("@commitlint/config-") {
            Some("conventional") => Self::Conventional,
            Some("angular") => Self::Angular,
            Some("lerna-scopes" | "nx-scopes" | "pnpm-scopes" | "workspace-scopes") => {
                Self::WorkspaceScopes
            }
            _ => Self::Unknown(name.to_owned()),
        }
    }

    /// Sets the rules that this base names.
    pub fn apply(&self, settings: &mut Settings) {
        for rule in shared_rules() {
            // Our defaults are `config-conventional`.
            let default = Setting::default_of(rule);
            let setting = match self {
                Self::Conventional if default.level != Level::Off => Some(default),
                Self::Angular => angular(rule.id, default),
                _ => None,
            };
            if let Some(setting) = setting {
                settings.set(rule.id, setting);
            }
        }
    }
}

/// `config-angular`'s setting of a rule, made from our default.
fn angular(id: RuleId, mut setting: Setting) -> Option<Setting> {
    match id {
        RuleId::BodyLeadingBlank
        | RuleId::FooterLeadingBlank
        | RuleId::SubjectCase
        | RuleId::SubjectEmpty
        | RuleId::SubjectFullStop
        | RuleId::TypeCase
        | RuleId::TypeEmpty => {}
        RuleId::ScopeCase | RuleId::SubjectExclamationMark => setting.level = Level::Error,
        RuleId::HeaderMaxLength => setting.value = Value::Number(ANGULAR_HEADER_LENGTH),
        RuleId::TypeEnum => {
            let mut types = setting.list().to_vec();
            types.retain(|kind| kind != CommitType::Chore.name() && kind != TASK_TYPE);
            setting.value = Value::List(types);
        }
        _ => return None,
    }
    Some(setting)
}
