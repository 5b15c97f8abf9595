//! Whether the chosen provider answers.

use std::time::Instant;

use anyhow::{Result, bail};

use crate::config::provider::{Backend, Endpoint};
use crate::git::repo::Repo;
use crate::prompt::Prompt;
use crate::provider;
use crate::workspace::{asking, drafting};

/// Puts one fixed question to a command or to a server of the user's own. A vendor would bill for it.
pub fn chosen_provider(repo: &Repo) -> Result<String> {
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
