//! The question about a model that `git pith install --ask` ends with.

use anyhow::Result;

use super::stored::Store;
use super::{ConnectArgs, found, model_for_choice};
use crate::cli::questions;
use crate::console;
use crate::provider::settings::catalog::OFFLINE;

/// It asks only where this machine seems to have a model and none is in use.
pub fn offer(is_global: bool) -> Result<()> {
    let store = Store::open(is_global)?;
    let found = found::all(&store.config);
    if found.is_empty() || store.provider_in_use() != OFFLINE {
        return Ok(());
    }
    questions::explain(
        "A model can draft your subjects. It is then sent your staged changes. Found:",
    );
    for provider in &found {
        console::note(&format!("  {provider}"));
    }
    let question = match &found[..] {
        [only] => format!("Connect {}?", only.name),
        _ => "Connect one of them?".to_owned(),
    };
    if !questions::yes_or_no(&question, false)? {
        return Ok(());
    }
    let mut args = ConnectArgs {
        name: None,
        model: None,
        global: is_global,
    };
    if let [only] = &found[..] {
        let Some((name, model)) = model_for_choice(&store, only.name.to_owned(), None)? else {
            return Ok(());
        };
        (args.name, args.model) = (Some(name), model);
    }
    super::run(&args).map(drop)
}
