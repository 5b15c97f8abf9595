//! Ranks the scopes: by fixed rules in a young repository, and by the team's use of them after that.

mod names;
mod rules;
mod signals;

pub use names::Names;
pub use signals::signals;

use super::Study;
use super::choice::Weights;
use super::history::Commit;
use super::kind::meaning;
use super::text::distinct;
use crate::change::Class;
use crate::secrets::holds_secret;

/// For a policy that requires a scope, where nothing names one.
const LAST_RESORT: &str = "repo";
/// A young repository uses a scope of the policy's list if more than this share of the change is there.
const MOST_LINES: f32 = 0.5;

/// Likeliest first. One is empty, for no scope, and at least one is not.
pub fn rank(study: &Study, weights: &Weights, types: &[(String, f32)]) -> Vec<String> {
    let (evidence, names) = (study.evidence, Names::of(study));
    let by_rule = rules::by_rule(study);
    let kind = types.first().map_or("", |(kind, _)| kind);
    let mut ranked: Vec<String> = Vec::new();
    if evidence.history.is_young() {
        let ruled = by_rule.iter().filter(|scope| !repeats_type(scope, kind));
        let listed = evidence.scopes.iter();
        ranked.extend(ruled.cloned());
        ranked.extend(
            listed
                .filter(|scope| names.share(scope) > MOST_LINES)
                .cloned(),
        );
        ranked.push(String::new());
    }
    let learned = learned(study, &names, weights, types);
    let better_than_none = learned.iter().take_while(|scope| !scope.is_empty());
    ranked.extend(
        better_than_none
            .filter(|scope| suits_files(scope, study, &names))
            .cloned(),
    );
    ranked.push(String::new());
    // Where a scope is required, one that fits the paths beats one that is merely common.
    ranked.extend(
        learned
            .iter()
            .filter(|scope| names.share(scope) > 0.0)
            .cloned(),
    );
    ranked.extend(by_rule);
    ranked.extend(learned);
    ranked.extend(study.facts.main().into_iter().flat_map(rules::from_path));
    ranked.push(LAST_RESORT.to_owned());
    let allowed = ranked
        .into_iter()
        .filter_map(|scope| as_allowed(scope, evidence.scopes));
    distinct(allowed)
}

/// The scopes that the history and the policy suggest, likeliest first.
fn learned(
    study: &Study,
    names: &Names,
    weights: &Weights,
    types: &[(String, f32)],
) -> Vec<String> {
    let mut scored: Vec<(&str, f32)> = signals(study, names, types)
        .iter()
        .map(|(scope, signals)| (*scope, weights.score(signals)))
        .collect();
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored
        .into_iter()
        .map(|(scope, _)| scope.to_owned())
        .collect()
}

/// `docs(docs)` and `test(tests)` say it twice, while `chore(deps)` does not.
fn repeats_type(scope: &str, kind: &str) -> bool {
    scope == kind || (meaning(scope) == Some(kind) && !["deps", "config"].contains(&scope))
}

/// An author's habit is no reason for a scope that was never used for such files.
fn suits_files(scope: &str, study: &Study, names: &Names) -> bool {
    let (facts, commits) = (&study.facts, study.evidence.history.commits());
    let knows_paths = commits.iter().any(|commit| commit.main.is_some());
    let is_precedent =
        |commit: &Commit| commit.scope == scope && commit.main == Some(facts.main_class());
    !knows_paths
        || names.share(scope) > 0.0
        || facts.main_class() == Class::Src
        || (scope == "deps" && facts.dependencies.are_all)
        || commits.iter().any(is_precedent)
}

/// A scope in the spelling of the policy's list, if it may be used at all.
fn as_allowed(scope: String, allowed: &[String]) -> Option<String> {
    if scope.is_empty() || allowed.is_empty() {
        let is_printable = !scope.contains(|c: char| c.is_control() || "()".contains(c));
        return (is_printable && !holds_secret(&scope)).then_some(scope);
    }
    allowed
        .iter()
        .find(|other| other.eq_ignore_ascii_case(&scope))
        .cloned()
}
