//! Finds keys and tokens in text, so that no draft, prompt, footer or error shows one.

mod names;

use std::borrow::Cow;
use std::ops::Range;

pub use names::may_name_secret;
use names::names_password;

pub const MASK: &str = "[masked]";

/// A candidate is judged by this much of its start, which keeps the search linear.
const JUDGED: usize = 256;

/// Issuers' prefixes, each with the least length of a whole token.
#[rustfmt::skip]
const PREFIXES: &[(&str, usize)] = &[
    ("sk-", 20), ("sk_live_", 16), ("sk_test_", 16), ("rk_live_", 16), ("whsec_", 20),
    ("ghp_", 20), ("gho_", 20), ("ghu_", 20), ("ghs_", 20), ("ghr_", 20), ("github_pat_", 30),
    ("glpat-", 20), ("glrt-", 20), ("gldt-", 20), ("glsa_", 30), ("xoxb-", 15), ("xoxp-", 15), ("xoxa-", 15),
    ("xoxs-", 15), ("xoxr-", 15), ("xapp-", 20), ("AKIA", 20), ("ASIA", 20), ("AIza", 35), ("ya29.", 30),
    ("GOCSPX-", 25), ("npm_", 36), ("pypi-", 50), ("hf_", 34), ("gsk_", 40), ("xai-", 40), ("pplx-", 40),
    ("SG.", 40), ("dop_v1_", 40), ("shpat_", 30), ("hvs.", 24), ("dckr_pat_", 20), ("lin_api_", 30),
    ("sntrys_", 30), ("sbp_", 40), ("ATATT3", 40), ("AGE-SECRET-KEY-", 40), ("eyJ", 40),
];

/// Addresses whose path is the secret.
const WEBHOOKS: &[&str] = &["hooks.slack.com/services/", "discord.com/api/webhooks/"];

pub fn holds_secret(text: &str) -> bool {
    !find(text).is_empty()
}

pub fn mask(text: &str) -> Cow<'_, str> {
    replace(text, find(text))
}

fn replace(text: &str, spans: Vec<Range<usize>>) -> Cow<'_, str> {
    if spans.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for span in spans {
        masked.push_str(&text[copied..span.start]);
        masked.push_str(MASK);
        copied = span.end;
    }
    Cow::Owned(masked + &text[copied..])
}

/// As `mask`, for a line of a file that is to leave the machine, where a false alarm costs little. Plain words go
/// too if their name is a secret's, and so does any long run of random base64.
pub fn mask_line(line: &str) -> String {
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
    let hide = |piece: &str| {
        let run = piece.trim_end_matches(|c| !is_base64(c));
        if run.len() >= 32 && has_digit(run) && is_jumbled(run) {
            format!("{MASK}{}", &piece[run.len()..])
        } else {
            piece.to_owned()
        }
    };
    replace(line, search(line, true))
        .split_inclusive(|c| !is_base64(c))
        .map(hide)
        .collect()
}

/// Whether a line starts a private key that goes on below it.
pub fn opens_private_key(line: &str) -> bool {
    line.contains("-----BEGIN ") && line.contains("PRIVATE KEY") && !line.contains("-----END")
}

/// Whether a path is a key or an environment file, whose content is never shown.
pub fn is_secret_file(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
    let name = [".bak", ".old", ".orig", "~"]
        .iter()
        .find_map(|copy| name.strip_suffix(copy))
        .unwrap_or(&name);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_data = matches!(
        extension,
        "" | "json" | "yml" | "yaml" | "toml" | "ini" | "txt" | "xml" | "properties"
    );
    let first = stem
        .trim_start_matches('.')
        .split('.')
        .next()
        .unwrap_or_default();
    let is_ssh_key = ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"]
        .iter()
        .any(|start| stem.starts_with(start));
    let is_account = ["service-account", "service_account", "client_secret"]
        .iter()
        .any(|part| stem.contains(part));
    name.starts_with(".env")
        || matches!(
            extension,
            "env" | "pem" | "key" | "p8" | "p12" | "pfx" | "jks" | "keystore" | "ppk" | "kdbx"
        )
        || matches!(
            extension,
            "tfvars" | "tfstate" | "netrc" | "npmrc" | "pypirc" | "pgpass" | "htpasswd"
        )
        || matches!(
            extension,
            "git-credentials" | "kubeconfig" | "ovpn" | "secret" | "secrets" | "gpg"
        )
        || matches!(name, "_netrc" | "kubeconfig" | ".dev.vars")
        || (stem.ends_with(".env")
            && (is_data || matches!(extension, "local" | "production" | "prod" | "dev")))
        || (is_ssh_key && matches!(extension, "" | "pub"))
        || (is_account && extension == "json")
        || (is_data && matches!(first, "credentials" | "secrets" | "secret"))
}

/// The secrets in a text, in order and apart.
pub fn find(text: &str) -> Vec<Range<usize>> {
    search(text, false)
}

fn search(text: &str, is_wary: bool) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut at = 0;
    while let Some(offset) = text.as_bytes()[at..]
        .iter()
        .position(u8::is_ascii_alphanumeric)
    {
        let start = at + offset;
        let word = start..start + run(&text[start..], is_word_byte);
        let secret = token_in(text, word.clone())
            .or_else(|| private_key(text, start))
            .or_else(|| webhook(text, start))
            .or_else(|| url_password(text, word.end))
            .or_else(|| after_scheme(text, word.clone()))
            .or_else(|| named_value(text, word.clone(), is_wary));
        at = secret
            .as_ref()
            .map_or(word.end, |span| span.end.max(word.end));
        spans.extend(secret);
    }
    spans
}

fn run(text: &str, accepts: impl Fn(u8) -> bool) -> usize {
    text.bytes().take_while(|byte| accepts(*byte)).count()
}

/// The run at `start`, if its beginning is judged a secret.
fn judged(
    text: &str,
    start: usize,
    accepts: impl Fn(u8) -> bool,
    is_secret: impl Fn(&str) -> bool,
) -> Option<Range<usize>> {
    let rest = &text[start..];
    let sample = &rest[..rest.floor_char_boundary(JUDGED)];
    is_secret(&sample[..run(sample, &accepts)]).then(|| start..start + run(rest, &accepts))
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_-".contains(&byte)
}

fn is_token_byte(byte: u8) -> bool {
    is_word_byte(byte) || b".+/=".contains(&byte)
}

fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// Words joined by dashes (`sk-learn-style-estimators`) are prose; a token has a long part, or one with digits.
fn looks_random(token: &str) -> bool {
    let is_odd =
        |part: &str| part.len() >= 16 || (part.len() >= 6 && (has_digit(part) || is_jumbled(part)));
    token.split(['-', '_', '.', '/']).any(is_odd)
}

/// Whether capitals and small letters alternate more often than in any name.
fn is_jumbled(text: &str) -> bool {
    let humps = text
        .as_bytes()
        .windows(2)
        .filter(|pair| pair[1].is_ascii_uppercase() && !pair[0].is_ascii_uppercase());
    let mut words = text.split(|c: char| !c.is_ascii_lowercase());
    let in_words: usize = words
        .clone()
        .map(str::len)
        .filter(|length| *length >= 4)
        .sum();
    humps.count() * 8 >= text.len()
        && in_words * 3 < text.len()
        && words.any(|word| !word.is_empty())
}

/// A token starts a word, follows a separator in it, or follows an escape such as `\n` or `%20`.
fn token_in(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let after_escape = [('\\', 1), ('%', 2)]
        .into_iter()
        .filter(|(mark, _)| text[..word.start].ends_with(*mark));
    let after_separator = text[word.clone()]
        .match_indices(['_', '-'])
        .map(|(at, _)| at + 1);
    let offsets = [0]
        .into_iter()
        .chain(after_escape.map(|(_, length)| length))
        .chain(after_separator);
    offsets
        .filter(|offset| *offset < word.len())
        .find_map(|offset| issued_token(text, word.start + offset, offset > 0))
}

fn issued_token(text: &str, start: usize, is_inner: bool) -> Option<Range<usize>> {
    let (prefix, least) = PREFIXES
        .iter()
        .find(|(prefix, _)| text[start..].starts_with(prefix))?;
    let is_dotted = prefix.ends_with('.') || matches!(*prefix, "eyJ" | "glpat-");
    let is_unbroken = matches!(*prefix, "npm_" | "hf_" | "ASIA" | "AKIA");
    let is_secret = |token: &str| {
        let body = &token[prefix.len()..];
        let is_name = is_unbroken && body.contains(['_', '-']);
        // A test's key may be words and a number, but inside a longer name only a random one counts.
        let is_numbered = !is_inner && prefix.len() > 3 && has_digit(body);
        token.len() >= *least && !is_name && (looks_random(body) || is_numbered)
    };
    let span = judged(
        text,
        start,
        |byte| is_word_byte(byte) || (is_dotted && byte == b'.'),
        is_secret,
    )?;
    Some(start..start + text[span].trim_end_matches('.').len())
}

fn private_key(text: &str, start: usize) -> Option<Range<usize>> {
    let label = text[start..]
        .strip_prefix("BEGIN ")
        .filter(|_| text[..start].ends_with("-----"))?;
    let label = &label[..run(label, |byte| {
        byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b' '
    })];
    label.contains("PRIVATE KEY").then(|| {
        start
            ..text[start..]
                .find("-----END")
                .map_or(text.len(), |end| start + end)
    })
}

fn webhook(text: &str, start: usize) -> Option<Range<usize>> {
    let address = WEBHOOKS
        .iter()
        .find(|address| text[start..].starts_with(*address))?;
    judged(text, start + address.len(), is_token_byte, |path| {
        path.len() >= 20
    })
}

// scheme "://" (user ":" password / token) "@"
fn url_password(text: &str, scheme_end: usize) -> Option<Range<usize>> {
    let rest = text[scheme_end..].strip_prefix("://")?;
    let authority = &rest[..run(rest, |byte| {
        !byte.is_ascii_whitespace() && !b"/\"'".contains(&byte)
    })];
    let (login, _) = authority.rsplit_once('@')?;
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let start = scheme_end + "://".len();
    if user.len() >= 20 && looks_random(user) && !is_placeholder(user) {
        return Some(start..start + login.len());
    }
    (!password.is_empty() && !is_placeholder(password))
        .then(|| start + user.len() + 1..start + login.len())
}

// ("Bearer" / "Basic" / "token") SP credentials
fn after_scheme(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let scheme = &text[word.clone()];
    let follows_header = || {
        text[..word.start]
            .trim_end_matches([' ', ':', '"', '\''])
            .ends_with("uthorization")
    };
    let is_scheme = scheme.eq_ignore_ascii_case("bearer")
        || scheme == "Basic"
        || (scheme.eq_ignore_ascii_case("token") && follows_header());
    let is_secret = |token: &str| {
        token.len() >= 12 && (has_digit(token) || token.ends_with('=') || is_jumbled(token))
    };
    (is_scheme && text[word.end..].starts_with(' '))
        .then(|| judged(text, word.end + 1, is_token_byte, is_secret))?
}

// name [quote] [":" type] ("=" / ":" / ":=" / "=>") value, "<" name ">" value, or "--" name SP value
fn named_value(text: &str, name: Range<usize>, is_wary: bool) -> Option<Range<usize>> {
    let (before, after) = (&text[..name.start], &text[name.end..]);
    let in_markup = after.strip_prefix('>').filter(|_| before.ends_with('<'));
    let as_option = after.strip_prefix(' ').filter(|_| before.ends_with("--"));
    let value = in_markup
        .or(as_option)
        .or_else(|| assigned(after))?
        .trim_start_matches('\\');
    let is_password = names_password(&text[name.clone()])?;
    // In `NAME=value` and between tags, a bare word is the value itself and no variable.
    let is_constant = !text[name].contains(|c: char| c.is_ascii_lowercase());
    let is_literal = in_markup.is_some() || (is_constant && after.len() == value.len() + "=".len());
    let quote = value.bytes().next().filter(|byte| b"\"'`".contains(byte));
    let accepts = |byte: u8| match quote {
        Some(quote) => byte != quote && byte != b'\n',
        None => !byte.is_ascii_whitespace() && !b",;&\"'`<".contains(&byte),
    };
    let rest_of_line = value.len();
    let is_secret = |value: &str| {
        let is_enough = value.len() >= if is_password { 6 } else { 8 };
        let is_opaque = has_digit(value) || value.len() >= 16 || is_wary;
        // As in YAML and INI files; a statement seldom ends so.
        let is_literal = is_literal || (is_wary && value.len() == rest_of_line && value.len() >= 8);
        let is_secret = match quote {
            Some(_) if is_password => value.len() >= 4,
            Some(_) => is_enough && is_opaque && !value.contains(' '),
            None => {
                is_enough
                    && (has_digit(value) || is_literal || is_jumbled(value))
                    && !is_code(value)
            }
        };
        is_secret
            && !is_placeholder(value)
            && (is_password || !value.bytes().all(|byte| byte.is_ascii_digit()))
    };
    judged(
        text,
        text.len() - value.len() + usize::from(quote.is_some()),
        accepts,
        is_secret,
    )
}

/// What follows the sign of an assignment.
fn assigned(after_name: &str) -> Option<&str> {
    let after = after_name
        .trim_start_matches(['\\', '"', '\'', ']'])
        .trim_start_matches([' ', '\t']);
    let after = after
        .strip_prefix("string =")
        .or_else(|| after.strip_prefix([':', '=']))?;
    let after = after
        .trim_start_matches(['=', '>'])
        .trim_start_matches([' ', '\t']);
    let types = [
        "string = ",
        "str = ",
        "&str = ",
        "&'static str = ",
        "String = ",
    ];
    Some(
        types
            .iter()
            .find_map(|kind| after.strip_prefix(kind))
            .unwrap_or(after),
    )
}

/// A call, an index, a path of names or a field of an object.
fn is_code(value: &str) -> bool {
    let is_field = value.contains('.')
        && value
            .split('.')
            .all(|part| part.starts_with(char::is_alphabetic));
    value.contains(['(', ')', '['])
        || value.contains("::")
        || (is_field && !value.split('.').any(is_jumbled) && value.len() < 48)
}

/// What stands for a secret or says where it is.
fn is_placeholder(value: &str) -> bool {
    let is_path = value.starts_with(['/', '~', '.']) && value.contains('/') && !is_jumbled(value);
    value.starts_with(['$', '{', '<', '%']) || value.starts_with(MASK) || is_path
}

#[cfg(test)]
mod tests;
