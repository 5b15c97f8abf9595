//! Guesses a subject's type, scope and description from a change and the repository's history.
//!
//! `facts` reads the change, and `intent` reads what the author has already said. The weights in
//! `prior.bin` and `weights.txt` are trained by `examples/train`.
//!
//! | for | modules |
//! |---|---|
//! | the description | `detect` and `routine` list `finding`s, `phrase` puts them into English, `merits` lists what speaks for each, `rank` chooses, and `safety` has the last word |
//! | the type | `kind` ranks by `features` of the paths and the `content` of the patch, through `model` and `prior`; `topic` has the fixed rules |
//! | the scope | `scope` |
//! | the history | `history` holds the commits, `merges` finds their branches, and `usage` counts their words |
//! | all of them | `choice` adds weighted signals up, `text` cuts lines into words, and `vocabulary` knows where each word occurs |
//!
//! `type` is a keyword, so a commit's type is called `kind` in names.

pub mod choice;
pub mod content;
mod detect;
pub mod facts;
pub mod features;
pub mod finding;
mod history;
pub mod intent;
pub mod kind;
pub mod merges;
mod merits;
pub mod model;
pub mod phrase;
pub mod prior;
pub mod rank;
mod routine;
mod safety;
pub mod scope;
mod text;
mod topic;
mod usage;
pub mod vocabulary;

use std::sync::LazyLock;

pub use features::MAX_PATHS;
pub use history::{History, Lesson, Record};

use crate::change::Change;
use crate::message::commit_type::CommitType;
use crate::message::header;
use crate::secrets::holds_secret;
use choice::Weights;
use facts::Facts;
use features::Group;
use finding::Candidate;
use history::Commit;
use intent::purpose::{Purpose, StatedPurpose};
use intent::{Intent, Origin};
use phrase::Style;
use prior::Prior;
use usage::Usage;
use vocabulary::{Source, Vocabulary};

/// The text of the shipped weights.
pub const WEIGHTS: &str = include_str!("weights.txt");

static SHIPPED: LazyLock<Model> = LazyLock::new(|| Model {
    prior: prior::SHIPPED,
    weights: Weights::parse(WEIGHTS),
});

/// How many earlier subjects serve as examples of the team's style.
const SIMILAR: usize = 5;

/// All that the caller gathers for a guess.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub change: &'a Change,
    pub history: &'a History,
    /// The author's name.
    pub author: &'a str,
    pub intent: &'a Intent,
    /// The author's own subject, without a prefix.
    pub words: Option<&'a str>,
    /// The type that the author has settled, which the description has to suit.
    pub kind: Option<&'a str>,
    /// The allowed types; empty for any.
    pub types: &'a [String],
    /// The allowed scopes; empty for any.
    pub scopes: &'a [String],
    /// The limit for the whole line.
    pub max_chars: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Guess {
    /// Every allowed type with its probability, likeliest first.
    pub types: Vec<(String, f32)>,
    /// Likeliest first. One is empty, for no scope, and at least one is not.
    pub scopes: Vec<String>,
    /// Best first; at least one.
    pub descriptions: Vec<Description>,
    /// Earlier subjects of similar changes, as examples of the team's style.
    pub similar: Vec<String>,
    pub intent: Intent,
    /// The public names that the change removes or renames.
    pub removed_names: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description {
    pub text: String,
    pub origin: Origin,
    /// It only says where the change is, or is a doubtful guess.
    pub is_weak: bool,
    /// Whether it is worth offering as an alternative to the descriptions before it.
    pub is_pickable: bool,
}

/// The trained weights.
pub struct Model<'a> {
    pub prior: Prior<'a>,
    pub weights: Weights<'a>,
}

pub fn guess(evidence: &Evidence) -> Guess {
    Study::of(*evidence).guess(&SHIPPED)
}

/// All that is read from the evidence before anything is ranked.
pub struct Study<'a> {
    pub evidence: Evidence<'a>,
    pub facts: Facts<'a>,
    pub vocabulary: Vocabulary,
    usage: Usage<'a>,
    pub candidates: Vec<Candidate<'a>>,
    /// The task's title and the branch's name, where they apply and the diff does not contradict them.
    pub purposes: Vec<StatedPurpose<'a>>,
    /// The features of the paths, of their classes and of the author, and a constant one.
    pub commit_features: [Group; 4],
    /// The earlier commits with the most similar paths, each with how much its type and scope count.
    pub neighbours: Vec<(&'a Commit, f32)>,
}

impl<'a> Study<'a> {
    pub fn of(evidence: Evidence<'a>) -> Self {
        let facts = Facts::of(evidence.change);
        let mut vocabulary = Vocabulary::of(&facts);
        let commit_features =
            features::without_patch(&features::touches(&evidence.change.files), evidence.author);
        let [paths, ..] = &commit_features;
        let mut candidates = detect::all(&detect::Scene {
            facts: &facts,
            vocabulary: &vocabulary,
        });
        candidates.extend(routine::find(evidence.history, paths, &facts, &vocabulary));
        let mut purposes = Vec::new();
        for purpose in Purpose::all(evidence.intent, evidence.author) {
            if let Some(stated) = purpose.checked_against(&facts, &vocabulary, &candidates) {
                let words = stated.purpose.words.iter().map(String::as_str);
                vocabulary.add(Source::Intent, words);
                purposes.push(stated);
            }
        }
        Self {
            candidates,
            neighbours: evidence.history.neighbours(paths),
            usage: Usage::of(evidence.history, &facts),
            evidence,
            facts,
            vocabulary,
            purposes,
            commit_features,
        }
    }

    /// The features of the patch.
    pub fn content(&self) -> Vec<Group> {
        content::content(&self.facts, &self.candidates)
    }

    pub fn style<'s>(&'s self, kind: &'s str, scope: &'s str) -> Style<'s> {
        Style {
            kind,
            meaning: CommitType::meant_by(kind).unwrap_or(CommitType::Chore),
            scope,
            history: self.evidence.history,
            neighbours: &self.neighbours,
            usage: &self.usage,
        }
    }

    pub fn guess(&self, model: &Model) -> Guess {
        let types = kind::rank(self, model);
        let scopes = scope::rank(self, &model.weights, &types);
        let kind = self
            .evidence
            .kind
            .or(types.first().map(|(kind, _)| kind.as_str()))
            .unwrap_or_default();
        let scope = scopes.first().map_or("", String::as_str);
        let prefix = header::join(kind, scope, false, "");
        let room = self
            .evidence
            .max_chars
            .saturating_sub(crate::text::length(&prefix));
        let is_printable =
            |text: &&str| !text.contains(crate::text::is_control) && !holds_secret(text);
        let subjects = self
            .neighbours
            .iter()
            .map(|(commit, _)| commit.subject.as_str());
        let similar = text::distinct(subjects)
            .into_iter()
            .filter(is_printable)
            .take(SIMILAR);
        let removed_names = self
            .facts
            .withdrawn_names()
            .into_iter()
            .filter(is_printable);
        Guess {
            descriptions: rank::descriptions(self, &self.style(kind, scope), &model.weights, room),
            similar: similar.map(str::to_owned).collect(),
            removed_names: removed_names.map(str::to_owned).collect(),
            intent: self.evidence.intent.clone(),
            types,
            scopes,
        }
    }
}
