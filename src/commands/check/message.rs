//! `check --message` and `check --file`: one message that is not committed yet.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};

use crate::cli::CheckArgs;
use crate::config::policy::Policy;
use crate::console;
use crate::git::repo::Repo;
use crate::lint::{Stage, wrap};
use crate::message::buffer::Buffer;
use crate::report::{Format, Report, Totals};
use crate::trail::footer::Footer;
use crate::workspace::message_file::{self, MessageFile};
use crate::workspace::verdict::{Submission, Verdict};
use crate::workspace::{self, Workspace};

pub fn run(args: &CheckArgs, format: Format) -> Result<Totals> {
    let repo = Repo::find()?;
    let policy = workspace::policy_if_any(repo.as_ref())?;
    let (mut buffer, file) = read(args, repo.as_ref())?;
    let mut out: Box<dyn Write> = Box::new(console::stdout());
    if args.fix {
        let verdict = judge(repo.as_ref(), &policy, &buffer);
        buffer = mended(buffer, &verdict, &policy);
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
    report.add(&judge(repo.as_ref(), &policy, &buffer).entry())?;
    Ok(report.finish()?)
}

/// The message, and the file to write it back to, if it came from one.
fn read(args: &CheckArgs, repo: Option<&Repo>) -> Result<(Buffer, Option<MessageFile>)> {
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

fn judge(repo: Option<&Repo>, policy: &Policy, buffer: &Buffer) -> Verdict<'static> {
    let submission = Submission::of(buffer, None);
    match repo {
        Some(repo) => Workspace { repo, policy }.judge(submission, Stage::Writing),
        None => Verdict::of(submission, policy, Stage::Writing),
    }
}

/// With the rules' fixes applied, long lines of prose wrapped, and the footers that a squash repeats folded into one.
fn mended(buffer: Buffer, verdict: &Verdict, policy: &Policy) -> Buffer {
    let mut buffer = verdict.corrected(&buffer).unwrap_or(buffer);
    if !verdict.is_skipped {
        buffer = wrap::wrapped(&buffer, &policy.rules);
    }
    buffer.task_key.clone_from(&policy.footer.task_key);
    Footer::found(&buffer.scan()).stamp(&mut buffer, policy.max_bytes());
    buffer
}
