//! The arguments for installing the hooks and setting a team up.

use std::path::PathBuf;

use clap::Args;

use crate::trail::style::FooterWhen;

#[derive(Args)]
pub struct InstallArgs {
    /// Also start this task
    #[arg(long, value_name = "ID")]
    pub task: Option<String>,
    /// Also check commits before they are pushed
    #[arg(long)]
    pub pre_push: bool,
    /// Check commits that are pushed to this repository
    #[arg(long)]
    pub pre_receive: bool,
    /// Install for all of your repositories
    #[arg(long)]
    pub global: bool,
    /// Set when commits get the footer (git config pith.footer)
    #[arg(long, value_name = "WHEN")]
    pub footer: Option<FooterWhen>,
    /// In a terminal, ask whether to finish your words, which commits get the footer, and whether to connect a model
    #[arg(long)]
    pub ask: bool,
    /// For install.sh: as --footer, but only in a repository that was not set up before
    #[arg(long, hide = true, value_name = "WHEN")]
    pub first_footer: Option<FooterWhen>,
}

#[derive(Args)]
pub struct ImportArgs {
    /// A JSON or YAML config, a package.json, or - for standard input
    pub file: PathBuf,
    /// Replace a .pith.toml that is already there
    #[arg(long)]
    pub force: bool,
    /// Print the result, and write no file
    #[arg(long, conflicts_with = "force")]
    pub stdout: bool,
}
