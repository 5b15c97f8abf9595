//! Gives a message its footer and the text of `[subject] format`.

use anyhow::{Result, ensure};

use crate::message::buffer::Buffer;
use crate::message::footer::{self, Footer};
use crate::message::scan::Scan;
use crate::message::snapshot::Snapshot;
use crate::policy::footer_style::{FooterWhen, SnapshotWhen};
use crate::project::Workspace;
use crate::{env, text};

impl Workspace<'_> {
    /// `fresh` is a snapshot that was read for this very commit, and need not be read again.
    pub fn stamp(&self, buffer: &mut Buffer, fresh: Option<&str>) -> Result<()> {
        buffer.task_key.clone_from(&self.policy.footer.task_key);
        self.add_format(buffer)?;
        if self.footer_when() == FooterWhen::Never {
            return Ok(());
        }
        let scan = buffer.scan();
        let old = Footer::found(&scan);
        let ids = self.task_ids_given(old.ids.clone(), buffer)?.ids;
        for id in &ids {
            ensure!(
                buffer.can_hold(id) || old.ids.contains(id),
                "git config `i18n.commitEncoding` cannot hold the task id {}; use an id in ASCII",
                text::quoted(id)
            );
        }
        let mut snapshot = old.snapshot;
        if self.policy.footer.snapshot != SnapshotWhen::Never {
            snapshot = self
                .new_snapshot(buffer, &scan, fresh)?
                .or(snapshot)
                .or_else(|| self.empty_snapshot(&ids));
        }
        Footer { ids, snapshot }.stamp_scanned(buffer, scan, self.policy.max_bytes());
        Ok(())
    }

    /// The snapshot of the present state. `None` where there is no state, or where the message's own snapshot stays.
    fn new_snapshot(
        &self,
        buffer: &Buffer,
        scan: &Scan,
        fresh: Option<&str>,
    ) -> Result<Option<Snapshot>> {
        // PITH_STATE outranks any snapshot in the message.
        if let Some(own) = scan.snapshot()
            && env::PITH_STATE.get().is_none()
        {
            // A completion brings the snapshot of its task.
            if self.is_completion(buffer, scan) {
                self.keep_if_present(own)?;
                return Ok(None);
            }
            if fresh == Some(own) || env::GIT_PITH_FRESH_SNAPSHOT.get().as_deref() == Some(own) {
                return Ok(None);
            }
        }
        self.snapshot_to_record(None)
    }

    fn is_completion(&self, buffer: &Buffer, scan: &Scan) -> bool {
        footer::is_completion(self.policy.format.inner(&buffer.header()), scan)
    }

    /// What stands beside the ids where there is no state.
    pub fn empty_snapshot(&self, ids: &[String]) -> Option<Snapshot> {
        if ids.is_empty() || self.policy.footer.snapshot != SnapshotWhen::Always {
            return None;
        }
        Some(Snapshot::empty())
    }

    /// Adds what `[subject] format` puts around the header, where that is missing.
    pub fn add_format(&self, buffer: &mut Buffer) -> Result<()> {
        if self.policy.format.is_plain() {
            return Ok(());
        }
        let task = self.task_ids(buffer)?;
        let id = if task.is_stand_in {
            None
        } else {
            task.ids.first()
        };
        let line = self.policy.format.complete(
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
    pub fn unstamp(&self, buffer: &mut Buffer) {
        buffer.task_key.clone_from(&self.policy.footer.task_key);
        let scan = buffer.scan();
        if scan.ours.is_empty()
            || self.is_completion(buffer, &scan)
            || self.footer_when() == FooterWhen::Never
        {
            return;
        }
        let mut bare = buffer.clone();
        bare.remove(scan.ours.iter().map(|trailer| trailer.line.clone()));
        let ids = scan.ids();
        let ids_come_back = || self.task_ids(&bare).is_ok_and(|task| task.ids == ids);
        if ids.is_empty() || ids_come_back() {
            *buffer = bare;
        }
    }
}
