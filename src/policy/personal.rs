//! A person's own choices, which are git config under `pith.`.

use anyhow::{Context, Result, bail};

use super::MIN_CHARS;
use super::footer_style::FooterWhen;
use crate::env::Variable;
use crate::git::config::GitConfig;
use crate::text;

/// Stands in for `[footer] when` where the policy has none.
pub const FOOTER_KEY: &str = "pith.footer";
/// Outranks the team's `[check] autofix`.
pub const AUTOFIX_KEY: &str = "pith.autofix";
const MAX_CHARS: Variable = Variable("WORKER_EVOLUTION_COMMIT_SUBJECT_MAX_CHARS");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DraftMode {
    Fill,
    Comment,
    Off,
}

/// `None` where `pith.autofix` is not set.
pub fn autofix(config: &GitConfig) -> Result<Option<bool>> {
    let Some(value) = config.get(AUTOFIX_KEY) else {
        return Ok(None);
    };
    text::boolean(value).map(Some).with_context(|| {
        format!(
            "git config `{AUTOFIX_KEY}` is {}; use true or false",
            text::quoted(value)
        )
    })
}

pub fn draft_mode(config: &GitConfig) -> Result<DraftMode> {
    let value = config
        .get("pith.draft")
        .unwrap_or_default()
        .to_ascii_lowercase();
    match (value.as_str(), text::boolean(&value)) {
        ("" | "fill", _) | (_, Some(true)) => Ok(DraftMode::Fill),
        ("comment", _) => Ok(DraftMode::Comment),
        (_, Some(false)) => Ok(DraftMode::Off),
        (_, None) => bail!(
            "git config `pith.draft` is {}; use fill, comment or off",
            text::quoted(&value)
        ),
    }
}

/// `None` where `pith.footer` is not set.
pub fn footer_when(config: &GitConfig) -> Result<Option<FooterWhen>> {
    let Some(value) = config.get(FOOTER_KEY).filter(|value| !value.is_empty()) else {
        return Ok(None);
    };
    match FooterWhen::ALL
        .into_iter()
        .find(|when| when.name().eq_ignore_ascii_case(value))
    {
        Some(when) => Ok(Some(when)),
        None => bail!(
            "git config `{FOOTER_KEY}` is {}; use task, always or never",
            text::quoted(value)
        ),
    }
}

/// The longest draft, where the environment outranks the policy's `max-chars`.
pub fn max_chars() -> Result<Option<usize>> {
    let Some(value) = MAX_CHARS.get().filter(|value| !value.trim().is_empty()) else {
        return Ok(None);
    };
    match value.trim().parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(Some((number as usize).max(MIN_CHARS))),
        _ => bail!(
            "{} is {}; use a number",
            MAX_CHARS.name(),
            text::quoted(&value)
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn config(pairs: &[(&str, &str)]) -> GitConfig {
        let owned = |(key, value): &(&str, &str)| ((*key).to_owned(), (*value).to_owned());
        GitConfig(pairs.iter().map(owned).collect())
    }

    #[test]
    fn the_draft_mode_is_a_word_or_a_truth_value() {
        let mode = |value| draft_mode(&config(&[("pith.draft", value)])).ok();
        assert_eq!(mode(""), Some(DraftMode::Fill));
        assert_eq!(mode("yes"), Some(DraftMode::Fill));
        assert_eq!(mode("Comment"), Some(DraftMode::Comment));
        assert_eq!(mode("off"), Some(DraftMode::Off));
        assert_eq!(mode("maybe"), None);
    }
}
