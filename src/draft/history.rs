//! A repository's recent conventional commits, reduced to what drafts learn from.

use std::ops::Range;

use super::classify::features::{self, Group, Key, KeyMap, Touch};
use super::classify::model::{Learner, Row, STANDARD_TYPES, WIDTH, add_scaled};
use super::classify::prior::{Prior, Table};
use super::merges::{self, Node};
use super::text::{distinct, sole, words};
use crate::change::{Class, Status};
use crate::message::header::Header;

/// With fewer conventional commits than this, a repository has no habits yet.
const YOUNG: usize = 10;
/// How often a type of the team's own must be used to count as more than a slip.
const HABIT: usize = 4;
const NEIGHBOURS: usize = 25;
const LEARNING_RATE: f32 = 0.6;
/// A word in the team's subjects is presumed to have this many uses that favour no type.
const PRESUMED_USES: f32 = 4.0;
const MAX_SUBJECT_BYTES: usize = 300;
/// A neighbour's vote falls with its age in commits, at this scale, down to a floor.
const VOTE_LIFETIME: f32 = 200.0;
const OLDEST_VOTE: f32 = 0.15;
/// A path feature that every commit has still counts this much towards likeness.
const LEAST_RARITY: f32 = 0.3;
const MAX_SUBJECT_WORDS: usize = 30;
/// Each type is presumed to have this many more commits, so that none has zero.
const PRESUMED_COMMITS: f32 = 0.5;

/// A commit as git lists it.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Record {
    pub id: String,
    pub parents: Vec<String>,
    pub author: String,
    pub subject: String,
    /// The first [`features::MAX_PATHS`], with a rename as a deletion and an addition.
    pub paths: Vec<(Status, String)>,
}

#[derive(Clone, Debug)]
pub struct Commit {
    pub subject: String,
    /// In lower case.
    pub kind: String,
    pub scope: String,
    pub author: Key,
    /// The one class of its files, lock files aside.
    pub only: Option<Class>,
    /// The class of its most telling file.
    pub main: Option<Class>,
    /// Where its features lie, of which the first `paths` are about its paths.
    features: Range<usize>,
    paths: usize,
}

/// A conventional commit with its features, ready to join any history.
#[derive(Clone, Debug)]
pub struct Lesson {
    commit: Commit,
    features: Vec<(Key, f32)>,
}

impl Commit {
    pub fn description(&self) -> &str {
        Header::parse(&self.subject).map_or("", |header| header.subject())
    }
}

#[derive(Debug, Default)]
pub struct History {
    /// By people, newest first.
    commits: Vec<Commit>,
    features: Vec<(u32, f32)>,
    /// Features are numbered as they appear; each has its key and a count of the commits with it.
    numbers: KeyMap<u32>,
    uses: Vec<(Key, u32)>,
    classes: KeyMap<Class>,
    /// Every commit, whoever wrote it and however.
    graph: Vec<GraphEntry>,
}

#[derive(Debug)]
struct GraphEntry {
    id: String,
    parents: Vec<String>,
    /// Empty but for a merge.
    merge_subject: String,
    /// Empty but for a conventional commit.
    kind: String,
}

impl Record {
    /// The header, if a person wrote it and it is conventional.
    pub fn header(&self) -> Option<Header<'_>> {
        let author = self.author.to_lowercase();
        let is_bot = ["[bot]", "dependabot", "renovate"]
            .iter()
            .any(|mark| author.contains(mark))
            || author.rsplit([' ', '-', '_']).next() == Some("bot");
        let is_type = |kind: &str| {
            kind.starts_with(char::is_alphabetic) && !kind.contains('_') && kind != "task"
        };
        Header::parse(&self.subject)
            .ok()
            .filter(|header| !is_bot && is_type(header.kind()))
    }
}

impl History {
    /// Adds the next older commit.
    pub fn push(&mut self, record: &Record) {
        let lesson = self.lesson(record);
        self.push_lesson(record, lesson.as_ref());
    }

    /// The costly half of `push`, which the trainer does once for each commit.
    pub fn lesson(&mut self, record: &Record) -> Option<Lesson> {
        let header = record.header()?;
        let mut touches = Vec::new();
        for (status, path) in &record.paths {
            let known = self.classes.entry(features::key("", path));
            touches.push(Touch {
                path,
                status: *status,
                class: *known.or_insert_with(|| Class::of(path)),
            });
        }
        let groups = features::without_patch(&touches, &record.author);
        let classes = touches.iter().map(|touch| touch.class);
        let commit = Commit {
            subject: record.subject[..record.subject.floor_char_boundary(MAX_SUBJECT_BYTES)]
                .to_owned(),
            kind: header.kind().to_lowercase(),
            scope: header.scope().trim().to_owned(),
            author: features::key("", &record.author),
            only: sole(classes.clone().filter(|class| *class != Class::Lock))
                .or(sole(classes.clone())),
            main: classes.max_by_key(|class| class.rank()),
            features: 0..0,
            paths: groups[0].keys.len(),
        };
        Some(Lesson {
            commit,
            features: groups.iter().flat_map(Group::values).collect(),
        })
    }

    pub fn push_lesson(&mut self, record: &Record, lesson: Option<&Lesson>) {
        let is_merge = record.parents.len() > 1;
        self.graph.push(GraphEntry {
            id: record.id.clone(),
            parents: record.parents.clone(),
            merge_subject: if is_merge {
                record.subject.clone()
            } else {
                String::new()
            },
            kind: lesson
                .map(|lesson| lesson.commit.kind.clone())
                .unwrap_or_default(),
        });
        let Some(lesson) = lesson else {
            return;
        };
        let start = self.features.len();
        for (key, value) in &lesson.features {
            let number = *self.numbers.entry(*key).or_insert_with(|| {
                self.uses.push((*key, 0));
                self.uses.len() as u32 - 1
            });
            self.uses[number as usize].1 += 1;
            self.features.push((number, *value));
        }
        self.commits.push(Commit {
            features: start..self.features.len(),
            ..lesson.commit.clone()
        });
    }

    /// The name of each merged branch with the type of its first commit, newest first.
    pub fn branch_types(&self) -> Vec<(&str, &str)> {
        let nodes: Vec<Node> = self
            .graph
            .iter()
            .map(|commit| Node {
                id: &commit.id,
                parents: &commit.parents,
                subject: &commit.merge_subject,
            })
            .collect();
        let branches = merges::merged_branches(&nodes).into_iter();
        let typed =
            branches.map(|branch| (branch.name, self.graph[branch.commits[0]].kind.as_str()));
        typed.filter(|(_, kind)| !kind.is_empty()).collect()
    }

    pub fn commits(&self) -> &[Commit] {
        &self.commits
    }

    /// The commits that changed a file, newest first.
    pub fn touching(&self, path: &str) -> impl Iterator<Item = &Commit> {
        let wanted = self.numbers.get(&features::key("path", path)).copied();
        self.commits.iter().filter(move |commit| {
            let paths = self.path_features(commit);
            paths.iter().any(|(number, _)| Some(*number) == wanted)
        })
    }

    /// The commits that changed the very same files, newest first.
    pub fn with_paths(&self, paths: &Group) -> impl Iterator<Item = &Commit> {
        self.commits.iter().filter(|commit| {
            let numbers = self.path_features(commit).iter();
            let keys = numbers.map(|(number, _)| &self.uses[*number as usize].0);
            commit.paths == paths.keys.len() && keys.eq(&paths.keys)
        })
    }

    fn path_features(&self, commit: &Commit) -> &[(u32, f32)] {
        &self.features[commit.features.clone()][..commit.paths]
    }

    pub fn is_young(&self) -> bool {
        self.commits.len() < YOUNG
    }

    /// The types beyond the standard ones that the repository uses regularly, the most used first.
    pub fn habitual_types(&self) -> Vec<String> {
        let own: Vec<&str> = self
            .commits
            .iter()
            .map(|commit| commit.kind.as_str())
            .filter(|kind| !STANDARD_TYPES.contains(kind))
            .collect();
        let uses = |kind: &str| own.iter().filter(|other| **other == kind).count();
        let mut counted: Vec<_> = distinct(own.iter().copied())
            .into_iter()
            .map(|kind| (uses(kind), kind))
            .collect();
        counted.sort_by_key(|(uses, _)| std::cmp::Reverse(*uses));
        counted
            .into_iter()
            .filter(|(uses, _)| *uses >= HABIT)
            .map(|(_, kind)| kind.to_owned())
            .collect()
    }

    /// The probability of each of `types`, from one pass over the commits that starts at the prior.
    pub fn predict(&self, prior: Prior, types: &[&str], commit_features: &[Group]) -> Row {
        let start = |key| prior.row(Table::Paths, key).unwrap_or_default();
        let mut learner = Learner::new(
            self.uses.iter().map(|(key, _)| start(*key)).collect(),
            LEARNING_RATE,
            types.len(),
        );
        for commit in self.commits.iter().rev() {
            if let Some(answer) = types.iter().position(|kind| *kind == commit.kind) {
                learner.learn(
                    &self.features[commit.features.clone()],
                    [0.0; WIDTH],
                    answer,
                );
            }
        }
        let (mut known, mut offset) = (Vec::new(), [0.0; WIDTH]);
        for (key, value) in commit_features.iter().flat_map(Group::values) {
            match self.numbers.get(&key) {
                Some(number) => known.push((*number, value)),
                None => add_scaled(&mut offset, &start(key), value),
            }
        }
        learner.predict(&known, offset)
    }

    /// How much likelier the team's earlier subjects make each of `types`, given these words.
    pub fn word_scores(&self, types: &[&str], subject: &str) -> Row {
        let keys = |text| {
            distinct(
                words(text)
                    .take(MAX_SUBJECT_WORDS)
                    .map(|word| features::key("", word)),
            )
        };
        let wanted = keys(subject);
        let (mut all, mut with_word) =
            ([PRESUMED_COMMITS; WIDTH], vec![[0.0; WIDTH]; wanted.len()]);
        for commit in &self.commits {
            let Some(kind) = types.iter().position(|kind| *kind == commit.kind) else {
                continue;
            };
            all[kind] += 1.0;
            let shared = keys(commit.description())
                .into_iter()
                .filter_map(|key| wanted.iter().position(|other| *other == key));
            shared.for_each(|word| with_word[word][kind] += 1.0);
        }
        let mut scores = [0.0; WIDTH];
        let total: f32 = all.iter().sum();
        for counts in with_word {
            let uses: f32 = counts.iter().sum();
            // A rare word is presumed to be spread as all commits are.
            let lift: Row = std::array::from_fn(|kind| {
                ((counts[kind] * total / all[kind] + PRESUMED_USES) / (uses + PRESUMED_USES)).ln()
            });
            add_scaled(&mut scores, &lift, 1.0 / (wanted.len() as f32).sqrt());
        }
        scores
    }

    /// The commits whose paths are most like these, each with a vote that grows with likeness and recency.
    pub fn neighbours(&self, paths: &Group) -> Vec<(&Commit, f32)> {
        let rarity = |uses: u32| {
            let one_in = (self.commits.len() + 1) as f32 / (uses + 1) as f32;
            (one_in.ln() + LEAST_RARITY).powi(2)
        };
        // Likeness is the cosine of two commits' path features, with a rare feature counting for more.
        let weights: Vec<f32> = self.uses.iter().map(|(_, uses)| rarity(*uses)).collect();
        let mut is_shared = vec![false; weights.len()];
        let mut own_weight = 0.0;
        for key in &paths.keys {
            let Some(number) = self.numbers.get(key) else {
                own_weight += rarity(0);
                continue;
            };
            is_shared[*number as usize] = true;
            own_weight += weights[*number as usize];
        }
        let vote = |age: usize, commit: &Commit| {
            let (mut its_weight, mut shared_weight) = (0.0, 0.0);
            for (number, _) in self.path_features(commit) {
                let weight = weights[*number as usize];
                its_weight += weight;
                shared_weight += weight * f32::from(is_shared[*number as usize]);
            }
            let likeness = shared_weight / (its_weight * own_weight).sqrt().max(f32::EPSILON);
            let recency = OLDEST_VOTE + (-(age as f32) / VOTE_LIFETIME).exp();
            likeness.powi(3) * recency
        };
        let mut votes: Vec<_> = self
            .commits
            .iter()
            .enumerate()
            .map(|(age, commit)| (commit, vote(age, commit)))
            .collect();
        votes.sort_by(|a, b| b.1.total_cmp(&a.1));
        votes.truncate(NEIGHBOURS);
        votes
    }
}
