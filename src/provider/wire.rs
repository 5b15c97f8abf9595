//! What tells one HTTP API from another.

use serde_json::Value;

use super::{Failure, anthropic, chat, excerpt, responses};
use crate::config::provider::{Api, Endpoint};
use crate::prompt::Prompt;

/// In the order of [`Api`].
pub const WIRES: [&Wire; 3] = [&anthropic::WIRE, &responses::WIRE, &chat::WIRE];

pub struct Wire {
    pub vendor_url: &'static str,
    pub path: &'static str,
    pub default_model: &'static str,
    pub key_variable: &'static str,
    /// The header's name, and what comes before the key in it.
    pub key_header: (&'static str, &'static str),
    pub headers: &'static [(&'static str, &'static str)],
    /// The request, but for `model`. A field that is null is not sent.
    pub request: fn(&Prompt, &Endpoint) -> Value,
    /// The fields that a server may refuse, each with the name to try next, if any.
    pub optional: &'static [(&'static str, Option<&'static str>)],
    /// `None` for JSON of another shape.
    pub reply: fn(&Value) -> Option<Reply>,
}

impl Wire {
    pub fn of(api: Api) -> &'static Self {
        WIRES[api as usize]
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    Whole(String),
    CutOff(String),
    Refused(String),
}

impl Reply {
    pub fn into_text(self) -> Result<String, Failure> {
        match self {
            Self::Whole(text) if text.trim().is_empty() => Err(Failure::empty()),
            Self::Whole(text) => Ok(text),
            // The last line stops in mid-sentence.
            Self::CutOff(text) => match text.rsplit_once('\n') {
                Some((finished, _)) if !finished.trim().is_empty() => Ok(finished.to_owned()),
                _ => Err(Failure::passing(
                    "the reply is empty or cut off at its token limit; raise git config `pith.maxOutputTokens`",
                )),
            },
            Self::Refused(reason) if reason.trim().is_empty() => {
                Err(Failure::lasting("the model refused"))
            }
            Self::Refused(reason) => Err(Failure::lasting(format!(
                "the model refused: {}",
                excerpt(&reason)
            ))),
        }
    }
}

/// The items of a list that are of one `type`.
pub fn of_type<'a>(list: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    list.as_array()
        .into_iter()
        .flatten()
        .filter(move |item| item["type"] == kind)
}

/// The `text` of a list's parts of one `type`, joined.
pub fn text_of(parts: &Value, kind: &str) -> String {
    of_type(parts, kind)
        .filter_map(|part| part["text"].as_str())
        .collect()
}
