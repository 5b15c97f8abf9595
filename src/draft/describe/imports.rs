//! Names the imports that come, go or give way to others.

use super::{Brief, Offers, placed};
use crate::change::listed;
use crate::draft::facts::Line;
use crate::draft::text::{distinct, list, quoted};

/// What an import brings in: the last name of each of its items, or else its quoted module.
fn names<'a>(line: &Line<'a>) -> Vec<&'a str> {
    let code = line
        .text
        .trim_start_matches('#')
        .split(['"', '\'', '#'])
        .next();
    let code = code.unwrap_or("").split("//").next().unwrap_or("");
    let items = code.split_once("import ").map_or(code, |(_, items)| items);
    let is_name = |word: &&str| {
        word.contains(char::is_alphabetic)
            && !listed(
                "from import type self use pub include require require_relative source export part",
                word,
            )
    };
    let last = |item: &'a str| {
        item.split(" as ")
            .next()?
            .rsplit(|mark| " {}()<>;:\\".contains(mark))
            .find(is_name)
    };
    let names: Vec<&str> = items.split(',').filter_map(last).collect();
    if names.is_empty() {
        quoted(line.text)
            .map(|(module, _)| module)
            .take(1)
            .collect()
    } else {
        names
    }
}

pub fn named(brief: &Brief, file: Option<&str>) -> Offers {
    let side = |lines: &[Line<'_>], is_wanted: fn(&Line) -> bool| -> Vec<String> {
        let imports = lines
            .iter()
            .filter(|line| line.is_import && brief.is_about(line.file.class) && is_wanted(line));
        distinct(imports.flat_map(names).map(str::to_owned))
    };
    let difference = |is_wanted| {
        let (new, old) = (
            side(&brief.facts.added, is_wanted),
            side(&brief.facts.deleted, is_wanted),
        );
        let only = |own: &[String], other: &[String]| -> Vec<String> {
            own.iter()
                .take(200)
                .filter(|name| !other.contains(name))
                .cloned()
                .collect()
        };
        (only(&new, &old), only(&old, &new))
    };
    let (exported, _) = difference(|line| line.text.starts_with("pub use "));
    let (new, old) = difference(|line| {
        !line.text.starts_with("package ") && !line.text.starts_with("namespace ")
    });
    match (exported.len(), new.len(), old.len()) {
        (1..=3, _, 0) => placed(format!("re-export {}", list(exported)), "from", file),
        (0, 1..=3, 0) => placed(format!("import {}", list(new)), "in", file),
        (0, 0, 1) => placed(format!("remove {} import", list(old)), "from", file),
        (0, 1, 1) => placed(
            format!("import {} instead of {}", list(new), list(old)),
            "in",
            file,
        ),
        _ => Vec::new(),
    }
}
