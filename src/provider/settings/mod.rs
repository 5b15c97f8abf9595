//! Which provider a person chose, and how it is asked. None of this can come from the repository.

pub mod catalog;
mod sources;

use std::time::Duration;

pub use catalog::{Api, Program, Service};
pub use sources::{MODEL, MODEL_KEY, PROVIDER, PROVIDER_KEY, Sources};

#[derive(Clone, Debug, PartialEq)]
pub enum Backend {
    Http(Endpoint),
    Program {
        program: &'static Program,
        /// `None` for the default.
        model: Option<String>,
    },
    /// The user's own shell command.
    Command(String),
}

impl Backend {
    /// The model that is asked for, where we know it.
    pub fn model(&self) -> Option<&str> {
        match self {
            Self::Http(endpoint) => endpoint.model_name(),
            Self::Program { program, model } => model.as_deref().or(program.default_model),
            Self::Command(_) => None,
        }
    }

    pub fn is_local_server(&self) -> bool {
        matches!(self, Self::Http(endpoint) if endpoint.service.local.is_some())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Endpoint {
    pub service: &'static Service,
    pub api: Api,
    /// `None` for the service's usual address.
    pub base_url: Option<String>,
    /// `None` for the default.
    pub model: Option<String>,
    pub temperature: Option<f64>,
    pub max_output_tokens: u32,
}

impl Endpoint {
    pub fn base(&self) -> &str {
        self.base_url.as_deref().unwrap_or(self.service.url)
    }

    pub fn model_name(&self) -> Option<&str> {
        self.model.as_deref().or(self.service.default_model)
    }

    /// We know that our default models can do without reasoning. Another model may refuse to.
    pub fn switches_reasoning_off(&self) -> bool {
        let is_our_default = self.model.is_none() && self.service.default_model.is_some();
        is_our_default || self.service.never_reasons
    }

    /// Whether this is a paid service at its usual address.
    pub fn is_vendor(&self) -> bool {
        self.base_url.is_none() && self.service.local.is_none()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// As `pith.provider` spells it.
    pub name: String,
    pub backend: Backend,
    pub attempts: u32,
    pub backoff: Duration,
    /// Whether the user set the attempts or the back-off. If so, a stopped server is tried again too.
    pub has_own_retries: bool,
    pub timeout: Duration,
}
