//! What a CI service says has happened, in the same terms for every service.

pub enum Event {
    Push(Push),
    Request(Request),
    /// A merge queue's group, whose commits are already the ones that the base will get.
    Queue(Request),
    Deletion,
}

/// A push, or any other run that is not for a pull request.
#[derive(Default)]
pub struct Push {
    /// The commit to check; `None` for what is checked out.
    pub after: Option<String>,
    /// `None` for a tag, or where the service names no branch.
    pub branch: Option<String>,
    /// `None` where the service does not say.
    pub default_branch: Option<String>,
    /// Where the branch was before. `None` for a new branch, a tag, or a run that no push started.
    pub before: Option<String>,
    /// The commit of the branch's last build, on a service that does not describe the push itself.
    pub last_built: Option<String>,
    pub is_forced: bool,
    /// The pushed commits, as far as the event lists them.
    pub listed: Vec<String>,
    /// Whether the service describes the push, so that a range with no commits can be believed.
    pub may_be_empty: bool,
}

/// A pull request or a merge request.
#[derive(Default)]
pub struct Request {
    /// `None` for what is checked out.
    pub head: Option<String>,
    pub head_branch: Option<String>,
    /// With neither a base nor its branch, the request is for the default branch.
    pub base: Option<String>,
    pub base_branch: Option<String>,
    pub title: Option<String>,
    pub author: String,
    /// Whether the forge takes the subject of a request's only commit for its squash, and not the title.
    pub prefers_only_commit: bool,
    /// As the event counts them, merges included.
    pub commit_count: Option<u64>,
}

/// Git and the forges write zeros where there is no commit.
pub fn real_id(id: Option<String>) -> Option<String> {
    id.filter(|id| !crate::git::range::is_zero(id))
}

/// The branch that a full ref names; `None` for a tag or a pull request's ref.
pub fn branch_of(reference: &str) -> Option<String> {
    reference.strip_prefix("refs/heads/").map(str::to_owned)
}
