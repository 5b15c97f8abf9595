//! Ranks the types.
//!
//! A model of the repository's history and the shipped prior each score the types. A fitted sum
//! weighs these against recent commits and the branch's name; `weights.txt` says how much.

use super::branch::BranchPrefix;
use super::choice::{Signals, Votes, log_share};
use super::features::key;
use super::model::{self, Row, STANDARD_TYPES, WIDTH, add_scaled};
use super::prior::{Prior, Table};
use super::topic::Topic;
use super::type_rules::Ranking;
use super::{Clues, Model, content};
use crate::draft::history::Commit;
use crate::message::commit_type::CommitType;

/// How far the model of the history is trusted; the prior's other tables are fitted around this.
const HISTORY_WEIGHT: f32 = 0.75;
const TEAM_WORDS_WEIGHT: f32 = 0.6;
/// How much of its vote a commit keeps for each newer one that votes too.
const FADING: f32 = 0.8;
const QUICK_FADING: f32 = 0.6;
/// Votes that go to no type at all, so that a few faint ones do not count as a majority.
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
    let scores = Scores::of(clues, prior, types);
    let habits = Habits::of(clues);
    let of_type = |(at, name): (usize, &String)| {
        let mut signals = Signals::default();
        let mut add = |what: &str, value: f32| signals.add(format!("type {what}"), value);
        add("by history", scores.by_history[at]);
        add("by content", scores.by_content[at]);
        add("by the author's words", scores.by_own_words[at]);
        add("by the purpose", scores.by_purpose[at]);
        habits.add_votes(name, &mut add);
        habits.add_situation(name, &mut add);
        signals
    };
    types.iter().enumerate().map(of_type).collect()
}

/// The scores that the history gives `types`, to which the prior's tables add theirs.
pub fn history_scores(clues: &Clues, prior: Prior, types: &[String]) -> Row {
    let types: Vec<&str> = types.iter().map(String::as_str).collect();
    let probabilities = clues
        .evidence
        .history
        .predict(prior, &types, &clues.commit_features);
    model::log(&probabilities).map(|score| HISTORY_WEIGHT * score)
}

/// What each model gives the types. Where there are no words, their scores are zero.
struct Scores {
    by_history: Row,
    by_content: Row,
    by_own_words: Row,
    by_purpose: Row,
}

impl Scores {
    fn of(clues: &Clues, prior: Prior, types: &[String]) -> Self {
        let names: Vec<&str> = types.iter().map(String::as_str).collect();
        let by_history = history_scores(clues, prior, types);
        let by_words = |words: &str| {
            let shipped = prior.score(Table::Wording, &content::wording(words));
            let learned = clues.evidence.history.word_scores(&names, words);
            let mut scores = for_types(shipped, &by_history, types);
            add_scaled(&mut scores, &learned, TEAM_WORDS_WEIGHT);
            scores
        };
        let none = [0.0; WIDTH];
        let (by_own_words, by_purpose) = match (clues.evidence.words, clues.purpose()) {
            (Some(words), _) => (by_words(words), none),
            (None, Some(purpose)) => (none, by_words(&purpose)),
            (None, None) => (none, none),
        };
        let by_content = prior.score(Table::Content, &content::content(clues.evidence.facts));
        Self {
            by_history,
            by_content: for_types(by_content, &by_history, types),
            by_own_words,
            by_purpose,
        }
    }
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
    similar: Votes<'a>,
    own_similar: Votes<'a>,
    own_recent: Votes<'a>,
    own_of_class: Votes<'a>,
    of_topic: Votes<'a>,
    topic: Option<Topic>,
    /// The newest commit if this author made it, with how alike its paths are.
    last: Option<(&'a Commit, f32)>,
    prefix: Option<BranchPrefix<'a>>,
    /// Where the commit is made, as a part of a signal's name.
    place: &'static str,
}

fn type_of(commit: &Commit) -> &str {
    &commit.kind
}

impl<'a> Habits<'a> {
    fn of(clues: &'a Clues) -> Self {
        let (intent, commits) = (clues.evidence.intent, clues.evidence.history.commits());
        let author = key("", clues.evidence.author);
        let is_own = |commit: &&Commit| commit.author == author;
        let own = commits.iter().filter(is_own);
        let class = Some(clues.evidence.facts.main_class());
        let own_of_class = own.clone().filter(|commit| commit.main == class);
        let similar = clues.neighbours.iter();
        let own_similar = similar.clone().filter(|(commit, _)| is_own(commit));
        let ballot = |(commit, vote): &(&'a Commit, f32)| (type_of(commit), *vote);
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
            similar: Votes::new(similar.map(ballot)),
            own_similar: Votes::new(own_similar.map(ballot)),
            own_recent: Votes::fading(own.map(type_of), QUICK_FADING),
            own_of_class: Votes::fading(own_of_class.map(type_of), FADING),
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
        add("of similar commits", share(&self.similar, FAINT_VOTES));
        add("of the author's similar commits", share(&self.own_similar, WEAK_VOTES));
        add(&of_last_commits, share(&self.own_recent, ONE_VOTE));
        add("of the author's commits to this class", share(&self.own_of_class, ONE_VOTE));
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
                &format!("{meant}, after {}", standard(&last.kind)),
                likeness,
            );
            if last.kind == name {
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
            }
        }
    }
}
