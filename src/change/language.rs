//! The one table of programming languages. To add a language, add a row.

use super::{listed, path};

/// Lists are of words with one space between them.
#[derive(Debug)]
pub struct Language {
    pub extensions: &'static str,
    /// What starts a line comment.
    pub comment: &'static str,
    /// What opens and closes a block comment or docstring.
    pub block: Option<(&'static str, &'static str)>,
    /// The keywords that come before the name of a function, a type and a constant.
    pub functions: &'static str,
    pub types: &'static str,
    pub constants: &'static str,
    /// The keywords of blocks that extend or group what is declared elsewhere.
    pub groups: &'static str,
    /// How functions are declared without a keyword.
    pub forms: &'static [Form],
    /// The words that start an import.
    pub imports: &'static str,
    /// Whether formatters swap its quotes and add or drop its semicolons.
    pub loose_punctuation: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `int name(…) {`
    Typed,
    /// `name(…) {`
    Bare,
    /// `name = function(…)` and `const name = (…) =>`
    Assigned,
}

const C_LIKE: Language = Language {
    extensions: "",
    comment: "//",
    block: Some(("/*", "*/")),
    functions: "",
    types: "class interface enum",
    constants: "",
    groups: "",
    forms: &[],
    imports: "import package",
    loose_punctuation: false,
};

const SCRIPT: Language = Language {
    comment: "#",
    block: None,
    types: "",
    imports: "",
    ..C_LIKE
};

#[rustfmt::skip]
const LANGUAGES: &[Language] = &[
    Language { extensions: "rs", functions: "fn macro_rules", types: "struct enum trait type union",
        constants: "const static", groups: "impl mod", imports: "use", ..C_LIKE },
    Language { extensions: "ts tsx mts cts js jsx mjs cjs vue svelte", functions: "function",
        types: "class interface enum type", constants: "const", groups: "namespace",
        forms: &[Form::Assigned, Form::Bare], loose_punctuation: true, ..C_LIKE },
    Language { extensions: "py pyi", block: Some(("\"\"\"", "\"\"\"")), functions: "def", types: "class",
        imports: "import from", loose_punctuation: true, ..SCRIPT },
    Language { extensions: "go", functions: "func", types: "type", constants: "const var", ..C_LIKE },
    Language { extensions: "java", types: "class interface enum record", forms: &[Form::Typed], ..C_LIKE },
    Language { extensions: "kt kts", functions: "fun", types: "class interface object typealias", constants: "val",
        ..C_LIKE },
    Language { extensions: "cs", types: "class interface enum record struct", forms: &[Form::Typed],
        imports: "using", ..C_LIKE },
    Language { extensions: "c h cc cpp cxx hh hpp hxx", types: "class struct enum union", constants: "#define",
        forms: &[Form::Typed], imports: "#include using", ..C_LIKE },
    Language { extensions: "rb rake", functions: "def", types: "class", groups: "module",
        imports: "require require_relative", loose_punctuation: true, ..SCRIPT },
    Language { extensions: "php", functions: "function", types: "class interface trait enum", constants: "const",
        imports: "use namespace", ..C_LIKE },
    Language { extensions: "swift", functions: "func", types: "class struct enum protocol actor typealias",
        constants: "let", groups: "extension", ..C_LIKE },
    Language { extensions: "dart", types: "class enum mixin typedef", groups: "extension", forms: &[Form::Typed],
        imports: "import export part", loose_punctuation: true, ..C_LIKE },
    Language { extensions: "lua", comment: "--", block: Some(("--[[", "]]")), functions: "function",
        forms: &[Form::Assigned], loose_punctuation: true, ..SCRIPT },
    Language { extensions: "sh bash zsh fish bats ps1", functions: "function", forms: &[Form::Bare], imports: "source",
        ..SCRIPT },
];

pub fn of(path: &str) -> Option<&'static Language> {
    let extension = path::extension(path);
    LANGUAGES
        .iter()
        .find(|language| listed(language.extensions, extension))
}

impl Language {
    /// The words of a line that holds nothing but a comment.
    pub fn comment_text<'a>(&self, line: &'a str) -> Option<&'a str> {
        let line = line.trim();
        let is_starred =
            self.comment == "//" && (line == "*" || line.starts_with("* ") || line == "*/");
        let opens_block = self.block.is_some_and(|(open, close)| {
            line.strip_prefix(open).is_some_and(|rest| {
                rest.find(close)
                    .is_none_or(|at| at + close.len() == rest.len())
            })
        });
        let is_comment = line.starts_with(self.comment) && !line.starts_with("#!");
        let marks = ['/', '*', '#', '-', '!', '"', ' '];
        (is_comment || is_starred || opens_block).then(|| {
            let text = line.trim_start_matches(marks);
            self.block
                .and_then(|(_, close)| text.strip_suffix(close))
                .unwrap_or(text)
                .trim()
        })
    }

    /// Whether a block comment is open after a line, given the line above and whether one was open there.
    pub fn block_open_after(&self, line: &str, above: &str, was_open: bool) -> bool {
        let Some((open, close)) = self.block else {
            return false;
        };
        if was_open {
            return !line.contains(close);
        }
        // Where one mark both opens and closes, it may be ending a string that began in mid-line.
        let may_open = open != close
            || line.trim() != open
            || above.is_empty()
            || above.trim_end().ends_with(':');
        may_open
            && line
                .trim_start()
                .strip_prefix(open)
                .is_some_and(|rest| !rest.contains(close))
    }

    pub fn is_import(&self, line: &str) -> bool {
        let line = line.trim_start();
        let word = line
            .strip_prefix("pub ")
            .unwrap_or(line)
            .split(' ')
            .next()
            .unwrap_or("");
        !word.is_empty() && listed(self.imports, word) && !line.contains('=')
    }
}
