//! The colours of what we print.

use anstyle::{AnsiColor, Style};

pub const ERROR: Style = AnsiColor::BrightRed.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const HELP: Style = AnsiColor::BrightCyan.on_default().bold();
pub const STRONG: Style = Style::new().bold();
