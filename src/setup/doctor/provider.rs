//! Whether the chosen provider answers.

use anyhow::{Result, bail};

use crate::draft::staged;
use crate::git::repo::Repo;
use crate::policy::personal;
use crate::provider;
use crate::provider::asking::{self, ProbeAnswer};
use crate::provider::settings::Backend;
use crate::provider::settings::Settings;
use crate::provider::settings::Sources;

/// Puts one fixed question to a program or to a server of the user's own. A vendor would bill for it.
/// What `while_waiting` returns lives for as long as that takes.
pub fn chosen_provider<Guard>(
    repo: &Repo,
    while_waiting: impl FnOnce(&Settings) -> Guard,
) -> Result<String> {
    let sources = Sources::of(&repo.config);
    personal::max_chars()?;
    sources.wants_body()?;
    let Some(settings) = sources.provider()? else {
        return Ok("offline, so nothing leaves this machine; `git pith connect` lets a model write the drafts".into());
    };
    let mut provider = provider::open(&settings.backend, repo.work_tree.as_deref())?;
    let chosen = format!("{}, {}", settings.name, provider.describe());
    if matches!(&settings.backend, Backend::Http(endpoint) if endpoint.is_vendor()) {
        return Ok(format!(
            "{chosen}, has its key; `git pith suggest --no-fallback` tries it"
        ));
    }
    let is_program = matches!(settings.backend, Backend::Program { .. });
    let _waiting = while_waiting(&settings);
    match asking::probe(&mut *provider, &settings) {
        // What an agent's program prints in the place of a subject is its own complaint.
        Ok(ProbeAnswer::Other(words)) if is_program => bail!("{chosen}, gives no subject: {words}"),
        Ok(_) => Ok(format!("{chosen}, answers")),
        Err(failure) => bail!("{chosen}, is not usable: {}", failure.cause),
    }
}
