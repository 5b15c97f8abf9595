//! Tells whether two versions of a file differ only as a formatter would make them differ.
//!
//! Each version is reduced to what its language gives a meaning. Where that is in doubt, as in a
//! language that we do not know, the difference counts.

use super::Side;
use super::language::{self, Trait};
use super::outline::indent;
use crate::message::fence::{Fences, Line};
use crate::path;

const PROSE: &[&str] = &["md", "mdx", "markdown", "rst", "adoc", "txt"];
/// What opens and closes a string of several lines.
const LONG_QUOTES: &[&str] = &["\"\"\"", "'''", "`"];
/// After one of these, a slash opens a regular expression and does not divide.
const BEFORE_PATTERN: &[u8] = b"(,=:[!&|?~";

/// Where white space between two characters changes the meaning.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Spacing {
    /// Only inside a word or an operator: `a+b` is `a + b`.
    Code,
    /// As in code, and before a selector: `a .b` is not `a.b`.
    Styles,
    /// Anywhere but beside one of these characters: `rm ./out` is not `rm . /out`.
    Words(&'static [u8]),
}

#[derive(Clone, Copy)]
struct Syntax {
    spacing: Spacing,
    /// What starts a comment that runs to the end of the line.
    comment: Option<&'static str>,
    /// Whether a line break outside brackets ends a statement.
    has_lines: bool,
    is_indented: bool,
    has_trailing_commas: bool,
    has_optional_semicolons: bool,
    /// Whether `'a'` means the same as `"a"`.
    has_two_quotes: bool,
    /// Whether only double quotes give a meaning to `\` and `#`.
    expands_double_quotes: bool,
}

const PLAIN: Syntax = Syntax {
    spacing: Spacing::Code,
    comment: None,
    has_lines: false,
    is_indented: false,
    has_trailing_commas: false,
    has_optional_semicolons: false,
    has_two_quotes: false,
    expands_double_quotes: false,
};

impl Syntax {
    fn of(path: &str) -> Option<Self> {
        if let Some(language) = language::of(path) {
            let has = |wanted| language.traits.contains(&wanted);
            let is_shell = has(Trait::Commands);
            return Some(Self {
                spacing: if is_shell {
                    Spacing::Words(b"|;")
                } else {
                    Spacing::Code
                },
                comment: Some(language.comment),
                has_lines: is_shell || has(Trait::Indented),
                is_indented: has(Trait::Indented),
                has_trailing_commas: !is_shell,
                has_optional_semicolons: has(Trait::LoosePunctuation),
                has_two_quotes: has(Trait::LoosePunctuation),
                expands_double_quotes: has(Trait::ExpandsDoubleQuotes),
            });
        }
        Some(match path::extension(path) {
            "json" | "jsonc" | "sql" => PLAIN,
            "toml" => Self {
                comment: Some("#"),
                has_trailing_commas: true,
                ..PLAIN
            },
            "css" | "scss" | "less" => Self {
                spacing: Spacing::Styles,
                has_two_quotes: true,
                ..PLAIN
            },
            "xml" | "html" => Self {
                spacing: Spacing::Words(b"<>"),
                ..PLAIN
            },
            "yml" | "yaml" => Self {
                spacing: Spacing::Words(b""),
                comment: Some("#"),
                has_lines: true,
                is_indented: true,
                ..PLAIN
            },
            _ => return None,
        })
    }
}

impl Spacing {
    fn matters_between(self, left: u8, right: u8) -> bool {
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
        match self {
            Self::Code => {
                let would_be_one_operator = left == right && b"+-&|".contains(&left);
                (is_word(left) && is_word(right)) || would_be_one_operator
            }
            Self::Styles => {
                let starts_selector = is_word(left) && b".#[:".contains(&right);
                starts_selector || Self::Code.matters_between(left, right)
            }
            Self::Words(separators) => !separators.contains(&left) && !separators.contains(&right),
        }
    }
}

/// Both versions of the lines that a diff shows.
#[derive(Default)]
pub struct Layout {
    old: String,
    new: String,
    /// The letters and digits that were added, less those that were deleted. No formatter changes
    /// them, so nearly every file is told apart by this alone.
    balance: i64,
}

impl Layout {
    pub fn see(&mut self, side: Side, line: &str) {
        let letters = || {
            let letters = line.bytes().filter(u8::is_ascii_alphanumeric);
            letters.map(i64::from).sum::<i64>()
        };
        match side {
            Side::Added => self.balance += letters(),
            Side::Deleted => self.balance -= letters(),
            Side::Both => {}
        }
        if side != Side::Added {
            self.old.extend([line, "\n"]);
        }
        if side != Side::Deleted {
            self.new.extend([line, "\n"]);
        }
    }

    pub fn is_same(&self, path: &str) -> bool {
        if self.balance != 0 {
            return false;
        }
        match Syntax::of(path) {
            Some(syntax) => meaning(&self.old, syntax) == meaning(&self.new, syntax),
            None if PROSE.contains(&path::extension(path)) => prose(&self.old) == prose(&self.new),
            None => filled_lines(&self.old).eq(filled_lines(&self.new)),
        }
    }
}

fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().map(str::trim_end);
    lines.filter(|line| !line.is_empty())
}

/// The words of a document, and the whole lines of its code blocks.
fn prose(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut fences = Fences::default();
    for line in text.lines() {
        if fences.read(line) == Line::Code {
            pieces.extend(filled_lines(line));
        } else {
            pieces.extend(line.split_whitespace());
        }
    }
    pieces
}

/// Code without the white space, the commas and the semicolons that mean nothing.
fn meaning(text: &str, syntax: Syntax) -> Vec<u8> {
    let mut reader = Reader {
        syntax,
        kept: Vec::new(),
        indents: Vec::new(),
        open_brackets: 0,
        string_end: None,
        is_continued: false,
    };
    text.lines().for_each(|line| reader.line(line));
    reader.kept
}

struct Reader<'a> {
    syntax: Syntax,
    kept: Vec<u8>,
    /// The indents of the open blocks.
    indents: Vec<usize>,
    open_brackets: usize,
    /// What will end the string of several lines that is open.
    string_end: Option<&'a str>,
    /// Whether the last line ended in a backslash.
    is_continued: bool,
}

impl<'a> Reader<'a> {
    fn line(&mut self, mut line: &'a str) {
        if let Some(end) = self.string_end {
            let Some((inside, rest)) = line.split_once(end) else {
                self.kept.extend(line.bytes().chain([b'\n']));
                return;
            };
            self.kept.extend(inside.bytes().chain(end.bytes()));
            (line, self.string_end) = (rest, None);
        } else if line.trim().is_empty() {
            return;
        } else if self.syntax.has_lines && self.open_brackets == 0 && !self.is_continued {
            self.start_statement(line);
        }
        let continued = line.strip_suffix('\\');
        self.is_continued = continued.is_some();
        self.code(continued.unwrap_or(line).trim_start());
        // A value on the line after `return` is not returned.
        if line.trim() == "return" {
            self.kept.push(b'\n');
        }
        if self.string_end.is_none() {
            self.string_end = here_document_end(line);
        }
    }

    /// Keeps how deep a statement is nested, whatever the width of a level.
    fn start_statement(&mut self, line: &str) {
        self.kept.push(b'\n');
        let is_comment = |mark| line.trim_start().starts_with(mark);
        if self.syntax.is_indented && !self.syntax.comment.is_some_and(is_comment) {
            self.indents.retain(|outer| *outer < indent(line));
            self.kept.extend(self.indents.iter().map(|_| b'\t'));
            self.indents.push(indent(line));
        }
    }

    fn code(&mut self, line: &'a str) {
        // `#define F (x)` is another macro than `#define F(x)`.
        let spacing = if line.starts_with("#define ") {
            Spacing::Words(b"")
        } else {
            self.syntax.spacing
        };
        // In `if (done);` the semicolon is the whole body.
        let may_have_empty_body = ["if", "for", "while"]
            .iter()
            .any(|word| line.starts_with(word) && line.trim_end().ends_with(");"));
        let (mut rest, mut follows_space) = (line, true);
        while let Some(character) = rest.chars().next() {
            let after = &rest[character.len_utf8()..];
            let is_spare_semicolon = character == ';'
                && self.syntax.has_optional_semicolons
                && !may_have_empty_body
                && after.trim().is_empty();
            if character.is_ascii_whitespace() || is_spare_semicolon {
                (rest, follows_space) = (after, true);
                continue;
            }
            let (first, last) = (rest.as_bytes()[0], self.last());
            // In code a line break may stand for a semicolon, so only a space on a line counts.
            let is_gap = rest.len() < line.len() || matches!(spacing, Spacing::Words(_));
            if follows_space && is_gap && spacing.matters_between(last, first) {
                self.kept.push(b' ');
            }
            if let Some(mark) = self.syntax.comment.filter(|mark| rest.starts_with(mark))
                && follows_space
            {
                self.kept.extend(mark.bytes());
                self.kept.extend(rest[mark.len()..].trim().bytes());
                self.kept.push(b'\n');
                return;
            }
            if let Some(after_string) = self.string(rest) {
                (rest, follows_space) = (after_string, false);
                continue;
            }
            self.bracket(first, follows_space);
            self.kept.extend(rest[..character.len_utf8()].bytes());
            (rest, follows_space) = (after, false);
        }
    }

    fn last(&self) -> u8 {
        self.kept.last().copied().unwrap_or(b'\n')
    }

    fn bracket(&mut self, byte: u8, follows_space: bool) {
        // A shell's braces and a YAML text's brackets hold whole statements.
        let joins_lines = self.syntax.spacing == Spacing::Code;
        if b"([{".contains(&byte) && joins_lines {
            self.open_brackets += 1;
        } else if b")]}".contains(&byte) {
            self.open_brackets = self.open_brackets.saturating_sub(1);
            // No formatter writes `(1,)`, which is a tuple where `(1)` is not.
            if self.last() == b',' && follows_space && self.syntax.has_trailing_commas {
                self.kept.pop();
            }
        }
    }

    /// Keeps the string or the regular expression that a text starts with, and returns what follows it.
    fn string(&mut self, text: &'a str) -> Option<&'a str> {
        if let Some(quote) = LONG_QUOTES.iter().find(|quote| text.starts_with(**quote)) {
            let rest = text[quote.len()..].split_once(quote).map(|(_, rest)| rest);
            self.string_end = rest.is_none().then_some(quote);
            let rest = rest.unwrap_or_default();
            self.kept.extend(text[..text.len() - rest.len()].bytes());
            return Some(rest);
        }
        let quote = text.as_bytes()[0];
        let opens_pattern = quote == b'/' && BEFORE_PATTERN.contains(&self.last());
        if !opens_pattern && !b"\"'".contains(&quote) {
            return None;
        }
        let mut is_escaped = false;
        let length = text.bytes().skip(1).position(|byte| {
            let closes = byte == quote && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            closes
        })?;
        let inside = &text[1..=length];
        let depends_on_quotes = self.syntax.expands_double_quotes && inside.contains(['\\', '#']);
        let is_either = quote == b'\'' && self.syntax.has_two_quotes && !depends_on_quotes;
        let mark = if is_either { b'"' } else { quote };
        self.kept.push(mark);
        self.kept.extend(inside.bytes().chain([mark]));
        Some(&text[length + 2..])
    }
}

/// The `END` of `<<END`, `<<~END` or `<<<'END'`.
fn here_document_end(line: &str) -> Option<&str> {
    let (_, rest) = line.split_once("<<")?;
    let rest = rest.trim_start_matches(['<', '-', '~', '\'', '"']);
    let length = rest.find(|c: char| !c.is_ascii_uppercase() && c != '_');
    Some(&rest[..length.unwrap_or(rest.len())]).filter(|name| name.len() > 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each case is a path, and the file before and after.
    #[track_caller]
    fn expect(is_formatting: bool, cases: &[[&str; 3]]) {
        for [path, old, new] in cases {
            let mut layout = Layout::default();
            old.lines().for_each(|line| layout.see(Side::Deleted, line));
            new.lines().for_each(|line| layout.see(Side::Added, line));
            assert_eq!(layout.is_same(path), is_formatting, "{path}: {new}");
        }
    }

    #[test]
    #[rustfmt::skip]
    fn what_a_formatter_does_is_formatting() {
        expect(true, &[
            ["a.js", "f(a+b,'c');", "f(\n  a + b,\n  \"c\",\n)"],
            ["a.rb", "puts 'done'", "puts \"done\""],
            ["a.py", "if a:\n  f(b,c)\nd()", "if a:\n    f(\n        b,\n        c,\n    )\nd()"],
            ["a.css", "a{color:red}", "a {\n  color: red\n}"],
            ["a.sh", "rm  a \\\n  b|cat", "rm a b | cat"],
            ["a.yml", "a:\n    b:  1", "a:\n  b: 1"],
            ["a.md", "One two\nthree.", "One two three."],
            ["Makefile", "all: \n\tcc a.c", "all:\n\tcc a.c\n"],
        ]);
    }

    #[test]
    #[rustfmt::skip]
    fn quotes_differ_where_the_language_reads_them_differently() {
        expect(false, &[
            ["a.rb", "puts '#{n}'", "puts \"#{n}\""],
            ["a.rb", "puts 'a\\n'", "puts \"a\\n\""],
            ["a.php", "echo '$n';", "echo \"$n\";"],
            ["a.sh", "echo '$n'", "echo \"$n\""],
            ["a.js", "f('${n}')", "f(`${n}`)"],
            ["a.py", "f(\"a 'b'\")", "f('a \"b\"')"],
            ["a.js", "s.split(/'a'/)", "s.split(/\"a\"/)"],
        ]);
    }

    #[test]
    #[rustfmt::skip]
    fn a_space_in_any_kind_of_string_matters() {
        expect(false, &[
            ["a.php", "join(', ', $a);", "join(',', $a);"],
            ["a.sql", "select ' ';", "select '';"],
            ["a.go", "s := `\na: 1\n`", "s := `\n  a: 1\n`"],
            ["a.py", "s = \"\"\"\na, b\n\"\"\"", "s = \"\"\"\na,b\n\"\"\""],
            ["a.rb", "s = <<~END\na, b\nEND", "s = <<~END\na,b\nEND"],
            ["a.js", "s.match(/a +b/)", "s.match(/a+b/)"],
            ["a.js", "f(\"\\\", a\")", "f(\"\\\",a\")"],
        ]);
    }

    #[test]
    #[rustfmt::skip]
    fn layout_that_is_syntax_matters() {
        expect(false, &[
            ["a.c", "return x;", "returnx;"],
            ["a.c", "a = b - -c;", "a = b--c;"],
            ["a.c", "#define F (x) x", "#define F(x) x"],
            ["a.js", "if (done);\nstop()", "if (done)\nstop()"],
            ["a.js", "// start()\nstop()", "// start() stop()"],
            ["a.js", "return\n(x)", "return (x)"],
            ["a.css", "a .b {}", "a.b {}"],
            ["a.py", "x = (1,)", "x = (1)"],
            ["a.py", "if a:\n  b()\n  c()", "if a:\n  b()\nc()"],
            ["a.yml", "a:\n  b: 1\nc: 2", "a:\n  b: 1\n  c: 2"],
            ["a.json", "[1, ]", "[1]"],
            ["a.sh", "rm -rf ./out", "rm -rf . /out"],
            ["a.sh", "rm a\nb", "rm a b"],
            ["a.md", "Needs >= 1.5 GB", "Needs <= 15 GB"],
            ["Makefile", "all:\n    cc a.c", "all:\n\tcc a.c"],
        ]);
    }
}
