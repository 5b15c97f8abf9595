//! The changes in the work tree that `git status` shows to this user.

use anyhow::Result;

use super::program::Git;
use super::repo::Repo;

/// The fields of a changed file's line in `git status --porcelain=v2`, of which the path is the last.
const CHANGE_FIELDS: usize = 9;
const UNCHANGED: u8 = b'.';

/// Paths are from the top of the work tree, and byte for byte.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Status {
    /// The tracked files that differ from the index.
    pub unstaged: Vec<Unstaged>,
    /// A repository inside this one ends in `/`.
    pub untracked: Vec<Vec<u8>>,
    /// The files whose removal is staged.
    pub removed: Vec<Vec<u8>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unstaged {
    pub path: Vec<u8>,
    /// Whether the index only has its name, from `git add --intent-to-add`.
    pub is_announced: bool,
    /// Its mode and object in the index, as `git update-index --index-info` takes them.
    pub index_entry: Vec<u8>,
}

impl Repo {
    /// The same `git` at the top of the work tree, where the paths of a status are valid.
    pub fn at_top(&self, git: &Git) -> Git {
        Git {
            dir: self.work_tree.clone(),
            ..git.clone()
        }
    }

    pub fn status(&self) -> Result<Status> {
        let setting = self.config.get("status.showUntrackedFiles");
        let hides_untracked = setting.and_then(crate::text::boolean) == Some(false);
        self.status_with(if hides_untracked { "-uno" } else { "-uall" })
    }

    /// As `status`, without the search for untracked files.
    pub fn status_of_tracked(&self) -> Result<Status> {
        self.status_with("-uno")
    }

    fn status_with(&self, untracked: &str) -> Result<Status> {
        let args = ["status", "--porcelain=v2", "-z", "--no-renames", untracked];
        Ok(Status::parse(&self.git.output(args)?))
    }
}

impl Status {
    fn parse(output: &[u8]) -> Self {
        let mut status = Self::default();
        for line in output.split(|byte| *byte == 0) {
            if let Some(path) = line.strip_prefix(b"? ") {
                status.untracked.push(path.to_vec());
                continue;
            }
            let fields: Vec<&[u8]> = line.splitn(CHANGE_FIELDS, |byte| *byte == b' ').collect();
            let [
                b"1",
                &[in_index, in_work_tree],
                _,
                _,
                mode,
                _,
                _,
                object,
                path,
            ] = fields[..]
            else {
                continue;
            };
            if in_index == b'D' {
                status.removed.push(path.to_vec());
            }
            if in_work_tree != UNCHANGED {
                status.unstaged.push(Unstaged {
                    path: path.to_vec(),
                    is_announced: in_work_tree == b'A',
                    index_entry: [mode, b" ", object].concat(),
                });
            }
        }
        status
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn staged_changes_are_not_listed_as_unstaged() {
        let status = Status::parse(
            b"# stash 1\0\
              1 M. N... 100644 100644 100644 aa bb staged\0\
              1 MM N... 100644 100755 100644 aa bb half staged\0\
              1 D. N... 100644 000000 000000 aa 00 gone\0\
              ? new file\0",
        );
        let half_staged = Unstaged {
            path: b"half staged".to_vec(),
            is_announced: false,
            index_entry: b"100755 bb".to_vec(),
        };
        let expected = Status {
            unstaged: vec![half_staged],
            untracked: vec![b"new file".to_vec()],
            removed: vec![b"gone".to_vec()],
        };
        assert_eq!(status, expected);
    }
}
