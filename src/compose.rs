//! Joins a guessed type, scope and description into subjects that pass the repository's own check.

use std::cell::OnceCell;

use crate::draft::Guess;
use crate::draft::intent::Origin;
use crate::lint::RuleId;
use crate::lint::setting::Settings;
use crate::lint::{Linter, Stage, fix};
use crate::message::header::{self, Header, Prefix};
use crate::message::sections::Message;
use crate::trail::footer;
use crate::{secrets, text};

/// A description cut shorter than this says nothing.
const MIN_DESCRIPTION: usize = 8;
/// The lead in probability under which the type is a close call.
const CLEAR_LEAD: f32 = 0.25;
const MAX_ALTERNATIVES: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DraftSource {
    Offline,
    /// An agent's notes.
    Context,
    /// A provider, by its name.
    Provider(String),
}

impl DraftSource {
    /// The value of `source` in JSON.
    pub fn name(&self) -> &str {
        match self {
            Self::Offline => "offline",
            Self::Context => "context",
            Self::Provider(name) => name,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub subject: String,
    /// Wrapped, and short enough for the whole message to pass the check. Only a provider writes one.
    pub body: Option<String>,
    pub source: DraftSource,
    pub alternatives: Vec<String>,
    pub is_close_call: bool,
    /// The description only says where the change is, or is a doubtful guess.
    pub is_weak: bool,
    /// Where an offline draft's words came from.
    pub words_from: Origin,
    /// Every allowed type, likeliest first.
    pub types: Vec<String>,
    /// Scopes to pick from, likeliest first. The empty one stands for no scope.
    pub scopes: Vec<String>,
    /// Public names that the change removes or renames.
    pub removed_names: Vec<String>,
}

/// The parts of a subject that are settled, and so are not guessed.
#[derive(Clone, Debug, Default)]
pub struct Fixed {
    pub kind: Option<String>,
    /// Empty for no scope.
    pub scope: Option<String>,
    pub breaking: bool,
}

impl Draft {
    /// A subject that needed no guess.
    pub fn certain(subject: String) -> Self {
        Self {
            subject,
            body: None,
            source: DraftSource::Offline,
            alternatives: Vec::new(),
            is_close_call: false,
            is_weak: false,
            words_from: Origin::Change,
            types: Vec::new(),
            scopes: Vec::new(),
            removed_names: Vec::new(),
        }
    }

    /// The subject, and the body if there is one.
    pub fn text(&self) -> String {
        match &self.body {
            Some(body) => format!("{}\n\n{body}", self.subject),
            None => self.subject.clone(),
        }
    }

    /// The same draft with a better subject, to which the present one becomes an alternative.
    pub fn led_by(mut self, subject: String) -> Self {
        if !self.is_weak {
            self.alternatives.insert(0, self.subject);
        }
        self.alternatives.retain(|other| *other != subject);
        self.alternatives.truncate(MAX_ALTERNATIVES);
        Self {
            subject,
            is_close_call: false,
            is_weak: false,
            ..self
        }
    }

    /// Where it came from, to follow "drafted".
    pub fn origin(&self) -> String {
        match &self.source {
            DraftSource::Offline => match self.words_from {
                Origin::Change => "from the staged change",
                Origin::Hint => "from your hint",
                Origin::Squash => "from the squashed commits",
                Origin::TaskTitle => "from the task's title",
                Origin::Branch => "from the branch's name",
            }
            .to_owned(),
            DraftSource::Context => "from the agent's context".to_owned(),
            DraftSource::Provider(provider) => format!("by the {provider} provider"),
        }
    }
}

/// What the check makes of a model's reply.
#[derive(Debug, PartialEq, Eq)]
pub enum Judgement {
    Sound(String),
    /// Sound once cut, as here.
    TooLong(String),
    /// With the reason.
    Unsound(String),
}

#[derive(Clone)]
pub struct Composer<'a> {
    settings: &'a Settings,
    /// For the whole line.
    pub max_chars: usize,
    pub fixed: Fixed,
}

impl<'a> Composer<'a> {
    pub fn new(settings: &'a Settings, max_chars: usize) -> Self {
        Self {
            settings,
            max_chars: max_chars.min(settings.limit(RuleId::HeaderMaxLength)),
            fixed: Fixed::default(),
        }
    }

    /// `place` names where the change is, to lengthen a description that a rule finds too short.
    pub fn draft(&self, guess: &Guess, place: &str) -> Draft {
        let longer = OnceCell::new();
        let subject_for = |kind: &str, descriptions: &[String]| {
            let lengthen = || longer.get_or_init(|| lengthened(&guess.descriptions, place));
            self.subject(kind, &guess.scopes, descriptions)
                .or_else(|| self.subject(kind, &guess.scopes, lengthen()))
        };
        let by_type: Vec<(&str, f32, String)> = guess
            .types
            .iter()
            .filter_map(|(kind, odds)| {
                Some((
                    kind.as_str(),
                    *odds,
                    subject_for(kind, &guess.descriptions)?,
                ))
            })
            .take(3)
            .collect();
        let Some((kind, odds, subject)) = by_type.first() else {
            // The rules contradict each other, and the check will say how.
            let kind = guess.types.first().map_or("chore", |(kind, _)| kind);
            let line = header::join(
                kind,
                "",
                false,
                &one_line(guess.descriptions.first().map_or(place, String::as_str)),
            );
            let line = self.with_fixed_parts(&line);
            return Draft::certain(text::ellipsize(&line, self.max_chars).into_owned());
        };
        let reworded = (1..guess.descriptions.len())
            .filter_map(|from| subject_for(kind, &guess.descriptions[from..]));
        let mut alternatives: Vec<String> = Vec::new();
        for other in by_type[1..]
            .iter()
            .map(|(_, _, other)| other.clone())
            .chain(reworded)
        {
            if other != *subject
                && !alternatives.contains(&other)
                && alternatives.len() < MAX_ALTERNATIVES
            {
                alternatives.push(other);
            }
        }
        let is_close_call = by_type
            .get(1)
            .is_some_and(|(_, next, _)| odds - next < CLEAR_LEAD);
        Draft {
            subject: subject.clone(),
            alternatives,
            is_close_call: is_close_call && self.fixed.kind.is_none(),
            types: guess.types.iter().map(|(kind, _)| kind.clone()).collect(),
            scopes: guess.scopes.clone(),
            ..Draft::certain(String::new())
        }
    }

    /// The likeliest type and scope that the rules allow.
    pub fn prefix(&self, guess: &Guess) -> Option<Prefix> {
        let subject = self.draft(guess, "").subject;
        Header::parse(&subject).ok().map(|header| header.prefix())
    }

    /// Every subject that a guess allows, the likelier first.
    pub fn variants<'g>(
        &'g self,
        guess: &'g Guess,
        place: &str,
    ) -> impl Iterator<Item = String> + use<'g, 'a> {
        let placed = lengthened(&guess.descriptions, place)
            .into_iter()
            .take(guess.descriptions.len());
        let descriptions: Vec<String> = guess.descriptions.iter().cloned().chain(placed).collect();
        guess.types.iter().flat_map(move |(kind, _)| {
            let each = descriptions.clone().into_iter();
            each.filter_map(|description| self.subject(kind, &guess.scopes, &[description]))
        })
    }

    /// An agent's own words, with their type and scope as far as the rules allow, and the guess's for the rest.
    pub fn adopt(&self, words: &str, guess: &Guess) -> Option<String> {
        let prefix = self.prefix(guess)?;
        let line = self.typed(words, &prefix, true);
        let header = Header::parse(&line).ok();
        let own = header.as_ref().filter(|header| self.allows(header.kind()));
        own.and_then(|_| self.fit(&line)).or_else(|| {
            let description = [own.map_or(words, Header::subject).to_owned()];
            let kind = own.map_or(prefix.kind.as_str(), Header::kind);
            let subject = self.subject(kind, &guess.scopes, &description)?;
            let found = Header::parse(&subject).ok()?;
            let marked = header::join(
                kind,
                found.scope(),
                own.is_some_and(|own| own.breaking),
                found.subject(),
            );
            self.fit(&marked).or(Some(subject))
        })
    }

    /// Judges the first of a reply's lines that has a type. `prefix` serves for one that is only a description.
    pub fn judge(&self, lines: &[String], prefix: &Prefix) -> Judgement {
        let mended: Vec<String> = lines
            .iter()
            .map(|line| self.typed(line, prefix, false))
            .collect();
        let has_type =
            |line: &&String| Header::parse(line).is_ok_and(|header| self.allows(header.kind()));
        // Only the author can say that a task is complete.
        let mut usable = mended
            .iter()
            .filter(|line| !footer::is_completion_header(line));
        let Some(line) = usable.clone().find(has_type).or(usable.next()) else {
            return Judgement::Unsound("no line of it starts with a type and a colon".into());
        };
        self.accept(line)
            .map(Judgement::Sound)
            .or_else(|| self.fit(line).map(Judgement::TooLong))
            .unwrap_or_else(|| {
                let problem = self
                    .linter()
                    .check(&Message::parse(line), 0)
                    .into_iter()
                    .next();
                Judgement::Unsound(
                    problem.map_or("it is too long".into(), |problem| problem.message),
                )
            })
    }

    fn linter(&self) -> Linter<'a> {
        Linter::new(self.settings, Stage::HeaderOnly)
    }

    fn allows(&self, kind: &str) -> bool {
        let types = self.settings.allowed(RuleId::TypeEnum);
        types.is_empty() || types.iter().any(|allowed| allowed == kind)
    }

    /// A line after the check's fixes, with a type if it had none. With `is_trusted` an unknown word before a
    /// colon becomes the scope; from a model, it more often starts a remark.
    fn typed(&self, line: &str, prefix: &Prefix, is_trusted: bool) -> String {
        let (word, rest) = line.split_at(
            line.find(|c: char| !c.is_alphanumeric())
                .unwrap_or(line.len()),
        );
        let verb = word.to_lowercase();
        // In `Retry (twice): …` the first word is the description's own.
        let marks = if is_trusted && !self.allows(&verb) {
            rest
        } else {
            rest.trim_start()
        };
        let has_colon = marks.starts_with(['(', ':', '：', '!']) && rest.contains([':', '：']);
        if has_colon || marks.starts_with("- ") || line.starts_with('[') {
            return fix::mend_header(
                &self.linter(),
                text::head(line, 400),
                is_trusted.then_some(prefix),
            );
        }
        // `Fix the upload` names its type, and still needs its verb.
        let names_type =
            matches!(verb.as_str(), "fix" | "refactor" | "revert") && self.allows(&verb);
        let line = header::join(
            if names_type { &verb } else { &prefix.kind },
            &prefix.scope,
            false,
            line,
        );
        fix::mend_header(&self.linter(), text::head(&line, 400), None)
    }

    /// With the first scope that can be used, the first description that fits whole, or else one cut to fit.
    pub fn subject(
        &self,
        kind: &str,
        scopes: &[String],
        descriptions: &[String],
    ) -> Option<String> {
        scopes
            .iter()
            .filter(|scope| *scope != kind)
            .find_map(|scope| {
                let lines = || {
                    descriptions.iter().map(|description| {
                        header::join(kind, &one_line(scope), false, &one_line(description))
                    })
                };
                lines()
                    .find_map(|line| self.accept(&line))
                    .or_else(|| lines().find_map(|line| self.fit(&line)))
            })
    }

    /// A conventional line after the check's own fixes, cut to the limits, if it then has no problem.
    pub fn fit(&self, line: &str) -> Option<String> {
        let line = self.with_fixed_parts(text::head(line, 400));
        let line = fix::mend_header(&self.linter(), &line, None);
        let header = Header::parse(&line).ok()?;
        let prefix = &line[..header.subject_span.start];
        let room = self
            .max_chars
            .saturating_sub(text::length(prefix))
            .min(self.settings.limit(RuleId::SubjectMaxLength));
        // One character less leaves room for a full stop that a rule demands.
        let cuts = [room, room.saturating_sub(1)]
            .into_iter()
            .filter(|_| room >= MIN_DESCRIPTION.min(text::length(header.subject())));
        cuts.map(|room| format!("{prefix}{}", text::ellipsize(header.subject(), room)))
            .find_map(|line| self.accept(&line))
    }

    /// What the check has against a subject, if anything.
    pub fn problem(&self, subject: &str) -> Option<String> {
        let problems = self.linter().check(&Message::parse(subject), 0);
        problems.into_iter().next().map(|problem| problem.message)
    }

    fn with_fixed_parts(&self, line: &str) -> String {
        let Ok(header) = Header::parse(line) else {
            return line.to_owned();
        };
        header::join(
            self.fixed.kind.as_deref().unwrap_or(header.kind()),
            self.fixed.scope.as_deref().unwrap_or(header.scope()),
            self.fixed.breaking || header.breaking,
            header.subject(),
        )
    }

    fn accept(&self, line: &str) -> Option<String> {
        let mended = fix::mend_header(&self.linter(), &self.with_fixed_parts(line), None);
        let is_clean = text::length(&mended) <= self.max_chars
            && self.linter().check(&Message::parse(&mended), 0).is_empty();
        is_clean.then_some(mended)
    }
}

/// Text from a path, a diff or a model, as words on one line with no secret or CI command among them.
pub fn one_line(text: &str) -> String {
    let masked = secrets::mask(text);
    let is_gap =
        |c: char| c.is_whitespace() || text::is_control(c) || matches!(c, '\u{feff}' | '\u{200b}');
    let line = masked
        .split(is_gap)
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ");
    text::disarm(&line).into_owned()
}

fn lengthened(descriptions: &[String], place: &str) -> Vec<String> {
    let endings = [
        format!("in {place}"),
        format!("in {place} as part of the staged change to this repository"),
    ];
    endings
        .iter()
        .flat_map(|ending| {
            descriptions
                .iter()
                .map(move |description| format!("{description} {ending}"))
        })
        .collect()
}
