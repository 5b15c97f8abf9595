//! Shows on a terminal that a provider is at work.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use unicode_width::UnicodeWidthStr;

use crate::provider::settings::Settings;
use crate::{console, env, interrupt, text};

const TICK: Duration = Duration::from_millis(100);
const FRAMES: &str = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
/// The columns that the spinner and the time take. A line that wraps could not be cleared.
const MARGIN: usize = 8;
const INTERRUPTED: &str = "git-pith: interrupted, so nothing was changed. PITH_PROVIDER=offline drafts without a provider.";

/// Turns until it is dropped, and leaves no trace.
pub struct Spinner {
    line: Line,
    _guard: interrupt::Guard,
}

impl Spinner {
    /// `None` where standard error is no terminal.
    pub fn start(settings: &Settings) -> Option<Self> {
        if !io::stderr().is_terminal() {
            return None;
        }
        let model = match settings.backend.model() {
            Some(model) => format!(" ({})", text::printable(model)),
            None => String::new(),
        };
        let message = format!(
            "Asking the {} provider{model}; Ctrl-C cancels",
            settings.name
        );
        let width = terminal_size::terminal_size().map_or(usize::MAX, |(width, _)| width.0.into());
        let message = text::ellipsize(&message, width.saturating_sub(MARGIN)).into_owned();
        let line = Line(Arc::new(Mutex::new(Some(0))));
        let (turning, interrupted) = (line.clone(), line.clone());
        let on_interrupt = move || {
            // This variable shows that we are a hook. Git ends first, so the shell's prompt may
            // already stand on the line that we would clear.
            if env::GIT_INDEX_FILE.get().is_some() {
                return;
            }
            interrupted.clear();
            console::note(INTERRUPTED);
        };
        let ((), guard) = interrupt::guard(|| Ok(((), on_interrupt))).ok()?;
        if env::TERM.get().as_deref() != Some("dumb") {
            thread::spawn(move || turning.turn(&message));
        }
        Some(Self {
            line,
            _guard: guard,
        })
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        self.line.clear();
    }
}

/// How many columns are drawn; `None` once they are cleared for good.
#[derive(Clone)]
struct Line(Arc<Mutex<Option<usize>>>);

impl Line {
    fn turn(&self, message: &str) {
        let start = Instant::now();
        for frame in FRAMES.chars().cycle() {
            let text = format!("{frame} {:>2}s {message}", start.elapsed().as_secs());
            match &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner) {
                Some(columns) => {
                    *columns = text.width();
                    overwrite(&text);
                }
                None => return,
            }
            thread::sleep(TICK);
        }
    }

    fn clear(&self) {
        let mut drawn = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(columns @ 1..) = drawn.take() {
            overwrite(&format!("{:columns$}\r", ""));
        }
    }
}

/// A carriage return works on every terminal. A spinner that cannot be drawn is no reason to stop.
fn overwrite(text: &str) {
    let _ = io::stderr().write_all(format!("\r{text}").as_bytes());
}
