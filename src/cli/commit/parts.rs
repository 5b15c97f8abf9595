//! A message as the parts that the dialogue changes one at a time.

use crate::message::header::{self, Header};
use crate::message::trailers;
use crate::provider::reply::body::BREAKING_CHANGE;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parts {
    pub kind: String,
    /// Empty for none.
    pub scope: String,
    pub is_breaking: bool,
    pub description: String,
    pub body: String,
    /// With its key, and with any paragraphs that follow it.
    pub breaking_note: String,
    /// The closing paragraph of trailers, if the author wrote one.
    pub trailers: String,
}

impl Parts {
    /// A header that is not conventional is all description.
    pub fn of(message: &str) -> Self {
        let (first_line, rest) = message.split_once('\n').unwrap_or((message, ""));
        let mut parts = match Header::parse(first_line) {
            Ok(header) => Self {
                kind: header.kind().into(),
                scope: header.scope().into(),
                is_breaking: header.breaking,
                description: header.subject().into(),
                ..Self::default()
            },
            Err(_) => Self {
                description: first_line.into(),
                ..Self::default()
            },
        };
        let mut paragraphs: Vec<&str> = rest.trim_matches('\n').split("\n\n").collect();
        let is_trailers = |paragraph: &mut &str| {
            paragraph
                .lines()
                .all(|line| trailers::split(line).is_some())
        };
        parts.trailers = paragraphs.pop_if(is_trailers).unwrap_or_default().into();
        if let Some(at) = paragraphs
            .iter()
            .position(|text| text.starts_with(BREAKING_CHANGE))
        {
            parts.breaking_note = paragraphs.split_off(at).join("\n\n");
        }
        parts.body = paragraphs.join("\n\n");
        parts
    }

    pub fn header(&self) -> String {
        if self.kind.is_empty() {
            return self.description.clone();
        }
        header::join(&self.kind, &self.scope, self.is_breaking, &self.description)
    }

    pub fn text(&self) -> String {
        let header = self.header();
        let mut paragraphs = vec![
            header.as_str(),
            &self.body,
            &self.breaking_note,
            &self.trailers,
        ];
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        paragraphs.join("\n\n") + "\n"
    }
}

/// Wrapped prose as one line. `None` for a list, code or several paragraphs, whose line breaks matter.
pub fn unwrapped(text: &str) -> Option<String> {
    let is_prose = |line: &str| !line.is_empty() && !line.starts_with([' ', '\t', '-', '*']);
    if !text.lines().all(is_prose) {
        return None;
    }
    Some(text.replace('\n', " "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_comes_apart_and_together_again() {
        let message =
            "fix(a)!: mend it\n\nOne.\n\nTwo.\n\nBREAKING CHANGE: it is\ngone\n\nAcked-by: A\n";
        let parts = Parts::of(message);
        assert_eq!(parts.body, "One.\n\nTwo.");
        assert_eq!(parts.breaking_note, "BREAKING CHANGE: it is\ngone");
        assert_eq!(parts.trailers, "Acked-by: A");
        assert_eq!(parts.text(), message);
    }

    #[test]
    fn the_paragraphs_of_a_note_stay_in_their_order() {
        let message = "fix!: a\n\nBREAKING CHANGE: v1 is gone\n\nUse v2.\n\nAcked-by: A\n";
        assert_eq!(Parts::of(message).text(), message);
    }

    #[test]
    fn a_header_without_a_type_can_be_given_one() {
        let mut parts = Parts::of("mend it\n");
        assert_eq!(parts.text(), "mend it\n");
        parts.kind = "fix".into();
        assert_eq!(parts.text(), "fix: mend it\n");
    }

    #[test]
    fn only_one_paragraph_of_prose_is_unwrapped() {
        assert_eq!(unwrapped("It is\ngone.").unwrap(), "It is gone.");
        assert_eq!(unwrapped("One.\n\nTwo."), None);
        assert_eq!(unwrapped("- one\n- two"), None);
    }
}
