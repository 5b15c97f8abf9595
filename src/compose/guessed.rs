//! Builds subjects from a guess, and falls back step by step until one passes the check.

use super::draft::MAX_ALTERNATIVES;
use super::{Composer, Draft, one_line};
use crate::draft::Guess;
use crate::lint::rule::Part;
use crate::lint::setting::{Level, Setting, When};
use crate::lint::{RuleId, fix};
use crate::message::header::{self, Header, Prefix};
use crate::message::sections::Message;
use crate::text;

/// The lead in probability under which the type is a close call.
const CLEAR_LEAD: f32 = 0.25;
/// Nobody would pick a type that is less likely than this.
const PICKABLE_TYPE: f32 = 0.02;
const MAX_TYPES: usize = 3;
/// If no description passes with this many allowed scopes, another scope will not help.
const MAX_TRIES: usize = 2;
/// A long history has hundreds of scopes. A policy that refuses this many wants another kind.
const MAX_SCOPES: usize = 40;
/// Scopes of several lengths that are true of any change.
const PLAIN_SCOPES: [&str; 5] = ["repo", "all", "project", "repository", "r"];
/// Descriptions that are true of any change, for a policy that leaves room for no other.
const PLAIN_DESCRIPTIONS: [&str; 4] = ["change some files", "update", "edit", "e"];
const FILLER: &str = " as part of the staged change to this repository";

impl Composer<'_> {
    /// `place` names where the change is, to lengthen a description that a rule finds too short.
    pub fn draft(&self, guess: &Guess, place: &str) -> Draft {
        let ranked = Draft {
            types: guess.types.iter().map(|(kind, _)| kind.clone()).collect(),
            scopes: guess.scopes.clone(),
            removed_names: guess.removed_names.clone(),
            ..Draft::certain(String::new())
        };
        let texts: Vec<String> = guess
            .descriptions
            .iter()
            .map(|found| found.text.clone())
            .collect();
        let mut by_type =
            self.prefixes(guess)
                .take(MAX_TYPES)
                .filter_map(|(kind, odds, scopes)| {
                    let found = self.subject(kind, &scopes, &texts);
                    let (subject, at) = found
                        .or_else(|| self.subject(kind, &scopes, &self.lengthened(&texts, place)))?;
                    Some((kind, odds, subject, at % texts.len()))
                });
        let Some((kind, odds, subject, chosen)) = by_type.next() else {
            return Draft {
                subject: self.last_resort(guess, &texts, place),
                is_weak: true,
                ..ranked
            };
        };
        let other_types: Vec<_> = by_type
            .take(MAX_TYPES - 1)
            .filter(|(other, odds, ..)| *other != kind && *odds >= PICKABLE_TYPE)
            .collect();
        let is_close_call = other_types
            .first()
            .is_some_and(|(_, next, ..)| odds - next < CLEAR_LEAD);
        let scopes = self.scopes_for(kind, guess);
        let pickable = guess
            .descriptions
            .iter()
            .skip(chosen + 1)
            .filter(|other| other.is_pickable);
        let reworded = pickable.filter_map(|other| self.whole_subject(kind, &scopes, &other.text));
        let mut alternatives: Vec<String> = Vec::new();
        for other in other_types
            .into_iter()
            .map(|(_, _, other, _)| other)
            .chain(reworded)
        {
            if other != subject
                && !alternatives.contains(&other)
                && alternatives.len() < MAX_ALTERNATIVES
            {
                alternatives.push(other);
            }
        }
        let description = &guess.descriptions[chosen];
        Draft {
            is_weak: description.is_weak || subject.contains('…'),
            words_from: description.origin,
            subject,
            alternatives,
            is_close_call,
            ..ranked
        }
    }

    /// The likeliest type and scope that the rules allow.
    pub fn prefix(&self, guess: &Guess) -> Option<Prefix> {
        let subject = self.draft(guess, "").subject;
        Header::parse(&subject).ok().map(|header| header.prefix())
    }

    /// Every subject that a guess allows, the likelier first.
    pub fn variants(&self, guess: &Guess, place: &str) -> impl Iterator<Item = String> {
        let texts = guess.descriptions.iter().map(|found| found.text.clone());
        let texts: Vec<String> = texts
            .clone()
            .chain(texts.map(|text| format!("{text} in {place}")))
            .collect();
        guess.types.iter().flat_map(move |(kind, _)| {
            let scopes = self.scopes_for(kind, guess);
            let each = texts.clone().into_iter();
            each.filter_map(move |text| Some(self.subject(kind, &scopes, &[text])?.0))
        })
    }

    /// The scopes to try with a type: the guessed ones, and then those that the policy lists for it.
    pub(super) fn scopes_for(&self, kind: &str, guess: &Guess) -> Vec<String> {
        if let Some(scope) = &self.fixed.scope {
            return vec![scope.clone()];
        }
        let listing = self
            .settings
            .get(RuleId::ScopeEnum)
            .filter(|setting| setting.when == When::Always);
        let own_list = listing.and_then(|setting| {
            setting
                .by_type
                .iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(kind))
        });
        let listed = own_list.map_or(listing.map_or(&[][..], Setting::list), |(_, names)| names);
        let is_listed =
            |scope: &&String| scope.is_empty() || listed.is_empty() || listed.contains(scope);
        let guessed = guess
            .scopes
            .iter()
            .filter(is_listed)
            .filter(|scope| *scope != kind)
            .take(MAX_SCOPES);
        let mut scopes: Vec<String> = guessed.cloned().collect();
        let others: Vec<String> = listed
            .iter()
            .filter(|scope| !scopes.contains(scope))
            .cloned()
            .collect();
        scopes.extend(others);
        scopes
    }

    /// Whether the rules for the type and the scope let these through, whatever follows them.
    fn allows_prefix(&self, kind: &str, scope: &str) -> bool {
        let line = self.with_fixed_parts(&header::join(
            kind,
            &one_line(scope),
            false,
            PLAIN_DESCRIPTIONS[0],
        ));
        let line = fix::mend_header(&self.linter(), &line, None);
        let is_for_prefix = |id| {
            self.settings
                .iter()
                .any(|(rule, _)| rule.id == id && matches!(rule.part, Part::Type | Part::Scope))
        };
        let problems = self.linter().check(&Message::parse(&line), 0);
        !problems.iter().any(|problem| is_for_prefix(problem.rule))
    }

    /// The guessed types that some scope suits, each with those scopes; or the type that is fixed.
    fn prefixes<'g>(
        &'g self,
        guess: &'g Guess,
    ) -> impl Iterator<Item = (&'g str, f32, Vec<String>)> {
        let count = if self.fixed.kind.is_some() {
            1
        } else {
            guess.types.len()
        };
        guess.types.iter().take(count).filter_map(|(kind, odds)| {
            let kind = self.fixed.kind.as_deref().unwrap_or(kind);
            let scopes = self.scopes_for(kind, guess);
            let is_usable = scopes.iter().any(|scope| self.allows_prefix(kind, scope));
            is_usable.then_some((kind, *odds, scopes))
        })
    }

    fn whole_subject(&self, kind: &str, scopes: &[String], description: &str) -> Option<String> {
        let (subject, _) = self.subject(kind, scopes, &[description.to_owned()])?;
        (!subject.contains('…')).then_some(subject)
    }

    /// With the first scope that can be used, the first description that fits whole, or else one cut
    /// to fit. The number is that description's place.
    pub(super) fn subject(
        &self,
        kind: &str,
        scopes: &[String],
        descriptions: &[String],
    ) -> Option<(String, usize)> {
        let usable = scopes
            .iter()
            .filter(|scope| self.allows_prefix(kind, scope));
        // After the likeliest few, only no scope at all can leave more room.
        let usable = usable
            .enumerate()
            .filter(|(rank, scope)| *rank < MAX_TRIES || scope.is_empty());
        usable.map(|(_, scope)| scope).find_map(|scope| {
            let line = |description: &String| {
                header::join(kind, &one_line(scope), false, &one_line(description))
            };
            let lines = || descriptions.iter().map(line).zip(0..);
            let whole = lines().find_map(|(line, at)| Some((self.accept(&line)?, at)));
            whole.or_else(|| lines().find_map(|(line, at)| Some((self.fit(&line)?, at))))
        })
    }

    /// Each description with its place, and then each with enough words to meet any least length.
    fn lengthened(&self, descriptions: &[String], place: &str) -> Vec<String> {
        let least = |id| self.settings.get(id).map_or(0, Setting::number);
        let least = least(RuleId::HeaderMinLength).max(least(RuleId::SubjectMinLength));
        let filler = FILLER.repeat(least.min(super::MAX_LINE).div_ceil(FILLER.len()));
        let with = |ending: String| {
            descriptions
                .iter()
                .map(move |text| format!("{text}{ending}"))
        };
        with(format!(" in {place}"))
            .chain(with(format!(" in {place}{filler}")))
            .collect()
    }

    /// A subject for a policy that refuses every guess. It gives up, in this order: our own limit on
    /// the length, the guessed words, and the rules that only warn.
    fn last_resort(&self, guess: &Guess, texts: &[String], place: &str) -> String {
        let plain = PLAIN_DESCRIPTIONS.map(String::from);
        let descriptions = [
            texts,
            &self.lengthened(&texts[..1], place),
            &plain,
            &self.lengthened(&plain[..1], "the code"),
        ]
        .concat();
        let mut errors_only = self.settings.clone();
        for (rule, setting) in self
            .settings
            .in_force()
            .filter(|(_, setting)| setting.level == Level::Warn)
        {
            errors_only.set(
                rule.id,
                Setting {
                    level: Level::Off,
                    ..setting.clone()
                },
            );
        }
        let listed = self.settings.allowed(RuleId::TypeEnum).iter();
        let mut types: Vec<&String> = guess
            .types
            .iter()
            .map(|(kind, _)| kind)
            .chain(listed)
            .collect();
        types.truncate(if self.fixed.kind.is_some() {
            1
        } else {
            MAX_SCOPES
        });
        for settings in [self.settings, &errors_only] {
            let mut composer = Composer {
                fixed: self.fixed.clone(),
                ..Composer::new(settings, super::MAX_LINE)
            };
            composer.fixed.breaking |= settings
                .get(RuleId::SubjectExclamationMark)
                .is_some_and(|setting| setting.when == When::Always);
            let least_scope = settings
                .get(RuleId::ScopeMinLength)
                .map_or(0, Setting::number)
                .min(super::MAX_LINE);
            let mut prefixes: Vec<(&String, String)> = Vec::new();
            for kind in &types {
                let mut scopes = composer.scopes_for(kind, guess);
                scopes.extend(PLAIN_SCOPES.map(String::from));
                scopes.push("repository".chars().cycle().take(least_scope).collect());
                let usable = scopes
                    .into_iter()
                    .filter(|scope| composer.allows_prefix(kind, scope));
                prefixes.extend(usable.map(|scope| (*kind, scope)));
            }
            // A limit on the length may rule out the likeliest prefix, and leave the shortest or the longest.
            let length = |(kind, scope): &&(&String, String)| kind.len() + scope.len();
            let tried = [
                prefixes.first(),
                prefixes.iter().min_by_key(length),
                prefixes.iter().max_by_key(length),
            ];
            for (kind, scope) in tried.into_iter().flatten() {
                if let Some((subject, _)) =
                    composer.subject(kind, std::slice::from_ref(scope), &descriptions)
                {
                    return subject;
                }
            }
        }
        // The rules contradict each other or ask for what only the author knows, and the check will say so.
        let kind = types.first().map_or("chore", |kind| kind);
        let line = self.with_fixed_parts(&header::join(kind, "", false, &one_line(&texts[0])));
        text::ellipsize(
            &fix::mend_header(&self.linter(), &line, None),
            self.max_chars,
        )
        .into_owned()
    }
}
