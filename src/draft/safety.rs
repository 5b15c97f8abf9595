//! Keeps secrets, and whatever a terminal would act on, out of descriptions.

use super::change::language::{self, Trait};
use super::change::{File, Hunk};
use super::facts::Facts;
use super::text::{quoted, words};
use crate::secrets;
use crate::text::is_control;

const LOGIN_WORDS: &[&str] = &["authenticate", "connect", "login", "signin"];

pub fn is_safe(description: &str) -> bool {
    let is_hidden = |c| is_control(c) || c == char::REPLACEMENT_CHARACTER;
    let words: Vec<&str> = description.split(' ').collect();
    let tells_secret = words
        .windows(2)
        .any(|pair| names_secret(pair[0]) && ["is", "was", "="].contains(&pair[1]));
    !description.is_empty()
        && !description.contains(is_hidden)
        && !tells_secret
        && !secrets::holds_secret(description)
}

fn names_secret(text: &str) -> bool {
    words(text).any(secrets::may_name_secret)
}

/// Whether a value stands where a command or a call takes a password that has no name.
fn follows_login(before: &str, value: &str) -> bool {
    let mut arguments = before.split_whitespace().rev();
    let (last, second_last) = (arguments.next().unwrap_or_default(), arguments.next());
    let is_joined_to_option = value.len() > "-p".len() && value.starts_with("-p");
    let follows_user = last.ends_with(':') && matches!(second_last, Some("-u" | "--user"));
    let is_in_call = before.contains('(')
        && words(before).any(|word| LOGIN_WORDS.contains(&word.to_lowercase().as_str()));
    is_joined_to_option
        || follows_user
        || is_in_call
        || (last == "-p" && !value.starts_with(char::is_numeric))
}

/// Whether any changed line has this value, or a part of it, where a secret would stand.
pub fn may_be_secret(value: &str, facts: &Facts) -> bool {
    let is_switch = ["true", "false"].contains(&value.to_lowercase().as_str());
    let exposes = |file: &File, hunk: &Hunk, line: &str| {
        let Some((before, _)) = line.split_once(value) else {
            return false;
        };
        let in_token = secrets::find(line)
            .into_iter()
            .any(|span| line[span.clone()].contains(value) || value.contains(&line[span]));
        // In code a bare name is no value, while a string or a number is.
        let is_literal = !file.is_code()
            || language::has(&file.path, Trait::Commands)
            || value.contains(['"', '\''])
            || value.contains(|c: char| c.is_ascii_digit())
            || quoted(line).any(|(text, _)| text.contains(value));
        let is_code_with_name = value.contains(' ') && names_secret(value);
        // In data, any key above a value may name it. In code, an outer name is that of a class or a function.
        let depth = if file.is_code() { 1 } else { usize::MAX };
        let mut enclosing = hunk.parents.iter().rev().take(depth);
        let is_under_name = names_secret(before)
            || follows_login(before, value)
            || is_code_with_name
            || enclosing.any(|parent| names_secret(parent));
        in_token || (is_literal && is_under_name)
    };
    let mut hunks = facts
        .files
        .iter()
        .flat_map(|file| file.hunks.iter().map(move |hunk| (*file, hunk)));
    !is_switch && hunks.any(|(file, hunk)| hunk.lines().any(|line| exposes(file, hunk, line)))
}
