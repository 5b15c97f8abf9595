//! Holds the words of a task's title or a branch's name against the diff.

use super::branch::BranchName;
use super::{Intent, Origin, readings, squash};
use crate::change::{Class, Status};
use crate::draft::facts::{Declaration, Facts};
use crate::draft::finding::{Candidate, Finding, Sentence, SentenceKind};
use crate::draft::phrase::grammar::to_imperative;
use crate::draft::topic::Topic;
use crate::draft::vocabulary::{self, Source, Vocabulary, roots};
use crate::message::commit_type::CommitType;
use crate::message::header::Header;
use crate::secrets;

const MIN_WORDS: usize = 2;
const ADDING_VERBS: &[&str] = &["add", "create", "introduce", "implement"];
/// Words that end a branch's name to say what it is based on, or which attempt it is.
const AFTERTHOUGHTS: &[&str] = &[
    "upstream", "dev", "main", "master", "next", "v2", "v3", "clean", "minimal", "simple",
];
const TEST_WORDS: &[&str] = &["test", "tests", "testing", "coverage", "flaky", "e2e"];
const REMOVING_VERBS: &[&str] = &["remove", "delete", "drop"];

/// What the author said that the change is for.
#[derive(Clone, Debug)]
pub struct Purpose {
    pub origin: Origin,
    pub words: Vec<String>,
    /// The type that came with the words.
    pub kind: Option<CommitType>,
}

/// A purpose that the diff does not contradict.
pub struct StatedPurpose<'a> {
    pub purpose: Purpose,
    /// One for each way to read its words; the first is the plainest.
    pub candidates: Vec<Candidate<'a>>,
    /// Whether the diff also speaks for it.
    pub is_borne_out: bool,
}

impl StatedPurpose<'_> {
    /// Whether the words have a verb of their own.
    pub fn is_order(&self) -> bool {
        self.candidates
            .first()
            .is_some_and(|first| first.finding.is_stated(SentenceKind::Order))
    }
}

impl Purpose {
    /// The sources that apply to this commit and say enough, the strongest first.
    pub fn all(intent: &Intent, author: &str) -> Vec<Self> {
        let mut all = Vec::new();
        if intent.starts_task
            && let Some(title) = &intent.task_title
        {
            let header = Header::parse(title)
                .ok()
                .filter(|header| CommitType::meant_by(header.kind()).is_some());
            let text = header.as_ref().map_or(title.as_str(), Header::subject);
            let words = text
                .split(' ')
                .skip_while(|word| squash::is_reference(word));
            all.push(Self {
                origin: Origin::TaskTitle,
                words: words.map(str::to_owned).collect(),
                kind: header.and_then(|header| CommitType::meant_by(header.kind())),
            });
        }
        if intent.starts_branch
            && let Some(branch) = &intent.branch
        {
            let name = BranchName::parse(branch, author);
            all.push(Self {
                origin: Origin::Branch,
                kind: name.kind(),
                words: name.words,
            });
        }
        all.retain(|purpose| {
            let text = purpose.text();
            purpose.words.len() >= MIN_WORDS
                && !roots(&text).is_empty()
                && !text.contains(secrets::MASK)
        });
        all
    }

    pub fn text(&self) -> String {
        self.words.join(" ")
    }

    /// `None` if the diff contradicts the words.
    pub fn held_against<'a>(
        self,
        facts: &Facts,
        vocabulary: &Vocabulary,
    ) -> Option<StatedPurpose<'a>> {
        let is_shown = |root| vocabulary.sources_with(root) > 0;
        let mut words = without_unshown_part(&self.words, &is_shown);
        while let [rest @ .., last] = words
            && self.origin == Origin::Branch
            && rest.len() > MIN_WORDS
            && AFTERTHOUGHTS.contains(&last.as_str())
            && !rest.last().is_some_and(|word| vocabulary::is_filler(word))
            && !roots(last).into_iter().any(is_shown)
        {
            words = rest;
        }
        let text = words.join(" ");
        let own_roots = roots(&text);
        let support = vocabulary::share(&own_roots, is_shown);
        if contradicts(facts, words, support) {
            return None;
        }
        let stated = |kind| {
            vec![
                Finding::Stated(Sentence::new(kind, &text)).explaining(support, facts.main_class()),
            ]
        };
        let candidates = match self.origin {
            Origin::Branch => readings::of(words, facts, support),
            _ if to_imperative(&text).is_some() => stated(SentenceKind::Order),
            _ => stated(SentenceKind::Topic),
        };
        let is_preparation = self.is_only_prepared_by(facts);
        let gained = vocabulary::share(&own_roots, |root| vocabulary.is_gained(root));
        let in_paths = vocabulary::share(&own_roots, |root| vocabulary.has(root, Source::Path));
        let with_signs = |candidate: Candidate<'a>| {
            Candidate {
                detector: "purpose",
                ..candidate
            }
            .with_sign("gained", gained)
            .with_sign("in paths", in_paths)
            .with_sign("preparation", is_preparation)
        };
        let mut stated = StatedPurpose {
            purpose: self,
            candidates: candidates.into_iter().map(with_signs).collect(),
            is_borne_out: false,
        };
        let is_own_text = stated.purpose.origin == Origin::TaskTitle || stated.is_order();
        // Of a bump, the diff says exactly what a noun phrase only hints at.
        let is_supported = support > 0.0 && !facts.dependencies.are_all;
        stated.is_borne_out = (is_supported || is_own_text) && !is_preparation;
        Some(stated)
    }

    /// Tests or documents alone are not yet the feature or the fix that the words promise.
    fn is_only_prepared_by(&self, facts: &Facts) -> bool {
        let promises_code = matches!(self.kind, Some(CommitType::Feat | CommitType::Fix));
        let speaks_of_tests = self
            .words
            .iter()
            .any(|word| TEST_WORDS.contains(&word.as_str()));
        let may_promise_code =
            self.origin == Origin::Branch && self.kind.is_none() && !speaks_of_tests;
        match facts.only {
            Some(Class::Test) => promises_code || may_promise_code,
            Some(Class::Doc) => promises_code,
            _ => false,
        }
    }
}

/// Of `add export and import`, the part that the diff shows, if it shows only one.
fn without_unshown_part<'w>(words: &'w [String], is_shown: &dyn Fn(u32) -> bool) -> &'w [String] {
    let Some(at) = words
        .iter()
        .position(|word| word == "and")
        .filter(|at| *at >= MIN_WORDS)
    else {
        return words;
    };
    let shows = |part: &[String]| roots(&part.join(" ")).into_iter().any(is_shown);
    let (first, second) = (&words[..at], &words[at + 1..]);
    match (shows(first), shows(second)) {
        (true, false) => first,
        (false, true) if second.len() >= MIN_WORDS => second,
        _ => words,
    }
}

fn contradicts(facts: &Facts, words: &[String], support: f32) -> bool {
    let verb = words[0].to_lowercase();
    let counted = || facts.files.iter().filter(|file| file.rank() > 0);
    let adds =
        counted().any(|file| file.added > 0 || (!file.counted && file.status != Status::Deleted));
    let deletes =
        counted().any(|file| file.deleted > 0 || (!file.counted && file.status != Status::Added));
    // `remove-cache` on a change that declares `Cache`, or `add-cache` on one that removes it.
    let object = roots(&words[1..].join(" "));
    let names = |symbols: &[Declaration]| {
        symbols
            .iter()
            .any(|found| roots(found.symbol.name) == object)
    };
    let (comes, goes) = (names(&facts.new_symbols), names(&facts.removed_symbols));
    let is_opposite = (ADDING_VERBS.contains(&verb.as_str())
        && ((deletes && !adds) || (goes && !comes)))
        || (REMOVING_VERBS.contains(&verb.as_str()) && ((adds && !deletes) || (comes && !goes)));
    // A change of one plain kind, such as a bump, is about something else if it shares no word.
    let is_plainly_other =
        support == 0.0 && (Topic::of(facts).is_some() || facts.main_class() != Class::Src);
    is_opposite || is_plainly_other
}
