//! GitHub Actions describes its event in a JSON file.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{Event, Push, real_id};
use crate::{env, files};

const NEXT_STEP: &str = "name the range yourself, as in `git pith check origin/main..HEAD`";

pub fn event() -> Result<Event> {
    let path = env::var("GITHUB_EVENT_PATH")
        .with_context(|| format!("GITHUB_EVENT_PATH is not set; {NEXT_STEP}"))?;
    let json = files::read_text(path.as_ref())
        .map_err(|error| anyhow::anyhow!("GITHUB_EVENT_PATH: {error:#}; {NEXT_STEP}"))?;
    read(&json).map_err(|error| {
        anyhow::anyhow!("the event file {path} is malformed: {error:#}; {NEXT_STEP}")
    })
}

fn read(json: &str) -> Result<Event> {
    let payload: Value = serde_json::from_str(json)?;
    ensure!(payload.is_object(), "it is not a JSON object");
    let optional = |pointer: &str| {
        payload
            .pointer(pointer)
            .and_then(Value::as_str)
            .map(str::to_owned)
    };
    let required = |pointer: &str| {
        optional(pointer).with_context(|| format!("it has no `{}`", pointer[1..].replace('/', ".")))
    };
    let branch_of =
        |reference: Option<String>| reference?.strip_prefix("refs/heads/").map(str::to_owned);
    let default_branch = optional("/repository/default_branch");
    Ok(
        match env::var("GITHUB_EVENT_NAME").unwrap_or_default().as_str() {
            "push" if payload["deleted"] == true => Event::Deletion,
            "push" => {
                let Some(after) = real_id(Some(required("/after")?)) else {
                    return Ok(Event::Deletion);
                };
                let reference = optional("/ref").or_else(|| env::var("GITHUB_REF"));
                let is_tag = reference
                    .as_ref()
                    .is_some_and(|reference| reference.starts_with("refs/tags/"));
                let listed = payload["commits"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter_map(|commit| commit["id"].as_str());
                Event::Push(Push {
                    before: real_id(optional("/before")).filter(|_| !is_tag),
                    after,
                    branch: branch_of(reference),
                    default_branch,
                    is_forced: payload["forced"] == true,
                    listed: listed.map(str::to_owned).collect(),
                })
            }
            "delete" => Event::Deletion,
            name if name.starts_with("pull_request") => Event::Request {
                base: required("/pull_request/base/sha")?,
                head: required("/pull_request/head/sha")?,
                base_branch: optional("/pull_request/base/ref"),
                title: optional("/pull_request/title"),
                author: optional("/pull_request/user/login").unwrap_or_default(),
            },
            "merge_group" => {
                let (base, head) = (
                    required("/merge_group/base_sha")?,
                    required("/merge_group/head_sha")?,
                );
                Event::Request {
                    base,
                    head,
                    base_branch: None,
                    title: None,
                    author: String::new(),
                }
            }
            // A manual or scheduled run is judged as a first push of what was checked out.
            _ => {
                let branch = branch_of(env::var("GITHUB_REF"));
                Event::Push(Push {
                    before: None,
                    after: "HEAD".into(),
                    branch,
                    default_branch,
                    is_forced: false,
                    listed: Vec::new(),
                })
            }
        },
    )
}
