//! GitHub Actions describes its event in a JSON file. Gitea's and Forgejo's Actions write the same one.

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

use super::{Event, NAME_THE_RANGE, Push, Request, branch_of, real_id};
use crate::env::Variable;
use crate::files;

pub const GITHUB_ACTIONS: Variable = Variable("GITHUB_ACTIONS");
const EVENT_NAME: Variable = Variable("GITHUB_EVENT_NAME");
const EVENT_PATH: Variable = Variable("GITHUB_EVENT_PATH");
const REF: Variable = Variable("GITHUB_REF");
const SHA: Variable = Variable("GITHUB_SHA");

pub fn event() -> Result<Event> {
    let path = EVENT_PATH
        .get()
        .with_context(|| format!("{} is not set; {NAME_THE_RANGE}", EVENT_PATH.name()))?;
    let json = files::read_text(path.as_ref())
        .map_err(|error| anyhow!("{}: {error:#}; {NAME_THE_RANGE}", EVENT_PATH.name()))?;
    read(&json)
        .map_err(|error| anyhow!("the event file {path} is malformed: {error:#}; {NAME_THE_RANGE}"))
}

fn read(json: &str) -> Result<Event> {
    let payload = Payload(serde_json::from_str(json)?);
    ensure!(payload.0.is_object(), "it is not a JSON object");
    match EVENT_NAME.get().unwrap_or_default().as_str() {
        "push" => push(&payload),
        "delete" => Ok(Event::Deletion),
        name if name.starts_with("pull_request") => pull_request(&payload),
        "merge_group" => Ok(Event::Queue(Request {
            base: Some(payload.required("merge_group.base_sha")?),
            head: Some(payload.required("merge_group.head_sha")?),
            ..Request::default()
        })),
        // A manual or scheduled run is judged as a first push of what was checked out.
        _ => Ok(Event::Push(Push {
            branch: REF.get().as_deref().and_then(branch_of),
            default_branch: payload.text("repository.default_branch"),
            may_be_empty: true,
            ..Push::default()
        })),
    }
}

fn push(payload: &Payload) -> Result<Event> {
    if payload.get("deleted") == true {
        return Ok(Event::Deletion);
    }
    let Some(after) = real_id(Some(payload.required("after")?)) else {
        return Ok(Event::Deletion);
    };
    let reference = payload.text("ref").or_else(|| REF.get());
    let reference = reference.unwrap_or_default();
    let commits = payload.get("commits").as_array().into_iter().flatten();
    let listed = commits.filter_map(|commit| commit["id"].as_str());
    let mut push = Push {
        after: Some(after),
        branch: branch_of(&reference),
        default_branch: payload.text("repository.default_branch"),
        before: real_id(payload.text("before")),
        is_forced: payload.get("forced") == true,
        listed: listed.map(str::to_owned).collect(),
        may_be_empty: true,
        ..Push::default()
    };
    if reference.starts_with("refs/tags/") {
        // For an annotated tag, `after` is the tag object, which actions/checkout does not fetch.
        let commit = payload.text("head_commit.id").or_else(|| SHA.get());
        push.after = commit.or(push.after);
        push.before = None;
    }
    Ok(Event::Push(push))
}

fn pull_request(payload: &Payload) -> Result<Event> {
    let squash_title = payload.get("pull_request.base.repo.squash_merge_commit_title");
    Ok(Event::Request(Request {
        base: Some(payload.required("pull_request.base.sha")?),
        base_branch: payload.text("pull_request.base.ref"),
        head: Some(payload.required("pull_request.head.sha")?),
        head_branch: payload.text("pull_request.head.ref"),
        title: payload.text("pull_request.title"),
        author: payload.text("pull_request.user.login").unwrap_or_default(),
        prefers_only_commit: squash_title == "COMMIT_OR_PR_TITLE",
        commit_count: payload.get("pull_request.commits").as_u64(),
    }))
}

/// The event, whose fields are named by paths such as `pull_request.title`.
struct Payload(Value);

impl Payload {
    fn get(&self, path: &str) -> &Value {
        path.split('.').fold(&self.0, |value, key| &value[key])
    }

    fn text(&self, path: &str) -> Option<String> {
        self.get(path).as_str().map(str::to_owned)
    }

    fn required(&self, path: &str) -> Result<String> {
        self.text(path)
            .with_context(|| format!("it has no `{path}`"))
    }
}
