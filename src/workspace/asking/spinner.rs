//! Shows on a terminal that a provider is at work.

use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::config::provider::Settings;
use crate::{console, env, interrupt, text};

const TICK: Duration = Duration::from_millis(100);
const TEMPLATE: &str = "{spinner} {elapsed:>3} {msg}";
/// The columns that the spinner and the time take. A line that wraps could not be cleared.
const MARGIN: usize = 7;
const INTERRUPTED: &str = "git-pith: interrupted, so nothing was changed. PITH_PROVIDER=offline drafts without a provider.";

/// Turns until it is dropped, and leaves no trace.
pub struct Spinner {
    _bar: ProgressBar,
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
        let bar = ProgressBar::new_spinner()
            .with_style(ProgressStyle::with_template(TEMPLATE).ok()?)
            .with_message(message)
            .with_finish(ProgressFinish::AndClear);
        let handle = bar.downgrade();
        let on_interrupt = move || {
            // This variable shows that we are a hook. Git ends first, so the shell's prompt may
            // already stand on the line that we would clear.
            if env::GIT_INDEX_FILE.get().is_some() {
                return;
            }
            if let Some(bar) = handle.upgrade() {
                bar.finish_and_clear();
            }
            console::note(INTERRUPTED);
        };
        let ((), guard) = interrupt::guard(|| Ok(((), on_interrupt))).ok()?;
        bar.enable_steady_tick(TICK);
        Some(Self {
            _bar: bar,
            _guard: guard,
        })
    }
}
