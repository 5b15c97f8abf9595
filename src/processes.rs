//! What Linux shows of other processes. On other systems each answer is `None`.

use std::fs;

/// The id of a process's parent. `self` names this process.
pub fn parent(id: &str) -> Option<String> {
    // The process's name stands in parentheses, and after it come its state and its parent.
    let status = fs::read(format!("/proc/{id}/stat")).ok()?;
    let status = String::from_utf8_lossy(&status);
    Some(status.rsplit_once(") ")?.1.split(' ').nth(1)?.to_owned())
}

/// A process's program and arguments.
pub fn command_line(id: &str) -> Option<Vec<String>> {
    let line = fs::read(format!("/proc/{id}/cmdline")).ok()?;
    Some(
        String::from_utf8_lossy(&line)
            .split_terminator('\0')
            .map(str::to_owned)
            .collect(),
    )
}
