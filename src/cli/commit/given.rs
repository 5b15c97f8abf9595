//! The text that the author has given before any draft: with `-m`, or in the commit that `--amend` replaces.

use anyhow::Result;

use super::CommitArgs;
use super::parts::Parts;
use crate::draft::staged;
use crate::message::buffer::Buffer;
use crate::message::header::Header;
use crate::message::wording::{self, Wording};
use crate::message::{footer, words};
use crate::project::Project;

#[derive(Default)]
pub struct Given {
    /// What the subject is drafted from.
    pub hint: Option<String>,
    /// The paragraphs after the first `-m`'s first line.
    body: String,
    /// The whole message of the commit that is amended.
    pub amended: Option<String>,
}

impl Given {
    pub fn of(project: &Project, args: &CommitArgs) -> Result<Self> {
        let text = args.message.join("\n\n");
        let text = text.trim();
        let (first_line, body) = text.split_once('\n').unwrap_or((text, ""));
        let hint = Some(first_line.trim_end().to_owned()).filter(|line| !line.is_empty());
        Ok(Self {
            hint: hint.or_else(|| args.draft.hint.clone()),
            body: body.trim_start_matches(['\r', '\n']).to_owned(),
            amended: args
                .amend
                .then(|| project.repo.head_message())
                .transpose()?,
        })
    }

    /// A subject that is used as it stands. One word with no type is not finished, so the check refuses it.
    /// A task's completion, a revert and a `fixup!` would lose their meaning in a new draft.
    pub fn literal_subject(&self, project: &Project, has_type: bool) -> Option<&str> {
        if let Some(hint) = &self.hint {
            let is_too_little = words::is_too_little_for_a_type(hint) && !has_type;
            return is_too_little.then_some(hint);
        }
        let old = self.amended_subject();
        let has_meaning = wording::of(old) != Wording::Authored
            || footer::is_completion_header(project.policy.format.inner(old));
        has_meaning.then_some(old)
    }

    /// The amended subject, if the check has nothing against it.
    pub fn passing_subject(&self, project: &Project) -> Option<&str> {
        let old = self.amended.as_ref().map(|_| self.amended_subject())?;
        let problem =
            staged::composer_without_task(project).problem(project.policy.format.inner(old));
        problem.is_none().then_some(old)
    }

    /// Whether the amended subject has a `!`, which the new one keeps.
    pub fn is_breaking(&self, project: &Project) -> bool {
        let subject = project.policy.format.inner(self.amended_subject());
        Header::parse(subject).is_ok_and(|header| header.breaking)
    }

    pub fn amended_subject(&self) -> &str {
        let message = self.amended.as_deref().unwrap_or_default();
        message.lines().next().unwrap_or_default()
    }

    /// The draft's text, with the author's own body in the place of any that it has.
    pub fn under(&self, draft: &str) -> String {
        let (subject, drafted_body) = draft.split_once('\n').unwrap_or((draft, ""));
        let mut kept = self.kept_text();
        // A subject that had to be cut would lose the end of the author's sentence.
        if let Some(hint) = self.hint.as_ref().filter(|_| subject.ends_with('…')) {
            kept = format!("{hint}\n\n{kept}");
        }
        let has_own_body = !Parts::of(&format!("\n\n{kept}")).body.is_empty();
        let drafted_body = if has_own_body { "" } else { drafted_body };
        let paragraphs = [subject, drafted_body, &kept].map(|text| text.trim_matches('\n'));
        let present: Vec<&str> = paragraphs
            .into_iter()
            .filter(|text| !text.is_empty())
            .collect();
        present.join("\n\n")
    }

    /// All that goes under the subject. A new body replaces the amended one, but not its notes and trailers.
    pub fn kept_text(&self) -> String {
        let Some(amended) = &self.amended else {
            return self.body.clone();
        };
        let text = if self.body.is_empty() {
            amended.clone()
        } else {
            let parts = Parts {
                body: self.body.clone(),
                ..Parts::of(amended)
            };
            parts.text()
        };
        let (_, rest) = text.split_once('\n').unwrap_or_default();
        rest.trim_matches('\n').to_owned()
    }

    /// Puts the task that stood around the amended subject around the new one.
    pub fn keep_task_in_subject(&self, project: &Project, message: &mut Buffer) {
        let format = &project.policy.format;
        if let Some(task) = format.read(self.amended_subject(), &[]).task {
            let line = format.complete(&message.header(), Some(task), &message.cleanup.marker);
            message.set_header(&line, false);
        }
    }
}
