//! Rules for the scope.

use super::fix::Incomplete;
use super::rule::{Finding, Part, RULE, Rule, RuleContext, Takes, found};
use super::setting::{Level, When};
use super::{Fix, RuleId, case, length, shared};
use crate::text;

const DELIMITERS: &[&str] = &["/", "\\", ","];

/// Each name in a scope is compared with every allowed one, so only this much of it gets a correction.
const MAX_CORRECTED_CHARS: usize = 200;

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
                `by-type` gives a type a list of its own. With `folders = [\"packages/*\"]`, the names of those \
                folders are in the list too.",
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
        check: length::max_length,
        ..SCOPE
    },
    Rule {
        id: RuleId::ScopeMinLength,
        takes: Takes::Number(None),
        about: "The scope has at least this many characters.",
        example: "3",
        bad: "fix(a): retry the upload",
        check: length::min_length,
        ..SCOPE
    },
    Rule {
        id: RuleId::ScopePattern,
        when: Some(When::Always),
        takes: Takes::Pattern,
        about: "The given regex matches somewhere in the scope, where there is one.",
        example: "'^[a-z]+$'",
        bad: "fix(api2): retry the upload",
        check: shared::pattern,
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
    if !context.is_never() {
        let Some(span) = parenthesized(context) else {
            return Vec::new();
        };
        let fix = context.replace(span.clone(), "");
        return found(span, "no scope is allowed here", fix);
    }
    match &context.message.header {
        Ok(header) if header.scope().is_empty() => {
            let fix = Fix::NeedsPrefix(Incomplete {
                commit_type: Some(header.commit_type().to_owned()),
                breaking: header.breaking,
                description: header.subject().to_owned(),
                ..Incomplete::default()
            });
            let message = "the scope is missing, as in `fix(api): retry`";
            found(context.span(), message, Some(fix))
        }
        _ => shared::empty(context),
    }
}

/// The team's own delimiters, or the usual ones where it gives none.
fn delimiters(given: &[String]) -> Vec<&str> {
    if given.is_empty() {
        return DELIMITERS.to_vec();
    }
    given.iter().map(String::as_str).collect()
}

/// The names in a scope such as `api/ui` or `api, ui`.
fn segments<'a>(context: &RuleContext, scope: &'a str) -> Vec<&'a str> {
    let mut segments = vec![scope];
    for delimiter in delimiters(&context.setting.delimiters) {
        for segment in std::mem::take(&mut segments) {
            for (index, part) in segment.split(delimiter).enumerate() {
                let follows_comma = index > 0 && delimiter == ",";
                match part.strip_prefix(' ') {
                    Some(name) if follows_comma => segments.push(name),
                    _ => segments.push(part),
                }
            }
        }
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
    let (scope, setting) = (context.text(), context.setting);
    let header = context.message.header.as_ref();
    let commit_type = header.map_or("", |header| header.commit_type());
    let own_list = setting.by_type.iter().find(|(name, _)| name == commit_type);
    let names = own_list.map_or(setting.list(), |(_, names)| names);
    // An empty list sets no limit, but folders that do not exist yet must not let every scope through.
    let is_unlimited = names.is_empty() && (own_list.is_some() || setting.folders.is_empty());
    if scope.is_empty() || is_unlimited {
        return Vec::new();
    }
    let is_listed = |scope: &&str| names.iter().any(|name| name == scope);
    let matches = if is_listed(&scope) {
        true
    } else if context.is_never() {
        segments(context, scope).iter().any(is_listed)
    } else {
        segments(context, scope).iter().all(is_listed)
    };
    if !context.breaks(matches) {
        return Vec::new();
    }
    let quoted = text::quoted(scope);
    if context.is_never() {
        let message = format!("the scope {quoted} is not allowed here");
        return found(context.span(), message, None);
    }
    let advice = if names.is_empty() {
        format!("no folder matches {}", shared::comma_list(&setting.folders))
    } else {
        format!("use one of {}", shared::comma_list(names))
    };
    let meant = with_segments(context, text::head(scope, MAX_CORRECTED_CHARS), |segment| {
        crate::text::misspelling_of(segment, names).map(str::to_owned)
    });
    let fix = meant.and_then(|meant| context.replace(context.span(), &meant));
    found(
        context.span(),
        format!("{quoted} is not a scope; {advice}"),
        fix,
    )
}

fn delimiter_style(context: &RuleContext) -> Vec<Finding> {
    let allowed = delimiters(context.setting.list());
    let mut used = context
        .text()
        .split(|c: char| c.is_alphanumeric() || "_-".contains(c))
        .filter(|run| !run.is_empty());
    let are_allowed = used.all(|run| {
        // A comma may have spaces around it.
        let delimiter = if run.trim() == "," { "," } else { run };
        allowed.contains(&delimiter)
    });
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
