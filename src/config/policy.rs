//! The team's policy. It arrives with any clone, so nothing in it can reach outside the work tree.

use anyhow::Result;
use regex_lite::Regex;

use super::entry::{self, Entry};
use super::{rules, trail};
use crate::lint::RuleId;
use crate::lint::setting::{RequiredFooter, Settings};
use crate::message::trailers::TASK_KEY;
use crate::text;
use crate::trail::branch::BranchRules;
use crate::trail::format::SubjectFormat;
use crate::trail::id::UNTRACKED;
use crate::trail::style::{FooterStyle, FooterWhen, SnapshotWhen};

pub const MIN_CHARS: usize = 32;

#[derive(Clone)]
pub struct Policy {
    pub rules: Settings,
    pub max_chars: usize,
    pub drafts_task_subjects: bool,
    pub instructions: String,
    /// Patterns for the files whose content no provider is sent.
    pub prompt_exclude: Vec<String>,
    pub format: SubjectFormat,
    pub footer: FooterStyle,
    pub branch_rules: BranchRules,
    pub default_task: Option<String>,
    /// `None` for the default, which need not exist.
    pub state_file: Option<String>,
    pub summarizes_state: bool,
    /// Tables and `table.column`s that are not part of the state.
    pub state_ignore: Vec<String>,
    pub keeps_state: bool,
    /// `None` for the default, which needs no regex.
    ignored_authors: Option<Vec<Regex>>,
    ignored_subjects: Vec<Regex>,
    pub squashes: bool,
    /// Commits authored before this day pass unchecked.
    pub since: Option<time::Date>,
}

/// What a key holds, with its default.
#[derive(Clone, Copy)]
pub enum Shape {
    Number(usize),
    Flag(bool),
    /// The first is the default.
    Choice(&'static [&'static str]),
    Text(Option<&'static str>),
    List(&'static [&'static str]),
}

pub struct Key {
    pub table: &'static str,
    pub name: &'static str,
    pub shape: Shape,
    pub about: &'static str,
    read: fn(&mut Policy, &Entry) -> Result<()>,
}

pub const DEFAULT_STATE_FILE: &str = ".devs/state.sqlite";
const MAX_CHARS: usize = 72;
/// How much of a subject and of an author the `ignore-` regexes see, which bounds their time.
const MATCHED_SUBJECT_CHARS: usize = 1024;
const MATCHED_AUTHOR_CHARS: usize = 256;
const STYLES: &[&str] = &["conventional", "task"];
const FORMS: &[&str] = &["hash", "summary"];
const MERGES: &[&str] = &["commits", "squash"];

/// Every key outside `[rules]`.
pub const KEYS: &[Key] = &[
    Key {
        table: "subject",
        name: "max-chars",
        shape: Shape::Number(MAX_CHARS),
        about: "The longest draft. A value under 32 is raised to it.",
        read: |policy, entry| {
            entry
                .number()
                .map(|number| policy.max_chars = number.max(MIN_CHARS))
        },
    },
    Key {
        table: "subject",
        name: "style",
        shape: Shape::Choice(STYLES),
        about: "With `task`, the draft is `task: complete ID` while a task is known.",
        read: |policy, entry| {
            entry
                .choice(STYLES)
                .map(|choice| policy.drafts_task_subjects = choice == 1)
        },
    },
    Key {
        table: "subject",
        name: "format",
        shape: Shape::Text(Some("{header}")),
        about: "Text around the conventional header, such as `[{task}] {header}` or `{emoji} {header}`.",
        read: |policy, entry| trail::subject_format(entry).map(|format| policy.format = format),
    },
    Key {
        table: "subject",
        name: "instructions",
        shape: Shape::Text(None),
        about: "Added to a provider's prompt.",
        read: |policy, entry| {
            entry
                .text()
                .map(|text| policy.instructions = text.replace("\r\n", "\n"))
        },
    },
    Key {
        table: "prompt",
        name: "exclude",
        shape: Shape::List(&[]),
        about: "Patterns as in `.gitignore`. A provider is told these files' names, and not their content.",
        read: |policy, entry| {
            excluded_files(entry).map(|patterns| policy.prompt_exclude = patterns)
        },
    },
    Key {
        table: "footer",
        name: "when",
        shape: Shape::Choice(&FooterWhen::NAMES),
        about: "Which commits get a footer: those with a task or a state, all, or none.",
        read: |policy, entry| {
            entry
                .choice(&FooterWhen::NAMES)
                .map(|choice| policy.footer.when = Some(FooterWhen::ALL[choice]))
        },
    },
    Key {
        table: "footer",
        name: "task-key",
        shape: Shape::Text(Some(TASK_KEY)),
        about: "The trailer that holds the task id, such as `Refs`.",
        read: |policy, entry| trail::task_key(entry).map(|key| policy.footer.task_key = key),
    },
    Key {
        table: "footer",
        name: "snapshot",
        shape: Shape::Choice(&SnapshotWhen::NAMES),
        about: "Whether a footer has a snapshot: always, only where there is a state, or never.",
        read: |policy, entry| {
            entry
                .choice(&SnapshotWhen::NAMES)
                .map(|choice| policy.footer.snapshot = SnapshotWhen::ALL[choice])
        },
    },
    Key {
        table: "task",
        name: "keys",
        shape: Shape::List(&[]),
        about: "The only tracker keys. They are found anywhere in a branch's name and in any letter case.",
        read: |policy, entry| {
            trail::tracker_keys(entry).map(|keys| policy.branch_rules.keys = keys)
        },
    },
    Key {
        table: "task",
        name: "issue-numbers",
        shape: Shape::Flag(false),
        about: "The branches `123-fix-login` and `issue-123` give the task id `#123`.",
        read: |policy, entry| {
            entry
                .flag()
                .map(|is_on| policy.branch_rules.issue_numbers = is_on)
        },
    },
    Key {
        table: "task",
        name: "branch-pattern",
        shape: Shape::Text(None),
        about: "A regex whose first group is the task id in a branch's name.",
        read: |policy, entry| {
            trail::branch_pattern(entry).map(|pattern| policy.branch_rules.pattern = Some(pattern))
        },
    },
    Key {
        table: "task",
        name: "default",
        shape: Shape::Text(None),
        about: "The task id when nothing else gives one.",
        read: |policy, entry| trail::default_task(entry).map(|id| policy.default_task = Some(id)),
    },
    Key {
        table: "state",
        name: "file",
        shape: Shape::Text(Some(DEFAULT_STATE_FILE)),
        about: "The state, from the root of the work tree. Only a file named here has to exist.",
        read: |policy, entry| state_file(entry).map(|file| policy.state_file = Some(file)),
    },
    Key {
        table: "state",
        name: "form",
        shape: Shape::Choice(FORMS),
        about: "With `summary`, a database is recorded as its counts of projects and requirements.",
        read: |policy, entry| {
            entry
                .choice(FORMS)
                .map(|choice| policy.summarizes_state = choice == 1)
        },
    },
    Key {
        table: "state",
        name: "ignore",
        shape: Shape::List(&[]),
        about: "Tables, and columns as `table.column`, that are not part of a database's state.",
        read: |policy, entry| entry.list().map(|names| policy.state_ignore = names),
    },
    Key {
        table: "state",
        name: "keep",
        shape: Shape::Flag(false),
        about: "Also store each recorded state in git, for `git pith state`.",
        read: |policy, entry| entry.flag().map(|keeps| policy.keeps_state = keeps),
    },
    Key {
        table: "check",
        name: "ignore-authors",
        shape: Shape::List(&[r"\[bot\]"]),
        about: "Regexes. A commit passes unchecked if one matches its author's name, address or `name <address>`.",
        read: |policy, entry| {
            entry
                .regexes()
                .map(|patterns| policy.ignored_authors = Some(patterns))
        },
    },
    Key {
        table: "check",
        name: "ignore-subjects",
        shape: Shape::List(&[]),
        about: "Regexes. A commit passes unchecked if one matches its first line.",
        read: |policy, entry| {
            entry
                .regexes()
                .map(|patterns| policy.ignored_subjects = patterns)
        },
    },
    Key {
        table: "check",
        name: "merge",
        shape: Shape::Choice(MERGES),
        about: "With `squash`, a pull request is judged by its title and a commit by its header alone.",
        read: |policy, entry| {
            entry
                .choice(MERGES)
                .map(|choice| policy.squashes = choice == 1)
        },
    },
    Key {
        table: "check",
        name: "since",
        shape: Shape::Text(None),
        about: "A day, such as 2026-12-01. Commits authored before it pass unchecked.",
        read: |policy, entry| entry.day().map(|day| policy.since = Some(day)),
    },
];

impl Default for Policy {
    fn default() -> Self {
        Self {
            rules: Settings::default(),
            max_chars: MAX_CHARS,
            drafts_task_subjects: false,
            instructions: String::new(),
            prompt_exclude: Vec::new(),
            format: SubjectFormat::default(),
            footer: FooterStyle::default(),
            branch_rules: BranchRules::default(),
            default_task: None,
            state_file: None,
            summarizes_state: false,
            state_ignore: Vec::new(),
            keeps_state: false,
            ignored_authors: None,
            ignored_subjects: Vec::new(),
            squashes: false,
            since: None,
        }
    }
}

impl Policy {
    pub fn parse(source: &str) -> Result<Self> {
        let document = entry::parse(source)?;
        let mut policy = Self::default();
        for table in entry::entries(document.get_ref(), source) {
            if table.key != "rules" && KEYS.iter().all(|key| key.table != table.key) {
                let tables = KEYS.iter().map(|key| key.table).chain(["rules"]);
                return Err(
                    misplaced(&table).unwrap_or_else(|| table.unknown("table", table.key, tables))
                );
            }
            for entry in table.table()? {
                policy.read(table.key, &entry)?;
                if policy.keeps_state && policy.summarizes_state {
                    return Err(entry.error(
                        "`keep` cannot be used with `form = \"summary\"`, since different databases \
                         share one summary; remove one of the two",
                    ));
                }
            }
        }
        policy.rules.required_footer = RequiredFooter {
            task_key: policy.footer.task_key.clone(),
            needs_snapshot: policy.footer.snapshot == SnapshotWhen::Always
                && policy.footer.when != Some(FooterWhen::Never),
            accepts_untracked: policy.default_task.as_deref() == Some(UNTRACKED),
        };
        Ok(policy)
    }

    fn read(&mut self, table: &str, entry: &Entry) -> Result<()> {
        let keys = || KEYS.iter().filter(|key| key.table == table);
        if let Some(key) = keys().find(|key| key.name == entry.key) {
            return (key.read)(self, entry);
        }
        let names = crate::lint::rules::all().map(|rule| rule.name());
        match crate::lint::rules::named(entry.key) {
            Some(rule) if table == "rules" => {
                rules::read(rule, entry).map(|setting| self.rules.set(rule.id, setting))
            }
            _ => Err(misplaced(entry).unwrap_or_else(|| match table {
                "rules" => entry.unknown("rule", entry.key, names),
                _ => entry.unknown(
                    &format!("[{table}] key"),
                    entry.key,
                    keys().map(|key| key.name),
                ),
            })),
        }
    }

    pub fn max_bytes(&self) -> usize {
        self.rules.limit(RuleId::MessageMaxBytes)
    }

    /// `author` is `name <address>`.
    pub fn ignores_author(&self, author: &str) -> bool {
        let Some(patterns) = &self.ignored_authors else {
            return author.contains("[bot]");
        };
        let (name, address) = author
            .trim_end_matches('>')
            .rsplit_once(" <")
            .unwrap_or((author, author));
        patterns.iter().any(|pattern| {
            [author, name, address]
                .iter()
                .any(|text| pattern.is_match(text::head(text, MATCHED_AUTHOR_CHARS)))
        })
    }

    pub fn ignores_subject(&self, header: &str) -> bool {
        self.ignored_subjects
            .iter()
            .any(|pattern| pattern.is_match(text::head(header, MATCHED_SUBJECT_CHARS)))
    }

    /// Whether an author's date, in git's raw form, lies before `since`.
    pub fn ignores_date(&self, date: &str) -> bool {
        self.since
            .is_some_and(|since| super::day::of_git_date(date).is_some_and(|day| day < since))
    }
}

/// The error for a real setting that stands in the wrong place.
fn misplaced(entry: &Entry) -> Option<anyhow::Error> {
    let home = KEYS
        .iter()
        .find(|key| key.name == entry.key)
        .map(|key| key.table);
    if let Some(table) = home.or(crate::lint::rules::named(entry.key).map(|_| "rules")) {
        return Some(entry.error(&format!("`{}` belongs under [{table}]", entry.key)));
    }
    let is_personal = matches!(
        entry.key,
        "provider" | "command" | "model" | "base-url" | "baseUrl" | "draft" | "autofix"
    );
    is_personal.then(|| {
        entry.error(&format!(
            "unknown key `{}`; personal choices are git config, under `pith.`",
            entry.key
        ))
    })
}

fn excluded_files(entry: &Entry) -> Result<Vec<String>> {
    /// Each `{a,b}` multiplies the time that a match takes.
    const MAX_BRACES: usize = 2;
    let patterns = entry.list()?;
    if patterns
        .iter()
        .any(|pattern| pattern.matches('{').count() > MAX_BRACES)
    {
        return Err(entry.error(&format!(
            "a pattern in `exclude` has more than {MAX_BRACES} pairs of braces; split it"
        )));
    }
    Ok(patterns)
}

fn state_file(entry: &Entry) -> Result<String> {
    // One policy serves Windows and the rest, so both separators do.
    let file = entry.text()?.replace('\\', "/");
    let is_absolute = file.starts_with(['/', '~']) || file.as_bytes().get(1) == Some(&b':');
    let mut depth = 0;
    let climbs_out = file.split('/').any(|part| {
        depth += if part == ".." {
            -1
        } else {
            i32::from(!matches!(part, "" | "."))
        };
        depth < 0
    });
    let fault = if file.is_empty() {
        "is empty"
    } else if is_absolute || climbs_out {
        "is outside the work tree"
    } else if file
        .split('/')
        .any(|part| part.eq_ignore_ascii_case(".git"))
    {
        "is under .git"
    } else {
        return Ok(file);
    };
    Err(entry.error(&format!(
        "the state file `{}` {fault}; name a file from the repository's root",
        text::printable(&file)
    )))
}
