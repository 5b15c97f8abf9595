//! What the author has already said about a change, before committing it.

pub mod branch;
mod contradiction;
pub mod gather;
pub(super) mod purpose;
pub mod squash;
pub(super) mod template;

/// Each text is one line with its secrets masked, so that it can go into a subject or a prompt.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Intent {
    /// From `--hint` or `PITH_HINT`.
    pub hint: Option<String>,
    /// The subjects of the commits being squashed, oldest first.
    pub squashed: Vec<String>,
    pub task_title: Option<String>,
    /// `None` on a detached HEAD and on a long-lived branch such as `main`.
    pub branch: Option<String>,
    /// The names of the repository's branches, which show their template. Only a branch's first commit needs them.
    pub known_branches: Vec<String>,
    /// A title describes only the first commit of its task.
    pub starts_task: bool,
    /// A branch's name describes only the first commit of that branch.
    pub starts_branch: bool,
}

/// Where the words of an offline draft came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    Change,
    Hint,
    Squash,
    TaskTitle,
    Branch,
}
