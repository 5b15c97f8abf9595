//! What the editor says about a draft.

use crate::draft::compose::Draft;

const WEAK_AND_FILLED: &str =
    "This is a weak guess. Reword it, or save the file to take it as it is.";
const WEAK: &str = "This is a weak guess.";
/// More names than this would not fit on the line.
const MAX_NAMES: usize = 3;

/// The comment lines under a draft. `is_filled` says that the draft is the message's first line.
pub fn draft_comments(draft: Draft, is_filled: bool) -> Vec<String> {
    let origin = draft.origin();
    let doubt = if draft.is_close_call {
        "; its type is a close call"
    } else {
        ""
    };
    let mut lines = Vec::new();
    if is_filled {
        lines.push(format!("This subject was drafted {origin}{doubt}."));
    } else {
        lines.push(format!("A subject, drafted {origin}{doubt}:"));
        lines.push(format!("  {}", draft.subject));
    }
    lines.extend(cautions(&draft, is_filled));
    if !draft.alternatives.is_empty() {
        lines.push("Alternatives:".to_owned());
        lines.extend(
            draft
                .alternatives
                .iter()
                .map(|subject| format!("  {subject}")),
        );
    }
    lines
}

/// What the author should know before they keep a draft, one line each.
fn cautions(draft: &Draft, is_filled: bool) -> Vec<String> {
    let mut lines = Vec::new();
    if draft.is_weak {
        lines.push(if is_filled { WEAK_AND_FILLED } else { WEAK }.to_owned());
    }
    if !draft.removed_names.is_empty() {
        let mut names = draft.removed_names[..draft.removed_names.len().min(MAX_NAMES)].join(", ");
        if draft.removed_names.len() > MAX_NAMES {
            names += &format!(" and {} more", draft.removed_names.len() - MAX_NAMES);
        }
        lines.push(format!(
            "This may be breaking: it removes or renames the public {names}. If so, put `!` before the colon."
        ));
    }
    lines
}
