//! A repository can reach git-pith in two ways at once. These say when a run should leave the work to the other.

use std::path::Path;

use super::manager::{self, Manager};
use super::route::{self, Route};
use super::{Hook, config_hooks, folder};
use crate::env;
use crate::git::repo::Repo;

/// Our hook in git's config gives way to every other route.
pub fn config_hook_gives_way(hook: Hook) -> bool {
    let is_another = |route: &Route| !matches!(route, Route::Config(ours) if ours.is_ours());
    routes(hook, true).iter().any(is_another)
}

/// pre-commit and prek keep a stub of ours running, even when their own config runs git-pith.
pub fn stub_gives_way(hook: Hook) -> bool {
    // Git runs a hook in the root of the work tree. For most, this one look at the files is all.
    let configs = Manager::PreCommit.configs(Path::new("."));
    if env::PRE_COMMIT.is_on()
        || !configs
            .iter()
            .any(|config| manager::has_entry(config, hook))
    {
        return false;
    }
    let has_both = |git_runs_config_hooks: bool| {
        let routes = routes(hook, git_runs_config_hooks);
        routes.iter().any(|route| matches!(route, Route::Stub(_)))
            && routes
                .iter()
                .any(|route| matches!(route, Route::Manager(Manager::PreCommit, _)))
    };
    has_both(true) && (has_both(false) || config_hooks::are_supported())
}

fn routes(hook: Hook, git_runs_config_hooks: bool) -> Vec<Route> {
    match Repo::open() {
        Ok(repo) => route::all(&repo, &folder::in_use(&repo), hook, git_runs_config_hooks),
        Err(_) => Vec::new(),
    }
}
