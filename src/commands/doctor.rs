//! `git pith doctor`.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, anyhow, bail};

use super::Outcome;
use crate::config::commitlint::{self, PRINT_CONFIG};
use crate::config::entry::FILE;
use crate::config::policy::Policy;
use crate::config::provider::{Backend, Endpoint};
use crate::git::history;
use crate::git::repo::Repo;
use crate::install::folder::Folder;
use crate::install::{Hook, Status};
use crate::lint::RuleId;
use crate::prompt::Prompt;
use crate::trail::footer::Footer;
use crate::workspace::{self, Workspace, asking, context, drafting};
use crate::{console, env, files, provider};

/// Hook managers' files, which may run us in place of a stub.
const MANAGERS: &[&str] = &[
    ".pre-commit-config.yaml",
    "prek.toml",
    "lefthook.yml",
    "lefthook.yaml",
    ".lefthook.yml",
    "lefthook.toml",
];

pub fn run() -> Result<Outcome> {
    let repo = Repo::open()?;
    let policy = workspace::policy(&repo);
    let mut findings = vec![("versions", versions(&repo))];
    findings.extend(hooks(&repo));
    findings.push((
        "policy",
        policy
            .as_ref()
            .map(|_| policy_source(&repo))
            .map_err(|fault| anyhow!("{fault:#}")),
    ));
    findings.push(("settings", personal(&repo)));
    findings.push(("provider", chosen_provider(&repo)));
    if env::PITH_CONTEXT.get().is_some() {
        findings.push((
            "context",
            context::from_env().map(|_| "the file that PITH_CONTEXT names is valid".into()),
        ));
    }
    for (topic, finding) in &findings {
        let (mark, text) = finding.as_ref().map_or_else(
            |fault| ("PROBLEM", format!("{fault:#}")),
            |text| ("ok", text.clone()),
        );
        console::line(&format!("{mark:<7} {topic}: {text}"))?;
    }
    let mut is_sound = findings.iter().all(|(_, finding)| finding.is_ok());
    if let (Ok(policy), Some(_)) = (&policy, &repo.work_tree) {
        unlisted_types(&repo, policy)
            .iter()
            .try_for_each(|advice| console::line(&format!("note    {advice}")))?;
        is_sound &= next_steps(&repo)?;
    }
    Ok(Outcome::wrong_if(!is_sound))
}

/// How to move over from commitlint, and the next commit's footer. Returns whether that commit can be made.
pub fn next_steps(repo: &Repo) -> Result<bool> {
    if let Some(advice) = repo.work_tree.as_deref().and_then(commitlint_advice) {
        console::line("")?;
        advice.iter().try_for_each(|line| console::line(line))?;
    }
    console::line("")?;
    let preview = workspace::policy(repo).and_then(|policy| {
        Workspace {
            repo,
            policy: &policy,
        }
        .preview(Footer::default(), true)
    });
    match &preview {
        Ok(lines) => lines.iter().try_for_each(|line| console::line(line))?,
        Err(fault) => console::line(&format!("The next commit would be refused: {fault:#}"))?,
    }
    Ok(preview.is_ok())
}

fn versions(repo: &Repo) -> Result<String> {
    Ok(format!(
        "git-pith {}, {}",
        env!("CARGO_PKG_VERSION"),
        repo.git.text(["version"])?
    ))
}

fn hooks(repo: &Repo) -> Vec<(&'static str, Result<String>)> {
    let folder = match Folder::of(repo) {
        Ok(folder) => folder,
        Err(fault) => return vec![("hooks", Err(fault))],
    };
    let is_needed = |hook: Hook| match repo.work_tree {
        Some(_) => matches!(hook, Hook::PrepareCommitMsg | Hook::CommitMsg),
        None => hook == Hook::PreReceive,
    };
    let shown = Hook::ALL.into_iter().filter(|hook| {
        is_needed(*hook) || !matches!(folder.status(*hook), Status::Missing | Status::Foreign)
    });
    shown
        .map(|hook| (hook.name(), hook_status(repo, &folder, hook)))
        .collect()
}

fn hook_status(repo: &Repo, folder: &Folder, hook: Hook) -> Result<String> {
    let path = folder.path.join(hook.name());
    let place = console::path(&path);
    let flag = if folder.is_shared() {
        " --global"
    } else if repo.work_tree.is_none() {
        " --pre-receive"
    } else {
        ""
    };
    let repair = format!("run `git pith install{flag}`");
    match folder.status(hook) {
        Status::Installed => Ok(format!("installed as {place}")),
        Status::Foreign if mentions(&path, "pith hook") => Ok(format!("run by {place}")),
        Status::Foreign => match MANAGERS.iter().find(|name| {
            repo.work_tree
                .as_ref()
                .is_some_and(|root| mentions(&root.join(name), "pith"))
        }) {
            Some(manager) => Ok(format!("run through {manager}")),
            None => bail!("{place} is another program's; {repair}, which keeps it running"),
        },
        Status::Missing => bail!("not installed; {repair}"),
        Status::NotExecutable => bail!("{place} is not executable, so git ignores it; {repair}"),
        Status::BinaryGone(binary) => bail!("it runs {binary}, which is gone; {repair}"),
    }
}

fn mentions(file: &Path, text: &str) -> bool {
    file.is_file() && files::read_text(file).is_ok_and(|content| content.contains(text))
}

fn policy_source(repo: &Repo) -> String {
    match &repo.work_tree {
        Some(root) if root.join(FILE).exists() => format!("{FILE} is valid"),
        Some(_) => format!("the defaults, as there is no {FILE}"),
        None => "from the default branch".into(),
    }
}

fn personal(repo: &Repo) -> Result<String> {
    if env::PITH_SKIP.is_on() {
        bail!("PITH_SKIP is set, which turns the hooks off; unset it");
    }
    let draft = format!("{:?}", repo.config.draft_mode()?).to_lowercase();
    Ok(format!(
        "pith.draft={draft}, pith.autofix={}",
        repo.config.autofix()?
    ))
}

/// Puts one fixed question to a command or to a server of the user's own. A vendor would bill for it.
fn chosen_provider(repo: &Repo) -> Result<String> {
    let sources = drafting::sources(repo);
    sources.max_chars()?;
    let Some(settings) = sources.provider()? else {
        return Ok("offline, so nothing leaves this machine".into());
    };
    let mut provider = provider::open(&settings.backend, repo.work_tree.as_deref())?;
    let chosen = format!("{}, {}", settings.name, provider.describe());
    if matches!(
        settings.backend,
        Backend::Http(Endpoint { base_url: None, .. })
    ) {
        return Ok(format!(
            "{chosen}, has its key; `git pith suggest --no-fallback` tries it"
        ));
    }
    let _spinner = asking::spinner(&settings.name);
    match provider.ask(&Prompt::probe(), Instant::now() + settings.timeout) {
        Ok(_) => Ok(format!("{chosen}, answers")),
        Err(failure) => bail!("{chosen}, is not usable: {}", failure.cause),
    }
}

/// Types that the team uses and the check would refuse.
fn unlisted_types(repo: &Repo, policy: &Policy) -> Option<String> {
    let allowed = policy.rules.allowed(RuleId::TypeEnum);
    let mut types = history::read(&repo.git, &repo.head()?)
        .ok()?
        .habitual_types();
    types.retain(|kind| !allowed.is_empty() && !allowed.contains(kind));
    let all = toml::Value::from([allowed, &types].concat());
    (!types.is_empty()).then(|| format!("This history often uses {}, which the check refuses. To allow that, put under [rules] in {FILE}: type-enum = {all}", types.join(", ")))
}

fn commitlint_advice(root: &Path) -> Option<Vec<String>> {
    let in_package = || {
        let package: serde_json::Value =
            serde_json::from_str(&files::read_text(&root.join("package.json")).ok()?).ok()?;
        package.get("commitlint").map(|_| "package.json")
    };
    let config = commitlint::FILES
        .iter()
        .copied()
        .find(|name| root.join(name).is_file())
        .or_else(in_package)?;
    if root.join(FILE).exists() {
        return Some(vec![format!(
            "commitlint is still set up in {config}; with {FILE} in place, you can remove it and its hook."
        )]);
    }
    let command = if commitlint::is_script(config) {
        PRINT_CONFIG.to_owned()
    } else {
        format!("git pith import {config}")
    };
    Some(vec![
        format!(
            "commitlint is set up in {config}. To move over, carry its rules across, then remove it from your hooks:"
        ),
        format!("  {command}"),
    ])
}
