//! One fixed question, which shows whether a provider works.

use std::time::Instant;

use super::attempts::candidates;
use crate::draft::compose::{Composer, Judgement};
use crate::message::header::Prefix;
use crate::provider::prompt::Prompt;
use crate::provider::settings::Settings;
use crate::provider::{self, Failure, Key, Provider};

pub enum ProbeAnswer {
    Subject(String),
    /// The start of a reply that holds no subject.
    Other(String),
}

pub fn probe(provider: &mut dyn Provider, settings: &Settings) -> Result<ProbeAnswer, Failure> {
    let reply = provider.ask(&Prompt::probe(), Instant::now() + settings.timeout)?;
    let reply = Key::conceal(&reply);
    // The question does not state the repository's rules, so the answer is held to the default ones.
    let rules = Default::default();
    let prefix = Prefix {
        kind: "docs".into(),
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
