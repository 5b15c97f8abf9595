//! Secrets in data. Unlike code, data has no variables, so any value under a secret's name is the secret itself.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::names::{self, Sign};
use super::shape::looks_random;

/// A message shows only the start of a large state, so values further in than this need no judging.
const JUDGED_BYTES: usize = 8 * 1024;
const LONGEST_NAME: usize = 80;
const LONGEST_EXTENSION: usize = 4;
const MOST_WORDS_IN_LABEL: usize = 3;
/// A shorter number is a count, unless a person chose it as a password.
const FEWEST_SECRET_DIGITS: usize = 4;
/// The keys that hold a value whose name stands beside it, as in `{"name": "DB_PASSWORD", "value": "x9"}`.
#[rustfmt::skip]
const VALUE_KEYS: &[&str] = &[
    "value", "val", "v", "data", "content", "text", "plaintext", "default", "string", "payload", "current", "new",
    "old",
];
/// The keys whose `true` marks the value beside them, as Terraform's `sensitive` does.
const MARKS: &[&str] = &["sensitive", "secret", "secure", "masked"];
/// What a switch or a task is set to, as in `{"auth": "done"}`.
#[rustfmt::skip]
const STATUSES: &[&str] = &[
    "", "true", "false", "null", "none", "yes", "no", "on", "off", "ok", "done", "todo", "open", "pending",
    "passed", "failed", "skipped", "blocked", "running", "complete", "completed", "in_progress", "enabled",
    "disabled", "required",
];

/// Whether a JSON document has a value that a key above it, a name beside it or its own shape shows to be a secret.
pub fn json_holds_secret(json: &str) -> bool {
    super::holds_secret(json) || names_a_secret(json)
}

fn names_a_secret(json: &str) -> bool {
    let walk = Walk {
        end: json.as_ptr().addr() + JUDGED_BYTES,
    };
    serde_json::from_str(json).is_ok_and(|root| walk.has_secret(root, None))
}

/// Each level is parsed when it is reached, so a large state never becomes a tree in memory.
struct Walk {
    /// The address in the document past which no value is judged.
    end: usize,
}

impl Walk {
    /// `sign` is the strongest that the keys above the value give.
    fn has_secret(&self, value: &RawValue, sign: Option<Sign>) -> bool {
        let json = value.get();
        match json.as_bytes().first() {
            Some(b'{') => serde_json::from_str(json)
                .is_ok_and(|members| self.object_has_secret(&members, sign)),
            Some(b'[') => serde_json::from_str::<Vec<_>>(json)
                .is_ok_and(|items| self.array_has_secret(&items, sign)),
            _ => match text_of(value) {
                Some(text) => is_secret_under(sign, &text) || text_holds_secret(&text),
                None => is_secret_under(sign, json),
            },
        }
    }

    fn is_judged(&self, value: &RawValue) -> bool {
        value.get().as_ptr().addr() < self.end
    }

    fn object_has_secret(
        &self,
        members: &BTreeMap<String, &RawValue>,
        above: Option<Sign>,
    ) -> bool {
        let beside = || {
            let signs = members
                .iter()
                .map(|(key, value)| sign_of_member(key, value));
            signs.max().flatten()
        };
        let mut judged = members.iter().filter(|(_, value)| self.is_judged(value));
        judged.any(|(key, value)| {
            let mut sign = above.max(names::sign_of(key));
            if ends_in(key, VALUE_KEYS) {
                sign = sign.max(beside());
            }
            self.has_secret(value, sign)
        })
    }

    /// A name comes before its value in a pair, and in a command's arguments.
    fn array_has_secret(&self, items: &[&RawValue], above: Option<Sign>) -> bool {
        let mut before = None;
        for item in items.iter().take_while(|item| self.is_judged(item)) {
            if self.has_secret(item, above.max(before)) {
                return true;
            }
            let is_name = |text: &String| {
                items.len() == 2 || text.starts_with('-') || !text.contains(char::is_lowercase)
            };
            before = text_of(item)
                .filter(is_name)
                .and_then(|name| sign_of_label(&name));
        }
        false
    }
}

fn text_of(value: &RawValue) -> Option<String> {
    let json = value.get();
    json.starts_with('"')
        .then(|| serde_json::from_str(json).ok())?
}

fn ends_in(key: &str, endings: &[&str]) -> bool {
    let words = names::words(key);
    words
        .last()
        .is_some_and(|last| endings.contains(&names::singular(last)))
}

/// What one member of an object says of the value beside it.
fn sign_of_member(key: &str, value: &RawValue) -> Option<Sign> {
    if value.get() == "true" {
        return ends_in(key, MARKS).then_some(Sign::Password);
    }
    if ends_in(key, VALUE_KEYS) {
        return None;
    }
    sign_of_label(&text_of(value)?)
}

/// What a text says when it may be a name. A sentence, a file's name or a word as common as `auth` says nothing.
fn sign_of_label(text: &str) -> Option<Sign> {
    let is_file = text.rsplit_once('.').is_some_and(|(_, ending)| {
        ending.len() <= LONGEST_EXTENSION && names::sign_of(ending).is_none()
    });
    if text.len() > LONGEST_NAME || text.split(' ').count() > MOST_WORDS_IN_LABEL || is_file {
        return None;
    }
    names::sign_of(text).filter(|sign| *sign >= Sign::Token)
}

fn is_secret_under(sign: Option<Sign>, value: &str) -> bool {
    let Some(sign) = sign else {
        return false;
    };
    if is_status(value) || is_reference(value) {
        return false;
    }
    if value
        .bytes()
        .all(|byte| byte.is_ascii_digit() || b".-^~<=>".contains(&byte))
    {
        // With a dot it is a fraction or a version, as under `jsonwebtoken`.
        let is_long = value.len() >= FEWEST_SECRET_DIGITS && !value.contains('.');
        return sign == Sign::Password || (sign == Sign::Token && is_long);
    }
    match sign {
        Sign::BareKey => looks_random(value) && !is_ticket(value),
        Sign::TextOnly => !is_ticket(value),
        Sign::Token => !is_path(value),
        Sign::Password => true,
    }
}

pub(super) fn is_status(value: &str) -> bool {
    STATUSES.iter().any(|word| word.eq_ignore_ascii_case(value))
}

/// Such as `PROJ-12`.
fn is_ticket(value: &str) -> bool {
    value.split_once('-').is_some_and(|(project, number)| {
        project.bytes().all(|byte| byte.is_ascii_uppercase()) && number.parse::<u32>().is_ok()
    })
}

pub(super) fn is_path(value: &str) -> bool {
    value.starts_with(['/', '~', '.'])
        && value.contains('/')
        && !super::shape::has_random_case(value)
}

/// What stands for a secret that is filled in later, such as `$TOKEN`, `${token}`, `{{ token }}` or `<token>`.
pub(super) fn is_reference(value: &str) -> bool {
    let is_variable = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_uppercase())
            && name
                .bytes()
                .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
    };
    let is_between = |open: char, close: char| value.starts_with(open) && value.ends_with(close);
    ["${", "$(", "{{", "<%", super::MASK]
        .iter()
        .any(|start| value.starts_with(start))
        || value.strip_prefix('$').is_some_and(is_variable)
        || is_between('<', '>')
        || is_between('%', '%')
}

/// A text may hold a token, more JSON, or settings of its own, as a command, a header or a connection string does.
fn text_holds_secret(whole: &str) -> bool {
    let text = &whole[..whole.floor_char_boundary(JUDGED_BYTES)];
    let is_assigned = |piece: &str| {
        piece
            .split_once('=')
            .is_some_and(|(name, value)| is_secret_under(sign_of_label(name), unquoted(value)))
    };
    let pieces: Vec<&str> = text.split([' ', '\n', ';', '&', '?', ',']).collect();
    let follows_name = |pair: &[&str]| {
        let is_name = pair[0].starts_with("--")
            || (pair[0].ends_with(':') && pieces.len() <= MOST_WORDS_IN_LABEL);
        is_name && is_secret_under(sign_of_label(pair[0]), pair[1])
    };
    super::holds_secret(text)
        || super::holds_random_run(text)
        || pieces.iter().any(|piece| is_assigned(piece))
        || pieces.windows(2).any(follows_name)
        || (text.starts_with(['{', '[']) && names_a_secret(whole))
}

fn unquoted(value: &str) -> &str {
    value
        .trim()
        .trim_end_matches([',', ';'])
        .trim_matches(['"', '\'', '`'])
}

/// The name and the value in a line of YAML, INI, TOML, JSON or shell, such as `export NAME="value"`.
pub(super) fn setting(line: &str) -> Option<(&str, &str)> {
    // In `//registry/:_authToken=x`, the colon is part of the name.
    let ends_name = |(at, mark): &(usize, &str)| {
        let is_quoted = line[..*at].ends_with(['"', '\'']);
        *mark == "="
            || is_quoted
            || line[at + 1..]
                .chars()
                .next()
                .is_none_or(char::is_whitespace)
    };
    let (at, _) = line.match_indices(['=', ':']).find(ends_name)?;
    let name = line[..at].split_whitespace().next_back()?;
    Some((unquoted(name), unquoted(&line[at + 1..])))
}

/// Whether a file of settings gives any secret its value.
pub(super) fn file_holds_secret(content: &str) -> bool {
    if serde_json::from_str::<&RawValue>(content).is_ok() {
        return json_holds_secret(content);
    }
    let sets_secret = |line: &str| {
        setting(line).is_some_and(|(name, value)| {
            let opens_section = ["{", "[", "{}", "[]"].contains(&value);
            !opens_section && is_secret_under(names::sign_of(name), value)
        })
    };
    let is_comment = |line: &str| line.trim_start().starts_with(['#', ';']);
    let mut lines = content.lines().filter(|line| !is_comment(line));
    lines.any(|line| sets_secret(line) || super::holds_secret(line))
}

/// A line of a file of settings, without its value if that is a secret by the same signs as in JSON. `parents` are
/// the lines that open its sections, and `neighbours` the lines next to it.
pub fn mask_setting<'a>(line: &'a str, parents: &[&str], neighbours: [&str; 2]) -> Cow<'a, str> {
    let item = unquoted(line.trim_start().trim_start_matches("- "));
    // An object on one line goes as a whole.
    let (name, value) = setting(line)
        .filter(|_| !item.starts_with('{'))
        .unwrap_or(("", item));
    let above = parents
        .iter()
        .map(|parent| sign_of_label(setting(parent).map_or(parent.trim(), |(name, _)| name)));
    let mut sign = above.max().flatten().max(names::sign_of(name));
    if ends_in(name, VALUE_KEYS) {
        let labels = neighbours.iter().filter_map(|line| setting(line));
        let labels = labels.filter(|(name, _)| !ends_in(name, VALUE_KEYS));
        sign = sign.max(
            labels
                .map(|(_, label)| sign_of_label(label))
                .max()
                .flatten(),
        );
    }
    let is_value = value.contains(char::is_alphanumeric) && !item.starts_with(['#', '[']);
    let is_secret = is_value && (is_secret_under(sign, value) || names_a_secret(value));
    match line.rfind(value) {
        Some(start) if is_secret => Cow::Owned(format!(
            "{}{}{}",
            &line[..start],
            super::MASK,
            &line[start + value.len()..]
        )),
        _ => Cow::Borrowed(line),
    }
}
