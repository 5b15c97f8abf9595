//! Fits the models that ship in the binary, and scores the drafts. See `docs/drafts.md`.

mod cases;
mod corpus;
mod fit;
mod prior;
mod probe;
mod score;
mod weights;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use git_pith::internal::draft::Model;
use git_pith::internal::draft::choice::Weights;
use git_pith::internal::draft::prior::Prior;

use cases::Replay;
use corpus::Repository;

const PRIOR: &str = "src/draft/prior.bin";
const WEIGHTS: &str = "src/draft/weights.txt";

/// Run it from the root of the project.
#[derive(Parser)]
struct Cli {
    /// Where to keep what is read from git
    #[arg(long, default_value = "target/train")]
    cache: PathBuf,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Fit src/draft/prior.bin and src/draft/weights.txt to the history of each repository's HEAD
    Fit {
        /// Keep the model of types from the last fit on the same repositories, which is much quicker
        #[arg(long)]
        keep_types: bool,
        #[arg(required = true)]
        repositories: Vec<PathBuf>,
    },
    /// Score those two files on each repository's newest commits
    Score {
        #[command(flatten)]
        options: score::Options,
        #[arg(required = true)]
        repositories: Vec<PathBuf>,
    },
}

fn main() -> Result<()> {
    let cli = Cli::parse();
    let read = |paths: &[PathBuf]| -> Result<Vec<Replay>> {
        let read = |path: &PathBuf| {
            Repository::read(path, &cli.cache)
                .with_context(|| format!("cannot read {}", path.display()))
        };
        paths
            .iter()
            .map(|path| read(path).map(Replay::new))
            .collect()
    };
    match &cli.command {
        Command::Fit {
            keep_types,
            repositories,
        } => fit(&read(repositories)?, &cli.cache, *keep_types),
        Command::Score {
            options,
            repositories,
        } => score(&read(repositories)?, *options),
    }
}

fn fit(replays: &[Replay], cache: &Path, keeps_types: bool) -> Result<()> {
    let last_fit = cache.join("types");
    if !keeps_types {
        let priors = prior::fit(replays)?;
        let type_weights = weights::types(replays, &priors.folds)?;
        write(PRIOR.as_ref(), &priors.whole)?;
        write(
            &last_fit,
            &serde_json::to_vec(&(priors.folds, type_weights))?,
        )?;
    }
    let saved = fs::read(&last_fit).context("there is no earlier fit; leave out --keep-types")?;
    let (folds, type_weights): (Vec<Vec<u8>>, String) = serde_json::from_slice(&saved)?;
    let others = weights::scopes_and_descriptions(replays, &folds, &type_weights)?;
    write(
        WEIGHTS.as_ref(),
        (probe::stamp() + &type_weights + &others).as_bytes(),
    )
}

fn score(replays: &[Replay], options: score::Options) -> Result<()> {
    let (prior, weights) = (
        fs::read(PRIOR).context(PRIOR)?,
        fs::read_to_string(WEIGHTS).context(WEIGHTS)?,
    );
    let model = Model {
        prior: Prior(&prior),
        weights: Weights::parse(&weights),
    };
    let mut all = Vec::new();
    for replay in replays {
        if let Some(scores) = score::repository(replay, &model, options)? {
            eprintln!("{} {}", score::describe(&scores), replay.repository.name);
            all.push(scores);
        }
    }
    eprintln!("{} mean", score::describe(&score::mean(&all)));
    Ok(())
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}
