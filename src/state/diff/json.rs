//! Two JSON states, compared key by key. Only the parts that differ are ever parsed.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::message::snapshot::compact;

/// One value that was added, removed or changed. The values are compact JSON.
#[derive(Serialize)]
pub struct KeyChange<'a> {
    /// Such as `tasks[2].status`.
    #[serde(rename = "key")]
    pub path: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old: Option<&'a RawValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<&'a RawValue>,
}

type Visitor<'a> = dyn FnMut(KeyChange) -> Result<()> + 'a;

pub fn each_change(old: &str, new: &str, visit: &mut Visitor) -> Result<()> {
    let old = compact::whole(old)?;
    let new = compact::whole(new)?;
    compare("", Some(&old), Some(&new), visit)
}

fn compare(
    path: &str,
    old: Option<&RawValue>,
    new: Option<&RawValue>,
    visit: &mut Visitor,
) -> Result<()> {
    match (old.map(RawValue::get), new.map(RawValue::get)) {
        (a, b) if a == b => Ok(()),
        (Some(a), Some(b)) if a.starts_with('{') && b.starts_with('{') => {
            compare_objects(path, a, b, visit)
        }
        (Some(a), Some(b)) if a.starts_with('[') && b.starts_with('[') => {
            compare_arrays(path, a, b, visit)
        }
        _ => visit(KeyChange { path, old, new }),
    }
}

fn compare_objects(path: &str, old: &str, new: &str, visit: &mut Visitor) -> Result<()> {
    let old: BTreeMap<String, &RawValue> = serde_json::from_str(old)?;
    let new: BTreeMap<String, &RawValue> = serde_json::from_str(new)?;
    for key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        let is_plain =
            !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
        let path = match (is_plain, path) {
            (true, "") => key.clone(),
            (true, _) => format!("{path}.{key}"),
            (false, _) => format!("{path}[{}]", serde_json::to_string(key)?),
        };
        compare(&path, old.get(key).copied(), new.get(key).copied(), visit)?;
    }
    Ok(())
}

fn compare_arrays(path: &str, old: &str, new: &str, visit: &mut Visitor) -> Result<()> {
    let mut old: Vec<&RawValue> = serde_json::from_str(old)?;
    let mut new: Vec<&RawValue> = serde_json::from_str(new)?;
    // Without the items that both end in, one insertion does not show as a change to all that follow it.
    while let (Some(a), Some(b)) = (old.last(), new.last())
        && a.get() == b.get()
    {
        old.pop();
        new.pop();
    }
    for index in 0..old.len().max(new.len()) {
        let (a, b) = (old.get(index).copied(), new.get(index).copied());
        compare(&format!("{path}[{index}]"), a, b, visit)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changes(old: &str, new: &str) -> Vec<String> {
        let mut lines = Vec::new();
        each_change(old, new, &mut |change| {
            let [old, new] = [change.old, change.new].map(|side| side.map_or("-", RawValue::get));
            lines.push(format!("{} {old} {new}", change.path));
            Ok(())
        })
        .unwrap();
        lines
    }

    #[test]
    fn a_change_is_named_by_its_path() {
        assert_eq!(
            changes(
                r#"{"a": {"b": [1, 2]}, "hash": "x", "x.y": null}"#,
                r#"{"a": {"b": [1, 3]}, "hash": "y"}"#
            ),
            ["a.b[1] 2 3", r#"hash "x" "y""#, r#"["x.y"] null -"#]
        );
    }

    #[test]
    fn an_inserted_item_is_one_change() {
        assert_eq!(
            changes(r#"{"a":[1,2,3]}"#, r#"{"a":[1,9,2,3]}"#),
            ["a[1] - 9"]
        );
    }

    #[test]
    fn spacing_and_the_spelling_of_a_number_are_no_change() {
        assert!(changes(r#"{ "a": 1.0 }"#, r#"{"a":1}"#).is_empty());
    }
}
