//! A message as the parts that the dialogue changes one at a time.

use anyhow::Result;

use crate::cli::questions;
use crate::draft::compose::Draft;
use crate::message::commit_type::{CommitType, TASK_TYPE};
use crate::message::header::{self, Header};
use crate::message::trailers;
use crate::provider::reply::body::{self, BREAKING_CHANGE};
use crate::rules::RuleId;
use crate::rules::setting::Settings;

const NO_SCOPE: &str = "(none)";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parts {
    pub commit_type: String,
    /// Empty for none.
    pub scope: String,
    pub is_breaking: bool,
    pub description: String,
    pub body: String,
    /// With its key, and with any paragraphs that follow it.
    pub breaking_note: String,
    /// The closing paragraph of trailers, if the author wrote one.
    pub trailers: String,
}

impl Parts {
    /// A header that is not conventional is all description.
    pub fn of(message: &str) -> Self {
        let (first_line, rest) = message.split_once('\n').unwrap_or((message, ""));
        let mut parts = match Header::parse(first_line) {
            Ok(header) => Self {
                commit_type: header.commit_type().into(),
                scope: header.scope().into(),
                is_breaking: header.breaking,
                description: header.subject().into(),
                ..Self::default()
            },
            Err(_) => Self {
                description: first_line.into(),
                ..Self::default()
            },
        };
        let mut paragraphs: Vec<&str> = rest.trim_matches('\n').split("\n\n").collect();
        let is_trailers = |paragraph: &mut &str| {
            paragraph
                .lines()
                .all(|line| trailers::split(line).is_some())
        };
        parts.trailers = paragraphs.pop_if(is_trailers).unwrap_or_default().into();
        if let Some(at) = paragraphs
            .iter()
            .position(|text| text.starts_with(BREAKING_CHANGE))
        {
            parts.breaking_note = paragraphs.split_off(at).join("\n\n");
        }
        parts.body = paragraphs.join("\n\n");
        parts
    }

    pub fn header(&self) -> String {
        if self.commit_type.is_empty() {
            return self.description.clone();
        }
        header::join(
            &self.commit_type,
            &self.scope,
            self.is_breaking,
            &self.description,
        )
    }

    pub fn text(&self) -> String {
        let header = self.header();
        let mut paragraphs = vec![
            header.as_str(),
            &self.body,
            &self.breaking_note,
            &self.trailers,
        ];
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        paragraphs.join("\n\n") + "\n"
    }
}

/// Wrapped prose as one line. `None` for a list, code or several paragraphs, whose line breaks matter.
pub fn unwrapped(text: &str) -> Option<String> {
    let is_prose = |line: &str| !line.is_empty() && !line.starts_with([' ', '\t', '-', '*']);
    if !text.lines().all(is_prose) {
        return None;
    }
    Some(text.replace('\n', " "))
}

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
                questions::edit_line("Body:", &unwrapped(&parts.body).unwrap_or_default())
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
            Part::Type => parts.commit_type = value.into(),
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
        if parts.commit_type.is_empty() && matches!(part, Part::Scope | Part::BreakingNote) {
            // A header has no place for either without a type.
            parts.commit_type = Parts::of(&self.draft.subject).commit_type;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_comes_apart_and_together_again() {
        let message =
            "fix(a)!: mend it\n\nOne.\n\nTwo.\n\nBREAKING CHANGE: it is\ngone\n\nAcked-by: A\n";
        let parts = Parts::of(message);
        assert_eq!(parts.body, "One.\n\nTwo.");
        assert_eq!(parts.breaking_note, "BREAKING CHANGE: it is\ngone");
        assert_eq!(parts.trailers, "Acked-by: A");
        assert_eq!(parts.text(), message);
    }

    #[test]
    fn the_paragraphs_of_a_note_stay_in_their_order() {
        let message = "fix!: a\n\nBREAKING CHANGE: v1 is gone\n\nUse v2.\n\nAcked-by: A\n";
        assert_eq!(Parts::of(message).text(), message);
    }

    #[test]
    fn a_header_without_a_type_can_be_given_one() {
        let mut parts = Parts::of("mend it\n");
        assert_eq!(parts.text(), "mend it\n");
        parts.commit_type = "fix".into();
        assert_eq!(parts.text(), "fix: mend it\n");
    }

    #[test]
    fn only_one_paragraph_of_prose_is_unwrapped() {
        assert_eq!(unwrapped("It is\ngone.").unwrap(), "It is gone.");
        assert_eq!(unwrapped("One.\n\nTwo."), None);
        assert_eq!(unwrapped("- one\n- two"), None);
    }
}
