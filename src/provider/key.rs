//! An API key. It has neither `Debug` nor `Display`, so no message can hold one by mistake.

use anyhow::{Result, bail};
use ureq::http::HeaderValue;

use super::settings::catalog::SERVICES;
use crate::env::Variable;
use crate::secrets;

/// A shorter value cannot be hidden without garbling the text around it.
pub const MIN_HIDDEN_CHARS: usize = 4;
/// A shorter key, such as the `ollama` that local servers are given, may well be a word of the diff.
const MIN_REAL_KEY_CHARS: usize = 8;

pub struct Key {
    variable: Variable,
    value: String,
}

impl Key {
    pub(super) fn from_env(variable: Variable) -> Option<Self> {
        let value = variable.get()?.trim().to_owned();
        if value.is_empty() {
            return None;
        }
        Some(Self { variable, value })
    }

    /// Every vendor's key that is set, whichever provider is in use.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        SERVICES
            .iter()
            .filter_map(|service| Self::from_env(service.key_variable?))
    }

    /// Text without the user's own keys, whatever their shape.
    pub fn conceal(text: &str) -> String {
        Self::all()
            .filter(|key| key.value.len() >= MIN_REAL_KEY_CHARS)
            .fold(text.to_owned(), |text, key| key.hide(&text))
    }

    pub(super) fn hide(&self, text: &str) -> String {
        if self.value.len() < MIN_HIDDEN_CHARS {
            text.to_owned()
        } else {
            text.replace(&self.value, secrets::MASK)
        }
    }

    pub(super) fn header(&self, scheme: &str) -> Result<HeaderValue> {
        match HeaderValue::try_from(format!("{scheme}{}", self.value)) {
            Ok(mut header) if self.value.is_ascii() => {
                header.set_sensitive(true);
                Ok(header)
            }
            _ => bail!("{} holds a character that no key has", self.variable.name()),
        }
    }
}
