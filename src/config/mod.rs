//! The team's policy in `.pith.toml`, and a person's own choices in git config.

pub mod commitlint;
pub mod day;
pub mod entry;
pub mod folders;
pub mod personal;
pub mod policy;
pub mod provider;
pub mod rules;
pub mod schema;
mod trail;

/// A truth value as git spells it.
pub fn boolean(value: &str) -> Option<bool> {
    match value.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" | "" => Some(false),
        number => number.parse::<i64>().ok().map(|number| number != 0),
    }
}
