//! The names of things.

use super::grammar::{list, lower_title, with_capitals};
use crate::draft::finding::{Noun, Thing};
use crate::draft::text::spell_out;
use crate::text::count;

/// A title of more words than this needs no noun after it.
const MAX_SHORT_TITLE_WORDS: usize = 3;

pub fn name(thing: &Thing) -> String {
    let (one, many) = nouns(thing.noun);
    let noun = if thing.count > 1 {
        many
    } else {
        one.to_owned()
    };
    let each = |form: fn(&str) -> String| list(thing.names.iter().map(|name| form(name)));
    let names = match thing.noun {
        Noun::File | Noun::SourceFile => return count(thing.count, one),
        _ if thing.names.is_empty() => return noun,
        Noun::Test => return format!("{noun} for {}", each(with_capitals)),
        Noun::Code => return format!("code from {}", each(str::to_owned)),
        Noun::Page if thing.names.concat().split(' ').count() > MAX_SHORT_TITLE_WORDS => {
            return each(lower_title);
        }
        Noun::Section | Noun::Page | Noun::Example => each(lower_title),
        Noun::Module => each(spell_out),
        Noun::Topic => each(with_capitals),
        Noun::Quotation => each(|text| format!("\"{text}\"")),
        Noun::Step if thing.names.concat().contains(' ') => {
            each(|name| format!("\"{}\"", lower_title(name)))
        }
        _ => each(str::to_owned),
    };
    // `parse_line` is plainly a name, while `greet` needs `function` beside it.
    let is_symbol = matches!(thing.noun, Noun::Function | Noun::Method | Noun::Constant);
    let is_compound = thing.names.iter().any(|name| spell_out(name).contains(' '));
    if noun.is_empty()
        || (is_symbol && is_compound)
        || names.to_lowercase().ends_with(&one.to_lowercase())
    {
        return names;
    }
    format!("{names} {noun}")
}

/// The singular and the plural.
fn nouns(noun: Noun) -> (&'static str, String) {
    let uncounted = |word: &'static str| (word, word.to_owned());
    let word = match noun {
        Noun::Name | Noun::Value | Noun::Quotation | Noun::Topic | Noun::Type => {
            return uncounted("");
        }
        Noun::Changelog => return uncounted("changelog"),
        Noun::CiSettings => return uncounted("CI settings"),
        Noun::Code => return uncounted("code"),
        Noun::Docs => return uncounted("docs"),
        Noun::Formatting => return uncounted("formatting"),
        Noun::Logging => return uncounted("logging"),
        Noun::Project => return uncounted("initial project files"),
        Noun::Style => return uncounted("styles"),
        Noun::Tests => return uncounted("tests"),
        Noun::Translations => return uncounted("translations"),
        Noun::Wording => return uncounted("wording"),
        Noun::Dependency => return ("dependency", "dependencies".to_owned()),
        Noun::Entry => return ("entry", "entries".to_owned()),
        Noun::Role(role) => role,
        Noun::Asset => "asset",
        Noun::Badge => "badge",
        Noun::Check => "check",
        Noun::Comment => "comment",
        Noun::Component => "component",
        Noun::Constant => "constant",
        Noun::CopyrightYear => "copyright year",
        Noun::Description => "description",
        Noun::Example => "example",
        Noun::Field => "field",
        Noun::File => "file",
        Noun::Flag => "flag",
        Noun::Function => "function",
        Noun::Import => "import",
        Noun::Job => "job",
        Noun::Link => "link",
        Noun::LintWarning => "lint warning",
        Noun::LockFile => "lock file",
        Noun::Manifest => "manifest",
        Noun::Message => "message",
        Noun::Method => "method",
        Noun::Module => "module",
        Noun::Page => "page",
        Noun::Parameter => "parameter",
        Noun::Readme => "README",
        Noun::ReturnType => "return type",
        Noun::Script => "script",
        Noun::Section => "section",
        Noun::Setting => "option",
        Noun::SourceFile => "source file",
        Noun::Step => "step",
        Noun::Submodule => "submodule",
        Noun::Target => "target",
        Noun::Test => "test",
        Noun::TypeHint => "type hint",
        Noun::Typo => "typo",
        Noun::Url => "URL",
        Noun::Variant => "variant",
        Noun::Version => "package version",
        Noun::Warning => "warning",
        Noun::Workflow => "workflow",
    };
    (word, format!("{word}s"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_name_needs_its_noun() {
        assert_eq!(
            name(&Thing::named(Noun::Function, "greet")),
            "greet function"
        );
        assert_eq!(
            name(&Thing::named(Noun::Function, "parse_line")),
            "parse_line"
        );
    }

    #[test]
    fn a_noun_is_not_said_twice() {
        assert_eq!(
            name(&Thing::named(Noun::Example, "Full Example")),
            "full example"
        );
        assert_eq!(
            name(&Thing::all(Noun::Job, ["lint", "test"])),
            "lint and test jobs"
        );
    }
}
