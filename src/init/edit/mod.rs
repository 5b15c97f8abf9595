//! Adds to a config file and leaves the rest of its text as it is, comments and layout included. Each function takes
//! text with `\n` line breaks, and gives `None` for a layout that it cannot add to.

pub mod json;
pub mod toml;
pub mod yaml;

fn inserted(text: &str, at: usize, new: &str) -> String {
    format!("{}{new}{}", &text[..at], &text[at..])
}

/// The text with these lines after the line that holds `offset`.
fn with_lines_after(text: &str, offset: usize, lines: &str) -> String {
    match text[offset..].find('\n') {
        Some(length) => inserted(text, offset + length + 1, lines),
        None => format!("{text}\n{lines}"),
    }
}

/// The text with a paragraph at its end.
pub fn appended(text: &str, paragraph: &str) -> String {
    let gap = match text {
        "" => "",
        _ if text.ends_with("\n\n") => "",
        _ if text.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    format!("{text}{gap}{paragraph}")
}
