//! Gives a message its footer and the text of `[subject] format`.

use anyhow::{Result, ensure};

use crate::message::buffer::Buffer;
use crate::message::footer::{self, Footer};
use crate::message::scan::Scan;
use crate::message::snapshot::Snapshot;
use crate::policy::footer_style::{FooterWhen, SnapshotWhen};
use crate::project::Project;
use crate::state::present;
use crate::trail::ids;
use crate::{env, text};

/// `fresh` is a snapshot that was read for this very commit, and need not be read again.
pub fn apply(
    project: &Project,
    buffer: &mut Buffer,
    fresh: Option<&str>,
    warnings: &mut Vec<String>,
) -> Result<()> {
    buffer.task_key.clone_from(&project.policy.footer.task_key);
    add_format(project, buffer)?;
    if project.footer_when() == FooterWhen::Never {
        return Ok(());
    }
    let scan = buffer.scan();
    let old = Footer::found(&scan);
    let ids = ids::given_own(project, old.ids.clone(), buffer)?.ids;
    for id in &ids {
        ensure!(
            buffer.can_hold(id) || old.ids.contains(id),
            "git config `i18n.commitEncoding` cannot hold the task id {}; use an id in ASCII",
            text::quoted(id)
        );
    }
    let mut snapshot = old.snapshot;
    if project.policy.footer.snapshot != SnapshotWhen::Never {
        snapshot = new_snapshot(project, buffer, &scan, fresh, warnings)?
            .or(snapshot)
            .or_else(|| empty_snapshot(project, &ids));
    }
    Footer { ids, snapshot }.stamp_scanned(buffer, scan, project.policy.max_bytes());
    Ok(())
}

/// The snapshot of the present state. `None` where there is no state, or where the message's own snapshot stays.
fn new_snapshot(
    project: &Project,
    buffer: &Buffer,
    scan: &Scan,
    fresh: Option<&str>,
    warnings: &mut Vec<String>,
) -> Result<Option<Snapshot>> {
    // PITH_STATE outranks any snapshot in the message.
    if let Some(own) = scan.snapshot()
        && env::PITH_STATE.get().is_none()
    {
        // A completion brings the snapshot of its task.
        if is_completion(project, buffer, scan) {
            present::keep_if_present(project, own, warnings)?;
            return Ok(None);
        }
        if fresh == Some(own) || env::GIT_PITH_FRESH_SNAPSHOT.get().as_deref() == Some(own) {
            return Ok(None);
        }
    }
    present::snapshot_to_record(project, None, warnings)
}

fn is_completion(project: &Project, buffer: &Buffer, scan: &Scan) -> bool {
    footer::is_completion(project.policy.format.inner(&buffer.header()), scan)
}

/// What stands beside the ids where there is no state.
pub fn empty_snapshot(project: &Project, ids: &[String]) -> Option<Snapshot> {
    if ids.is_empty() || project.policy.footer.snapshot != SnapshotWhen::Always {
        return None;
    }
    Some(Snapshot::empty())
}

/// Adds what `[subject] format` puts around the header, where that is missing.
pub fn add_format(project: &Project, buffer: &mut Buffer) -> Result<()> {
    if project.policy.format.is_plain() {
        return Ok(());
    }
    let task = ids::of_message(project, buffer)?;
    let id = if task.is_placeholder {
        None
    } else {
        task.ids.first()
    };
    let line = project.policy.format.complete(
        &buffer.header(),
        id.map(String::as_str),
        &buffer.cleanup.marker,
    );
    if buffer.can_hold(&line) {
        buffer.set_header(&line, false);
    }
    Ok(())
}

/// Takes out a footer that the next attempt will add again, so that a saved text holds no stale one.
pub fn remove(project: &Project, buffer: &mut Buffer) {
    buffer.task_key.clone_from(&project.policy.footer.task_key);
    let scan = buffer.scan();
    if scan.ours.is_empty()
        || is_completion(project, buffer, &scan)
        || project.footer_when() == FooterWhen::Never
    {
        return;
    }
    let mut bare = buffer.clone();
    bare.remove(scan.ours.iter().map(|trailer| trailer.line.clone()));
    let ids = scan.ids();
    let ids_come_back = || ids::of_message(project, &bare).is_ok_and(|task| task.ids == ids);
    if ids.is_empty() || ids_come_back() {
        *buffer = bare;
    }
}
