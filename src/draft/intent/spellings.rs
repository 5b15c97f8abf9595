//! How the changed code writes the names that a branch's name can only give as words.

use std::collections::{HashMap, HashSet};

use crate::change::Class;
use crate::change::symbol::{Kind, Symbol};
use crate::draft::facts::{Facts, Line};
use crate::draft::features::{Key, key};
use crate::draft::text::{is_identifier, setting, tokens, words};

const MAX_LINES: usize = 400;
/// People shorten these in a branch's name, and write them out in a subject.
#[rustfmt::skip]
const ABBREVIATIONS: &[(&str, &str)] = &[
    ("authn", "authentication"), ("authz", "authorization"), ("btn", "button"), ("cfg", "config"),
    ("chars", "characters"), ("err", "error"), ("errs", "errors"), ("exts", "extensions"),
    ("msg", "message"), ("msgs", "messages"), ("perms", "permissions"), ("val", "value"),
];

fn written_out(word: &str) -> &str {
    let found = ABBREVIATIONS.iter().find(|(short, _)| *short == word);
    found.map_or(word, |(_, long)| long)
}

/// A type, a component or a local name reads better as words.
fn is_written_as_code(symbol: &Symbol, line: &Line, facts: &Facts) -> bool {
    match symbol.kind {
        Kind::Function => {
            let is_new = || {
                facts
                    .new_symbols
                    .iter()
                    .any(|found| found.symbol.name == symbol.name)
            };
            let may_be_component = line.file.path.ends_with("sx");
            !(symbol.name.starts_with(char::is_uppercase) && (may_be_component || is_new()))
        }
        Kind::Constant => line.within.function.is_none(),
        Kind::Type | Kind::Group => false,
    }
}

pub struct Spellings<'a> {
    /// Compound names by their letters alone, each with whether it is declared or changed here.
    names: HashMap<Key, (&'a str, bool)>,
    pairs: HashSet<Key>,
}

impl<'a> Spellings<'a> {
    pub fn of(facts: &Facts<'a>) -> Self {
        let mut spellings = Self {
            names: HashMap::new(),
            pairs: HashSet::new(),
        };
        for line in facts.code().take(MAX_LINES) {
            let symbols = line
                .symbols()
                .filter(|symbol| is_written_as_code(symbol, line, facts));
            symbols.for_each(|symbol| spellings.add(symbol.name, true));
            tokens(line.text)
                .filter(|token| is_identifier(token))
                .for_each(|name| spellings.add(name, false));
        }
        let settings = facts
            .files_of(Class::Config)
            .into_iter()
            .flat_map(|file| file.added_lines());
        settings
            .take(MAX_LINES)
            .filter_map(setting)
            .for_each(|(name, _)| spellings.add(name, true));
        let paths = facts
            .files
            .iter()
            .take(MAX_LINES)
            .flat_map(|file| file.path.split(['/', '.']));
        paths.for_each(|name| spellings.add_pairs(name));
        spellings
    }

    fn add(&mut self, name: &'a str, is_main: bool) {
        if words(name).nth(1).is_none() {
            return;
        }
        self.add_pairs(name);
        let known = self
            .names
            .entry(key("", &name.replace(['_', '-'], "")))
            .or_insert((name, is_main));
        if is_main {
            *known = (name, true);
        }
    }

    fn add_pairs(&mut self, name: &str) {
        self.pairs.extend(
            words(name)
                .zip(words(name).skip(1))
                .map(|(first, second)| key("", &format!("{first} {second}"))),
        );
    }

    /// Whether these words are the name of something that is declared or changed here.
    pub fn is_changed(&self, words: &[String]) -> bool {
        self.names
            .get(&key("", &words.concat()))
            .is_some_and(|(_, is_main)| *is_main)
    }

    /// Whether two words stand side by side in a name.
    pub fn is_joined(&self, first: &str, second: &str) -> bool {
        self.pairs.contains(&key("", &format!("{first} {second}")))
    }

    /// `parse header crash` becomes `parseHeader crash` where that function changes.
    pub fn restore(&self, mut words: &[String]) -> String {
        let mut restored = Vec::new();
        while let Some(first) = words.first() {
            let named = |length: usize| {
                let (name, is_main) = self.names.get(&key("", &words[..length].concat()))?;
                // Several words read better as they are, unless they are the very thing that changes.
                (length == 1 || *is_main).then_some((*name, length))
            };
            let (text, length) = (1..=words.len())
                .rev()
                .find_map(named)
                .unwrap_or((written_out(first), 1));
            restored.push(text);
            words = &words[length..];
        }
        restored.join(" ")
    }
}
