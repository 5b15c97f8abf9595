//! Tells whether two versions of a file differ only as a formatter would make them differ.

use std::hash::{DefaultHasher, Hasher};

use super::language::{self, Trait};
use super::{Side, path};

/// A reflow never leaves the two versions out of step for this many lines that both have.
const PATIENCE: usize = 30;
/// Data files in which white space outside a string means as little as it does in code.
const FREE_FORM: &[&str] = &["json", "jsonc", "toml", "xml", "html", "sql"];
const STYLE_SHEETS: &[&str] = &["css", "scss", "less"];

/// Where a space between two characters changes the meaning.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Spacing {
    /// Only inside a word or an operator: `a+b` is `a + b`.
    Code,
    /// As in code, and before a selector: `a .b` is not `a.b`.
    Styles,
    /// Anywhere but beside a separator: `rm ./out` is not `rm . /out`.
    Text,
    /// As in text, and a line break ends a command.
    Commands,
}

#[derive(Clone, Copy)]
struct Syntax {
    spacing: Spacing,
    has_loose_punctuation: bool,
}

pub struct Layout {
    old: LayoutFreeHash,
    new: LayoutFreeHash,
    syntax: Syntax,
    lines_out_of_step: usize,
}

impl Layout {
    pub fn new(path: &str) -> Self {
        let spacing = if language::has(path, Trait::Commands) {
            Spacing::Commands
        } else if STYLE_SHEETS.contains(&path::extension(path)) {
            Spacing::Styles
        } else if language::of(path).is_some() || FREE_FORM.contains(&path::extension(path)) {
            Spacing::Code
        } else {
            Spacing::Text
        };
        Self {
            old: LayoutFreeHash::default(),
            new: LayoutFreeHash::default(),
            syntax: Syntax {
                spacing,
                has_loose_punctuation: language::has(path, Trait::LoosePunctuation),
            },
            lines_out_of_step: 0,
        }
    }

    pub fn see(&mut self, side: Side, line: &str) {
        match side {
            _ if self.lines_out_of_step > PATIENCE => {}
            Side::Deleted => self.old.see(line, self.syntax),
            Side::Added => self.new.see(line, self.syntax),
            Side::Both if self.is_same() => {
                self.lines_out_of_step = 0;
                // Both versions go on from this line, whatever each of them ended with.
                self.old.last = line.trim_end().bytes().last().unwrap_or(b',');
                self.new.last = self.old.last;
            }
            Side::Both => {
                self.lines_out_of_step += 1;
                self.old.see(line, self.syntax);
                self.new.see(line, self.syntax);
            }
        }
    }

    pub fn is_same(&self) -> bool {
        self.old.held_comma == self.new.held_comma
            && self.old.hash.finish() == self.new.hash.finish()
    }
}

impl Spacing {
    fn matters_between(self, left: u8, right: u8) -> bool {
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
        let separators: &[u8] = match self {
            Self::Code => {
                let would_be_one_operator = left == right && b"+-&|".contains(&left);
                return (is_word(left) && is_word(right)) || would_be_one_operator;
            }
            Self::Styles => {
                let starts_selector = is_word(left) && b".#[".contains(&right);
                return starts_selector || Self::Code.matters_between(left, right);
            }
            Self::Text => b"\0,|[]{}=",
            Self::Commands => b"\0\n|;{",
        };
        !separators.contains(&left) && !separators.contains(&right)
    }
}

/// A digest of text without trailing commas, and without the white space that means nothing.
#[derive(Default)]
struct LayoutFreeHash {
    hash: DefaultHasher,
    /// A comma waits for the next character, since it is dropped before a closing bracket.
    held_comma: bool,
    /// The last character that was not white space.
    last: u8,
    kept: Vec<u8>,
}

impl LayoutFreeHash {
    fn see(&mut self, line: &str, mut syntax: Syntax) {
        let mut line = line.trim();
        // `#define F (x)` is another macro than `#define F(x)`.
        if line.starts_with("#define ") {
            syntax.spacing = Spacing::Text;
        }
        if syntax.has_loose_punctuation {
            line = line.trim_end_matches(';');
        }
        let mut ends_command = syntax.spacing == Spacing::Commands && !line.is_empty();
        if ends_command && let Some(start) = line.strip_suffix('\\') {
            (line, ends_command) = (start, false);
        }
        self.kept.clear();
        self.keep(line.as_bytes(), syntax);
        if ends_command {
            self.kept.push(b'\n');
            self.last = b'\n';
        }
        self.hash.write(&self.kept);
    }

    fn keep(&mut self, line: &[u8], syntax: Syntax) {
        let mut open_quote = None;
        let mut follows_space = true;
        for (at, &byte) in line.iter().enumerate() {
            if open_quote.is_none() {
                if byte.is_ascii_whitespace() {
                    follows_space = true;
                    continue;
                }
                // No formatter writes `(1,)`, which is a tuple where `(1)` is not.
                let makes_tuple = byte == b')' && !follows_space;
                if self.held_comma && (makes_tuple || !b")]}".contains(&byte)) {
                    self.kept.push(b',');
                }
                // In code a line break may stand for a semicolon, so only a space on a line counts.
                let counts = follows_space
                    && (at > 0 || !matches!(syntax.spacing, Spacing::Code | Spacing::Styles));
                if counts && syntax.spacing.matters_between(self.last, byte) {
                    self.kept.push(b' ');
                }
                (self.held_comma, self.last, follows_space) = (byte == b',', byte, false);
                if self.held_comma {
                    continue;
                }
            }
            let is_loose_quote = syntax.has_loose_punctuation && matches!(byte, b'\'' | b'`');
            let is_quote = byte == b'"' || is_loose_quote;
            if open_quote == Some(byte) {
                open_quote = None;
            } else if is_quote && open_quote.is_none() && line[at + 1..].contains(&byte) {
                open_quote = Some(byte);
            }
            let is_apostrophe = is_loose_quote && byte == b'\'';
            self.kept.push(if is_apostrophe { b'"' } else { byte });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_formatting(path: &str, old: &str, new: &str) -> bool {
        let mut layout = Layout::new(path);
        old.lines().for_each(|line| layout.see(Side::Deleted, line));
        new.lines().for_each(|line| layout.see(Side::Added, line));
        layout.is_same()
    }

    #[test]
    fn code_may_be_spaced_and_wrapped_freely() {
        assert!(is_formatting(
            "a.js",
            "f(a+b,'c');",
            "f(\n  a + b,\n  \"c\",\n)"
        ));
    }

    #[test]
    fn a_space_inside_a_word_or_an_operator_matters() {
        assert!(!is_formatting("a.c", "return x;", "returnx;"));
        assert!(!is_formatting("a.c", "a = b - -c;", "a = b--c;"));
    }

    #[test]
    fn a_selector_a_tuple_and_a_macro_change_their_meaning() {
        assert!(!is_formatting("a.css", "a .b {}", "a.b {}"));
        assert!(is_formatting(
            "a.css",
            "a{color:red}",
            "a {\n  color: red\n}"
        ));
        assert!(!is_formatting("a.py", "x = (1,)", "x = (1)"));
        assert!(!is_formatting("a.c", "#define F (x) x", "#define F(x) x"));
    }

    #[test]
    fn a_space_in_a_command_matters() {
        for path in ["clean.sh", "Makefile", "ci.yml"] {
            assert!(!is_formatting(
                path,
                "rm -rf ./out/old",
                "rm -rf . /out/old"
            ));
            assert!(is_formatting(
                path,
                "rm  -rf ./out|cat",
                "  rm -rf ./out | cat"
            ));
        }
        assert!(!is_formatting("clean.sh", "rm a\nb", "rm a b"));
        assert!(is_formatting("clean.sh", "rm a \\\n  b", "rm a b"));
    }
}
