//! Just enough grammar to turn an author's sentence into an imperative.

use super::verbs;
use crate::draft::vocabulary::is_in_sorted;

/// Words that leave a phrase hanging when they end it.
#[rustfmt::skip]
const LINKS: &[&str] = &[
    "a", "an", "the", "to", "of", "in", "on", "for", "with", "and", "or", "but", "if", "when",
    "that", "which", "is", "are", "as", "by", "from", "so", "not", "no", "e.g", "i.e", "we", "only",
    "at", "into", "than",
];
const AUXILIARIES: &[&str] = &[
    "is", "are", "was", "should", "must", "can", "cannot", "will", "may", "has", "have", "does",
    "doesn't", "doesnt",
];
/// Third persons that are more often plural nouns.
#[rustfmt::skip]
const PLURALS: &[&str] = &[
    "imports", "exports", "updates", "changes", "lists", "maps", "logs", "blocks", "filters",
    "builds", "outputs", "limits", "defaults", "calls", "routes", "records", "streams", "scopes",
    "formats", "releases", "overrides", "retries", "uploads", "downloads", "counts", "batches",
    "patches", "checks", "quotes", "bounds", "locks", "fallbacks", "queues", "mounts", "writes",
];
const ADVERBS: &[&str] = &[
    "only",
    "always",
    "also",
    "correctly",
    "properly",
    "gracefully",
    "automatically",
    "explicitly",
];
/// Where a sentence can be cut and still say the same, with less detail.
#[rustfmt::skip]
const CLAUSE_STARTS: &[&str] = &[
    ", ", " so ", " because ", " since ", " to avoid ", " to prevent ", " to ensure ",
    " instead of ", " which ", " rather than ", " e.g", " even ", " and ", " but ", " while ",
];

/// Words that lose their capitals in the name of a test or a branch.
#[rustfmt::skip]
const ACRONYMS: &[&str] = &[
    "API", "CI", "CLI", "CORS", "CPU", "CRLF", "CSS", "CSV", "DNS", "HTML", "HTTP", "HTTPS", "ID",
    "IDE", "IP", "JSON", "JWT", "LLM", "MCP", "OAuth", "PDF", "README", "SDK", "SQL", "SSE", "SSH",
    "SSL", "SSO", "SSR", "SVG", "TLS", "TOML", "TTL", "TTY", "UI", "URL", "UUID", "XML", "YAML",
    "AI", "AWS", "CA", "Android", "Docker", "iOS", "Kubernetes", "Linux", "MySQL", "OIDC", "OS",
    "PostgreSQL", "PowerShell", "RPC", "SAML", "SMTP", "SQLite", "TCP", "URI", "WSL", "XSS",
    "GitHub", "GitLab", "GraphQL", "JavaScript", "macOS", "OpenAI", "OpenAPI", "SSRF",
    "TypeScript", "UTF", "WebSocket",
];

/// `open AI api key` becomes `OpenAI API key`.
pub fn with_capitals(text: &str) -> String {
    let known = |word: &str| {
        ACRONYMS
            .iter()
            .copied()
            .find(|name| name.eq_ignore_ascii_case(word))
    };
    let mut words: Vec<&str> = Vec::new();
    for word in text.split(' ') {
        let joined = words
            .last()
            .and_then(|last| known(&format!("{last}{word}")));
        if joined.is_some() {
            words.pop();
        }
        words.push(joined.or(known(word)).unwrap_or(word));
    }
    words.join(" ")
}

pub fn is_sure_verb(word: &str) -> bool {
    /// `size` and `prize` are shorter than any verb with such an ending.
    const MIN_LETTERS: usize = 8;
    let has_verb_ending =
        word.len() >= MIN_LETTERS && word.ends_with("ize") && !word.ends_with("size");
    has_verb_ending || is_in_sorted(verbs::SURE, word)
}

/// Whether a word joins others, as `for` or `when` does.
pub fn is_link(word: &str) -> bool {
    LINKS.contains(&word)
}

pub fn is_verb(word: &str) -> bool {
    is_sure_verb(word) || is_in_sorted(verbs::ALSO_NOUNS, word)
}

pub fn is_auxiliary(word: &str) -> bool {
    AUXILIARIES.contains(&word)
}

/// Whether a word makes a clause of the words around it, as `keeps` or `is` does.
pub fn is_conjugated(word: &str) -> bool {
    is_auxiliary(word) || (from_third_person(word).is_some() && !PLURALS.contains(&word))
}

/// The verb of which a word is the third person, as `applies` is of `apply`.
pub fn from_third_person(word: &str) -> Option<String> {
    let endings = [("ies", "y"), ("s", ""), ("es", "")].into_iter();
    let mut bases =
        endings.filter_map(|(end, base)| Some(word.strip_suffix(end)?.to_owned() + base));
    bases.find(|verb| is_verb(verb))
}

fn from_past(word: &str) -> Option<String> {
    let stem = word.strip_suffix("ed")?;
    let undoubled = &stem[..stem.floor_char_boundary(stem.len().saturating_sub(1))];
    let bases = [
        stem.to_owned(),
        format!("{stem}e"),
        undoubled.to_owned(),
        format!("{undoubled}y"),
    ];
    bases.into_iter().find(|verb| is_verb(verb))
}

pub fn third_person(verb: &str) -> String {
    let takes_es = ["s", "sh", "ch", "x", "o"]
        .iter()
        .any(|end| verb.ends_with(end));
    match verb.strip_suffix('y') {
        _ if verb == "be" => "is".to_owned(),
        _ if verb == "have" => "has".to_owned(),
        Some(stem) if !stem.ends_with(['a', 'e', 'o']) => format!("{stem}ies"),
        _ if takes_es => format!("{verb}es"),
        _ => format!("{verb}s"),
    }
}

/// A phrase that starts with a known verb, in any tense, as an order.
pub fn to_imperative(phrase: &str) -> Option<String> {
    let (first, rest) = phrase.split_once(' ')?;
    let first = first.to_lowercase();
    let second = rest.split(' ').next().unwrap_or_default();
    let negated = match first.as_str() {
        "don't" | "doesn't" | "dont" | "doesnt" | "not" | "never" => Some(rest),
        "do" | "does" => rest.strip_prefix("not "),
        _ => None,
    };
    if let Some(rest) = negated {
        let order = to_imperative(rest).unwrap_or_else(|| with_bare_verb(rest));
        // `not a valid file` and `not be empty` say how things are.
        let opening = rest.split(' ').next().unwrap_or_default();
        let is_state = opening == "be" || is_link(opening);
        return (!is_state).then(|| format!("do not {order}"));
    }
    if ADVERBS.contains(&first.as_str()) {
        return to_imperative(rest).map(|order| format!("{first} {order}"));
    }
    // In `updates are batched`, the first word is a noun.
    let is_subject = first.ends_with('s') && ["fail", "crash", "hang"].contains(&second);
    if is_auxiliary(second) || second == "of" || is_subject {
        return None;
    }
    let verb = match first.as_str() {
        "fallback" if second == "to" => "fall back".to_owned(),
        "fallback" => return None,
        _ if is_verb(&first) => first,
        _ => from_third_person(&first).or_else(|| from_past(&first))?,
    };
    Some(format!("{verb} {}", with_joined_verb(rest, phrase)))
}

/// A phrase that is known to start with a verb, even an unlisted one, without the third person's ending.
fn with_bare_verb(phrase: &str) -> String {
    let (verb, rest) = phrase.split_at(phrase.find(' ').unwrap_or(phrase.len()));
    let guessed = [verb.strip_suffix("es"), verb.strip_suffix('s')]
        .into_iter()
        .flatten();
    let is_base = |base: &&str| !base.ends_with(['s', 'o']) && third_person(base) == verb;
    let base = from_third_person(verb).or_else(|| guessed.clone().find(is_base).map(str::to_owned));
    format!("{}{rest}", base.as_deref().unwrap_or(verb))
}

/// In `parses and checks the file`, the second verb follows the first into the imperative.
fn with_joined_verb(rest: &str, phrase: &str) -> String {
    let was_third_person = phrase
        .split(' ')
        .next()
        .is_some_and(|first| from_third_person(&first.to_lowercase()).is_some());
    let words: Vec<&str> = rest.split(' ').collect();
    let base = |at: usize| match from_third_person(words[at]) {
        Some(verb)
            if was_third_person && at > 0 && words[at - 1] == "and" && at + 1 < words.len() =>
        {
            verb
        }
        _ => words[at].to_owned(),
    };
    (0..words.len()).map(base).collect::<Vec<_>>().join(" ")
}

/// A name that says what is so: `parser should not keep spaces`.
#[derive(Debug, PartialEq, Eq)]
pub struct Claim {
    /// Empty where the name starts with its verb.
    pub subject: String,
    /// In the present tense: `does not keep spaces`.
    pub predicate: String,
}

impl Claim {
    pub fn parse(name: &str) -> Option<Self> {
        const CONJUNCTIONS: [&str; 9] = [
            "when", "if", "that", "where", "while", "before", "after", "until", "and",
        ];
        let words: Vec<&str> = name.trim_start_matches("it ").split(' ').collect();
        let is_its_verb = |at: &usize| {
            let word = words[*at].to_lowercase();
            let is_last = at + 1 == words.len();
            // At the start of a name, or before an object, a word such as `filters` is a verb.
            let has_object = *at == 0
                || words
                    .get(at + 1)
                    .is_some_and(|next| ["the", "a", "an", "all"].contains(next));
            let is_lone_verb = ["fails", "works", "passes", "throws"].contains(&word.as_str());
            (is_conjugated(&word) && (!is_last || is_lone_verb))
                || (has_object && !is_last && from_third_person(&word).is_some())
        };
        let mut at = (0..words.len()).find(is_its_verb)?;
        if words[..at].iter().any(|word| CONJUNCTIONS.contains(word)) {
            return None;
        }
        let verb = words[at].to_lowercase();
        let rest = &words[at + 1..];
        let mut adverb = String::new();
        // In `diff only omits checkpoints`, `only` may as well end the name of a mode.
        let is_adverb = |word: &str| {
            word == "never" || (ADVERBS.contains(&word) && (word != "only" || at == 1))
        };
        if at > 0 && is_adverb(words[at - 1]) {
            at -= 1;
            adverb = format!("{} ", words[at]);
        }
        let subject = words[..at].join(" ");
        let is_plural = subject.ends_with('s') && !subject.ends_with("ss");
        let predicate = match verb.as_str() {
            "should" | "must" => present_tense(rest, is_plural)?,
            _ => format!("{adverb}{verb} {}", rest.join(" ")),
        };
        Some(Self {
            subject,
            predicate: predicate.trim_end().to_owned(),
        })
    }
}

/// What follows `should`, as a fact. `None` where its verb cannot be told.
fn present_tense(words: &[&str], is_plural: bool) -> Option<String> {
    let (be, auxiliary) = if is_plural {
        ("are", "do")
    } else {
        ("is", "does")
    };
    let is_adverb = |word: &str| {
        ADVERBS.contains(&word)
            || ["never", "still", "just"].contains(&word)
            || (word.ends_with("ly") && !is_verb(word))
    };
    Some(match words {
        ["be", rest @ ..] => format!("{be} {}", rest.join(" ")),
        [adverb @ ("not" | "never"), "be", rest @ ..] => {
            format!("{be} {adverb} {}", rest.join(" "))
        }
        ["not", rest @ ..] => format!("{auxiliary} not {}", rest.join(" ")),
        ["no", "longer", rest @ ..] => format!("no longer {}", present_tense(rest, is_plural)?),
        [first, "and", second, rest @ ..] if !is_plural && is_verb(first) && is_verb(second) => {
            format!(
                "{} and {} {}",
                third_person(first),
                third_person(second),
                rest.join(" ")
            )
        }
        [adverb, rest @ ..] if is_adverb(adverb) => {
            format!("{adverb} {}", present_tense(rest, is_plural)?)
        }
        [verb, ..] if is_plural || verb.ends_with('s') && !verb.ends_with("ss") => words.join(" "),
        [verb, rest @ ..] if verb.chars().all(|c| c.is_ascii_lowercase()) => {
            format!("{} {}", third_person(verb), rest.join(" "))
        }
        _ => return None,
    })
}

/// A text's first sentence, then its ever shorter starts that are whole clauses.
pub fn clauses(text: &str) -> Vec<&str> {
    const ENDS: [&str; 8] = [". ", "; ", " (", ": ", " - ", " — ", " -- ", " http"];
    let end = ENDS.iter().filter_map(|mark| text.find(mark)).min();
    let sentence = text[..end.unwrap_or(text.len())].trim_end_matches(['.', ' ', ':']);
    let mut cuts: Vec<usize> = CLAUSE_STARTS
        .iter()
        .filter_map(|mark| sentence.find(mark))
        .collect();
    // `a, b and c` is a list, and no start of it says the same.
    cuts.retain(|cut| {
        sentence[..*cut].matches(' ').count() >= 2
            && (!sentence[*cut..].starts_with(", ") || !sentence.contains(" and "))
    });
    cuts.push(sentence.len());
    cuts.sort_unstable_by(|a, b| b.cmp(a));
    cuts.into_iter()
        .map(|cut| sentence[..cut].trim_end_matches(','))
        .filter(|clause| is_whole(clause))
        .collect()
}

pub fn is_whole(clause: &str) -> bool {
    let last = clause.rsplit(' ').next().unwrap_or_default();
    let is_even = |quote: char| clause.matches(quote).count().is_multiple_of(2);
    !last.is_empty()
        && !LINKS.contains(&last)
        && clause.matches('(').count() == clause.matches(')').count()
        && is_even('`')
        && is_even('"')
}

pub fn without_articles(sentence: &str) -> String {
    let words = sentence
        .split(' ')
        .filter(|word| !["a", "an", "the"].contains(word));
    words.collect::<Vec<_>>().join(" ")
}

/// A title as part of a sentence: capitalised words are lowered, and `API` or `GitHub` kept.
pub fn lower_title(title: &str) -> String {
    let lower = |word: &str| match word.chars().skip(1).any(char::is_uppercase) {
        true => word.to_owned(),
        false => word.to_lowercase(),
    };
    title
        .split_whitespace()
        .map(lower)
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn lower_first_word(sentence: &str) -> String {
    match sentence.split_once(' ') {
        Some((first, rest)) => format!("{} {rest}", lower_title(first)),
        None => lower_title(sentence),
    }
}

/// `a`, `a and b`, or `a, b and c`.
pub fn list<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    let items: Vec<S> = items.into_iter().collect();
    let items: Vec<&str> = items.iter().map(S::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn predicate(name: &str) -> String {
        Claim::parse(name).unwrap().predicate
    }

    #[test]
    fn any_tense_becomes_an_order() {
        assert_eq!(
            to_imperative("Prevented a crash").unwrap(),
            "prevent a crash"
        );
        assert_eq!(
            to_imperative("trims and checks it").unwrap(),
            "trim and check it"
        );
        assert_eq!(
            to_imperative("doesn't retry twice").unwrap(),
            "do not retry twice"
        );
    }

    #[test]
    fn a_noun_is_not_taken_for_a_verb() {
        assert_eq!(to_imperative("updates are batched"), None);
        assert_eq!(to_imperative("not a valid file"), None);
    }

    #[test]
    fn an_adverb_is_not_conjugated() {
        assert_eq!(predicate("should never crash"), "never crashes");
        assert_eq!(predicate("should quietly retry it"), "quietly retries it");
        assert_eq!(predicate("keys should not be sent"), "are not sent");
        assert_eq!(predicate("should no longer hang"), "no longer hangs");
        assert_eq!(
            predicate("should parse and validate it"),
            "parses and validates it"
        );
        assert_eq!(to_imperative("never crashes").unwrap(), "do not crash");
        assert_eq!(
            to_imperative("never hangs on exit").unwrap(),
            "do not hang on exit"
        );
    }

    #[test]
    fn a_sentence_is_cut_only_between_clauses() {
        let cuts = clauses("Skip empty rows because they break it. More text");
        assert_eq!(
            cuts,
            ["Skip empty rows because they break it", "Skip empty rows"]
        );
    }
}
