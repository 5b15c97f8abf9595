//! What a user may do next. Each operation ends with a clean work tree and nothing in progress.

use crate::twins::{BAD, Editing, Start, Twins};

pub const FILES: [&str; 4] = ["a.txt", "b.txt", "src/c.py", "docs/d.md"];
const BRANCHES: [&str; 4] = ["main", "PROJ-0", "PROJ-1", "side"];
const BODIES: &[&str] = &[
    "",
    "",
    "\n\nA body, with é and 修复.",
    "\n\n```\nTASK-ID: example-1\n```",
    "\n\nIt looks like this:\n\nTASK-ID: example-2\n\nand so on",
    "\n\n# pith| keep\n#12 too",
    "\n\nabove\n\n---\nbelow",
    "\n\nBREAKING CHANGE: v1 is gone",
    "\n\nCo-authored-by: Al <al@example.com>",
    "\n\nCloses #12",
    "\n\nChanges:\n  - one\n  - two",
];

pub fn play_one(twins: &mut Twins) {
    let operations: &[fn(&mut Twins)] = &[
        commit_with_text,
        commit_with_text,
        commit_with_text,
        commit_without_text,
        commit_without_text,
        amend,
        amend,
        reuse_message,
        fixup,
        stash,
        switch,
        change_worktree,
        reset,
        merge,
        squash,
        rebase,
        cherry_pick,
        revert,
        apply_patch,
    ];
    twins.pick(operations)(twins);
}

fn subject(twins: &mut Twins) -> String {
    let start = twins.pick(&["fix: mend", "feat(ui): add", "fix!: drop", BAD]);
    format!("{start} thing {}", twins.clock)
}

fn good_subject(twins: &Twins) -> String {
    format!("docs: reword {}", twins.clock)
}

/// Edits one of a few files, so that branches conflict, or adds a new one, so that they do not.
fn change(twins: &mut Twins) {
    let new_file = format!("new{}.txt", twins.clock);
    let old_file = twins.pick(&FILES);
    let file = twins.pick(&[old_file, &new_file]);
    twins.write(file, &format!("text {}\n", twins.clock));
    twins.git(&["add", file]);
}

fn clean_up(twins: &mut Twins) {
    twins.git(&["reset", "--hard"]);
}

/// Runs `git commit` with an editor, once or twice, and says whether a commit was made.
fn edit_and_commit(twins: &mut Twins, flags: &[&str], start: &Start) -> bool {
    let typed = subject(twins);
    let editing = twins.pick(&[
        Editing::Leaves,
        Editing::Types(&typed),
        Editing::Types(&typed),
        Editing::Crashes,
        Editing::DeletesAll,
    ]);
    if twins.commit(flags, start.clone(), editing) {
        return true;
    }
    let mended = good_subject(twins);
    twins.below(2) == 0 && twins.commit(flags, start.clone(), Editing::Types(&mended))
}

fn commit_with_text(twins: &mut Twins) {
    change(twins);
    let message = subject(twins) + twins.pick(BODIES);
    let flags = twins.pick(&[
        &[][..],
        &[],
        &["-a"],
        &["-s"],
        &["-n"],
        &["--trailer", "Refs: 1"],
        &["-e"],
        &["-ev"],
    ]);
    let editing = if flags.iter().any(|flag| flag.starts_with("-e")) {
        Editing::Leaves
    } else {
        Editing::NoEditor
    };
    if !twins.commit(&[&["-m", &message], flags].concat(), Start::Given, editing) {
        clean_up(twins);
    }
}

fn commit_without_text(twins: &mut Twins) {
    change(twins);
    let is_committed = match twins.pick(&[&["--no-edit"][..], &["-q"], &["-v"], &["-s"], &["-a"]]) {
        flags @ ["--no-edit"] => twins.commit(flags, Start::Nothing, Editing::NoEditor),
        flags => edit_and_commit(twins, flags, &Start::Nothing),
    };
    if !is_committed {
        clean_up(twins);
    }
}

fn amend(twins: &mut Twins) {
    change(twins);
    let (start, message) = (
        Start::Operation("amend".into()),
        subject(twins) + twins.pick(BODIES),
    );
    let is_merge = twins.ask(&["log", "-1", "--format=%P"]).contains(' ');
    let is_committed = match twins.below(4) {
        // Any message passes on a merge, which the model does not expect.
        _ if is_merge => twins.git(&["commit", "--amend", "--no-edit"]),
        0 => twins.commit(&["--amend", "--no-edit"], start, Editing::NoEditor),
        1 => twins.commit(&["--amend", "--no-edit", "-s"], start, Editing::NoEditor),
        2 => twins.commit(&["--amend", "-m", &message], start, Editing::NoEditor),
        _ => edit_and_commit(twins, &["--amend"], &start),
    };
    if !is_committed {
        clean_up(twins);
    }
}

fn reuse_message(twins: &mut Twins) {
    change(twins);
    let revision = twins.pick(&["main", "PROJ-0"]);
    if !edit_and_commit(
        twins,
        &["-c", revision],
        &Start::Operation(format!("reuse {revision}")),
    ) {
        clean_up(twins);
    }
}

fn fixup(twins: &mut Twins) {
    change(twins);
    let flag = twins.pick(&["--fixup=HEAD", "--squash=HEAD"]);
    twins.commit(&[flag], Start::Given, Editing::Leaves);
}

fn stash(twins: &mut Twins) {
    change(twins);
    twins.git(&["stash"]);
    switch(twins);
    twins.git(&["stash", "pop"]);
    clean_up(twins);
}

fn switch(twins: &mut Twins) {
    let branch = twins.pick(&BRANCHES);
    match twins.below(5) {
        0 => twins.git(&["switch", "--detach"]),
        1 => twins.git(&["switch", "--create", branch]),
        _ => twins.git(&["switch", branch]),
    };
}

fn change_worktree(twins: &mut Twins) {
    twins.worktree = twins.pick(&[".", "../linked"]);
}

fn reset(twins: &mut Twins) {
    twins.git(&["reset", "--hard", "HEAD~"]);
}

/// Resolves a conflict with new text. Says whether there was one.
fn resolve(twins: &mut Twins) -> bool {
    let conflicts = twins.ask(&["diff", "--name-only", "--diff-filter=U"]);
    for file in conflicts.lines() {
        twins.write(file, &format!("resolved {}\n", twins.clock));
        twins.git(&["add", file]);
    }
    twins.totals.conflicts += usize::from(!conflicts.is_empty());
    !conflicts.is_empty()
}

fn merge(twins: &mut Twins) {
    let (branch, flag) = (
        twins.pick(&BRANCHES),
        twins.pick(&["--no-edit", "--edit", "--no-ff", "-mJoin them"]),
    );
    if !twins.git_with(&["merge", flag, branch], Editing::Leaves, ":") && resolve(twins) {
        twins.git_with(&["commit"], Editing::Leaves, ":");
    }
}

fn squash(twins: &mut Twins) {
    let branch = twins.pick(&BRANCHES);
    let messages = twins.ask(&[
        "log",
        "--no-merges",
        "--format=%B%H",
        &format!("..{branch}"),
    ]);
    twins.git(&["merge", "--squash", branch]);
    resolve(twins);
    let start = Start::Squash(messages);
    if twins.below(2) == 0 || twins.ask(&["diff", "--cached", "--name-only"]).is_empty() {
        twins.commit(&["--no-edit"], start, Editing::NoEditor);
    } else {
        edit_and_commit(twins, &["-q"], &start);
    }
    clean_up(twins);
}

fn rebase(twins: &mut Twins) {
    let onto = twins.pick(&["main", "PROJ-0", "HEAD~2", "HEAD~3"]);
    let (flag, todo) = twins.pick(&[
        ("-f", ":"),
        ("--signoff", ":"),
        ("--apply", ":"),
        ("-i", "sed -i.old 1s/^pick/reword/"),
        ("-i", "sed -i.old 2,3s/^pick/squash/"),
        ("-i", "sed -i.old 2s/^pick/fixup/"),
    ]);
    let reworded = good_subject(twins);
    let editing = if todo.contains("reword") {
        Editing::Types(&reworded)
    } else {
        Editing::Leaves
    };
    let mut is_done = twins.git_with(&["rebase", flag, onto], editing, todo);
    while !is_done && resolve(twins) {
        is_done = twins.git_with(&["rebase", "--continue"], editing, todo);
    }
    if !is_done {
        twins.git(&["rebase", "--abort"]);
    }
}

fn cherry_pick(twins: &mut Twins) {
    let (branch, flag) = (
        twins.pick(&BRANCHES),
        twins.pick(&["--no-edit", "-x", "-s", "-n", "-n", "--edit"]),
    );
    replay(twins, &["cherry-pick", flag, branch]);
}

fn revert(twins: &mut Twins) {
    let (commit, flag) = (
        twins.pick(&["HEAD", "HEAD~"]),
        twins.pick(&["--no-edit", "--edit", "-n"]),
    );
    replay(twins, &["revert", flag, commit]);
}

fn replay(twins: &mut Twins, args: &[&str; 3]) {
    let commit = twins.ask(&["rev-parse", args[2]]);
    let is_done = twins.git_with(args, Editing::Leaves, ":");
    if resolve(twins) || (is_done && args[1] == "-n") {
        // `--no-edit` and `--edit` prepare the same message, so they are the same operation.
        let flag = args[1].replace("--no-edit", "--edit");
        edit_and_commit(
            twins,
            &["-q"],
            &Start::Operation(format!("{} {flag} {commit}", args[0])),
        );
    }
    clean_up(twins);
}

fn apply_patch(twins: &mut Twins) {
    let branch = twins.pick(&BRANCHES);
    if twins.git(&["format-patch", "-1", "--output=../patch", branch])
        && !twins.git(&["am", "../patch"])
    {
        // The user leaves `git am` stopped for a while, and goes on working.
        commit_with_text(twins);
        twins.git(&["am", "--quit"]);
    }
}
