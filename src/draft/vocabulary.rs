//! Which words a change holds, to hold other people's sentences against.

use super::change::{File, Status};
use super::facts::Facts;
use super::text::words;

/// Words are compared by this many letters, so that `cached` meets `cache`.
const ROOT_LETTERS: usize = 5;
/// A shorter word, such as `ui`, is a part of too many others.
const MIN_LETTERS: usize = 3;
/// Only so much of each side of a change is searched.
const MAX_LINES: usize = 3000;

/// English words that carry no topic.
#[rustfmt::skip]
const FILLERS: &[&str] = &[
    "a", "add", "after", "all", "also", "an", "and", "are", "as", "at", "be", "before", "but", "by",
    "can", "correct", "correctly", "do", "does", "ensure", "fix", "for", "from", "handle",
    "handles", "has", "have", "if", "in", "instead", "into", "is", "it", "its", "no", "not", "of",
    "on", "only", "or", "return", "returns", "should", "so", "support", "test", "tests", "that",
    "the", "this", "to", "update", "use", "via", "was", "we", "when", "which", "with", "without",
    "work", "works",
];

/// The text of some changed files in lower case, and without the marks that join words into names.
pub struct Vocabulary {
    /// The added lines, and the paths of new files.
    new: String,
    /// The deleted lines, the lines that enclose a change, and the other paths.
    old: String,
}

impl Vocabulary {
    pub fn of(facts: &Facts) -> Self {
        Self::of_files(&facts.files)
    }

    pub fn of_files(files: &[&File]) -> Self {
        let paths = |is_new: bool| {
            let files = files
                .iter()
                .filter(move |file| (file.status == Status::Added) == is_new);
            files.map(|file| file.path.as_str())
        };
        let written = || files.iter().filter(|file| !file.generated);
        let hunks = written().flat_map(|file| &file.hunks);
        let old_lines = hunks.flat_map(|hunk| hunk.parents.iter().chain(&hunk.deleted));
        Self {
            new: searchable(paths(true).chain(written().flat_map(|file| file.added_lines()))),
            old: searchable(paths(false).chain(old_lines.map(String::as_str))),
        }
    }

    /// Whether a root is anywhere in the change.
    pub fn has(&self, root: &str) -> bool {
        self.new.contains(root) || self.old.contains(root)
    }

    /// Whether it was there before the change.
    pub fn had(&self, root: &str) -> bool {
        self.old.contains(root)
    }

    /// Whether a root comes with the change, and was not there before.
    pub fn gains(&self, root: &str) -> bool {
        self.new.contains(root) && !self.old.contains(root)
    }
}

fn searchable<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let mut text = String::new();
    for line in lines.take(MAX_LINES) {
        text.extend(line.trim().split(['_', '-']).chain(["\n"]));
    }
    text.make_ascii_lowercase();
    text
}

/// The part of a word that its other forms have too: `retr` for `retry` and `retries`.
fn root(word: &str) -> String {
    let word = word.to_ascii_lowercase();
    let mut stems = ["ies", "ied", "ing", "ed", "es", "s", "e", "y"]
        .iter()
        .filter_map(|ending| word.strip_suffix(ending));
    let stem = stems
        .find(|stem| stem.len() > MIN_LETTERS || word.ends_with('s') && stem.len() == MIN_LETTERS);
    let stem = stem.unwrap_or(&word);
    stem[..stem.floor_char_boundary(ROOT_LETTERS)].to_owned()
}

/// The roots of the words of a text that carry a topic, each once.
pub fn roots(text: &str) -> Vec<String> {
    let telling = words(text).filter(|word| word.len() >= MIN_LETTERS && !is_filler(word));
    let mut roots: Vec<String> = telling.map(root).collect();
    roots.sort_unstable();
    roots.dedup();
    roots
}

pub fn is_filler(word: &str) -> bool {
    is_in_sorted(FILLERS, word)
}

/// Looks a word up, in any letter case, in a list that is sorted and in lower case.
pub fn is_in_sorted(list: &[&str], word: &str) -> bool {
    let lowered = || word.bytes().map(|byte| byte.to_ascii_lowercase());
    list.binary_search_by(|entry| entry.bytes().cmp(lowered()))
        .is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_is_sorted() {
        assert!(FILLERS.is_sorted());
    }

    #[test]
    fn forms_of_a_word_share_a_root() {
        assert_eq!(roots("the cached uploads"), roots("uploadCache"));
        assert_eq!(roots("retries keys"), roots("retry_key"));
    }
}
