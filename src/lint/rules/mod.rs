//! The table of rules, by the part of a message that they judge. `explain`, the rules page, the
//! schema and the tests all read it.

mod body;
mod footer;
mod header;
mod kind;
mod length;
mod message;
mod reshape;
mod scope;
mod shared;
mod subject;

pub use shared::misspelling_of;

use super::RuleId;
use super::rule::Rule;

/// Those that judge the whole commit come first, since they end the check.
pub fn all() -> impl Iterator<Item = &'static Rule> {
    [
        message::COMMIT_RULES,
        header::RULES,
        kind::RULES,
        scope::RULES,
        subject::RULES,
        body::RULES,
        footer::RULES,
        message::RULES,
    ]
    .into_iter()
    .flatten()
}

pub fn named(name: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.name() == name)
}

pub fn with_id(id: RuleId) -> &'static Rule {
    let rule = all().find(|rule| rule.id == id);
    rule.expect("every id has its entry in the table")
}

/// Rules that no setting changes.
pub fn is_fixed(rule: &Rule) -> bool {
    matches!(rule.id, RuleId::MessageEmpty | RuleId::TaskFooterFormat)
}
