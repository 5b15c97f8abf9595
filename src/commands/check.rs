//! `git pith check`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};

use super::Outcome;
use crate::ci::{self, Target};
use crate::cli::CheckArgs;
use crate::config::policy::Policy;
use crate::console;
use crate::git::commits;
use crate::git::range::{self, Range};
use crate::git::repo::Repo;
use crate::lint::{Stage, wrap};
use crate::message::buffer::Buffer;
use crate::report::{Entry, Format, Report};
use crate::trail::footer::Footer;
use crate::workspace::message_file::{self, MessageFile};
use crate::workspace::verdict::{self, Submission, Verdict};
use crate::workspace::{self, Workspace};

pub fn run(args: &CheckArgs) -> Result<Outcome> {
    let format = args.format.unwrap_or(if ci::is_github() {
        Format::Github
    } else {
        Format::Human
    });
    if args.file.is_some() || args.message.is_some() {
        one_message(args, format)
    } else {
        history(args, format)
    }
}

fn one_message(args: &CheckArgs, format: Format) -> Result<Outcome> {
    let repo = Repo::find()?;
    let policy = workspace::policy_if_any(repo.as_ref())?;
    let config = repo
        .as_ref()
        .map(|repo| repo.config.clone())
        .unwrap_or_default();
    let mut file = args
        .file
        .as_ref()
        .map(|path| MessageFile::load(path, &config, true))
        .transpose()?;
    let mut buffer = match (&file, &args.message) {
        (Some(file), _) => file.buffer.clone(),
        (None, text) => message_file::buffer(
            text.as_deref().unwrap_or_default().as_encoded_bytes(),
            &config,
            false,
        ),
    };
    buffer.remove_comments();
    let judge = |buffer: &Buffer| match &repo {
        Some(repo) => Workspace {
            repo,
            policy: &policy,
        }
        .judge(Submission::of(buffer, None), Stage::Writing),
        None => Verdict::of(Submission::of(buffer, None), &policy, Stage::Writing),
    };
    let mut verdict = judge(&buffer);
    let is_in_place = args
        .file
        .as_deref()
        .is_some_and(|path| path != Path::new("-"));
    let prints_message = args.fix && !is_in_place;
    if args.fix {
        ensure!(
            is_in_place || args.format.is_none_or(|format| format == Format::Human),
            "--fix prints the message, so it takes no --format; fix a --file instead"
        );
        buffer = mended(buffer, &verdict, &policy);
        verdict = judge(&buffer);
        match file.as_mut().filter(|_| is_in_place) {
            Some(file) => {
                file.buffer = buffer;
                file.save()?;
            }
            None => io::stdout().write_all(&buffer.stored())?,
        }
    }
    let out: Box<dyn Write> = if prints_message {
        Box::new(anstream::stderr())
    } else {
        Box::new(console::stdout())
    };
    let mut report = Report::new(out, format, false, args.strict);
    report.add(&verdict.entry())?;
    Ok(Outcome::wrong_if(report.finish()?.failed > 0))
}

/// With the rules' fixes applied, long lines of prose wrapped, and the footers that a squash repeats folded into one.
fn mended(buffer: Buffer, verdict: &Verdict, policy: &Policy) -> Buffer {
    let corrected = verdict.corrected(&buffer).unwrap_or(buffer);
    let mut buffer = if verdict.is_skipped {
        corrected
    } else {
        wrap::wrapped(&corrected, &policy.rules)
    };
    Footer::found(&buffer.scan()).stamp(&mut buffer, policy.max_bytes());
    buffer
}

fn history(args: &CheckArgs, format: Format) -> Result<Outcome> {
    let repo = Repo::open()?;
    let policy = workspace::policy(&repo)?;
    let target = match &args.range {
        Some(spec) => Target::Commits(named_range(&repo, spec)?),
        None if args.all => Target::Commits(Range::all(&repo)),
        None => {
            let choice = ci::choose(&repo, policy.squashes)?;
            console::note(&format!("Checking {}.", choice.description));
            choice.target
        }
    };
    let mut report = Report::new(
        console::stdout(),
        format,
        matches!(target, Target::Commits(_)),
        args.strict,
    );
    match target {
        Target::Commits(range) => commits(&repo, &policy, &range, &mut report)?,
        Target::Title { title, author } => {
            let submission = Submission::of(&Buffer::plain(&title), Some(&author));
            let verdict = Verdict::of(submission, &policy, Stage::HeaderOnly);
            report.add(&verdict.entry())?;
        }
    }
    Ok(Outcome::wrong_if(report.finish()?.failed > 0))
}

fn named_range(repo: &Repo, spec: &str) -> Result<Range> {
    let is_range = spec.starts_with('^')
        || (!spec.starts_with(":/")
            && ["..", "^!", "^-", "^@"]
                .iter()
                .any(|mark| spec.contains(mark)));
    if is_range {
        Range::parse(repo, spec)
    } else {
        Ok(Range::lone(vec![range::require_commit(repo, spec)?]))
    }
}

/// Adds each commit of a range to the report.
pub fn commits(
    repo: &Repo,
    policy: &Policy,
    range: &Range,
    report: &mut Report<impl Write>,
) -> Result<()> {
    range.ensure_whole(repo)?;
    let stage = if policy.squashes {
        Stage::Squashed
    } else {
        Stage::Stored
    };
    let filters: &[&str] = match policy.since {
        Some(_) => &["--date=raw"],
        None => &[],
    };
    commits::each(repo, range, filters, |commit| {
        let verdict = verdict::of_commit(repo, policy, commit, stage);
        report.add(&Entry {
            commit: Some(commit.id),
            ..verdict.entry()
        })?;
        Ok(true)
    })
}
