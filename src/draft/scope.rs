//! Ranks the scopes: by fixed rules in a young repository, and by the team's use of them after that.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Evidence;
use super::facts::Facts;
use super::features::{Key, key};
use super::history::Commit;
use super::kind::meaning;
use super::text::{distinct, words};
use super::topic::Topic;
use crate::change::{Class, File, listed, path};
use crate::secrets::holds_secret;

const MAX_CHARS: usize = 19;
const FAVOURITES: [&str; 5] = ["auth", "api", "ui", "db", "config"];
/// Folders that say what kind of file they hold, and not which part of the project.
const PLAIN_FOLDERS: &str = "src source sources lib libs app apps pkg packages crates modules internal include main \
    java kotlin lua com org net io test tests __tests__ spec doc docs workflows";

const SIGNALS: usize = 9;
/// One for each signal of a [`Candidate`], fitted by conditional logit on the repositories of the prior.
const WEIGHTS: [f32; SIGNALS] = [0.8, 0.61, 0.37, 1.63, 0.84, 0.96, 1.08, 0.8, 1.7];

struct Candidate<'a> {
    scope: &'a str,
    signals: [f32; SIGNALS],
}

pub fn rank(
    evidence: &Evidence,
    facts: &Facts,
    neighbours: &[(&Commit, f32)],
    types: &[(String, f32)],
) -> Vec<String> {
    let mut ranked = Vec::new();
    let by_rule = by_rule(evidence, facts);
    let names = Names::of(facts, evidence.words);
    let kind = types.first().map_or("", |(kind, _)| kind);
    if evidence.history.is_young() {
        ranked.extend(
            by_rule
                .iter()
                .filter(|scope| {
                    *scope != kind
                        && meaning(scope).is_none_or(|meant| {
                            meant != kind || ["deps", "config"].contains(&scope.as_str())
                        })
                })
                .cloned(),
        );
        ranked.extend(
            evidence
                .scopes
                .iter()
                .filter(|scope| names.share(scope) > 0.5)
                .cloned(),
        );
        ranked.push(String::new());
    }
    let mut learned = candidates(evidence, facts, &names, neighbours, types);
    let score = |candidate: &Candidate| {
        candidate
            .signals
            .iter()
            .zip(WEIGHTS)
            .map(|(signal, weight)| signal * weight)
            .sum::<f32>()
    };
    learned.sort_by(|a, b| score(b).total_cmp(&score(a)));
    let (likely, unlikely) = learned.split_at(
        learned
            .iter()
            .position(|candidate| candidate.scope.is_empty())
            .unwrap_or(0),
    );
    ranked.extend(likely.iter().map(|candidate| candidate.scope.to_owned()));
    ranked.push(String::new());
    // Where a scope is required, one that fits the paths beats one that is merely common.
    let (fitting, others): (Vec<_>, Vec<_>) = unlikely
        .iter()
        .partition(|candidate| names.share(candidate.scope) > 0.0);
    ranked.extend(fitting.iter().map(|candidate| candidate.scope.to_owned()));
    ranked.extend(by_rule);
    ranked.extend(others.iter().map(|candidate| candidate.scope.to_owned()));
    ranked.extend(facts.main().into_iter().flat_map(from_path));
    ranked.push("repo".to_owned());
    let spelled = |scope: String| match evidence.scopes {
        _ if scope.is_empty() => Some(scope),
        [] => Some(scope).filter(|scope| {
            !scope.contains(|character: char| character.is_control() || "()".contains(character))
                && !holds_secret(scope)
        }),
        allowed => allowed
            .iter()
            .find(|other| other.eq_ignore_ascii_case(&scope))
            .cloned(),
    };
    distinct(ranked.into_iter().filter_map(spelled))
}

/// The empty scope, those that the history holds and those that are allowed, with what speaks for each.
fn candidates<'a>(
    evidence: &Evidence<'a>,
    facts: &Facts,
    names: &Names,
    neighbours: &[(&Commit, f32)],
    types: &[(String, f32)],
) -> Vec<Candidate<'a>> {
    let commits = evidence.history.commits();
    let mut seen = HashSet::new();
    let scopes = [""]
        .into_iter()
        .chain(commits.iter().map(|commit| commit.scope.as_str()))
        .chain(evidence.scopes.iter().map(String::as_str));
    let author = key("", evidence.author);
    let likelihood = |commit: &Commit| {
        types
            .iter()
            .find(|(kind, _)| *kind == commit.kind)
            .map_or(0.0, |(_, probability)| *probability)
    };
    let kind = types.first().map_or("", |(kind, _)| kind);
    let near = Votes::new(neighbours.iter().copied());
    let near_of_type = Votes::new(
        neighbours
            .iter()
            .map(|(commit, vote)| (*commit, vote * likelihood(commit))),
    );
    let everyone = Votes::fading(commits.iter(), 0.97);
    let own = Votes::fading(commits.iter().filter(|commit| commit.author == author), 0.9);

    let own_of_type = Votes::fading(
        commits
            .iter()
            .filter(|commit| commit.author == author && commit.kind == kind),
        0.8,
    );
    let topic = Topic::of(facts);
    let of_topic = Votes::fading(
        commits
            .iter()
            .filter(|commit| topic.is_some_and(|topic| topic.covers(commit)))
            .take(12),
        0.8,
    );
    let candidate = |scope: &'a str| {
        let (id, name) = (key("", scope), squeeze(scope));
        let common = everyone.share(id, 0.0, 0.001);
        let signals = [
            (near.share(id, 0.0, 0.002) + 0.02).ln(),
            (own.share(id, common, 1.0) + 0.02).ln(),
            (near_of_type.share(id, 0.0, 0.002) + 0.02).ln(),
            names.share(scope),
            f32::from(names.main.contains(&name)),
            f32::from(names.written.contains(&name)),
            own_of_type.share(id, common, 1.0),
            of_topic.share(id, 0.0, 1.0),
            f32::from(scope == "deps" && facts.dependencies.are_all),
        ];
        Candidate { scope, signals }
    };
    scopes
        .filter(|scope| seen.insert(key("", scope)))
        .map(candidate)
        .collect()
}

#[derive(Default)]
struct Votes {
    by_scope: HashMap<Key, f32>,
    total: f32,
}

impl Votes {
    fn new<'a>(ballots: impl Iterator<Item = (&'a Commit, f32)>) -> Self {
        let mut votes = Self::default();
        for (commit, vote) in ballots {
            *votes.by_scope.entry(key("", &commit.scope)).or_default() += vote;
            votes.total += vote;
        }
        votes
    }

    /// Each commit counts `decay` times as much as the one after it.
    fn fading<'a>(commits: impl Iterator<Item = &'a Commit>, decay: f32) -> Self {
        Self::new(commits.zip(std::iter::successors(Some(1.0), |vote| {
            Some(vote * decay).filter(|vote| *vote > 0.001)
        })))
    }

    /// A scope's share, as if `extra` more votes had been cast that gave it `presumed`.
    fn share(&self, scope: Key, presumed: f32, extra: f32) -> f32 {
        (self.by_scope.get(&scope).unwrap_or(&0.0) + presumed * extra) / (self.total + extra)
    }
}

/// A name without its case and punctuation.
fn squeeze(name: &str) -> Key {
    key(
        "",
        &name
            .chars()
            .filter(|character| character.is_alphanumeric())
            .collect::<String>(),
    )
}

/// The names that a change's paths and text hold.
struct Names {
    /// Each name's share of the changed lines.
    shares: HashMap<Key, f32>,
    main: Vec<Key>,
    written: HashSet<Key>,
}

impl Names {
    fn of(facts: &Facts, subject: Option<&str>) -> Self {
        let files = || {
            facts
                .files
                .iter()
                .take(200)
                .filter(|file| file.class != Class::Lock || facts.files.len() == 1)
        };
        let total: usize = files().map(|file| file.churn() + 1).sum();
        let mut shares = HashMap::new();
        for file in files() {
            for name in names(file) {
                *shares.entry(name).or_default() += (file.churn() + 1) as f32 / total as f32;
            }
        }
        let lines = files().take(10).flat_map(|file| {
            file.added_lines()
                .take(100)
                .chain(file.deleted_lines().take(50))
        });
        let written = lines
            .chain(subject)
            .flat_map(words)
            .map(|word| key("", word))
            .collect();
        Self {
            shares,
            main: facts.main().map(names).unwrap_or_default(),
            written,
        }
    }

    fn share(&self, scope: &str) -> f32 {
        self.shares.get(&squeeze(scope)).copied().unwrap_or(0.0)
    }
}

fn names(file: &File) -> Vec<Key> {
    let name = file
        .name()
        .rsplit_once('.')
        .map_or(file.name(), |(name, _)| name);
    let whole = path::folders(&file.path).chain([name]);
    let parts = whole.flat_map(|name| name.split(['.', '_', '-']).chain([name]));
    distinct(
        parts
            .filter(|part| part.contains(char::is_alphanumeric))
            .map(squeeze),
    )
}

fn by_rule(evidence: &Evidence, facts: &Facts) -> Vec<String> {
    let dependencies = facts.dependencies.are_all.then(|| "deps".to_owned());
    let feature = evidence
        .intent
        .branch
        .as_ref()
        .and_then(|branch| branch.split_once('/'))
        .filter(|(kind, _)| meaning(kind) == Some("feat"));
    let settings =
        (facts.only == Some(Class::Config) && !facts.is_formatting()).then(|| "config".to_owned());
    [
        dependencies,
        shared_folder(&facts.files),
        feature.and_then(|(_, name)| from_branch(name)),
        settings,
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// The folder that holds three or more of the files, or both of two; of many files, at least a fifth.
fn shared_folder(files: &[&File]) -> Option<String> {
    let mut held: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for file in files {
        for (depth, folder) in distinct(telling_folders(&file.path))
            .into_iter()
            .enumerate()
        {
            let (count, deepest) = held.entry(folder).or_default();
            (*count, *deepest) = (*count + 1, depth.max(*deepest));
        }
    }
    let favour = |folder: &str| {
        FAVOURITES
            .iter()
            .rev()
            .position(|favourite| favourite.eq_ignore_ascii_case(folder))
    };
    let enough = held.into_iter().filter(|(folder, (count, _))| {
        *count >= files.len().clamp(2, 3).max(files.len() / 5) && tidy(folder).is_some()
    });
    enough
        .rev()
        .max_by_key(|(folder, (count, depth))| (*count, favour(folder), *depth))
        .and_then(|(folder, _)| tidy(folder))
}

fn telling_folders(path: &str) -> impl Iterator<Item = &str> {
    let above = [""].into_iter().chain(path::folders(path));
    // The folder under `com` or `org` is the company's name.
    let is_telling = |(above, folder): &(&str, &str)| {
        !folder.starts_with('.')
            && !listed(PLAIN_FOLDERS, &folder.to_ascii_lowercase())
            && !listed("com org", above)
    };
    above
        .zip(path::folders(path))
        .filter(is_telling)
        .map(|(_, folder)| folder)
}

/// A branch's last part, without the task id that it may start with.
fn from_branch(name: &str) -> Option<String> {
    let parts: Vec<&str> = path::name(name).split(['-', '_']).collect();
    let is_number =
        |part: &&str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_id = |at: &usize| {
        *at == 0
            || parts[0] == "task"
            || parts[0] == "issue"
            || !parts[0].contains(char::is_lowercase)
    };
    let start = parts
        .iter()
        .take(2)
        .position(is_number)
        .filter(is_id)
        .map_or(0, |at| at + 1);
    [parts.len(), start + 2, start + 1]
        .into_iter()
        .find_map(|end| tidy(&parts.get(start..end)?.join("-")))
}

fn from_path(file: &File) -> Vec<String> {
    telling_folders(&file.path)
        .last()
        .into_iter()
        .chain([path::stem(&file.path)])
        .filter_map(tidy)
        .collect()
}

/// A name as a scope, if it makes a short one.
fn tidy(name: &str) -> Option<String> {
    let parts = name
        .split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|part| !part.is_empty());
    let scope = parts.collect::<Vec<_>>().join("-").to_lowercase();
    (scope.contains(char::is_alphabetic) && scope.chars().count() <= MAX_CHARS).then_some(scope)
}
