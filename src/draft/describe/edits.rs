//! Describes changes that reword lines: a typo, a rename, a new value, a word put in or taken out.

use super::english::plural;
use super::{Brief, Offers, files, placed, settings};
use crate::change::outline::heading;
use crate::change::{Class, File, Hunk, listed};
use crate::draft::facts::{Declaration, Line, Swap, is_respelling};
use crate::draft::text::{
    compare_versions, distinct, is_identifier, is_word_char, quoted, setting, short_list, sole,
    tokens, unquote, versions, words,
};

pub fn typo(brief: &Brief) -> Offers {
    let swaps = &brief.facts.swaps.found;
    let is_in_remark =
        |swap: &Swap| swap.line.trim_start().starts_with("# ") && is_respelling(swap.old, swap.new);
    if !(brief.facts.is_typo() || brief.facts.swaps.are_all() && swaps.iter().all(is_in_remark)) {
        return Vec::new();
    }
    let verb = if brief.meaning == "fix" {
        "correct"
    } else {
        "fix"
    };
    let file = sole(swaps.iter().map(|swap| files::label(swap.file)));
    let mut offers = placed(
        format!(
            "{verb} {}",
            plural("typo", distinct(swaps.iter().map(|swap| swap.old)).len())
        ),
        "in",
        file,
    );
    offers.extend(
        sole(swaps.iter().map(|swap| swap.new))
            .map(|word| format!("correct the spelling of \"{word}\"")),
    );
    offers
}

/// A name that is declared under another, with most changed lines following suit.
pub fn rename(brief: &Brief) -> Offers {
    let swaps = &brief.facts.swaps;
    let is_among =
        |name, symbols: &[Declaration]| symbols.iter().any(|found| found.symbol.name == name);
    let is_bound = |line, name| {
        tokens(line)
            .zip(tokens(line).skip(1))
            .any(|(keyword, next)| next == name && listed("let const var val mut", keyword))
    };
    let renames = swaps.found.iter().take(500).filter(|swap| {
        let is_symbol = is_among(swap.old, &brief.facts.removed_symbols)
            && is_among(swap.new, &brief.facts.new_symbols);
        is_symbol
            || (is_bound(swap.line, swap.new)
                && brief
                    .added
                    .iter()
                    .all(|line| !tokens(line.text).any(|token| token == swap.old)))
    });
    let pairs = distinct(renames.take(20).map(|swap| (swap.old, swap.new)));
    let Some((old, new)) = pairs.first().filter(|_| pairs.len() <= 2) else {
        return Vec::new();
    };
    let explained = swaps
        .found
        .iter()
        .filter(|swap| pairs.contains(&(swap.old, swap.new)))
        .count();
    if 10 * explained < 6 * (swaps.found.len() + swaps.other_lines / 2) {
        return Vec::new();
    }
    placed(
        format!("rename {old} to {new}"),
        "in",
        brief
            .place()
            .filter(|_| !is_among(new, &brief.facts.new_symbols)),
    )
}

/// A line whose start and end stay, around `old` that becomes `new`.
#[derive(Clone, Copy)]
struct Edit<'a> {
    file: &'a File,
    hunk: &'a Hunk,
    line: &'a str,
    start: &'a str,
    old: &'a str,
    new: &'a str,
    end: &'a str,
}

impl<'a> Edit<'a> {
    /// The smallest edit that cuts through no word or operator.
    fn between(file: &'a File, hunk: &'a Hunk, before: &'a str, line: &'a str) -> Self {
        let (before, line) = (before.trim(), line.trim());
        let shared =
            |a: &mut dyn Iterator<Item = &'a str>, b: &mut dyn Iterator<Item = &'a str>| -> usize {
                a.zip(b)
                    .take_while(|(a, b)| a == b)
                    .map(|(piece, _)| piece.len())
                    .sum()
            };
        let start = shared(
            &mut pieces(before).into_iter(),
            &mut pieces(line).into_iter(),
        );
        let end = shared(
            &mut pieces(&before[start..]).into_iter().rev(),
            &mut pieces(&line[start..]).into_iter().rev(),
        );
        let middle = |text: &'a str| text[start..text.len() - end].trim_matches([' ', ',', ';']);
        Self {
            file,
            hunk,
            line,
            start: &line[..start],
            old: middle(before),
            new: middle(line),
            end: &line[line.len() - end..],
        }
    }

    fn is_in_string(&self) -> bool {
        ['"', '\'']
            .iter()
            .any(|quote| self.start.matches(*quote).count() % 2 == 1 && self.end.contains(*quote))
    }

    fn word_before(&self) -> Option<&'a str> {
        tokens(self.start)
            .filter(|token| is_identifier(token))
            .last()
    }

    /// The function among whose arguments the edit lies.
    fn call(&self) -> Option<&'a str> {
        let mut depth = 0;
        let open = self.start.rfind(|character| {
            depth += i32::from(")]}".contains(character)) - i32::from("([{".contains(character));
            depth < 0
        })?;
        let (head, bracket) = self.start.split_at(open);
        tokens(head)
            .last()
            .filter(|name| bracket.starts_with('(') && head.ends_with(name) && is_identifier(name))
    }
}

/// A text cut into words, runs of operators, and single other characters. `dry-run` and `1.2` are one word.
fn pieces(text: &str) -> Vec<&str> {
    let kind = |at: usize, character: char| {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        let joins = match character {
            '-' => {
                after.starts_with(|next: char| next.is_alphabetic() || next == '-')
                    || before.ends_with(is_word_char) && after.starts_with(is_word_char)
            }
            '.' => before.ends_with(char::is_numeric) && after.starts_with(char::is_numeric),
            _ => is_word_char(character),
        };
        if joins {
            Some(true)
        } else {
            "<>=!&|+-*/".contains(character).then_some(false)
        }
    };
    let kinds: Vec<_> = text
        .char_indices()
        .map(|(at, character)| (at, at + character.len_utf8(), kind(at, character)))
        .collect();
    kinds
        .chunk_by(|a, b| a.2.is_some() && a.2 == b.2)
        .map(|run| &text[run[0].0..run[run.len() - 1].1])
        .collect()
}

/// The edit that accounts for at least half of the changed lines.
fn leading_edit<'a>(brief: &Brief<'a>) -> Option<Edit<'a>> {
    let hunks = || {
        brief
            .focus
            .iter()
            .flat_map(|file| file.hunks.iter().map(move |hunk| (*file, hunk)))
    };
    let is_wanted = |(_, hunk): &(&File, &Hunk)| {
        brief.lines().next().is_none() || brief.lines().any(|line| std::ptr::eq(line.hunk, *hunk))
    };
    let hunks: Vec<_> = hunks().take(60).filter(is_wanted).collect();
    let paired = hunks
        .iter()
        .filter(|(_, hunk)| hunk.added.len() == hunk.deleted.len());
    let edits = paired.flat_map(|(file, hunk)| {
        hunk.deleted
            .iter()
            .zip(&hunk.added)
            .map(|(old, new)| Edit::between(file, hunk, old, new))
    });
    let edits: Vec<Edit> = edits
        .take(100)
        .filter(|edit| edit.old != edit.new)
        .collect();
    let uses = |edit: &Edit| {
        edits
            .iter()
            .filter(|other| (other.old, other.new) == (edit.old, edit.new))
            .count()
    };
    let lines: usize = hunks
        .iter()
        .map(|(_, hunk)| hunk.added.len().max(hunk.deleted.len()))
        .sum();
    edits
        .iter()
        .rev()
        .copied()
        .max_by_key(uses)
        .filter(|edit| 2 * uses(edit) >= lines.min(120) + usize::from(lines > 3))
}

/// Whether a part of a line is short and whole enough to stand in a sentence.
pub fn is_quotable(text: &str) -> bool {
    let is_random = |word: &str| {
        word.len() >= 7
            && word.contains(char::is_numeric)
            && word.contains(char::is_alphabetic)
            && versions(word).next().is_none()
    };
    let is_name = |character| is_word_char(character) || " .-/@:$#".contains(character);
    let is_operator = (1..=3).contains(&text.len())
        && text
            .chars()
            .all(|character| "<>=!&|+-*/".contains(character));
    let is_phrase = text.len() <= 30
        && text.split(' ').count() <= 3
        && text.chars().all(is_name)
        && text.ends_with(char::is_alphanumeric);
    is_operator || (is_phrase && !text.split([' ', '-']).any(is_random))
}

pub fn reworded(brief: &Brief) -> Offers {
    let Some(edit) = leading_edit(brief) else {
        return Vec::new();
    };
    let code = brief.added.iter().find(|line| line.text == edit.line);
    let is_value = code.is_none() || edit.is_in_string() || !is_identifier(edit.new);
    if (is_value && settings::is_sensitive(edit.start)) || edit.file.class == Class::Changelog {
        return Vec::new();
    }
    if edit.line.to_lowercase().contains("copyright")
        && [edit.old, edit.new]
            .iter()
            .all(|years| !years.contains(char::is_alphabetic))
    {
        return vec!["update copyright year".to_owned()];
    }
    let is_address = edit
        .start
        .rsplit([' ', '"', '\'', '('])
        .next()
        .is_some_and(|word| word.contains("://"));
    let phrase = match code {
        _ if is_address && edit.file.class != Class::Doc => Some("update URL".to_owned()),
        _ if is_address || heading(edit.line).is_some() => None,
        Some(line) if !edit.is_in_string() => in_code(&edit, line),
        _ => in_text(&edit),
    };
    phrase
        .map(|phrase| placed(phrase, "in", brief.place()))
        .unwrap_or_default()
}

fn in_code(edit: &Edit, line: &Line) -> Option<String> {
    let Edit { old, new, .. } = *edit;
    let declared = line.declares.map(|symbol| symbol.name);
    let is_literal = |text: &str| {
        text.starts_with(char::is_numeric) || listed("true false", &text.to_lowercase())
    };
    let is_assigned = edit.start.trim_end().ends_with(['=', ':'])
        && !["==", "!=", "<=", ">=", "+=", "-="]
            .iter()
            .any(|operator| edit.start.trim_end().ends_with(operator));
    let target = || {
        tokens(edit.start.split([':', '=']).next()?)
            .filter(|token| is_identifier(token))
            .last()
    };
    let item = quoted(new)
        .next()
        .filter(|(text, rest)| rest.is_empty() && text.len() + 2 == new.len() && is_quotable(text));
    Some(match (old, new) {
        ("" | "private" | "internal" | "protected" | "pub(crate)", "pub" | "public") => {
            format!("make {} public", declared?)
        }
        ("(crate)" | "(super)", "") if edit.start == "pub" => format!("make {} public", declared?),
        ("pub", "") | (_, "private") => format!("make {} private", declared?),
        ("", "export") => format!("export {}", declared?),
        ("export", "") => format!("stop exporting {}", declared?),
        ("", "async") => format!("make {} async", declared?),
        ("", "await") => format!(
            "await {}",
            edit.end
                .split('(')
                .next()
                .filter(|name| is_quotable(name.trim()))?
        ),
        ("" | "!", "?") if edit.end.starts_with('.') => {
            format!("handle missing {}", edit.word_before()?)
        }
        _ if declared.is_some() && edit.call() == declared => return None,
        ("", _) if let Some((text, _)) = item.filter(|_| edit.call().is_none()) => {
            format!("add {text} to {}", target()?)
        }
        ("", _) if let Some((name, _)) = setting(new).filter(|(name, _)| is_identifier(name)) => {
            format!("pass {name} to {}", edit.call()?)
        }
        ("", _) if is_identifier(new) && !is_literal(new) => {
            format!("pass {new} to {}", edit.call()?)
        }
        (_, "") if is_identifier(old) && !is_literal(old) => {
            format!("stop passing {old} to {}", edit.call()?)
        }
        _ if !is_quotable(old) || !is_quotable(new) || old.contains(' ') || new.contains(' ') => {
            return None;
        }
        _ if is_literal(new) && is_assigned && edit.end.len() <= 1 && edit.call().is_none() => {
            settings::assignment(target()?, Some(old), new)
        }
        _ => format!(
            "use {} instead of {}",
            new.trim_start_matches('$'),
            old.trim_start_matches('$')
        ),
    })
}

fn in_text(edit: &Edit) -> Option<String> {
    let Edit { old, new, .. } = *edit;
    let is_doc = edit.file.class == Class::Doc;
    let is_settings = !is_doc
        && edit.file.class != Class::Src
        && setting(edit.line).is_some_and(|(key, value)| value == new || key == new);
    let is_technical = |text: &str| {
        text.contains(['_', '-', '.'])
            || words(text).count() > 1 && !text.contains(' ')
            || edit.hunk.in_block
            || edit.start.matches('`').count() % 2 == 1
    };
    let list_key = setting(edit.line)
        .filter(|(_, value)| !is_doc && value.contains(['[', ',']))
        .map(|(key, _)| key);
    let is_version = versions(old).next().and(versions(new).next()).is_some()
        && compare_versions(old, new).is_some();
    match (is_quotable(old), is_quotable(new)) {
        _ if is_settings => None,
        _ if let Some(key) = list_key
            && old.is_empty()
            && is_quotable(unquote(new)) =>
        {
            Some(format!("add {} to {key}", unquote(new)))
        }
        _ if let Some(key) = list_key
            && new.is_empty()
            && is_quotable(unquote(old)) =>
        {
            Some(format!("remove {} from {key}", unquote(old)))
        }
        (true, true)
            if is_respelling(old, new)
                && edit.line.matches(' ').count() > 2
                && !is_technical(new) =>
        {
            Some(format!("correct the spelling of \"{new}\""))
        }
        (true, true) if is_version && !is_doc && edit.start.trim_end() == edit.word_before()? => {
            Some(format!("update {} to {new}", edit.start.trim_end()))
        }
        (true, true) if is_version && edit.start.to_lowercase().contains("version") => {
            Some(format!("update version to {new}"))
        }
        (true, true) if is_technical(old) && is_technical(new) && !new.contains(' ') => {
            Some(format!("replace {old} with {new}"))
        }
        (true, true) if !is_doc => Some(format!("replace \"{old}\" with \"{new}\"")),
        (true, true)
            if !new.starts_with(old) && !old.starts_with(new) && old.len() + new.len() > 8 =>
        {
            Some(format!("replace \"{old}\" with \"{new}\""))
        }
        (true, _) if new.is_empty() && edit.start.trim_end().ends_with(&format!(" {old}")) => {
            Some("remove repeated word".to_owned())
        }
        (true, _) if new.is_empty() && is_technical(old) && old.len() > 2 => {
            Some(format!("drop {old}"))
        }
        (_, true) if old.is_empty() && is_technical(new) && new.len() > 2 => {
            Some(format!("{} {new}", if is_doc { "mention" } else { "use" }))
        }
        _ => None,
    }
}

/// A line's text outside its strings.
fn skeleton(line: &Line) -> String {
    line.text
        .split(['"', '\'', '`'])
        .step_by(2)
        .flat_map(tokens)
        .filter(|token| is_identifier(token))
        .collect()
}

/// Changes to nothing but strings: names that join or leave a list, or a message in other words.
pub fn strings(brief: &Brief) -> Offers {
    let (added, deleted) = (&brief.added, &brief.deleted);
    let code = |lines: &[Line]| lines.iter().map(skeleton).collect::<String>();
    if added.len() + deleted.len() > 40
        || brief.lines().any(|line| {
            settings::is_sensitive(&skeleton(line)) || settings::is_sensitive(line.within.parent)
        })
    {
        return Vec::new();
    }
    let literals = |lines: &[Line<'_>]| -> Vec<String> {
        distinct(
            lines
                .iter()
                .flat_map(|line| quoted(line.text))
                .map(|(text, _)| text.to_owned()),
        )
    };
    let (mut new, mut old) = (literals(added), literals(deleted));
    let shared: Vec<String> = new
        .iter()
        .filter(|text| old.contains(text))
        .cloned()
        .collect();
    new.retain(|text| !shared.contains(text));
    old.retain(|text| !shared.contains(text));
    let is_listing = |line: &Line| {
        line.within.function.is_none() && line.declares.is_none()
            || line.text.starts_with(['"', '\''])
    };
    // A name that is on both sides of the change, if only in an import or another file, has moved.
    let is_moved = |text: &String| {
        let files = || {
            brief
                .facts
                .files
                .iter()
                .filter(|file| brief.is_about(file.class))
        };
        let has = |line: &str| {
            quoted(line).any(|(other, _)| other == text) || tokens(line).any(|token| token == text)
        };
        files().flat_map(|file| file.added_lines()).any(has)
            && files().flat_map(|file| file.deleted_lines()).any(has)
    };
    let are_names = |texts: &[String]| {
        texts
            .iter()
            .all(|text| is_quotable(text) && !text.contains(' ') && !is_moved(text))
            && (code(added) == code(deleted) || brief.lines().all(is_listing))
    };
    let are_sentences = |texts: &[String]| {
        texts
            .iter()
            .any(|text| text.split(' ').filter(|word| is_identifier(word)).count() >= 3)
    };
    match (&new[..], &old[..]) {
        ([_, ..], []) if are_names(&new) => {
            placed(format!("add {}", short_list(&new)), "to", brief.place())
        }
        ([], [_, ..]) if are_names(&old) => placed(
            format!("remove {}", short_list(&old)),
            "from",
            brief.place(),
        ),
        _ if are_sentences(&new)
            && are_sentences(&old)
            && code(added) == code(deleted)
            && !brief.is_about(Class::Test) =>
        {
            placed("reword message".to_owned(), "in", brief.place())
        }
        _ => Vec::new(),
    }
}

/// The same lines in another order.
pub fn reordered(brief: &Brief) -> Offers {
    fn sorted<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        let mut lines: Vec<&str> = lines
            .map(|line| line.trim_end().trim_end_matches(','))
            .filter(|line| !line.is_empty())
            .collect();
        lines.sort_unstable();
        lines
    }
    let is_shuffled = |file: &&File| {
        file.whole
            && file.added > 0
            && !file.reformatted
            && sorted(file.added_lines()) == sorted(file.deleted_lines())
    };
    if brief.focus.is_empty() || !brief.focus.iter().all(is_shuffled) {
        return Vec::new();
    }
    let what = match brief.lines().next() {
        Some(_) => "code",
        None if brief.facts.added.iter().any(|line| line.is_import) => "imports",
        None => "entries",
    };
    placed(format!("reorder {what}"), "in", brief.place())
}
