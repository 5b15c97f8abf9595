//! A server on loopback that gives scripted answers and records what it is asked.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::{Value, json};

use crate::support::Repo;

pub const KEY: &str = "plain-words-for-a-key";

/// A loopback address whose server has just stopped.
pub fn closed_port() -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.local_addr().unwrap()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    Anthropic,
    Responses,
    Chat,
}

impl Api {
    pub const ALL: [Self; 3] = [Self::Anthropic, Self::Responses, Self::Chat];

    /// `origin` has no path.
    pub fn at(self, origin: &str, repo: &Repo) -> Repo {
        let openai = repo
            .env("PITH_PROVIDER", "openai")
            .env("OPENAI_BASE_URL", format!("{origin}/v1"));
        match self {
            Self::Anthropic => repo
                .env("PITH_PROVIDER", "anthropic")
                .env("ANTHROPIC_BASE_URL", origin),
            Self::Responses => openai,
            Self::Chat => openai.env("OPENAI_API_SPEC", "chat_completions"),
        }
    }

    /// A whole reply, with the parts that are not its text.
    pub fn says(self, text: &str) -> Answer {
        let thought = "feat: a thought";
        let message = |phase, text| json!({"type": "message", "phase": phase, "content": [{"type": "output_text", "text": text}]});
        let body = match self {
            Self::Anthropic => json!({
                "content": [{"type": "thinking", "thinking": thought}, {"type": "text", "text": text}],
                "stop_reason": "a reason from the future",
            }),
            Self::Responses => json!({
                "error": null,
                "status": "completed",
                "output": [{"type": "reasoning"}, message("commentary", thought), message("final_answer", text)],
            }),
            Self::Chat => {
                json!({"choices": [{"message": {"content": text, "reasoning_content": thought, "refusal": null}}]})
            }
        };
        Answer::new(200, body)
    }
}

#[derive(Clone)]
pub struct Answer {
    bytes: String,
    /// Whether the connection then stays open.
    stalls: bool,
}

impl Answer {
    pub fn new(status: u16, body: impl ToString) -> Self {
        let body = body.to_string();
        Self::raw(&format!(
            "HTTP/1.1 {status} Mock\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        ))
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self::new(
            status,
            json!({"error": {"message": message, "code": status}}),
        )
    }

    pub fn raw(bytes: &str) -> Self {
        Self {
            bytes: bytes.into(),
            stalls: false,
        }
    }

    pub fn stall_after(bytes: &str) -> Self {
        Self {
            stalls: true,
            ..Self::raw(bytes)
        }
    }

    pub fn header(self, name: &str, value: &str) -> Self {
        Self {
            bytes: self
                .bytes
                .replacen("\r\n", &format!("\r\n{name}: {value}\r\n"), 1),
            ..self
        }
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    pub path: String,
    pub headers: HashMap<String, String>,
    pub body: Value,
    pub size: usize,
    pub time: Instant,
}

pub struct Mock {
    pub origin: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    /// The last answer repeats.
    pub fn new(answers: impl Into<Vec<Answer>>) -> Self {
        Self::start(answers.into(), None)
    }

    /// Also returns the certificate of the authority that vouches for it.
    pub fn secure(answer: Answer) -> (Self, String) {
        let mut authority = rcgen::CertificateParams::default();
        authority.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
        authority
            .distinguished_name
            .push(rcgen::DnType::CommonName, "a test's authority");
        let issuer =
            rcgen::CertifiedIssuer::self_signed(authority, rcgen::KeyPair::generate().unwrap())
                .unwrap();
        let key = rcgen::KeyPair::generate().unwrap();
        let leaf = rcgen::CertificateParams::new(["127.0.0.1".into()])
            .unwrap()
            .signed_by(&key, &issuer)
            .unwrap();
        let key = rustls::pki_types::PrivateKeyDer::Pkcs8(key.serialize_der().into());
        #[allow(deprecated, reason = "the product uses ring too")]
        let tls = rustls::ServerConfig::builder()
            .with_no_client_auth()
            .with_single_cert(vec![leaf.der().clone()], key);
        (
            Self::start(vec![answer], Some(Arc::new(tls.unwrap()))),
            issuer.pem(),
        )
    }

    fn start(answers: Vec<Answer>, tls: Option<Arc<rustls::ServerConfig>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!(
            "{}://{}",
            if tls.is_some() { "https" } else { "http" },
            listener.local_addr().unwrap()
        );
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&requests);
        std::thread::spawn(move || {
            for (index, stream) in listener.incoming().flatten().enumerate() {
                let answer = &answers[index.min(answers.len() - 1)];
                // A client that hangs up is what some tests are about.
                let _ = match tls
                    .clone()
                    .map(|tls| rustls::ServerConnection::new(tls).unwrap())
                {
                    Some(session) => serve(rustls::StreamOwned::new(session, stream), answer, &log),
                    None => serve(stream, answer, &log),
                };
            }
        });
        Self { origin, requests }
    }

    pub fn serving(&self, api: Api, repo: &Repo) -> Repo {
        api.at(&self.origin, repo)
            .env("ANTHROPIC_API_KEY", KEY)
            .env("OPENAI_API_KEY", KEY)
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn serve(stream: impl Read + Write, answer: &Answer, log: &Mutex<Vec<Request>>) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    let is_in_head = |line: &io::Result<String>| !line.as_ref().is_ok_and(String::is_empty);
    let head: Vec<String> = stream
        .by_ref()
        .lines()
        .take_while(is_in_head)
        .collect::<io::Result<_>>()?;
    let path = head
        .first()
        .and_then(|line| line.split(' ').nth(1))
        .ok_or(io::ErrorKind::UnexpectedEof)?
        .to_owned();
    let pairs = head.iter().filter_map(|line| line.split_once(": "));
    let headers: HashMap<_, _> = pairs
        .map(|(name, value)| (name.to_lowercase(), value.to_owned()))
        .collect();
    let mut body = vec![
        0;
        headers
            .get("content-length")
            .map_or(0, |length| length.parse().unwrap())
    ];
    stream.read_exact(&mut body)?;
    let (size, body) = (
        body.len(),
        serde_json::from_slice(&body).unwrap_or_default(),
    );
    log.lock().unwrap().push(Request {
        path,
        headers,
        body,
        size,
        time: Instant::now(),
    });
    stream.get_mut().write_all(answer.bytes.as_bytes())?;
    stream.get_mut().flush()?;
    if answer.stalls {
        io::copy(&mut stream, &mut io::sink())?;
    }
    Ok(())
}
