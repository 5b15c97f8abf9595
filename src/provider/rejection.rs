//! What a server's error says, and whether asking again can help.

use std::time::{Duration, SystemTime};

use serde_json::Value;
use ureq::http::{HeaderMap, StatusCode};

use super::{Failure, Retry, excerpt};
use crate::text;

/// How servers say that a prompt does not fit the model.
const OVERFLOWS: &[&str] = &[
    "context length",
    "context_length",
    "context size",
    "context window",
    "too long",
];

pub struct Rejection<'a> {
    status: StatusCode,
    headers: &'a HeaderMap,
    error: &'a Value,
    message: String,
}

impl<'a> Rejection<'a> {
    /// `json` is the body parsed, or null. Some gateways put an error under status 200.
    pub fn of(
        status: StatusCode,
        headers: &'a HeaderMap,
        json: &'a Value,
        body: &str,
    ) -> Option<Self> {
        // Some wrap it in a list.
        let json = json.get(0).unwrap_or(json);
        let error = json
            .get("error")
            .filter(|error| error.is_object() || error.as_str().is_some_and(|s| !s.is_empty()));
        if status.is_success() && error.is_none() {
            return None;
        }
        let error = error.or(json.get("detail")).unwrap_or(json);
        let message = match error.get("message").unwrap_or(error) {
            Value::String(message) => message.clone(),
            Value::Null if body.trim_start().starts_with('<') => String::new(),
            Value::Null => body.to_owned(),
            other => other.to_string(),
        };
        Some(Self {
            status,
            headers,
            error,
            message: text::head(&message, 8000).to_owned(),
        })
    }

    /// Which of the fields that we sent the server objects to: the one that it names first.
    pub fn culprit<'f>(&self, fields: impl Iterator<Item = &'f str> + Clone) -> Option<&'f str> {
        let account = format!(
            "{} {}",
            self.error["param"].as_str().unwrap_or_default(),
            self.message
        )
        .to_lowercase();
        let mut words = account.split(|c: char| !c.is_alphanumeric() && c != '_');
        let named = words.find_map(|word| fields.clone().find(|field| *field == word));
        named.filter(|_| matches!(self.status.as_u16(), 400 | 422) && !self.is_overflow())
    }

    pub fn into_failure(self, key_variable: &str) -> Failure {
        let advice = match self.status.as_u16() {
            300..=399 => "; a redirect is never followed, so set git config `pith.baseUrl` to the final address".into(),
            401 | 403 => format!("; check {key_variable}"),
            404 | 405 => "; check git config `pith.baseUrl`, `pith.api` and `pith.model`".into(),
            _ => String::new(),
        };
        let said = excerpt(&self.message);
        let said = if said.is_empty() {
            self.status.canonical_reason().unwrap_or("no reason given")
        } else {
            &said
        };
        Failure {
            cause: format!("HTTP {} ({said}){advice}", self.status.as_u16()),
            retry: self.retry(),
        }
    }

    fn retry(&self) -> Retry {
        let is_out_of_credit = ["type", "code"]
            .iter()
            .any(|field| self.error[field] == "insufficient_quota");
        let may_pass = match self.header("x-should-retry") {
            Some("true") => true,
            Some("false") if !self.is_overflow() => false,
            _ if self.is_overflow() => return Retry::Shorter,
            _ => {
                matches!(self.status.as_u16(), 200..300 | 408 | 409 | 429 | 500..)
                    && !is_out_of_credit
            }
        };
        if may_pass {
            self.wait().map_or(Retry::Later, Retry::After)
        } else {
            Retry::Never
        }
    }

    fn is_overflow(&self) -> bool {
        let account = format!("{} {}", self.error["code"], self.message).to_lowercase();
        self.status == 413
            || (self.status == 400 && OVERFLOWS.iter().any(|phrase| account.contains(phrase)))
    }

    fn wait(&self) -> Option<Duration> {
        let number = |name| {
            self.header(name)?
                .parse::<f64>()
                .ok()
                .filter(|number| *number > 0.0)
        };
        let seconds = number("retry-after-ms")
            .map(|millis| millis / 1000.0)
            .or_else(|| number("retry-after"));
        let until_date = || {
            httpdate::parse_http_date(self.header("retry-after")?)
                .ok()?
                .duration_since(SystemTime::now())
                .ok()
        };
        seconds
            .map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
            .or_else(until_date)
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok().map(str::trim)
    }
}
