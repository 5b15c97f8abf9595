//! Finds the merged branches in a history, to learn how far their names can be trusted.

use std::collections::{HashMap, HashSet};

use super::intent::branch::is_trunk;

/// A longer branch is no pull request, and its name says little of its first commit.
const MAX_COMMITS: usize = 20;

/// A commit's place in the graph.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub id: &'a str,
    pub parents: &'a [String],
    pub subject: &'a str,
}

#[derive(Debug, PartialEq, Eq)]
pub struct MergedBranch<'a> {
    pub name: &'a str,
    /// The places of its commits among the nodes, oldest first.
    pub commits: Vec<usize>,
}

/// The branch that a merge's subject names, in the wording of git, GitHub, GitLab or Bitbucket.
fn branch_name(subject: &str) -> Option<&str> {
    let name = if let Some(rest) = subject.strip_prefix("Merge pull request ") {
        rest.split_once(" from ")?
            .1
            .split_once('/')?
            .1
            .split(' ')
            .next()?
    } else if let Some(rest) = subject.strip_prefix("Merged in ") {
        rest.split(' ').next()?
    } else {
        subject.strip_prefix("Merge branch '")?.split('\'').next()?
    };
    (!is_trunk(name)).then_some(name)
}

/// `nodes` come newest first, and so do the branches.
pub fn merged_branches<'a>(nodes: &[Node<'a>]) -> Vec<MergedBranch<'a>> {
    let merges = nodes.iter().rev().filter(|node| node.parents.len() == 2);
    let merges: Vec<_> = merges
        .filter_map(|node| Some((node, branch_name(node.subject)?)))
        .collect();
    if merges.is_empty() {
        return Vec::new();
    }
    let places: HashMap<&str, usize> = nodes.iter().map(|node| node.id).zip(0..).collect();
    let mut merged: HashSet<usize> = HashSet::new();
    // The commits down the first parents from `id` that no earlier merge has reached.
    let mut claim = |id: &'a String| {
        let (mut chain, mut next) = (Vec::new(), Some(id));
        while let Some(&at) = next.and_then(|id| places.get(id.as_str())) {
            if !merged.insert(at) {
                return (chain, true);
            }
            chain.push(at);
            next = nodes[at].parents.first();
        }
        (chain, false)
    };
    let mut branches = Vec::new();
    for (merge, name) in merges {
        claim(&merge.parents[0]);
        let (mut commits, reaches_fork) = claim(&merge.parents[1]);
        commits.reverse();
        if reaches_fork && (1..=MAX_COMMITS).contains(&commits.len()) {
            branches.push(MergedBranch { name, commits });
        }
    }
    branches.reverse();
    branches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_branch_ends_where_it_forked() {
        let nodes = [
            Node {
                id: "m",
                parents: &["t".into(), "b".into()],
                subject: "Merge pull request #1 from ann/fix/login",
            },
            Node {
                id: "b",
                parents: &["a".into()],
                subject: "test: second",
            },
            Node {
                id: "t",
                parents: &["r".into()],
                subject: "docs: on the trunk",
            },
            Node {
                id: "a",
                parents: &["r".into()],
                subject: "fix: first",
            },
            Node {
                id: "r",
                parents: &[],
                subject: "root",
            },
        ];
        let expected = MergedBranch {
            name: "fix/login",
            commits: vec![3, 1],
        };
        assert_eq!(merged_branches(&nodes), [expected]);
    }

    #[test]
    fn a_merge_of_the_trunk_names_no_branch() {
        assert_eq!(branch_name("Merge branch 'main' into fix/login"), None);
        assert_eq!(
            branch_name("Merge branch 'fix/login' into 'main'"),
            Some("fix/login")
        );
    }
}
