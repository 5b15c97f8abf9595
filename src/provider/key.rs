//! An API key. It has neither `Debug` nor `Display`, so no message can hold one by mistake.

use anyhow::{Context, Result};
use ureq::http::HeaderValue;

use super::wire::WIRES;
use crate::{env, secrets};

pub struct Key {
    variable: &'static str,
    value: String,
}

impl Key {
    pub(super) fn from_env(variable: &'static str) -> Option<Self> {
        let value = env::var(variable)?.trim().to_owned();
        (!value.is_empty()).then_some(Self { variable, value })
    }

    /// Every vendor's key that is set, whichever provider is in use.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        WIRES
            .iter()
            .filter_map(|wire| Self::from_env(wire.key_variable))
    }

    /// Text without the user's own keys, whatever their shape. A short one, such as the `ollama` that local
    /// servers are given, is a word that a diff or a subject may well use.
    pub fn conceal(text: &str) -> String {
        Self::all()
            .filter(|key| key.value.len() >= 8)
            .fold(text.to_owned(), |text, key| key.hide(&text))
    }

    pub(super) fn hide(&self, text: &str) -> String {
        if self.value.len() < 4 {
            text.to_owned()
        } else {
            text.replace(&self.value, secrets::MASK)
        }
    }

    pub(super) fn header(&self, scheme: &str) -> Result<HeaderValue> {
        let header = HeaderValue::try_from(format!("{scheme}{}", self.value))
            .ok()
            .filter(|_| self.value.is_ascii());
        let mut header = header
            .with_context(|| format!("{} holds a character that no key has", self.variable))?;
        header.set_sensitive(true);
        Ok(header)
    }
}
