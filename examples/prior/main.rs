//! Rebuilds the prior that ships in the binary, and scores the drafts. See `docs/drafts.md`.

mod corpus;
mod fit;
mod score;
mod train;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use git_pith::internal::git::staged;

use corpus::Repository;
use train::Sample;

#[derive(Parser)]
enum Command {
    /// Fit the prior to the history of each repository's HEAD
    Fit {
        #[arg(long, default_value = "src/draft/prior.bin")]
        output: PathBuf,
        #[arg(required = true)]
        repositories: Vec<PathBuf>,
    },
    /// Score the built-in prior on each repository's newest 300 conventional commits
    Score {
        #[command(flatten)]
        options: score::Options,
        #[arg(required = true)]
        repositories: Vec<PathBuf>,
    },
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Fit {
            output,
            repositories,
        } => {
            let repositories = read(&repositories)?;
            let bytes = train::prior(&repositories, &samples(&repositories)?);
            std::fs::write(&output, &bytes)
                .with_context(|| format!("cannot write {}", output.display()))?;
            println!("wrote {} bytes to {}", bytes.len(), output.display());
        }
        Command::Score {
            options,
            repositories: paths,
        } => {
            let mut all = Vec::new();
            for (repository, path) in read(&paths)?.iter().zip(&paths) {
                let scores = score::repository(repository, options)?;
                println!("{} {}", score::describe(&scores), path.display());
                all.push(scores);
            }
            println!("{} mean", score::describe(&score::mean(&all)));
        }
    }
    Ok(())
}

fn read(paths: &[PathBuf]) -> Result<Vec<Repository>> {
    paths
        .iter()
        .map(|path| {
            Repository::read(path).with_context(|| format!("cannot read {}", path.display()))
        })
        .collect()
}

fn samples(repositories: &[Repository]) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for (number, repository) in repositories.iter().enumerate() {
        for case in repository.cases.iter().take(train::COMMITS_EACH) {
            let change = staged::of_commit(&repository.git, &case.parent, &case.commit)?;
            samples.extend(Sample::new(
                number,
                case,
                &repository.records[case.at],
                &change,
            ));
        }
    }
    Ok(samples)
}
