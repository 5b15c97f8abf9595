//! Secrets that show what they are: tokens with their issuer's prefix, private keys and webhooks.

use std::ops::Range;

use super::shape::{has_digit, is_token_byte, is_word_byte, looks_random, run_length, secret_run};

/// Issuers' prefixes, each with the least length of a whole token.
#[rustfmt::skip]
pub const PREFIXES: &[(&str, usize)] = &[
    ("sk-", 20), ("sk_live_", 16), ("sk_test_", 16), ("rk_live_", 16), ("whsec_", 20),
    ("ghp_", 20), ("gho_", 20), ("ghu_", 20), ("ghs_", 20), ("ghr_", 20), ("github_pat_", 30),
    ("glpat-", 20), ("glrt-", 20), ("gldt-", 20), ("glsa_", 30), ("xoxb-", 15), ("xoxp-", 15), ("xoxa-", 15),
    ("xoxs-", 15), ("xoxr-", 15), ("xapp-", 20), ("AKIA", 20), ("ASIA", 20), ("AIza", 35), ("ya29.", 30),
    ("GOCSPX-", 25), ("npm_", 36), ("pypi-", 50), ("hf_", 34), ("gsk_", 40), ("xai-", 40), ("pplx-", 40),
    ("SG.", 40), ("dop_v1_", 40), ("shpat_", 30), ("hvs.", 24), ("dckr_pat_", 20), ("lin_api_", 30),
    ("sntrys_", 30), ("sbp_", 40), ("ATATT3", 40), ("AGE-SECRET-KEY-", 40), ("eyJ", 40),
];

/// Apps ship these to their users: Google's browser keys, and signed claims.
const PUBLISHED_PREFIXES: &[&str] = &["AIza", "eyJ"];

/// Whether a prefix starts with this byte. Most words are ruled out by it.
static STARTS_PREFIX: [bool; 256] = {
    let mut starts = [false; 256];
    let mut position = 0;
    while position < PREFIXES.len() {
        starts[PREFIXES[position].0.as_bytes()[0] as usize] = true;
        position += 1;
    }
    starts
};

/// Addresses whose path is the secret.
const WEBHOOKS: &[&str] = &["hooks.slack.com/services/", "discord.com/api/webhooks/"];

const SHORTEST_WEBHOOK_PATH: usize = 20;
/// Prefixes as short as `sk-` also start ordinary names.
const SHORTEST_TELLING_PREFIX: usize = 4;

/// A token starts a word, follows a separator in it, or follows an escape such as `\n` or `%20`.
pub fn token_in(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let rest_of_escape = match text[..word.start].chars().next_back() {
        Some('\\') => Some("n".len()),
        Some('%') => Some("20".len()),
        _ => None,
    };
    let after_separators = text[word.clone()]
        .match_indices(['_', '-'])
        .map(|(at, _)| at + 1);
    let offsets = [0]
        .into_iter()
        .chain(rest_of_escape)
        .chain(after_separators);
    offsets
        .filter(|offset| *offset < word.len())
        .find_map(|offset| token_at(text, word.start + offset, offset > 0))
}

fn token_at(text: &str, start: usize, is_inside_name: bool) -> Option<Range<usize>> {
    if !STARTS_PREFIX[usize::from(text.as_bytes()[start])] {
        return None;
    }
    let (prefix, shortest) = PREFIXES
        .iter()
        .find(|(prefix, _)| text[start..].starts_with(prefix))?;
    let has_dots = prefix.ends_with('.') || matches!(*prefix, "eyJ" | "glpat-");
    let has_no_separators = matches!(*prefix, "npm_" | "hf_" | "ASIA" | "AKIA");
    let is_secret = |token: &str| {
        let body = &token[prefix.len()..];
        let is_name = has_no_separators && body.contains(['_', '-']);
        // A test's key may be words and a number, but inside a longer name only a random one counts.
        let is_numbered =
            !is_inside_name && prefix.len() >= SHORTEST_TELLING_PREFIX && has_digit(body);
        token.len() >= *shortest && !is_name && (looks_random(body) || is_numbered)
    };
    let span = secret_run(
        text,
        start,
        |byte| is_word_byte(byte) || (has_dots && byte == b'.'),
        is_secret,
    )?;
    Some(start..start + text[span].trim_end_matches('.').len())
}

/// Whether a secret has the prefix of a token that is never published on purpose.
pub fn is_private_token(secret: &str) -> bool {
    PREFIXES
        .iter()
        .any(|(prefix, _)| secret.starts_with(prefix) && !PUBLISHED_PREFIXES.contains(prefix))
}

/// From `BEGIN … PRIVATE KEY` to its end, or to the end of the text.
pub fn private_key(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = text[start..].strip_prefix("BEGIN ")?;
    let is_label_byte =
        |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b' ';
    let label = &rest[..run_length(rest, is_label_byte)];
    if !text[..start].ends_with("-----") || !label.contains("PRIVATE KEY") {
        return None;
    }
    let end = text[start..]
        .find("-----END")
        .map_or(text.len(), |end| start + end);
    Some(start..end)
}

pub fn webhook(text: &str, start: usize) -> Option<Range<usize>> {
    let address = WEBHOOKS
        .iter()
        .find(|address| text[start..].starts_with(*address))?;
    secret_run(text, start + address.len(), is_token_byte, |path| {
        path.len() >= SHORTEST_WEBHOOK_PATH
    })
}
