//! `git pith task`.

use anyhow::{Context, Result};
use serde_json::json;

use super::Outcome;
use crate::cli::{Format, TaskCommand};
use crate::config::policy::Policy;
use crate::git::repo::Repo;
use crate::git::writes::{self, StagedAllIndex};
use crate::report::json;
use crate::trail::footer::{self, Footer};
use crate::trail::snapshot::Snapshot;
use crate::workspace::{self, Workspace, state, task};
use crate::{console, env};

pub fn run(command: TaskCommand) -> Result<Outcome> {
    match command {
        TaskCommand::Start { id } => start(&Repo::open()?, &id),
        TaskCommand::Stop => stop(&Repo::open()?),
        TaskCommand::Show { format } => show(&Repo::open()?, format),
        TaskCommand::Complete { id, state } => complete(&Repo::open()?, id, state.json.as_deref()),
        TaskCommand::Message { id, state } => {
            let repo = Repo::find()?;
            let message = completion(
                repo.as_ref(),
                &workspace::policy_if_any(repo.as_ref())?,
                &id,
                state.json.as_deref(),
            )?;
            console::result(message.trim_end_matches('\n'))?;
            Ok(Outcome::Fine)
        }
    }
}

pub fn start(repo: &Repo, id: &str) -> Result<Outcome> {
    task::start(repo, id)?;
    let place = repo.branch().map_or("this detached HEAD".into(), |branch| {
        format!("the branch {branch}")
    });
    console::line(&format!("Started {id} on {place}."))?;
    if env::PITH_TASK_ID.get().is_some_and(|other| other != id) {
        console::warn("PITH_TASK_ID is set, and outranks the started task");
    }
    Ok(Outcome::Fine)
}

fn stop(repo: &Repo) -> Result<Outcome> {
    match task::started(repo) {
        Some(id) => {
            task::stop(repo)?;
            console::line(&format!("Stopped {id}."))?;
        }
        None => console::note("No task was started here."),
    }
    Ok(Outcome::Fine)
}

fn show(repo: &Repo, format: Format) -> Result<Outcome> {
    let policy = workspace::policy(repo)?;
    let workspace = Workspace {
        repo,
        policy: &policy,
    };
    if format == Format::Human {
        workspace
            .preview(Footer::default(), true)?
            .iter()
            .try_for_each(|line| console::line(line))?;
        return Ok(Outcome::Fine);
    }
    let (task, state) = (workspace.task()?, workspace.state_preview(true)?);
    console::result(&json::inert(&json!({
        "task_id": task.as_ref().map(|task| &task.id),
        "task_source": task.as_ref().map(|task| &task.source),
        "snapshot": state.as_ref().map(|(value, _)| value.clone()).or(task.as_ref().map(|_| Snapshot::empty().value())),
        "state_source": state.as_ref().map(|(_, source)| source),
    }))?)?;
    Ok(Outcome::Fine)
}

fn completion(
    repo: Option<&Repo>,
    policy: &Policy,
    id: &str,
    flag: Option<&str>,
) -> Result<String> {
    let snapshot = match (state::inline(flag)?, repo) {
        (None, Some(repo)) => Workspace { repo, policy }.file_snapshot()?,
        (given, _) => given,
    };
    footer::completion(
        id,
        snapshot.unwrap_or_else(Snapshot::empty),
        policy.max_bytes(),
    )
}

fn complete(repo: &Repo, id: Option<String>, flag: Option<&str>) -> Result<Outcome> {
    let policy = workspace::policy(repo)?;
    let workspace = Workspace {
        repo,
        policy: &policy,
    };
    let id = match id {
        Some(id) => id,
        None => {
            workspace
                .task()?
                .context(
                    "there is no task to complete; name one, as in `git pith task complete ID`",
                )?
                .id
        }
    };
    let message = completion(Some(repo), &policy, &id, flag)?;
    let everything = StagedAllIndex::stage(repo, workspace.state_file_name(), &[])?;
    if everything.is_empty()? {
        console::line(&format!(
            "Nothing to commit for {id}: the work tree is clean."
        ))?;
    } else {
        // The hooks would otherwise put an inherited PITH_STATE in the place of `--state`.
        let variables: Vec<_> = flag.map(|json| ("PITH_STATE", json)).into_iter().collect();
        let bytes = repo.config.commit_encoding().encode(&message).0;
        if !writes::commit(&everything.git, &bytes, &[], &variables)? {
            console::note(
                "git-pith: the commit failed, so the task and your changes are as they were.",
            );
            return Ok(Outcome::Wrong);
        }
        everything.adopt()?;
    }
    if task::started(repo).is_some_and(|started| started == id) {
        task::stop(repo)?;
    }
    Ok(Outcome::Fine)
}
