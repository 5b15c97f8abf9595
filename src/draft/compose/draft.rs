//! A drafted subject, with all that the editor and the dialogue say about it.

use crate::draft::intent::Origin;

pub const MAX_ALTERNATIVES: usize = 4;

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
    /// The description says only what was added, removed or touched, and may miss the point.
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
