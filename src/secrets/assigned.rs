//! Secrets that only their place gives away: in a URL, after `Bearer`, or as the value of a secret's name.

use std::ops::Range;

use super::names::{self, Sign};
use super::settings::{is_path, is_reference, is_status};
use super::shape::{
    LONGER_THAN_A_WORD, has_digit, has_random_case, is_token_byte, looks_random, run_length,
    secret_run,
};

const SHORTEST_TOKEN_AS_USER: usize = 20;
const SHORTEST_BEARER_TOKEN: usize = 12;
const SHORTEST_QUOTED_PASSWORD: usize = 4;
const SHORTEST_PASSWORD: usize = 6;
const SHORTEST_TOKEN: usize = 8;
/// A longer dotted value is no field of an object.
const LONGEST_FIELD_PATH: usize = 47;
/// Types that may stand between a name and its value.
const STRING_TYPES: &[&str] = &[
    "string = ",
    "str = ",
    "&str = ",
    "&'static str = ",
    "String = ",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caution {
    Usual,
    /// A plain word under a secret's name counts too.
    High,
}

/// The password in `scheme://user:password@host`, or a token in the place of the user.
pub fn url_password(text: &str, scheme_end: usize) -> Option<Range<usize>> {
    let rest = text[scheme_end..].strip_prefix("://")?;
    let authority = &rest[..run_length(rest, |byte| {
        !byte.is_ascii_whitespace() && !b"/\"'".contains(&byte)
    })];
    let (login, _) = authority.rsplit_once('@')?;
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let start = scheme_end + "://".len();
    let end = start + login.len();
    if user.len() >= SHORTEST_TOKEN_AS_USER && looks_random(user) && !is_placeholder(user) {
        return Some(start..end);
    }
    (!password.is_empty() && !is_placeholder(password)).then(|| end - password.len()..end)
}

/// The password in a command's `-u user:password`, as curl takes it. `--user 1000:1000` names a user and a group.
pub fn login_password(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let name = &text[word.clone()];
    let is_option = match name {
        "u" | "U" => text[..word.start].ends_with(" -"),
        "user" | "proxy-user" => text[..word.start].ends_with("--"),
        _ => false,
    };
    if !is_option {
        return None;
    }
    let rest = text[word.end..].strip_prefix([' ', '='])?;
    let rest = rest.trim_start_matches(['\\', '"', '\'']);
    let login = &rest[..run_length(rest, |byte| {
        !byte.is_ascii_whitespace() && !b"\\\"'`".contains(&byte)
    })];
    let (user, password) = login.split_once(':')?;
    let is_group = password == user || password.bytes().all(|byte| byte.is_ascii_digit());
    if is_group || password.starts_with('/') || is_placeholder(password) {
        return None;
    }
    let end = text.len() - rest.len() + login.len();
    Some(end - password.len()..end)
}

/// What follows `Bearer`, `Basic` or `Authorization: token`.
pub fn after_scheme(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let scheme = &text[word.clone()];
    let follows_header = || {
        text[..word.start]
            .trim_end_matches([' ', ':', '"', '\''])
            .ends_with("uthorization")
    };
    let is_scheme = scheme.eq_ignore_ascii_case("bearer")
        || scheme == "Basic"
        || (scheme.eq_ignore_ascii_case("token") && follows_header());
    if !is_scheme || !text[word.end..].starts_with(' ') {
        return None;
    }
    secret_run(text, word.end + " ".len(), is_token_byte, |token| {
        token.len() >= SHORTEST_BEARER_TOKEN
            && (has_digit(token) || token.ends_with('=') || has_random_case(token))
    })
}

/// The value in `name = value`, `name: value`, `<name>value` or `--name value`, where the name is a secret's.
pub fn named_value(text: &str, span: Range<usize>, caution: Caution) -> Option<Range<usize>> {
    let (before, name, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
    let is_in_tags = before.ends_with('<') && after.starts_with('>');
    let is_option = before.ends_with("--") && after.starts_with(' ');
    let rest = if is_in_tags || is_option {
        &after[1..]
    } else {
        after_assignment(after)?
    };
    let rest = rest.trim_start_matches('\\');
    let sign = match caution {
        Caution::Usual => names::sign_of_ending(name),
        Caution::High => names::sign_of(name)
            .filter(|sign| *sign > Sign::BareKey)
            .max(names::sign_of_ending(name)),
    };
    let is_password = sign? == Sign::Password;
    let is_in_capitals = !name.contains(|c: char| c.is_ascii_lowercase());
    let is_unspaced = after.len() == rest.len() + "=".len();
    // In a call, `password=password` only passes a variable on.
    let is_plain_password = is_password
        && after.starts_with('=')
        && !before.trim_end().ends_with(['(', ','])
        && !rest.starts_with(name);
    let place = Place {
        is_password,
        quote: rest.bytes().next().filter(|byte| b"\"'`".contains(byte)),
        holds_no_variable: is_in_tags || (is_unspaced && (is_in_capitals || is_plain_password)),
        rest_of_line: rest.len(),
        caution,
    };
    let start = text.len() - rest.len() + usize::from(place.quote.is_some());
    secret_run(
        text,
        start,
        |byte| place.is_value_byte(byte),
        |value| place.is_secret(value),
    )
}

/// Where a value stands.
struct Place {
    /// Whether a person chose the value, so that it may be any word.
    is_password: bool,
    quote: Option<u8>,
    /// In `NAME=value` and between tags, a bare word is the value itself.
    holds_no_variable: bool,
    rest_of_line: usize,
    caution: Caution,
}

impl Place {
    fn is_value_byte(&self, byte: u8) -> bool {
        match self.quote {
            Some(quote) => byte != quote && byte != b'\n',
            None => !byte.is_ascii_whitespace() && !b",;&\"'`<".contains(&byte),
        }
    }

    fn is_secret(&self, value: &str) -> bool {
        let digits = value.trim_end_matches(['}', ']', ')']);
        let is_count = !self.is_password && digits.bytes().all(|byte| byte.is_ascii_digit());
        // Between quotes, a password may start with any mark.
        let is_literal =
            self.is_password && self.quote.is_some() && !is_reference(value) && has_digit(value);
        if is_count || is_status(value) || (is_placeholder(value) && !is_literal) {
            return false;
        }
        let is_no_word = self.holds_no_variable || (self.quote.is_some() && has_digit(value));
        if self.caution == Caution::High && is_no_word && !value.contains(' ') && !is_code(value) {
            return true;
        }
        if self.quote.is_some() {
            self.is_quoted_secret(value)
        } else {
            self.is_bare_secret(value)
        }
    }

    fn is_quoted_secret(&self, value: &str) -> bool {
        if self.is_password {
            return value.len() >= SHORTEST_QUOTED_PASSWORD;
        }
        let is_no_word = has_digit(value) || value.len() >= LONGER_THAN_A_WORD;
        value.len() >= SHORTEST_TOKEN
            && !value.contains(' ')
            && (is_no_word || self.caution == Caution::High)
    }

    fn is_bare_secret(&self, value: &str) -> bool {
        let shortest = if self.is_password {
            SHORTEST_PASSWORD
        } else {
            SHORTEST_TOKEN
        };
        // A value ends its line in YAML and INI files, and seldom in a statement.
        let is_setting = self.caution == Caution::High
            && value.len() == self.rest_of_line
            && value.len() >= SHORTEST_TOKEN;
        let is_no_variable =
            self.holds_no_variable || is_setting || has_digit(value) || has_random_case(value);
        value.len() >= shortest && is_no_variable && !is_code(value)
    }
}

/// What follows `=`, `:`, `:=` or `=>`, and any type before the value.
fn after_assignment(after_name: &str) -> Option<&str> {
    let rest = after_name
        .trim_start_matches(['\\', '"', '\'', ']'])
        .trim_start_matches([' ', '\t']);
    let rest = rest
        .strip_prefix("string =")
        .or_else(|| rest.strip_prefix([':', '=']))?;
    let rest = rest
        .trim_start_matches(['=', '>'])
        .trim_start_matches([' ', '\t']);
    Some(
        STRING_TYPES
            .iter()
            .find_map(|kind| rest.strip_prefix(kind))
            .unwrap_or(rest),
    )
}

/// A call, an index, a path of names or a field of an object.
fn is_code(value: &str) -> bool {
    let is_name = |part: &str| part.starts_with(char::is_alphabetic) && !has_random_case(part);
    let is_field =
        value.contains('.') && value.len() <= LONGEST_FIELD_PATH && value.split('.').all(is_name);
    is_field || value.contains(['(', ')', '[']) || value.contains("::")
}

/// What stands for a secret or says where it is.
fn is_placeholder(value: &str) -> bool {
    is_path(value) || value.starts_with(['$', '{', '<', '%']) || is_reference(value)
}
