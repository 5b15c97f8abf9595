//! The last steps before a commit, which `commit-msg` and `git pith commit` share.

use anyhow::Result;

use crate::console;
use crate::lint::Stage;
use crate::message::buffer::Buffer;
use crate::plan::{self, CheckStep, FooterStep, Operation, Source};
use crate::report::human;
use crate::workspace::Workspace;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Check {
    Run,
    /// The user passed `--no-verify`.
    Skip,
}

/// Carries out the plan's footer and check steps on a finished message, and says whether it may be committed.
/// `fresh` is a snapshot that was read for this very commit.
pub fn finish(
    workspace: Workspace,
    buffer: &mut Buffer,
    operation: Operation,
    fresh: Option<&str>,
    check: Check,
) -> Result<bool> {
    // Any editor has closed by now, so the text is as final as one given with `-m`.
    let plan = plan::plan(&workspace.situation(buffer, Source::Message, false, operation));
    if let Err(error) = workspace.repo.config.footer_when() {
        console::warn(&format!("{error:#}"));
    }
    if plan.footer != FooterStep::Leave {
        workspace.stamp(buffer, fresh)?;
    }
    Ok(match (plan.check, check) {
        (CheckStep::Check(stage), Check::Run) => passes(workspace, buffer, stage),
        _ => true,
    })
}

/// Whether a message passes, once corrected if `pith.autofix` allows. Prints what is wrong or was changed.
fn passes(workspace: Workspace, buffer: &mut Buffer, stage: Stage) -> bool {
    let autofix = workspace.repo.config.autofix();
    let author = workspace.repo.author();
    let may_fix = matches!(autofix, Ok(true));
    let judged = workspace.judge_and_autofix(buffer, &author, stage, may_fix);
    if let Some(change) = &judged.autofixed {
        console::note(&format!("git-pith: autofix {change}"));
    }
    if judged.verdict.problems.is_empty() {
        return true;
    }
    if let Err(error) = autofix {
        console::warn(&format!("{error:#}"));
    }
    // The verdict stands even if nobody is listening.
    let _ = human::message(&mut anstream::stderr(), &judged.verdict.entry());
    !judged.verdict.has_errors()
}
