//! Takes a description from a task's title or a branch's name, as far as the change agrees with it.

use super::branch::BranchName;
use super::contradiction::Claim;
use super::squash;
use super::template::Template;
use crate::draft::change::Class;
use crate::draft::describe::{Scene, Wordings};
use crate::draft::english::{self, is_link, is_verb, may_be_verb};
use crate::draft::facts::Facts;
use crate::draft::text::words;
use crate::draft::vocabulary::{Vocabulary, roots};
use crate::message::commit_type::CommitType;
use crate::message::header::Header;
use crate::secrets;

const MIN_WORDS: usize = 2;
/// A verb and one word more, as in `hide-subcommands`, is too little for a subject.
const MIN_SENTENCE_WORDS: usize = 3;
/// A longer name with no word such as `to` or `on` has mostly left one out, as `add-cli-support-postgres` has.
const MAX_UNLINKED_WORDS: usize = 3;
/// A longer run of nouns cannot be read.
const MAX_NOUNS: usize = 4;
/// Languages that are written without spaces say as much in this many characters.
const MIN_UNSPACED_CHARS: usize = 4;
/// The CJK blocks start here.
const FIRST_UNSPACED: char = '\u{2e80}';
/// `Uploads: retry on failure` starts with a label of up to this many words.
const MAX_LABEL_WORDS: usize = 2;
/// These say that something is touched, and not how.
#[rustfmt::skip]
const VAGUE_VERBS: &[&str] = &[
    "clean", "enhance", "expand", "fix", "improve", "optimize", "refactor", "rework", "update",
];
const TEST_WORDS: &[&str] = &["test", "tests", "testing", "coverage", "flaky", "e2e"];
/// A change brings a thing, and does not fix it, if it has this many new statements for each old one.
const NEW_LINES_PER_OLD: usize = 3;

/// The task's title as it was written, on the task's first commit.
pub fn of_title(scene: &Scene) -> Wordings {
    let intent = scene.evidence.intent;
    let Some(title) = intent.task_title.as_deref().filter(|_| intent.starts_task) else {
        return Vec::new();
    };
    let header = Header::parse(title)
        .ok()
        .filter(|header| CommitType::meant_by(header.commit_type()).is_some());
    let words = words_of_title(header.as_ref().map_or(title, Header::subject));
    let text = words.join(" ");
    let unspaced = text.chars().filter(|c| *c >= FIRST_UNSPACED).count();
    if (words.len() < MIN_WORDS && unspaced < MIN_UNSPACED_CHARS) || text.contains(secrets::MASK) {
        return Vec::new();
    }
    let commit_type = header.and_then(|header| CommitType::meant_by(header.commit_type()));
    let claim = Claim::new(
        &words,
        commit_type,
        scene.facts,
        &Vocabulary::of(scene.facts),
    );
    if claim.is_contradicted() || is_only_prepared(commit_type, scene.facts) {
        return Vec::new();
    }
    let whole = text.trim_end_matches('.');
    [whole]
        .into_iter()
        .chain(english::clauses(&text))
        .map(english::lower_first_word)
        .collect()
}

/// A title without the ticket, the tags and the label that open it.
fn words_of_title(title: &str) -> Vec<String> {
    let is_tag = |word: &str| word.starts_with('[') && word.ends_with(']');
    let words = title
        .split(' ')
        .skip_while(|word| squash::is_reference(word) || is_tag(word));
    let mut words: Vec<String> = words.map(str::to_owned).collect();
    let label = words
        .iter()
        .take(MAX_LABEL_WORDS)
        .position(|word| word.ends_with(':'));
    if let Some(end) = label.filter(|end| words.len() > end + MIN_WORDS) {
        words.drain(..=end);
    }
    words
}

/// Tests or documents alone are not yet the feature or the fix that the words promise.
fn is_only_prepared(promised: Option<CommitType>, facts: &Facts) -> bool {
    matches!(promised, Some(CommitType::Feat | CommitType::Fix))
        && matches!(facts.only, Some(Class::Test | Class::Doc))
}

/// What a branch's name says of its first commit. At most one of the two is there.
#[derive(Default)]
pub struct BranchWords {
    /// It starts with a verb and says what is done: `retry dropped uploads`.
    pub sentence: Wordings,
    /// It only names what is added or touched: `add pagination`, `fix login loop`.
    pub topic: Wordings,
}

pub fn of_branch(scene: &Scene) -> BranchWords {
    let mut found = BranchWords::default();
    let Some(BranchName { commit_type, words }) = branch_name(scene) else {
        return found;
    };
    let (facts, text) = (scene.facts, words.join(" "));
    let speaks_of_tests = words.iter().any(|word| TEST_WORDS.contains(&word.as_str()));
    // Many people commit a failing test first.
    let is_preparation = !speaks_of_tests
        && (is_only_prepared(commit_type, facts) || facts.only == Some(Class::Test));
    if words.len() < MIN_WORDS || is_preparation || text.contains(secrets::MASK) {
        return found;
    }
    let vocabulary = Vocabulary::of(facts);
    if Claim::new(&words, commit_type, facts, &vocabulary).is_contradicted() {
        return found;
    }
    let has_verb = starts_with_verb(&words, facts, &vocabulary);
    let object = roots(&words[usize::from(has_verb)..].join(" "));
    let shown = object.iter().filter(|root| vocabulary.has(root)).count();
    let verb = words[0].as_str();
    let is_sentence = has_verb && words.len() >= MIN_SENTENCE_WORDS && !VAGUE_VERBS.contains(&verb);
    if is_sentence && shown > 0 && 2 * shown >= object.len() {
        let is_telegram =
            words.len() > MAX_UNLINKED_WORDS && !words.iter().any(|word| is_link(word));
        if is_telegram {
            found.topic.push(text);
        } else {
            found.sentence.push(text);
        }
    } else if shown > 0 && shown == object.len() {
        // Without a verb of its own, a name takes the one that its folder stands for.
        let nouns = words.split(|word| is_link(word));
        let is_thing = !words.iter().any(|word| is_verb(word))
            && nouns.into_iter().all(|run| run.len() <= MAX_NOUNS);
        let is_new = object.iter().any(|root| vocabulary.gains(root))
            && facts.new_code.len() >= NEW_LINES_PER_OLD * facts.old_code.len();
        found.topic.extend(match commit_type {
            _ if has_verb && (VAGUE_VERBS.contains(&verb) || ["add", "remove"].contains(&verb)) => {
                Some(text)
            }
            Some(CommitType::Feat) if !has_verb && is_thing && is_new => {
                Some(format!("add {text}"))
            }
            Some(CommitType::Fix) if !has_verb && is_thing => Some(format!("fix {text}")),
            _ => None,
        });
    }
    found
}

/// The name without this repository's template, if this is the branch's first commit.
fn branch_name(scene: &Scene) -> Option<BranchName> {
    let (intent, history) = (scene.evidence.intent, scene.evidence.history);
    let branch = intent.branch.as_deref().filter(|_| intent.starts_branch)?;
    let known = intent.known_branches.iter().map(String::as_str);
    let subjects = history
        .commits()
        .iter()
        .map(|commit| commit.subject.as_str());
    let merged = history.branch_types().into_iter().map(|(name, _)| name);
    let template = Template::new(known.chain(merged).chain([branch]), subjects.collect());
    let mut name = BranchName::parse(branch, scene.evidence.author, &template);
    // In `parser-skip-blank-lines`, the first word is said by the scope.
    if let [first, second, ..] = &name.words[..]
        && first.eq_ignore_ascii_case(scene.scope)
        && is_verb(second)
    {
        name.words.remove(0);
    }
    Some(name)
}

fn starts_with_verb(name: &[String], facts: &Facts, vocabulary: &Vocabulary) -> bool {
    let (first, second) = (name[0].as_str(), name[1].as_str());
    // `restore-dialog-width` beside `restore.tsx` or an old `RestoreDialog` opens with a name.
    let mut edited = facts
        .main_files()
        .into_iter()
        .filter(|file| file.is_edited());
    let is_name = edited.any(|file| words(&file.path).any(|word| word.eq_ignore_ascii_case(first)))
        || vocabulary.had(&format!("{first}{second}"));
    // `remove-button-not-shown` and `save-is-slow` report a fault.
    let is_report = name
        .iter()
        .any(|word| word == "not" || english::is_auxiliary(word));
    if is_report || (is_name && first != "add") || is_verb(second) {
        return false;
    }
    // `cache-key` names a thing, while `cache-the-key` is an order.
    is_verb(first)
        || ["support", "update", "pin"].contains(&first)
        || (may_be_verb(first) && english::is_article(second))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_loses_its_ticket_its_tags_and_its_label() {
        let words = words_of_title("ENG-12 [Bug] Uploads: retry on failure");
        assert_eq!(words, ["retry", "on", "failure"]);
        assert_eq!(words_of_title("Uploads: slow"), ["Uploads:", "slow"]);
    }
}
