//! Tidies up after Ctrl-C, which would otherwise end the process with no destructor run.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Once, PoisonError, Weak};

/// What a shell reports for a process that Ctrl-C ended.
const EXIT_CODE: i32 = 130;

type Undo = dyn Fn() + Send + Sync;

static PENDING: Mutex<Vec<Weak<Undo>>> = Mutex::new(Vec::new());
static IS_CHILDS_TURN: AtomicBool = AtomicBool::new(false);
static WAS_SIGNALLED: AtomicBool = AtomicBool::new(false);

/// Dropping it withdraws the tidying.
#[must_use]
pub struct Guard {
    _undo: Arc<Undo>,
}

/// `start` makes something and says how to undo it. Ctrl-C cannot come between the two.
pub fn guard<T, U>(start: impl FnOnce() -> io::Result<(T, U)>) -> io::Result<(T, Guard)>
where
    U: Fn() + Send + Sync + 'static,
{
    listen();
    let mut pending = PENDING.lock().unwrap_or_else(PoisonError::into_inner);
    let (made, undo) = start()?;
    let undo: Arc<Undo> = Arc::new(undo);
    pending.push(Arc::downgrade(&undo));
    Ok((made, Guard { _undo: undo }))
}

/// Never returns once Ctrl-C is being handled, so that nobody takes what it undid for a fault and carries on.
impl Drop for Guard {
    fn drop(&mut self) {
        drop(PENDING.lock());
    }
}

/// Runs a child that has the terminal, and so decides for itself what Ctrl-C means.
pub fn left_to_child<T>(run: impl FnOnce() -> T) -> T {
    listen();
    WAS_SIGNALLED.store(false, Ordering::SeqCst);
    IS_CHILDS_TURN.store(true, Ordering::SeqCst);
    let result = run();
    IS_CHILDS_TURN.store(false, Ordering::SeqCst);
    result
}

/// Whether a signal came during the latest `left_to_child`, so that no further child should start.
pub fn was_signalled() -> bool {
    WAS_SIGNALLED.load(Ordering::SeqCst)
}

fn listen() {
    static HANDLER: Once = Once::new();
    // Without a handler, Ctrl-C still ends the process.
    HANDLER.call_once(|| drop(ctrlc::set_handler(on_signal)));
}

fn on_signal() {
    if IS_CHILDS_TURN.load(Ordering::SeqCst) {
        WAS_SIGNALLED.store(true, Ordering::SeqCst);
    } else {
        leave();
    }
}

/// Undoes what is pending, the latest first, and ends the process.
pub fn leave() -> ! {
    let pending = PENDING.lock().unwrap_or_else(PoisonError::into_inner);
    for undo in pending.iter().rev().filter_map(Weak::upgrade) {
        undo();
    }
    std::process::exit(EXIT_CODE)
}
