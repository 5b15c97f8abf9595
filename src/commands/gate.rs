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
        (CheckStep::Check(stage), Check::Run) => admits(workspace, buffer, stage),
        _ => true,
    })
}

/// Whether a message passes, once corrected if `pith.autofix` allows. Prints what is wrong or was changed.
fn admits(workspace: Workspace, buffer: &mut Buffer, stage: Stage) -> bool {
    let autofix = workspace.repo.config.autofix();
    let author = workspace.repo.author();
    let admission = workspace.admit(buffer, &author, stage, matches!(autofix, Ok(true)));
    if let Some(change) = &admission.autofixed {
        console::note(&format!("git-pith: autofix {change}"));
    }
    if admission.verdict.problems.is_empty() {
        return true;
    }
    if let Err(error) = autofix {
        console::warn(&format!("{error:#}"));
    }
    // The verdict stands even if nobody is listening.
    let _ = human::message(&mut anstream::stderr(), &admission.verdict.entry());
    !admission.verdict.has_errors()
}
