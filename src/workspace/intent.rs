//! Gathers what the author has already said about the change.

use super::Workspace;
use super::drafting::DraftOptions;
use crate::compose::one_line;
use crate::draft::intent::{Intent, squash};
use crate::{env, text};

/// No subject holds more than this, so the rest of a longer text is not read.
const MAX_CHARS: usize = 400;

impl Workspace<'_> {
    pub fn intent(&self, options: &DraftOptions) -> Intent {
        let hint = options.hint.map(str::to_owned);
        let hint = hint.or_else(|| env::PITH_HINT.get());
        let subjects = options.squashed.iter().map(|text| squash::subject(text));
        Intent {
            hint: hint.as_deref().and_then(clean_line),
            squashed: subjects.filter_map(clean_line).collect(),
            branch: self.repo.branch().as_deref().and_then(clean_line),
            ..Intent::default()
        }
    }
}

/// `None` where the text is blank.
fn clean_line(text: &str) -> Option<String> {
    // Secrets are masked before the cut, which could leave half of one that no test knows.
    let line = one_line(text);
    if line.is_empty() {
        return None;
    }
    Some(text::head(&line, MAX_CHARS).to_owned())
}
