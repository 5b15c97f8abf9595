//! The features of a change's patch, and of a subject's words, for the model of types.

mod sizes;
mod traits;
mod words;

use super::facts::{Facts, Line};
use super::features::{Group, touches, without_patch};
use super::finding::Candidate;
use crate::change::Class;

/// The weight of each group of features. The paths count little, since the history has judged them already.
const PATHS: f32 = 0.5;
const SIZES: f32 = 1.2;
const TRAITS: f32 = 1.5;
const FINDINGS: f32 = 1.5;
const OPERATORS: f32 = 1.0;
const DIFF_WORDS: f32 = 1.5;
const PROSE: f32 = 1.0;
const FIRST_WORD: f32 = 1.0;
const SUBJECT_WORDS: f32 = 1.5;

/// What the patch adds to the features of its paths.
pub fn content(facts: &Facts, candidates: &[Candidate]) -> Vec<Group> {
    let [paths, classes, _author, bias] = without_patch(&touches(&facts.change.files), "");
    vec![
        Group::new(PATHS, paths.keys),
        classes,
        bias,
        Group::new(SIZES, sizes::of(facts)),
        Group::new(TRAITS, traits::of(facts)),
        Group::new(FINDINGS, traits::of_findings(candidates)),
        Group::new(OPERATORS, words::operators(facts)),
        Group::new(DIFF_WORDS, words::of_diff(facts)),
        Group::new(PROSE, words::of_prose(facts)),
    ]
}

/// The features of a subject's words.
pub fn wording(subject: &str) -> Vec<Group> {
    vec![
        Group::new(FIRST_WORD, words::first_of_subject(subject)),
        Group::new(SUBJECT_WORDS, words::of_subject(subject)),
    ]
}

fn is_source(line: &Line) -> bool {
    line.file.class == Class::Src && !line.within.is_test
}

fn is_statement(line: &Line) -> bool {
    is_source(line) && line.is_code()
}
