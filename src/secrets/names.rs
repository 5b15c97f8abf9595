//! The names that a secret goes by, in any spelling: `apiKey`, `API_KEYS` and `api-key` are one name.

/// What a name says of the value under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    /// A bare `key`, which is an id or a label unless its value looks random.
    BareKey,
    /// Text is a secret and a number is a count, as under `tokens` or `pass`.
    TextOnly,
    /// A program made the value.
    Token,
    /// A person chose the value, so it may be any word or number.
    Password,
}

#[rustfmt::skip]
const PASSWORDS: &[&str] = &["password", "passwd", "passphrase", "passwort", "kennwort", "contrasena"];
#[rustfmt::skip]
const TOKENS: &[&str] = &[
    "pwd", "secret", "token", "apikey", "accesskey", "secretkey", "privatekey", "signingkey",
    "encryptionkey", "accountkey", "authkey", "masterkey", "licensekey", "clientkey", "appkey",
    "subscriptionkey", "keybase", "keydata", "credential", "credentials", "authorization",
];
/// These count only as whole words, since `author` and `spinner` hold them too.
#[rustfmt::skip]
const SHORT_WORDS: &[(Sign, &[&str])] = &[
    (Sign::Password, &["passcode", "pw", "pin", "otp", "totp", "cvv", "cvc"]),
    (Sign::Token, &["salt", "dsn", "cred", "psk", "jwt", "bearer", "cookie", "mnemonic"]),
    (Sign::TextOnly, &["pass", "auth", "oauth"]),
];
/// Words that hold a secret's name by chance.
#[rustfmt::skip]
const LOOKALIKES: &[&str] = &[
    "tokeniz", "tokenis", "secretar", "passwordless", "pagetoken", "bypass", "compass", "surpass", "monkey",
    "donkey", "turkey", "hockey", "jockey", "whiskey", "hotkey", "turnkey",
];
/// A name that ends in one of these says something about a secret, and does not hold it.
#[rustfmt::skip]
const FACTS_ABOUT: &[&str] = &[
    "count", "used", "usage", "limit", "budget", "total", "remaining", "spent", "cost", "length", "size", "type",
    "name", "file", "path", "dir", "expires", "expiry", "at", "in", "out", "ttl", "required", "enabled", "policy",
    "status", "found", "method", "mode", "provider", "helper", "store", "rate", "endpoint",
];
/// Before `token`, these make it a unit of a model's text.
#[rustfmt::skip]
const AMOUNTS: &[&str] = &["max", "min", "num", "total", "input", "output", "per"];
/// Before `key`, these make it an id.
#[rustfmt::skip]
const KEYS_THAT_ARE_IDS: &[&str] = &[
    "issue", "ticket", "task", "project", "epic", "story", "parent", "jira", "cache", "sort", "primary", "foreign",
    "partition", "row", "group", "public", "pub", "idempotency", "object", "lookup", "unique", "translation",
    "step", "job", "run", "state", "config", "parameter", "tag", "label", "routing", "dedup",
];

/// The words of a name in lower case, without its digits.
pub fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in name.split(|c: char| !c.is_ascii_alphabetic()) {
        let (bytes, mut start) = (part.as_bytes(), 0);
        for end in 1..=bytes.len() {
            let starts_word =
                |at: usize| bytes[at].is_ascii_uppercase() && bytes[at - 1].is_ascii_lowercase();
            if end == bytes.len() || starts_word(end) {
                words.push(part[start..end].to_ascii_lowercase());
                start = end;
            }
        }
    }
    words
}

pub fn singular(word: &str) -> &str {
    match word.strip_suffix('s') {
        Some(stem) if !stem.ends_with('s') && !stem.is_empty() => stem,
        _ => word,
    }
}

/// What a key or a setting's name says of its value. A secret's name counts anywhere in it, as in `API_KEY_PROD`.
pub fn sign_of(name: &str) -> Option<Sign> {
    let words = words(name);
    let last = words.last()?.as_str();
    if FACTS_ABOUT.contains(&last) || FACTS_ABOUT.contains(&singular(last)) {
        return None;
    }
    let mut letters = words.concat();
    for lookalike in LOOKALIKES {
        if letters.contains(lookalike) {
            letters = letters.replace(lookalike, " ");
        }
    }
    if PASSWORDS.iter().any(|name| letters.contains(name)) {
        return Some(Sign::Password);
    }
    if TOKENS.iter().any(|name| letters.contains(name)) {
        let is_amount = letters.contains("tokens") || AMOUNTS.contains(&words[0].as_str());
        return Some(if is_amount {
            Sign::TextOnly
        } else {
            Sign::Token
        });
    }
    (0..words.len())
        .filter_map(|position| sign_of_word(&words, position))
        .max()
}

fn sign_of_word(words: &[String], position: usize) -> Option<Sign> {
    let word = singular(&words[position]);
    if LOOKALIKES.contains(&word) {
        return None;
    }
    if let Some(joined) = word.strip_suffix("key") {
        let owner = match position {
            _ if !joined.is_empty() => joined,
            0 if words == ["key"] => return Some(Sign::BareKey),
            0 if words == ["keys"] => return Some(Sign::TextOnly),
            // In `key_findings` it is an adjective.
            0 => return None,
            _ => &words[position - 1],
        };
        return (!KEYS_THAT_ARE_IDS.contains(&owner)).then_some(Sign::Token);
    }
    let word = if word.ends_with("pass") { "pass" } else { word };
    if word == "pass" && words.len() == position + 1 && words != ["pass"] {
        return Some(Sign::Token);
    }
    let (sign, _) = SHORT_WORDS.iter().find(|(_, list)| list.contains(&word))?;
    Some(*sign)
}

/// As `sign_of`, for a name in code or prose, where only its end tells and only a plain name does.
pub fn sign_of_ending(name: &str) -> Option<Sign> {
    let name = name.to_ascii_lowercase();
    if name.ends_with("_pass") {
        return Some(Sign::Password);
    }
    let letters = name.replace(['_', '-'], "");
    let ends_in = |names: &[&str]| names.iter().any(|name| letters.ends_with(name));
    if ends_in(PASSWORDS) {
        return Some(Sign::Password);
    }
    // A cursor into a listing is called a token too.
    (ends_in(TOKENS) && !letters.ends_with("pagetoken")).then_some(Sign::Token)
}

/// Whether one word of a name suggests that its value is a secret. It errs towards yes, for callers
/// that lose little by leaving a value out.
pub fn may_name_secret(word: &str) -> bool {
    sign_of(word).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secrets_name_is_found_inside_a_longer_word() {
        for word in ["dbpassword", "APITOKENS", "keys", "pass", "requirepass"] {
            assert!(may_name_secret(word), "{word}");
        }
        for word in ["keyboard", "passenger", "author", "bypass"] {
            assert!(!may_name_secret(word), "{word}");
        }
    }
}
