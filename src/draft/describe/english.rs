//! Just enough grammar to turn an author's sentence into an imperative.

use crate::change::listed;

const VERBS: &str = "abort accept add adjust allow append apply assign attach avoid await bail bind block build bump \
    bypass cache calculate call cancel capture catch change check clamp clean clear clone close collapse collect \
    compare compile compute configure consider convert copy correct count create decode deduplicate default defer delete \
    deny deprecate derive detect disable disallow discard display document download drop emit enable encode enforce \
    ensure escape evaluate exclude execute exit expand export expose extend extract fail fall fetch filter find fix \
    flush follow force format forward generate get guard handle hide hoist honor honour hydrate ignore implement \
    import improve include infer inherit initialize inject inline insert install introduce invalidate invoke keep \
    leave limit list load log make map mark match merge migrate mount move normalize notify omit open optimize \
    output override overwrite parse pass patch persist pick populate prefer prepend preserve prevent print process \
    propagate provide publish raise read recognize recover redirect reduce refresh refuse register reject reload \
    remove rename render replace report require reset resolve respect restore retain retry return reuse rewrite \
    run sanitize save select send serialize set show simplify skip sort split start stop store strip support \
    suppress swallow sync throw tolerate track transform treat trigger trim truncate try unmount unwrap update \
    upgrade upload use validate verify wait warn wrap write";

/// Words that leave a phrase hanging when they end it.
const LINKS: &str = "a an the to of in on for with and or but if when that which is are as by from so not no e.g i.e";

pub fn is_verb(word: &str) -> bool {
    listed(VERBS, word)
}

/// The verb of which a word is the third person, as `applies` is of `apply`.
pub fn from_third_person(word: &str) -> Option<String> {
    [("ies", "y"), ("es", ""), ("s", "")]
        .iter()
        .find_map(|(end, base)| {
            Some(word.strip_suffix(end)?.to_owned() + base).filter(|verb| is_verb(verb))
        })
}

fn from_past(word: &str) -> Option<String> {
    let stem = word.strip_suffix("ed")?;
    let undoubled = &stem[..stem.floor_char_boundary(stem.len().saturating_sub(1))];
    [
        stem.to_owned(),
        format!("{stem}e"),
        undoubled.to_owned(),
        format!("{undoubled}y"),
    ]
    .into_iter()
    .find(|verb| is_verb(verb))
}

pub fn third_person(verb: &str) -> String {
    match verb {
        "be" => "is".to_owned(),
        "have" => "has".to_owned(),
        "not" => "does not".to_owned(),
        _ if ["s", "sh", "ch", "x", "o"]
            .iter()
            .any(|end| verb.ends_with(end)) =>
        {
            format!("{verb}es")
        }
        _ if verb.ends_with('y') && !verb.ends_with("ay") && !verb.ends_with("oy") => {
            format!("{}ies", &verb[..verb.len() - 1])
        }
        _ => format!("{verb}s"),
    }
}

/// A phrase that starts with a known verb, in any tense, as an order.
pub fn imperative(phrase: &str) -> Option<String> {
    let (first, rest) = phrase.split_once(' ')?;
    let (first, second) = (first.to_lowercase(), rest.split(' ').next().unwrap_or(""));
    let negated = match (first.as_str(), second) {
        ("don't" | "doesn't" | "dont" | "not" | "never", _) => Some(rest),
        ("do" | "does", "not") => rest.strip_prefix("not "),
        _ => None,
    };
    if let Some(rest) = negated {
        return Some(format!(
            "do not {}",
            imperative(rest).unwrap_or_else(|| rest.to_owned())
        ))
        .filter(|_| !rest.starts_with("be "));
    }
    if listed("only always also correctly properly", &first) {
        return imperative(rest).map(|order| format!("{first} {order}"));
    }
    // In `updates are batched`, the first word is a noun.
    let is_noun = listed(
        "is are was should must can will may of has have does do",
        second,
    );
    let verb = Some(first.clone())
        .filter(|word| is_verb(word))
        .or_else(|| from_third_person(&first))
        .or_else(|| from_past(&first));
    verb.filter(|_| !is_noun)
        .map(|verb| format!("{verb} {rest}"))
}

/// A text's first sentence, then its ever shorter starts that are whole clauses.
pub fn clauses(text: &str) -> Vec<&str> {
    let end = [". ", "; ", " (", ": ", " - ", " — ", " http"]
        .iter()
        .filter_map(|mark| text.find(mark))
        .min();
    let sentence = text[..end.unwrap_or(text.len())].trim_end_matches(['.', ' ']);
    let reasons = [
        ", ",
        " so ",
        " because ",
        " since ",
        " to avoid ",
        " to prevent ",
        " instead of ",
        " which ",
        " rather than ",
        " e.g",
        " even ",
    ];
    let mut cuts: Vec<usize> = reasons
        .iter()
        .filter_map(|mark| sentence.find(mark))
        .chain([sentence.len()])
        .collect();
    cuts.sort_unstable_by(|a, b| b.cmp(a));
    cuts.into_iter()
        .map(|cut| &sentence[..cut])
        .filter(|clause| is_whole(clause))
        .collect()
}

fn is_whole(clause: &str) -> bool {
    let is_paired = |open, close| clause.matches(open).count() == clause.matches(close).count();
    clause
        .rsplit_once(' ')
        .is_some_and(|(_, last)| !listed(LINKS, last))
        && is_paired('(', ')')
        && ['`', '"']
            .iter()
            .all(|quote| clause.matches(*quote).count().is_multiple_of(2))
}

/// A sentence, and then the same without its articles if it is likely to be too long for a subject.
pub fn also_terse(sentence: String) -> Vec<String> {
    let terse = sentence
        .split(' ')
        .filter(|word| !listed("a an the", word))
        .collect::<Vec<_>>()
        .join(" ");
    if sentence.len() > 45 {
        vec![sentence, terse]
    } else {
        vec![sentence]
    }
}

/// A title as part of a sentence: its capitalised words are lowered, and names such as `API` or `GitHub` kept.
pub fn lower_title(title: &str) -> String {
    let lower = |word: &str| {
        if word.chars().skip(1).any(char::is_uppercase) {
            word.to_owned()
        } else {
            word.to_lowercase()
        }
    };
    title
        .split_whitespace()
        .map(lower)
        .collect::<Vec<_>>()
        .join(" ")
}

/// Markdown without its links, emphasis and pictures.
pub fn plain(markdown: &str) -> String {
    let mut text = markdown.to_owned();
    for (open, close) in [("](", ")"), ("{#", "}"), ("<a ", ">"), ("</", ">")] {
        while let Some((start, length)) = text
            .find(open)
            .and_then(|start| Some((start, text[start..].find(close)?)))
        {
            text.replace_range(start..=start + length, "");
        }
    }
    let is_kept = |character: &char| {
        !"[]*".contains(*character) && (character.is_ascii() || character.is_alphanumeric())
    };
    text.chars()
        .filter(is_kept)
        .collect::<String>()
        .trim()
        .to_owned()
}

pub fn plural(noun: &str, count: usize) -> String {
    if count == 1 {
        noun.to_owned()
    } else {
        format!("{noun}s")
    }
}
