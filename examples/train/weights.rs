//! Fits `weights.txt`: first the types, then the scopes, which depend on them.

use anyhow::Result;
use git_pith::internal::draft::classify::choice::Weights;
use git_pith::internal::draft::classify::prior::Prior;
use git_pith::internal::draft::classify::{Model, scopes, types};

use crate::cases::{Case, Replay, Setting, Truth};
use crate::fit::{Examples, scramble};

/// How many cases each repository gives. The scope has far fewer weights to fit.
const TYPE_CASES: [(Setting, usize); 3] = [
    (Setting::Trunk, 150),
    (Setting::First, 200),
    (Setting::Later, 40),
];
const SCOPE_CASES: [(Setting, usize); 3] = [
    (Setting::Trunk, 70),
    (Setting::First, 40),
    (Setting::Later, 10),
];

/// Some cases have little or no history, and a third have the author's words, as in real use.
fn cases(replay: &Replay, counts: [(Setting, usize); 3]) -> Vec<Case> {
    let all = counts
        .into_iter()
        .flat_map(|(setting, count)| replay.cases(setting, count));
    let vary = |case: Case| {
        let lot = scramble(case.at);
        let window = match lot / 3 % 16 {
            0 => 0,
            1 => 30,
            _ => case.window,
        };
        Case {
            window,
            has_words: lot.is_multiple_of(3),
            ..case
        }
    };
    all.map(vary).collect()
}

/// `folds` are priors, each fitted without the repositories whose number leaves that remainder.
pub fn of_types(replays: &[Replay], folds: &[Vec<u8>]) -> Result<String> {
    let mut examples = Examples::default();
    for (number, replay) in replays.iter().enumerate() {
        let prior = Prior(&folds[number % folds.len()]);
        for case in cases(replay, TYPE_CASES) {
            let truth = Truth::of(replay.record(&case));
            replay.with_clues(&case, |clues| {
                let types = types::known_types(clues);
                if let Some(right) = types.iter().position(|name| *name == truth.commit_type) {
                    let signals = types::signals(clues, prior, &types);
                    examples.add_choice(signals.iter(), right);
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
        for case in cases(replay, SCOPE_CASES) {
            let record = replay.record(&case);
            let truth = Truth::of(record);
            replay.with_clues(&case, |clues| {
                let types = types::rank(clues, &model);
                let options = scopes::signals(clues, &scopes::Names::of(clues), &types);
                if let Some(right) = options
                    .iter()
                    .position(|(scope, _)| scope.to_lowercase() == truth.scope)
                {
                    examples.add_choice(options.iter().map(|(_, signals)| signals), right);
                }
            })?;
        }
    }
    Ok(examples.fit(1.0))
}
