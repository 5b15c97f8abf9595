//! Takes the description from a changelog entry that the author wrote for this change.

use super::english::{clauses, imperative, lower_title, plain};
use super::{Brief, Offers};
use crate::change::outline::heading;
use crate::change::{Class, File, Hunk};

pub fn entry(brief: &Brief) -> Offers {
    let logs = brief
        .facts
        .files
        .iter()
        .filter(|file| file.class == Class::Changelog);
    let entries: Vec<_> = logs.flat_map(|file| new_entries(file)).collect();
    let [(section, text)] = &entries[..] else {
        return Vec::new();
    };
    let text = plain(text);
    // A label such as `parser:` comes before the sentence.
    let text = text
        .split_once(": ")
        .filter(|(label, _)| !label.contains(' '))
        .map_or(text.as_str(), |(_, rest)| rest);
    let orders = clauses(text)
        .into_iter()
        .filter_map(|clause| imperative(clause).or_else(|| under(section, clause)));
    if brief.is_about(Class::Changelog) {
        let notes = clauses(text)
            .into_iter()
            .map(|clause| format!("add changelog entry \"{clause}\""));
        return notes.chain(["add changelog entry".to_owned()]).collect();
    }
    orders.collect()
}

/// An entry with no verb of its own takes that of its section, unless it is a sentence.
fn under(section: &str, clause: &str) -> Option<String> {
    let verb = imperative(&format!("{} it", section.to_lowercase()))?;
    let is_sentence = [" now ", " no longer ", " is ", " are ", " can "]
        .iter()
        .any(|mark| clause.contains(mark));
    let (first, rest) = clause.split_once(' ')?;
    (!is_sentence).then(|| {
        format!(
            "{} {} {rest}",
            verb.split(' ').next().unwrap_or(""),
            lower_title(first)
        )
    })
}

/// Each added entry with the heading above it.
fn new_entries(file: &File) -> Vec<(&str, String)> {
    let mut entries: Vec<(&str, String)> = Vec::new();
    let is_fragment = file.path.starts_with(".changeset/") || file.path.starts_with("changelog.d/");
    let is_sample = |hunk: &Hunk| hunk.in_block || hunk.lines().any(|line| line.starts_with("```"));
    let is_new =
        |hunk: &&Hunk| !is_sample(hunk) && hunk.deleted.iter().all(|line| bullet(line).is_none());
    for hunk in file.hunks.iter().filter(is_new) {
        let mut section = heading(&hunk.context).map_or("", |(_, title)| title);
        let mut is_open = false;
        for line in &hunk.added {
            let starts_fragment = is_fragment && !is_open && line.starts_with(char::is_alphabetic);
            if let Some((_, title)) = heading(line) {
                (section, is_open) = (title, false);
            } else if let Some(text) = bullet(line).or(starts_fragment.then_some(line)) {
                entries.push((section, text.to_owned()));
                is_open = true;
            } else if let Some((_, text)) = entries.last_mut().filter(|_| is_open) {
                *text = format!("{text} {}", line.trim());
            }
        }
    }
    entries
}

fn bullet(line: &str) -> Option<&str> {
    line.trim_start()
        .strip_prefix(['-', '*', '+'])?
        .strip_prefix(' ')
}
