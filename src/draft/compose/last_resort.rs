//! Finds a subject for a policy that refuses every guess.

use super::guessed::MAX_SCOPES;
use super::{Composer, MAX_LINE, one_line};
use crate::draft::Guess;
use crate::message::header;
use crate::rules::setting::{Level, Setting, Settings, When};
use crate::rules::{RuleId, fix};
use crate::text;

/// A policy that refuses this many of its own types will refuse the rest too.
const MAX_TYPES: usize = MAX_SCOPES;
/// Scopes of several lengths that are true of any change.
const PLAIN_SCOPES: [&str; 5] = ["repo", "all", "project", "repository", "r"];
/// Descriptions that are true of any change, for a policy that leaves room for no other.
const PLAIN_DESCRIPTIONS: [&str; 4] = [PLAIN_DESCRIPTION, "update", "edit", "e"];
pub const PLAIN_DESCRIPTION: &str = "change some files";

impl Composer<'_> {
    /// It gives up, in this order: our own limit on the length, the guessed words, and the rules
    /// that only warn. `texts` are the guessed descriptions.
    pub fn last_resort(&self, guess: &Guess, texts: &[String], place: &str) -> String {
        let plain = PLAIN_DESCRIPTIONS.map(String::from);
        let descriptions = [
            texts,
            &self.lengthened(&texts[..1], place),
            &plain,
            &self.lengthened(&plain[..1], "the code"),
        ]
        .concat();
        let guessed = guess.types.iter().map(|(commit_type, _)| commit_type);
        let types = guessed.chain(self.settings.allowed(RuleId::TypeEnum));
        let count = if self.fixed.commit_type.is_some() {
            1
        } else {
            MAX_TYPES
        };
        let types: Vec<&str> = types.map(String::as_str).take(count).collect();
        for settings in [self.settings, &without_warnings(self.settings)] {
            let mut composer = Composer::new(settings, MAX_LINE);
            composer.fixed = self.fixed.clone();
            composer.task_id.clone_from(&self.task_id);
            composer.fixed.breaking |= demands_exclamation_mark(settings);
            if let Some(subject) = composer.any_subject(guess, &types, &descriptions) {
                return subject;
            }
        }
        // The rules contradict each other or ask for what only the author knows, and the check will say so.
        let commit_type = types.first().copied().unwrap_or("chore");
        let line =
            self.with_fixed_parts(&header::join(commit_type, "", false, &one_line(&texts[0])));
        let line = fix::fix_header(&self.linter(), &line, None);
        text::ellipsize(&line, self.max_chars).into_owned()
    }

    fn any_subject(
        &self,
        guess: &Guess,
        types: &[&str],
        descriptions: &[String],
    ) -> Option<String> {
        let prefixes = self.usable_prefixes(guess, types);
        // A limit on the length may rule out the likeliest prefix, and leave the shortest or the longest.
        let length = |(commit_type, scope): &&(&str, String)| commit_type.len() + scope.len();
        let tried = [
            prefixes.first(),
            prefixes.iter().min_by_key(length),
            prefixes.iter().max_by_key(length),
        ];
        tried
            .into_iter()
            .flatten()
            .find_map(|(commit_type, scope)| {
                let (subject, _) =
                    self.subject(commit_type, std::slice::from_ref(scope), descriptions)?;
                Some(subject)
            })
    }

    /// Every pair of a type and a guessed or plain scope that the rules allow, the likeliest first.
    fn usable_prefixes<'t>(&self, guess: &Guess, types: &[&'t str]) -> Vec<(&'t str, String)> {
        let least = self.settings.get(RuleId::ScopeMinLength);
        let least = least.map_or(0, Setting::number).min(MAX_LINE);
        let long_enough: String = "repository".chars().cycle().take(least).collect();
        let mut prefixes = Vec::new();
        for commit_type in types {
            let mut scopes = self.scopes_for(commit_type, &guess.scopes);
            scopes.extend(PLAIN_SCOPES.map(String::from));
            scopes.push(long_enough.clone());
            scopes.retain(|scope| self.allows_prefix(commit_type, scope));
            prefixes.extend(scopes.into_iter().map(|scope| (*commit_type, scope)));
        }
        prefixes
    }
}

fn without_warnings(settings: &Settings) -> Settings {
    let mut errors_only = settings.clone();
    for (rule, setting) in settings.in_force() {
        if setting.level == Level::Warn {
            let off = Setting {
                level: Level::Off,
                ..setting.clone()
            };
            errors_only.set(rule.id, off);
        }
    }
    errors_only
}

fn demands_exclamation_mark(settings: &Settings) -> bool {
    let setting = settings.get(RuleId::SubjectExclamationMark);
    setting.is_some_and(|setting| setting.when == When::Always)
}
