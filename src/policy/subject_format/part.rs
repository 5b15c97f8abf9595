//! One part of `[subject] format`, such as `[{task}] `, and how to find it in a line.

use std::ops::Range;

use crate::message::task_id;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Task,
    Emoji,
}

pub const SLOTS: [(&str, Slot); 2] = [("{task}", Slot::Task), ("{emoji}", Slot::Emoji)];

/// One placeholder with the text that belongs to it, or text alone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Part {
    pub start: String,
    pub slot: Option<Slot>,
    pub end: String,
}

/// A part as a line has it.
pub struct Found<'a> {
    pub text: &'a str,
    pub value: &'a str,
}

impl Part {
    pub fn at_start<'a>(&self, line: &'a str) -> Option<Found<'a>> {
        let rest = line.strip_prefix(&self.start)?;
        let length = match self.slot {
            None => 0,
            _ if self.end.is_empty() => rest.len() - rest.trim_start_matches(is_symbol).len(),
            Some(_) => rest.find(&self.end)?,
        };
        let text = line.get(..self.start.len() + length + self.end.len())?;
        self.found(text, &rest[..length])
    }

    pub fn at_end<'a>(&self, line: &'a str) -> Option<Found<'a>> {
        let rest = line.strip_suffix(&self.end)?;
        let value_start = match self.slot {
            None => rest.strip_suffix(&self.start).map(|_| rest.len())?,
            _ if self.start.is_empty() => rest.trim_end_matches(is_symbol).len(),
            Some(_) => rest.rfind(&self.start)? + self.start.len(),
        };
        self.found(
            &line[value_start - self.start.len()..],
            &rest[value_start..],
        )
    }

    fn found<'a>(&self, text: &'a str, value: &'a str) -> Option<Found<'a>> {
        let fits = match self.slot {
            Some(Slot::Task) => task_id::fault(value).is_none(),
            Some(Slot::Emoji) => is_emoji(value),
            None => true,
        };
        if fits {
            Some(Found { text, value })
        } else {
            None
        }
    }
}

fn is_symbol(c: char) -> bool {
    !c.is_ascii() && !c.is_alphanumeric() && !c.is_whitespace()
}

/// `✨`, or its name as in `:sparkles:`.
fn is_emoji(text: &str) -> bool {
    match text
        .strip_prefix(':')
        .and_then(|rest| rest.strip_suffix(':'))
    {
        Some(name) => {
            !name.is_empty()
                && name
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "_+-".contains(c))
        }
        None => !text.is_empty() && text.chars().all(is_symbol),
    }
}

#[derive(Clone, Copy)]
pub enum Side {
    Before,
    After,
}

/// Splits the text on one side of `{header}`. Text between two placeholders is cut at a space, so that each
/// part keeps its own brackets and the space towards the header.
pub fn parts(text: &str, side: Side) -> Vec<Part> {
    let mut slots: Vec<(Range<usize>, Slot)> = SLOTS
        .iter()
        .filter_map(|(name, slot)| text.find(name).map(|at| (at..at + name.len(), *slot)))
        .collect();
    slots.sort_by_key(|(span, _)| span.start);
    let part = |whole: Range<usize>, (span, slot): &(Range<usize>, Slot)| Part {
        start: text[whole.start..span.start].to_owned(),
        slot: Some(*slot),
        end: text[span.end..whole.end].to_owned(),
    };
    match &slots[..] {
        [] if text.is_empty() => Vec::new(),
        [] => vec![Part {
            start: text.to_owned(),
            ..Part::default()
        }],
        [only] => vec![part(0..text.len(), only)],
        [first, second, ..] => {
            let between = &text[first.0.end..second.0.start];
            let at_space = match side {
                Side::Before => between.rfind(' ').map(|space| space + 1),
                Side::After => between.find(' '),
            };
            // With no space, the signs belong to the task: an emoji needs none.
            let without_space = if first.1 == Slot::Task {
                between.len()
            } else {
                0
            };
            let cut = first.0.end + at_space.unwrap_or(without_space);
            vec![part(0..cut, first), part(cut..text.len(), second)]
        }
    }
}
