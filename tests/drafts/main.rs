//! Offline drafts, through `git pith suggest` on real staged changes.

#[path = "../support/mod.rs"]
mod support;

mod code;
mod documents;
mod intent;
mod learning;
mod packages;
mod policies;
mod properties;
mod repositories;
mod rules;
mod truth;
mod types;
mod weak;
mod weights;

use support::Repo;

/// A file's path, and its text before and after the change. Empty text stands for no file.
type Edit<'a> = (&'a str, &'a str, &'a str);

impl Repo {
    /// A repository with one plain commit, and these edits staged.
    fn with(edits: &[Edit]) -> Self {
        let repo = Self::new();
        repo.change(edits);
        repo
    }

    /// Commits the files as they were, and stages them as they become.
    fn change(&self, edits: &[Edit]) {
        edits
            .iter()
            .filter(|(_, old, _)| !old.is_empty())
            .for_each(|(path, old, _)| self.write(path, old));
        self.sh("git add -A && git commit -q --allow-empty -m start");
        for (path, _, new) in edits {
            match *new {
                "" => std::fs::remove_file(self.dir.join(path)).unwrap(),
                _ => self.write(path, new),
            }
        }
        self.git(&["add", "-A"]).ok();
    }

    #[track_caller]
    fn draft(&self) -> String {
        self.pith(&["suggest"]).quiet().stdout.trim_end().to_owned()
    }

    /// The draft, followed by [`WEAK`] if it is weak.
    #[track_caller]
    fn rated_draft(&self) -> String {
        let reply = self.pith(&["suggest", "--format", "json"]).quiet().json();
        let rating = if reply["weak"] == true { WEAK } else { "" };
        format!("{}{rating}", reply["subject"].as_str().unwrap())
    }
}

/// Marks an expected draft as weak.
const WEAK: &str = " (weak)";

/// Checks each case's draft, and reports all that differ. An expected text that starts with `: ` leaves the
/// type and scope open.
#[track_caller]
fn expect(cases: &[(&[Edit], &str)]) {
    compare(cases, Repo::draft);
}

/// Like [`expect`], and a draft has to be weak exactly where its expected text ends in [`WEAK`].
#[track_caller]
fn expect_rated(cases: &[(&[Edit], &str)]) {
    compare(cases, Repo::rated_draft);
}

#[track_caller]
fn compare(cases: &[(&[Edit], &str)], draft_of: fn(&Repo) -> String) {
    let differs = |(edits, expected): &(&[Edit], &str)| {
        let draft = draft_of(&Repo::with(edits));
        let is_right = if expected.starts_with(": ") {
            draft.ends_with(expected)
        } else {
            draft == *expected
        };
        (!is_right).then(|| format!("{}: expected {expected:?}, drafted {draft:?}", edits[0].0))
    };
    let wrong: Vec<String> = cases.iter().filter_map(differs).collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// Like [`expect_rated`], for cases that replace one text in one file: its path, content, the text, its
/// replacement and the draft.
#[track_caller]
fn expect_replacing(cases: &[[&str; 5]]) {
    let after: Vec<String> = cases
        .iter()
        .map(|[_, content, old, new, _]| content.replace(old, new))
        .collect();
    let edits: Vec<[Edit; 1]> = cases
        .iter()
        .zip(&after)
        .map(|(case, after)| [(case[0], case[1], after.as_str())])
        .collect();
    expect_rated(
        &edits
            .iter()
            .zip(cases)
            .map(|(edits, case)| (&edits[..], case[4]))
            .collect::<Vec<_>>(),
    );
}
