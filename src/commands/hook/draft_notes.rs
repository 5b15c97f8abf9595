//! What the editor says about a draft.

use crate::compose::Draft;

pub fn draft_comments(draft: Draft, is_filled: bool) -> Vec<String> {
    let origin = draft.origin();
    let doubt = if draft.is_close_call {
        "; its type is a close call"
    } else {
        ""
    };
    let mut lines = match is_filled {
        true => vec![format!("This subject was drafted {origin}{doubt}.")],
        false => vec![
            format!("A subject, drafted {origin}{doubt}:"),
            format!("  {}", draft.subject),
        ],
    };
    lines.extend((!draft.alternatives.is_empty()).then(|| "Alternatives:".to_owned()));
    lines.extend(
        draft
            .alternatives
            .iter()
            .map(|subject| format!("  {subject}")),
    );
    lines
}
