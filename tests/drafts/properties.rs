//! What holds for a guess about any change at all.

use git_pith::internal::draft::change::{Change, File, Sampler, Side, Status};
use git_pith::internal::draft::intent::Intent;
use git_pith::internal::draft::{self, Evidence, History, Record};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const PATHS: &str = "a.rs src/é/b.ts c.py d.go E.java f.c g.lua h.sh tests/i.py j.test.js README.md docs/k.rst CHANGELOG.md \
    Cargo.toml package.json pom.xml go.mod build.gradle Dockerfile .github/workflows/l.yml m.json .gitignore Cargo.lock . \u{1b}";
/// Pieces that the readers look for, to be joined in any order.
const PIECES: &str = "fn |def |func |class |const |pub |if |it(|test_a|should |// |# |## |- |/*|\"\"\"|```|(|)|{|}|[|]|<|>|</|](|\"|'|`|:|: \
    | = |,|;|.|-|@|    | |é|語|name|aName|version|1.2|v2.0.1|dependencies|<version>|uses: |FROM |Added|://|\t|\u{1b}";

/// Pieces that the readers of a branch's name and of a title look for.
const NAME_PIECES: &str = "fix/|feat/|cursor/|push-|-|-|-| | |/|_|: |.|remove|add|to|and|the|a|when|crash|name|cache|never|not|\
    cleanup|tests|ENG-12|GHSA|500|1.2|3f9a|may|[x]|é|語語|s|ies|some very long words that fill most of one line ";

fn name() -> impl Strategy<Value = String> {
    prop::collection::vec(select(NAME_PIECES.split('|').collect::<Vec<_>>()), 0..12)
        .prop_map(|pieces| pieces.concat())
}

fn line() -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES.split('|').collect::<Vec<_>>()), 0..7)
        .prop_map(|pieces| pieces.concat())
}

/// Unrelated lines, or a line and its like.
fn lines() -> impl Strategy<Value = Vec<(Side, String)>> {
    let edit = |[start, old, new, end]: [String; 4]| {
        vec![
            (Side::Deleted, format!("{start}{old}{end}")),
            (Side::Added, format!("{start}{new}{end}")),
        ]
    };
    let any = (select(vec![Side::Added, Side::Deleted, Side::Both]), line());
    prop_oneof![
        prop::collection::vec(any, 0..6),
        [line(), line(), line(), line()].prop_map(edit)
    ]
}

fn file() -> impl Strategy<Value = File> {
    let statuses = vec![
        Status::Added,
        Status::Deleted,
        Status::Modified,
        Status::Modified,
        Status::Modified,
        Status::Renamed,
    ];
    (
        select(PATHS.split(' ').collect::<Vec<_>>()),
        select(statuses),
        lines(),
    )
        .prop_map(|(path, status, lines)| {
            let mut file = File::new(path.to_owned(), status);
            file.old_path = (status == Status::Renamed).then(|| format!("old/{path}"));
            let mut sampler = Sampler::new(&mut file, 100);
            lines
                .iter()
                .for_each(|(side, line)| sampler.line(*side, line));
            sampler.finish();
            file
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_guess_is_usable(files in prop::collection::vec(file(), 0..3), scope in line(), words in line(), commits in 0..14_usize) {
        let mut history = History::default();
        let record = Record { subject: format!("fix({scope}): {words}"), ..Record::default() };
        (0..commits).for_each(|_| history.push(&record));
        let guess = draft::guess(&Evidence {
            change: &Change { files, is_first: false },
            history: &history,
            author: "Tess",
            intent: &Default::default(),
            words: Some(words.as_str()).filter(|_| commits % 2 == 0),
            types: &[],
            scopes: &[],
            commit_type: None,
        });
        prop_assert!((guess.types.iter().map(|(_, share)| share).sum::<f32>() - 1.0).abs() < 0.001);
        prop_assert!(guess.scopes.iter().any(String::is_empty) && guess.scopes.len() > 1);
        prop_assert!(!guess.scopes.concat().contains(char::is_control));
        prop_assert!(guess.descriptions.iter().any(|description| description.text.chars().count() <= 24));
        for description in guess.descriptions.iter().map(|description| &description.text) {
            prop_assert!(!description.starts_with(char::is_uppercase), "{description}");
            prop_assert!(!description.ends_with('.') && !description.contains(char::is_control), "{description}");
        }
    }

    #[test]
    fn any_branch_or_title_gives_one_line(files in prop::collection::vec(file(), 1..3), name in name(), is_title: bool) {
        let intent = Intent {
            branch: Some(name.replace(' ', "-")),
            task_title: Some(name),
            starts_task: is_title,
            starts_branch: true,
            ..Intent::default()
        };
        let guess = draft::guess(&Evidence {
            change: &Change { files, is_first: false },
            history: &History::default(),
            author: "Tess Lee",
            intent: &intent,
            words: None,
            types: &[],
            scopes: &[],
            commit_type: None,
        });
        for description in &guess.descriptions {
            prop_assert!(!description.text.is_empty() && !description.text.contains(char::is_control));
        }
    }
}
