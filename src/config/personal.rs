//! Git config as plain data.

use anyhow::{Context, Result, bail};

use crate::message::charset::Charset;
use crate::message::{cleanup, trailers};
use crate::text;
use crate::trail::style::FooterWhen;

/// Stands in for `[footer] when` where the policy has none.
pub const FOOTER_KEY: &str = "pith.footer";
/// Outranks the team's `[check] autofix`.
pub const AUTOFIX_KEY: &str = "pith.autofix";

/// Keys and values in the order that git reads them. A key that has no value is `true`.
#[derive(Clone, Debug, Default)]
pub struct GitConfig(pub Vec<(String, String)>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DraftMode {
    Fill,
    Comment,
    Off,
}

impl GitConfig {
    /// The last value of a key such as `pith.baseUrl`.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.last(|name| name.eq_ignore_ascii_case(key))
    }

    /// As `get`, for a key with a branch's name in it, where case matters.
    pub fn get_exact(&self, key: &str) -> Option<&str> {
        self.last(|name| name == key)
    }

    fn last(&self, matches: impl Fn(&str) -> bool) -> Option<&str> {
        self.0
            .iter()
            .rfind(|(name, _)| matches(name))
            .map(|(_, value)| value.as_str())
    }

    /// `None` where `pith.autofix` is not set.
    pub fn autofix(&self) -> Result<Option<bool>> {
        let Some(value) = self.get(AUTOFIX_KEY) else {
            return Ok(None);
        };
        super::boolean(value).map(Some).with_context(|| {
            format!(
                "git config `{AUTOFIX_KEY}` is {}; use true or false",
                text::quoted(value)
            )
        })
    }

    pub fn draft_mode(&self) -> Result<DraftMode> {
        let value = self
            .get("pith.draft")
            .unwrap_or_default()
            .to_ascii_lowercase();
        match (value.as_str(), super::boolean(&value)) {
            ("" | "fill", _) | (_, Some(true)) => Ok(DraftMode::Fill),
            ("comment", _) => Ok(DraftMode::Comment),
            (_, Some(false)) => Ok(DraftMode::Off),
            (_, None) => bail!(
                "git config `pith.draft` is {}; use fill, comment or off",
                text::quoted(&value)
            ),
        }
    }

    pub fn cleanup(&self) -> cleanup::Settings {
        cleanup::Settings {
            cleanup: self.get("commit.cleanup").map(str::to_owned),
            marker: self
                .last(|name| matches!(name, "core.commentchar" | "core.commentstring"))
                .map(str::to_owned),
            older_marker: self
                .get("core.commentString")
                .map(|_| self.get("core.commentChar").unwrap_or("#").to_owned()),
            verbose: self
                .get("commit.verbose")
                .and_then(super::boolean)
                .unwrap_or(false),
            has_flags: false,
        }
    }

    pub fn trailer_syntax(&self) -> trailers::Syntax {
        let mut syntax = trailers::Syntax::default();
        if let Some(separators) = self.get("trailer.separators") {
            syntax.separators = separators.to_owned().into();
        }
        for (key, value) in &self.0 {
            let Some((alias, setting)) = key
                .strip_prefix("trailer.")
                .and_then(|rest| rest.rsplit_once('.'))
            else {
                continue;
            };
            syntax.known_keys.push(alias.to_owned());
            if setting == "key" {
                syntax.known_keys.push(value.clone());
            }
        }
        syntax
    }

    /// Whether git chooses a comment marker anew for each message.
    pub fn picks_comment_marker(&self) -> bool {
        self.cleanup()
            .marker
            .is_some_and(|marker| marker.eq_ignore_ascii_case("auto"))
    }

    pub fn commit_charset(&self) -> Charset {
        Charset::named(self.get("i18n.commitEncoding").unwrap_or_default())
    }

    /// `None` where `pith.footer` is not set.
    pub fn footer_when(&self) -> Result<Option<FooterWhen>> {
        let Some(value) = self.get(FOOTER_KEY).filter(|value| !value.is_empty()) else {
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
}

#[cfg(test)]
mod tests {
    use super::*;

    fn config(pairs: &[(&str, &str)]) -> GitConfig {
        let owned = |(key, value): &(&str, &str)| ((*key).to_owned(), (*value).to_owned());
        GitConfig(pairs.iter().map(owned).collect())
    }

    #[test]
    fn the_last_value_wins_in_any_letter_case() {
        let config = config(&[("pith.baseurl", "global"), ("pith.baseurl", "local")]);
        assert_eq!(config.get("pith.baseUrl"), Some("local"));
        assert_eq!(config.get_exact("pith.baseUrl"), None);
    }

    #[test]
    fn the_draft_mode_is_a_word_or_a_truth_value() {
        let mode = |value| config(&[("pith.draft", value)]).draft_mode().ok();
        assert_eq!(mode(""), Some(DraftMode::Fill));
        assert_eq!(mode("yes"), Some(DraftMode::Fill));
        assert_eq!(mode("Comment"), Some(DraftMode::Comment));
        assert_eq!(mode("off"), Some(DraftMode::Off));
        assert_eq!(mode("maybe"), None);
    }
}
