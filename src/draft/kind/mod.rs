//! Ranks the types.
//!
//! A model of the repository's history and the shipped prior each score the types. A fitted sum
//! weighs these against recent commits and the branch's name, and fixed rules cover the changes
//! for which a team has no habit yet.

mod prefix;
mod stated;

use prefix::BranchPrefix;
use stated::stated_type;

use crate::draft::choice::{Signals, Votes, log_share};
use crate::draft::features::key;
use crate::draft::history::Commit;
use crate::draft::model::{self, Row, STANDARD_TYPES, WIDTH, add_scaled};
use crate::draft::prior::{Prior, Table};
use crate::draft::topic::Topic;
use crate::draft::{Model, Study, content};
use crate::message::commit_type::CommitType;

/// How far the model of the history is trusted; the prior's other tables are fitted around this.
const HISTORY_WEIGHT: f32 = 0.75;
const TEAM_WORDS_WEIGHT: f32 = 0.6;
/// The share of the probability that a rule gives its type.
const RULE_SHARE: f32 = 0.6;
/// How many earlier commits of a topic are asked for the team's habit.
const TOPIC_COMMITS: usize = 30;

/// The standard type that a name stands for.
pub fn meaning(name: &str) -> Option<&'static str> {
    CommitType::meant_by(name).map(CommitType::name)
}

/// The standard types, and then the team's own.
pub fn known_types(study: &Study) -> Vec<String> {
    let standard = STANDARD_TYPES.into_iter().map(str::to_owned);
    standard
        .chain(study.evidence.history.habitual_types())
        .take(WIDTH)
        .collect()
}

/// The scores that the history gives `types`, to which the prior's tables add theirs.
pub fn history_scores(study: &Study, prior: Prior, types: &[String]) -> Row {
    let types: Vec<&str> = types.iter().map(String::as_str).collect();
    let probabilities = study.evidence.history.predict(prior, &types, &study.light);
    model::log(&probabilities).map(|score| HISTORY_WEIGHT * score)
}

/// The prior knows nothing of a team's own type: it scores as what it means, or else as average.
fn for_types(shipped: Row, by_history: &Row, types: &[String]) -> Row {
    let shares = model::softmax(by_history, STANDARD_TYPES.len());
    let average = shares
        .iter()
        .zip(shipped)
        .map(|(share, score)| share * score)
        .sum();
    std::array::from_fn(|at| {
        let meant = types.get(at).and_then(|kind| CommitType::meant_by(kind));
        meant.map_or(average, |kind| shipped[kind as usize])
    })
}

/// The signals for each of `types`.
pub fn signals(study: &Study, prior: Prior, types: &[String]) -> Vec<Signals> {
    let (evidence, commits) = (study.evidence, study.evidence.history.commits());
    let names: Vec<&str> = types.iter().map(String::as_str).collect();
    let by_history = history_scores(study, prior, types);
    let by_content = for_types(
        prior.score(Table::Content, &study.content()),
        &by_history,
        types,
    );
    let by_words = |words: &str| {
        let mut scores = for_types(
            prior.score(Table::Wording, &content::wording(words)),
            &by_history,
            types,
        );
        add_scaled(
            &mut scores,
            &evidence.history.word_scores(&names, words),
            TEAM_WORDS_WEIGHT,
        );
        scores
    };
    let by_author = evidence.words.map(by_words);
    let by_purpose = match study.purposes.first() {
        Some(stated) if by_author.is_none() => Some(by_words(&stated.purpose.text())),
        _ => None,
    };

    let author = key("", evidence.author);
    fn kind(commit: &Commit) -> &str {
        &commit.kind
    }
    let neighbours = || study.neighbours.iter().copied();
    let near = Votes::new(neighbours().map(|(commit, vote)| (kind(commit), vote)));
    let own_near = Votes::new(
        neighbours()
            .filter(|(commit, _)| commit.author == author)
            .map(|(commit, vote)| (kind(commit), vote)),
    );
    let own = || commits.iter().filter(|commit| commit.author == author);
    let own_recent = Votes::fading(own().map(kind), 0.6);
    let own_alike = Votes::fading(
        own()
            .filter(|commit| commit.main == Some(study.facts.main_class()))
            .map(kind),
        0.8,
    );
    let topic = Topic::of(&study.facts);
    let of_topic = Votes::fading(topic_commits(study).map(kind), 0.8);
    // A commit to the same files as the last one often mends it, or goes on with it.
    let last = commits.first().filter(|commit| commit.author == author);
    let last_vote = neighbours()
        .find(|(commit, _)| last.is_some_and(|last| std::ptr::eq(*commit, last)))
        .map_or(0.0, |(_, vote)| vote.cbrt());
    let branch = BranchPrefix::of(study);
    let stage = match &evidence.intent.branch {
        None => "the trunk",
        Some(_) if evidence.intent.starts_branch => "a new branch",
        Some(_) => "a branch",
    };

    let of_type = |(at, name): (usize, &String)| {
        let mut signals = Signals::default();
        let mut add = |name: String, value: f32| signals.add(format!("type {name}"), value);
        let meant = meaning(name).unwrap_or("other");
        add("by history".into(), by_history[at]);
        add("by content".into(), by_content[at]);
        add(
            "by the author's words".into(),
            by_author.map_or(0.0, |scores| scores[at]),
        );
        add(
            "by the purpose".into(),
            by_purpose.map_or(0.0, |scores| scores[at]),
        );
        add(format!("{meant}, on {stage}"), 1.0);
        add("of similar commits".into(), near.share(name, 0.0, 0.05));
        add(
            "of the author's similar commits".into(),
            own_near.share(name, 0.0, 0.1),
        );
        add(
            format!("of the author's last commits, on {stage}"),
            own_recent.share(name, 0.0, 1.0),
        );
        add(
            "of the author's commits to this class".into(),
            own_alike.share(name, 0.0, 1.0),
        );
        add(
            "of this topic's commits".into(),
            of_topic.share(name, 0.0, 1.0),
        );
        if let Some(topic) = topic {
            add(
                format!("usual for {topic:?}"),
                f32::from(topic.usual_type() == name),
            );
        }
        if let Some(last) = last {
            add(
                format!("{meant}, after {}", meaning(&last.kind).unwrap_or("other")),
                last_vote,
            );
            add(
                format!("repeated, on {stage}"),
                last_vote * f32::from(last.kind == *name),
            );
        }
        if let Some(branch) = &branch {
            let files = if topic.is_some() {
                "one kind of file"
            } else {
                "code"
            };
            add(
                format!("by the prefix, on {stage}, for {files}"),
                log_share(branch.share(name)),
            );
            add(
                format!("named by the prefix, on {stage}"),
                f32::from(meant == branch.kind.name()),
            );
        }
        signals
    };
    types.iter().enumerate().map(of_type).collect()
}

fn topic_commits<'s>(study: &'s Study) -> impl Iterator<Item = &'s Commit> {
    let topic = Topic::of(&study.facts);
    let commits = if topic.is_some() {
        study.evidence.history.commits()
    } else {
        &[]
    };
    commits
        .iter()
        .filter(move |commit| topic.is_some_and(|topic| topic.covers(commit)))
        .take(TOPIC_COMMITS)
}

/// The allowed types with their probabilities, likeliest first.
pub fn rank(study: &Study, model: &Model) -> Vec<(String, f32)> {
    let types = known_types(study);
    let signals = signals(study, model.prior, &types);
    let scores: Row = std::array::from_fn(|at| {
        signals
            .get(at)
            .map_or(0.0, |signals| model.weights.score(signals))
    });
    let mut ranking = Ranking(
        types
            .iter()
            .map(String::as_str)
            .zip(model::softmax(&scores, types.len()))
            .collect(),
    );
    match Topic::of(&study.facts) {
        Some(topic) => ranking.follow_topic(topic, study),
        None => {
            if let Some(kind) = stated_type(study) {
                ranking.insist(kind.name());
            }
        }
    }
    ranking.among(study.evidence.types)
}

struct Ranking<'a>(Vec<(&'a str, f32)>);

impl Ranking<'_> {
    fn best(&self) -> &str {
        let best = self.0.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        best.map_or("", |(kind, _)| kind)
    }

    /// Moves a share of all the probability to one type.
    fn give(&mut self, kind: &str, share: f32) {
        if self.0.iter().any(|(other, _)| *other == kind) {
            for (other, probability) in &mut self.0 {
                *probability = *probability * (1.0 - share) + share * f32::from(*other == kind);
            }
        }
    }

    /// Puts first the type that the team uses for this meaning.
    fn insist(&mut self, standard: &str) {
        if meaning(self.best()) != Some(standard) {
            self.give(standard, RULE_SHARE);
        }
    }

    /// Keeps the best type only if the team has used it for such a change before.
    fn follow_topic(&mut self, topic: Topic, study: &Study) {
        let alike: Vec<&str> = topic_commits(study)
            .map(|commit| commit.kind.as_str())
            .collect();
        let uses = |kind: &str| alike.iter().filter(|other| **other == kind).count();
        let commonest = alike.iter().max_by_key(|kind| uses(kind));
        let habit = commonest.filter(|kind| uses(kind) >= 2 && 2 * uses(kind) > alike.len());
        let uses_needed = if study.evidence.history.is_young() {
            2
        } else {
            1
        };
        let is_named = study.evidence.intent.starts_branch
            && matches!(topic, Topic::Dependencies | Topic::Ci)
            && BranchPrefix::of(study).is_some_and(|branch| {
                meaning(self.best()) == Some(branch.kind.name()) && branch.kind != CommitType::Feat
            });
        if uses(self.best()) < uses_needed && !is_named {
            self.give(habit.unwrap_or(&topic.usual_type()), RULE_SHARE);
        }
    }

    /// The allowed types, each with the probability of those that it stands in for.
    fn among(&self, allowed: &[String]) -> Vec<(String, f32)> {
        let mut ranked: Vec<(String, f32)> = allowed
            .iter()
            .filter(|kind| *kind != "task")
            .map(|kind| (kind.clone(), 1e-6))
            .collect();
        if ranked.is_empty() {
            ranked = self
                .0
                .iter()
                .map(|(kind, _)| ((*kind).to_owned(), 0.0))
                .collect();
        }
        for (kind, probability) in &self.0 {
            let stand_in =
                |kind: &&str| CommitType::named(kind).map(|kind| kind.substitute().name());
            let named = |kind: &str| {
                ranked
                    .iter()
                    .position(|(name, _)| name.eq_ignore_ascii_case(kind))
            };
            let meant = |kind| {
                named(kind).or_else(|| {
                    ranked
                        .iter()
                        .position(|(name, _)| meaning(name) == Some(kind))
                })
            };
            let heir = named(kind).or_else(|| {
                std::iter::successors(meaning(kind), stand_in)
                    .take(4)
                    .find_map(meant)
            });
            if let Some(at) = heir {
                ranked[at].1 += probability;
            }
        }
        let total: f32 = ranked.iter().map(|(_, probability)| probability).sum();
        ranked
            .iter_mut()
            .for_each(|(_, probability)| *probability /= total);
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }
}
