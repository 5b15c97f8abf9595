//! `git pith check`: one message that is not committed yet, a range that the user names, or the one that CI gives.

mod squash;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{ArgGroup, Args};

use crate::check::ci::{self, Target};
use crate::check::range::judge_range;
use crate::check::report::{Format, Report, Totals};
use crate::check::verdict::{Submission, Verdict};
use crate::console::{self, Outcome};
use crate::draft::finish::{self, with_fixes};
use crate::git::message_file::{self, MessageFile};
use crate::git::range::{self, Range};
use crate::git::repo::Repo;
use crate::message::buffer::Buffer;
use crate::policy::Policy;
use crate::project::{self, Project};
use crate::rules::Stage;

#[derive(Args)]
#[command(group(ArgGroup::new("input").args(["range", "all", "file", "message"])), group(ArgGroup::new("text").args(["file", "message"])))]
pub struct CheckArgs {
    /// A range such as main..HEAD, or one commit
    #[arg(value_name = "RANGE | REV")]
    pub range: Option<String>,
    /// Check HEAD's whole history
    #[arg(long)]
    pub all: bool,
    /// Check an editor's file; - is standard input
    #[arg(long, value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// Check text as `git commit -m` would take it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub message: Option<OsString>,
    /// The pull request's title, for a team that squashes, where the CI service does not give it
    #[arg(
        long,
        value_name = "TEXT",
        allow_hyphen_values = true,
        conflicts_with = "input"
    )]
    pub title: Option<String>,
    /// Print the corrected message, or rewrite the file
    #[arg(long, requires = "text")]
    pub fix: bool,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
    /// How to print the result [default: github on GitHub Actions, else human]
    #[arg(long, value_enum)]
    pub format: Option<Format>,
}

pub fn run(args: &CheckArgs) -> Result<Outcome> {
    let format = match args.format {
        Some(format) => format,
        None if ci::is_github() => Format::Github,
        None => Format::Human,
    };
    let totals = if args.file.is_some() || args.message.is_some() {
        check_message(args, format)?
    } else {
        check_commits(args, format)?
    };
    Ok(Outcome::wrong_if(totals.failed > 0))
}

fn check_commits(args: &CheckArgs, format: Format) -> Result<Totals> {
    let repo = Repo::open()?;
    let policy = project::policy(&repo)?;
    let title = args.title.as_deref().filter(|title| !title.is_empty());
    if title.is_some() && !policy.squashes {
        console::warn(
            "--title is not checked, since [check] in .pith.toml has no `merge = \"squash\"`",
        );
    }
    let range = match &args.range {
        Some(spec) => named_range(&repo, spec)?,
        None if args.all => Range::all(&repo),
        None => match ci::choose(&repo, policy.squashes, title)? {
            Target::Commits(choice) => {
                console::note(&format!("Checking {}.", choice.description));
                choice.range
            }
            Target::Squash(request) => {
                let is_range = request.title.is_none();
                let mut report = Report::new(console::stdout(), format, is_range, args.strict);
                squash::judge(&repo, &policy, &request, &mut report)?;
                return Ok(report.finish()?);
            }
        },
    };
    let mut report = Report::new(console::stdout(), format, true, args.strict);
    judge_range(&repo, &policy, &range, &mut report)?;
    Ok(report.finish()?)
}

/// One revision stands for that commit alone, and not for its history.
fn named_range(repo: &Repo, spec: &str) -> Result<Range> {
    const RANGE_MARKS: [&str; 4] = ["..", "^!", "^-", "^@"];
    let searches_messages = spec.starts_with(":/");
    let has_mark = spec.starts_with('^') || RANGE_MARKS.iter().any(|mark| spec.contains(mark));
    if has_mark && !searches_messages {
        Range::parse(repo, spec)
    } else {
        Ok(Range::lone(vec![range::require_commit(repo, spec)?]))
    }
}

fn check_message(args: &CheckArgs, format: Format) -> Result<Totals> {
    let repo = Repo::find()?;
    let project = repo.as_ref().map(Project::of).transpose()?;
    let (project, defaults) = (project.as_ref(), Policy::default());
    let policy = project.map_or(&defaults, |project| &project.policy);
    let (mut buffer, file) = read_message(args, repo.as_ref())?;
    let mut out: Box<dyn Write> = Box::new(console::stdout());
    if args.fix {
        let verdict = judge_message(project, policy, &buffer);
        buffer = with_fixes(&buffer, &verdict, policy, project);
        if let Some(mut file) = file {
            file.buffer = buffer.clone();
            file.save()?;
        } else {
            ensure!(
                args.format.is_none_or(|format| format == Format::Human),
                "--fix prints the message, so it takes no --format; fix a --file instead"
            );
            io::stdout().write_all(&buffer.stored())?;
            out = Box::new(anstream::stderr());
        }
    }
    let mut report = Report::new(out, format, false, args.strict);
    report.add(&judge_message(project, policy, &buffer).entry())?;
    Ok(report.finish()?)
}

/// The message, and the file to write it back to, if it came from one.
fn read_message(args: &CheckArgs, repo: Option<&Repo>) -> Result<(Buffer, Option<MessageFile>)> {
    let config = repo.map(|repo| repo.config.clone()).unwrap_or_default();
    let (mut buffer, file) = match &args.file {
        Some(path) => {
            let file = MessageFile::load(path, &config, true)?;
            if path == Path::new("-") {
                (file.buffer, None)
            } else {
                (file.buffer.clone(), Some(file))
            }
        }
        None => {
            let text = args.message.as_deref().unwrap_or_default();
            (
                message_file::buffer(text.as_encoded_bytes(), &config, false),
                None,
            )
        }
    };
    buffer.remove_comments();
    Ok((buffer, file))
}

fn judge_message(project: Option<&Project>, policy: &Policy, buffer: &Buffer) -> Verdict<'static> {
    match project {
        Some(project) => finish::judge(project, buffer, None, Stage::Writing),
        None => Verdict::of(Submission::of(buffer, None), policy, Stage::Writing),
    }
}
