//! Asks a provider until it gives a subject that passes the check, or attempts or time run out.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressFinish};

use crate::compose::{Composer, Judgement};
use crate::config::provider::Settings;
use crate::prompt::{self, Brief, Prompt, reply};
use crate::provider::{Failure, Key, Provider, Retry};
use crate::{interrupt, text};

/// The prompt as it leaves the machine.
pub fn outgoing(brief: &Brief, room: usize, objection: Option<&str>) -> Prompt {
    let Prompt { system, user } = brief.prompt(room, objection);
    Prompt {
        system: Key::conceal(&system),
        user: Key::conceal(&user),
    }
}

pub struct Inquiry<'a> {
    pub settings: &'a Settings,
    pub brief: Brief<'a>,
    pub composer: Composer<'a>,
}

/// What one attempt leaves to the next.
struct Progress {
    room: usize,
    objection: Option<String>,
    /// A reply that was only too long, cut to fit. It serves if no better one comes.
    shortened: Option<String>,
}

impl Inquiry<'_> {
    pub fn run(&self, provider: &mut dyn Provider) -> Result<String> {
        let deadline = Instant::now() + self.settings.timeout;
        let _spinner = spinner(&self.settings.name);
        let mut progress = Progress {
            room: prompt::ROOM,
            objection: None,
            shortened: None,
        };
        let mut attempts = 0;
        let cause = loop {
            attempts += 1;
            let Failure { cause, retry } = match self.attempt(provider, &mut progress, deadline) {
                Ok(subject) => return Ok(subject),
                Err(failure) => failure,
            };
            let wait = match retry {
                _ if attempts >= self.settings.attempts => break cause,
                Retry::Never => break cause,
                Retry::Later => self.settings.backoff.saturating_mul(attempts),
                Retry::After(wait) => wait,
                Retry::Shorter => Duration::ZERO,
            };
            if wait >= deadline.saturating_duration_since(Instant::now()) {
                break format!("{cause}; another attempt would pass the timeout");
            }
            std::thread::sleep(wait);
        };
        let attempts = text::count(attempts as usize, "attempt");
        progress.shortened.ok_or_else(|| {
            anyhow!(
                "the {} provider failed after {attempts}: {cause}",
                self.settings.name
            )
        })
    }

    fn attempt(
        &self,
        provider: &mut dyn Provider,
        progress: &mut Progress,
        deadline: Instant,
    ) -> Result<String, Failure> {
        let prompt = outgoing(&self.brief, progress.room, progress.objection.as_deref());
        let reply = provider.ask(&prompt, deadline).inspect_err(|failure| {
            if failure.retry == Retry::Shorter {
                progress.room = prompt.text().len().min(progress.room) / 2;
            }
        })?;
        let is_new = |subject: &String| !self.brief.declined.contains(subject);
        let objection = match self
            .composer
            .judge(&reply::clean(&Key::conceal(&reply)), &self.brief.hint)
        {
            Judgement::Sound(subject) if is_new(&subject) => return Ok(subject),
            Judgement::Sound(_) => "it repeats a subject that was turned down".into(),
            Judgement::TooLong(shortened) => {
                progress.shortened = Some(shortened).filter(is_new).or(progress.shortened.take());
                format!("it is longer than {} characters", self.composer.max_chars)
            }
            Judgement::Unsound(objection) => objection,
        };
        let cause = format!("the reply is not a valid subject: {objection}");
        progress.objection = Some(objection);
        // The server is well, so there is nothing to wait for.
        Err(Failure {
            cause,
            retry: Retry::After(Duration::ZERO),
        })
    }
}

/// Turns until it is dropped, and leaves no trace.
pub fn spinner(provider: &str) -> Option<(ProgressBar, interrupt::Guard)> {
    let start = || {
        let message = format!("Asking the {provider} provider");
        let spinner = ProgressBar::new_spinner()
            .with_message(message)
            .with_finish(ProgressFinish::AndClear);
        spinner.enable_steady_tick(Duration::from_millis(100));
        let handle = spinner.downgrade();
        Ok((spinner, move || {
            handle
                .upgrade()
                .iter()
                .for_each(ProgressBar::finish_and_clear)
        }))
    };
    std::io::stderr()
        .is_terminal()
        .then(|| interrupt::guard(start).ok())?
}
