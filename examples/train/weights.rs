//! Fits `weights.txt`: first the types, then the scopes and the descriptions, which depend on them.

use std::collections::HashMap;

use anyhow::{Context, Result};
use git_pith::internal::draft::choice::Weights;
use git_pith::internal::draft::features::key;
use git_pith::internal::draft::finding::Finding;
use git_pith::internal::draft::prior::Prior;
use git_pith::internal::draft::rank::{self, Offer};
use git_pith::internal::draft::vocabulary::{roots, share};
use git_pith::internal::draft::{Model, kind, scope};

use crate::cases::{Case, Replay, Setting, Truth};
use crate::fit::{Examples, scramble};
use crate::score::rouge_l;

const CASES_EACH: [(Setting, usize); 3] = [
    (Setting::Trunk, 250),
    (Setting::First, 200),
    (Setting::Later, 60),
];
/// Of the scopes that are not the author's, this many of the most recent are rivals.
const MAX_SCOPES: usize = 40;
/// With this much overlap with the author's words, a description is taken to be worth keeping.
const FULL_OVERLAP: f32 = 0.6;
/// A description that only says where the change is gets this much of the credit for its overlap.
const PLACE_CREDIT: f32 = 0.6;
/// A label counts as much as this many guesses from overlap, and a false description twice that.
const LABEL_WEIGHT: f32 = 6.0;
/// Signals that only the guesses from overlap have. They take up the difference between overlap and
/// the labels, and are not shipped.
const OVERLAP: &str = "overlap";

/// Each line is the start of a commit's id, the key of a description, and `keep`, `empty` or `false`.
const LABELS: &str = "examples/train/labels.txt";

/// How a description of a commit is named in `labels.txt`.
pub fn label_key(commit: &str, description: &str) -> String {
    format!("{} {:08x}", &commit[..10], key("", description))
}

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
pub fn types(replays: &[Replay], folds: &[Vec<u8>]) -> Result<String> {
    let mut examples = Examples::default();
    for (number, replay) in replays.iter().enumerate() {
        let prior = Prior(&folds[number % folds.len()]);
        for case in cases(replay) {
            let truth = Truth::of(replay.record(&case));
            replay.study(&case, |study| {
                let types = kind::known_types(study);
                if let Some(right) = types.iter().position(|kind| *kind == truth.kind) {
                    examples.add_choice(kind::signals(study, prior, &types).iter(), right);
                }
            })?;
        }
    }
    Ok(examples.fit(8.0))
}

pub fn scopes_and_descriptions(
    replays: &[Replay],
    folds: &[Vec<u8>],
    type_weights: &str,
) -> Result<String> {
    let labels = std::fs::read_to_string(LABELS).context(LABELS)?;
    let labels: HashMap<&str, &str> = labels
        .lines()
        .filter_map(|line| line.rsplit_once(' '))
        .collect();
    let (mut scopes, mut descriptions) = (Examples::default(), Examples::default());
    for (number, replay) in replays.iter().enumerate() {
        let model = Model {
            prior: Prior(&folds[number % folds.len()]),
            weights: Weights::parse(type_weights),
        };
        for case in cases(replay) {
            let record = replay.record(&case);
            let truth = Truth::of(record);
            replay.study(&case, |study| {
                let types = kind::rank(study, &model);
                let mut options = scope::signals(study, &scope::Names::of(study), &types);
                if let Some(right) = options
                    .iter()
                    .position(|(scope, _)| scope.to_lowercase() == truth.scope)
                {
                    options.swap(0, right);
                    scopes.add_choice(
                        options.iter().take(MAX_SCOPES).map(|(_, signals)| signals),
                        0,
                    );
                }
                for offer in rank::offers(study, &study.style(&types[0].0, &truth.scope)) {
                    let label = labels.get(label_key(&record.id, &offer.wording.text).as_str());
                    add_offer(&mut descriptions, offer, label.copied(), truth.description);
                }
            })?;
        }
    }
    let descriptions = descriptions.fit(4.0);
    let shipped = descriptions
        .split_inclusive('\n')
        .filter(|line| !line.contains(&format!(" {OVERLAP} ")));
    Ok(scopes.fit(1.0) + &shipped.collect::<String>())
}

fn add_offer(examples: &mut Examples, mut offer: Offer, label: Option<&str>, written: &str) {
    let text = &offer.wording.text;
    let (own, authors) = (roots(text), roots(written));
    let shared_words = (share(&own, |root| authors.contains(&root))
        * share(&authors, |root| own.contains(&root)))
    .sqrt();
    let overlap = (rouge_l(written, text) as f32).midpoint(shared_words);
    let chance = (overlap / FULL_OVERLAP).min(1.0);
    match label {
        _ if matches!(offer.candidate.finding, Finding::Touched(_)) => {
            examples.add_chance(&offer.signals, PLACE_CREDIT * chance, 1.0)
        }
        Some("false") => examples.add_chance(&offer.signals, 0.0, 2.0 * LABEL_WEIGHT),
        Some(label) => {
            examples.add_chance(&offer.signals, f32::from(label == "keep"), LABEL_WEIGHT)
        }
        None => {
            // Labels are mostly for descriptions that explain much, and so say little of the others.
            let (detector, form) = (offer.candidate.detector, offer.wording.form);
            let is_stated = matches!(offer.candidate.finding, Finding::Stated(_));
            let likeness = if is_stated {
                1.0
            } else {
                offer.candidate.explains
            };
            offer
                .signals
                .add(format!("{OVERLAP} by {detector}"), likeness);
            offer
                .signals
                .add(format!("{OVERLAP} by {detector}, as {form}"), likeness);
            examples.add_chance(&offer.signals, chance, 1.0);
        }
    }
}
