//! Ranks the descriptions by one fitted score: the chance that an author would keep each as it is.

use super::choice::{Signals, Weights};
use super::finding::{Candidate, Finding, Noun, SentenceKind};
use super::intent::Origin;
use super::intent::purpose::StatedPurpose;
use super::phrase::{self, Style, Wording};
use super::text::words;
use super::vocabulary::{self, roots};
use super::{Description, Study, merits, safety};
use crate::change::{Class, Status};
use crate::message::commit_type::CommitType;

/// With a smaller chance of being kept than this, a description is weak.
const STRONG_CHANCE: f32 = 0.6;
/// The same, for a description that accounts for the whole change.
const STRONG_CHANCE_IF_WHOLE: f32 = 0.45;
/// With a smaller chance than this, nobody would pick it as an alternative.
const PICKABLE_CHANCE: f32 = 0.25;
/// How many descriptions that fit the line are enough.
const ENOUGH: usize = 6;

/// The shares of a change that count as most of it, and as nearly all.
pub const MOST: f32 = 0.6;
pub const NEARLY_ALL: f32 = 0.9;

/// One wording of one candidate.
pub struct Offer<'s> {
    pub candidate: &'s Candidate<'s>,
    pub wording: Wording,
    pub origin: Origin,
    /// Whether it goes before the others whatever its score: the author has said it, or it is self-evident.
    pub goes_first: bool,
    is_self_evident: bool,
    pub signals: Signals,
}

pub fn offers<'s>(study: &'s Study, style: &Style) -> Vec<Offer<'s>> {
    let purpose = study
        .purposes
        .iter()
        .find(|stated| stated.gives_description);
    let purpose_roots = purpose
        .map(|stated| roots(&stated.purpose.text()))
        .unwrap_or_default();
    let stated = study.purposes.iter().flat_map(|stated| {
        stated
            .candidates
            .iter()
            .map(|candidate| (candidate, stated.purpose.origin))
    });
    let found = study
        .candidates
        .iter()
        .filter(|candidate| suits_type(candidate, study, style.meaning))
        .map(|candidate| (candidate, Origin::Change));
    let mut offers = Vec::new();
    for (candidate, origin) in stated.chain(found) {
        for wording in phrase::wordings(candidate, style) {
            let own_roots = roots(&wording.text);
            let restated = vocabulary::share(&purpose_roots, |root| own_roots.contains(&root));
            let is_self_evident = purpose.is_none() && is_self_evident(candidate, &wording, study);
            let goes_first = is_self_evident
                || purpose.is_some_and(|stated| {
                    origin == stated.purpose.origin || may_stand_in(candidate, restated, stated)
                });
            let mut signals = merits::signals(study, style, candidate, &wording);
            if origin == Origin::Change {
                signals.add("description restates the purpose", restated);
            }
            offers.push(Offer {
                candidate,
                wording,
                origin,
                goes_first,
                is_self_evident,
                signals,
            });
        }
    }
    offers
}

/// Beside a change to the source, a new test or page is not what a `fix` or a `feat` does.
fn suits_type(candidate: &Candidate, study: &Study, kind: CommitType) -> bool {
    let is_source_change = study.facts.main_class() == Class::Src
        && !matches!(study.facts.only, Some(Class::Test | Class::Doc));
    let is_about_code = matches!(
        kind,
        CommitType::Feat | CommitType::Fix | CommitType::Perf | CommitType::Refactor
    );
    let is_beside_source = match candidate.class {
        Class::Src => false,
        Class::Test | Class::Doc => true,
        _ => candidate.explains < MOST,
    };
    !(is_source_change && is_about_code && is_beside_source)
}

/// Findings that say all there is to say, and are too rare for the fitted weights to learn that.
fn is_self_evident(candidate: &Candidate, wording: &Wording, study: &Study) -> bool {
    let facts = &study.facts;
    match &candidate.finding {
        Finding::Added(thing) if thing.noun == Noun::Project => true,
        // Users see a setting, so the only new one in the documents matters more than the code that serves it.
        Finding::Added(thing) if candidate.detector == "documented-name" => {
            thing.noun == Noun::Setting
                && candidate.has_sign("alone")
                && facts.new_code.len() > facts.old_code.len()
        }
        Finding::Added(_) => candidate.detector == "flags" && candidate.explains > MOST,
        Finding::Moved { .. } => candidate.class == Class::Deps && candidate.explains > NEARLY_ALL,
        Finding::Stated(sentence) => match sentence.kind {
            SentenceKind::Entry => candidate.explains == 1.0 && wording.form != "as it is",
            SentenceKind::TestName => {
                facts.only == Some(Class::Test)
                    && facts.new_cases.len() == 1
                    && wording.form == "claim"
            }
            SentenceKind::Note => facts.files.len() == 1,
            _ => false,
        },
        _ => false,
    }
}

/// Whether something from the diff may take the place of a branch's name that has no verb, if it scores higher.
/// `restated` is the share of the name's words that it has too.
fn may_stand_in(candidate: &Candidate, restated: f32, stated: &StatedPurpose) -> bool {
    if stated.purpose.origin != Origin::Branch || stated.is_imperative() {
        return false;
    }
    let is_unshown = stated.candidates.iter().all(|own| own.explains == 0.0);
    match &candidate.finding {
        Finding::Stated(_) => restated > 0.0 || is_unshown,
        Finding::Dependencies(_) => restated > 0.0,
        Finding::Added(thing) => {
            restated > 0.0
                && matches!(
                    thing.noun,
                    Noun::Setting | Noun::Section | Noun::Page | Noun::Workflow
                )
        }
        _ => false,
    }
}

impl Offer<'_> {
    /// `chance` is the trained chance that an author would keep it.
    fn is_weak(&self, chance: f32) -> bool {
        let candidate = self.candidate;
        let is_unshown = self.origin == Origin::Branch && candidate.explains == 0.0;
        if is_unshown || matches!(candidate.finding, Finding::Touched(_)) {
            return true;
        }
        // A title is the author's own description, and so is a branch's name with a verb and a few words more.
        let is_sentence = candidate.finding.is_stated(SentenceKind::Imperative)
            && candidate.place.is_none()
            && words(&self.wording.text).count() > 2;
        if self.goes_first
            && (self.origin == Origin::TaskTitle || is_sentence || self.is_self_evident)
        {
            return false;
        }
        // `add watch_folder` is no guess where that is the whole change.
        let is_whole = candidate.explains > NEARLY_ALL;
        if is_whole && candidate.finding.is_definite() {
            return false;
        }
        // A test's name or a comment may be about something else, whatever share of the lines it has.
        let is_quoted =
            self.origin == Origin::Change && matches!(candidate.finding, Finding::Stated(_));
        chance
            < if is_whole && !is_quoted {
                STRONG_CHANCE_IF_WHOLE
            } else {
                STRONG_CHANCE
            }
    }
}

/// The best first, with those that fit in `room` characters before those that do not. The last
/// one is short, and holds no name from the change.
pub fn descriptions(
    study: &Study,
    style: &Style,
    weights: &Weights,
    room: usize,
) -> Vec<Description> {
    let chance = |offer: &Offer| 1.0 / (1.0 + (-weights.score(&offer.signals)).exp());
    let fits = |offer: &Offer| crate::text::length(&offer.wording.text) <= room;
    let mut scored: Vec<(Offer, f32)> = offers(study, style)
        .into_iter()
        .map(|offer| {
            let chance = chance(&offer);
            (offer, chance)
        })
        .collect();
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    // Whatever accounts for the whole change says more than its place does.
    let is_place = |offer: &Offer| matches!(offer.candidate.finding, Finding::Touched(_));
    let is_whole = |offer: &Offer| !is_place(offer) && offer.candidate.explains > NEARLY_ALL;
    let has_whole = scored
        .iter()
        .any(|(offer, _)| offer.origin == Origin::Change && is_whole(offer));
    scored.sort_by_key(|(offer, _)| {
        (
            !fits(offer),
            !offer.goes_first,
            has_whole && is_place(offer),
        )
    });
    let mut told: Vec<&Finding> = Vec::new();
    let mut descriptions: Vec<Description> = Vec::new();
    for (offer, chance) in &scored {
        let (finding, text) = (&offer.candidate.finding, &offer.wording.text);
        let is_known = descriptions.iter().any(|known| known.text == *text);
        if is_known || !safety::is_safe(text, finding, &study.facts) {
            continue;
        }
        let only_says_where = is_place(offer);
        descriptions.push(Description {
            text: text.clone(),
            origin: offer.origin,
            is_weak: offer.is_weak(*chance),
            is_pickable: !only_says_where && *chance >= PICKABLE_CHANCE && !told.contains(&finding),
        });
        told.push(finding);
        if descriptions.len() == ENOUGH {
            break;
        }
    }
    descriptions.push(Description {
        text: file_count(study, style),
        origin: Origin::Change,
        is_weak: true,
        is_pickable: false,
    });
    descriptions
}

fn file_count(study: &Study, style: &Style) -> String {
    let files = &study.facts.files;
    let finding = match super::text::sole(files.iter().map(|file| file.status)) {
        Some(Status::Added) => Finding::Added,
        Some(Status::Deleted) => Finding::Removed,
        _ => Finding::Touched,
    };
    phrase::file_count(files.len(), finding, style)
}
