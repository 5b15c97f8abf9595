//! Rules for the type.

use super::fix::Incomplete;
use super::rule::{Finding, Part, RULE, Rule, RuleContext, Takes, found};
use super::setting::{Level, When};
use super::{RuleId, length, reshape, shared};
use crate::message::commit_type::{CommitType, TASK_TYPE};
use crate::message::header::Header;
use crate::message::words;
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

const USUAL_CASE: &[&str] = &["lower-case"];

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
        takes: Takes::Cases(USUAL_CASE),
        about: "The type is in one of the given cases. A type that `type-enum` lists counts as `lower-case`.",
        bad: "Fix: retry the upload",
        check: letter_case,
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
        check: length::max_length,
        ..TYPE
    },
    Rule {
        id: RuleId::TypeMinLength,
        takes: Takes::Number(None),
        about: "The type has at least this many characters.",
        example: "3",
        bad: "ci: cache the build",
        check: length::min_length,
        ..TYPE
    },
];

/// Serves the description too. A malformed header has neither part, so it breaks both rules, unless the team has
/// relaxed the rule for the part that it really lacks.
pub fn empty(context: &RuleContext) -> Vec<Finding> {
    let Err(fault) = context.message.header else {
        return shared::empty(context);
    };
    if !context.is_never() {
        return shared::empty(context);
    }
    let with_space = format!("{} ", context.message.header_line);
    let lacks_only_description = Header::parse(&with_space).is_ok_and(|header| {
        reshape::known_types(context)
            .iter()
            .any(|commit_type| commit_type == header.commit_type())
    });
    let (lacking_part, its_rule) = if lacks_only_description {
        (Part::Subject, RuleId::SubjectEmpty)
    } else {
        (Part::Type, RuleId::TypeEmpty)
    };
    let its_setting = context.linter.settings.get(its_rule);
    let is_demanded = its_setting
        .is_some_and(|setting| setting.level == Level::Error && setting.when == When::Never);
    if context.part == lacking_part || is_demanded {
        reshape::malformed(context, fault)
    } else {
        Vec::new()
    }
}

/// A team that lists a type such as `WIP` means it to pass, unless the team also asks for another case.
fn letter_case(context: &RuleContext) -> Vec<Finding> {
    let findings = shared::letter_case(context);
    if findings.is_empty() || context.is_never() || context.setting.list() != USUAL_CASE {
        return findings;
    }
    let listed = context.linter.settings.allowed(RuleId::TypeEnum);
    if listed
        .iter()
        .any(|commit_type| commit_type == context.text())
    {
        return Vec::new();
    }
    findings
}

fn listed(context: &RuleContext) -> Vec<Finding> {
    let (commit_type, names) = (context.text(), context.setting.list());
    let Ok(header) = &context.message.header else {
        return Vec::new();
    };
    if commit_type.is_empty() || !context.breaks(names.iter().any(|name| name == commit_type)) {
        return Vec::new();
    }
    if context.is_never() {
        return found(
            context.span(),
            format!("the type {} is not allowed here", text::quoted(commit_type)),
            None,
        );
    }
    // An unknown word before the colon, as in `parser: skip blanks`, most often names the scope.
    let says_breaking = commit_type.eq_ignore_ascii_case("breaking");
    let names_scope = header.scope().is_empty() && !TYPES.contains(&commit_type) && !says_breaking;
    let incomplete = Incomplete {
        scope: Some(if names_scope {
            commit_type.to_lowercase()
        } else {
            header.scope().to_owned()
        }),
        breaking: header.breaking || says_breaking,
        description: header.subject().to_owned(),
        ..Incomplete::default()
    };
    let fix = match reshape::type_meant(context, commit_type) {
        Some(meant) => context.replace(context.span(), &meant),
        None if words::is_unfinished(commit_type) => None,
        None => incomplete.fix(),
    };
    found(
        context.span(),
        format!(
            "{} is not a type; use one of {}",
            text::quoted(commit_type),
            shared::comma_list(names)
        ),
        fix,
    )
}
