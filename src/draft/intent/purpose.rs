//! Checks the words of a task's title or a branch's name against the diff.

use super::branch::{self, BranchName};
use super::contradiction::Claim;
use super::{Intent, Origin, readings, squash};
use crate::change::Class;
use crate::draft::facts::Facts;
use crate::draft::finding::{Candidate, Finding, Sentence, SentenceKind};
use crate::draft::phrase::grammar::to_imperative;
use crate::draft::vocabulary::{self, Source, Vocabulary, roots};
use crate::message::commit_type::CommitType;
use crate::message::header::Header;
use crate::secrets;

const MIN_WORDS: usize = 2;
/// Languages that are written without spaces say as much in this many characters.
const MIN_UNSPACED_CHARS: usize = 4;
/// The CJK blocks start here.
const FIRST_UNSPACED: char = '\u{2e80}';
/// `Uploads: retry on failure` starts with a label of up to this many words.
const MAX_LABEL_WORDS: usize = 2;
/// Words that end a branch's name to say what it is based on, or which attempt it is.
const AFTERTHOUGHTS: &[&str] = &[
    "upstream", "dev", "main", "master", "next", "v2", "v3", "clean", "minimal", "simple",
];
const TEST_WORDS: &[&str] = &["test", "tests", "testing", "coverage", "flaky", "e2e"];

/// What the author said that the change is for.
#[derive(Clone, Debug)]
pub struct Purpose {
    pub origin: Origin,
    pub words: Vec<String>,
    /// The type that came with the words.
    pub kind: Option<CommitType>,
    may_be_made_up: bool,
}

/// A purpose that the diff does not contradict.
pub struct StatedPurpose<'a> {
    pub purpose: Purpose,
    /// One for each way to read its words; the first is the plainest.
    pub candidates: Vec<Candidate<'a>>,
    /// Whether it goes before what the diff shows. Otherwise the ranking decides.
    pub gives_description: bool,
}

impl StatedPurpose<'_> {
    /// Whether the words have a verb of their own.
    pub fn is_imperative(&self) -> bool {
        self.candidates
            .first()
            .is_some_and(|first| first.finding.is_stated(SentenceKind::Imperative))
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
            all.push(Self {
                origin: Origin::TaskTitle,
                words: words_of_title(text),
                kind: header.and_then(|header| CommitType::meant_by(header.kind())),
                may_be_made_up: false,
            });
        }
        if intent.starts_branch
            && let Some(branch) = &intent.branch
        {
            let name = BranchName::parse(branch, author);
            all.push(Self {
                origin: Origin::Branch,
                kind: name.kind(),
                may_be_made_up: branch::may_be_made_up(branch),
                words: name.words,
            });
        }
        all.retain(|purpose| {
            let text = purpose.text();
            let unspaced = text.chars().filter(|c| *c >= FIRST_UNSPACED).count();
            (purpose.words.len() >= MIN_WORDS || unspaced >= MIN_UNSPACED_CHARS)
                && !roots(&text).is_empty()
                && !text.contains(secrets::MASK)
        });
        all
    }

    pub fn text(&self) -> String {
        self.words.join(" ")
    }

    /// `None` if the diff contradicts the words.
    pub fn checked_against<'a>(
        self,
        facts: &Facts,
        vocabulary: &Vocabulary,
        found: &[Candidate],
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
        let claim = Claim {
            words,
            kind: self.kind,
            shares_a_word: support > 0.0,
            facts,
        };
        if claim.is_contradicted(found) {
            return None;
        }
        let stated = |kind| {
            vec![
                Finding::Stated(Sentence::new(kind, &text)).explaining(support, facts.main_class()),
            ]
        };
        let candidates = match self.origin {
            Origin::Branch => readings::of(words, facts, support),
            _ if to_imperative(&text).is_some() => stated(SentenceKind::Imperative),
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
            gives_description: false,
        };
        let is_own_text = stated.purpose.origin == Origin::TaskTitle || stated.is_imperative();
        let is_vouched_for = support > 0.0 || stated.purpose.kind.is_some();
        if !is_own_text && !is_vouched_for && stated.purpose.may_be_made_up {
            return None;
        }
        // Of a bump, the diff says exactly what a noun phrase only hints at.
        let says_more = is_own_text || (is_vouched_for && !facts.dependencies.are_all);
        stated.gives_description = says_more && !is_preparation;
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

/// A title without the ticket, the tags and the label that open it.
fn words_of_title(title: &str) -> Vec<String> {
    let is_tag = |word: &str| word.starts_with('[') && word.ends_with(']');
    let words = title
        .split(' ')
        .skip_while(|word| squash::is_reference(word) || is_tag(word));
    let mut words: Vec<String> = words.map(str::to_owned).collect();
    let label = words
        .iter()
        .take(MAX_LABEL_WORDS)
        .position(|word| word.ends_with(':'));
    if let Some(end) = label.filter(|end| words.len() > end + MIN_WORDS) {
        words.drain(..=end);
    }
    words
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_loses_its_ticket_its_tags_and_its_label() {
        let words = words_of_title("ENG-12 [Bug] Uploads: retry on failure");
        assert_eq!(words, ["retry", "on", "failure"]);
        assert_eq!(words_of_title("Uploads: slow"), ["Uploads:", "slow"]);
    }
}
