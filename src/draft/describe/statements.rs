//! Describes new and dropped statements inside existing code, or at least says where they are.

use std::collections::{HashMap, HashSet};

use super::english::plural;
use super::{Brief, Offers, expressions, files, imports, placed};
use crate::change::{Class, listed, path};
use crate::draft::facts::Line;
use crate::draft::text::{distinct, is_identifier, list, quoted, sole, spell_out, tokens, words};

/// Words of programming languages and of their everyday libraries, which tell a reader nothing.
const COMMON: &str = "if else elif elseif for foreach while do end then return break continue match switch case default \
    try catch except finally throw raise new let var val const mut ref fn func fun def function class struct enum type \
    interface impl pub public private protected static final async await yield import from as is in of not and or self \
    this super true false null nil none undefined void int str string bool boolean number any err error ok some value \
    values result data item items key keys name length len get set map list array object to into clone unwrap iter \
    collect push append local with use using typeof instanceof isinstance ctx context args options opts config fmt \
    errorf sprintf includes contains has empty isset readonly override unknown range make format join filter vec \
    option dict optional exists method starts ends index owned lossy each equal assert expect be eq first last it t a \
    called times same startswith endswith count";

pub fn is_telling(token: &str) -> bool {
    is_identifier(token)
        && (3..=36).contains(&token.len())
        && !spell_out(token).split(' ').all(|word| listed(COMMON, word))
}

fn is_compound(name: &str) -> bool {
    words(name).count() > 1
}

/// The telling names on some lines that the other side does not have, outside strings.
pub fn only_on<'a, 'b: 'a>(
    lines: impl IntoIterator<Item = &'a Line<'b>>,
    other: &[Line],
) -> Vec<&'b str> {
    let known: HashSet<&str> = other
        .iter()
        .take(2000)
        .flat_map(|line| tokens(line.text))
        .collect();
    let outside_strings = |line: &Line<'b>| {
        line.text
            .split(['"', '\'', '`'])
            .step_by(2)
            .map(|code| code.split("//").next().unwrap_or(code))
    };
    distinct(
        lines
            .into_iter()
            .flat_map(outside_strings)
            .flat_map(tokens)
            .filter(|token| !known.contains(token) && is_telling(token)),
    )
}

fn starts_with_any(line: &Line, starts: &[&str]) -> bool {
    starts
        .iter()
        .any(|start| line.text.trim_start_matches("} ").starts_with(start))
}

pub fn is_condition(line: &Line) -> bool {
    starts_with_any(
        line,
        &[
            "if ", "if(", "elif ", "else if", "elseif", "guard ", "unless ",
        ],
    ) || ["&&", "||"]
        .iter()
        .any(|operator| line.text.starts_with(operator) || line.text.ends_with(operator))
        || line.within.parent.ends_with("if (")
}

pub fn is_called(name: &str, lines: &[Line]) -> bool {
    let call = format!("{name}(");
    lines.iter().any(|line| {
        line.declares.is_none_or(|symbol| symbol.name != name) && line.text.contains(&call)
    })
}

/// What a line shows, as the phrase for a change that brings it.
type Probe = fn(&Line) -> Option<String>;

/// From the most telling to the least.
const PROBES: [Probe; 6] = [caught, absent, branch, thrown, logged, deferred];

fn caught(line: &Line) -> Option<String> {
    let name = tokens(line.text).find(|token| {
        token.len() > 9 && (token.ends_with("Error") || token.ends_with("Exception"))
    });
    starts_with_any(line, &["catch", "except", "rescue"])
        .then(|| format!("catch {}", name.unwrap_or("errors")))
}

fn absent(line: &Line) -> Option<String> {
    let missing = [
        " is None",
        " == null",
        " === null",
        " == nil",
        " === undefined",
        ".is_none()",
        ".nil?",
    ];
    let present = [
        " is not None",
        " != null",
        " !== null",
        " != nil",
        " !== undefined",
    ];
    let empty = [
        ".is_empty()",
        ".isEmpty",
        ".length === 0",
        ".length == 0",
        " == \"\"",
        " === ''",
        ".empty?",
    ];
    let zero = [" == 0 ", " == 0:", " == 0)", " === 0)", " == 0.0"];
    let before = |marks: &[&str]| {
        let head = marks.iter().find_map(|mark| line.text.split_once(mark))?.0;
        tokens(head).last().filter(|name| {
            is_identifier(name) && *name != "length" && !name.to_lowercase().ends_with("err")
        })
    };
    let negated = ["if (!", "if not ", "if !"]
        .iter()
        .find_map(|start| line.text.strip_prefix(start));
    let negated = negated
        .and_then(|rest| rest.split([')', ':', '{']).next())
        .map(str::trim);
    // Only where a value can stand for a truth, and the branch gives up, does `!x` mean that `x` is absent.
    let mut rest = line
        .hunk
        .added
        .iter()
        .skip_while(|other| other.trim() != line.text)
        .take(2);
    let gives_up =
        rest.any(|text| tokens(text).any(|token| listed("return throw raise continue", token)));
    let negated = negated.filter(|_| {
        gives_up
            && listed(
                "js jsx mjs ts tsx vue py php lua",
                path::extension(&line.file.path),
            )
    });
    let is_flag = |name: &&str| {
        words(name)
            .next()
            .is_some_and(|word| listed("is has can should ok", word))
            || name.ends_with("ed")
    };
    // Around code that is itself new, a test for presence is not the point of the change.
    let guards_old_code = !line.hunk.deleted.is_empty();
    let found = [
        (
            "missing",
            before(&missing).or(before(&present).filter(|_| guards_old_code)),
        ),
        ("empty", before(&empty)),
        ("zero", before(&zero)),
        (
            "missing",
            negated.filter(|name| is_identifier(name) && !is_flag(name)),
        ),
    ];
    found
        .into_iter()
        .find_map(|(state, name)| Some(format!("handle {state} {}", name?)))
        .filter(|_| is_condition(line))
}

fn branch(line: &Line) -> Option<String> {
    let arm = line
        .text
        .split_once(" => ")
        .filter(|_| line.within.parent.contains("match "))
        .map(|(pattern, _)| pattern);
    let label = line
        .text
        .strip_prefix("case ")
        .and_then(|rest| rest.rsplit_once(':'))
        .map(|(label, _)| label)
        .or(arm)?;
    let name = quoted(label).next().map(|(text, _)| text).or_else(|| {
        tokens(label.split(['(', '{']).next()?)
            .last()
            .filter(|name| is_telling(name))
    })?;
    (name.len() <= 30 && !name.is_empty()).then(|| format!("handle {name}"))
}

fn thrown(line: &Line) -> Option<String> {
    let (keyword, rest) = line
        .text
        .split_once(' ')
        .filter(|(keyword, _)| listed("throw raise", keyword))?;
    let name = tokens(rest.split('(').next()?)
        .last()
        .filter(|name| name.starts_with(char::is_uppercase))?;
    Some(format!(
        "{keyword} {}",
        if is_compound(name) { name } else { "an error" }
    ))
}

fn logged(line: &Line) -> Option<String> {
    let is_log = starts_with_any(
        line,
        &[
            "log.", "logger.", "logging.", "console.", "log::", "warn!", "debug!", "info!",
            "trace!", "print(", "dbg!",
        ],
    );
    let is_warning = line.text.split('(').next()?.to_lowercase().contains("warn");
    (is_log && line.hunk.added.len() + line.hunk.deleted.len() <= 3).then(|| {
        if is_warning {
            "log a warning"
        } else {
            "add logging"
        }
        .to_owned()
    })
}

fn deferred(line: &Line) -> Option<String> {
    let name = line.text.strip_prefix("defer ")?.strip_suffix(".Close()")?;
    Some(format!("close {name}"))
}

/// A few lines in one place, whose keywords and new names say what they do.
pub fn small(brief: &Brief) -> Offers {
    if brief.added.len() > 14
        || brief.deleted.len() > 14
        || brief.lines().next().is_none()
        || brief.focus.len() > 3
    {
        return Vec::new();
    }
    let probed = PROBES.iter().find_map(|probe| {
        let old: Vec<String> = brief.deleted.iter().filter_map(probe).collect();
        brief
            .added
            .iter()
            .filter_map(probe)
            .find(|phrase| !old.contains(phrase))
    });
    let offer = |phrase: String| {
        let name = phrase.split(' ').nth(1).unwrap_or("");
        let place = brief
            .place()
            .or_else(|| super::place_of(brief.lines().filter(|line| line.text.contains(name))));
        placed(phrase, "in", place)
    };
    [
        probed.map(offer).unwrap_or_default(),
        expressions::conditions(brief),
        by_names(brief).map(offer).unwrap_or_default(),
    ]
    .concat()
}

fn by_names(brief: &Brief) -> Option<String> {
    let (added, deleted) = (&brief.added, &brief.deleted);
    let (gained, lost) = (only_on(added, deleted), only_on(deleted, added));
    let checked = only_on(added.iter().filter(|line| is_condition(line)), deleted);
    let unchecked = only_on(deleted.iter().filter(|line| is_condition(line)), added);
    let calls = |names: &[&str], lines| -> Vec<String> {
        let is_telling_call = |name: &&&str| is_called(name, lines) && is_compound(name);
        names
            .iter()
            .filter(is_telling_call)
            .map(|name| (*name).to_owned())
            .collect()
    };
    let (new_calls, old_calls) = (calls(&gained, added), calls(&lost, deleted));
    let takes_place = |new: &str, old: &str| {
        let lead = |lines: &[Line<'_>], name| {
            lines
                .iter()
                .find_map(|line| Some(line.text.split_once(name)?.0.to_owned()))
        };
        lead(added, new) == lead(deleted, old)
    };
    Some(match (&gained[..], &lost[..]) {
        ([new], [old]) if takes_place(new, old) => format!("use {new} instead of {old}"),
        _ if let ([new], [old]) = (&new_calls[..], &old_calls[..])
            && takes_place(new, old) =>
        {
            format!("use {new} instead of {old}")
        }
        _ if let Some(name) = checked
            .iter()
            .rev()
            .max_by_key(|name| words(name).count().min(3))
            .filter(|_| checked.len() <= 3) =>
        {
            let is_question = words(name)
                .next()
                .is_some_and(|word| listed("is has can should", &word.to_lowercase()));
            format!(
                "{} {name}",
                if is_called(name, added) && !is_question {
                    "use"
                } else {
                    "check"
                }
            )
        }
        _ if let [call] = &new_calls[..] => format!("use {call}"),
        ([], _) if let [name] | [name, _] = &unchecked[..] => format!("remove {name} check"),
        ([], _) if let [call] = &old_calls[..] => format!("remove {call} call"),
        _ if added.is_empty()
            && deleted.iter().all(|line| {
                logged(line).is_some() || starts_with_any(line, &["print", "dbg!", "fmt.Print"])
            }) =>
        {
            "remove debug output".to_owned()
        }
        _ => return None,
    })
}

/// Marks that say something of the code next to them: deprecations, skipped tests and silenced warnings.
pub fn marks(brief: &Brief) -> Offers {
    let facts = brief.facts;
    let is_in_focus = |line: &&Line| {
        brief
            .focus
            .iter()
            .any(|file| std::ptr::eq(*file, line.file))
    };
    let has = |line: &Line, marks: &[&str]| marks.iter().any(|mark| line.text.contains(mark));
    let new = |marks: &[&str]| -> Vec<&Line> {
        let is_old = facts.deleted.iter().any(|line| has(line, marks));
        facts
            .added
            .iter()
            .take(200)
            .filter(|line| !is_old && has(line, marks))
            .filter(is_in_focus)
            .collect()
    };
    let targets = |lines: &[&Line]| {
        distinct(
            lines
                .iter()
                .filter_map(|line| line.target().map(str::to_owned)),
        )
    };
    let deprecated = targets(&new(&[
        "@deprecated",
        "@Deprecated",
        "#[deprecated",
        "// Deprecated:",
        "[Obsolete",
        ".. deprecated::",
    ]));
    let skipped = new(&[
        ".skip(",
        "mark.skip",
        "#[ignore",
        "markTestSkipped",
        "t.Skip(",
        "@Disabled",
        "@Ignore",
        "Skip = ",
    ]);
    let silenced = new(&[
        "eslint-disable",
        "@ts-expect-error",
        "@ts-ignore",
        "# noqa",
        "# type: ignore",
        "nolint",
        "#[allow(",
        "phpstan-ignore",
        "pylint: disable",
        "@Suppress",
    ]);
    let size = brief.added.len().max(brief.deleted.len());
    if (1..=3).contains(&deprecated.len())
        && size <= 20 * deprecated.len()
        && facts.new_symbols.is_empty()
    {
        vec![format!("deprecate {}", list(deprecated))]
    } else if !skipped.is_empty() && size <= 4 * skipped.len() && facts.only == Some(Class::Test) {
        placed(
            format!(
                "skip {}",
                if skipped.len() == 1 {
                    "a test"
                } else {
                    "some tests"
                }
            ),
            "in",
            sole(skipped.iter().map(|line| files::module(line.file))),
        )
    } else if !silenced.is_empty() && size <= silenced.len() {
        placed(
            format!("silence lint {}", plural("warning", silenced.len())),
            "in",
            brief.place(),
        )
    } else {
        Vec::new()
    }
}

/// Changes to nothing but comments or imports.
pub fn comments(brief: &Brief) -> Offers {
    let facts = brief.facts;
    let lines = || {
        facts
            .added
            .iter()
            .chain(&facts.deleted)
            .filter(|line| brief.is_about(line.file.class))
    };
    if brief.lines().next().is_some()
        || !brief
            .focus
            .iter()
            .all(|file| file.whole && lines().any(|line| std::ptr::eq(line.file, *file)))
        || lines().any(Line::is_code)
    {
        return Vec::new();
    }
    let (verb, preposition) = match brief.focus.iter().fold((0, 0), |sum, file| {
        (sum.0 + file.added, sum.1 + file.deleted)
    }) {
        (0, _) => ("remove", "from"),
        (_, 0) => ("add", "to"),
        _ => ("update", "in"),
    };
    let file = sole(lines().map(|line| files::label(line.file)));
    if lines().any(|line| line.is_import) {
        let counted = placed(
            format!("{verb} {}", plural("import", lines().count())),
            preposition,
            file.as_ref(),
        );
        return [imports::named(brief, file.as_deref()), counted].concat();
    }
    let documented = lines()
        .map(|line| {
            line.target()
                .filter(|_| line.within.function.is_none() || line.is_docstring())
        })
        .collect::<Option<Vec<_>>>()
        .map(distinct);
    let mut offers = match documented.filter(|names| (1..=2).contains(&names.len())) {
        Some(names) if verb == "add" => vec![format!("document {}", list(names))],
        Some(names) if verb == "update" => vec![format!("update {} docs", list(names))],
        _ => Vec::new(),
    };
    let hunks = brief.focus.iter().map(|file| file.hunks.len()).sum();
    let site = sole(lines().map(Line::site)).flatten().map(str::to_owned);
    offers.extend(placed(
        format!("{verb} {}", plural("comment", hunks)),
        preposition,
        site.or(file),
    ));
    offers
}

/// The name that the changed lines are most about: one that recurs, or that a new comment or test speaks of.
fn theme<'a>(brief: &Brief<'a>) -> Option<&'a str> {
    let comments = brief
        .facts
        .added
        .iter()
        .filter_map(|line| line.comment)
        .take(50);
    let names = brief
        .facts
        .new_cases
        .iter()
        .take(50)
        .map(|case| case.name.as_str());
    let told: HashSet<String> = comments
        .chain(names)
        .flat_map(words)
        .map(str::to_lowercase)
        .filter(|word| word.len() > 3 && !listed(COMMON, word))
        .collect();
    let lines = || {
        brief
            .added
            .iter()
            .take(100)
            .chain(brief.deleted.iter().take(100))
    };
    let mut uses: HashMap<&str, usize> = HashMap::new();
    lines()
        .flat_map(|line| distinct(tokens(line.text)))
        .for_each(|token| *uses.entry(token).or_default() += 1);
    let score = |name: &&str| {
        uses.get(name).map_or(0, |uses| 4.min(*uses))
            + 2 * words(name)
                .filter(|word| told.contains(&word.to_lowercase()))
                .count()
                .min(2)
    };
    let is_thing = |name: &&str| {
        let starts_with_verb = words(name).next().is_some_and(|word| {
            listed(
                "is has should can get set with from to new",
                &word.to_lowercase(),
            )
        });
        let is_type = name.starts_with(char::is_uppercase)
            && name.contains(char::is_lowercase)
            && !lines().any(|line| line.text.contains(&format!(".{name}")));
        is_compound(name)
            && !starts_with_verb
            && !is_type
            && !lines()
                .any(|line| line.site() == Some(name) || line.text.contains(&format!("{name}(")))
    };
    let mut names = only_on(brief.added.iter().take(100), &[]);
    names.sort_by_cached_key(|name| std::cmp::Reverse(score(name)));
    names
        .into_iter()
        .take(10)
        .take_while(|name| score(name) >= 3.max(lines().count() / 20))
        .find(is_thing)
}

/// The one or two existing functions or types that hold most of the changed lines.
fn leading_sites(brief: &Brief) -> Option<String> {
    let is_new = |name: &&str| {
        brief
            .facts
            .new_symbols
            .iter()
            .chain(&brief.facts.removed_symbols)
            .take(100)
            .any(|found| found.symbol.name == *name)
    };
    let sites: Vec<&str> = brief.lines().take(2000).filter_map(Line::site).collect();
    let size = |name: &&str| sites.iter().filter(|site| *site == name).count();
    let mut names = distinct(sites.iter().copied());
    names.retain(|name| !is_new(name));
    names.sort_by_cached_key(|name| std::cmp::Reverse(size(name)));
    let holds_most = |count: &usize| {
        10 * names[..*count].iter().map(size).sum::<usize>() >= 6 * brief.lines().count()
    };
    let leading = &names[..(1..=names.len().min(2)).find(holds_most)?];
    (!leading.iter().all(|name| super::is_vague(name))).then(|| list(leading))
}

/// Says where the change is, when its purpose cannot be read from it.
pub fn site(brief: &Brief) -> Offers {
    let mut offers = Vec::new();
    if let Some(theme) =
        theme(brief).filter(|_| brief.is_about(Class::Src) && brief.focus.len() <= 6)
    {
        let is_on = |line: &&Line| tokens(line.text).any(|token| token == theme);
        let is_new = !brief.deleted.iter().any(|line| is_on(&line));
        let phrase = match brief.meaning {
            "fix" | "feat" if is_new && brief.added.iter().filter(is_on).any(is_condition) => {
                format!("handle {}", spell_out(theme))
            }

            _ => format!("update {} handling", spell_out(theme)),
        };
        offers.extend(placed(
            phrase,
            "in",
            super::place_of(brief.lines().filter(is_on)),
        ));
    }
    let verb = if brief.meaning == "refactor" && 3 * brief.added.len() < 2 * brief.deleted.len() {
        "simplify"
    } else {
        "update"
    };
    let file = sole(brief.lines().map(|line| files::label(line.file)));
    offers.extend(
        leading_sites(brief)
            .into_iter()
            .flat_map(|sites| placed(format!("{verb} {sites}"), "in", file.as_ref())),
    );
    offers
}
