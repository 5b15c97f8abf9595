//! Guesses a subject's type, scope and description from a change and the repository's history.
//!
//! `facts` reads the change, and `intent` reads what the author has already said.
//!
//! | for | modules |
//! |---|---|
//! | the description | `detect` and `routine` list `finding`s, `phrase` puts them into English, `merits` lists what speaks for each, `rank` chooses, and `safety` has the last word |
//! | the type and the scope | `classify` |
//! | the history | `history` holds the commits, `merges` finds their branches, and `usage` counts their words |
//! | all of them | `text` cuts lines into words, and `vocabulary` knows where each word occurs |
//!
//! `type` is a keyword, so a commit's type is called `kind` in names.

pub mod classify;
mod detect;
pub mod facts;
pub mod finding;
mod history;
pub mod intent;
pub mod merges;
mod merits;
pub mod phrase;
pub mod rank;
mod routine;
mod safety;
mod text;
mod usage;
pub mod vocabulary;

pub use classify::features::MAX_PATHS;
pub use history::{History, Lesson, Record};

use crate::change::Change;
use crate::message::commit_type::CommitType;
use crate::message::header;
use crate::secrets::holds_secret;
use classify::{Classification, choice, features, topic};
use facts::Facts;
use finding::Candidate;
use history::Commit;
use intent::purpose::{Purpose, StatedPurpose};
use intent::{Intent, Origin};
use phrase::Style;
use usage::Usage;
use vocabulary::{Source, Vocabulary};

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

pub fn guess(evidence: &Evidence) -> Guess {
    Study::of(*evidence).guess()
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
        }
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

    pub fn guess(&self) -> Guess {
        let Classification { types, scopes } = classify::classify(classify::Evidence {
            facts: &self.facts,
            history: self.evidence.history,
            author: self.evidence.author,
            intent: self.evidence.intent,
            words: self.evidence.words,
            types: self.evidence.types,
            scopes: self.evidence.scopes,
        });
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
            descriptions: rank::descriptions(
                self,
                &self.style(kind, scope),
                &classify::SHIPPED.weights,
                room,
            ),
            similar: similar.map(str::to_owned).collect(),
            removed_names: removed_names.map(str::to_owned).collect(),
            intent: self.evidence.intent.clone(),
            types,
            scopes,
        }
    }
}
