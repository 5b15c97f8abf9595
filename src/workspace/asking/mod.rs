//! Gathers what a provider is told about a change, and turns its answer into a draft.

mod attempts;
mod probe;
mod spinner;

use std::collections::HashSet;

use anyhow::Result;

use super::drafting::{DraftOptions, Staged, sources};
use super::stamping::Hashing;
use crate::compose::{Composer, Draft, DraftSource};
use crate::config::provider::Settings;
use crate::draft::Guess;
use crate::git::attributes;
use crate::lint::{Linter, RuleId, Stage};
use crate::message::buffer::Buffer;
use crate::message::sections::Message;
use crate::prompt::context::Context;
use crate::prompt::reply::body::Body;
use crate::prompt::{Prompt, PromptInput, Style, exclude};
use crate::provider;
use crate::trail::footer::Footer;
use crate::trail::snapshot::{self, Snapshot};
use crate::trail::style::FooterWhen;
use attempts::{RetryLoop, outgoing};
pub use probe::{ProbeAnswer, probe};

const SHA256_BYTES: usize = 32;

/// What a provider may be asked about the staged change.
pub(super) struct Question<'a> {
    pub staged: &'a Staged<'a>,
    pub composer: &'a Composer<'a>,
    pub guess: &'a Guess,
    pub context: &'a Context,
    pub options: DraftOptions<'a>,
}

pub(super) struct Answer {
    subject: String,
    body: Option<String>,
    provider: String,
}

impl Answer {
    /// The provider's draft, to which the offline one becomes an alternative.
    pub fn into_draft(self, offline: Draft) -> Draft {
        Draft {
            source: DraftSource::Provider(self.provider),
            body: self.body,
            ..offline.led_by(self.subject)
        }
    }
}

impl Question<'_> {
    /// `None` where there is no provider to ask.
    pub fn ask(&self) -> Result<Option<Answer>> {
        let repo = self.staged.workspace.repo;
        // Reported here, as the composer can only pass over a bad value.
        sources(repo).max_chars()?;
        let settings = match sources(repo).provider()? {
            Some(settings) if !self.options.stays_offline => settings,
            _ => return Ok(None),
        };
        // A hook drafts under the defaults where the policy is broken, and those exclude no file from a prompt.
        if super::policy(repo).is_err() {
            return Ok(None);
        }
        let mut provider = provider::open(&settings.backend, repo.work_tree.as_deref())?;
        let retry_loop = RetryLoop {
            settings: &settings,
            input: self.input(Some(&settings))?,
            composer: self.composer,
        };
        let accepted = retry_loop.run(&mut *provider)?;
        Ok(Some(Answer {
            body: accepted
                .body
                .and_then(|body| self.fit(&accepted.subject, &body)),
            subject: accepted.subject,
            provider: settings.name,
        }))
    }

    /// What the chosen provider would be sent first. Faulty settings do not keep it from being shown.
    pub fn prompt(&self) -> Result<Prompt> {
        let settings = sources(self.staged.workspace.repo)
            .provider()
            .ok()
            .flatten();
        let input = self.input(settings.as_ref())?;
        Ok(outgoing(&input, input.style.room(), None))
    }

    fn input(&self, settings: Option<&Settings>) -> Result<PromptInput<'_>> {
        let (repo, policy) = (self.staged.workspace.repo, self.staged.workspace.policy);
        let is_small_model = settings.is_some_and(|settings| settings.backend.is_local_server());
        Ok(PromptInput {
            change: &self.staged.change,
            excluded: self.excluded()?,
            guess: self.guess,
            offline_prefix: self.composer.prefix(self.guess).unwrap_or_default(),
            fixed: &self.composer.fixed,
            rules: &policy.rules,
            max_chars: self.composer.max_chars,
            instructions: &policy.instructions,
            context: self.context,
            declined: self.options.declined,
            style: if is_small_model {
                Style::Short
            } else {
                Style::Full
            },
            wants_body: self.options.body || sources(repo).wants_body()?,
        })
    }

    /// The paths whose content the policy or git's attributes withhold.
    fn excluded(&self) -> Result<HashSet<String>> {
        let (repo, policy) = (self.staged.workspace.repo, self.staged.workspace.policy);
        let files = self.staged.change.files.iter();
        let paths: Vec<&str> = files
            .filter(|file| !file.hunks.is_empty())
            .flat_map(|file| file.old_path.iter().chain([&file.path]))
            .map(String::as_str)
            .collect();
        let mut excluded = attributes::generated(repo, &paths)?;
        for path in paths {
            if exclude::is_excluded(&policy.prompt_exclude, path) {
                excluded.insert(path.to_owned());
            }
        }
        Ok(excluded)
    }

    /// As much of a body as passes the check under this subject, with room left for the footer.
    fn fit(&self, subject: &str, body: &Body) -> Option<String> {
        let workspace = self.staged.workspace;
        let rules = &workspace.policy.rules;
        let added_later = self.options.reserved_bytes + self.bytes_added_by_hooks(subject);
        // This stage has every rule but those for the footer, which is not there yet.
        let linter = Linter::new(rules, Stage::Replaying);
        let max_line = rules
            .limit(RuleId::BodyMaxLineLength)
            .min(rules.limit(RuleId::FooterMaxLineLength));
        body.fit(max_line, |body| {
            let message = format!("{subject}\n\n{body}");
            let size = message.len() + "\n".len() + added_later;
            let problems = linter.check(&Message::parse(&message), size);
            problems
                .iter()
                .all(|problem| problem.rule == RuleId::FooterEmpty)
        })
    }

    /// What the footer and `[subject] format` will add. No large state is read for this. A footer that cannot be
    /// made stops the commit later, with its own message.
    fn bytes_added_by_hooks(&self, subject: &str) -> usize {
        let workspace = self.staged.workspace;
        let mut message = Buffer::plain(subject);
        message
            .task_key
            .clone_from(&workspace.policy.footer.task_key);
        let size = message.stored_size();
        let _ = workspace.add_format(&mut message);
        if workspace.footer_when() != FooterWhen::Never
            && let Ok(preview) = workspace.footer_preview(&message, Hashing::Later)
        {
            // The preview has only a placeholder for a hash, and all hashes are equally long.
            let any_hash = snapshot::label(&[0; SHA256_BYTES]);
            let snapshot = preview.snapshot.map(|value| {
                Snapshot::verbatim(if value.starts_with("sha256:") {
                    &any_hash
                } else {
                    &value
                })
            });
            let ids = preview.task.ids;
            Footer { ids, snapshot }.stamp(&mut message, workspace.policy.max_bytes());
        }
        message.stored_size().saturating_sub(size)
    }
}
