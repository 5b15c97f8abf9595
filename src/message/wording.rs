//! Subjects that git or a forge words by itself.

use super::trailers;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wording {
    Merge,
    Revert,
    /// `fixup!`, `squash!` or `amend!`, waiting for `git rebase --autosquash`.
    Autosquash,
    Authored,
}

/// What git puts between `Merge ` and a quoted name.
const MERGED_REFS: &[&str] = &[
    "branch",
    "branches",
    "remote-tracking branch",
    "remote-tracking branches",
    "remote branch",
    "tag",
    "tags",
    "commit",
    "commits",
];

pub fn of(header: &str) -> Wording {
    if ["fixup! ", "squash! ", "amend! "]
        .iter()
        .any(|prefix| header.starts_with(prefix))
    {
        Wording::Autosquash
    } else if is_revert(header.trim_end()) {
        Wording::Revert
    } else if is_gits_merge(header) || is_forges_merge(header) {
        Wording::Merge
    } else {
        Wording::Authored
    }
}

// revert = ("Revert" / "Reapply") SP DQUOTE subject DQUOTE *(" (#" number ")")
fn is_revert(header: &str) -> bool {
    let quoted = header
        .strip_prefix("Revert \"")
        .or_else(|| header.strip_prefix("Reapply \""));
    quoted
        .and_then(|rest| rest.rsplit_once('"'))
        .is_some_and(|(_, after)| after.split_whitespace().all(is_reference))
}

// merge = "Merge " (kind SP quoted-names / url) [" (early part)"] [" of " url] [" into " branch] [" (#" number ")"]
fn is_gits_merge(header: &str) -> bool {
    let Some(rest) = header.strip_prefix("Merge ") else {
        return false;
    };
    let names = rest
        .split_once(" '")
        .filter(|(kind, _)| MERGED_REFS.contains(kind));
    let after_names = names
        .and_then(|(_, names)| names.rsplit_once('\''))
        .map(|(_, tail)| tail);
    let after_url = || {
        rest.split(' ')
            .next()
            .filter(|source| source.contains("://"))
            .map(|url| &rest[url.len()..])
    };
    let Some(tail) = after_names.or_else(after_url) else {
        return false;
    };
    let words: Vec<&str> = tail
        .trim_start_matches(" (early part)")
        .split_whitespace()
        .take(6)
        .collect();
    words.chunks(2).all(|words| {
        matches!(words, ["of" | "into", _]) || matches!(words, [last] if is_reference(last))
    })
}

fn is_reference(word: &str) -> bool {
    word.strip_prefix("(#")
        .and_then(|rest| rest.strip_suffix(')'))
        .is_some_and(is_number)
}

/// GitHub, Gitea, Bitbucket and Azure DevOps; GitLab words its merges as git does.
fn is_forges_merge(header: &str) -> bool {
    if !header.starts_with(['M', 'A']) {
        return false;
    }
    let is_id = |id: &str| id.len() >= 40 && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    match header.split(' ').take(7).collect::<Vec<_>>()[..] {
        ["Merge", "pull", "request", title, ..] if title.starts_with('\'') => {
            header.contains("' (#")
        }
        ["Merge", "pull", "request", number, ..] => is_number(number.trim_start_matches('#')),
        ["Merge", from, "into", into] => is_id(from) && is_id(into),
        ["Merged", "in", _, "(pull", "request", _] | ["Automatic", "merge", "from", _, "->", _] => {
            true
        }
        ["Merged", "PR", number, ..] => number.strip_suffix(':').is_some_and(is_number),
        _ => false,
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a cleaned message is empty, or only trailers that would become its subject.
pub fn lacks_subject(text: &str) -> bool {
    let is_trailer = |line: &str| {
        trailers::ours(line).is_some() || names_a_person(line) || line.starts_with("Change-Id: ")
    };
    text.lines()
        .all(|line| line.trim().is_empty() || is_trailer(line))
}

/// `Signed-off-by:`, `Co-authored-by:` and the like.
pub fn names_a_person(line: &str) -> bool {
    let is_role = |key: &str| key.to_ascii_lowercase().ends_with("-by");
    trailers::split(line).is_some_and(|(key, value)| {
        is_role(key) && (key.starts_with(char::is_uppercase) || value.ends_with('>'))
    })
}

/// Whether every line is a trailer with a capital key, which a type seldom has.
pub fn is_trailers_alone(text: &str) -> bool {
    text.lines()
        .all(|line| line.starts_with(char::is_uppercase) && trailers::split(line).is_some())
}
