//! Fits `weights.txt`: first the types, then the scopes, which depend on them.

use anyhow::Result;
use git_pith::internal::draft::classify::choice::Weights;
use git_pith::internal::draft::classify::prior::Prior;
use git_pith::internal::draft::classify::{Model, scopes, types};

use crate::cases::{Case, Replay, Setting, Truth};
use crate::fit::{Examples, scramble};

const CASES_EACH: [(Setting, usize); 3] = [
    (Setting::Trunk, 250),
    (Setting::First, 200),
    (Setting::Later, 60),
];
/// Of the scopes that are not the author's, this many of the most recent are rivals.
const MAX_SCOPES: usize = 40;

/// Some cases have little or no history, and some have the author's words, as in real use.
fn cases(replay: &Replay) -> Vec<Case> {
    let all = CASES_EACH
        .into_iter()
        .flat_map(|(setting, count)| replay.cases(setting, count));
    let vary = |case: Case| match scramble(case.at) % 16 {
        0 => Case { window: 0, ..case },
        1 => Case { window: 30, ..case },
        2 | 3 => Case {
            has_words: true,
            ..case
        },
        _ => case,
    };
    all.map(vary).collect()
}

/// `folds` are priors, each fitted without the repositories whose number leaves that remainder.
pub fn of_types(replays: &[Replay], folds: &[Vec<u8>]) -> Result<String> {
    let mut examples = Examples::default();
    for (number, replay) in replays.iter().enumerate() {
        let prior = Prior(&folds[number % folds.len()]);
        for case in cases(replay) {
            let truth = Truth::of(replay.record(&case));
            replay.with_clues(&case, |clues| {
                let types = types::known_types(clues);
                if let Some(right) = types.iter().position(|kind| *kind == truth.kind) {
                    examples.add_choice(types::signals(clues, prior, &types).iter(), right);
                }
            })?;
        }
    }
    Ok(examples.fit(8.0))
}

pub fn of_scopes(replays: &[Replay], folds: &[Vec<u8>], type_weights: &str) -> Result<String> {
    let mut examples = Examples::default();
    for (number, replay) in replays.iter().enumerate() {
        let model = Model {
            prior: Prior(&folds[number % folds.len()]),
            weights: Weights::parse(type_weights),
        };
        for case in cases(replay) {
            let record = replay.record(&case);
            let truth = Truth::of(record);
            replay.with_clues(&case, |clues| {
                let types = types::rank(clues, &model);
                let mut options = scopes::signals(clues, &scopes::Names::of(clues), &types);
                if let Some(right) = options
                    .iter()
                    .position(|(scope, _)| scope.to_lowercase() == truth.scope)
                {
                    options.swap(0, right);
                    examples.add_choice(
                        options.iter().take(MAX_SCOPES).map(|(_, signals)| signals),
                        0,
                    );
                }
            })?;
        }
    }
    Ok(examples.fit(1.0))
}
