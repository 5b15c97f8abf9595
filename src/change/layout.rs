//! Tells whether two versions of a file differ only as a formatter would make them differ.

use std::hash::{DefaultHasher, Hasher};

use super::{Side, language};

/// A reflow never leaves the two versions out of step for this many lines that both have.
const PATIENCE: usize = 30;

pub struct Layout {
    old: Essence,
    new: Essence,
    loose_punctuation: bool,
    lines_out_of_step: usize,
}

impl Layout {
    pub fn new(path: &str) -> Self {
        let loose_punctuation =
            language::of(path).is_some_and(|language| language.loose_punctuation);
        Self {
            old: Essence::default(),
            new: Essence::default(),
            loose_punctuation,
            lines_out_of_step: 0,
        }
    }

    pub fn see(&mut self, side: Side, line: &str) {
        match side {
            _ if self.lines_out_of_step > PATIENCE => {}
            Side::Deleted => self.old.see(line, self.loose_punctuation),
            Side::Added => self.new.see(line, self.loose_punctuation),
            Side::Both if self.is_same() => self.lines_out_of_step = 0,
            Side::Both => {
                self.lines_out_of_step += 1;
                self.old.see(line, self.loose_punctuation);
                self.new.see(line, self.loose_punctuation);
            }
        }
    }

    pub fn is_same(&self) -> bool {
        self.old.held_comma == self.new.held_comma
            && self.old.hash.finish() == self.new.hash.finish()
    }
}

/// A digest of text without the white space outside its strings, and without trailing commas.
#[derive(Default)]
struct Essence {
    hash: DefaultHasher,
    held_comma: bool,
    kept: Vec<u8>,
}

impl Essence {
    fn see(&mut self, line: &str, loose_punctuation: bool) {
        let line = line.trim();
        let line = if loose_punctuation {
            line.trim_end_matches(';')
        } else {
            line
        }
        .as_bytes();
        let mut quote = None;
        self.kept.clear();
        for (at, &byte) in line.iter().enumerate() {
            if quote.is_none() {
                if byte.is_ascii_whitespace() {
                    continue;
                }
                if std::mem::replace(&mut self.held_comma, byte == b',') && !b")]}".contains(&byte)
                {
                    self.kept.push(b',');
                }
                if byte == b',' {
                    continue;
                }
            }
            let is_quote = byte == b'"' || (loose_punctuation && matches!(byte, b'\'' | b'`'));
            if quote == Some(byte) {
                quote = None;
            } else if is_quote && quote.is_none() && line[at + 1..].contains(&byte) {
                quote = Some(byte);
            }
            self.kept.push(if is_quote && byte == b'\'' {
                b'"'
            } else {
                byte
            });
        }
        self.hash.write(&self.kept);
    }
}
