//! What detectors find in a change, as plain data with no English in it.

use super::facts::Dependency;
use crate::change::Class;

#[derive(Clone, Debug, PartialEq)]
pub enum Finding<'a> {
    Added(Thing),
    Removed(Thing),
    Renamed {
        old: String,
        new: String,
    },
    Moved {
        thing: Thing,
        to: String,
    },
    Replaced {
        old: Thing,
        new: Thing,
    },
    Set {
        name: String,
        old: Option<String>,
        new: String,
    },
    /// Something else was done to a thing.
    Edited(Action, Thing),
    /// An argument that joins or leaves a call.
    Passed {
        argument: String,
        callee: String,
        is_new: bool,
    },
    /// A new `if`, with what its body does.
    Guarded(Condition, Reaction),
    Dependencies(Vec<Dependency<'a>>),
    Released {
        old: Option<&'a str>,
        new: &'a str,
        has_notes: bool,
        package: Option<&'a str>,
    },
    /// Something that the author wrote about the change.
    Stated(Sentence),
    /// All that is known is where the change is.
    Touched(Thing),
}

/// Things of one kind, such as two functions. They may have no names: `the imports`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Thing {
    pub noun: Noun,
    pub names: Vec<String>,
    pub count: usize,
}

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Noun {
    /// A name that needs no noun beside it.
    Name,
    /// A string, a number or a word from the changed lines.
    Value,
    /// Words of running text.
    Quotation,
    /// The words that several new names share.
    Topic,
    /// What a folder in the plural calls its files: `commands` holds commands.
    Role(&'static str),
    // In code.
    Function, Method, Constant, Type, Setting, Flag, Field, Variant, Parameter, Import, Comment,
    Logging, Warning, Check, Message, TypeHint, ReturnType, LintWarning, Test, Code, Style,
    // In documents.
    Section, Example, Link, Badge, Typo, Formatting, Wording, CopyrightYear, Url, Description,
    // In settings.
    Step, Job, Script, Target, Entry, Dependency, Version,
    // Files.
    File, SourceFile, Module, Component, Page, Docs, Readme, Tests, Workflow, CiSettings,
    Changelog, LockFile, Manifest, Translations, Asset, Submodule, Project,
}

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Await, Call, Catch, Change, Check, Clear, Close, Correct, Deprecate, Document, Expand, Export,
    Extract, FallBack, Format, Handle, Ignore, Import, Invert, MakeAsync, MakeExecutable,
    MakePrivate, MakePublic, Mention, Reexport, Reorder, Reword, Set, Silence, Simplify, Skip,
    StopCalling, StopChecking, StopExporting, StopIgnoring, Throw, Update, Use, AlsoCheck,
    MakeNonExecutable,
}

/// The test of an `if`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    Missing(String),
    Empty(String),
    Zero(String),
    /// A name or a call that is true, or that is false.
    Is(String, bool),
    /// Short code that reads well enough as it is, such as `size > 9`.
    Code(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reaction {
    Fails,
    Returns,
    Skips,
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sentence {
    pub text: String,
    pub kind: SentenceKind,
    /// What it speaks of without naming it, such as the function that a test is for.
    pub subject: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SentenceKind {
    /// A task's title or a branch's name that starts with a verb.
    Imperative,
    /// One that only names a thing.
    Topic,
    /// One that only names a thing, on a change that mostly adds code.
    NewTopic,
    /// The name of a new test of the changed code.
    Behaviour,
    /// The name of a new test, in a change that is about the test itself.
    TestName,
    Comment,
    /// A changelog entry. Its subject is the heading above it.
    Entry,
    /// A changelog entry, in a change that is about the changelog itself.
    QuotedEntry,
    /// New running text in a document.
    Note,
    Error,
    Warning,
    /// The team's usual description of a chore on the same files.
    Routine,
}

/// A finding that could become the description.
#[derive(Clone, Debug)]
pub struct Candidate<'a> {
    pub finding: Finding<'a>,
    pub place: Option<Thing>,
    /// The share of the change that it accounts for, from 0 to 1; see `Facts::share_of_lines`.
    pub explains: f32,
    /// The class of the files that it is about.
    pub class: Class,
    /// The name of the detector that found it, by which the ranking knows it.
    pub detector: &'static str,
    /// What else speaks for or against it. The ranking learns a weight for each name.
    pub signs: Vec<(&'static str, f32)>,
}

impl Thing {
    pub fn named(noun: Noun, name: impl Into<String>) -> Self {
        Self::all(noun, [name])
    }

    pub fn all(noun: Noun, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        Self {
            noun,
            count: names.len(),
            names,
        }
    }

    pub fn unnamed(noun: Noun, count: usize) -> Self {
        Self {
            noun,
            names: Vec::new(),
            count,
        }
    }
}

impl<'a> Finding<'a> {
    /// The candidate for this finding. `detect::all` fills in the detector's name.
    pub fn explaining(self, share: f32, class: Class) -> Candidate<'a> {
        Candidate {
            finding: self,
            place: None,
            explains: share,
            class,
            detector: "",
            signs: Vec::new(),
        }
    }

    pub fn is_stated(&self, kind: SentenceKind) -> bool {
        matches!(self, Self::Stated(sentence) if sentence.kind == kind)
    }

    /// Whether it says that a named thing came, went, moved or got a value, which leaves little to doubt.
    pub fn is_definite(&self) -> bool {
        match self {
            Self::Added(thing) | Self::Removed(thing) | Self::Moved { thing, .. } => {
                !thing.names.is_empty() && thing.noun != Noun::Topic
            }
            Self::Renamed { .. } | Self::Set { .. } | Self::Dependencies(_) => true,
            _ => false,
        }
    }

    /// A short name for its kind, such as `Added Function`, for the fitted models.
    pub fn label(&self) -> String {
        let noun = |thing: &Thing| match thing.noun {
            Noun::Role(_) => "Role".to_owned(),
            noun => format!("{noun:?}"),
        };
        match self {
            Self::Added(thing) => format!("Added {}", noun(thing)),
            Self::Removed(thing) => format!("Removed {}", noun(thing)),
            Self::Renamed { .. } => "Renamed".to_owned(),
            Self::Moved { thing, .. } => format!("Moved {}", noun(thing)),
            Self::Replaced { new, .. } => format!("Replaced {}", noun(new)),
            Self::Set { .. } => "Set".to_owned(),
            Self::Edited(action, thing) => format!("{action:?} {}", noun(thing)),
            Self::Passed { .. } => "Passed".to_owned(),
            Self::Guarded(_, reaction) => format!("Guarded {reaction:?}"),
            Self::Dependencies(_) => "Dependencies".to_owned(),
            Self::Released { .. } => "Released".to_owned(),
            Self::Stated(sentence) => format!("Stated {:?}", sentence.kind),
            Self::Touched(thing) => format!("Touched {}", noun(thing)),
        }
    }

    /// The texts that it quotes from the changed lines, any of which could be a secret.
    pub fn values(&self) -> Vec<&str> {
        fn quoted(thing: &Thing) -> Vec<&str> {
            match thing.noun {
                Noun::Value | Noun::Quotation | Noun::Entry | Noun::Step | Noun::Flag => {
                    thing.names.iter().map(String::as_str).collect()
                }
                _ => Vec::new(),
            }
        }
        match self {
            Self::Added(thing) | Self::Removed(thing) | Self::Edited(_, thing) => quoted(thing),
            Self::Moved { thing, .. } | Self::Touched(thing) => quoted(thing),
            Self::Replaced { old, new } => [quoted(old), quoted(new)].concat(),
            Self::Set { new, .. } => vec![new],
            Self::Passed { argument, .. } => vec![argument],
            Self::Guarded(Condition::Code(code) | Condition::Is(code, _), _) => vec![code],
            Self::Stated(sentence) if sentence.kind == SentenceKind::Note => vec![&sentence.text],
            _ => Vec::new(),
        }
    }
}

impl Candidate<'_> {
    pub fn at(self, place: Option<Thing>) -> Self {
        Self { place, ..self }
    }

    pub fn has_sign(&self, name: &str) -> bool {
        self.signs
            .iter()
            .any(|(sign, value)| *sign == name && *value > 0.0)
    }

    pub fn with_sign(mut self, name: &'static str, value: impl Into<f32>) -> Self {
        self.signs.push((name, value.into()));
        self
    }
}

impl Sentence {
    pub fn new(kind: SentenceKind, text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            kind,
            subject: None,
        }
    }

    pub fn about(self, subject: Option<&str>) -> Self {
        Self {
            subject: subject.map(str::to_owned),
            ..self
        }
    }
}
