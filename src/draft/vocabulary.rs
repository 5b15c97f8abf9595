//! Which words a change is about: those that recur in its new names, tests, comments and documents.

use super::facts::Facts;
use super::features::{Key, KeyMap, key};
use super::text::{is_identifier, words};
use crate::change::{Class, File, Hunk};

/// Words are compared by this many letters, so that `cached` meets `cache`.
const ROOT_LETTERS: usize = 5;
/// How many lines of each source are read.
const MAX_LINES: usize = 400;
const MAX_FILES: usize = 30;

/// Words of programming languages and of their everyday libraries, which tell a reader nothing.
#[rustfmt::skip]
const COMMON: &[&str] = &[
    "and", "any", "append", "args", "array", "assert", "async", "await", "bool", "boolean", "break",
    "called", "case", "catch", "class", "clone", "collect", "config", "const", "contains",
    "context", "continue", "count", "ctx", "data", "def", "default", "dict", "each", "elif", "else",
    "elseif", "empty", "end", "ends", "endswith", "enum", "equal", "err", "error", "errorf",
    "except", "exists", "expect", "false", "filter", "final", "finally", "first", "fmt", "for",
    "foreach", "format", "from", "fun", "func", "function", "get", "has", "impl", "import",
    "includes", "index", "instanceof", "int", "interface", "into", "isinstance", "isset", "item",
    "items", "iter", "join", "key", "keys", "last", "len", "length", "let", "list", "local",
    "lossy", "make", "map", "match", "method", "mut", "name", "new", "nil", "none", "not", "null",
    "number", "object", "option", "optional", "options", "opts", "override", "owned", "private",
    "protected", "pub", "public", "push", "raise", "range", "readonly", "ref", "result", "return",
    "same", "self", "set", "some", "sprintf", "starts", "startswith", "static", "str", "string",
    "strings", "struct", "super", "switch", "then", "this", "throw", "times", "true", "try", "type",
    "typeof", "undefined", "unknown", "unwrap", "use", "using", "val", "value", "values", "var",
    "vec", "void", "while", "with", "yield",
];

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
/// A shorter word, such as `i` or `fs`, tells a reader nothing.
const MIN_TELLING_LETTERS: usize = 3;

/// Where in a change a word occurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Path,
    NewSymbol,
    TestName,
    Comment,
    Document,
    NewCode,
    /// On a deleted line, or on one that encloses a change.
    OldCode,
    /// In the task's title or the branch's name.
    Intent,
}

impl Source {
    #[rustfmt::skip]
    pub const ALL: [Self; 8] = [
        Self::Path, Self::NewSymbol, Self::TestName, Self::Comment, Self::Document, Self::NewCode,
        Self::OldCode, Self::Intent,
    ];

    fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// For each root of a word, one bit for each `Source` that has it.
#[derive(Debug, Default)]
pub struct Vocabulary(KeyMap<u8>);

impl Vocabulary {
    pub fn of(facts: &Facts) -> Self {
        let mut vocabulary = Self::default();
        let files = &facts.files[..facts.files.len().min(MAX_FILES)];
        let is_text = |file: &&&File| matches!(file.class, Class::Doc | Class::Changelog);
        let is_data = |file: &&&File| file.rank() > 1 && !is_text(file) && !file.is_code();
        let comments = facts.added.iter().filter(|line| !line.within.is_test);
        vocabulary.add(Source::Path, files.iter().map(|file| file.path.as_str()));
        vocabulary.add(
            Source::NewSymbol,
            facts.new_symbols.iter().map(|found| found.symbol.name),
        );
        vocabulary.add(
            Source::TestName,
            facts.new_cases.iter().map(|case| case.name.as_str()),
        );
        vocabulary.add(Source::Comment, comments.filter_map(|line| line.comment));
        vocabulary.add(
            Source::Document,
            files
                .iter()
                .filter(is_text)
                .flat_map(|file| file.added_lines()),
        );
        vocabulary.add(Source::NewCode, facts.new_code.iter().map(|line| line.text));
        vocabulary.add(
            Source::NewCode,
            files
                .iter()
                .filter(is_data)
                .flat_map(|file| file.added_lines()),
        );
        let telling = || files.iter().filter(|file| file.rank() > 0);
        let hunks = || telling().flat_map(|file| &file.hunks);
        vocabulary.add(
            Source::OldCode,
            telling().flat_map(|file| file.deleted_lines()),
        );
        vocabulary.add(
            Source::OldCode,
            hunks()
                .flat_map(|hunk: &Hunk| &hunk.parents)
                .map(String::as_str),
        );
        vocabulary
    }

    pub fn add<'a>(&mut self, source: Source, texts: impl IntoIterator<Item = &'a str>) {
        for word in texts.into_iter().take(MAX_LINES).flat_map(words) {
            *self.0.entry(root(word)).or_default() |= source.bit();
        }
    }

    pub fn has(&self, root: Key, source: Source) -> bool {
        self.0
            .get(&root)
            .is_some_and(|bits| bits & source.bit() != 0)
    }

    /// How many of the change's own sources have a word.
    pub fn sources_with(&self, root: Key) -> u32 {
        let bits = self.0.get(&root).copied().unwrap_or(0);
        (bits & !Source::Intent.bit()).count_ones()
    }

    /// Whether the new code or its comments have a word.
    pub fn is_written(&self, root: Key) -> bool {
        self.has(root, Source::NewCode) || self.has(root, Source::Comment)
    }

    /// Whether the new code has a word that the old code did not.
    pub fn is_gained(&self, root: Key) -> bool {
        self.is_written(root) && !self.has(root, Source::OldCode)
    }
}

fn root(word: &str) -> Key {
    // `retries` and `retried` have to meet `retry`.
    if let Some(stem) = word.strip_suffix("ies").or(word.strip_suffix("ied"))
        && stem.len() < ROOT_LETTERS
    {
        return key("", &format!("{stem}y"));
    }
    let singular = word
        .strip_suffix('s')
        .filter(|rest| rest.len() > 2)
        .unwrap_or(word);
    key("", &singular[..singular.floor_char_boundary(ROOT_LETTERS)])
}

/// The roots of the words of a text that carry a topic, each once.
pub fn roots(text: &str) -> Vec<Key> {
    let mut roots: Vec<Key> = words(text)
        .filter(|word| !is_filler(word))
        .map(root)
        .collect();
    roots.sort_unstable();
    roots.dedup();
    roots
}

/// The share of some roots that pass a test; 0 if there are none.
pub fn share(roots: &[Key], test: impl Fn(Key) -> bool) -> f32 {
    roots.iter().filter(|root| test(**root)).count() as f32 / roots.len().max(1) as f32
}

pub fn is_filler(word: &str) -> bool {
    is_in_sorted(FILLERS, word)
}

pub fn is_common(word: &str) -> bool {
    word.len() < MIN_TELLING_LETTERS || is_in_sorted(COMMON, word)
}

/// Whether a token is a name that says something of this program: `retry_count`, but not `len`.
pub fn is_telling(token: &str) -> bool {
    const MAX_BYTES: usize = 40;
    is_identifier(token) && token.len() <= MAX_BYTES && !words(token).all(is_common)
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
    fn the_lists_are_sorted() {
        assert!(COMMON.is_sorted() && FILLERS.is_sorted());
    }

    #[test]
    fn forms_of_a_word_share_a_root() {
        assert_eq!(roots("the cached uploads"), roots("uploadCache"));
    }

    #[test]
    fn a_languages_own_words_tell_nothing() {
        assert!(is_telling("retry_count"));
        assert!(!is_telling("to_string"));
    }
}
