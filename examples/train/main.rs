//! Fits the models that ship in the binary, and scores them. See `README.md` beside this file.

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
use git_pith::internal::draft::classify::Model;
use git_pith::internal::draft::classify::choice::Weights;
use git_pith::internal::draft::classify::prior::Prior;

use cases::Replay;
use corpus::Repository;

const PRIOR: &str = "src/draft/classify/prior.bin";
const WEIGHTS: &str = "src/draft/classify/weights.txt";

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
    /// Fit src/draft/classify/prior.bin and src/draft/classify/weights.txt to the history of each repository's HEAD
    Fit {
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
        Command::Fit { repositories } => fit(&read(repositories)?),
        Command::Score {
            options,
            repositories,
        } => score(&read(repositories)?, *options),
    }
}

fn fit(replays: &[Replay]) -> Result<()> {
    let priors = prior::fit(replays)?;
    let types = weights::of_types(replays, &priors.folds)?;
    let scopes = weights::of_scopes(replays, &priors.folds, &types)?;
    write(PRIOR.as_ref(), &priors.whole)?;
    write(
        WEIGHTS.as_ref(),
        (probe::stamp() + &types + &scopes).as_bytes(),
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
