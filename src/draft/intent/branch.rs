//! Reads a branch's name: `ann/fix/ENG-12-retry-uploads-x7k2p` is a fix, with the words
//! `retry uploads`.

use super::template::{Template, is_number, pieces};
use crate::draft::english::{is_link, is_verb, may_be_verb};
use crate::draft::text::{humps, is_random};
use crate::message::bots;
use crate::message::commit_type::CommitType;

/// Branches that live on, and whose names are about no one change.
const TRUNKS: &[&str] = &[
    "main",
    "master",
    "trunk",
    "dev",
    "develop",
    "development",
    "canary",
    "next",
    "stable",
    "staging",
    "production",
];
/// First parts of the names of branches that are not about one change either.
const TRUNK_FOLDERS: &[&str] = &["release", "releases", "rel", "backport", "revert"];
/// Words that tools and people put in a name, and that say nothing of the change.
#[rustfmt::skip]
const NOISE: &[&str] = &[
    "wip", "tmp", "temp", "pr", "patch", "issue", "issues", "gh", "worktree", "rebased", "followup",
    "task", "ticket", "branch", "misc", "stuff", "changes", "final", "again", "impl",
];
#[rustfmt::skip]
const MONTHS: &[&str] = &[
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
];
const MIN_MONTH_LETTERS: usize = 3;
/// Coding agents that put their name before a branch's, and a random suffix after it.
const AGENTS: &[&str] = &["claude", "codex", "copilot", "cursor", "devin"];
/// A number after the first of these, or before the second, is no ticket: `sha-256`, `404-page`.
const BEFORE_CODES: &[&str] = &["aes", "http", "iso", "rfc", "sha", "status"];
const AFTER_CODES: &[&str] = &["error", "errors", "page", "response", "responses", "status"];
const STATUS_DIGITS: usize = 3;
/// The id of a security advisory, as in `GHSA-f8wj-5c4w-frhg`, has this many parts.
const ADVISORY_PIECES: usize = 4;
/// A number of up to this many digits may belong to the word before it, as in `node-20`.
const MAX_PLAIN_NUMBER: usize = 2;

/// Words that end a name to say what it is based on, or which attempt it is.
const AFTERTHOUGHTS: &[&str] = &["upstream", "dev", "main", "master", "clean", "minimal"];
/// A word is only taken off the end of a name that has more than this many.
const MIN_WORDS: usize = 2;

pub(in crate::draft) struct BranchName {
    /// The type that a folder or a word of the name stands for.
    pub commit_type: Option<CommitType>,
    pub words: Vec<String>,
}

pub fn is_trunk(branch: &str) -> bool {
    let first = branch.split('/').next().unwrap_or_default();
    let is_version = first
        .trim_start_matches('v')
        .chars()
        .all(|c| c.is_ascii_digit() || ".x".contains(c));
    // `release/next` and `release-2.0` live on, while `release-notes-link` is about one change.
    let opening = first.split('-').next().unwrap_or_default();
    let is_series = (TRUNK_FOLDERS.contains(&opening) || bots::owns_folder(opening))
        && (first != branch || branch.contains(char::is_numeric));
    TRUNKS.contains(&branch) || is_version || is_series
}

impl BranchName {
    /// `author` is the name of the person committing, which a branch's name may start with.
    pub fn parse(branch: &str, author: &str, template: &Template) -> Self {
        let mut parts: Vec<&str> = branch.split(['/', '+', '(', ')']).collect();
        let mut words = words_of(parts.pop().unwrap_or_default(), template);
        // A last part such as `2` or `ENG-12` leaves the words to the part before it.
        while words.is_empty() && parts.len() > 1 {
            words = words_of(parts.pop().unwrap_or_default(), template);
        }
        if words.first().is_some_and(|word| is_name_of(author, word)) {
            words.remove(0);
        }
        let is_by_agent = parts.first().is_some_and(|first| AGENTS.contains(first));
        while let [.., before, last] = &words[..]
            && words.len() > MIN_WORDS
        {
            let is_afterthought = AFTERTHOUGHTS.contains(&last.as_str()) && !is_link(before);
            // A tracker cuts a long name short, wherever that falls.
            if !(is_link(last) || is_afterthought || (is_by_agent && is_agents_suffix(last))) {
                break;
            }
            words.pop();
        }
        let mut folders = parts.iter().flat_map(|part| part.rsplit('-').next());
        let mut commit_type = folders.find_map(CommitType::meant_by);
        // Without a folder for it, the type may open or close the words: `fix-login`, `login-fix`.
        // `build` and `style` more often open an ordinary phrase, and `bug` more often closes one.
        let opening = words.first().and_then(|word| CommitType::spelled(word));
        let opening =
            opening.filter(|named| !matches!(named, CommitType::Build | CommitType::Style));
        let closing = words.last().filter(|word| *word != "bug");
        if opening.is_some() && commit_type.or(opening) == opening {
            commit_type = opening;
            words.remove(0);
        } else if closing.and_then(|word| CommitType::spelled(word)) == Some(CommitType::Fix) {
            commit_type.get_or_insert(CommitType::Fix);
            words.pop();
        }
        Self { commit_type, words }
    }
}

/// Whether a word is `ann`, `lee`, `annlee`, `alee` or `al`, for the author Ann Lee.
fn is_name_of(author: &str, word: &str) -> bool {
    let author = author.to_lowercase();
    let names: Vec<&str> = author.split([' ', '-', '.']).collect();
    let initial: String = author.chars().take(1).collect();
    let with_initial = names[1..].last().map(|last| initial + last);
    let initials: String = names
        .iter()
        .filter_map(|name| name.chars().next())
        .collect();
    let is_initials = names.len() > 1 && initials == word && !is_verb(word);
    is_initials
        || names.contains(&word)
        || names.concat() == word
        || with_initial.is_some_and(|name| name == word)
}

/// Whether a last word is random: four hexadecimal digits, or letters that nobody could say.
fn is_agents_suffix(word: &str) -> bool {
    const HEX_DIGITS: usize = 4;
    const RANDOM_LETTERS: usize = 6;
    let is_hex = word.len() == HEX_DIGITS && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_unspeakable =
        word.len() == RANDOM_LETTERS && !word.contains(['a', 'e', 'i', 'o', 'u', 'y']);
    (is_hex && !["dead", "face", "fade", "feed"].contains(&word)) || is_unspeakable
}

/// The words of one part of a name, without its template, tickets, dates, counters and random suffixes.
fn words_of(part: &str, template: &Template) -> Vec<String> {
    let mut pieces = pieces(part);
    pieces.drain(..template.opening_length(&pieces));
    if let Some(at) = pieces
        .iter()
        .position(|piece| piece.eq_ignore_ascii_case("ghsa"))
    {
        pieces.drain(at..pieces.len().min(at + ADVISORY_PIECES));
    }
    if let [only] = pieces[..] {
        pieces = humps(only).collect();
    }
    let mut words: Vec<String> = Vec::new();
    for (at, text) in pieces.iter().copied().enumerate() {
        let previous = at.checked_sub(1).map(|at| pieces[at]);
        let piece = Piece {
            text,
            previous,
            next: pieces.get(at + 1).copied(),
            kept: &words,
            template,
        };
        // One word before a ticket says whose it is: `dana-ops-73-add-diagram`.
        if words.len() == 1
            && piece.is_ticket_key()
            && !may_be_verb(&words[0])
            && CommitType::spelled(&words[0]).is_none()
        {
            words.clear();
        } else if piece.is_word() {
            let has_inner_capital = text.chars().skip(1).any(char::is_uppercase);
            words.push(if has_inner_capital {
                text.to_owned()
            } else {
                text.to_lowercase()
            });
        }
    }
    words
}

/// What stands between two dashes of a name, with what is around it.
struct Piece<'a> {
    text: &'a str,
    previous: Option<&'a str>,
    next: Option<&'a str>,
    /// The words before it.
    kept: &'a [String],
    template: &'a Template<'a>,
}

impl Piece<'_> {
    fn is_word(&self) -> bool {
        if is_number(self.text) {
            return self.is_part_of_a_name() || self.is_code();
        }
        !(self.is_ticket_key()
            || self.is_noise()
            || self.is_month()
            || self.is_suffix()
            || is_random(self.text))
    }

    /// `ENG-12`, `eng-123` and `bd-a3f8c` are tickets, while `utf-8` and `node-20` are not.
    fn is_ticket_key(&self) -> bool {
        const MAX_LETTERS: usize = 4;
        let (text, Some(next)) = (self.text, self.next) else {
            return false;
        };
        let is_shouted =
            text.starts_with(char::is_alphabetic) && !text.contains(char::is_lowercase);
        let may_be_key =
            text.len() <= MAX_LETTERS && !may_be_verb(text) && CommitType::spelled(text).is_none();
        if BEFORE_CODES.contains(&text.to_lowercase().as_str()) {
            return false;
        }
        // Once the words have begun, a short one before a number is more often one of them.
        let is_first = self.kept.is_empty() || self.previous.is_some_and(is_number);
        if !is_number(next) {
            return may_be_key && is_first && text.len() < MAX_LETTERS && is_random(next);
        }
        let has_long_number = next.len() > MAX_PLAIN_NUMBER || text.len() <= 2;
        is_shouted
            || (may_be_key && is_first && has_long_number)
            || self.template.is_tracker_key(text)
    }

    /// The number of `utf-8-names` or `bump-node-20`, but not the counter of `dark-mode-2`.
    fn is_part_of_a_name(&self) -> bool {
        let Some((previous, last_word)) = self.previous.zip(self.kept.last()) else {
            return false;
        };
        let follows_word =
            last_word.eq_ignore_ascii_case(previous) && CommitType::spelled(previous).is_none();
        let is_no_counter = match self.next {
            Some(next) => !is_number(next),
            None => self.kept.len() > 1 && (self.text.len() > 1 || last_word == "to"),
        };
        self.text.len() <= MAX_PLAIN_NUMBER && follows_word && is_no_counter
    }

    /// The number of `sha-256` or of `upload-500-error`.
    fn is_code(&self) -> bool {
        let is_among = |word: Option<&str>, list: &[&str]| {
            word.is_some_and(|word| list.contains(&word.to_lowercase().as_str()))
        };
        let is_status = self.text.len() == STATUS_DIGITS
            && self.text.starts_with(['4', '5'])
            && !self.kept.is_empty();
        is_among(self.previous, BEFORE_CODES) || (is_status && is_among(self.next, AFTER_CODES))
    }

    /// A word such as `wip` or `issue` is noise at either end of a name, or before a number.
    fn is_noise(&self) -> bool {
        let word = self.text.to_lowercase();
        let is_counted =
            ["part", "phase"].contains(&word.as_str()) && self.next.is_some_and(is_number);
        let is_at_an_end = self.kept.is_empty() || self.next.is_none_or(is_number);
        is_counted || (is_at_an_end && NOISE.contains(&word.trim_end_matches(char::is_numeric)))
    }

    fn is_month(&self) -> bool {
        let is_beside_number =
            self.next.is_some_and(is_number) || self.previous.is_some_and(is_number);
        let word = self.text.to_lowercase();
        is_beside_number
            && word.len() >= MIN_MONTH_LETTERS
            && MONTHS.iter().any(|month| month.starts_with(&word))
    }

    /// A closing `v2`, or letters of both cases that a tool picked, such as `kXq7P`.
    fn is_suffix(&self) -> bool {
        const MIN_LETTERS: usize = 5;
        let text = self.text;
        let is_retry = text.len() == 2
            && text.strip_prefix(['v', 'V']).is_some_and(is_number)
            && self.previous != Some("to");
        let has_both_cases =
            text.contains(char::is_lowercase) && text.chars().skip(1).any(char::is_uppercase);
        let is_jumbled = has_both_cases
            && humps(text).any(|hump| hump.len() < 2 || hump.contains(char::is_numeric));
        self.next.is_none()
            && (is_retry || (self.previous.is_some() && text.len() >= MIN_LETTERS && is_jumbled))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_among(others: &str, branch: &str) -> String {
        let template = Template::new(others.split(' ').chain([branch]), Vec::new());
        let name = BranchName::parse(branch, "Ann Lee", &template);
        let commit_type = name.commit_type.map_or("", CommitType::name);
        format!("{commit_type}: {}", name.words.join(" "))
    }

    fn read(branch: &str) -> String {
        read_among("", branch)
    }

    #[test]
    fn the_repositorys_template_is_left_out() {
        let others = "kmo-ops-12-a kmo-ops-13-b kmo-dark-mode kmo-login dana-ops-14-c work-on-issue-21-a work-on-issue-22-b";
        for (branch, expected) in [
            ("kmo-add-session-table", ": add session table"),
            ("kmo-ops-8592-prd-697-prd-699-fix-console", "fix: console"),
            ("dana-ops-7373-add-flow-diagram", ": add flow diagram"),
            ("work-on-issue-2410-exporter", ": exporter"),
            ("kmo-store-raw-data-social", ": store raw data social"),
        ] {
            assert_eq!(read_among(others, branch), expected);
        }
    }

    #[test]
    fn the_type_may_be_a_folder_or_a_word() {
        for branch in [
            "fix/login-loop",
            "ann/fix/login_loop",
            "codex/fix-login-loop",
            "login-loop-fix",
            "ann-fix-login-loop",
            "fix(ui)-login-loop",
        ] {
            assert_eq!(read(branch), "fix: login loop", "{branch}");
        }
    }

    #[test]
    fn tickets_dates_and_suffixes_are_no_words() {
        for rest in [
            "ENG-12-dark-mode",
            "ma-1234-dark-mode",
            "1234-dark-mode",
            "issue-12-dark-mode",
            "dark-mode-4414",
            "2026-03-01-dark-mode",
            "dark-mode-march-2026",
            "GHSA-f8wj-5c4w-frhg-dark-mode",
            "dark-mode-v2",
            "dark-mode-part-2",
            "annlee-dark-mode",
            "dark-mode-x7k2p",
            "dark-mode-011CUpXq",
            "dark-mode/ENG-12",
            "darkMode",
        ] {
            assert_eq!(read(&format!("feat/{rest}")), "feat: dark mode", "{rest}");
        }
    }

    #[test]
    fn a_version_stays_with_its_name() {
        assert_eq!(read("chore/bump-node-20"), "chore: bump node 20");
        assert_eq!(read("fix/utf-8-names"), "fix: utf 8 names");
        assert_eq!(read("fix/http-500-on-upload"), "fix: http 500 on upload");
        assert_eq!(read("fix/upload-404-error"), "fix: upload 404 error");
    }

    #[test]
    fn an_agents_suffix_is_no_word() {
        for branch in ["cursor/retry-uploads-3f9a", "codex/retry-uploads-qzkwmv"] {
            assert_eq!(read(branch), ": retry uploads", "{branch}");
        }
        assert_eq!(read("cursor/add-news-feed"), ": add news feed");
    }

    #[test]
    fn some_names_have_no_words() {
        for branch in ["patch-1", "wip", "ann-patch-2", "issue_5040"] {
            assert_eq!(read(branch), ": ", "{branch}");
        }
    }

    #[test]
    fn a_long_lived_branch_is_a_trunk() {
        assert!(
            ["main", "3.1", "v2.x", "release/next"]
                .into_iter()
                .all(is_trunk)
        );
        assert!(!["fix/main", "release-notes-link"].into_iter().any(is_trunk));
    }
}
