//! Guesses a subject's type, scope and description from a change and the repository's history.

mod describe;
pub mod facts;
pub mod features;
mod history;
pub mod intent;
pub mod kind;
pub mod model;
pub mod prior;
mod scope;
mod text;
mod topic;

pub use features::MAX_PATHS;
pub use history::{History, Record};

use crate::change::Change;
use crate::secrets::holds_secret;
use facts::Facts;
use intent::Intent;

const SIMILAR: usize = 5;

#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub change: &'a Change,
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
    pub descriptions: Vec<String>,
    /// Earlier subjects of similar changes, as examples of the team's style.
    pub similar: Vec<String>,
    pub intent: Intent,
}

pub fn guess(evidence: &Evidence) -> Guess {
    let facts = Facts::of(evidence.change);
    let light = features::light(&features::touches(&evidence.change.files), evidence.author);
    let neighbours = evidence.history.neighbours(&light[0]);
    let types = kind::rank(prior::SHIPPED, evidence, &facts, &light);
    let scopes = scope::rank(evidence, &facts, &neighbours, &types);
    let (kind, scope) = (
        types.first().map_or("", |(kind, _)| kind),
        scopes.first().map_or("", String::as_str),
    );
    let descriptions = describe::all(&describe::Brief::new(
        evidence,
        &facts,
        &neighbours,
        kind,
        scope,
    ));
    let subjects = neighbours.iter().map(|(commit, _)| &commit.subject);
    let printable =
        subjects.filter(|subject| !subject.contains(char::is_control) && !holds_secret(subject));
    let similar = text::distinct(printable)
        .into_iter()
        .take(SIMILAR)
        .cloned()
        .collect();
    Guess {
        types,
        scopes,
        descriptions,
        similar,
        intent: evidence.intent.clone(),
    }
}
