//! Any bytes as git's output for the staged change, read and then drafted from.
#![no_main]

use git_pith::internal::draft::{self, Evidence, History};
use git_pith::internal::draft::change::{Change, patch};

libfuzzer_sys::fuzz_target!(|output: &[u8]| {
    let mut input = output;
    let mut entries = patch::read_list(&mut input).expect("memory can be read");
    patch::read_patch(&mut input, &mut entries).expect("memory can be read");
    let change = Change {
        files: entries.into_iter().map(|entry| entry.file).collect(),
        is_first: false,
    };
    if !change.is_empty() {
        let history = History::default();
        let guess = draft::guess(&Evidence {
            change: &change,
            history: &history,
            author: "",
            intent: &Default::default(),
            words: None,
            commit_type: None,
            types: &[],
            scopes: &[],
        });
        assert!(
            !guess.descriptions.is_empty()
                && !guess.descriptions.iter().any(|found| found.text.contains(char::is_control))
        );
    }
});
