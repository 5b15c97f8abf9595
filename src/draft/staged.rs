//! Reads the staged change and the history, and drafts from them.

use std::borrow::Cow;

use anyhow::{Context as _, Result, ensure};

use super::change::{Change, diff};
use super::classify::{self, Classification};
use super::compose::{Composer, Draft, MAX_LINE};
use super::facts::Facts;
use super::intent::Intent;
use super::{Evidence, Guess, History, git_log};
use crate::git::commits;
use crate::git::program::Git;
use crate::git::range::Range;
use crate::git::repo::Repo;
use crate::message::footer;
use crate::message::header::Prefix;
use crate::project::Workspace;
use crate::provider::asking::Question;
use crate::provider::context::{self, Context};
use crate::provider::prompt::Prompt;
use crate::provider::settings::Sources;
use crate::rules::RuleId;
use crate::rules::setting::Settings;
use crate::{console, draft, env, text};

/// Nobody chooses among more types than this.
const MAX_PREFIXES: usize = 3;

pub struct Staged<'a> {
    pub workspace: Workspace<'a>,
    pub change: Change,
    pub history: History,
    /// Whether the change is a range of commits that ends at HEAD, which the branch's name describes.
    pub is_whole_branch: bool,
}

/// What a command asks of a draft, beyond what a hook does.
#[derive(Clone, Copy, Default)]
pub struct DraftOptions<'a> {
    /// In the place of the one that `PITH_CONTEXT` names.
    pub context: Option<&'a Context>,
    /// Subjects not to offer again, oldest first.
    pub declined: &'a [String],
    pub stays_offline: bool,
    pub forbids_fallback: bool,
    /// The author's own words, in the place of `PITH_HINT`.
    pub hint: Option<&'a str>,
    /// The type to use.
    pub kind: Option<&'a str>,
    /// The scope to use; empty for none.
    pub scope: Option<&'a str>,
    pub breaking: bool,
    /// The whole messages of the commits being squashed, oldest first.
    pub squashed: &'a [String],
    /// Ask a provider for a body too, whatever `pith.body` says.
    pub body: bool,
    /// What the message holds besides the draft and our footer, such as a sign-off. A body leaves room for it.
    pub reserved_bytes: usize,
}

impl<'a> DraftOptions<'a> {
    fn context(&self, faults: &mut Vec<String>) -> Result<Cow<'a, Context>> {
        match self.context {
            Some(given) => Ok(Cow::Borrowed(given)),
            None => context::from_env()
                .or_else(|fault| self.tolerate(fault, faults))
                .map(Cow::Owned),
        }
    }

    /// Notes a fault and goes on with nothing, if that is allowed.
    fn tolerate<T: Default>(&self, fault: anyhow::Error, faults: &mut Vec<String>) -> Result<T> {
        if self.forbids_fallback {
            return Err(fault);
        }
        faults.push(format!("{fault:#}"));
        Ok(T::default())
    }
}

/// Every scope that the policy lists for any type; empty if some type may have any scope.
fn listed_scopes(rules: &Settings) -> Vec<String> {
    let mut scopes = rules.allowed(RuleId::ScopeEnum).to_vec();
    if let Some(setting) = rules.get(RuleId::ScopeEnum)
        && !scopes.is_empty()
    {
        scopes.extend(setting.by_type.iter().flat_map(|(_, names)| names.clone()));
    }
    scopes
}

pub fn sources(repo: &Repo) -> Sources<'_> {
    Sources {
        config: &repo.config,
        variable: &env::var,
    }
}

impl<'a> Workspace<'a> {
    /// What is staged in the index that `git` sees; `None` if nothing is.
    pub fn staged(&self, git: &Git) -> Result<Option<Staged<'a>>> {
        let (head, format) = (self.repo.head(), &self.policy.format);
        let (change, history) = std::thread::scope(|scope| {
            let change = scope.spawn(|| diff::read(git, head.as_deref()));
            // A draft without history is better than none.
            let history = head
                .as_deref()
                .and_then(|head| git_log::read(git, head, &|line| format.inner(line)).ok())
                .unwrap_or_default();
            (
                change
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                history,
            )
        });
        let change = change?;
        Ok((!change.is_empty()).then_some(Staged {
            workspace: *self,
            change,
            history,
            is_whole_branch: false,
        }))
    }

    /// Finding the task may mean reading the state file, which limits and checks do not need.
    pub fn composer_without_task(&self) -> Composer<'a> {
        let max_chars = sources(self.repo)
            .max_chars()
            .ok()
            .flatten()
            .unwrap_or(self.policy.max_chars);
        Composer::new(&self.policy.rules, max_chars)
    }

    pub fn composer(&self) -> Composer<'a> {
        let mut composer = self.composer_without_task();
        if self.policy.rules.get(RuleId::ScopePattern).is_some() {
            // A fault in the task's id is reported where the footer is written.
            composer.task_id = self.task().ok().flatten().map(|task| task.id);
        }
        composer
    }

    /// The subject that `[subject] style = "task"` asks for, while a task is known.
    pub fn task_draft(&self) -> Result<Option<Draft>> {
        let task = if self.policy.drafts_task_subjects && !self.repo.is_replaying() {
            self.task()?
        } else {
            None
        };
        Ok(task.map(|task| Draft::certain(footer::completion_subject(&task.id))))
    }

    /// The likeliest type and scope for the staged change, which its author describes in these words.
    pub fn guess_prefix(&self, words: &str) -> Option<Prefix> {
        let (prefix, _) = self.ranked_prefixes(words).into_iter().next()?;
        Some(prefix)
    }

    /// The likeliest few allowed types for these words, each with its scope and its probability,
    /// likeliest first.
    pub fn ranked_prefixes(&self, words: &str) -> Vec<(Prefix, f32)> {
        let Some(staged) = self.change_being_committed() else {
            return Vec::new();
        };
        let intent = staged.intent(&DraftOptions::default());
        let ranked = staged.classify(&intent, words);
        let composer = self.composer();
        composer
            .ranked_prefixes(&ranked)
            .take(MAX_PREFIXES)
            .collect()
    }
}

impl Staged<'_> {
    /// The types and the scopes for the author's own words.
    pub fn classify(&self, intent: &Intent, words: &str) -> Classification {
        let Workspace { repo, policy } = self.workspace;
        classify::classify(classify::Evidence {
            facts: &Facts::of(&self.change),
            history: &self.history,
            author: &repo.author_name(),
            intent,
            words: Some(text::head(words, MAX_LINE)),
            types: policy.rules.allowed(RuleId::TypeEnum),
            scopes: &listed_scopes(&policy.rules),
        })
    }

    /// `words` are the author's own, without a prefix, and `kind` is a type that they have settled.
    pub fn guess(&self, intent: &Intent, words: Option<&str>, kind: Option<&str>) -> Guess {
        let Workspace { repo, policy } = self.workspace;
        draft::guess(&Evidence {
            change: &self.change,
            history: &self.history,
            author: &repo.author_name(),
            intent,
            words,
            kind,
            types: policy.rules.allowed(RuleId::TypeEnum),
            scopes: &listed_scopes(&policy.rules),
        })
    }

    /// From the provider, else the author's or an agent's words, else the change alone. What went
    /// wrong on the way makes one warning.
    pub fn draft_as(&self, options: DraftOptions) -> Result<Draft> {
        let intent = self.intent(&options);
        if let Some(draft) = self.settled_draft(&intent, &options)? {
            return Ok(draft);
        }
        let mut faults = Vec::new();
        let context = options.context(&mut faults)?;
        let guess = self.guess(&intent, intent.hint.as_deref(), options.kind);
        let composer = self.composer(&guess, &options)?;
        let offline = self.offline_draft(&composer, &guess, &context, options.declined);
        let question = Question {
            staged: self,
            composer: &composer,
            guess: &guess,
            context: &context,
            options,
        };
        let answer = question
            .ask()
            .or_else(|fault| options.tolerate(fault, &mut faults))?;
        let draft = match answer {
            Some(answer) => answer.into_draft(offline),
            None => offline,
        };
        if !faults.is_empty() {
            console::warn(&format!(
                "{}. The subject is drafted {}.",
                faults.join("; "),
                draft.origin()
            ));
        }
        Ok(draft)
    }

    /// What a provider would be sent first.
    pub fn prompt(&self, options: DraftOptions) -> Result<Prompt> {
        let mut faults = Vec::new();
        let context = options.context(&mut faults)?;
        let intent = self.intent(&options);
        let guess = self.guess(&intent, intent.hint.as_deref(), options.kind);
        let composer = self.composer(&guess, &options)?;
        faults.iter().for_each(|fault| console::warn(fault));
        let question = Question {
            staged: self,
            composer: &composer,
            guess: &guess,
            context: &context,
            options,
        };
        question.prompt()
    }
}

impl<'a> Workspace<'a> {
    /// HEAD's change together with what is staged in the index that `git` sees; `None` if they undo each other.
    pub fn amended(&self, git: &Git) -> Result<Option<Staged<'a>>> {
        let head = self.repo.head().context("there is no commit to amend")?;
        let parents = self.repo.parents(&head)?;
        ensure!(
            parents.len() <= 1,
            "the last commit is a merge, which has its own message; amend it with `git commit --amend`"
        );
        let parent = parents.first().map(String::as_str);
        let change = diff::read(git, parent)?;
        let history = parent.and_then(|parent| {
            git_log::read(git, parent, &|line| self.policy.format.inner(line)).ok()
        });
        Ok((!change.is_empty()).then_some(Staged {
            workspace: *self,
            change,
            history: history.unwrap_or_default(),
            is_whole_branch: false,
        }))
    }

    /// What the author's words are about. `None` outside a commit, if nothing is staged.
    pub fn change_being_committed(&self) -> Option<Staged<'a>> {
        let git = &self.repo.git;
        let staged = if self.repo.is_amending(None) {
            self.amended(git)
        } else {
            self.staged(git)
        };
        // With `--allow-empty` the words are all that there is. Git gives its hooks the author's date.
        let nothing = env::GIT_AUTHOR_DATE.get().map(|_| Staged {
            workspace: *self,
            change: Change::default(),
            history: History::default(),
            is_whole_branch: false,
        });
        staged.ok()?.or(nothing)
    }

    pub fn head_message(&self) -> Result<String> {
        let mut message = String::new();
        commits::each(self.repo, &Range::all(self.repo), &["-1"], |commit| {
            commit.message.clone_into(&mut message);
            Ok(false)
        })?;
        Ok(message)
    }
}
