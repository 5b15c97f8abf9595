//! Builds the prompt for a provider within a fixed size, and cleans the reply.

mod budget;
pub mod context;
mod diff;
mod listing;
pub mod reply;
mod rules;

use crate::change::Change;
use crate::draft::Guess;
use crate::lint::setting::Settings;
use crate::message::header::Prefix;
use budget::{cost, phrase};
use context::Context;
pub use listing::file_line;

/// Bytes of the prompt as JSON. The rest of a request fits in what this leaves of 20,000.
pub const ROOM: usize = 19_000;
/// Kept free for a second request's additions, so that the change reads the same in both.
const RESERVE: usize = 1200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prompt {
    pub system: String,
    pub user: String,
}

impl Prompt {
    /// Both parts, for a reader that takes only one.
    pub fn text(&self) -> String {
        format!("{}\n\n{}\n", self.system, self.user)
    }

    /// Shows that a provider answers, and tells it nothing.
    pub fn probe() -> Self {
        Self {
            system: "This is a test of the connection.".into(),
            user: "Reply with the word ok.".into(),
        }
    }
}

pub struct Brief<'a> {
    pub change: &'a Change,
    pub guess: &'a Guess,
    /// The type and scope of the offline draft.
    pub hint: Prefix,
    pub rules: &'a Settings,
    pub max_chars: usize,
    pub instructions: &'a str,
    pub context: &'a Context,
    /// Subjects that the author has turned down, oldest first.
    pub declined: &'a [String],
}

impl Brief<'_> {
    /// `objection` says what was wrong with the last reply.
    pub fn prompt(&self, room: usize, objection: Option<&str>) -> Prompt {
        let system = rules::system(self);
        let opening = [
            self.examples(),
            listing::section(&self.change.files, room / 8),
        ]
        .concat();
        let left = room.saturating_sub(cost(&system) + cost(&opening) + RESERVE);
        // Each of the two has half, and whatever the other does not need.
        let mut diff = diff::section(&self.change.files, left);
        let context = self
            .context
            .section(left.saturating_sub(cost(&diff)).max(left / 2));
        if cost(&diff) + cost(&context) > left {
            diff = diff::section(&self.change.files, left.saturating_sub(cost(&context)));
        }
        Prompt {
            system,
            user: [opening, context, diff, self.request(objection)].concat(),
        }
    }

    fn examples(&self) -> String {
        // A forge added the pull request's number, and a model would make one up to match.
        let own_words = self
            .guess
            .similar
            .iter()
            .take(5)
            .filter_map(|old| old.split(" (#").next());
        let subjects: String = own_words
            .map(|old| format!("- {}\n", phrase(old, 120)))
            .collect();
        if subjects.is_empty() {
            return subjects;
        }
        format!(
            "Subjects of earlier changes to similar files. Follow their style, not their content:\n{subjects}\n"
        )
    }

    fn request(&self, objection: Option<&str>) -> String {
        let Prefix { kind, scope } = &self.hint;
        let scope = if scope.is_empty() {
            "no scope".into()
        } else {
            format!("the scope {}", phrase(scope, 60))
        };
        let mut request = format!(
            "A guess, which you may overrule: the type {}, with {scope}.\n",
            phrase(kind, 30)
        );
        if !self.declined.is_empty() {
            request += "The author turned these down, so say it another way:\n";
            request.extend(
                self.declined
                    .iter()
                    .rev()
                    .take(4)
                    .map(|old| format!("- {}\n", phrase(old, 110))),
            );
        }
        if let Some(objection) = objection {
            request += &format!(
                "Your last reply could not be used: {}.\n",
                phrase(objection, 240)
            );
            request += "Be strict this time: one line, starting with the type, and no word before or after it.\n";
        }
        request
            + &format!(
                "Write the subject for this change, in at most {} characters.",
                self.max_chars
            )
    }
}
