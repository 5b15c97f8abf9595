//! Rules for the scope.

use super::shared;
use crate::lint::Fix;
use crate::lint::RuleId;
use crate::lint::case;
use crate::lint::fix::Incomplete;
use crate::lint::rule::{Finding, Part, RULE, Rule, RuleContext, Takes, found};
use crate::lint::setting::{Level, When};
use crate::text;

const DELIMITERS: &[&str] = &["/", "\\", ","];

const SCOPE: Rule = Rule {
    part: Part::Scope,
    good: "fix(api): retry the upload",
    ..RULE
};

pub const RULES: &[Rule] = &[
    Rule {
        id: RuleId::ScopeEmptyParentheses,
        level: Level::Error,
        about: "Parentheses after the type hold a scope.",
        bad: "fix(): retry the upload",
        check: empty_parentheses,
        ..SCOPE
    },
    Rule {
        id: RuleId::ScopeEmpty,
        when: Some(When::Never),
        about: "The scope is missing.",
        bad: "fix: retry the upload",
        check: empty,
        ..SCOPE
    },
    Rule {
        id: RuleId::ScopeCase,
        when: Some(When::Always),
        takes: Takes::Cases(&["lower-case"]),
        about: "Each scope is in one of the given cases. `delimiters` lists what parts one scope from the next.",
        bad: "fix(API): retry the upload",
        check: letter_case,
        ..SCOPE
    },
    Rule {
        id: RuleId::ScopeEnum,
        when: Some(When::Always),
        takes: Takes::Names(&[]),
        about: "Each scope is one of the given names. `delimiters` lists what parts one scope from the next, and \
                `by-type` gives a type a list of its own.",
        example: r#"["api", "ui"]"#,
        bad: "fix(server): retry the upload",
        check: listed,
        ..SCOPE
    },
    Rule {
        id: RuleId::ScopeDelimiterStyle,
        when: Some(When::Always),
        takes: Takes::Names(DELIMITERS),
        about: "Only the given delimiters stand between scopes.",
        example: r#"["/"]"#,
        good: "fix(api/ui): retry the upload",
        bad: "fix(api,ui): retry the upload",
        check: delimiter_style,
        ..SCOPE
    },
    Rule {
        id: RuleId::ScopeMaxLength,
        takes: Takes::Number(None),
        about: "The scope has at most this many characters.",
        example: "8",
        bad: "fix(upload-service): retry the upload",
        check: shared::max_length,
        ..SCOPE
    },
    Rule {
        id: RuleId::ScopeMinLength,
        takes: Takes::Number(None),
        about: "The scope has at least this many characters.",
        example: "3",
        bad: "fix(a): retry the upload",
        check: shared::min_length,
        ..SCOPE
    },
];

/// The scope with its parentheses, if it has any.
fn parenthesized(context: &RuleContext) -> Option<std::ops::Range<usize>> {
    let span = context.message.header.as_ref().ok()?.scope_span.as_ref()?;
    Some(span.start - 1..span.end + 1)
}

fn empty_parentheses(context: &RuleContext) -> Vec<Finding> {
    match parenthesized(context) {
        Some(span) if context.text().trim().is_empty() => found(
            span.clone(),
            "name a scope, or leave out the parentheses",
            context.replace(span, ""),
        ),
        _ => Vec::new(),
    }
}

fn empty(context: &RuleContext) -> Vec<Finding> {
    let written = parenthesized(context);
    match &context.message.header {
        Ok(header) if context.is_never() && header.scope().is_empty() => {
            let fix = Some(Fix::NeedsPrefix(Incomplete {
                kind: Some(header.kind().to_owned()),
                breaking: header.breaking,
                description: header.subject().to_owned(),
                ..Incomplete::default()
            }));
            found(
                context.span(),
                "the scope is missing, as in `fix(api): retry`",
                fix,
            )
        }
        _ => match written.filter(|_| !context.is_never()) {
            Some(span) => found(
                span.clone(),
                "no scope is allowed here",
                context.replace(span, ""),
            ),
            None => shared::empty(context),
        },
    }
}

/// The names in a scope such as `api/ui` or `api, ui`.
fn segments<'a>(context: &RuleContext, scope: &'a str) -> Vec<&'a str> {
    let given: Vec<&str> = context
        .setting
        .delimiters
        .iter()
        .map(String::as_str)
        .collect();
    let mut segments = vec![scope];
    for delimiter in if given.is_empty() { DELIMITERS } else { &given } {
        let parts = segments
            .into_iter()
            .flat_map(|segment| segment.split(delimiter).enumerate());
        let after_comma = |(index, part): (usize, &'a str)| {
            part.strip_prefix(' ')
                .filter(|_| index > 0 && *delimiter == ",")
                .unwrap_or(part)
        };
        segments = parts.map(after_comma).collect();
    }
    segments
}

/// The scope with each of its names changed, and its delimiters kept.
fn with_segments(
    context: &RuleContext,
    scope: &str,
    change: impl Fn(&str) -> Option<String>,
) -> Option<String> {
    let (mut changed, mut rest) = (String::new(), scope);
    for segment in segments(context, scope) {
        let (delimiter, after) = rest.split_once(segment)?;
        changed += delimiter;
        changed += &change(segment)?;
        rest = after;
    }
    Some(changed + rest)
}

fn letter_case(context: &RuleContext) -> Vec<Finding> {
    shared::case_by(
        context,
        |scope, name| {
            segments(context, scope)
                .iter()
                .all(|segment| case::is(segment, name))
        },
        |scope, name| {
            with_segments(context, scope, |segment| Some(case::convert(segment, name)))
                .unwrap_or_else(|| scope.to_owned())
        },
    )
}

fn listed(context: &RuleContext) -> Vec<Finding> {
    let (scope, kind) = (
        context.text(),
        context
            .message
            .header
            .as_ref()
            .map_or("", |header| header.kind()),
    );
    let own_list = context
        .setting
        .by_type
        .iter()
        .find(|(name, _)| name == kind);
    let names = own_list.map_or(context.setting.list(), |(_, names)| names);
    if scope.is_empty() || names.is_empty() {
        return Vec::new();
    }
    let is_listed = |scope: &&str| names.iter().any(|name| name == scope);
    let parts = segments(context, scope);
    let matches = is_listed(&scope)
        || if context.is_never() {
            parts.iter().any(is_listed)
        } else {
            parts.iter().all(is_listed)
        };
    if !context.breaks(matches) {
        return Vec::new();
    }
    if context.is_never() {
        return found(
            context.span(),
            format!("the scope {} is not allowed here", text::quoted(scope)),
            None,
        );
    }
    let meant = with_segments(context, text::head(scope, 200), |segment| {
        shared::misspelling_of(segment, names).map(str::to_owned)
    });
    let message = format!(
        "{} is not a scope; use one of {}",
        text::quoted(scope),
        shared::listed(names)
    );
    found(
        context.span(),
        message,
        meant.and_then(|meant| context.replace(context.span(), &meant)),
    )
}

fn delimiter_style(context: &RuleContext) -> Vec<Finding> {
    let given: Vec<&str> = context.setting.list().iter().map(String::as_str).collect();
    let allowed = if given.is_empty() { DELIMITERS } else { &given };
    let mut used = context
        .text()
        .split(|c: char| c.is_alphanumeric() || "_-".contains(c))
        .filter(|run| !run.is_empty());
    let are_allowed = used.all(|run| allowed.contains(&if run.trim() == "," { "," } else { run }));
    if context.text().is_empty() || !context.breaks(are_allowed) {
        return Vec::new();
    }
    let names: Vec<String> = allowed
        .iter()
        .map(|delimiter| text::quoted(delimiter))
        .collect();
    found(
        context.span(),
        format!("{} be divided by {}", context.must(), names.join(" or ")),
        None,
    )
}
