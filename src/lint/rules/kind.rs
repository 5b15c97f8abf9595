//! Rules for the type.

use super::{reshape, shared};
use crate::lint::Fix;
use crate::lint::RuleId;
use crate::lint::fix::Incomplete;
use crate::lint::rule::{Finding, Part, RULE, Rule, RuleContext, Takes, found};
use crate::lint::setting::{Level, When};
use crate::message::commit_type::{CommitType, TASK_TYPE};
use crate::text;

/// The default of `type-enum`, in the order in which commitlint lists them.
pub const TYPES: &[&str] = &[
    CommitType::Build.name(),
    CommitType::Chore.name(),
    CommitType::Ci.name(),
    CommitType::Docs.name(),
    CommitType::Feat.name(),
    CommitType::Fix.name(),
    CommitType::Perf.name(),
    CommitType::Refactor.name(),
    CommitType::Revert.name(),
    CommitType::Style.name(),
    CommitType::Test.name(),
    TASK_TYPE,
];

const TYPE: Rule = Rule {
    part: Part::Type,
    ..RULE
};

pub const RULES: &[Rule] = &[
    Rule {
        id: RuleId::TypeEmpty,
        level: Level::Error,
        when: Some(When::Never),
        about: "The type is missing, as it is from any header that is not `type(scope): description`.",
        bad: "retry the upload",
        check: empty,
        ..TYPE
    },
    Rule {
        id: RuleId::TypeCase,
        level: Level::Error,
        when: Some(When::Always),
        takes: Takes::Cases(&["lower-case"]),
        about: "The type is in one of the given cases.",
        bad: "Fix: retry the upload",
        check: shared::letter_case,
        ..TYPE
    },
    Rule {
        id: RuleId::TypeEnum,
        level: Level::Error,
        when: Some(When::Always),
        takes: Takes::Names(TYPES),
        about: "The type is one of the given names.",
        bad: "bugfix: retry the upload",
        check: listed,
        ..TYPE
    },
    Rule {
        id: RuleId::TypeMaxLength,
        takes: Takes::Number(None),
        about: "The type has at most this many characters.",
        example: "5",
        bad: "refactor: split the upload",
        check: shared::max_length,
        ..TYPE
    },
    Rule {
        id: RuleId::TypeMinLength,
        takes: Takes::Number(None),
        about: "The type has at least this many characters.",
        example: "3",
        bad: "ci: cache the build",
        check: shared::min_length,
        ..TYPE
    },
];

/// Serves the description too: a malformed header has neither.
pub fn empty(context: &RuleContext) -> Vec<Finding> {
    match context.message.header {
        Err(fault) if context.is_never() => reshape::malformed(context, fault),
        _ => shared::empty(context),
    }
}

fn listed(context: &RuleContext) -> Vec<Finding> {
    let (kind, names) = (context.text(), context.setting.list());
    let Ok(header) = &context.message.header else {
        return Vec::new();
    };
    if kind.is_empty() || !context.breaks(names.iter().any(|name| name == kind)) {
        return Vec::new();
    }
    if context.is_never() {
        return found(
            context.span(),
            format!("the type {} is not allowed here", text::quoted(kind)),
            None,
        );
    }
    // An unknown word before the colon, as in `parser: skip blanks`, most often names the scope.
    let names_scope =
        header.scope().is_empty() && !TYPES.contains(&kind) && !kind.eq_ignore_ascii_case("wip");
    let incomplete = Incomplete {
        scope: Some(if names_scope {
            kind.to_lowercase()
        } else {
            header.scope().to_owned()
        }),
        breaking: header.breaking,
        description: header.subject().to_owned(),
        ..Incomplete::default()
    };
    let fix = match reshape::type_meant(context, kind) {
        Some(meant) => context.replace(context.span(), &meant),
        None => Some(Fix::NeedsPrefix(incomplete)),
    };
    found(
        context.span(),
        format!(
            "{} is not a type; use one of {}",
            text::quoted(kind),
            shared::listed(names)
        ),
        fix,
    )
}
