//! Drafts without a provider: from the author's words where there are any, and else from the change.

use anyhow::{Result, bail, ensure};

use super::change::diff;
use super::compose::{Composer, Draft, DraftSource, Fixed, MAX_LINE, one_line};
use super::intent::{Intent, Origin, squash};
use super::staged::{self, DraftOptions, Staged};
use super::{Guess, git_log, squashed};
use crate::git::range::Range;
use crate::git::{commits, tracked};
use crate::message::header::Header;
use crate::message::words;
use crate::project::Project;
use crate::rules::RuleId;
use crate::text;

/// What the shortest useful subject holds besides its scope.
const ROOM_BESIDE_SCOPE: usize = "fix(): update".len();

/// The change that a range makes as a whole, and its commits' messages, oldest first.
pub fn of_range<'a>(project: &'a Project<'a>, spec: &str) -> Result<(Staged<'a>, Vec<String>)> {
    let (git, format) = (&project.repo.git, &project.policy.format);
    let mut range = Range::parse(project.repo, spec)?;
    // As in a pull request, `main...topic` means the commits of `topic` alone.
    range.tips.truncate(1);
    // As for `check`, a lone revision means that one commit.
    if let ([tip], []) = (&range.tips[..], &range.known[..]) {
        range.known = project.repo.parents(tip)?;
    }
    range.ensure_whole(project.repo)?;
    let mut messages = Vec::new();
    commits::each(
        project.repo,
        &range,
        &["--no-merges", "--topo-order"],
        |commit| {
            messages.push(squashed::without_format(project, commit.message));
            Ok(true)
        },
    )?;
    messages.reverse();
    let (Some(tip), false) = (range.tips.first(), messages.is_empty()) else {
        bail!(
            "{} holds no commits; give a range such as `main..HEAD`",
            text::quoted(spec)
        );
    };
    let fork = range
        .known
        .iter()
        .find_map(|known| git.text(["merge-base", known, tip]).ok());
    let history = fork
        .as_ref()
        .and_then(|fork| git_log::read(git, fork, &|line| format.inner(line)).ok());
    let base = fork.map_or_else(|| tracked::empty_tree(git), Ok)?;
    let staged = Staged {
        project,
        change: diff::of_commit(git, &base, tip)?,
        history: history.unwrap_or_default(),
        is_whole_branch: project.repo.head().as_ref() == Some(tip),
    };
    Ok((staged, messages))
}

fn ensure_usable_scope(scope: &str, header_limit: usize) -> Result<()> {
    ensure!(
        !scope.contains(|c: char| "()".contains(c) || text::is_control(c)),
        "--scope cannot hold a parenthesis or a line break; give only the name, as in `--scope api`"
    );
    ensure!(
        scope.is_empty() || text::length(scope) + ROOM_BESIDE_SCOPE <= header_limit,
        "this --scope leaves no room for a description in {header_limit} characters; give a shorter one"
    );
    Ok(())
}

impl<'a> Staged<'a> {
    /// A subject that needs no guess: the task's, or that of the one commit in a squash.
    pub fn settled_draft(&self, intent: &Intent, options: &DraftOptions) -> Result<Option<Draft>> {
        let has_wishes = intent.hint.is_some()
            || options.commit_type.is_some()
            || options.scope.is_some()
            || options.breaking;
        if has_wishes {
            return Ok(None);
        }
        let draft = match &intent.squashed[..] {
            [subject]
                if staged::composer_without_task(self.project)
                    .problem(subject)
                    .is_none() =>
            {
                Some(Draft {
                    words_from: Origin::Squash,
                    ..Draft::certain(subject.clone())
                })
            }
            [] => staged::task_draft(self.project)?,
            _ => None,
        };
        Ok(draft.filter(|draft| !options.declined.contains(&draft.subject)))
    }

    /// A composer that keeps to the type, scope and `!` that the options or a squash settle.
    pub fn composer(&self, guess: &Guess, options: &DraftOptions) -> Result<Composer<'a>> {
        let mut composer = staged::composer(self.project);
        let can_pass = |composer: &Composer| {
            let subject = composer.draft(guess, &self.place()).subject;
            composer.problem(&subject).map_or(Ok(()), Err)
        };
        if let Some(scope) = options.scope {
            ensure_usable_scope(
                scope,
                self.project.policy.rules.limit(RuleId::HeaderMaxLength),
            )?;
        }
        let by_author = Fixed {
            commit_type: options.commit_type.map(one_line),
            scope: options.scope.map(one_line),
            breaking: options.breaking,
        };
        if by_author.commit_type.is_some() || by_author.scope.is_some() || by_author.breaking {
            composer.fixed = by_author;
            if let Err(problem) = can_pass(&composer) {
                bail!(
                    "no subject with this --type, --scope or --breaking passes the check: {problem}"
                );
            }
        }
        // What a squash asks for gives way where the policy does not allow it.
        let mut stricter = composer.clone();
        if options
            .squashed
            .iter()
            .any(|message| squash::is_breaking(message))
        {
            stricter.fixed.breaking = true;
            if can_pass(&stricter).is_ok() {
                composer = stricter.clone();
            }
        }
        if let (None, Some(commit_type)) = (
            options.commit_type,
            squash::leading_type(&guess.intent.squashed),
        ) {
            stricter = composer.clone();
            stricter.fixed.commit_type = Some(commit_type);
            if can_pass(&stricter).is_ok() {
                composer = stricter;
            }
        }
        Ok(composer)
    }

    pub fn offline_draft(
        &self,
        composer: &Composer,
        guess: &Guess,
        agents_subjects: &[String],
        declined: &[String],
    ) -> Draft {
        let intent = &guess.intent;
        let draft = composer.draft(guess, &self.place());
        let adopt = |words: &str| {
            let ranked = self.classify(intent, words);
            let (prefix, _) = composer.ranked_prefixes(&ranked).next()?;
            let subject = composer.adopt(words, &prefix, &ranked.scopes)?;
            (!declined.contains(&subject)).then_some(subject)
        };
        if let Some(hinted) = self.hinted_draft(composer, guess, &draft)
            && !declined.contains(&hinted.subject)
        {
            return hinted;
        }
        if let Some(subject) = agents_subjects.iter().find_map(|words| adopt(words)) {
            return Draft {
                source: DraftSource::Context,
                ..draft.led_by(subject)
            };
        }
        let summaries = squash::summaries(&intent.squashed);
        let whole = summaries
            .iter()
            .filter_map(|words| adopt(words))
            .find(|subject| !subject.contains('…'));
        if let Some(subject) = whole.or_else(|| adopt(summaries.last()?)) {
            return Draft {
                words_from: Origin::Squash,
                ..draft.led_by(subject)
            };
        }
        self.not_declined(composer, draft, guess, declined)
    }

    /// The hint with its likeliest type, and with the next ones as alternatives. `guess` has read the hint.
    fn hinted_draft(&self, composer: &Composer, guess: &Guess, draft: &Draft) -> Option<Draft> {
        let hint = guess.intent.hint.as_deref()?;
        if composer.fixed.commit_type.is_none() && words::is_too_little_for_a_type(hint) {
            return None;
        }
        // `max-chars` is a limit for our own words. The author's are cut, or lose their scope, only
        // where the check would refuse them.
        let mut roomy = composer.clone();
        let limit = self.project.policy.rules.limit(RuleId::HeaderMaxLength);
        roomy.max_chars = limit.min(MAX_LINE);
        let adopt = |drafted: &String| {
            let prefix = Header::parse(drafted).ok()?.prefix();
            roomy.adopt(hint, &prefix, &guess.scopes)
        };
        let subject = adopt(&draft.subject)?;
        let retyped = draft.alternatives.iter().filter_map(adopt);
        let mut alternatives: Vec<String> = retyped.filter(|other| *other != subject).collect();
        alternatives.dedup();
        let hinted = Draft {
            alternatives,
            words_from: Origin::Hint,
            ..draft.clone()
        };
        Some(hinted.led_by(subject))
    }

    /// Once every subject has been declined, the one that was declined longest ago.
    fn not_declined(
        &self,
        composer: &Composer,
        best: Draft,
        guess: &Guess,
        declined: &[String],
    ) -> Draft {
        if !declined.contains(&best.subject) {
            return best;
        }
        let place = self.place();
        let all = || {
            let variants = composer.variants(guess, &place);
            best.alternatives.iter().cloned().chain(variants)
        };
        let unseen = all().find(|subject| !declined.contains(subject));
        let last_offered = |subject: &String| declined.iter().rposition(|old| old == subject);
        match unseen.or_else(|| all().min_by_key(last_offered)) {
            Some(subject) => Draft {
                subject,
                alternatives: Vec::new(),
                is_close_call: false,
                ..best
            },
            None => best,
        }
    }

    fn place(&self) -> String {
        match &self.change.files[..] {
            [file] => file.path.clone(),
            files => text::count(files.len(), "file"),
        }
    }
}
