//! Gathers what a provider is told about a change, and turns its answer into a draft.

mod attempts;
mod body;
mod probe;

use std::collections::HashSet;

use anyhow::Result;

use super::context::Context;
use super::prompt::{Prompt, PromptInput, Style, exclude};
use super::settings::{Settings, Sources};
use crate::draft::Guess;
use crate::draft::compose::{Composer, Draft, DraftSource};
use crate::draft::staged::{DraftOptions, Staged, sources};
use crate::git::{attributes, config};
use crate::policy::personal;
use crate::{project, provider};
use attempts::{RetryLoop, masked_prompt};
pub use probe::{ProbeAnswer, probe};

/// What a provider may be asked about the staged change.
pub struct Question<'a> {
    pub staged: &'a Staged<'a>,
    pub composer: &'a Composer<'a>,
    pub guess: &'a Guess,
    pub context: &'a Context,
    pub options: DraftOptions<'a>,
}

pub struct Answer {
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
        let has_provider = sources(repo).provider()?.is_some();
        if !has_provider || self.options.stays_offline || !project::is_policy_known(repo) {
            return Ok(None);
        }
        // A misspelt `off` may be this user's way to say that commits send nothing.
        personal::draft_mode(&repo.config)?;
        // Before anything leaves the machine, git itself confirms where it may go.
        let confirmed = Sources {
            config: &config::from_program(&repo.git)?,
            ..sources(repo)
        };
        let Some(settings) = confirmed.provider()? else {
            return Ok(None);
        };
        let mut provider = provider::open(&settings.backend, repo.work_tree.as_deref())?;
        let retry_loop = RetryLoop {
            settings: &settings,
            input: self.input(Some(&settings))?,
            composer: self.composer,
        };
        let accepted = retry_loop.run(&mut *provider)?;
        let (workspace, reserved_bytes) = (self.staged.workspace, self.options.reserved_bytes);
        let fit = |whole| body::fit(workspace, &accepted.subject, &whole, reserved_bytes);
        Ok(Some(Answer {
            body: accepted.body.and_then(fit),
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
        Ok(masked_prompt(&input, input.style.room(), None))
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
}
