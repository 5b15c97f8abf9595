//! Gathers what the commands decide on: the repository, its policy, the task, the state and the staged change.

mod amending;
pub mod asking;
pub mod audit;
pub mod commitlint;
pub mod context;
pub mod drafting;
pub mod handover;
pub mod ids;
mod intent;
pub mod message_file;
pub mod next_commit;
mod offline;
pub mod packages;
pub mod policy_file;
pub mod preview;
pub mod saved;
pub mod scopes;
pub mod situation;
mod squashing;
pub mod stamping;
pub mod started;
pub mod state;
pub mod task;
pub mod verdict;

use crate::config::policy::Policy;
use crate::git::repo::Repo;
pub use policy_file::{committed_policy, parse_policy, policy, policy_if_any};

#[derive(Clone, Copy)]
pub struct Workspace<'a> {
    pub repo: &'a Repo,
    pub policy: &'a Policy,
}
