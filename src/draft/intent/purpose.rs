//! Holds the words of a task's title or a branch's name against the diff.

use std::collections::HashMap;

use super::branch::BranchName;
use super::{Intent, Origin, squash};
use crate::change::symbol::{Kind, Symbol};
use crate::change::{Class, Status};
use crate::draft::facts::{Declaration, Facts, Line};
use crate::draft::features::key;
use crate::draft::finding::{Candidate, Finding, Sentence, SentenceKind};
use crate::draft::phrase::grammar::{is_sure_verb, is_verb, to_imperative};
use crate::draft::text::{is_identifier, setting, tokens, words};
use crate::draft::topic::Topic;
use crate::draft::vocabulary::{self, Source, Vocabulary, is_filler, roots};
use crate::message::commit_type::CommitType;
use crate::message::header::Header;
use crate::secrets;

const MAX_LINES: usize = 400;
const MIN_WORDS: usize = 2;
const ADDING_VERBS: &[&str] = &["add", "create", "introduce", "implement"];
const REMOVING_VERBS: &[&str] = &["remove", "delete", "drop"];

/// What the author said that the change is for.
#[derive(Clone, Debug)]
pub struct Purpose {
    pub origin: Origin,
    pub words: Vec<String>,
    /// The type that came with the words.
    pub kind: Option<CommitType>,
}

impl Purpose {
    /// The sources that apply to this commit and say enough, the strongest first.
    pub fn all(intent: &Intent, author: &str) -> Vec<Self> {
        let mut all = Vec::new();
        if intent.starts_task
            && let Some(title) = &intent.task_title
        {
            let header = Header::parse(title)
                .ok()
                .filter(|header| CommitType::meant_by(header.kind()).is_some());
            let text = header.as_ref().map_or(title.as_str(), Header::subject);
            let words = text
                .split(' ')
                .skip_while(|word| squash::is_reference(word));
            all.push(Self {
                origin: Origin::TaskTitle,
                words: words.map(str::to_owned).collect(),
                kind: header.and_then(|header| CommitType::meant_by(header.kind())),
            });
        }
        if intent.starts_branch
            && let Some(branch) = &intent.branch
        {
            let name = BranchName::parse(branch, author);
            all.push(Self {
                origin: Origin::Branch,
                kind: name.kind(),
                words: name.words,
            });
        }
        all.retain(|purpose| {
            let text = purpose.text();
            purpose.words.len() >= MIN_WORDS
                && !roots(&text).is_empty()
                && !text.contains(secrets::MASK)
        });
        all
    }

    pub fn text(&self) -> String {
        self.words.join(" ")
    }

    /// The candidate for these words, and whether the diff bears them out. `None` if it
    /// contradicts them.
    pub fn candidate<'a>(
        &self,
        facts: &Facts,
        vocabulary: &Vocabulary,
    ) -> Option<(Candidate<'a>, bool)> {
        let is_shown = |root| vocabulary.sources_with(root) > 0;
        let words = without_unshown_part(&self.words, &is_shown);
        let own_roots = roots(&words.join(" "));
        let support = vocabulary::share(&own_roots, is_shown);
        if contradicts(facts, words, support) {
            return None;
        }
        let sentence = match self.origin {
            Origin::Branch => branch_sentence(words, &Spellings::of(facts), facts),
            _ if to_imperative(&words.join(" ")).is_some() => {
                Sentence::new(SentenceKind::Order, words.join(" "))
            }
            _ => Sentence::new(SentenceKind::Topic, words.join(" ")),
        };
        // Tests or documents alone are not yet the feature or the fix that the words promise.
        let promises_code = matches!(self.kind, Some(CommitType::Feat | CommitType::Fix));
        let is_preparation = promises_code && matches!(facts.only, Some(Class::Test | Class::Doc));
        let is_own_text = self.origin == Origin::TaskTitle || sentence.kind == SentenceKind::Order;
        let is_borne_out = (support > 0.0 || is_own_text) && !is_preparation;
        let candidate = Finding::Stated(sentence)
            .explaining(support, facts.main_class())
            .with_sign(
                "gained",
                vocabulary::share(&own_roots, |root| vocabulary.is_gained(root)),
            )
            .with_sign(
                "in paths",
                vocabulary::share(&own_roots, |root| vocabulary.has(root, Source::Path)),
            )
            .with_sign("preparation", is_preparation);
        Some((
            Candidate {
                detector: "purpose",
                ..candidate
            },
            is_borne_out,
        ))
    }
}

/// Of `add export and import`, the part that the diff shows, if it shows only one.
fn without_unshown_part<'w>(words: &'w [String], is_shown: &dyn Fn(u32) -> bool) -> &'w [String] {
    let Some(at) = words
        .iter()
        .position(|word| word == "and")
        .filter(|at| *at >= MIN_WORDS)
    else {
        return words;
    };
    let shows = |part: &[String]| roots(&part.join(" ")).into_iter().any(is_shown);
    let (first, second) = (&words[..at], &words[at + 1..]);
    match (shows(first), shows(second)) {
        (true, false) => first,
        (false, true) if second.len() >= MIN_WORDS => second,
        _ => words,
    }
}

fn contradicts(facts: &Facts, words: &[String], support: f32) -> bool {
    let verb = words[0].to_lowercase();
    let counted = || facts.files.iter().filter(|file| file.rank() > 0);
    let adds =
        counted().any(|file| file.added > 0 || (!file.counted && file.status != Status::Deleted));
    let deletes =
        counted().any(|file| file.deleted > 0 || (!file.counted && file.status != Status::Added));
    // `remove-cache` on a change that declares `Cache`, or `add-cache` on one that removes it.
    let object = roots(&words[1..].join(" "));
    let names = |symbols: &[Declaration]| {
        symbols
            .iter()
            .any(|found| roots(found.symbol.name) == object)
    };
    let (comes, goes) = (names(&facts.new_symbols), names(&facts.removed_symbols));
    let is_opposite = (ADDING_VERBS.contains(&verb.as_str())
        && ((deletes && !adds) || (goes && !comes)))
        || (REMOVING_VERBS.contains(&verb.as_str()) && ((adds && !deletes) || (comes && !goes)));
    // A change of one plain kind, such as a bump, is about something else if it shares no word.
    let is_plainly_other =
        support == 0.0 && (Topic::of(facts).is_some() || facts.main_class() != Class::Src);
    is_opposite || is_plainly_other
}

/// Finds the verb among a branch's words, and writes its names as the code does.
fn branch_sentence(words: &[String], spellings: &Spellings, facts: &Facts) -> Sentence {
    let starts_order = |at: usize| {
        let (word, Some(next)) = (words[at].as_str(), words.get(at + 1)) else {
            return false;
        };
        // In `log-viewer-crash`, the first two words are a name in the code.
        let opens_name = spellings.is_joined(word, next) && !is_sure_verb(word);
        let is_path_word = facts.files.iter().take(5).any(|file| {
            crate::draft::text::words(&file.path).any(|part| part.eq_ignore_ascii_case(word))
        });
        match at {
            0 if ["dont", "do", "never", "always", "only"].contains(&word) => true,
            // `stop-command` and `remove-button-not-shown` name a thing, and give no order.
            0 if words.len() == 2
                && ["command", "button", "flag", "option", "tool"].contains(&next.as_str()) =>
            {
                false
            }
            0 if words.iter().any(|word| word == "not") => false,
            // In `send-file-crash`, the verb belongs to the name of the changed function.
            0 if (2..words.len()).any(|length| spellings.is_changed(&words[..length])) => false,
            0 => is_sure_verb(word) || (is_verb(word) && !opens_name && !is_path_word),
            _ => {
                is_sure_verb(word)
                    && !is_path_word
                    && !is_filler(&words[at - 1])
                    && !spellings.is_joined(&words[at - 1], word)
                    && at + 2 < words.len()
            }
        }
    };
    match (0..words.len().min(3)).find(|at| starts_order(*at)) {
        Some(at) => {
            let text = format!("{} {}", words[at], spellings.restore(&words[at + 1..]));
            let place = spellings.restore(&words[..at]);
            Sentence::new(SentenceKind::Order, text)
                .about(Some(place.as_str()).filter(|place| !place.is_empty()))
        }
        None => {
            // With far more new lines than old ones, the change brings the thing and does not mend it.
            let is_new = facts.new_code.len() >= 2 * facts.old_code.len();
            let kind = if is_new {
                SentenceKind::NewTopic
            } else {
                SentenceKind::Topic
            };
            Sentence::new(kind, spellings.restore(words))
        }
    }
}

/// A type, a component or a local name reads better as words.
fn is_written_as_code(symbol: &Symbol, line: &Line, facts: &Facts) -> bool {
    match symbol.kind {
        Kind::Function => {
            let is_new = || {
                facts
                    .new_symbols
                    .iter()
                    .any(|found| found.symbol.name == symbol.name)
            };
            let may_be_component = line.file.path.ends_with("sx");
            !(symbol.name.starts_with(char::is_uppercase) && (may_be_component || is_new()))
        }
        Kind::Constant => line.within.function.is_none(),
        Kind::Type | Kind::Group => false,
    }
}

/// How the changed code writes its names.
struct Spellings<'a> {
    /// Compound names by their letters alone, each with whether it is declared or changed here.
    names: HashMap<u32, (&'a str, bool)>,
    pairs: std::collections::HashSet<u32>,
}

impl<'a> Spellings<'a> {
    fn of(facts: &Facts<'a>) -> Self {
        let mut spellings = Self {
            names: HashMap::new(),
            pairs: Default::default(),
        };
        for line in facts.code().take(MAX_LINES) {
            let symbols = line
                .symbols()
                .filter(|symbol| is_written_as_code(symbol, line, facts));
            symbols.for_each(|symbol| spellings.add(symbol.name, true));
            tokens(line.text)
                .filter(|token| is_identifier(token))
                .for_each(|name| spellings.add(name, false));
        }
        let settings = facts
            .files_of(Class::Config)
            .into_iter()
            .flat_map(|file| file.added_lines());
        settings
            .take(MAX_LINES)
            .filter_map(setting)
            .for_each(|(name, _)| spellings.add(name, true));
        let paths = facts
            .files
            .iter()
            .take(MAX_LINES)
            .flat_map(|file| file.path.split(['/', '.']));
        paths.for_each(|name| spellings.add_pairs(name));
        spellings
    }

    fn add(&mut self, name: &'a str, is_main: bool) {
        if words(name).nth(1).is_none() {
            return;
        }
        self.add_pairs(name);
        let known = self
            .names
            .entry(key("", &name.replace(['_', '-'], "")))
            .or_insert((name, is_main));
        if is_main {
            *known = (name, true);
        }
    }

    fn add_pairs(&mut self, name: &str) {
        self.pairs.extend(
            words(name)
                .zip(words(name).skip(1))
                .map(|(first, second)| key("", &format!("{first} {second}"))),
        );
    }

    /// Whether these words are the name of something that is declared or changed here.
    fn is_changed(&self, words: &[String]) -> bool {
        self.names
            .get(&key("", &words.concat()))
            .is_some_and(|(_, is_main)| *is_main)
    }

    /// Whether two words stand side by side in a name.
    fn is_joined(&self, first: &str, second: &str) -> bool {
        self.pairs.contains(&key("", &format!("{first} {second}")))
    }

    /// `parse header crash` becomes `parseHeader crash` where that function changes.
    fn restore(&self, mut words: &[String]) -> String {
        let mut restored = Vec::new();
        while let Some(first) = words.first() {
            let named = |length: usize| {
                let (name, is_main) = self.names.get(&key("", &words[..length].concat()))?;
                // Several words read better as they are, unless they are the very thing that changes.
                (length == 1 || *is_main).then_some((*name, length))
            };
            let (text, length) = (1..=words.len())
                .rev()
                .find_map(named)
                .unwrap_or((first, 1));
            restored.push(text);
            words = &words[length..];
        }
        restored.join(" ")
    }
}
