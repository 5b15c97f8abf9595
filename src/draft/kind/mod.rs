//! Ranks the types.
//!
//! A model of the repository's history and the shipped prior each score the types. A fitted sum
//! weighs these against recent commits and the branch's name, and fixed rules cover the changes
//! for which a team has no habit yet.

mod prefix;
mod ranking;
mod signals;
mod stated;

pub use signals::{history_scores, signals};

use crate::draft::history::Commit;
use crate::draft::model::{self, Row, STANDARD_TYPES, WIDTH};
use crate::draft::topic::Topic;
use crate::draft::{Model, Study};
use crate::message::commit_type::CommitType;
use ranking::Ranking;

/// How many earlier commits of a topic are asked for the team's habit.
const TOPIC_COMMITS: usize = 30;

/// The standard type that a name stands for.
pub fn meaning(name: &str) -> Option<&'static str> {
    CommitType::meant_by(name).map(CommitType::name)
}

/// The standard types, and then the team's own.
pub fn known_types(study: &Study) -> Vec<String> {
    let standard = STANDARD_TYPES.into_iter().map(str::to_owned);
    standard
        .chain(study.evidence.history.habitual_types())
        .take(WIDTH)
        .collect()
}

/// The allowed types with their probabilities, likeliest first.
pub fn rank(study: &Study, model: &Model) -> Vec<(String, f32)> {
    let types = known_types(study);
    let mut scores: Row = [0.0; WIDTH];
    for (score, signals) in scores.iter_mut().zip(signals(study, model.prior, &types)) {
        *score = model.weights.score(&signals);
    }
    let probabilities = model::softmax(&scores, types.len());
    let names = types.iter().map(String::as_str);
    let mut ranking = Ranking(names.zip(probabilities).collect());
    if let Some(topic) = Topic::of(&study.facts) {
        ranking.follow_topic(topic, study);
    } else if let Some(kind) = stated::stated_type(study) {
        ranking.insist(kind.name());
    }
    ranking.among(study.evidence.types)
}

/// The newest commits that were about a topic, such as dependencies.
fn commits_about<'s>(topic: Topic, study: &'s Study) -> impl Iterator<Item = &'s Commit> {
    let commits = study.evidence.history.commits().iter();
    commits
        .filter(move |commit| topic.covers(commit))
        .take(TOPIC_COMMITS)
}
