//! Applies the rules' own fixes until none is left.

use super::{Fix, Linter, Problem, Stage, has_errors};
use crate::message::sections::Message;

/// No real header has this many faults; rules that undo each other stop here.
const MAX_ROUNDS: usize = 12;
/// A longer first line is a paragraph, and no correction follows from it.
const MAX_HEADER_BYTES: usize = 2048;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Correction {
    pub header: String,
    /// Whether the header has changed into one with no error left.
    pub is_whole: bool,
    pub adds_blank_line: bool,
}

/// What the fixes make of a message with these problems, if they change it.
pub fn correct(linter: &Linter, header: &str, problems: &[Problem]) -> Option<Correction> {
    let adds_blank_line = problems
        .iter()
        .any(|problem| problem.fix == Some(Fix::BlankLine));
    let mended = problems
        .iter()
        .any(|problem| matches!(problem.fix, Some(Fix::Header(_))))
        .then(|| mend_header(linter, header));
    let mended = mended.filter(|mended| mended != header);
    let is_whole = mended
        .as_ref()
        .is_some_and(|mended| header_passes(linter, mended));
    (adds_blank_line || mended.is_some()).then(|| Correction {
        header: mended.unwrap_or_else(|| header.to_owned()),
        is_whole,
        adds_blank_line,
    })
}

/// A header after every fix; unchanged where the fixes do not settle.
pub fn mend_header(linter: &Linter, header: &str) -> String {
    let linter = Linter {
        stage: Stage::HeaderOnly,
        ..*linter
    };
    let mut mended = header.to_owned();
    for _ in (0..MAX_ROUNDS).take_while(|_| header.len() <= MAX_HEADER_BYTES) {
        let next = linter
            .check(&Message::parse(&mended), 0)
            .into_iter()
            .find_map(|problem| match problem.fix {
                Some(Fix::Header(next)) if next != mended => Some(next),
                _ => None,
            });
        match next {
            Some(next) => mended = next,
            None => return mended,
        }
    }
    header.to_owned()
}

/// Whether a header alone has no error.
fn header_passes(linter: &Linter, header: &str) -> bool {
    !has_errors(
        &Linter {
            stage: Stage::HeaderOnly,
            prefixer: None,
            ..*linter
        }
        .check(&Message::parse(header), 0),
    )
}
