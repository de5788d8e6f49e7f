//! Joins the documents of all inputs into one YAML stream on standard output.

use std::io::{self, IsTerminal};

use machine_api_support::text::printable;

use crate::console::Console;

const BOM: char = '\u{feff}';

/// Prints each document's text as it is, and adds only what keeps it apart from the one before.
pub(super) struct Stream {
    is_terminal: bool,
    is_empty: bool,
    is_line_open: bool,
    starts_file: bool,
}

impl Stream {
    pub(super) fn new() -> Self {
        let is_terminal = io::stdout().is_terminal();
        Self { is_terminal, is_empty: true, is_line_open: false, starts_file: true }
    }

    pub(super) fn start_file(&mut self) {
        self.starts_file = true;
    }

    pub(super) fn print(&mut self, mut text: &str, console: &mut Console) -> io::Result<()> {
        if !self.is_empty {
            // kubectl takes a byte order mark only at the start of its input.
            if self.starts_file {
                text = text.trim_start_matches(BOM);
            }
            if self.is_line_open {
                console.print("\n")?;
            }
            console.print(separator_before(text.trim_start_matches(BOM)))?;
        }
        self.is_empty = false;
        self.starts_file = false;
        self.is_line_open = !text.ends_with('\n');
        if !self.is_terminal {
            return console.print(text);
        }
        // A manifest may hold characters that a terminal would act on.
        self.is_line_open = false;
        for line in text.lines() {
            let columns: Vec<_> = line.split('\t').map(printable).collect();
            console.print(&(columns.join("\t") + "\n"))?;
        }
        Ok(())
    }
}

fn separator_before(text: &str) -> &'static str {
    if let Some(rest) = text.strip_prefix("---")
        && rest.bytes().next().is_none_or(|next| next.is_ascii_whitespace())
    {
        return "";
    }
    // A directive, such as `%YAML 1.1`, may come only after a document has ended.
    let mut lines = text.lines().map(str::trim_start);
    match lines.find(|line| !line.is_empty() && !line.starts_with('#')) {
        Some(first) if first.starts_with('%') => "...\n",
        _ => "---\n",
    }
}
