//! Starts a message from the text that was refused.

use std::collections::HashSet;
use std::fs;

use anyhow::Result;

use super::saved;
use super::situation::Source;
use super::subject::SubjectOutcome;
use crate::draft::finish;
use crate::message::buffer::Buffer;
use crate::message::wording;
use crate::project::Project;
use crate::rules::Stage;
use crate::rules::setting::Level;

const MAX_REASONS: usize = 4;

pub fn fill(project: &Project, source: Source, buffer: &mut Buffer) -> Result<SubjectOutcome> {
    let given = buffer.stored_text();
    buffer.set_text(&fs::read(saved::path(project.repo))?);
    let reopened = buffer.stored_text();
    let present: HashSet<&str> = reopened.lines().collect();
    // Keep what `-s` and `--trailer` have just added. Where git filled in a message, keep only the
    // Signed-off-by and Co-authored-by lines: other trailers may belong to that old message.
    let is_added = |line: &&str| {
        let is_from_flag = source == Source::Plain || wording::names_a_person(line);
        buffer.trailer_syntax.split(line).is_some() && is_from_flag && !present.contains(line)
    };
    let last_paragraph = given.rsplit("\n\n").next().unwrap_or_default();
    let added: String = last_paragraph
        .lines()
        .filter(is_added)
        .flat_map(|line| [line, "\n"])
        .collect();
    if !added.is_empty() {
        buffer.add_trailers(&added);
    }
    let mut notes = vec!["This is your last message, which was refused.".into()];
    notes.extend(reasons(project, buffer));
    Ok(SubjectOutcome {
        has_subject: true,
        notes,
        ..SubjectOutcome::default()
    })
}

/// The refusal and its correction once more, since the editor hides the terminal that showed them.
fn reasons(project: &Project, buffer: &Buffer) -> Vec<String> {
    // The footer is not there yet, so this stage must not ask for one.
    let verdict = finish::judge(project, buffer, None, Stage::Replaying);
    let entry = verdict.entry();
    let errors = entry
        .faults()
        .filter(|(problem, _)| problem.level == Level::Error);
    let mut lines: Vec<String> = errors
        .take(MAX_REASONS)
        .map(|(problem, _)| format!("  line {}: {}", problem.line, problem.message))
        .collect();
    lines.extend(
        entry
            .suggestion()
            .map(|subject| format!("  try: {subject}")),
    );
    let rival = verdict.rival.as_ref();
    lines.extend(rival.map(|subject| format!("  or:  {subject}")));
    lines
}
