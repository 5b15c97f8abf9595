//! `check --message` and `check --file`: one message that is not committed yet.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};

use super::CheckArgs;
use crate::check::report::{Format, Report, Totals};
use crate::check::verdict::{Submission, Verdict};
use crate::console;
use crate::draft::finish;
use crate::draft::finish::with_fixes;
use crate::git::message_file::{self, MessageFile};
use crate::git::repo::Repo;
use crate::message::buffer::Buffer;
use crate::policy::Policy;
use crate::project::{self, Project};
use crate::rules::Stage;

pub fn run(args: &CheckArgs, format: Format) -> Result<Totals> {
    let repo = Repo::find()?;
    let project = repo.as_ref().map(Project::of).transpose()?;
    let (project, defaults) = (project.as_ref(), Policy::default());
    let policy = project.map_or(&defaults, |project| &project.policy);
    let (mut buffer, file) = read(args, repo.as_ref())?;
    let mut out: Box<dyn Write> = Box::new(console::stdout());
    if args.fix {
        let verdict = judge(project, policy, &buffer);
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
    report.add(&judge(project, policy, &buffer).entry())?;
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

fn judge(project: Option<&Project>, policy: &Policy, buffer: &Buffer) -> Verdict<'static> {
    match project {
        Some(project) => finish::judge(project, buffer, None, Stage::Writing),
        None => Verdict::of(Submission::of(buffer, None), policy, Stage::Writing),
    }
}
