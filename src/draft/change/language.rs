//! The one table of programming languages. `symbol` reads a line by a language's row.

use crate::path;

#[derive(Debug)]
pub struct Language {
    pub extensions: &'static [&'static str],
    /// What starts a line comment.
    pub comment: &'static str,
    /// What opens and closes a block comment or docstring.
    pub block: Option<(&'static str, &'static str)>,
    /// The keywords that come before the name of a function, a type and a constant.
    pub functions: &'static [&'static str],
    pub types: &'static [&'static str],
    pub constants: &'static [&'static str],
    /// The keywords of blocks that extend or group what is declared elsewhere.
    pub groups: &'static [&'static str],
    /// How functions are declared without a keyword.
    pub forms: &'static [Form],
    /// The words that start an import.
    pub imports: &'static [&'static str],
    pub visibility: Visibility,
    pub traits: &'static [Trait],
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

/// What makes a name visible outside its file or package.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// A keyword such as `pub`, `export` or `public`.
    Keyword,
    /// A capital first letter.
    Capital,
    /// Every name is, unless it is marked as private or starts with `_`.
    Open,
}

/// A way in which a language differs from most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    /// Formatters swap its quotes, and add or drop its semicolons.
    LoosePunctuation,
    /// Escapes and interpolation work only between double quotes.
    ExpandsDoubleQuotes,
    /// Indentation is syntax.
    Indented,
    /// Its lines are commands, in which a space starts another argument.
    Commands,
    /// A field's or parameter's name comes before its type, with no colon between them.
    NameBeforeType,
    /// A type's keyword also stands where the type is only used, as in `struct tm *now`.
    TaggedTypes,
    /// A method of a public type is public too, unless it is marked otherwise.
    PublicMembers,
}

const C_LIKE: Language = Language {
    extensions: &[],
    comment: "//",
    block: Some(("/*", "*/")),
    functions: &[],
    types: &["class", "interface", "enum"],
    constants: &[],
    groups: &[],
    forms: &[],
    imports: &["import", "package"],
    visibility: Visibility::Keyword,
    traits: &[],
};

const SCRIPT: Language = Language {
    comment: "#",
    block: None,
    types: &[],
    imports: &[],
    visibility: Visibility::Open,
    ..C_LIKE
};

#[rustfmt::skip]
const LANGUAGES: &[Language] = &[
    Language {
        extensions: &["rs"], functions: &["fn", "macro_rules"],
        types: &["struct", "enum", "trait", "type", "union"], constants: &["const", "static"],
        groups: &["impl", "mod"], imports: &["use"], ..C_LIKE
    },
    Language {
        extensions: &["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "vue", "svelte"],
        functions: &["function"], types: &["class", "interface", "enum", "type"],
        constants: &["const"], groups: &["namespace"], forms: &[Form::Assigned, Form::Bare],
        traits: &[Trait::LoosePunctuation, Trait::PublicMembers], ..C_LIKE
    },
    Language {
        extensions: &["py", "pyi"], block: Some(("\"\"\"", "\"\"\"")), functions: &["def"],
        types: &["class"], imports: &["import", "from"],
        traits: &[Trait::LoosePunctuation, Trait::Indented], ..SCRIPT
    },
    Language {
        extensions: &["go"], functions: &["func"], types: &["type"], constants: &["const", "var"],
        visibility: Visibility::Capital, traits: &[Trait::NameBeforeType], ..C_LIKE
    },
    Language {
        extensions: &["java"], types: &["class", "interface", "enum", "record"],
        forms: &[Form::Typed], ..C_LIKE
    },
    Language {
        extensions: &["kt", "kts"], functions: &["fun"],
        types: &["class", "interface", "object", "typealias"], constants: &["val"],
        visibility: Visibility::Open, ..C_LIKE
    },
    Language {
        extensions: &["cs"], types: &["class", "interface", "enum", "record", "struct"],
        forms: &[Form::Typed], imports: &["using"], ..C_LIKE
    },
    Language {
        extensions: &["c", "h", "cc", "cpp", "cxx", "hh", "hpp", "hxx"],
        types: &["class", "struct", "enum", "union"], constants: &["#define"],
        forms: &[Form::Typed], imports: &["#include", "using"], traits: &[Trait::TaggedTypes],
        ..C_LIKE
    },
    Language {
        extensions: &["rb", "rake"], functions: &["def"], types: &["class"], groups: &["module"],
        imports: &["require", "require_relative"],
        traits: &[Trait::LoosePunctuation, Trait::ExpandsDoubleQuotes], ..SCRIPT
    },
    Language {
        extensions: &["php"], functions: &["function"],
        types: &["class", "interface", "trait", "enum"], constants: &["const"],
        imports: &["use", "namespace"], visibility: Visibility::Open,
        ..C_LIKE
    },
    Language {
        extensions: &["swift"], functions: &["func"],
        types: &["class", "struct", "enum", "protocol", "actor", "typealias"],
        constants: &["let"], groups: &["extension"], ..C_LIKE
    },
    Language {
        extensions: &["dart"], types: &["class", "enum", "mixin", "typedef"],
        groups: &["extension"], forms: &[Form::Typed], imports: &["import", "export", "part"],
        visibility: Visibility::Open, traits: &[Trait::LoosePunctuation], ..C_LIKE
    },
    Language {
        extensions: &["lua"], comment: "--", block: Some(("--[[", "]]")),
        functions: &["function"], forms: &[Form::Assigned],
        traits: &[Trait::LoosePunctuation], ..SCRIPT
    },
    Language {
        extensions: &["sh", "bash", "zsh", "fish", "bats", "ps1"], functions: &["function"],
        forms: &[Form::Bare], imports: &["source"], visibility: Visibility::Keyword,
        traits: &[Trait::Commands], ..SCRIPT
    },
];

/// Whether a file is in a language with this trait.
pub fn has(path: &str, wanted: Trait) -> bool {
    of(path).is_some_and(|language| language.traits.contains(&wanted))
}

pub fn of(path: &str) -> Option<&'static Language> {
    let extension = path::extension(path);
    LANGUAGES
        .iter()
        .find(|language| language.extensions.contains(&extension))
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
        !word.is_empty() && self.imports.contains(&word) && !line.contains('=')
    }
}
