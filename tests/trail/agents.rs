use crate::support::Repo;

#[test]
fn eight_agents_in_eight_worktrees_never_mix() {
    let repo = Repo::hooked();
    let worktrees: Vec<Repo> = (0..8)
        .map(|agent| format!("../agent{agent}"))
        .map(|path| {
            repo.git(&["worktree", "add", "-q", &path]).ok();
            repo.at(path)
        })
        .collect();
    std::thread::scope(|scope| {
        for (agent, worktree) in worktrees.iter().enumerate() {
            scope.spawn(move || {
                let worktree = worktree.env("PITH_STATE", format!(r#"{{"agent":{agent}}}"#));
                worktree
                    .pith(&["task", "start", &format!("task-{agent}")])
                    .ok();
                for round in 0..3 {
                    let body = format!("round {round} of agent {agent}");
                    worktree.commit(&format!("refused\n\n{body}")).exits(1);
                    worktree
                        .git_editing(
                            &["commit", "-q"],
                            r#"sed '1s/^/fix: /' "$1" >"$1.new"; mv "$1.new" "$1""#,
                        )
                        .ok();
                    let footer = format!(
                        "TASK-ID: task-{agent}\ndevs-state-snapshot: {{\"agent\":{agent}}}"
                    );
                    assert_eq!(
                        worktree.message(),
                        format!("fix: refused\n\n{body}\n\n{footer}\n")
                    );
                }
                worktree.write("done.txt", "done");
                worktree.pith(&["task", "complete"]).ok();
                assert_eq!(worktree.subject(), format!("task: complete task-{agent}"));
            });
        }
    });
    assert!(!repo.read(".git/config").contains("task-"));
}
