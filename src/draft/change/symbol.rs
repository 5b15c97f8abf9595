//! Finds what one line of code declares, without parsing the file.

use super::language::{Form, Language, Trait, Visibility};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Group,
    Constant,
    Function,
    Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol<'a> {
    pub name: &'a str,
    pub kind: Kind,
    /// Whether it is visible outside its file.
    pub exported: bool,
}

#[rustfmt::skip]
const MODIFIERS: &[&str] = &[
    "pub", "pub(crate)", "pub(super)", "export", "default", "declare", "public", "private",
    "protected", "internal", "fileprivate", "open", "static", "final", "abstract", "sealed",
    "override", "virtual", "async", "suspend", "inline", "unsafe", "extern", "\"C\"", "local",
    "readonly", "partial", "data", "value", "operator", "infix", "mutating", "synchronized",
    "typedef", "constexpr", "explicit", "factory", "get", "set", "annotation", "companion",
];

const PUBLIC_MARKS: &[&str] = &["pub", "export", "public", "open"];
const PRIVATE_MARKS: &[&str] = &["private", "protected", "internal", "local"];

/// Words that can stand where a function's name or return type would, in a statement.
#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "if", "else", "elif", "for", "foreach", "while", "do", "switch", "case", "catch", "try",
    "return", "throw", "new", "await", "yield", "delete", "using", "lock", "assert", "sizeof",
    "typeof", "goto", "function", "super", "this", "with", "when", "in", "is", "as", "echo",
    "then", "const", "var", "let", "final", "async",
];

/// The names of functions that say less than the type that holds them.
#[rustfmt::skip]
const CONSTRUCTORS: &[&str] = &[
    "new", "New", "constructor", "__init__", "__construct", "init", "initialize", "default",
    "fmt", "from", "__invoke", "__call__",
];

impl Symbol<'_> {
    pub fn is_constructor(&self) -> bool {
        self.kind == Kind::Function && CONSTRUCTORS.contains(&self.name)
    }
}

pub fn declared<'a>(language: &Language, line: &'a str) -> Option<Symbol<'a>> {
    let line = line.trim();
    if language.comment_text(line).is_some() {
        return None;
    }
    let rest = without_modifiers(language, line);
    let modifiers = &line[..line.len() - rest.len()];
    // `const parse = () => …` is a function, so a constant is the last reading to try.
    let (name, kind) = after_keyword(language, rest)
        .filter(|(_, kind)| *kind != Kind::Constant)
        .or_else(|| {
            language
                .forms
                .iter()
                .find_map(|form| function(*form, rest, !modifiers.is_empty()))
        })
        .or_else(|| after_keyword(language, rest))?;
    let is_marked = |marks: &[&str]| modifiers.split(' ').any(|word| marks.contains(&word));
    let exported = match language.visibility {
        Visibility::Keyword => is_marked(PUBLIC_MARKS),
        Visibility::Capital => name.starts_with(char::is_uppercase),
        Visibility::Open => !is_marked(PRIVATE_MARKS) && !name.starts_with('_'),
    };
    Some(Symbol {
        name,
        kind,
        exported,
    })
}

fn without_modifiers<'a>(language: &Language, mut line: &'a str) -> &'a str {
    while let Some((word, rest)) = line.split_once(' ') {
        let next = rest.split(' ').next().unwrap_or("");
        // `const fn`, `enum class` and `class func` are all named by their second word.
        let qualifies = ["const", "enum", "class", "record", "fun"].contains(&word)
            && !next.is_empty()
            && [language.functions, language.types, &["val"]]
                .iter()
                .any(|list| list.contains(&next));
        let is_annotation = word.starts_with('@') && word.contains('(') == word.contains(')');
        if !(MODIFIERS.contains(&word) || qualifies || is_annotation) {
            break;
        }
        line = rest.trim_start();
    }
    line
}

fn is_name_char(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// The name at the start of a text, and what follows it.
pub fn split_name(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|character| !is_name_char(character))
            .unwrap_or(text.len()),
    )
}

/// The last part of a name such as `M.setup`, `self.parse` or `Queue::push`, and what follows it.
fn split_qualified(text: &str) -> (&str, &str) {
    let (mut name, mut rest) = split_name(text);
    let past_arguments = |rest| after_brackets(rest, '<', '>').unwrap_or(rest);
    while let Some(next) = ["::", ".", "?.", ":"]
        .iter()
        .find_map(|mark| past_arguments(rest).strip_prefix(mark))
    {
        if !next.starts_with(is_name_char) {
            break;
        }
        (name, rest) = split_name(next);
    }
    (name, rest)
}

/// What follows the brackets that a text starts with.
fn after_brackets(text: &str, open: char, close: char) -> Option<&str> {
    let mut depth = 0;
    let inner = text.strip_prefix(open)?;
    let end = inner.find(|character| {
        depth += i32::from(character == open) - i32::from(character == close);
        depth < 0
    })?;
    Some(inner[end + 1..].trim_start())
}

fn after_keyword<'a>(language: &Language, line: &'a str) -> Option<(&'a str, Kind)> {
    let (keyword, rest) = line.split_at(line.find([' ', '<', '*', '!'])?);
    let lists = [
        (language.functions, Kind::Function),
        (language.types, Kind::Type),
        (language.constants, Kind::Constant),
        (language.groups, Kind::Group),
    ];
    let (_, kind) = lists
        .into_iter()
        .find(|(list, _)| !keyword.is_empty() && list.contains(&keyword))?;
    let mut rest = rest.trim_start_matches([' ', '*', '!', '&']);
    rest = after_brackets(rest, '<', '>').unwrap_or(rest);
    let has_receiver = keyword == "func" && rest.starts_with('(');
    if has_receiver {
        rest = after_brackets(rest, '(', ')')?;
    }
    if keyword == "impl" {
        rest = rest.split_once(" for ").map_or(rest, |(_, target)| target);
    }
    // A function or a module may have a dotted name, of which the last part is its own.
    let (name, after) = if kind == Kind::Function || (kind == Kind::Group && keyword != "impl") {
        split_qualified(rest)
    } else {
        split_name(rest)
    };
    let after = after.trim_start();
    let is_declaration = match kind {
        Kind::Function if has_receiver => after.starts_with(['(', '[']) && name != "func",
        Kind::Function => {
            ["", "do"].contains(&after)
                || after.starts_with(['(', '<', '[', '{', '?', '!', '=', ';', '-'])
        }
        // `struct tm *now` and `type Options,` only use a type.
        Kind::Type if language.traits.contains(&Trait::TaggedTypes) => {
            after.is_empty() || after.starts_with(['{', ':']) || after.starts_with("final")
        }
        Kind::Type if keyword == "type" => {
            !after.is_empty() && !after.starts_with([',', '}']) && !after.starts_with("as ")
        }
        Kind::Type => !["extends", "implements"].contains(&name),
        Kind::Constant | Kind::Group => name != "_",
    };
    (is_declaration && is_name(name)).then_some((name, kind))
}

fn is_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_numeric())
}

fn function(form: Form, line: &str, has_modifier: bool) -> Option<(&str, Kind)> {
    let name = match form {
        Form::Typed => typed_function(line, has_modifier),
        Form::Bare => bare_function(line, has_modifier),
        Form::Assigned => assigned_function(line),
    };
    name.filter(|name| is_name(name) && !STATEMENTS.contains(name))
        .map(|name| (name, Kind::Function))
}

fn typed_function(line: &str, has_modifier: bool) -> Option<&str> {
    let (head, parameters) = line.split_at(line.find('(')?);
    let head = if head.ends_with('>') {
        head.rsplit_once('<')?.0
    } else {
        head.trim_end()
    };
    let (returns, name) = head.rsplit_once([' ', '*', '&']).unwrap_or(("", head));
    let is_type_text = |character| is_name_char(character) || " <>[],.*&?:".contains(character);
    let first = split_name(returns).0;
    let has_type = is_name(first)
        && (!STATEMENTS.contains(&first) || first == "const")
        && returns.chars().all(is_type_text)
        && !returns.trim_end().ends_with([',', ':'])
        && ![" ?", " :", " << ", " >> ", " && ", " < ", " > "]
            .iter()
            .any(|operator| head.contains(operator));
    // `Foo bar(1);` makes a variable, and `a * b(c);` a product.
    let is_prototype =
        has_modifier || first == "void" || parameters.trim_end_matches(';').contains(' ');
    let is_statement =
        line.ends_with(';') && !line.contains("=>") && !line.contains('{') && !is_prototype;
    let is_member = has_modifier || (name.contains("::") && line.ends_with('{'));
    let (name, rest) = split_qualified(name);
    (rest.is_empty()
        && !is_statement
        && !parameters.starts_with("(\"")
        && (has_type || (returns.is_empty() && is_member)))
        .then_some(name)
}

fn bare_function(line: &str, has_modifier: bool) -> Option<&str> {
    let (name, rest) = split_name(line.trim_start_matches(['*', '#']));
    let rest = after_brackets(rest, '<', '>').unwrap_or(rest).trim_start();
    if has_modifier && rest == "(" {
        return Some(name);
    }
    let after = after_brackets(rest, '(', ')')?;
    (after.starts_with('{') || (after.starts_with(':') && after.ends_with(['{', '}'])))
        .then_some(name)
}

fn assigned_function(line: &str) -> Option<&str> {
    let line = ["const ", "let ", "var "]
        .iter()
        .find_map(|keyword| line.strip_prefix(keyword))
        .unwrap_or(line);
    let (name, rest) = split_qualified(line);
    let (annotation, value) = rest.split_once(" = ")?;
    let value = value.strip_prefix("async ").unwrap_or(value);
    let value = after_brackets(value, '<', '>').unwrap_or(value);
    let after_parameters =
        after_brackets(value, '(', ')').unwrap_or_else(|| split_name(value).1.trim_start());
    let opens_destructured_parameter = value == "({";
    let is_function = split_name(value).0 == "function"
        || after_parameters.starts_with("=>")
        || (after_parameters.starts_with(':') && after_parameters.contains("=>"))
        || opens_destructured_parameter;
    (is_function && (annotation.is_empty() || annotation.starts_with(':')) && name != "exports")
        .then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draft::change::language;

    fn read<'a>(path: &str, line: &'a str) -> Option<(&'a str, bool)> {
        declared(language::of(path)?, line).map(|symbol| (symbol.name, symbol.exported))
    }

    #[test]
    fn each_language_has_its_own_sign_of_a_public_name() {
        assert_eq!(read("a.rs", "pub fn parse() {"), Some(("parse", true)));
        assert_eq!(
            read("a.rs", "pub(crate) fn parse() {"),
            Some(("parse", false))
        );
        assert_eq!(
            read("a.go", "func (r *Reader) Parse() {"),
            Some(("Parse", true))
        );
        assert_eq!(read("a.py", "def _parse():"), Some(("_parse", false)));
    }

    #[test]
    fn a_statement_declares_nothing() {
        assert_eq!(read("a.js", "if (ready) {"), None);
        assert_eq!(read("a.c", "struct tm *now;"), None);
    }
}
