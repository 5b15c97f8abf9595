//! What there is to say of the state file and of `[state] ignore`.

use crate::project::Project;
use crate::state::Kind;
use crate::state::present;

pub fn ignore_warnings(project: &Project) -> Vec<String> {
    // A state that cannot be read is reported with the next commit's footer.
    let mut warnings = present::ignore_faults(project).unwrap_or_default();
    if project.policy.keeps_state && !warnings.is_empty() {
        warnings.push("no state is kept until every name in [state] ignore matches".into());
    }
    warnings
}

/// A live database that git copies around goes stale, and takes whatever it holds to the remote.
pub fn sharing_note(project: &Project) -> Option<String> {
    let (repo, file) = (project.repo, present::file(project).ok()??);
    let own_copy = repo.work_tree.as_ref()?.join(&file.name);
    if file.kind != Kind::Database || !own_copy.exists() {
        return None;
    }
    let name = &file.name;
    if repo
        .main_work_tree()
        .is_some_and(|root| root.join(name).exists())
    {
        return Some(format!(
            "This worktree has its own {name}, and records that one in the place of the main worktree's."
        ));
    }
    let untracked = [
        "ls-files",
        "--others",
        "--exclude-standard",
        "--",
        &own_copy.to_string_lossy(),
    ];
    let is_exposed = repo
        .git
        .text(untracked)
        .is_ok_and(|listed| !listed.is_empty());
    is_exposed.then(|| format!(
        "{name} is not in .gitignore, so `git add --all` would stage it, and a push would send it."
    ))
}
