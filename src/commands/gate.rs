//! The last step before a commit, which `commit-msg` and `git pith commit` share.

use crate::console;
use crate::lint::Stage;
use crate::message::buffer::Buffer;
use crate::report::human;
use crate::workspace::Workspace;

/// Whether a message may be committed, once corrected if `pith.autofix` allows. Prints what is wrong or was changed.
pub fn admits(workspace: Workspace, buffer: &mut Buffer, stage: Stage) -> bool {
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
