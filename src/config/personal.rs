//! Git config as plain data.

use anyhow::{Context, Result, bail};

use crate::message::charset::Charset;
use crate::message::cleanup;
use crate::text;
use crate::trail::style::FooterWhen;

/// Stands in for `[footer] when` where the policy has none.
pub const FOOTER_KEY: &str = "pith.footer";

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

    pub fn autofix(&self) -> Result<bool> {
        let value = self.get("pith.autofix").unwrap_or_default();
        super::boolean(value).with_context(|| {
            format!(
                "git config `pith.autofix` is {}; use true or false",
                text::quoted(value)
            )
        })
    }

    pub fn draft_mode(&self) -> Result<DraftMode> {
        match self
            .get("pith.draft")
            .filter(|value| !value.is_empty())
            .unwrap_or("fill")
            .to_ascii_lowercase()
            .as_str()
        {
            "fill" => Ok(DraftMode::Fill),
            "comment" => Ok(DraftMode::Comment),
            other => match super::boolean(other) {
                Some(is_on) => Ok(if is_on {
                    DraftMode::Fill
                } else {
                    DraftMode::Off
                }),
                None => bail!(
                    "git config `pith.draft` is {}; use fill, comment or off",
                    text::quoted(other)
                ),
            },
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
        }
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
