//! Reads the messages of commits that are being squashed into one.
//!
//! `fix: handle an empty file`, `feat(csv): import contacts` and `test: cover the import` give the
//! type `feat`, and the words `import contacts`.

use crate::message::commit_type::CommitType;
use crate::message::header::Header;
use crate::message::sections;
use crate::message::wording::{self, Wording};

/// The types that make a release, the largest release first.
const RELEASING: [CommitType; 3] = [CommitType::Feat, CommitType::Fix, CommitType::Perf];

pub fn subject(message: &str) -> &str {
    let text = message.trim_start_matches('\u{feff}').trim_start();
    text.lines().next().unwrap_or_default().trim_end()
}

/// Whether a message has `!` or a `BREAKING CHANGE` note.
pub fn is_breaking(message: &str) -> bool {
    let has_mark = Header::parse(subject(message)).is_ok_and(|header| header.breaking);
    let mut lines = message.lines();
    has_mark || lines.any(|line| sections::breaking_note(line.trim_start()).is_some())
}

/// The type that releases the most or, where none makes a release, the commonest one.
pub fn leading_type(subjects: &[String]) -> Option<String> {
    let types: Vec<String> = subjects
        .iter()
        .filter_map(|subject| Header::parse(subject).ok())
        .map(|header| header.kind().to_lowercase())
        .filter(|kind| CommitType::meant_by(kind).is_some())
        .collect();
    let releasing = RELEASING.iter().find_map(|wanted| {
        let mut types = types.iter();
        types.find(|kind| CommitType::meant_by(kind) == Some(*wanted))
    });
    let uses = |kind: &&String| types.iter().filter(|other| other == kind).count();
    // `max_by_key` takes the last of equals, and the oldest commit should win.
    releasing.or(types.iter().rev().max_by_key(uses)).cloned()
}

/// The subjects that can speak for all of them: those of the leading type, oldest first.
pub fn leading_subjects(subjects: &[String]) -> Vec<&str> {
    let leading = leading_type(subjects);
    let is_leading = |subject: &&str| match &leading {
        Some(kind) => {
            Header::parse(subject).is_ok_and(|header| header.kind().eq_ignore_ascii_case(kind))
        }
        None => wording::of(subject) == Wording::Authored,
    };
    subjects
        .iter()
        .map(String::as_str)
        .filter(is_leading)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn owned(subjects: &[&str]) -> Vec<String> {
        subjects.iter().map(|&subject| subject.into()).collect()
    }

    #[test]
    fn one_feature_outweighs_many_fixes() {
        let subjects = owned(&["fix: a", "fix: b", "feat(csv): c"]);
        assert_eq!(leading_type(&subjects).as_deref(), Some("feat"));
        assert_eq!(leading_subjects(&subjects), ["feat(csv): c"]);
    }

    #[test]
    fn without_a_release_the_commonest_type_leads() {
        let subjects = owned(&["ci: a", "docs: b", "docs: c", "wip"]);
        assert_eq!(leading_type(&subjects).as_deref(), Some("docs"));
    }

    #[test]
    fn a_fixup_speaks_for_nothing() {
        let subjects = owned(&["fixup! Retry uploads", "Retry uploads"]);
        assert_eq!(leading_subjects(&subjects), ["Retry uploads"]);
    }

    #[test]
    fn a_note_is_as_breaking_as_a_mark() {
        assert!(is_breaking("fix!: a"));
        assert!(is_breaking("fix: a\n\nBREAKING CHANGE: b"));
        assert!(!is_breaking("fix: a\n\nThis is no BREAKING CHANGE: b"));
    }
}
