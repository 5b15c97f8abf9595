//! The questions that change one part of a message.

use anyhow::Result;

use super::parts::{self, Parts};
use crate::cli::questions;
use crate::draft::compose::Draft;
use crate::message::commit_type::{CommitType, TASK_TYPE};
use crate::provider::reply::body::{self, BREAKING_CHANGE};
use crate::rules::RuleId;
use crate::rules::setting::Settings;

const NO_SCOPE: &str = "(none)";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Type,
    Scope,
    Description,
    Body,
    BreakingNote,
}

/// What the pickers offer, and the rules for what is typed.
pub struct Choices<'a> {
    pub draft: &'a Draft,
    pub rules: &'a Settings,
}

impl Choices<'_> {
    /// The part's new value; `None` if the author backs out.
    pub fn ask(&self, part: Part, parts: &Parts) -> Result<Option<String>> {
        match part {
            Part::Type => self.pick("Type:", self.type_rows(), RuleId::TypeEnum),
            Part::Scope => {
                let scope = self.pick("Scope:", self.scope_rows(), RuleId::ScopeEnum)?;
                Ok(scope.map(|scope| {
                    if scope == NO_SCOPE {
                        String::new()
                    } else {
                        scope
                    }
                }))
            }
            Part::Description => {
                let prefix = Parts {
                    description: String::new(),
                    ..parts.clone()
                }
                .header();
                let description = questions::edit_line(prefix.trim_end(), &parts.description)?;
                Ok(description.filter(|description| !description.is_empty()))
            }
            Part::Body => {
                questions::edit_line("Body:", &parts::unwrapped(&parts.body).unwrap_or_default())
            }
            Part::BreakingNote => {
                let note = parts.breaking_note.trim_start_matches(BREAKING_CHANGE);
                questions::edit_line("What must users do differently?", &note.replace('\n', " "))
            }
        }
    }

    pub fn set(&self, part: Part, value: &str, parts: &mut Parts) {
        let wrap = |text: &str, rule: RuleId| body::wrap(text, self.rules.limit(rule), "");
        match part {
            Part::Type => parts.kind = value.into(),
            Part::Scope => parts.scope = value.into(),
            Part::Description => parts.description = value.into(),
            Part::Body => parts.body = wrap(value, RuleId::BodyMaxLineLength),
            Part::BreakingNote if value.is_empty() => parts.breaking_note.clear(),
            Part::BreakingNote => {
                parts.breaking_note = wrap(
                    &format!("{BREAKING_CHANGE}{value}"),
                    RuleId::FooterMaxLineLength,
                );
            }
        }
        parts.is_breaking |= part == Part::BreakingNote;
        if parts.kind.is_empty() && matches!(part, Part::Scope | Part::BreakingNote) {
            // A header has no place for either without a type.
            parts.kind = Parts::of(&self.draft.subject).kind;
        }
    }

    /// Where the policy lists no names, the author may type a new one.
    fn pick(&self, question: &str, rows: Vec<String>, list: RuleId) -> Result<Option<String>> {
        questions::pick(question, rows, self.rules.allowed(list).is_empty())
    }

    fn type_rows(&self) -> Vec<String> {
        let mut names = likeliest_first(&self.draft.types, self.rules.allowed(RuleId::TypeEnum));
        // That type is for a task's completion, which has a command of its own.
        names.retain(|name| *name != TASK_TYPE);
        let width = names
            .iter()
            .map(|name| name.len())
            .max()
            .unwrap_or_default();
        let row = |name: &str| match CommitType::named(name).and_then(CommitType::summary) {
            Some(summary) => format!("{name:width$}  {summary}"),
            None => name.to_owned(),
        };
        names.into_iter().map(row).collect()
    }

    fn scope_rows(&self) -> Vec<String> {
        let allowed = self.rules.allowed(RuleId::ScopeEnum);
        let mut names = likeliest_first(&self.draft.scopes, allowed);
        names.retain(|name| {
            name.is_empty() || allowed.is_empty() || allowed.iter().any(|other| other == name)
        });
        if !names.contains(&"") {
            names.push("");
        }
        let row = |name: &str| if name.is_empty() { NO_SCOPE } else { name }.to_owned();
        names.into_iter().map(row).collect()
    }
}

/// The ranked names, and then the other allowed ones.
fn likeliest_first<'a>(ranked: &'a [String], allowed: &'a [String]) -> Vec<&'a str> {
    let others = allowed.iter().filter(|name| !ranked.contains(name));
    ranked.iter().chain(others).map(String::as_str).collect()
}
