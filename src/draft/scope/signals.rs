//! What speaks for or against each scope. `weights.txt` says how much.

use super::names::{Names, squeeze};
use crate::draft::Study;
use crate::draft::choice::{Signals, Votes, log_share};
use crate::draft::features::key;
use crate::draft::history::Commit;
use crate::draft::text::distinct;
use crate::draft::topic::Topic;

/// How much of its vote a commit keeps for each newer one that votes too.
const SLOW_FADING: f32 = 0.97;
const FADING: f32 = 0.9;
const QUICK_FADING: f32 = 0.75;
/// Votes that go to no scope at all, so that a few faint ones do not count as a majority.
const FAINT_VOTES: f32 = 0.002;
const WEAK_VOTES: f32 = 0.1;

/// The empty scope, those that the history holds, and those that are allowed.
pub fn signals<'a>(
    study: &Study<'a>,
    names: &Names,
    types: &[(String, f32)],
) -> Vec<(&'a str, Signals)> {
    let evidence = study.evidence;
    let used = evidence.history.commits().iter().map(scope);
    let listed = evidence.scopes.iter().map(String::as_str);
    let known = distinct([""].into_iter().chain(used).chain(listed));
    let polls = Polls::of(study, types);
    let with_signals = |name: &'a str| {
        let mut signals = Signals::default();
        let mut add = |what: &str, value: f32| signals.add(format!("scope {what}"), value);
        polls.add_signals(name, &mut add);
        add(
            "deps, for dependencies",
            f32::from(name == "deps" && study.facts.dependencies.are_all),
        );
        if name.is_empty() {
            let files = study.facts.files.len() as f32;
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
    /// Among the last commits of a kind.
    own: Votes<'a>,
    own_of_type: Votes<'a>,
    of_type: Votes<'a>,
    of_main_file: Votes<'a>,
    of_topic: Votes<'a>,
}

impl<'a> Polls<'a> {
    fn of(study: &Study<'a>, types: &[(String, f32)]) -> Self {
        let history = study.evidence.history;
        let author = key("", study.evidence.author);
        let kind = types.first().map_or("", |(kind, _)| kind);
        let chance_of_type = |commit: &Commit| {
            let found = types.iter().find(|(kind, _)| *kind == commit.kind);
            found.map_or(0.0, |(_, chance)| *chance)
        };
        let similar = |weight: &dyn Fn(&Commit) -> f32| {
            let neighbours = study.neighbours.iter();
            Votes::new(neighbours.map(|(commit, vote)| (scope(commit), vote * weight(commit))))
        };
        let last = |fading: f32, is_asked: &dyn Fn(&Commit) -> bool| {
            let asked = history.commits().iter().filter(|commit| is_asked(commit));
            Votes::fading(asked.map(scope), fading)
        };
        let topic = Topic::of(&study.facts);
        let main_path = study.facts.main().map_or("", |file| &file.path);
        Self {
            everyone: last(SLOW_FADING, &|_| true),
            similar: similar(&|_| 1.0),
            similar_of_type: similar(&chance_of_type),
            similar_with_scope: similar(&|commit| f32::from(!commit.scope.is_empty())),
            own_similar: similar(&|commit| f32::from(commit.author == author)),
            own: last(FADING, &|commit| commit.author == author),
            own_of_type: last(QUICK_FADING, &|commit| {
                commit.author == author && commit.kind == kind
            }),
            of_type: last(FADING, &|commit| commit.kind == kind),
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
