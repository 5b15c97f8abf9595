//! Which provider a person chose, and how it is asked. None of this can come from the repository.

use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::personal::GitConfig;
use super::policy::MIN_CHARS;
use crate::text;

const MODEL: &str = "WORKER_EVOLUTION_COMMIT_MODEL";
const TEMPERATURE: &str = "WORKER_EVOLUTION_COMMIT_TEMPERATURE";
const MAX_OUTPUT_TOKENS: &str = "WORKER_EVOLUTION_COMMIT_MAX_OUTPUT_TOKENS";
const ATTEMPTS: &str = "WORKER_EVOLUTION_COMMIT_MAX_RETRIES";
const BACKOFF: &str = "WORKER_EVOLUTION_COMMIT_RETRY_BACKOFF_SECONDS";
const MAX_CHARS: &str = "WORKER_EVOLUTION_COMMIT_SUBJECT_MAX_CHARS";

/// Longer than anyone waits, and short enough to add to a clock.
const MAX_SECONDS: f64 = 86_400.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    Anthropic,
    Responses,
    Chat,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Backend {
    Http(Endpoint),
    Command(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Endpoint {
    pub api: Api,
    /// `None` for the vendor's.
    pub base_url: Option<String>,
    /// `None` for our default.
    pub model: Option<String>,
    pub temperature: Option<f64>,
    pub max_output_tokens: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// As `pith.provider` spells it.
    pub name: String,
    pub backend: Backend,
    pub attempts: u32,
    pub backoff: Duration,
    pub timeout: Duration,
}

/// Where settings come from. The environment wins.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub config: &'a GitConfig,
    pub variable: &'a dyn Fn(&str) -> Option<String>,
}

/// A value, and where it was set.
struct Given {
    value: String,
    origin: String,
}

impl Given {
    fn new(value: &str, origin: String) -> Option<Self> {
        Some(Self {
            value: value.trim().to_owned(),
            origin,
        })
        .filter(|given| !given.value.is_empty())
    }

    fn fault(&self, wanted: &str) -> String {
        format!(
            "{} is {}; use {wanted}",
            self.origin,
            text::quoted(&self.value)
        )
    }

    fn number(self) -> Result<f64> {
        self.value
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .with_context(|| self.fault("a number"))
    }
}

impl Sources<'_> {
    /// `None` for `offline`, whatever else is set.
    pub fn provider(&self) -> Result<Option<Settings>> {
        let Some(given) = self.either("PITH_PROVIDER", "pith.provider") else {
            return Ok(None);
        };
        let name = given.value.to_ascii_lowercase();
        let backend = match name.as_str() {
            "offline" => return Ok(None),
            "anthropic" => self.endpoint(Api::Anthropic, "ANTHROPIC_BASE_URL")?,
            "openai" => self.endpoint(self.openai_api()?, "OPENAI_BASE_URL")?,
            "command" => {
                let fault =
                    "the command provider has nothing to run; set git config `pith.command`";
                Backend::Command(self.key("pith.command").context(fault)?.value)
            }
            _ => bail!(given.fault("offline, anthropic, openai or command")),
        };
        let seconds =
            |number: f64, least: f64| Duration::from_secs_f64(number.clamp(least, MAX_SECONDS));
        Ok(Some(Settings {
            name,
            backend,
            attempts: self
                .number(ATTEMPTS, "pith.attempts")?
                .unwrap_or(3.0)
                .max(1.0) as u32,
            backoff: seconds(self.number(BACKOFF, "pith.backoff")?.unwrap_or(2.0), 0.0),
            timeout: seconds(
                self.key("pith.timeout").map_or(Ok(15.0), Given::number)?,
                0.1,
            ),
        }))
    }

    /// What stands in for the policy's `max-chars`.
    pub fn max_chars(&self) -> Result<Option<usize>> {
        let number = self.env(MAX_CHARS).map(Given::number).transpose()?;
        Ok(number.map(|number| (number as usize).max(MIN_CHARS)))
    }

    fn endpoint(&self, api: Api, url_variable: &str) -> Result<Backend> {
        let tokens = self.number(MAX_OUTPUT_TOKENS, "pith.maxOutputTokens")?;
        Ok(Backend::Http(Endpoint {
            api,
            // The vendor's variable may be meant for another program.
            base_url: self
                .key("pith.baseUrl")
                .or_else(|| self.env(url_variable))
                .map(|given| given.value),
            model: self.either(MODEL, "pith.model").map(|given| given.value),
            temperature: self
                .number(TEMPERATURE, "pith.temperature")?
                .map(|number| number.max(0.0)),
            max_output_tokens: tokens.unwrap_or(1024.0).max(32.0) as u32,
        }))
    }

    fn openai_api(&self) -> Result<Api> {
        let Some(given) = self.either("OPENAI_API_SPEC", "pith.api") else {
            return Ok(Api::Responses);
        };
        match given.value.to_ascii_lowercase().replace('-', "_").as_str() {
            "responses" => Ok(Api::Responses),
            "chat_completions" | "chat" => Ok(Api::Chat),
            _ => bail!(given.fault("responses or chat_completions")),
        }
    }

    fn number(&self, variable: &str, key: &str) -> Result<Option<f64>> {
        self.either(variable, key).map(Given::number).transpose()
    }

    fn either(&self, variable: &str, key: &str) -> Option<Given> {
        self.env(variable).or_else(|| self.key(key))
    }

    fn env(&self, name: &str) -> Option<Given> {
        Given::new(&(self.variable)(name)?, name.to_owned())
    }

    fn key(&self, key: &str) -> Option<Given> {
        Given::new(self.config.get(key)?, format!("git config `{key}`"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Names with a dot are git config, and the others variables.
    fn read(pairs: &[(&str, &str)]) -> Result<Option<Settings>> {
        let config = GitConfig(
            pairs
                .iter()
                .map(|(name, value)| ((*name).into(), (*value).into()))
                .collect(),
        );
        Sources {
            config: &config,
            variable: &|name| config.get(name).map(str::to_owned),
        }
        .provider()
    }

    #[test]
    fn only_choosing_a_provider_turns_one_on() {
        assert_eq!(
            read(&[("OPENAI_BASE_URL", "x"), ("pith.attempts", "many")]).unwrap(),
            None
        );
        assert_eq!(
            read(&[("pith.provider", "openai"), ("PITH_PROVIDER", "offline")]).unwrap(),
            None
        );
    }

    #[test]
    fn the_defaults() {
        let settings = read(&[("pith.provider", "OpenAI")]).unwrap().unwrap();
        let endpoint = Endpoint {
            api: Api::Responses,
            base_url: None,
            model: None,
            temperature: None,
            max_output_tokens: 1024,
        };
        assert_eq!(settings.backend, Backend::Http(endpoint));
        assert_eq!(
            (
                settings.attempts,
                settings.backoff.as_secs(),
                settings.timeout.as_secs()
            ),
            (3, 2, 15)
        );
    }

    #[test]
    fn the_environment_wins_but_for_the_url_and_minimums_hold() {
        #[rustfmt::skip]
        let pairs = [
            ("pith.provider", "openai"), ("pith.model", "a"), (MODEL, "b"), ("pith.baseUrl", "ours"),
            ("OPENAI_BASE_URL", "theirs"), ("pith.api", "responses"), ("OPENAI_API_SPEC", "chat_completions"),
            (MAX_OUTPUT_TOKENS, "1"), (ATTEMPTS, "-4"), (BACKOFF, "-1"), (TEMPERATURE, " 0.5 "),
            ("pith.timeout", "1e300"),
        ];
        let settings = read(&pairs).unwrap().unwrap();
        let (base_url, model) = (Some("ours".into()), Some("b".into()));
        let endpoint = Endpoint {
            api: Api::Chat,
            base_url,
            model,
            temperature: Some(0.5),
            max_output_tokens: 32,
        };
        assert_eq!(settings.backend, Backend::Http(endpoint));
        assert_eq!(
            (
                settings.attempts,
                settings.backoff.as_secs(),
                settings.timeout.as_secs()
            ),
            (1, 0, 86_400)
        );
    }

    #[test]
    fn a_fault_names_where_it_was_set() {
        let fault = |pairs: &[(&str, &str)]| read(pairs).unwrap_err().to_string();
        assert!(
            fault(&[("PITH_PROVIDER", "gpt")]).starts_with("PITH_PROVIDER is `gpt`; use offline,")
        );
        assert_eq!(
            fault(&[("pith.provider", "anthropic"), ("pith.timeout", "NaN")]),
            "git config `pith.timeout` is `NaN`; use a number"
        );
    }
}
