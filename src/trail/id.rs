//! What a task id is, and how a branch name yields one.

use anyhow::{Result, bail};
use regex_lite::Regex;

use crate::text;

const MAX_CHARS: usize = 80;

/// Standards and algorithms whose names look like a tracker's key.
#[rustfmt::skip]
const NOT_TRACKERS: &[&str] = &[
    "UTF", "UCS", "SHA", "MD", "CRC", "AES", "RSA", "DES", "PKCS", "FIPS", "CVE", "CWE", "GHSA", "RUSTSEC", "ISO", "IEC",
    "IEEE", "RFC", "PEP", "PSR", "JEP", "JSR", "ECMA", "ES", "HTTP", "TLS", "SSL", "IPV", "GPT", "BASE", "CP", "WCAG",
    "X86", "ARM", "USB", "COVID", "GPL", "LGPL", "AGPL", "BSD", "JDK", "PHP", "RELEASE", "VERSION", "RC",
];

/// Why `id` is not a task id.
pub fn fault(id: &str) -> Option<&'static str> {
    if id.is_empty() {
        Some("is empty")
    } else if id.contains(['\n', '\r']) {
        Some("has a line break")
    } else if id.contains(char::is_whitespace) {
        Some("has white space")
    } else if id.contains(text::is_control) {
        Some("has a control character")
    } else if id.chars().nth(MAX_CHARS).is_some() {
        Some("is over 80 characters")
    } else {
        None
    }
}

/// `source` says where the id came from, for the error.
pub fn validate(id: &str, source: &str) -> Result<()> {
    match fault(id) {
        Some(fault) => bail!(
            "the task id {} from {source} {fault}; an id is 1 to 80 characters with no white space",
            text::quoted(&text::head(id, 200).escape_debug().to_string())
        ),
        None => Ok(()),
    }
}

pub fn from_branch<'a>(branch: &'a str, pattern: Option<&Regex>) -> Option<&'a str> {
    match pattern {
        Some(pattern) => pattern
            .captures(branch)?
            .get(1)
            .map(|id| id.as_str())
            .filter(|id| !id.is_empty()),
        None => branch
            .split('/')
            .find_map(|part| devs_task(part).or_else(|| tracker_key(part))),
    }
}

// devs-task = ["phase_" number "."] "task-" number
fn devs_task(part: &str) -> Option<&str> {
    let phase_end = number_after(part, "phase_")
        .filter(|end| part[*end..].starts_with('.'))
        .map_or(0, |end| end + 1);
    whole(part, phase_end + number_after(&part[phase_end..], "task-")?)
}

// tracker-key = UPPER 1*(UPPER / DIGIT) "-" number
fn tracker_key(part: &str) -> Option<&str> {
    let (project, _) = part.split_once('-')?;
    let is_key = project.len() >= 2
        && project.starts_with(|c: char| c.is_ascii_uppercase())
        && project
            .bytes()
            .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    let family = project.trim_end_matches(|c: char| c.is_ascii_digit());
    if !is_key || NOT_TRACKERS.contains(&project) || NOT_TRACKERS.contains(&family) {
        return None;
    }
    whole(part, number_after(part, &part[..=project.len()])?)
}

/// Where the number ends that follows `prefix`.
fn number_after(text: &str, prefix: &str) -> Option<usize> {
    let digits = text
        .strip_prefix(prefix)?
        .bytes()
        .take_while(u8::is_ascii_digit)
        .count();
    (digits > 0).then_some(prefix.len() + digits)
}

/// The part up to `end`, unless a word or a version number goes on from there.
fn whole(part: &str, end: usize) -> Option<&str> {
    let goes_on = matches!(part.as_bytes()[end..], [b'.', b'0'..=b'9', ..])
        || part[end..].starts_with(char::is_alphanumeric);
    (!goes_on).then(|| &part[..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_branch_yields_the_id_at_the_start_of_a_part() {
        for (branch, id) in [
            ("task-042", "task-042"),
            ("agent/phase_1.task-042-retry", "phase_1.task-042"),
            ("feature/PROJ-123_dark-mode", "PROJ-123"),
            ("fix/UTF-8/A2B-7", "A2B-7"),
        ] {
            assert_eq!(from_branch(branch, None), Some(id), "{branch}");
        }
    }

    #[test]
    fn versions_and_standards_are_not_ids() {
        for branch in [
            "release-1.2",
            "fix/UTF-8",
            "SHA-256",
            "SHA3-512",
            "CVE-2026-1",
            "QT-6.2",
            "proj-1",
            "my-task-3",
            "task-3d",
        ] {
            assert_eq!(from_branch(branch, None), None, "{branch}");
        }
    }
}
