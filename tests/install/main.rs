//! `install`, `uninstall`, `doctor` and `install.sh`. The ignored tests need other programs, which `.ci/run` installs.

mod config_hooks;
mod doctor;
mod earlier_hooks;
mod folders;
mod interruptions;
mod lfs;
mod managers;
mod script;
mod stubs;
#[path = "../support/mod.rs"]
mod support;
mod tools;
