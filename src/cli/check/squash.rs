//! `check` on a pull request that will be squashed: what counts is the one subject that it will leave.

use std::io::Write;

use anyhow::Result;

use crate::check::ci::{Request, request};
use crate::check::range::judge_range;
use crate::check::report::{Entry, Report};
use crate::check::verdict::{Submission, Verdict};
use crate::console;
use crate::git::commits;
use crate::git::range::{Range, short};
use crate::git::repo::Repo;
use crate::message::buffer::Buffer;
use crate::message::{footer, record};
use crate::policy::Policy;
use crate::policy::branch_rules::{self, BranchRules};
use crate::rules::{Problem, RuleId, Stage};

/// The punctuation that may stand around a task id in a subject.
const AROUND_AN_ID: &str = "()[]:,;`'\"";

pub fn judge(
    repo: &Repo,
    policy: &Policy,
    request: &Request,
    report: &mut Report<impl Write>,
) -> Result<()> {
    let Some(title) = &request.title else {
        return judge_without_title(repo, policy, request, report);
    };
    let submission = Submission::of(&Buffer::plain(title), Some(&request.author));
    let mut verdict = Verdict::of(submission, policy, Stage::HeaderOnly);
    if !verdict.is_skipped {
        verdict
            .problems
            .extend(missing_task(repo, policy, request)?);
    }
    let Some(commit) = request::commit_that_names_squash(repo, request)? else {
        console::note("Checking the title, which a squash will make the subject.");
        return Ok(report.add(&verdict.entry())?);
    };
    console::note(&format!(
        "Checking the title and {}, since GitHub squashes a pull request of one commit under that commit's subject.",
        short(&commit)
    ));
    report.add(&verdict.entry())?;
    judge_range(repo, policy, &Range::lone(vec![commit]), report)
}

/// To pass a request that we know nothing about would be to pass it blind, so its commits stand in for the title.
fn judge_without_title(
    repo: &Repo,
    policy: &Policy,
    request: &Request,
    report: &mut Report<impl Write>,
) -> Result<()> {
    let choice = request::choose(repo, request)?;
    console::note(&format!(
        "Checking {}. This service does not give the pull request's title; to check that instead, pass --title.",
        choice.description
    ));
    judge_range(repo, policy, &choice.range, report)?;
    let is_by_people = report.totals().checked > 0;
    if is_by_people && let Some(problem) = missing_task(repo, policy, request)? {
        report.add(&Entry {
            commit: None,
            text: request.head_branch.as_deref().unwrap_or_default(),
            is_skipped: false,
            problems: &[problem],
            correction: None,
        })?;
    }
    Ok(())
}

fn missing_task(repo: &Repo, policy: &Policy, request: &Request) -> Result<Option<Problem>> {
    let Some(setting) = policy.rules.get(RuleId::TaskIdRequired) else {
        return Ok(None);
    };
    let branch = request.head_branch.as_deref().unwrap_or_default();
    let title = request.title.as_deref().unwrap_or_default();
    if policy.branch_rules.task_id(branch).is_some()
        || subject_names_task(policy, title)
        || commits_name_task(repo, policy, request)?
    {
        return Ok(None);
    }
    Ok(Some(Problem {
        rule: RuleId::TaskIdRequired,
        level: setting.level,
        span: 0..0,
        line: 1,
        column: 1,
        message:
            "the pull request needs a task id in its title, its branch's name or one of its commits"
                .into(),
        fix: None,
    }))
}

/// A word counts if it has the shape of an id, and if a branch of that name would give one.
fn subject_names_task(policy: &Policy, subject: &str) -> bool {
    let without_pattern = BranchRules {
        pattern: None,
        ..policy.branch_rules.clone()
    };
    let is_id = |word: &str| {
        let is_found = |rules: &BranchRules| rules.task_id(word).is_some();
        branch_rules::looks_like_id(word)
            && (is_found(&policy.branch_rules) || is_found(&without_pattern))
    };
    let words = subject.split(|c: char| c.is_whitespace() || AROUND_AN_ID.contains(c));
    let in_format = policy.format.read(subject, &[]).task;
    words.map(|word| word.trim_end_matches('.')).any(is_id)
        || in_format.is_some_and(|id| policy.rules.required_footer.accepts(id))
        || footer::is_completion_header(subject)
}

fn commits_name_task(repo: &Repo, policy: &Policy, request: &Request) -> Result<bool> {
    let mut is_named = false;
    commits::each(repo, &request::whole_range(repo, request)?, &[], |commit| {
        let records = record::of(commit.message, &policy.footer.task_key);
        let is_real = |id: &str| !id.is_empty() && policy.rules.required_footer.accepts(id);
        let subject = commit.message.lines().next().unwrap_or_default();
        // A merge's subject names another branch's task.
        is_named = records.iter().any(|record| is_real(record.task_id))
            || (!commit.is_merge && subject_names_task(policy, subject));
        Ok(!is_named)
    })?;
    Ok(is_named)
}
