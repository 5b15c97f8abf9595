//! What the first word of an author's subject settles about its type, whatever the history says.

use super::type_rules::Topic;
use super::wording::stem;
use super::{Clues, Evidence};
use crate::draft::change::Class;
use crate::draft::facts::Facts;
use crate::draft::text::words;
use crate::message::commit_type::CommitType::{
    self, Docs, Feat, Fix, Perf, Refactor, Revert, Style, Test,
};

/// Verbs that name a type. Every list here also stands for the other forms of its words.
#[rustfmt::skip]
const NAMING: [(CommitType, &[&str]); 7] = [
    (Fix, &["fix", "repair", "bugfix", "hotfix"]),
    (Refactor, &["refactor", "restructure", "rename"]),
    (Docs, &["document"]),
    (Test, &["test"]),
    (Perf, &["optimize", "optimise", "speed"]),
    (Style, &["reformat"]),
    (Revert, &["revert"]),
];
/// Verbs that only suit a type.
#[rustfmt::skip]
const SUITING: [(CommitType, &[&str]); 3] = [
    (Fix, &["prevent", "avoid", "correct", "ensure", "catch", "guard", "resolve"]),
    (Feat, &["add", "implement", "introduce", "support", "allow"]),
    (Refactor, &["move", "remove", "reorder", "simplify", "extract"]),
];
/// To fix or to add one of these changes nothing for users.
#[rustfmt::skip]
const BLEMISHES: &[&str] = &[
    "typo", "spelling", "wording", "comment", "doc", "docstring", "documentation", "lint", "linter",
    "clippy", "eslint", "mypy", "formatting", "test", "ci",
];
/// To add one of these more often fixes a bug.
const SAFEGUARDS: &[&str] = &["missing", "check", "guard", "null", "nil", "back"];
/// What is fixed or added is named within this many words of the verb, as in `fix a few clippy warnings`.
const OBJECT_WORDS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    Names(CommitType),
    Bumps,
    /// It fixes a blemish, such as a typo.
    Tidies,
}

impl Opening {
    /// `None` where the first word settles nothing, or where the change says more than it does.
    pub fn of(subject: &str, clues: &Clues) -> Option<Self> {
        let Evidence { facts, history, .. } = clues.evidence;
        let verb = first_word(subject)?;
        if is_among(verb, &["bump"]) {
            return Some(Self::Bumps);
        }
        let is_about = |things: &[&str]| {
            let mut object = words(subject).skip(1).take(OBJECT_WORDS);
            object.any(|word| is_among(word, things))
        };
        let is_code = facts.main_class() == Class::Src && clues.topic.is_none();
        if type_of(verb, &SUITING) == Some(Feat) {
            // Teams differ on what counts as a feature, so this holds only until they have shown it.
            let is_feature = is_code && !is_about(BLEMISHES) && !is_about(SAFEGUARDS);
            return (is_feature && history.is_young()).then_some(Self::Names(Feat));
        }
        let named = type_of(verb, &NAMING)?;
        if named == Fix && is_about(BLEMISHES) {
            return Some(Self::Tidies);
        }
        let holds = match named {
            Revert => true,
            // These are nouns too, as in `Document upload fails`.
            Docs => has_documents(facts),
            Test => has_tests(facts),
            // What is fixed outside the source is as often a chore, which only the history can tell.
            Fix => {
                is_code
                    || (history.is_young()
                        && matches!(clues.topic, None | Some(Topic::Dependencies)))
            }
            _ => is_code,
        };
        holds.then_some(Self::Names(named))
    }
}

/// The type that a subject's first word names or merely suits, as `prevent` does.
pub fn suited_type(subject: &str) -> Option<CommitType> {
    let verb = first_word(subject)?;
    type_of(verb, &NAMING).or_else(|| type_of(verb, &SUITING))
}

/// `None` for a name such as `fix_path` or `test-runner`, which is no verb.
fn first_word(subject: &str) -> Option<&str> {
    let first = subject.split_whitespace().next()?;
    let word = first.trim_end_matches(['.', ',']);
    word.chars().all(char::is_alphabetic).then_some(word)
}

fn type_of(verb: &str, lists: &[(CommitType, &[&str])]) -> Option<CommitType> {
    let (found, _) = lists.iter().find(|(_, verbs)| is_among(verb, verbs))?;
    Some(*found)
}

fn is_among(word: &str, list: &[&str]) -> bool {
    let wanted = stem(word);
    list.iter().any(|listed| stem(listed) == wanted)
}

fn has_documents(facts: &Facts) -> bool {
    matches!(facts.only, Some(Class::Doc))
        || facts.files.iter().any(|file| file.class == Class::Doc)
        || 2 * facts
            .added
            .iter()
            .filter(|line| line.comment.is_some())
            .count()
            > facts.added.len()
}

fn has_tests(facts: &Facts) -> bool {
    let in_tests = facts.added.iter().filter(|line| line.within.is_test);
    facts.only == Some(Class::Test)
        || (facts.new_symbols.is_empty() && 2 * in_tests.count() > facts.added.len())
}
