//! `check` on commits: a range that the user names, or the one that the CI event gives.

use std::io::Write;

use anyhow::Result;

use super::{CheckArgs, squash};
use crate::check::ci::{self, Target};
use crate::check::range::judge_range;
use crate::check::report::{Entry, Format, Report, Totals};
use crate::check::verdict;
use crate::git::commits;
use crate::git::range::{self, Range};
use crate::git::repo::Repo;
use crate::policy::Policy;
use crate::{console, project};

pub fn run(args: &CheckArgs, format: Format) -> Result<Totals> {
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
