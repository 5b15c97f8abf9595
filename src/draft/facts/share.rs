//! The one measure of how much of a change some lines or files account for.
//!
//! Each changed line has a weight: a line of source counts ten times as much as a line of the tests
//! beside it. A share is the weight of the lines in question, out of that of the whole change.

use std::collections::HashMap;

use super::{Facts, Line};
use crate::change::{Class, File, Hunk};

const COMMENT_WEIGHT: f32 = 0.3;
/// For imports, and for lines that only hold brackets.
const FILLER_WEIGHT: f32 = 0.05;
/// Of a file that a tool wrote, more lines than this add nothing.
const MAX_GENERATED_LINES: usize = 100;

#[derive(Debug, Default)]
pub struct Weights<'a> {
    /// Only for the files whose lines of code were read.
    by_path: HashMap<&'a str, f32>,
    total: f32,
}

impl<'a> Weights<'a> {
    pub fn of(files: &[&'a File], lines: impl Iterator<Item = Line<'a>>) -> Self {
        let mut weights = Self::default();
        for line in lines {
            *weights.by_path.entry(&line.file.path).or_default() += line_weight(&line);
        }
        weights.total = files.iter().map(|file| weights.file(file)).sum();
        weights
    }

    fn file(&self, file: &File) -> f32 {
        let unread = file.churn() - file.sampled_lines().min(file.churn());
        match self.by_path.get(file.path.as_str()) {
            Some(read) => read + unread as f32 * class_weight(file.class),
            None if file.rank() == 0 => {
                file.churn().clamp(1, MAX_GENERATED_LINES) as f32 * class_weight(Class::Lock)
            }
            None => file.churn().max(1) as f32 * class_weight(file.class),
        }
    }

    fn share(&self, weight: f32) -> f32 {
        (weight / self.total.max(f32::EPSILON)).min(1.0)
    }
}

fn class_weight(class: Class) -> f32 {
    match class {
        Class::Src | Class::Deps => 1.0,
        Class::Ci | Class::Build | Class::Config => 0.6,
        Class::Doc | Class::Example => 0.3,
        Class::Test => 0.1,
        Class::Lock | Class::Changelog | Class::Asset => 0.002,
    }
}

fn line_weight(line: &Line) -> f32 {
    let class = if line.within.is_test {
        Class::Test
    } else {
        line.file.class
    };
    let kind = if line.is_import || !line.text.contains(char::is_alphanumeric) {
        FILLER_WEIGHT
    } else if line.comment.is_some() {
        COMMENT_WEIGHT
    } else {
        1.0
    };
    class_weight(class) * kind
}

impl Facts<'_> {
    pub fn share_of_lines<'l, 'm: 'l>(&self, lines: impl IntoIterator<Item = &'l Line<'m>>) -> f32 {
        self.weights.share(lines.into_iter().map(line_weight).sum())
    }

    pub fn share_of_files(&self, files: &[&File]) -> f32 {
        let weights = files.iter().map(|file| self.weights.file(file));
        self.weights.share(weights.sum())
    }

    /// The share of some of a file's changed lines, whatever they hold.
    pub fn share_of_part(&self, file: &File, lines: usize) -> f32 {
        let part = lines as f32 / file.churn().max(1) as f32;
        self.share_of_files(&[file]) * part.min(1.0)
    }

    pub fn share_of_hunk(&self, file: &File, hunk: &Hunk) -> f32 {
        self.share_of_part(file, hunk.added.len() + hunk.deleted.len())
    }
}
