//! Asks a provider until it gives a subject that passes the check, or attempts or time run out.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use crate::draft::compose::{Composer, Judgement};
use crate::message::header::Prefix;
use crate::provider::prompt::{Prompt, PromptInput, examples};
use crate::provider::reply::body::Body;
use crate::provider::settings::{Backend, Settings};
use crate::provider::{self, Failure, Key, Provider, Retry, reply};
use crate::text;

/// The prompt as it leaves the machine.
pub fn masked_prompt(input: &PromptInput, room: usize, objection: Option<&str>) -> Prompt {
    let Prompt { system, user } = input.prompt(room, objection);
    Prompt {
        system: Key::conceal(&system),
        user: Key::conceal(&user),
    }
}

/// The lines of a reply that may be its subject.
pub fn candidates(reply: &str, backend: &Backend) -> Vec<String> {
    match backend {
        // An agent's model always writes a type, and a line without one is the program's own notice.
        Backend::Program { .. } => reply::typed_lines(reply),
        _ => reply::clean(reply),
    }
}

pub struct RetryLoop<'a> {
    pub settings: &'a Settings,
    pub input: PromptInput<'a>,
    pub composer: &'a Composer<'a>,
}

pub struct Accepted {
    pub subject: String,
    /// `None` unless one was asked for.
    pub body: Option<Body>,
}

/// What one attempt leaves to the next.
struct Progress {
    room: usize,
    objection: Option<String>,
    /// A reply that was only too long, cut to fit. It serves if no better one comes.
    shortened: Option<Accepted>,
}

impl RetryLoop<'_> {
    pub fn run(&self, provider: &mut dyn Provider) -> Result<Accepted> {
        let deadline = Instant::now() + self.settings.timeout;
        let mut progress = Progress {
            room: self.input.style.room(),
            objection: None,
            shortened: None,
        };
        let mut attempts = 0;
        let cause = loop {
            attempts += 1;
            let Failure { cause, retry } = match self.attempt(provider, &mut progress, deadline) {
                Ok(accepted) => return Ok(accepted),
                Err(failure) => failure,
            };
            let Some(wait) = self.wait_after(attempts, retry) else {
                break cause;
            };
            if wait >= deadline.saturating_duration_since(Instant::now()) {
                break format!("{cause}; another attempt would pass the timeout");
            }
            std::thread::sleep(wait);
        };
        let name = &self.settings.name;
        let attempts = text::count(attempts as usize, "attempt");
        progress
            .shortened
            .ok_or_else(|| anyhow!("the {name} provider failed after {attempts}: {cause}"))
    }

    /// `None` if there is to be no more attempt.
    fn wait_after(&self, attempts: u32, retry: Retry) -> Option<Duration> {
        if attempts >= self.settings.attempts {
            return None;
        }
        match retry {
            Retry::Never => None,
            Retry::IfConfigured if !self.settings.has_own_retries => None,
            Retry::Later | Retry::IfConfigured => {
                Some(self.settings.backoff.saturating_mul(attempts))
            }
            Retry::After(wait) => Some(wait),
            Retry::Shorter => Some(Duration::ZERO),
        }
    }

    fn attempt(
        &self,
        provider: &mut dyn Provider,
        progress: &mut Progress,
        deadline: Instant,
    ) -> Result<Accepted, Failure> {
        let prompt = masked_prompt(&self.input, progress.room, progress.objection.as_deref());
        let reply = provider.ask(&prompt, deadline).inspect_err(|failure| {
            if failure.retry == Retry::Shorter {
                progress.room = prompt.text().len().min(progress.room) / 2;
            }
        })?;
        let reply = Key::conceal(&reply);
        let lines = candidates(&reply, &self.settings.backend);
        let is_new = |subject: &String| !self.input.declined.contains(subject);
        let objection = match self.composer.judge(&lines, &self.input.offline_prefix) {
            Judgement::Sound(subject) if self.is_copy(&subject) => examples::COPIED.into(),
            Judgement::Sound(subject) if is_new(&subject) => {
                return Ok(self.accept(subject, &lines, &reply));
            }
            Judgement::Sound(_) => "it repeats a subject that was turned down".into(),
            Judgement::TooLong(_) if lines.iter().any(|line| self.is_copy(line)) => {
                examples::COPIED.into()
            }
            Judgement::TooLong(shortened) => {
                if is_new(&shortened) {
                    progress.shortened = Some(self.accept(shortened, &lines, &reply));
                }
                format!("it is longer than {} characters", self.composer.max_chars)
            }
            Judgement::Unsound(objection) => objection,
        };
        let mut cause = format!("the reply is not a valid subject: {objection}");
        if lines.is_empty() {
            // It may be a program's notice, such as that the user is logged out.
            cause += &format!(" ({})", provider::excerpt(&reply));
        }
        progress.objection = Some(objection);
        Err(Failure::unusable(cause))
    }

    /// The author's hint may well repeat an earlier subject, and a reply that follows it is no copy.
    fn is_copy(&self, subject: &str) -> bool {
        let guess = self.input.guess;
        let hint = guess.intent.hint.as_deref();
        examples::is_copy(subject, &guess.similar)
            && !hint.is_some_and(|hint| examples::has_same_words(hint, subject))
    }

    /// `lines` are the candidates in `reply`, one of which became the subject.
    fn accept(&self, subject: String, lines: &[String], reply: &str) -> Accepted {
        let source = lines
            .iter()
            .find(|line| examples::has_same_words(line, &subject));
        let body = match source.or(lines.first()) {
            Some(line) if self.input.wants_body => {
                Some(Body::of(reply, line, self.input.fixed.breaking))
            }
            _ => None,
        };
        Accepted { subject, body }
    }
}

pub enum ProbeAnswer {
    Subject(String),
    /// The start of a reply that holds no subject.
    Other(String),
}

/// Asks one fixed question, which shows whether a provider works.
pub fn probe(provider: &mut dyn Provider, settings: &Settings) -> Result<ProbeAnswer, Failure> {
    let reply = provider.ask(&Prompt::probe(), Instant::now() + settings.timeout)?;
    let reply = Key::conceal(&reply);
    // The question does not state the repository's rules, so the answer is held to the default ones.
    let rules = Default::default();
    let prefix = Prefix {
        commit_type: "docs".into(),
        scope: String::new(),
    };
    let lines = candidates(&reply, &settings.backend);
    Ok(
        match Composer::new(&rules, usize::MAX).judge(&lines, &prefix) {
            Judgement::Sound(subject) | Judgement::TooLong(subject) => {
                ProbeAnswer::Subject(subject)
            }
            Judgement::Unsound(_) => ProbeAnswer::Other(provider::excerpt(&reply)),
        },
    )
}
