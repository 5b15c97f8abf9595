//! Ranks the types and the scopes of a change. Adding a prefix to an author's words needs only this.
//!
//! | for | modules |
//! |---|---|
//! | the type | `types` weighs the history, the `wording` of the subject, the `content` of the patch and the `branch`; `type_rules` may overrule it, as for the `opening` word or a plain `shape` |
//! | the scope | `scopes` weighs the team's use of each, and has fixed rules until there is any |
//! | both | `features` hashes what a commit shows, `index` holds that for the history, and `choice` adds signals up |
//!
//! `examples/train` fits `prior.bin` and `weights.txt`, and `docs/types.md` explains the method.

mod branch;
pub mod choice;
pub mod content;
pub mod features;
pub mod index;
pub mod model;
mod opening;
pub mod prior;
pub mod scopes;
mod shape;
pub mod type_rules;
pub mod types;
pub mod wording;

use std::sync::LazyLock;

use super::facts::Facts;
use super::history::{Commit, History};
use super::intent::Intent;
use super::intent::branch::BranchName;
use choice::Weights;
use features::Group;
use prior::Prior;
use type_rules::Topic;
use wording::Wording;

/// The text of the shipped weights.
pub const WEIGHTS: &str = include_str!("weights.txt");

pub static SHIPPED: LazyLock<Model> = LazyLock::new(|| Model {
    prior: prior::SHIPPED,
    weights: Weights::parse(WEIGHTS),
});

/// All that the type and the scope are chosen from.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub facts: &'a Facts<'a>,
    pub history: &'a History,
    /// The author's name.
    pub author: &'a str,
    pub intent: &'a Intent,
    /// The author's own subject, without a prefix.
    pub words: Option<&'a str>,
    /// The allowed types; empty for any.
    pub types: &'a [String],
    /// The allowed scopes; empty for any.
    pub scopes: &'a [String],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Classification {
    /// Every allowed type with its probability, likeliest first.
    pub types: Vec<(String, f32)>,
    /// Likeliest first. One is empty, for no scope, and at least one is not.
    pub scopes: Vec<String>,
}

/// The trained weights.
pub struct Model<'a> {
    pub prior: Prior<'a>,
    pub weights: Weights<'a>,
}

pub fn classify(evidence: Evidence) -> Classification {
    Clues::of(evidence).classify(&SHIPPED)
}

/// The evidence, with what both the type and the scope need to know of it.
pub struct Clues<'a> {
    pub evidence: Evidence<'a>,
    /// The features of the paths, of their classes and of the author, and a constant one.
    pub commit_features: [Group; 4],
    /// The earlier commits with the most similar paths, each with how much its type and scope count.
    neighbours: Vec<(&'a Commit, f32)>,
    topic: Option<Topic>,
    branch: Option<BranchName>,
    wording: Option<Wording<'a>>,
}

impl<'a> Clues<'a> {
    pub fn of(evidence: Evidence<'a>) -> Self {
        let touches = features::touches(&evidence.facts.change.files);
        let commit_features = features::without_patch(&touches, evidence.author);
        let [paths, ..] = &commit_features;
        Self {
            neighbours: evidence.history.neighbours(paths),
            branch: evidence
                .intent
                .branch
                .as_deref()
                .map(|name| branch::read(name, evidence.author)),
            topic: Topic::of(evidence.facts),
            wording: evidence
                .words
                .map(|words| Wording::of(words, evidence.facts, evidence.history)),
            evidence,
            commit_features,
        }
    }

    pub fn classify(&self, model: &Model) -> Classification {
        let types = types::rank(self, model);
        let scopes = scopes::rank(self, &model.weights, &types);
        Classification { types, scopes }
    }

    /// The task's title, if this is the commit that it describes.
    fn title(&self) -> Option<&'a str> {
        let intent = self.evidence.intent;
        intent.task_title.as_deref().filter(|_| intent.starts_task)
    }

    /// The words of the task's title or else of the branch's name, if this is the commit that they describe.
    fn purpose(&self) -> Option<String> {
        if let Some(title) = self.title() {
            return Some(title.to_owned());
        }
        let name = self
            .branch
            .as_ref()
            .filter(|_| self.evidence.intent.starts_branch)?;
        let words = &name.words;
        (words.len() >= branch::MIN_WORDS).then(|| words.join(" "))
    }
}
