//! Ranks the scopes: by fixed rules in a young repository, and by the team's use of them after that.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Study;
use super::choice::{Signals, Votes, Weights, log_share};
use super::features::{Key, key};
use super::history::Commit;
use super::intent::Origin;
use super::intent::branch::BranchName;
use super::kind::meaning;
use super::phrase::grammar::is_sure_verb;
use super::text::{distinct, words};
use super::topic::Topic;
use crate::change::{Class, File, path};
use crate::message::commit_type::CommitType;
use crate::secrets::holds_secret;

const MAX_CHARS: usize = 19;
/// For a policy that requires a scope, where nothing names one.
const LAST_RESORT: &str = "repo";
const FAVOURITES: [&str; 5] = ["auth", "api", "ui", "db", "config"];
/// Folders that say what kind of file they hold, and not which part of the project.
#[rustfmt::skip]
const PLAIN_FOLDERS: &[&str] = &[
    "src", "source", "sources", "lib", "libs", "app", "apps", "pkg", "packages", "crates",
    "modules", "internal", "include", "main", "java", "kotlin", "lua", "com", "org", "net",
    "io", "test", "tests", "__tests__", "spec", "doc", "docs", "workflows",
];

/// How many files and lines are searched for a scope's name.
const MAX_FILES: usize = 200;

/// Likeliest first. One is empty, for no scope, and at least one is not.
pub fn rank(study: &Study, weights: &Weights, types: &[(String, f32)]) -> Vec<String> {
    let (evidence, facts) = (study.evidence, &study.facts);
    let names = Names::of(study);
    let by_rule = by_rule(study);
    let kind = types.first().map_or("", |(kind, _)| kind);
    let mut ranked = Vec::new();
    if evidence.history.is_young() {
        let repeats_type = |scope: &String| {
            scope == kind
                || (meaning(scope) == Some(kind) && !["deps", "config"].contains(&scope.as_str()))
        };
        ranked.extend(by_rule.iter().filter(|scope| !repeats_type(scope)).cloned());
        ranked.extend(
            evidence
                .scopes
                .iter()
                .filter(|scope| names.share(scope) > 0.5)
                .cloned(),
        );
        ranked.push(String::new());
    }
    let mut learned: Vec<(&str, f32)> = signals(study, types)
        .iter()
        .map(|(scope, signals)| (*scope, weights.score(signals)))
        .collect();
    learned.sort_by(|a, b| b.1.total_cmp(&a.1));
    // An author's habit is no reason for a scope that was never used for such files.
    let knows_paths = evidence
        .history
        .commits()
        .iter()
        .any(|commit| commit.main.is_some());
    let suits = |scope: &str| {
        let is_for_such_files = |commit: &Commit| commit.main == Some(facts.main_class());
        !knows_paths
            || names.share(scope) > 0.0
            || facts.main_class() == Class::Src
            || scope == "deps" && facts.dependencies.are_all
            || evidence
                .history
                .commits()
                .iter()
                .any(|commit| commit.scope == scope && is_for_such_files(commit))
    };
    let learned = learned.iter().map(|(scope, _)| *scope);
    ranked.extend(
        learned
            .clone()
            .take_while(|scope| !scope.is_empty())
            .filter(|scope| suits(scope))
            .map(str::to_owned),
    );
    ranked.push(String::new());
    // Where a scope is required, one that fits the paths beats one that is merely common.
    ranked.extend(
        learned
            .clone()
            .filter(|scope| names.share(scope) > 0.0)
            .map(str::to_owned),
    );
    ranked.extend(by_rule);
    ranked.extend(learned.map(str::to_owned));
    ranked.extend(facts.main().into_iter().flat_map(from_path));
    ranked.push(LAST_RESORT.to_owned());
    distinct(
        ranked
            .into_iter()
            .filter_map(|scope| as_allowed(scope, evidence.scopes)),
    )
}

/// A scope in the spelling of the policy's list, if it may be used at all.
fn as_allowed(scope: String, allowed: &[String]) -> Option<String> {
    if scope.is_empty() || allowed.is_empty() {
        let is_printable = !scope.contains(|c: char| c.is_control() || "()".contains(c));
        return (is_printable && !holds_secret(&scope)).then_some(scope);
    }
    allowed
        .iter()
        .find(|other| other.eq_ignore_ascii_case(&scope))
        .cloned()
}

/// The empty scope, those that the history holds and those that are allowed, with their signals.
pub fn signals<'a>(study: &Study<'a>, types: &[(String, f32)]) -> Vec<(&'a str, Signals)> {
    let (evidence, facts) = (study.evidence, &study.facts);
    let (commits, names) = (evidence.history.commits(), Names::of(study));
    let author = key("", evidence.author);
    let kind = types.first().map_or("", |(kind, _)| kind);
    let likelihood = |commit: &Commit| {
        types
            .iter()
            .find(|(kind, _)| *kind == commit.kind)
            .map_or(0.0, |(_, probability)| *probability)
    };
    fn scope(commit: &Commit) -> &str {
        &commit.scope
    }
    let neighbours = || study.neighbours.iter().copied();
    let own = || commits.iter().filter(|commit| commit.author == author);
    let near = Votes::new(neighbours().map(|(commit, vote)| (scope(commit), vote)));
    let near_of_type =
        Votes::new(neighbours().map(|(commit, vote)| (scope(commit), vote * likelihood(commit))));
    let own_near = Votes::new(
        neighbours()
            .filter(|(commit, _)| commit.author == author)
            .map(|(commit, vote)| (scope(commit), vote)),
    );
    let everyone = Votes::fading(commits.iter().map(scope), 0.97);
    let own_recent = Votes::fading(own().map(scope), 0.9);
    let own_of_type = Votes::fading(own().filter(|commit| commit.kind == kind).map(scope), 0.8);
    let topic = Topic::of(facts);
    let of_topic = commits
        .iter()
        .filter(|commit| topic.is_some_and(|topic| topic.covers(commit)));
    let of_topic = Votes::fading(of_topic.take(12).map(scope), 0.8);
    let of_scope = |name: &'a str| {
        let (common, squeezed) = (everyone.share(name, 0.0, 0.001), squeeze(name));
        let mut signals = Signals::default();
        let mut add = |name: &str, value: f32| signals.add(format!("scope {name}"), value);
        add(
            "of similar commits",
            log_share(near.share(name, 0.0, 0.002)),
        );
        add(
            "of similar commits of this type",
            log_share(near_of_type.share(name, 0.0, 0.002)),
        );
        add(
            "of the author's similar commits",
            own_near.share(name, 0.0, 0.1),
        );
        add(
            "of the author's last commits",
            log_share(own_recent.share(name, common, 1.0)),
        );
        add(
            "of the author's commits of this type",
            own_of_type.share(name, common, 1.0),
        );
        add("of this topic's commits", of_topic.share(name, 0.0, 1.0));
        add(
            "deps, for dependencies",
            f32::from(name == "deps" && facts.dependencies.are_all),
        );
        if name.is_empty() {
            add("none", 1.0);
            add(
                "none, as the author's habit",
                own_recent.share(name, common, 1.0),
            );
            add(
                "none, by the number of files",
                (facts.files.len() as f32 + 1.0).ln(),
            );
        } else {
            add("in the paths", names.share(name));
            add("in the main path", names.main.contains(&squeezed).into());
            add(
                "in the changed lines",
                names.written.contains(&squeezed).into(),
            );
            add(
                "in the author's words",
                names.said.contains(&squeezed).into(),
            );
        }
        (name, signals)
    };
    let known = commits
        .iter()
        .map(scope)
        .chain(evidence.scopes.iter().map(String::as_str));
    distinct([""].into_iter().chain(known))
        .into_iter()
        .map(of_scope)
        .collect()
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
    /// In the author's own words, or in the branch's name.
    said: HashSet<Key>,
}

impl Names {
    fn of(study: &Study) -> Self {
        let (facts, evidence) = (&study.facts, study.evidence);
        let said = evidence
            .words
            .into_iter()
            .chain(evidence.intent.branch.as_deref());
        let files = || {
            facts
                .files
                .iter()
                .take(MAX_FILES)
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
        let written = lines.flat_map(words).map(|word| key("", word)).collect();
        Self {
            shares,
            main: facts.main().map(names).unwrap_or_default(),
            written,
            said: said.flat_map(words).map(|word| key("", word)).collect(),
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

fn by_rule(study: &Study) -> Vec<String> {
    let facts = &study.facts;
    let dependencies = facts.dependencies.are_all.then(|| "deps".to_owned());
    let settings =
        (facts.only == Some(Class::Config) && !facts.is_formatting()).then(|| "config".to_owned());
    [
        dependencies,
        shared_folder(&facts.files),
        from_branch(study),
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
            && !PLAIN_FOLDERS.contains(&folder.to_ascii_lowercase().as_str())
            && !["com", "org"].contains(above)
    };
    above
        .zip(path::folders(path))
        .filter(is_telling)
        .map(|(_, folder)| folder)
}

/// The words of a feature branch, unless they give the description.
fn from_branch(study: &Study) -> Option<String> {
    let name = BranchName::parse(
        study.evidence.intent.branch.as_deref()?,
        study.evidence.author,
    );
    let describes = study
        .purposes
        .iter()
        .any(|stated| stated.purpose.origin == Origin::Branch && stated.is_borne_out);
    if name.kind() != Some(CommitType::Feat) || describes {
        return None;
    }
    let verbs = usize::from(name.words.first().is_some_and(|word| is_sure_verb(word)));
    let words = &name.words[verbs..];
    [words.len(), 2, 1]
        .into_iter()
        .find_map(|count| tidy(&words.get(..count)?.join("-")))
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
