//! Shows on a terminal how far the search and the check of a folder have come, once they take long.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::console::Console;
use crate::files::is_stdin;

/// How long a run may take without showing progress.
const DELAY: Duration = Duration::from_millis(500);
/// How often the progress is renewed.
const INTERVAL: Duration = Duration::from_millis(100);

/// Decides when progress is shown.
pub(super) struct Progress {
    /// When it is next due, or `None` if this run shows none.
    due: Option<Instant>,
    is_shown: bool,
}

impl Progress {
    /// `ends_lines` says whether the results are printed in whole lines. On a terminal, a spinner
    /// would overwrite a line that is not ended yet.
    pub(super) fn new(paths: &[PathBuf], ends_lines: bool) -> Self {
        let is_wanted = io::stderr().is_terminal()
            && (ends_lines || !io::stdout().is_terminal())
            && paths.iter().any(|path| path.is_dir())
            && !paths.iter().any(|path| is_stdin(path));
        let due = if is_wanted { Some(Instant::now() + DELAY) } else { None };
        Self { due, is_shown: false }
    }

    /// Shows `message`, if progress is due.
    pub(super) fn tick(&mut self, console: &mut Console, message: impl FnOnce() -> String) {
        if self.due.is_some_and(|due| Instant::now() >= due) {
            console.show_progress(&message());
            self.due = Some(Instant::now() + INTERVAL);
            self.is_shown = true;
        }
    }

    /// Flushes the results. That would clear the spinner, so `tick` does it once one is shown.
    pub(super) fn flush(&self, console: &mut Console) -> io::Result<()> {
        if self.is_shown { Ok(()) } else { console.flush() }
    }
}
