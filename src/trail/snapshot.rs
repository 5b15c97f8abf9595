//! The value of `devs-state-snapshot`.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Number, Value};
use sha2::{Digest, Sha256};

use crate::{secrets, text};

const MAX_CHARS: usize = 900;
const CUT_MARK: &str = "...";

/// A state, whole, before it is fitted into a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot(String);

impl Snapshot {
    pub fn empty() -> Self {
        Self("{}".into())
    }

    /// A value that is final already: a hash, or one that a message holds.
    pub fn verbatim(value: &str) -> Self {
        Self(value.to_owned())
    }

    /// No error quotes the text, which may be private.
    pub fn from_json(json: &str) -> Result<Self> {
        let value = serde_json::from_str(json.trim_start_matches('\u{feff}'))
            .context("it is not valid JSON")?;
        let Value::Object(fields) = value else {
            bail!("it is not a JSON object; write it as {{\"name\": value}}")
        };
        let snapshot = Self::from_fields(fields)?;
        Ok(if secrets::holds_secret(&snapshot.0) {
            Self(snapshot.hashed())
        } else {
            snapshot
        })
    }

    fn from_fields(mut fields: Map<String, Value>) -> Result<Self> {
        match fields.shift_remove("hash") {
            Some(Value::String(hash)) if !hash.is_empty() => {
                ensure!(!hash.contains(['\n', '\r']), "its `hash` has a line break");
                ensure!(
                    !hash.contains(text::is_control),
                    "its `hash` has a control character"
                );
                ensure!(!hash.trim().is_empty(), "its `hash` is only white space");
                Ok(Self(hash))
            }
            _ => {
                let mut object = Value::Object(fields);
                write_numbers_as_javascript(&mut object);
                Ok(Self(object.to_string()))
            }
        }
    }

    /// The value that a message holds where there is room.
    pub fn value(&self) -> String {
        match text::head(&self.0, MAX_CHARS) {
            kept if kept.len() == self.0.len() || is_cut(&self.0) => self.0.clone(),
            kept => format!("{kept}{CUT_MARK}"),
        }
    }

    /// What stands in for JSON that a message cannot hold.
    pub fn stand_in(&self) -> Option<String> {
        let gains = |hash: &String| hash.len() < self.0.len() || !self.0.is_ascii();
        (self.0.starts_with('{') && !is_cut(&self.0))
            .then(|| self.hashed())
            .filter(gains)
    }

    /// Whether a commit that holds `recorded` was made with this state; `None` where the
    /// recorded value was cut before any difference.
    pub fn matches(&self, recorded: &str) -> Option<bool> {
        if recorded == self.0.trim() || recorded == self.hashed() {
            Some(true)
        } else {
            (recorded != self.value()).then_some(false)
        }
    }

    fn hashed(&self) -> String {
        label(&Sha256::digest(&self.0))
    }
}

/// `sha256:` and the digest in hex.
pub fn label(digest: &[u8]) -> String {
    digest.iter().fold("sha256:".to_owned(), |label, byte| {
        label + &format!("{byte:02x}")
    })
}

pub fn is_label(value: &str) -> bool {
    value
        .strip_prefix("sha256:")
        .is_some_and(|hex| hex.len() == 64 && hex.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

fn is_cut(value: &str) -> bool {
    value
        .strip_suffix(CUT_MARK)
        .is_some_and(|kept| (MAX_CHARS - 1..=MAX_CHARS).contains(&text::length(kept)))
}

/// Why a message's snapshot is malformed. A `hash` may be any text, so little can be ruled out.
pub fn fault(value: &str) -> Option<&'static str> {
    if value.is_empty() {
        Some("is empty")
    } else if value.contains(|c| c < ' ') {
        Some("has a control character")
    } else if text::length(value) > MAX_CHARS && !is_cut(value) {
        Some("is over 900 characters")
    } else if value.starts_with('{')
        && !is_cut(value)
        && serde_json::from_str::<serde::de::IgnoredAny>(value).is_err()
    {
        Some("is not valid JSON")
    } else {
        None
    }
}

/// `devs` writes `1.0` as `1` and `1e3` as `1000`. Whole numbers keep every digit.
fn write_numbers_as_javascript(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(write_numbers_as_javascript),
        Value::Object(fields) => fields.values_mut().for_each(write_numbers_as_javascript),
        Value::Number(number)
            if number.as_str().contains(['.', 'e', 'E']) || number.as_str() == "-0" =>
        {
            let literal = number.as_f64().map(|float| match float.abs() {
                0.0 => "0".to_owned(),
                1e-6..1e21 => float.to_string(),
                1e21.. => format!("{float:e}").replace('e', "e+"),
                _ => format!("{float:e}"),
            });
            *value = literal
                .and_then(|literal| literal.parse::<Number>().ok())
                .map_or(Value::Null, Value::Number);
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(json: &str) -> String {
        Snapshot::from_json(json).unwrap().value()
    }

    #[test]
    fn numbers_are_written_as_javascript_writes_them() {
        let json =
            r#"{"n": [1.0, 1.50, 1e3, -0.0, 1e21, 1e-7, 0.000001, 12345678901234567890123]}"#;
        assert_eq!(
            value(json),
            r#"{"n":[1,1.5,1000,0,1e+21,1e-7,0.000001,12345678901234567890123]}"#
        );
    }

    #[test]
    fn a_cut_never_splits_a_character_and_happens_once() {
        let cut = value(&format!(r#"{{"hash": "{}😀😀"}}"#, "a".repeat(899)));
        assert_eq!(cut, format!("{}...", "a".repeat(899)));
        assert_eq!(Snapshot::verbatim(&cut).value(), cut);
        assert_eq!(fault(&cut), None);
    }
}
