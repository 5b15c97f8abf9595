//! Drafts commits again, and compares each draft with what its author wrote.

use anyhow::Result;
use git_pith::internal::draft::classify::Model;

use crate::cases::{Case, Replay, Setting, Truth};

const COLUMNS: [&str; 4] = ["type", "type@3", "scope", "both"];
pub type Scores = [f64; COLUMNS.len()];

#[derive(Clone, Copy, clap::Args)]
pub struct Options {
    /// Which commits to draft
    #[arg(long, value_enum, default_value = "trunk")]
    setting: Setting,
    /// How many of each repository
    #[arg(long, default_value_t = 300)]
    count: usize,
    /// Give the author's description as the words to find a type for
    #[arg(long)]
    words: bool,
}

/// `None` for a repository with no such commits.
pub fn repository(replay: &Replay, model: &Model, options: Options) -> Result<Option<Scores>> {
    let mut rows = Vec::new();
    for case in replay.cases(options.setting, options.count) {
        let case = Case {
            has_words: options.words,
            ..case
        };
        let record = replay.record(&case);
        let truth = Truth::of(record);
        rows.push(replay.with_clues(&case, |clues| {
            let ranked = clues.classify(model);
            let mut types = ranked.types.iter();
            let place = types.position(|(name, _)| *name == truth.commit_type);
            let (is_type, is_near) = (place == Some(0), place.is_some_and(|place| place < 3));
            let is_scope = ranked.scopes[0].to_lowercase() == truth.scope;
            [is_type, is_near, is_scope, is_type && is_scope].map(f64::from)
        })?);
    }
    Ok((!rows.is_empty()).then(|| mean(&rows)))
}

pub fn mean(rows: &[Scores]) -> Scores {
    std::array::from_fn(|column| {
        rows.iter().map(|row| row[column]).sum::<f64>() / rows.len().max(1) as f64
    })
}

pub fn describe(scores: &Scores) -> String {
    let columns = COLUMNS
        .iter()
        .zip(scores)
        .map(|(name, score)| format!("{name}={:.1}", 100.0 * score));
    columns.collect::<Vec<_>>().join(" ")
}
