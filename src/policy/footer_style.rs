//! Which commits get a footer, and what is in it: `[footer]` in the policy.

use crate::message::trailers::TASK_KEY;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum FooterWhen {
    /// When a task or a state is known
    #[default]
    Task,
    /// On every commit; with no task, the id is the branch's name or `untracked`
    Always,
    /// On no commit
    Never,
}

impl FooterWhen {
    pub const ALL: [Self; 3] = [Self::Task, Self::Always, Self::Never];
    pub const NAMES: [&str; 3] = ["task", "always", "never"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SnapshotWhen {
    /// Beside every task id, as `{}` where there is no state.
    #[default]
    Always,
    /// Only where there is a state.
    State,
    Never,
}

impl SnapshotWhen {
    pub const ALL: [Self; 3] = [Self::Always, Self::State, Self::Never];
    pub const NAMES: [&str; 3] = ["always", "state", "never"];
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FooterStyle {
    /// `None` leaves it to git config `pith.footer`.
    pub when: Option<FooterWhen>,
    pub task_key: String,
    pub snapshot: SnapshotWhen,
}

impl Default for FooterStyle {
    fn default() -> Self {
        Self {
            when: None,
            task_key: TASK_KEY.to_owned(),
            snapshot: SnapshotWhen::default(),
        }
    }
}
