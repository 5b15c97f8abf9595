//! What speaks for or against a description. `weights.txt` says how much, and `rank` adds it up.

use super::Study;
use super::choice::Signals;
use super::finding::{Candidate, Finding};
use super::phrase::grammar::{is_link, is_verb};
use super::phrase::{Style, Wording};
use super::rank::{MOST, NEARLY_ALL};
use super::vocabulary::{self, Source, roots};
use crate::change::Class;

/// A finding that explains less of a change than this explains little.
const LITTLE: f32 = 0.15;
/// Higher counts than these get no weight of their own.
const MAX_WORDS: usize = 12;
const MAX_TOPIC_WORDS: usize = 6;
const MAX_NOUNS_IN_A_ROW: usize = 5;
/// A change of about this many lines is of ordinary size.
const ORDINARY_LINES: f32 = 54.0;
/// A word recurs if more of the change's sources than this have it.
const FEW_SOURCES: u32 = 2;

pub fn signals(study: &Study, style: &Style, candidate: &Candidate, wording: &Wording) -> Signals {
    let mut merits = Merits {
        study,
        style,
        candidate,
        wording,
        signals: Signals::default(),
    };
    merits.add("bias", 1.0);
    merits.add_finding();
    merits.add_words();
    merits.add_grammar();
    merits.signals
}

struct Merits<'m> {
    study: &'m Study<'m>,
    style: &'m Style<'m>,
    candidate: &'m Candidate<'m>,
    wording: &'m Wording,
    signals: Signals,
}

impl Merits<'_> {
    fn add(&mut self, name: &str, value: impl Into<f32>) {
        self.signals.add(format!("description {name}"), value);
    }

    /// A signal that each detector has its own weight for.
    fn add_by_detector(&mut self, name: &str, value: impl Into<f32>) {
        self.add(&format!("by {}, {name}", self.candidate.detector), value);
    }

    /// Words mean different things in an author's sentence, a mere place, and any other finding.
    fn group(&self) -> &'static str {
        match self.candidate.finding {
            Finding::Stated(_) => "Stated",
            Finding::Touched(_) => "Touched",
            _ => "Found",
        }
    }

    /// What was found, by which detector, and how much of the change it explains.
    fn add_finding(&mut self) {
        let (candidate, form) = (self.candidate, self.wording.form);
        let (kind, explains) = (self.style.meaning.name(), candidate.explains);
        let label = candidate.finding.label();
        let family = label.split(' ').next().unwrap_or_default();
        let files = self
            .study
            .facts
            .files
            .iter()
            .filter(|file| file.rank() > Class::Test.rank());
        let lines: usize = files.map(|file| file.churn()).sum();
        self.add(&format!("by {}", candidate.detector), 1.0);
        self.add_by_detector(&format!("as {form}"), 1.0);
        self.add_by_detector(&format!("for {kind}"), 1.0);
        self.add_by_detector("explains", explains);
        self.add_by_detector("size", (lines as f32).ln_1p() / ORDINARY_LINES.ln() - 1.0);
        self.add_by_detector("with a place", self.wording.has_place);
        for (sign, value) in &candidate.signs {
            self.add_by_detector(sign, *value);
        }
        self.add(&format!("is {label}"), 1.0);
        self.add(&format!("is {family}, for {kind}"), 1.0);
        self.add(&format!("is about {:?}, for {kind}", candidate.class), 1.0);
        if self.group() == "Found" {
            self.add("explains", explains);
            self.add("explains most", explains > MOST);
            self.add("explains all", explains > NEARLY_ALL);
            self.add("explains little", explains < LITTLE);
        }
    }

    /// Where else its words occur: in the change, the scope and the team's subjects.
    fn add_words(&mut self) {
        let (text, group) = (&self.wording.text, self.group());
        let (vocabulary, usage) = (&self.study.vocabulary, self.style.usage);
        let (own_roots, scope_roots) = (roots(text), roots(self.style.scope));
        let share = |test: &dyn Fn(u32) -> bool| vocabulary::share(&own_roots, test);
        for source in Source::ALL {
            self.add(
                &format!("{group}, words in {source:?}"),
                share(&|root| vocabulary.has(root, source)),
            );
        }
        self.add(
            &format!("{group}, recurring words"),
            share(&|root| vocabulary.sources_with(root) > FEW_SOURCES),
        );
        self.add(
            &format!("{group}, words that the team uses"),
            usage.share_of_words(text),
        );
        self.add(
            &format!("{group}, pairs that the team uses"),
            usage.share_of_pairs(text),
        );
        self.add(
            "repeats the scope",
            share(&|root| scope_roots.contains(&root)),
        );
        if group == "Stated" {
            self.add_by_detector(
                &format!("with {} topic words", own_roots.len().min(MAX_TOPIC_WORDS)),
                1.0,
            );
        }
    }

    /// Its verb, and how well it reads.
    fn add_grammar(&mut self) {
        let words: Vec<&str> = self.wording.text.split(' ').collect();
        let (verb, object) = (words[0], &words[1..]);
        let neighbours = self.style.neighbours;
        let with_verb = neighbours
            .iter()
            .filter(|(commit, _)| commit.description().starts_with(verb));
        self.add(
            "has the team's verb",
            with_verb.count() as f32 / neighbours.len().max(1) as f32,
        );
        self.add(&format!("of {} words", words.len().min(MAX_WORDS)), 1.0);
        if is_verb(verb) {
            self.add(
                &format!("starts with {verb}, for {}", self.style.meaning.name()),
                1.0,
            );
        }
        if self.group() != "Stated" {
            return;
        }
        // `handle relation on resource parent stays iri reference` is a pile of words, and no sentence.
        let runs = object.split(|word| is_link(word)).map(<[&str]>::len);
        let longest_run = runs.max().unwrap_or(0).min(MAX_NOUNS_IN_A_ROW);
        self.add_by_detector(&format!("with {longest_run} nouns in a row"), 1.0);
        self.add_by_detector(
            "with a linking word",
            object.iter().any(|word| is_link(word)),
        );
        self.add(
            &format!("starts with {}", verb.to_lowercase()),
            is_verb(verb),
        );
    }
}
