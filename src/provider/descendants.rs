//! Ends a child together with all that it started.

#[cfg(target_os = "linux")]
use std::collections::HashSet;

#[cfg(unix)]
use rustix::process::{Pid, Signal};

/// Made before a child is started, to end that child's descendants later.
#[derive(Clone)]
pub struct Descendants {
    /// Children that we had already, such as a server that an earlier command started on purpose.
    #[cfg(target_os = "linux")]
    earlier: HashSet<Pid>,
}

impl Descendants {
    #[cfg(target_os = "linux")]
    pub fn watch() -> Self {
        // Agents' programs start their helpers in new sessions, outside the group that we kill. With this,
        // Linux makes each orphan our child, so that we can still find it.
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        Self {
            earlier: own_children(),
        }
    }

    #[cfg(not(target_os = "linux"))]
    pub fn watch() -> Self {
        Self {}
    }

    /// `child` leads a process group of its own.
    #[cfg(unix)]
    pub fn kill(&self, child: u32) {
        if let Some(group) = Pid::from_raw(child.cast_signed()) {
            let _ = rustix::process::kill_process_group(group, Signal::KILL);
        }
        #[cfg(target_os = "linux")]
        self.kill_orphans();
    }

    #[cfg(not(unix))]
    pub fn kill(&self, child: u32) {
        let _ = std::process::Command::new("taskkill")
            .args(["/T", "/F", "/PID", &child.to_string()])
            .output();
    }

    /// Each process that ends leaves its own children to us, so this goes on until no new one appears.
    #[cfg(target_os = "linux")]
    fn kill_orphans(&self) {
        use rustix::process::{WaitId, WaitIdOptions};
        let mut seen = self.earlier.clone();
        loop {
            let new: Vec<Pid> = own_children()
                .into_iter()
                .filter(|child| seen.insert(*child))
                .collect();
            if new.is_empty() {
                return;
            }
            for child in new {
                if rustix::process::kill_process(child, Signal::KILL).is_ok() {
                    // The caller still has to collect its own child's status.
                    let _ = rustix::process::waitid(
                        WaitId::Pid(child),
                        WaitIdOptions::EXITED | WaitIdOptions::NOWAIT,
                    );
                }
            }
        }
    }
}

#[cfg(target_os = "linux")]
fn own_children() -> HashSet<Pid> {
    let own_id = std::process::id().to_string();
    let processes = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let ids = processes.filter_map(|entry| entry.file_name().into_string().ok());
    ids.filter(|id| crate::processes::parent(id).is_some_and(|parent| parent == own_id))
        .filter_map(|id| Pid::from_raw(id.parse().ok()?))
        .collect()
}
