//! Ranks the types.
//!
//! A model of the repository's history and the shipped prior each score the types. A fitted sum
//! weighs these against recent commits and the branch's name; `weights.txt` says how much.

use super::branch::BranchPrefix;
use super::choice::{Signals, Votes, log_share};
use super::features::{Group, key};
use super::index::Pass;
use super::model::{self, Row, STANDARD_TYPES, WIDTH};
use super::prior::{Prior, Table};
use super::type_rules::{Ranking, Topic};
use super::{Clues, Evidence, Model, content, wording};
use crate::draft::history::Commit;
use crate::message::commit_type::CommitType;

/// How quickly the model learns from the history, without and with the words of its subjects.
const RATE_OF_PATHS: f32 = 0.5;
const RATE_WITH_WORDS: f32 = 0.28;
/// How much of its vote a commit keeps for each newer one that votes too.
const FADING: f32 = 0.8;
const QUICK_FADING: f32 = 0.6;
/// Votes that go to no type at all, so that a few faint ones do not count as a majority.
const TRACE_VOTES: f32 = 0.005;
const FAINT_VOTES: f32 = 0.05;
const WEAK_VOTES: f32 = 0.1;
const ONE_VOTE: f32 = 1.0;

/// The standard type that a name stands for.
pub fn meaning(name: &str) -> Option<&'static str> {
    CommitType::meant_by(name).map(CommitType::name)
}

/// The standard types, and then the team's own.
pub fn known_types(clues: &Clues) -> Vec<String> {
    let standard = STANDARD_TYPES.into_iter().map(str::to_owned);
    standard
        .chain(clues.evidence.history.habitual_types())
        .take(WIDTH)
        .collect()
}

/// The allowed types with their probabilities, likeliest first.
pub fn rank(clues: &Clues, model: &Model) -> Vec<(String, f32)> {
    let types = known_types(clues);
    let mut scores: Row = [0.0; WIDTH];
    for (score, signals) in scores.iter_mut().zip(signals(clues, model.prior, &types)) {
        *score = model.weights.score(&signals);
    }
    let probabilities = model::softmax(&scores, types.len());
    let names = types.iter().map(String::as_str);
    let mut ranking = Ranking(names.zip(probabilities).collect());
    ranking.apply_rules(clues);
    ranking.among(clues.evidence.types)
}

/// The signals for each of `types`.
pub fn signals(clues: &Clues, prior: Prior, types: &[String]) -> Vec<Signals> {
    let Evidence { facts, words, .. } = clues.evidence;
    let by_history = by_history(clues, prior, types);
    let shipped =
        |table, groups: &[Group]| for_types(prior.score(table, groups), &by_history, types);
    let by_content = shipped(Table::Content, &content::content(facts));
    let purpose = clues.purpose().filter(|_| words.is_none());
    let by_purpose = purpose.map_or([0.0; WIDTH], |purpose| {
        let features = wording::features(&purpose, Some(facts.main_class()));
        shipped(Table::PathsAndWords, &features)
    });
    let habits = Habits::of(clues);
    // The author's words make every other signal count for less, so each has two weights.
    let heading = words.map_or("type", |_| "type with words");
    let of_type = |(at, name): (usize, &String)| {
        let mut signals = Signals::default();
        let mut add = |what: &str, value: f32| signals.add(format!("{heading} {what}"), value);
        add("by history", by_history[at]);
        add("by content", by_content[at]);
        add("by the purpose", by_purpose[at]);
        habits.add_votes(name, &mut add);
        habits.add_situation(name, &mut add);
        signals
    };
    types.iter().enumerate().map(of_type).collect()
}

/// The logarithm of each type's probability, by a model that starts at the prior and learns from the history.
fn by_history(clues: &Clues, prior: Prior, types: &[String]) -> Row {
    let history = clues.evidence.history;
    let (paths, circumstances) = clues.commit_features.split_at(1);
    let mut parts = vec![
        (&history.paths, paths),
        (&history.circumstances, circumstances),
    ];
    let (table, rate) = match &clues.wording {
        Some(wording) => {
            parts.push((&wording.index, &wording.features));
            (Table::PathsAndWords, RATE_WITH_WORDS)
        }
        None => (Table::Paths, RATE_OF_PATHS),
    };
    let answer = |commit: &Commit| types.iter().position(|name| *name == commit.commit_type);
    let answers: Vec<Option<usize>> = history.commits().iter().map(answer).collect();
    let pass = Pass {
        parts: &parts,
        answers: &answers,
        type_count: types.len(),
        rate,
    };
    model::log(&pass.predict(|key| prior.row(table, key).unwrap_or_default()))
}

/// The prior knows nothing of a team's own type: it scores as what it means, or else as average.
fn for_types(shipped: Row, by_history: &Row, types: &[String]) -> Row {
    let shares = model::softmax(by_history, STANDARD_TYPES.len());
    let weighted = shares
        .iter()
        .zip(shipped)
        .map(|(share, score)| share * score);
    let average = weighted.sum();
    std::array::from_fn(|at| {
        let meant = types.get(at).and_then(|name| CommitType::meant_by(name));
        meant.map_or(average, |meant| shipped[meant as usize])
    })
}

/// What the earlier commits and the branch say of the next type.
struct Habits<'a> {
    worded_alike: Votes<'a>,
    own_worded_alike: Votes<'a>,
    similar: Votes<'a>,
    own_similar: Votes<'a>,
    own_recent: Votes<'a>,
    of_topic: Votes<'a>,
    topic: Option<Topic>,
    /// The newest commit if this author made it, with how alike its paths are.
    last: Option<(&'a Commit, f32)>,
    prefix: Option<BranchPrefix<'a>>,
    /// Where the commit is made, as a part of a signal's name.
    place: &'static str,
}

fn type_of(commit: &Commit) -> &str {
    &commit.commit_type
}

impl<'a> Habits<'a> {
    fn of(clues: &'a Clues) -> Self {
        let (intent, commits) = (clues.evidence.intent, clues.evidence.history.commits());
        let author = key("", clues.evidence.author);
        let is_own = |commit: &&Commit| commit.author == author;
        let own = commits.iter().filter(is_own);
        let similar = clues.neighbours.iter();
        let own_similar = similar.clone().filter(|(commit, _)| is_own(commit));
        let ballot = |(commit, vote): &(&'a Commit, f32)| (type_of(commit), *vote);
        let worded_alike = clues.wording.iter().flat_map(|wording| &wording.neighbours);
        let own_worded_alike = worded_alike.clone().filter(|(commit, _)| is_own(commit));
        let topic = clues.topic;
        let of_topic = topic
            .into_iter()
            .flat_map(|topic| topic.commits(clues.evidence.history));
        // A neighbour's vote is the cube of its likeness.
        let likeness = |last: &Commit| {
            let found = similar
                .clone()
                .find(|(commit, _)| std::ptr::eq(*commit, last));
            found.map_or(0.0, |(_, vote)| vote.cbrt())
        };
        Self {
            last: commits
                .first()
                .filter(is_own)
                .map(|last| (last, likeness(last))),
            worded_alike: Votes::new(worded_alike.map(ballot)),
            own_worded_alike: Votes::new(own_worded_alike.map(ballot)),
            similar: Votes::new(similar.map(ballot)),
            own_similar: Votes::new(own_similar.map(ballot)),
            own_recent: Votes::fading(own.map(type_of), QUICK_FADING),
            of_topic: Votes::fading(of_topic.map(type_of), FADING),
            topic,
            prefix: BranchPrefix::of(clues),
            place: match &intent.branch {
                None => "the trunk",
                Some(_) if intent.starts_branch => "a new branch",
                Some(_) => "a branch",
            },
        }
    }

    #[rustfmt::skip]
    fn add_votes(&self, name: &str, add: &mut impl FnMut(&str, f32)) {
        let share = |votes: &Votes, blank_votes| votes.share(name, 0.0, blank_votes);
        let of_last_commits = format!("of the author's last commits, on {}", self.place);
        add("of commits worded alike", log_share(share(&self.worded_alike, TRACE_VOTES)));
        add("of the author's commits worded alike", share(&self.own_worded_alike, TRACE_VOTES));
        add("of similar commits", share(&self.similar, FAINT_VOTES));
        add("of the author's similar commits", share(&self.own_similar, WEAK_VOTES));
        add(&of_last_commits, share(&self.own_recent, ONE_VOTE));
        add("of this topic's commits", share(&self.of_topic, ONE_VOTE));
    }

    fn add_situation(&self, name: &str, add: &mut impl FnMut(&str, f32)) {
        let standard = |name| meaning(name).unwrap_or("other");
        let (meant, place) = (standard(name), self.place);
        add(&format!("{meant}, on {place}"), 1.0);
        if let Some(topic) = self.topic.filter(|topic| topic.usual_type() == name) {
            add(&format!("usual for {topic:?}"), 1.0);
        }
        // A commit to the same files as the last one often fixes it, or goes on with it.
        if let Some((last, likeness)) = self.last {
            add(
                &format!("{meant}, after {}", standard(&last.commit_type)),
                likeness,
            );
            if last.commit_type == name {
                add(&format!("repeated, on {place}"), likeness);
            }
        }
        if let Some(prefix) = &self.prefix {
            let files = self.topic.map_or("code", |_| "one kind of file");
            let by_merges = log_share(prefix.share(name));
            add(
                &format!("by the prefix, on {place}, for {files}"),
                by_merges,
            );
            if meant == prefix.commit_type.name() {
                add(&format!("named by the prefix, on {place}"), 1.0);
                // The logarithm above hardly tells a prefix that is always right from one that often is.
                let certainty = prefix.share(name).powi(2);
                add(&format!("named by a trusted prefix, on {place}"), certainty);
            }
        }
    }
}
