//! Finds the names that old code starts to use, where no single edit or statement explains a change.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::places::{self, MAX_NAMES};
use super::statements::{is_in_whole_function, is_small};
use super::{Candidates, Scene};
use crate::change::Class;
use crate::draft::facts::{Facts, Line};
use crate::draft::finding::{Action, Finding, Noun, Thing};
use crate::draft::text::{distinct, is_identifier, is_quotable, quoted, tokens, words};
use crate::draft::vocabulary::{is_telling, roots};

/// Keywords after which a name is given a meaning, and so is not used.
const BINDERS: &[&str] = &[
    "let", "const", "var", "val", "mut", "local", "for", "as", "def", "function",
];

/// A new name on a line, and what the line does with it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Use<'a> {
    name: &'a str,
    role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Called,
    Tested,
    /// A string that something is compared with.
    Matched,
    Read,
}

/// `-path = base + name` `+path = safe_join(base, name)` among other edits: `use safe_join in serve`.
pub fn gained<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    if !is_small(facts) {
        return Vec::new();
    }
    let lines = facts.new_code.iter();
    let lines: Vec<&Line> = lines
        .filter(|line| line.within.function.is_some() && !is_in_whole_function(line, facts))
        .collect();
    let known = known_names(facts);
    let mut uses = distinct(lines.iter().flat_map(|line| uses_on(line)));
    let mut seen = HashSet::new();
    let is_imported = |name: &str| {
        let mut imports = facts.added.iter().filter(|line| line.is_import);
        imports.any(|line| line.text.contains(name))
    };
    // One plain word, as in `use path`, tells a reader nothing.
    let stands_out = |found: &Use| {
        found.role == Role::Matched || words(found.name).count() > 1 || is_imported(found.name)
    };
    uses.retain(|found| {
        !known.contains(found.name) && stands_out(found) && seen.insert(found.name)
    });
    // A name that the new tests, comments or documents speak of too is the likeliest point.
    let mentions = |found: &Use| {
        let each = roots(found.name).into_iter();
        each.map(|root| scene.vocabulary.sources_with(root))
            .sum::<u32>()
    };
    uses.sort_by_cached_key(|found| Reverse(mentions(found)));
    let rivals = (uses.len() as f32).ln();
    let candidate = |found: &Use| {
        let own = lines
            .iter()
            .copied()
            .filter(|line| line.text.contains(found.name));
        let is_beside = |line: &&Line| own.clone().any(|own| std::ptr::eq(own.hunk, line.hunk));
        let (action, noun, role) = match found.role {
            Role::Called => (Action::Use, Noun::Name, "called"),
            Role::Tested => (Action::Check, Noun::Name, "tested"),
            Role::Matched => (Action::Handle, Noun::Value, "matched"),
            Role::Read => (Action::Use, Noun::Name, "read"),
        };
        Finding::Edited(action, Thing::named(noun, found.name))
            .explaining(
                facts.share_of_lines(facts.code().filter(is_beside)),
                Class::Src,
            )
            .at(places::of_lines(own.clone()))
            .with_sign(role, true)
            .with_sign("rivals", rivals)
            .with_sign("compound", words(found.name).count() > 1)
            .with_sign("imported", is_imported(found.name))
            .with_sign("repeated", own.count() > 1)
    };
    uses.iter().take(MAX_NAMES).map(candidate).collect()
}

/// The names that the old code had, and those that the new code only makes up for itself.
fn known_names<'a>(facts: &Facts<'a>) -> HashSet<&'a str> {
    let hunks = facts.new_code.iter().map(|line| line.hunk);
    let around = hunks.flat_map(|hunk| hunk.parents.iter().chain([&hunk.before, &hunk.after]));
    let old_lines = facts.old_code.iter().map(|line| line.text);
    let mut known: HashSet<&str> = HashSet::new();
    for line in old_lines.chain(around.map(String::as_str)) {
        known.extend(tokens(line).chain(quoted(line).map(|(text, _)| text)));
    }
    known.extend(
        facts
            .new_code
            .iter()
            .flat_map(|line| bound_names(line.text)),
    );
    known
}

/// The variables that a line sets or declares.
fn bound_names(line: &str) -> Vec<&str> {
    let tokens: Vec<&str> = tokens(line).collect();
    let is_bound = |at: usize| {
        let before = at.checked_sub(1).map_or("", |at| tokens[at]);
        let is_set = matches!(tokens[at + 1..], ["=", next, ..] if next != "=")
            || matches!(tokens[at + 1..], [":", "=", ..] | [",", _, ":", "=", ..]);
        BINDERS.contains(&before) || (is_set && before != ".")
    };
    (0..tokens.len())
        .filter(|at| is_bound(*at))
        .map(|at| tokens[at])
        .filter(|token| is_identifier(token))
        .collect()
}

fn uses_on<'a>(line: &Line<'a>) -> Vec<Use<'a>> {
    let mut uses = Vec::new();
    if line.is_condition() && line.text.contains("==") {
        let strings = quoted(line.text).map(|(name, _)| name);
        let telling = strings.filter(|name| is_quotable(name) && words(name).any(is_telling));
        uses.extend(telling.map(|name| Use {
            name,
            role: Role::Matched,
        }));
    }
    for code in line.text.split(['"', '\'', '`']).step_by(2) {
        let code = code.split(" //").next().unwrap_or(code);
        let tokens: Vec<&str> = tokens(code).collect();
        for (at, name) in tokens.iter().copied().enumerate() {
            let role = match tokens.get(at + 1).copied() {
                _ if !is_identifier(name) || !is_telling(name) => continue,
                // In `path.join`, the last name says what is done.
                Some("." | ":") => continue,
                Some("(") => Role::Called,
                _ if line.is_condition() => Role::Tested,
                _ => Role::Read,
            };
            uses.push(Use { name, role });
        }
    }
    uses
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_is_bound_and_a_field_or_a_comparison_is_not() {
        assert_eq!(bound_names("let total = sum(parts);"), ["total"]);
        assert_eq!(bound_names("size, err := stat(path)"), ["size", "err"]);
        assert!(bound_names("user.seen = limit == count").is_empty());
    }
}
