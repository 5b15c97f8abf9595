//! Our hints say `git pith`, which needs the binary on `PATH`. An npm project's dependency is not there.

use std::borrow::Cow;
use std::path::Path;

const USUAL: &str = "git pith ";
/// `--no` keeps npx from fetching a package where it is missing.
const THROUGH_NPM: &str = "npx --no git-pith ";
/// What stands before a command in a hint: a backtick, an indent or a pipe.
const OPENINGS: [&str; 3] = ["`", "  ", "| "];

/// A hint of ours, with its commands as this user has to type them.
pub fn adapt(hint: &str) -> Cow<'_, str> {
    if hint.contains(USUAL) && is_npm_dependency() {
        through_npm(hint).into()
    } else {
        hint.into()
    }
}

fn through_npm(hint: &str) -> String {
    OPENINGS.iter().fold(hint.to_owned(), |hint, opening| {
        hint.replace(
            &format!("{opening}{USUAL}"),
            &format!("{opening}{THROUGH_NPM}"),
        )
    })
}

/// Whether this binary came with the project that we run in, and not with `npm install --global`.
fn is_npm_dependency() -> bool {
    let (Ok(binary), Ok(here)) = (std::env::current_exe(), std::env::current_dir()) else {
        return false;
    };
    let mut folders = binary
        .ancestors()
        .filter(|folder| folder.ends_with("node_modules"));
    folders.any(|node_modules| {
        let project = node_modules.parent().unwrap_or(Path::new(""));
        project.join("package.json").is_file()
            && (here.starts_with(project) || project.starts_with(&here))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_change_and_other_words_do_not() {
        assert_eq!(
            through_npm("run `git pith doctor`"),
            "run `npx --no git-pith doctor`"
        );
        assert_eq!(
            through_npm("a | git pith import -"),
            "a | npx --no git-pith import -"
        );
        assert_eq!(
            through_npm("docs: git pith is new"),
            "docs: git pith is new"
        );
    }
}
