//! What there is to say of the state file and of `[state] ignore`.

use crate::lint::rules::misspelling_of;
use crate::state::Kind;
use crate::text;
use crate::workspace::Workspace;

/// A name that matches nothing is most likely misspelled, and what it meant is then still part of the state.
pub fn ignore_warnings(workspace: &Workspace) -> Vec<String> {
    let ignore = &workspace.policy.state_ignore;
    if ignore.is_empty() {
        return Vec::new();
    }
    // A state that cannot be read is reported with the next commit's footer.
    let Ok(file) = workspace.state_file() else {
        return Vec::new();
    };
    let no_effect = |reason: &str| {
        let names: Vec<String> = ignore.iter().map(|name| text::quoted(name)).collect();
        let names = names.join(", ");
        vec![format!(
            "[state] ignore ({names}) matches nothing: {reason}"
        )]
    };
    let file = match file {
        None => return no_effect(&format!("there is no {}", workspace.state_file_name())),
        Some(file) if file.kind != Kind::Database => {
            return no_effect(&format!("{} is not a database", file.name));
        }
        Some(_) if workspace.policy.summarizes_state => {
            return no_effect("`form = \"summary\"` records two counts only");
        }
        Some(file) => file,
    };
    let Ok(known) = file.ignorable_names() else {
        return Vec::new();
    };
    let mut warnings = Vec::new();
    for name in ignore {
        if known.iter().any(|known| known.eq_ignore_ascii_case(name)) {
            continue;
        }
        let nearest = misspelling_of(name, &known);
        let hint = nearest.map(|nearest| format!("; did you mean {}?", text::quoted(nearest)));
        warnings.push(format!(
            "{} in [state] ignore matches no table or column of {}{}",
            text::quoted(name),
            file.name,
            hint.unwrap_or_default()
        ));
    }
    warnings
}

/// A live database that git copies around goes stale, and takes whatever it holds to the remote.
pub fn sharing_note(workspace: &Workspace) -> Option<String> {
    let (repo, file) = (workspace.repo, workspace.state_file().ok()??);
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
        "{name} is not in .gitignore, so `git pith task complete` would commit it, and a push would send it."
    ))
}
