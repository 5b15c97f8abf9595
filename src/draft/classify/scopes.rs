//! Ranks the scopes: by fixed rules in a young repository, and by the team's use of them after that.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::choice::{Signals, Votes, Weights, log_share};
use super::features::{Key, key};
use super::types::meaning;
use super::{Clues, branch};
use crate::draft::change::{Class, File};
use crate::draft::english::is_verb;
use crate::draft::history::Commit;
use crate::draft::text::{distinct, words};
use crate::draft::vocabulary::is_filler;
use crate::message::commit_type::CommitType;
use crate::path;
use crate::secrets::holds_secret;

const MAX_CHARS: usize = 19;
/// `s3` and `i18n` are names, while a word with more digits is an id.
const MAX_DIGITS: usize = 2;
/// Where several folders hold as many of the files, these are preferred, in this order.
const FAVOURITES: [&str; 5] = ["auth", "api", "ui", "db", "config"];
/// Folders that say what kind of file they hold, and not which part of the project.
#[rustfmt::skip]
const PLAIN_FOLDERS: &[&str] = &[
    "src", "source", "sources", "lib", "libs", "app", "apps", "pkg", "packages", "crates",
    "modules", "internal", "include", "main", "java", "kotlin", "lua", "com", "org", "net",
    "io", "test", "tests", "__tests__", "spec", "doc", "docs", "workflows",
];
/// A folder is a scope if it holds this many of the files, and one file in every so many.
const MIN_FILES: usize = 3;
const FILES_PER_HELD_FILE: usize = 5;

/// For a policy that requires a scope, where nothing names one.
const LAST_RESORT: &str = "repo";
/// A young repository uses a scope of the policy's list if more than this share of the change is there.
const MOST_LINES: f32 = 0.5;
/// How much of its vote a commit keeps for each newer one that votes too.
const SLOW_FADING: f32 = 0.97;
const FADING: f32 = 0.9;
const QUICK_FADING: f32 = 0.75;
/// Votes that go to no scope at all, so that a few faint ones do not count as a majority.
const FAINT_VOTES: f32 = 0.002;
const WEAK_VOTES: f32 = 0.1;
/// Only the paths of this many files are searched, and the first lines of fewer still.
const MAX_PATHS: usize = 200;
const MAX_FILES_READ: usize = 10;
const MAX_ADDED_LINES: usize = 100;
const MAX_DELETED_LINES: usize = 50;

/// Likeliest first. One is empty, for no scope, and at least one is not.
pub fn rank(clues: &Clues, weights: &Weights, types: &[(String, f32)]) -> Vec<String> {
    let (evidence, names) = (clues.evidence, Names::of(clues));
    let by_rule = by_rule(clues);
    let commit_type = types.first().map_or("", |(commit_type, _)| commit_type);
    let mut ranked: Vec<String> = Vec::new();
    if evidence.history.is_young() {
        let ruled = by_rule
            .iter()
            .filter(|scope| !repeats_type(scope, commit_type));
        let listed = evidence.scopes.iter();
        ranked.extend(ruled.cloned());
        ranked.extend(
            listed
                .filter(|scope| names.share(scope) > MOST_LINES)
                .cloned(),
        );
        ranked.push(String::new());
    }
    let learned = learned(clues, &names, weights, types);
    let better_than_none = learned.iter().take_while(|scope| !scope.is_empty());
    ranked.extend(
        better_than_none
            .filter(|scope| suits_files(scope, clues, &names))
            .cloned(),
    );
    ranked.push(String::new());
    // Where a scope is required, one that fits the paths beats one that is merely common.
    ranked.extend(
        learned
            .iter()
            .filter(|scope| names.share(scope) > 0.0)
            .cloned(),
    );
    ranked.extend(by_rule);
    ranked.extend(learned);
    ranked.extend(clues.evidence.facts.main().into_iter().flat_map(from_path));
    ranked.push(LAST_RESORT.to_owned());
    let allowed = ranked
        .into_iter()
        .filter_map(|scope| as_allowed(scope, evidence.scopes));
    distinct(allowed)
}

/// The scopes that the history and the policy suggest, likeliest first.
fn learned(
    clues: &Clues,
    names: &Names,
    weights: &Weights,
    types: &[(String, f32)],
) -> Vec<String> {
    let mut scored: Vec<(&str, f32)> = signals(clues, names, types)
        .iter()
        .map(|(scope, signals)| (*scope, weights.score(signals)))
        .collect();
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored
        .into_iter()
        .map(|(scope, _)| scope.to_owned())
        .collect()
}

/// `docs(docs)` and `test(tests)` say it twice, while `chore(deps)` does not.
fn repeats_type(scope: &str, commit_type: &str) -> bool {
    scope == commit_type
        || (meaning(scope) == Some(commit_type) && !["deps", "config"].contains(&scope))
}

/// An author's habit is no reason for a scope that was never used for such files.
fn suits_files(scope: &str, clues: &Clues, names: &Names) -> bool {
    let (facts, commits) = (clues.evidence.facts, clues.evidence.history.commits());
    let knows_paths = commits.iter().any(|commit| commit.main.is_some());
    let is_precedent =
        |commit: &Commit| commit.scope == scope && commit.main == Some(facts.main_class());
    !knows_paths
        || names.share(scope) > 0.0
        || facts.main_class() == Class::Src
        || (scope == "deps" && facts.dependencies.are_all)
        || commits.iter().any(is_precedent)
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

/// The empty scope, those that the history holds, and those that are allowed.
pub fn signals<'a>(
    clues: &Clues<'a>,
    names: &Names,
    types: &[(String, f32)],
) -> Vec<(&'a str, Signals)> {
    let evidence = clues.evidence;
    let used = evidence.history.commits().iter().map(scope);
    let listed = evidence.scopes.iter().map(String::as_str);
    let known = distinct([""].into_iter().chain(used).chain(listed));
    let polls = Polls::of(clues, types);
    let with_signals = |name: &'a str| {
        let mut signals = Signals::default();
        let mut add = |what: &str, value: f32| signals.add(format!("scope {what}"), value);
        polls.add_signals(name, &mut add);
        add(
            "deps, for dependencies",
            f32::from(name == "deps" && clues.evidence.facts.dependencies.are_all),
        );
        if name.is_empty() {
            let files = clues.evidence.facts.files.len() as f32;
            add("none", 1.0);
            add("none, by the number of files", files.ln_1p());
        } else {
            let squeezed = squeeze(name);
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
    known.into_iter().map(with_signals).collect()
}

fn scope(commit: &Commit) -> &str {
    &commit.scope
}

/// How several groups of earlier commits vote.
struct Polls<'a> {
    everyone: Votes<'a>,
    /// Among the commits with similar paths.
    similar: Votes<'a>,
    similar_of_type: Votes<'a>,
    similar_with_scope: Votes<'a>,
    own_similar: Votes<'a>,
    /// Among the commits with similar words, if the author gave any.
    worded_alike: Votes<'a>,
    /// Among the last commits of a kind.
    own: Votes<'a>,
    own_of_type: Votes<'a>,
    of_type: Votes<'a>,
    of_main_file: Votes<'a>,
    of_topic: Votes<'a>,
}

impl<'a> Polls<'a> {
    fn of(clues: &Clues<'a>, types: &[(String, f32)]) -> Self {
        let history = clues.evidence.history;
        let author = key("", clues.evidence.author);
        let commit_type = types.first().map_or("", |(commit_type, _)| commit_type);
        let chance_of_type = |commit: &Commit| {
            let found = types
                .iter()
                .find(|(commit_type, _)| *commit_type == commit.commit_type);
            found.map_or(0.0, |(_, chance)| *chance)
        };
        let similar = |weight: &dyn Fn(&Commit) -> f32| {
            let neighbours = clues.neighbours.iter();
            Votes::new(neighbours.map(|(commit, vote)| (scope(commit), vote * weight(commit))))
        };
        let last = |fading: f32, is_asked: &dyn Fn(&Commit) -> bool| {
            let asked = history.commits().iter().filter(|commit| is_asked(commit));
            Votes::fading(asked.map(scope), fading)
        };
        let worded_alike = clues.wording.iter().flat_map(|wording| &wording.neighbours);
        let topic = clues.topic;
        let main_path = clues.evidence.facts.main().map_or("", |file| &file.path);
        Self {
            everyone: last(SLOW_FADING, &|_| true),
            similar: similar(&|_| 1.0),
            similar_of_type: similar(&chance_of_type),
            similar_with_scope: similar(&|commit| f32::from(!commit.scope.is_empty())),
            own_similar: similar(&|commit| f32::from(commit.author == author)),
            worded_alike: Votes::new(worded_alike.map(|(commit, vote)| (scope(commit), *vote))),
            own: last(FADING, &|commit| commit.author == author),
            own_of_type: last(QUICK_FADING, &|commit| {
                commit.author == author && commit.commit_type == commit_type
            }),
            of_type: last(FADING, &|commit| commit.commit_type == commit_type),
            of_main_file: Votes::fading(history.touching(main_path).map(scope), QUICK_FADING),
            of_topic: last(QUICK_FADING, &|commit| {
                topic.is_some_and(|topic| topic.covers(commit))
            }),
        }
    }

    fn add_signals(&self, name: &str, add: &mut impl FnMut(&str, f32)) {
        let usual = self.everyone.share(name, 0.0, FAINT_VOTES);
        let similar = |votes: &Votes| log_share(votes.share(name, 0.0, FAINT_VOTES));
        // Where few commits were asked, the team's usual share counts as one more.
        let recent = |votes: &Votes| votes.share(name, usual, 1.0);
        add("of similar commits", similar(&self.similar));
        add(
            "of commits worded alike",
            self.worded_alike.share(name, 0.0, FAINT_VOTES),
        );
        add(
            "of similar commits of this type",
            similar(&self.similar_of_type),
        );
        add(
            "of the author's similar commits",
            self.own_similar.share(name, 0.0, WEAK_VOTES),
        );
        add(
            "of the author's commits of this type",
            recent(&self.own_of_type),
        );
        add(
            "of the main file's commits",
            self.of_main_file.share(name, 0.0, 1.0),
        );
        add(
            "of this topic's commits",
            self.of_topic.share(name, 0.0, 1.0),
        );
        if name.is_empty() {
            let log_odds = |share: f32| log_share(share) - log_share(1.0 - share);
            add("none, as the team's habit", log_odds(usual));
            add(
                "none, as the team's habit for this type",
                log_odds(recent(&self.of_type)),
            );
            add("none, as the author's habit", log_odds(recent(&self.own)));
            add(
                "none, as the author's habit for this type",
                log_odds(recent(&self.own_of_type)),
            );
            add(
                "none, as the habit for these paths",
                log_odds(self.similar.share(name, usual, WEAK_VOTES)),
            );
        } else {
            add("of the author's last commits", log_share(recent(&self.own)));
            add("of the last commits of this type", recent(&self.of_type));
            add(
                "of the similar commits that have one",
                self.similar_with_scope.share(name, 0.0, FAINT_VOTES),
            );
        }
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
pub struct Names {
    /// Each name's share of the changed lines.
    shares: HashMap<Key, f32>,
    /// In the path of the most telling file.
    main: Vec<Key>,
    /// On the changed lines.
    written: HashSet<Key>,
    /// In the author's own words, or in the branch's name.
    said: HashSet<Key>,
}

impl Names {
    pub fn of(clues: &Clues) -> Self {
        let (facts, evidence) = (clues.evidence.facts, clues.evidence);
        let said = evidence
            .words
            .into_iter()
            .chain(evidence.intent.branch.as_deref());
        let files = || {
            facts
                .files
                .iter()
                .take(MAX_PATHS)
                .filter(|file| file.class != Class::Lock || facts.files.len() == 1)
        };
        let total: usize = files().map(|file| file.churn() + 1).sum();
        let mut shares = HashMap::new();
        for file in files() {
            for name in names(file) {
                *shares.entry(name).or_default() += (file.churn() + 1) as f32 / total as f32;
            }
        }
        let lines = files().take(MAX_FILES_READ).flat_map(|file| {
            file.added_lines()
                .take(MAX_ADDED_LINES)
                .chain(file.deleted_lines().take(MAX_DELETED_LINES))
        });
        let written = lines.flat_map(words).map(|word| key("", word)).collect();
        Self {
            shares,
            main: facts.main().map(names).unwrap_or_default(),
            written,
            said: said.flat_map(words).map(|word| key("", word)).collect(),
        }
    }

    /// The share of the changed lines that lie under a path with the scope in it. A scope such as
    /// `services/s3` needs both of its parts there.
    fn share(&self, scope: &str) -> f32 {
        let of_name = |name: &str| self.shares.get(&squeeze(name)).copied().unwrap_or(0.0);
        let of_parts = scope.split('/').map(of_name).fold(1.0, f32::min);
        of_name(scope).max(of_parts)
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

/// Likeliest first.
fn by_rule(clues: &Clues) -> Vec<String> {
    let facts = clues.evidence.facts;
    let dependencies = facts.dependencies.are_all.then(|| "deps".to_owned());
    let settings =
        (facts.only == Some(Class::Config) && !facts.is_formatting()).then(|| "config".to_owned());
    [
        dependencies,
        shared_folder(&facts.files),
        from_branch(clues),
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
    let needed = files
        .len()
        .clamp(2, MIN_FILES)
        .max(files.len() / FILES_PER_HELD_FILE);
    let enough = held
        .into_iter()
        .filter(|(folder, (count, _))| *count >= needed && tidy(folder).is_some());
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
fn from_branch(clues: &Clues) -> Option<String> {
    let name = clues.branch.as_ref()?;
    let describes = clues.evidence.intent.starts_branch && name.words.len() >= branch::MIN_WORDS;
    if name.commit_type != Some(CommitType::Feat) || describes {
        return None;
    }
    let verbs = usize::from(name.words.first().is_some_and(|word| is_verb(word)));
    let words = &name.words[verbs..];
    // `as-a` is the start of a sentence, and `ma1234` is a ticket.
    let is_name =
        |word: &String| !is_filler(word) && word.matches(char::is_numeric).count() <= MAX_DIGITS;
    let starts = [words.len(), 2, 1]
        .into_iter()
        .filter_map(|count| words.get(..count));
    starts
        .filter(|start| start.iter().all(is_name))
        .find_map(|start| tidy(&start.join("-")))
}

/// The folder and the name of a file, as scopes.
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
