//! Drafts a repository's newest commits, each from the history before it, and compares with what was written.

use anyhow::Result;
use git_pith::internal::draft::model::STANDARD_TYPES;
use git_pith::internal::draft::{self, Evidence, Guess, History};
use git_pith::internal::git::{history, staged};

use crate::corpus::{Case, Repository};

const CASES: usize = 300;
pub const COLUMNS: [&str; 5] = ["type", "type@3", "scope", "both", "rouge-l"];
pub type Scores = [f64; COLUMNS.len()];

#[derive(Clone, Copy, clap::Args)]
pub struct Options {
    /// Allow a team's own types, as its type-enum would
    #[arg(long)]
    own_types: bool,
    /// Give the author's description as the words to find a type for
    #[arg(long)]
    words: bool,
    /// Hide the history, as in a new repository
    #[arg(long)]
    no_history: bool,
    /// Print each commit's subject beside its draft
    #[arg(long)]
    pairs: bool,
}

/// The newest cases with a standard type, or with one that the team used ten times in 3,000 commits.
fn cases(repository: &Repository) -> impl Iterator<Item = &Case> {
    let uses = |kind: &str| {
        repository
            .cases
            .iter()
            .take(3000)
            .filter(|case| case.kind == kind)
            .count()
    };
    repository
        .cases
        .iter()
        .filter(move |case| STANDARD_TYPES.contains(&case.kind.as_str()) || uses(&case.kind) >= 10)
        .take(CASES)
}

pub fn repository(repository: &Repository, options: Options) -> Result<Scores> {
    let standard = STANDARD_TYPES.map(String::from);
    let mut all = Vec::new();
    for case in cases(repository) {
        let record = &repository.records[case.at];
        let guess = draft::guess(&Evidence {
            change: &staged::of_commit(&repository.git, &case.parent, &case.commit)?,
            history: &if options.no_history {
                History::default()
            } else {
                history::read(&repository.git, &case.parent)?
            },
            author: &record.author,
            intent: &Default::default(),
            words: options.words.then_some(case.description.as_str()),
            types: if options.own_types { &[] } else { &standard },
            scopes: &[],
            max_chars: 72,
        });
        if options.pairs {
            let line = git_pith::internal::message::header::join(
                &guess.types[0].0,
                &guess.scopes[0],
                false,
                &guess.descriptions[0],
            );
            println!("{}\t{}\t{line}", case.commit, record.subject);
        }
        all.push(compare(case, &guess));
    }
    Ok(mean(&all))
}

fn compare(case: &Case, guess: &Guess) -> Scores {
    let place = guess
        .types
        .iter()
        .position(|(kind, _)| *kind == case.kind)
        .unwrap_or(usize::MAX);
    let is_scope = guess.scopes[0].to_lowercase() == case.scope;
    let [kind, near, scope, both] =
        [place == 0, place < 3, is_scope, place == 0 && is_scope].map(f64::from);
    [
        kind,
        near,
        scope,
        both,
        rouge_l(&case.description, &guess.descriptions[0]),
    ]
}

pub fn mean(rows: &[Scores]) -> Scores {
    std::array::from_fn(|column| {
        rows.iter().map(|row| row[column]).sum::<f64>() / rows.len().max(1) as f64
    })
}

pub fn describe(scores: &Scores) -> String {
    COLUMNS
        .iter()
        .zip(scores)
        .map(|(name, score)| format!("{name}={:.1}", 100.0 * score))
        .collect::<Vec<_>>()
        .join(" ")
}

/// The F-measure of the longest common subsequence of words, without a closing pull request number.
fn rouge_l(written: &str, drafted: &str) -> f64 {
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
