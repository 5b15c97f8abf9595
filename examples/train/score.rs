//! Drafts commits again, and compares each draft with what its author wrote.

use anyhow::Result;
use git_pith::internal::draft::{Guess, Model, Record, Study, rank};

use crate::cases::{Case, Replay, Setting, Truth};
use crate::weights::label_key;

const COLUMNS: [&str; 6] = ["type", "type@3", "scope", "both", "rouge-l", "weak"];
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
    /// Print this many descriptions beside each author's subject, each with its key for labels.txt
    #[arg(long, default_value_t = 0, value_name = "N")]
    pairs: usize,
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
        rows.push(replay.study(&case, |study| {
            let guess = study.guess(model);
            let (scope, description) = (&guess.scopes[0], &guess.descriptions[0]);
            if options.pairs > 0 {
                print_pairs(study, &guess, model, &case, record, options.pairs);
            }
            let place = guess
                .types
                .iter()
                .position(|(kind, _)| *kind == truth.kind)
                .unwrap_or(usize::MAX);
            let is_scope = scope.to_lowercase() == truth.scope;
            let [kind, near, scope, both, weak] = [
                place == 0,
                place < 3,
                is_scope,
                place == 0 && is_scope,
                description.is_weak,
            ]
            .map(f64::from);
            [
                kind,
                near,
                scope,
                both,
                rouge_l(truth.description, &description.text),
                weak,
            ]
        })?);
    }
    Ok((!rows.is_empty()).then(|| mean(&rows)))
}

/// The first descriptions of a guess, each beside the author's subject.
fn print_pairs(
    study: &Study,
    guess: &Guess,
    model: &Model,
    case: &Case,
    record: &Record,
    count: usize,
) {
    let (kind, scope) = (&guess.types[0].0, &guess.scopes[0]);
    let offers = rank::offers(study, &study.style(kind, scope));
    for description in guess.descriptions.iter().take(count) {
        let text = &description.text;
        let Some(offer) = offers.iter().find(|offer| offer.wording.text == *text) else {
            continue;
        };
        let branch = case.intent.branch.as_deref().unwrap_or_default();
        println!(
            "{}\t{}\t{:.1}\t{}\t{branch}\t{kind}({scope}): {text}\t{}",
            label_key(&record.id, text),
            offer.candidate.detector,
            model.weights.score(&offer.signals),
            description.is_weak,
            record.subject
        );
    }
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

/// The F-measure of the longest common subsequence of words, without a closing pull request number.
pub fn rouge_l(written: &str, drafted: &str) -> f64 {
    let words = |text: &str| -> Vec<String> {
        let is_number = |tail: &str| {
            tail.trim_end()
                .strip_suffix(')')
                .is_some_and(|digits| digits.parse::<u64>().is_ok())
        };
        let text = text
            .rsplit_once("(#")
            .filter(|(_, tail)| is_number(tail))
            .map_or(text, |(text, _)| text);
        text.split(|character: char| !character.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(str::to_lowercase)
            .collect()
    };
    let (written, drafted) = (words(written), words(drafted));
    let mut longest = vec![vec![0_u32; drafted.len() + 1]; written.len() + 1];
    for (i, a) in written.iter().enumerate() {
        for (j, b) in drafted.iter().enumerate() {
            longest[i + 1][j + 1] = if a == b {
                longest[i][j] + 1
            } else {
                longest[i][j + 1].max(longest[i + 1][j])
            };
        }
    }
    2.0 * f64::from(longest[written.len()][drafted.len()])
        / (written.len() + drafted.len()).max(1) as f64
}
