//! `git pith completions`, `man` and `schema`: the interface, for shells, `man` and editors.

use std::io::{self, Write};

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::Cli;
use crate::console::{self, Outcome};
use crate::policy::schema;

/// Git's own completion calls a function of this name for `git pith`, and expects each word with its space.
const BASH_BRIDGE: &str = r#"
_git_pith() {
    local at=${__git_cmd_idx:-1}
    local COMP_WORDS=(git-pith "${COMP_WORDS[@]:at+1}") COMP_CWORD=$((COMP_CWORD - at))
    FUNCTION git-pith "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
    [[ -d ${COMPREPLY[0]-.} ]] || COMPREPLY=("${COMPREPLY[@]/%/ }")
}
"#;

pub fn completions(shell: Shell) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "git-pith", &mut script);
    let mut script = String::from_utf8(script)?;
    if shell == Shell::Bash {
        // clap_complete takes the dash in our name for a subcommand in half of its labels.
        script = script.replace("git__subcmd__pith", "git__pith");
        let function = script.split('(').next().unwrap_or_default().to_owned();
        script += &BASH_BRIDGE.replace("FUNCTION", &function);
    }
    io::stdout().write_all(script.as_bytes())?;
    Ok(Outcome::Fine)
}

/// One page, with a section for each command.
pub fn man() -> Result<Outcome> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let (page, mut roff) = (Man::new(command.clone()), Vec::new());
    page.render_title(&mut roff)?;
    page.render_name_section(&mut roff)?;
    page.render_synopsis_section(&mut roff)?;
    writeln!(roff, ".SH COMMANDS")?;
    write_commands(&command, &mut roff)?;
    writeln!(
        roff,
        ".SH \"EXIT STATUS\"\n0 fine, 1 the thing checked is wrong, 2 could not run."
    )?;
    writeln!(
        roff,
        ".SH FILES\n.TP\n.B \\&.pith.toml\nThe team's policy. \\fBgit pith explain\\fR lists its rules, and \\fBgit pith schema\\fR every key."
    )?;
    io::stdout().write_all(&roff)?;
    Ok(Outcome::Fine)
}

fn write_commands(parent: &clap::Command, roff: &mut Vec<u8>) -> Result<()> {
    for command in parent.get_subcommands() {
        let usage = command.clone().render_usage().to_string();
        writeln!(
            roff,
            ".SS \"{}\"\n{}.",
            usage.trim_start_matches("Usage: ").replace('-', "\\-"),
            command.get_about().unwrap_or_default()
        )?;
        let mut options = Vec::new();
        Man::new(command.clone().mut_arg("help", |help| help.hide(true)))
            .render_options_section(&mut options)?;
        String::from_utf8(options)?
            .lines()
            .skip_while(|line| *line != ".TP")
            .try_for_each(|line| writeln!(roff, "{line}"))?;
        write_commands(command, roff)?;
    }
    Ok(())
}

pub fn schema() -> Result<Outcome> {
    console::result(&serde_json::to_string_pretty(&schema::document())?)?;
    Ok(Outcome::Fine)
}
