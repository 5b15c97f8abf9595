//! Tries a policy on the newest commits by people.

use std::cmp::Reverse;

use super::survey::SampledCommit;
use crate::git::repo::Repo;
use crate::policy::Policy;
use crate::rules::RuleId;
use crate::rules::setting::Level;

const TRIED_COMMITS: usize = 200;

#[derive(Default)]
pub struct Trial {
    pub tried: usize,
    pub passed: usize,
    /// Refused by `message-max-bytes` and by no other rule.
    pub only_too_large: usize,
    /// Each rule that refuses a commit, the most frequent first.
    pub refusals: Vec<Refusal>,
}

pub struct Refusal {
    pub rule: RuleId,
    pub count: usize,
    /// The subject of the newest commit that it refuses.
    pub example: String,
}

impl Trial {
    pub fn of(repo: &Repo, policy: &Policy, commits: &[SampledCommit]) -> Self {
        let mut trial = Self::default();
        for commit in recent(policy, commits) {
            let problems = commit.verdict(repo, policy).problems;
            let errors = problems
                .iter()
                .filter(|problem| problem.level == Level::Error);
            let mut rules: Vec<RuleId> = errors.map(|problem| problem.rule).collect();
            rules.sort_by_key(|rule| rule.name());
            rules.dedup();
            trial.tried += 1;
            trial.passed += usize::from(rules.is_empty());
            trial.only_too_large += usize::from(rules == [RuleId::MessageMaxBytes]);
            for rule in rules {
                trial.count(rule, commit.subject());
            }
        }
        trial.refusals.sort_by_key(|refusal| Reverse(refusal.count));
        trial
    }

    fn count(&mut self, rule: RuleId, subject: &str) {
        match self
            .refusals
            .iter_mut()
            .find(|refusal| refusal.rule == rule)
        {
            Some(refusal) => refusal.count += 1,
            None => self.refusals.push(Refusal {
                rule,
                count: 1,
                example: subject.to_owned(),
            }),
        }
    }
}

/// The commits whose messages someone on the team wrote.
pub fn by_people<'a>(
    policy: &Policy,
    commits: &'a [SampledCommit],
) -> impl Iterator<Item = &'a SampledCommit> {
    commits
        .iter()
        .filter(|commit| !commit.is_merge && !policy.ignores_author(&commit.author))
}

/// The newest of those, which the trial is made on.
pub fn recent<'a>(policy: &Policy, commits: &'a [SampledCommit]) -> Vec<&'a SampledCommit> {
    by_people(policy, commits).take(TRIED_COMMITS).collect()
}
