//! What we know of an author's own words, when we put a type before them.

/// The types that are also the verb of a sentence about such a change.
const VERBS: &[&str] = &["fix", "refactor", "revert", "test"];
/// After one of these, the sentence no longer reads without its first word.
#[rustfmt::skip]
const NEED_THE_VERB: &[&str] = &[
    "a", "an", "the",
    "all", "another", "any", "both", "each", "every", "it", "its", "my", "our", "some", "that", "their", "them",
    "these", "this", "those", "how", "if", "what", "when", "where", "whether", "why",
    "against", "and", "as", "at", "away", "back", "by", "for", "from", "in", "into", "of", "on", "or", "out", "so",
    "to", "up", "with", "again",
    "are", "fails", "has", "is", "was",
];
/// A Chinese word has one or two characters, and so has the stem of a Japanese one.
const MOST_HAN_IN_A_WORD: usize = 2;
/// Thai and its neighbours show no end of a word at all, but few of their words have more letters than this.
const MOST_LETTERS_IN_A_WORD: usize = 9;

/// The description without an opening verb that only repeats the type: `Fix crash` under `fix` gives `crash`.
pub fn without_repeated_type<'a>(commit_type: &str, description: &'a str) -> &'a str {
    let Some((verb, rest)) = description.split_once(' ') else {
        return description;
    };
    let rest = rest.trim_start();
    let next = rest.split(' ').next().unwrap_or_default();
    let repeats_type = VERBS.contains(&commit_type) && verb.eq_ignore_ascii_case(commit_type);
    let needs_verb = !next.contains(char::is_alphanumeric)
        || NEED_THE_VERB.contains(&next.to_lowercase().as_str());
    if !repeats_type || needs_verb || is_reference(next) || would_lose_capitals(next, rest) {
        return description;
    }
    rest
}

/// A forge or a tracker closes the issue in `fix #12` or `fix ENG-12`, and needs the verb for that.
fn is_reference(word: &str) -> bool {
    let is_ticket = word.split_once('-').is_some_and(|(key, number)| {
        key.chars().all(|c| c.is_ascii_uppercase()) && number.starts_with(|c: char| c.is_numeric())
    });
    is_ticket || word.contains('#') || word.contains("://")
}

/// A description may start with `TLS` or `GitHub`. It may not start with `Safari`, nor be all capitals.
fn would_lose_capitals(first_word: &str, description: &str) -> bool {
    let mut letters = first_word.chars().take_while(|c| c.is_alphanumeric());
    if !letters.next().is_some_and(char::is_uppercase) {
        return false;
    }
    let is_plainly_a_name = letters.any(char::is_uppercase);
    !is_plainly_a_name || !description.contains(char::is_lowercase)
}

/// Whether a text is too little to describe a change, as `wip` is.
pub fn is_one_word(text: &str) -> bool {
    let mut words = text
        .split_whitespace()
        .filter(|word| word.contains(char::is_alphanumeric));
    match (words.next(), words.next()) {
        (Some(word), None) => !is_sentence_without_spaces(word),
        (_, second) => second.is_none(),
    }
}

/// Whether a text opens with the mark of work in progress, as `WIP: login page` and `[wip] login page` do.
pub fn is_unfinished(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphanumeric());
    let first = words.find(|word| !word.is_empty());
    first.is_some_and(|word| word.eq_ignore_ascii_case("wip"))
}

/// Whether a hint is one word that brings no type of its own as `fix:typo` does, or is of unfinished work.
pub fn is_too_little_for_a_type(hint: &str) -> bool {
    (is_one_word(hint) && !hint.contains(':')) || is_unfinished(hint)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Script {
    Han,
    Hiragana,
    Katakana,
    /// Thai, Lao, Tibetan, Burmese or Khmer.
    SouthEastAsian,
    WithSpaces,
}

impl Script {
    fn of(letter: char) -> Self {
        match letter {
            '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{323af}' => Self::Han,
            '\u{3040}'..='\u{309f}' => Self::Hiragana,
            '\u{30a0}'..='\u{30ff}' => Self::Katakana,
            '\u{0e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' => Self::SouthEastAsian,
            _ => Self::WithSpaces,
        }
    }
}

fn is_sentence_without_spaces(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphanumeric());
    let scripts: Vec<Script> = letters.map(Script::of).collect();
    let count = |wanted: Script| scripts.iter().filter(|script| **script == wanted).count();
    let changes_script = scripts.windows(2).any(|pair| pair[0] != pair[1]);
    changes_script
        || count(Script::Han) > MOST_HAN_IN_A_WORD
        || count(Script::SouthEastAsian) + count(Script::Hiragana) > MOST_LETTERS_IN_A_WORD
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verb_that_only_repeats_the_type_is_absorbed() {
        assert_eq!(without_repeated_type("fix", "Fix typo"), "typo");
        assert_eq!(without_repeated_type("fix", "fix  TLS hang"), "TLS hang");
        assert_eq!(without_repeated_type("test", "Test `Foo`"), "`Foo`");
        assert_eq!(without_repeated_type("test", "Fix typo"), "Fix typo");
        assert_eq!(without_repeated_type("docs", "Docs build"), "Docs build");
    }

    #[test]
    fn the_verb_stays_where_the_rest_needs_it() {
        for words in [
            "Fix the crash",
            "Fix A crash",
            "Fix up tests",
            "Fix and test uploads",
            "Fix & test uploads",
            "Fix #12",
            "Fix ENG-12 at last",
            "Fix Safari crash",
            "Fix README",
            "Fixed width columns",
        ] {
            assert_eq!(without_repeated_type("fix", words), words);
        }
    }

    #[test]
    fn a_sentence_needs_no_spaces_in_some_scripts() {
        for one in [
            "wip",
            "WIP!!",
            "🚧 wip ...",
            "re-run",
            "修复",
            "テスト",
            "ทดสอบ",
            "수정",
        ] {
            assert!(is_one_word(one), "{one}");
        }
        for more in [
            "Fix typo",
            "修复上传崩溃",
            "修复bug",
            "バグを修正",
            "แก้ไขข้อผิดพลาดการอัปโหลด",
            "버그 수정",
        ] {
            assert!(!is_one_word(more), "{more}");
        }
    }
}
