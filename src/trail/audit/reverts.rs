//! Finds which commits each revert undoes.

use std::collections::HashMap;

use super::Entry;
use crate::message::wording;

const REVERT_NOTE: &str = "This reverts commit ";
/// The shortest id that git writes into a revert's message.
pub const MIN_ID_DIGITS: usize = 7;

/// For the position of each revert, the positions of the commits that it reverts.
type Reverts = HashMap<usize, Vec<usize>>;

/// The entries come newest first, so a revert comes before what it reverts.
pub fn find(entries: &[Entry]) -> Reverts {
    let mut reverts = reverts_by_id(entries);
    add_reverts_by_subject(entries, &mut reverts);
    reverts
}

fn reverts_by_id(entries: &[Entry]) -> Reverts {
    let mut reverts: Reverts = HashMap::new();
    // Each id that is still to come, with the revert that wants it, by the id's first digits.
    let mut wanted: HashMap<&str, Vec<(&str, usize)>> = HashMap::new();
    for (position, entry) in entries.iter().enumerate() {
        let own = entry.reverted_ids.iter().map(|id| (id, position));
        let mut newly_wanted: Vec<(&String, usize)> = own.collect();
        for (id, revert) in wanted.get(&entry.id[..MIN_ID_DIGITS]).into_iter().flatten() {
            if entry.id.starts_with(id) {
                reverts.entry(*revert).or_default().push(position);
                newly_wanted.extend(entry.merged_ids.iter().map(|id| (id, *revert)));
            }
        }
        for (id, revert) in newly_wanted {
            wanted
                .entry(&id[..MIN_ID_DIGITS])
                .or_default()
                .push((id, revert));
        }
    }
    reverts
}

/// A rebase changes the id that a revert names, and a forge may name none. The subject is still quoted.
fn add_reverts_by_subject(entries: &[Entry], reverts: &mut Reverts) {
    let mut wanted_subjects: HashMap<String, Vec<usize>> = HashMap::new();
    for (position, entry) in entries.iter().enumerate() {
        if let Some(revert) = wanted_subjects.get_mut(&entry.subject).and_then(Vec::pop) {
            reverts.insert(revert, vec![position]);
        }
        if let Some(subject) = wording::reverted_subject(&entry.subject)
            && !reverts.contains_key(&position)
        {
            wanted_subjects.entry(subject).or_default().push(position);
        }
    }
}

/// The ids in git's `This reverts commit` lines.
pub fn reverted_ids(message: &str) -> Vec<String> {
    let notes = message.lines().map(str::trim_start);
    notes
        .filter_map(|line| line.strip_prefix(REVERT_NOTE))
        .filter_map(|rest| rest.split(|c: char| !c.is_ascii_hexdigit()).next())
        .filter(|id| id.len() >= MIN_ID_DIGITS)
        .map(str::to_owned)
        .collect()
}
