//! The chosen provider and its model, as git config holds them.

use anyhow::Result;

use crate::git::config::{self, GitConfig};
use crate::git::program::Git;
use crate::provider::settings::catalog::OFFLINE;
use crate::provider::settings::{MODEL_KEY, PROVIDER, PROVIDER_KEY};

pub struct Store {
    /// All the config that applies here.
    pub config: GitConfig,
    is_global: bool,
}

impl Store {
    pub fn open(is_global: bool) -> Result<Self> {
        let config = config::from_program(&Git::default())?;
        Ok(Self { config, is_global })
    }

    /// Where a saved choice holds.
    pub fn reach(&self) -> &'static str {
        if self.is_global {
            "in all your repositories"
        } else {
            "in this repository"
        }
    }

    pub fn provider_in_use(&self) -> String {
        let stored = self
            .config
            .get(PROVIDER_KEY)
            .filter(|name| !name.is_empty());
        let name = PROVIDER
            .get()
            .unwrap_or_else(|| stored.unwrap_or(OFFLINE).to_owned());
        name.to_ascii_lowercase()
    }

    /// The stored model, unless it was chosen for another provider, which has other names for its models.
    pub fn model_for(&self, provider: &str) -> Option<String> {
        match self.get(PROVIDER_KEY) {
            Some(earlier)
                if ![provider, OFFLINE].contains(&earlier.to_ascii_lowercase().as_str()) =>
            {
                None
            }
            _ => self.get(MODEL_KEY),
        }
    }

    pub fn save(&self, provider: &str, model: Option<&str>) -> Result<()> {
        let git = Git::default();
        let scope = if self.is_global {
            "--global"
        } else {
            "--local"
        };
        let set = |key, value| config::change(&git, &[scope, "--replace-all", key, value]);
        match model {
            Some(model) => set(MODEL_KEY, model)?,
            None => {
                config::change(&git, &[scope, "--unset-all", MODEL_KEY])?;
                // A model that is set for all repositories would show through, unless an empty one hides it.
                if provider != OFFLINE && Self::open(self.is_global)?.get(MODEL_KEY).is_some() {
                    set(MODEL_KEY, "")?;
                }
            }
        }
        set(PROVIDER_KEY, provider)
    }

    /// A value as it stands where the choice will be saved. An empty one counts as unset.
    fn get(&self, key: &str) -> Option<String> {
        let value = if self.is_global {
            Git::default()
                .text(["config", "--global", "--get", key])
                .ok()
        } else {
            self.config.get(key).map(str::to_owned)
        };
        value.filter(|value| !value.is_empty())
    }
}
