//! Builds subjects from a guess, and falls back step by step until one passes the check.

use super::last_resort::PLAIN_DESCRIPTION;
use super::{Composer, Draft, MAX_ALTERNATIVES, one_line};
use crate::check::verdict::CLEAR_LEAD;
use crate::draft::Guess;
use crate::message::header::{self, Header, Prefix};
use crate::message::sections::Message;
use crate::message::words::without_repeated_type;
use crate::rules::rule::Part;
use crate::rules::setting::{Setting, When};
use crate::rules::{RuleId, fix};

/// Nobody would pick a type that is less likely than this.
const PICKABLE_TYPE: f32 = 0.04;
const MAX_TYPES: usize = 3;
/// If no description passes with this many allowed scopes, another scope will not help.
const MAX_TRIES: usize = 2;
/// A long history has hundreds of scopes. A policy that refuses this many wants another kind.
pub const MAX_SCOPES: usize = 40;
const FILLER: &str = " as part of the staged change to this repository";

/// The best subject with one of the guessed types.
struct Typed<'g> {
    commit_type: &'g str,
    probability: f32,
    subject: String,
    /// The place of its description among the guessed ones.
    description: usize,
}

impl Composer<'_> {
    /// `place` names where the change is, to lengthen a description that a rule finds too short.
    pub fn draft(&self, guess: &Guess, place: &str) -> Draft {
        let ranked = Draft {
            types: guess
                .types
                .iter()
                .map(|(commit_type, _)| commit_type.clone())
                .collect(),
            scopes: guess.scopes.clone(),
            removed_names: guess.removed_names.clone(),
            ..Draft::certain(String::new())
        };
        let texts: Vec<String> = guess
            .descriptions
            .iter()
            .map(|found| found.text.clone())
            .collect();
        let typed = self.best_of_each_type(guess, &texts, place);
        let Some((best, others)) = typed.split_first() else {
            return Draft {
                subject: self.last_resort(guess, &texts, place),
                is_weak: true,
                ..ranked
            };
        };
        let is_rival = |other: &&Typed| {
            other.commit_type != best.commit_type && other.probability >= PICKABLE_TYPE
        };
        let rivals: Vec<&Typed> = others.iter().filter(is_rival).collect();
        let lead = rivals
            .first()
            .map(|next| best.probability - next.probability);
        let description = &guess.descriptions[best.description];
        Draft {
            subject: best.subject.clone(),
            alternatives: self.alternatives(guess, best, &rivals),
            is_close_call: lead.is_some_and(|lead| lead < CLEAR_LEAD),
            is_weak: description.is_weak || best.subject.contains('…'),
            words_from: description.origin,
            ..ranked
        }
    }

    fn best_of_each_type<'g>(
        &'g self,
        guess: &'g Guess,
        texts: &[String],
        place: &str,
    ) -> Vec<Typed<'g>> {
        let typed = |(commit_type, probability, scopes): (&'g str, f32, Vec<String>)| {
            let texts: Vec<String> = texts
                .iter()
                .map(|text| without_repeated_type(commit_type, text).to_owned())
                .collect();
            let texts = &texts;
            let (subject, at) = self
                .subject(commit_type, &scopes, texts)
                .or_else(|| self.subject(commit_type, &scopes, &self.lengthened(texts, place)))?;
            Some(Typed {
                commit_type,
                probability,
                subject,
                // The lengthened descriptions go through the same list twice.
                description: at % texts.len(),
            })
        };
        self.prefixes(guess)
            .take(MAX_TYPES)
            .filter_map(typed)
            .collect()
    }

    /// The subjects with the other likely types, and then the best type with other descriptions.
    fn alternatives(&self, guess: &Guess, best: &Typed, rivals: &[&Typed]) -> Vec<String> {
        let scopes = self.scopes_for(best.commit_type, &guess.scopes);
        let retyped = rivals.iter().map(|rival| rival.subject.clone());
        let reworded = guess.descriptions[best.description + 1..]
            .iter()
            .filter(|other| other.is_pickable)
            .filter_map(|other| {
                self.whole_subject(
                    best.commit_type,
                    &scopes,
                    without_repeated_type(best.commit_type, &other.text),
                )
            });
        let mut alternatives: Vec<String> = Vec::new();
        for other in retyped.chain(reworded) {
            if other != best.subject && !alternatives.contains(&other) {
                alternatives.push(other);
            }
        }
        alternatives.truncate(MAX_ALTERNATIVES);
        alternatives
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
        guess.types.iter().flat_map(move |(commit_type, _)| {
            let scopes = self.scopes_for(commit_type, &guess.scopes);
            let each = texts.clone().into_iter();
            each.filter_map(move |text| {
                Some(
                    self.subject(
                        commit_type,
                        &scopes,
                        &[without_repeated_type(commit_type, &text).to_owned()],
                    )?
                    .0,
                )
            })
        })
    }

    /// The scopes to try with a type: the guessed ones, and then those that the policy lists for it.
    pub fn scopes_for(&self, commit_type: &str, guessed: &[String]) -> Vec<String> {
        if let Some(scope) = &self.fixed.scope {
            return vec![scope.clone()];
        }
        let listing = self
            .settings
            .get(RuleId::ScopeEnum)
            .filter(|setting| setting.when == When::Always);
        let mut by_type = listing.iter().flat_map(|setting| &setting.by_type);
        let listed = match by_type.find(|(name, _)| name.eq_ignore_ascii_case(commit_type)) {
            Some((_, scopes)) => scopes,
            None => listing.map_or(&[][..], Setting::list),
        };
        let is_listed =
            |scope: &&String| scope.is_empty() || listed.is_empty() || listed.contains(scope);
        let guessed = guessed
            .iter()
            .filter(is_listed)
            .filter(|scope| *scope != commit_type)
            .take(MAX_SCOPES);
        let mut scopes: Vec<String> = guessed.cloned().collect();
        let others: Vec<String> = listed
            .iter()
            .filter(|scope| !scopes.contains(scope))
            .cloned()
            .collect();
        scopes.extend(others);
        scopes.extend(self.scopes_for_pattern());
        scopes
    }

    /// What may meet a `scope-pattern`: the task's id, and the names in a pattern such as `^(api|ui)$`.
    fn scopes_for_pattern(&self) -> Vec<String> {
        let setting = self.settings.get(RuleId::ScopePattern);
        let demanded = setting.filter(|setting| setting.when == When::Always);
        let Some(pattern) = demanded.and_then(Setting::pattern) else {
            return Vec::new();
        };
        let is_name = |piece: &&str| {
            piece.starts_with(char::is_alphanumeric)
                && piece
                    .chars()
                    .all(|c| c.is_alphanumeric() || "-_/".contains(c))
        };
        let names = pattern
            .source()
            .split(['^', '$', '(', ')', '|', '?', ':'])
            .filter(is_name);
        let names = names.take(MAX_SCOPES).map(str::to_owned);
        self.task_id.iter().cloned().chain(names).collect()
    }

    /// Whether the rules for the type and the scope let these through, whatever follows them.
    pub fn allows_prefix(&self, commit_type: &str, scope: &str) -> bool {
        let line = self.with_fixed_parts(&header::join(
            commit_type,
            &one_line(scope),
            false,
            PLAIN_DESCRIPTION,
        ));
        let line = fix::fix_header(&self.linter(), &line, None);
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
        let count = if self.fixed.commit_type.is_some() {
            1
        } else {
            guess.types.len()
        };
        guess
            .types
            .iter()
            .take(count)
            .filter_map(|(commit_type, odds)| {
                let commit_type = self.fixed.commit_type.as_deref().unwrap_or(commit_type);
                let scopes = self.scopes_for(commit_type, &guess.scopes);
                let is_usable = scopes
                    .iter()
                    .any(|scope| self.allows_prefix(commit_type, scope));
                is_usable.then_some((commit_type, *odds, scopes))
            })
    }

    fn whole_subject(
        &self,
        commit_type: &str,
        scopes: &[String],
        description: &str,
    ) -> Option<String> {
        let (subject, _) = self.subject(commit_type, scopes, &[description.to_owned()])?;
        (!subject.contains('…')).then_some(subject)
    }

    /// With the first scope that can be used, the first description that fits whole, or else one cut
    /// to fit. The number is that description's place.
    pub fn subject(
        &self,
        commit_type: &str,
        scopes: &[String],
        descriptions: &[String],
    ) -> Option<(String, usize)> {
        let usable = scopes
            .iter()
            .filter(|scope| self.allows_prefix(commit_type, scope));
        // After the likeliest few, only no scope at all can leave more room.
        let usable = usable
            .enumerate()
            .filter(|(rank, scope)| *rank < MAX_TRIES || scope.is_empty());
        usable.map(|(_, scope)| scope).find_map(|scope| {
            let line = |description: &String| {
                header::join(commit_type, &one_line(scope), false, &one_line(description))
            };
            let lines = || descriptions.iter().map(line).zip(0..);
            let whole = lines().find_map(|(line, at)| Some((self.accept(&line)?, at)));
            whole.or_else(|| lines().find_map(|(line, at)| Some((self.fit(&line)?, at))))
        })
    }

    /// Each description with its place, and then each with enough words to meet any least length.
    pub fn lengthened(&self, descriptions: &[String], place: &str) -> Vec<String> {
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
}
