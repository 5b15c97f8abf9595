//! One request to an HTTP API, mended where the server refuses an optional field.

use std::sync::{Arc, mpsc};
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::{Map, Value};
use ureq::Agent;
use ureq::http::{HeaderValue, Response, Uri};
use ureq::tls::{RootCerts, TlsConfig};

use super::rejection::Rejection;
use super::wire::Wire;
use super::{Failure, Key, MAX_REPLY_BYTES, Provider, excerpt, route};
use crate::config::provider::Endpoint;
use crate::env;
use crate::prompt::Prompt;

pub struct Client {
    wire: &'static Wire,
    endpoint: Endpoint,
    url: Uri,
    key: Option<HeaderValue>,
    agent: Agent,
    /// The optional fields that this server has refused.
    refused: Vec<String>,
}

impl Client {
    pub fn new(endpoint: &Endpoint) -> Result<Self> {
        let wire = Wire::of(endpoint.api);
        let url = route::url(
            endpoint.base_url.as_deref().unwrap_or(wire.vendor_url),
            wire.path,
        )?;
        let key = Key::from_env(wire.key_variable)
            .map(|key| key.header(wire.key_header.1))
            .transpose()?;
        ensure!(
            key.is_some() || endpoint.base_url.is_some(),
            "{} is not set; set it, or point git config `pith.baseUrl` at a server that needs no key",
            wire.key_variable
        );
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but needs only a C compiler to build"
        )]
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(route::proxy(&url, env::var)?)
            // A redirect would take the key and the diff to a host that the user never chose.
            .max_redirects(0)
            // A connection that the server closed during a back-off would cost an attempt.
            .max_idle_connections(0)
            .http_status_as_error(false)
            .accept("application/json")
            .user_agent(concat!("git-pith/", env!("CARGO_PKG_VERSION")));
        Ok(Self {
            wire,
            endpoint: endpoint.clone(),
            url,
            key,
            agent: config.build().new_agent(),
            refused: Vec::new(),
        })
    }

    fn model(&self) -> &str {
        self.endpoint
            .model
            .as_deref()
            .unwrap_or(self.wire.default_model)
    }

    fn fields(&self, prompt: &Prompt) -> Map<String, Value> {
        let mut fields = Map::from_iter([("model".into(), self.model().into())]);
        if let Value::Object(rest) = (self.wire.request)(prompt, &self.endpoint) {
            fields.extend(rest.into_iter().filter(|(_, value)| !value.is_null()));
        }
        for (name, successor) in self
            .wire
            .optional
            .iter()
            .filter(|(name, _)| self.refused.iter().any(|r| r == name))
        {
            let value = fields.shift_remove(*name);
            fields.extend(successor.map(str::to_owned).zip(value));
        }
        fields
    }

    fn post(&self, body: String, deadline: Instant) -> Result<Response<Vec<u8>>, Failure> {
        let time_left = deadline.saturating_duration_since(Instant::now());
        let mut request = self
            .agent
            .post(&self.url)
            .config()
            .timeout_global(Some(time_left))
            .build();
        for (name, value) in self
            .wire
            .headers
            .iter()
            .chain(&[("content-type", "application/json")])
        {
            request = request.header(*name, *value);
        }
        if let Some(key) = &self.key {
            request = request.header(self.wire.key_header.0, key);
        }
        let exchange = move || {
            let (head, mut body) = request.send(body)?.into_parts();
            Ok(Response::from_parts(
                head,
                body.with_config().limit(MAX_REPLY_BYTES).read_to_vec()?,
            ))
        };
        // On a thread of its own, since the system's check of a certificate knows nothing of our deadline.
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || sender.send(exchange()));
        receiver
            .recv_timeout(time_left)
            .map_err(|_| Failure::timed_out())?
            .map_err(|error| self.explain(&error))
    }

    fn explain(&self, error: &ureq::Error) -> Failure {
        let (account, is_tls) = match error {
            ureq::Error::Timeout(_) => return Failure::timed_out(),
            ureq::Error::BodyExceedsLimit(_) => return Failure::oversized(),
            ureq::Error::Io(error) => (
                error.to_string(),
                error.get_ref().is_some_and(|e| e.is::<rustls::Error>()),
            ),
            other => (
                other.to_string(),
                matches!(other, ureq::Error::Rustls(_) | ureq::Error::Tls(_)),
            ),
        };
        let way = if self.agent.config().proxy().is_some() {
            " through the proxy"
        } else {
            ""
        };
        let cause = format!(
            "no answer from {}{way}: {}",
            route::shown(&self.url),
            excerpt(&account)
        );
        if is_tls {
            Failure::lasting(cause)
        } else {
            Failure::passing(cause)
        }
    }
}

impl Provider for Client {
    fn describe(&self) -> String {
        format!("{} at {}", self.model(), route::shown(&self.url))
    }

    fn ask(&mut self, prompt: &Prompt, deadline: Instant) -> Result<String, Failure> {
        // Each round loses a field for good, so this ends.
        loop {
            let fields = self.fields(prompt);
            let response = self.post(Value::from(fields.clone()).to_string(), deadline)?;
            let body = encoding_rs::UTF_8.decode(response.body()).0;
            let json: Value = serde_json::from_str(&body).unwrap_or_default();
            let Some(rejection) =
                Rejection::of(response.status(), response.headers(), &json, &body)
            else {
                let misfit = if json.is_null() {
                    "is not JSON"
                } else {
                    "is not in this API's form"
                };
                let cause = || {
                    Failure::passing(format!(
                        "the reply from {} {misfit}",
                        route::shown(&self.url)
                    ))
                };
                return (self.wire.reply)(&json).ok_or_else(cause)?.into_text();
            };
            // The vendor keeps a request that lacks `store`, so only an imitator may refuse it.
            let may_go = |name: &&str| {
                fields.contains_key(*name) && (*name != "store" || self.endpoint.base_url.is_some())
            };
            match rejection.culprit(
                self.wire
                    .optional
                    .iter()
                    .map(|(name, _)| *name)
                    .filter(may_go),
            ) {
                Some(name) => self.refused.push(name.to_owned()),
                None => return Err(rejection.into_failure(self.wire.key_variable)),
            }
        }
    }
}
