//! Prints results to standard output and notes to standard error, and keeps the exit status.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::process::ExitCode;
use std::time::Duration;

use annotate_snippets::{Group, Level, Renderer};
use anstream::AutoStream;
use clap::{ColorChoice, ValueEnum};
use indicatif::ProgressBar;
use machine_api::manifest::to_yaml;
use machine_api_support::text::{acts_on_terminal, printable};
use serde::Serialize;

use crate::diagnostic::Diagnostic;

/// Selects the form of the results, as `--output` does.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Output {
    #[value(alias = "yaml")]
    Text,
    Json,
    // Only `validate` has these two.
    Github,
    Sarif,
}

impl Output {
    pub(crate) fn format(self) -> Format {
        if self == Self::Json { Format::Json } else { Format::Text }
    }
}

/// Selects one of the two forms that every command has.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Text,
    Json,
}

/// Says how a run ended. Of several, the highest becomes the exit status of the process.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ExitStatus {
    Success = 0,
    /// The input has errors, or the cloud refused.
    Failure = 1,
    /// The usage is wrong, or a path cannot be read.
    Usage = 2,
}

/// Wraps standard output, and drops what is written once a reader such as `head` has gone.
///
/// The command goes on to its end, so that its exit status is that of all its work.
struct Stdout {
    stream: StdoutLock<'static>,
    is_closed: bool,
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.is_closed {
            match self.stream.write(bytes) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.is_closed = true,
                result => return result,
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        match self.stream.flush() {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result,
        }
    }
}

/// Owns both output streams, and the exit status so far.
pub(crate) struct Console {
    pub(crate) format: Format,
    /// Whether a warning fails the run.
    pub(crate) is_strict: bool,
    out: BufWriter<Stdout>,
    out_style: Renderer,
    err_style: Renderer,
    spinner: Option<ProgressBar>,
    /// The last line of progress that was written, so that it is not repeated.
    last_progress: String,
    status: ExitStatus,
}

impl Console {
    pub(crate) fn new(format: Format, color: ColorChoice) -> Self {
        let style = |detected| match (color, detected) {
            (ColorChoice::Never, _) | (ColorChoice::Auto, anstream::ColorChoice::Never) => {
                Renderer::plain()
            }
            _ => Renderer::styled(),
        };
        Self {
            format,
            is_strict: false,
            out: BufWriter::new(Stdout { stream: io::stdout().lock(), is_closed: false }),
            out_style: style(AutoStream::choice(&io::stdout())),
            err_style: style(AutoStream::choice(&io::stderr())),
            spinner: None,
            last_progress: String::new(),
            status: ExitStatus::Success,
        }
    }

    pub(crate) fn exit_code(&self) -> ExitCode {
        ExitCode::from(self.status as u8)
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.status != ExitStatus::Success
    }

    /// Raises the exit status to `status`. The command goes on.
    pub(crate) fn fail(&mut self, status: ExitStatus) {
        self.status = self.status.max(status);
    }

    pub(crate) fn fail_if_strict(&mut self) {
        if self.is_strict {
            self.fail(ExitStatus::Failure);
        }
    }

    /// Prints text to standard output as it is.
    pub(crate) fn print(&mut self, text: &str) -> io::Result<()> {
        self.clear_spinner();
        self.out.write_all(text.as_bytes())
    }

    /// Prints JSON on one line, with no line end.
    pub(crate) fn print_json(&mut self, value: &impl Serialize) -> io::Result<()> {
        self.print_json_text(&serde_json::to_string(value)?)
    }

    /// Prints JSON that is already encoded, with no line end.
    pub(crate) fn print_json_text(&mut self, json: &str) -> io::Result<()> {
        // serde_json escapes the ASCII controls, and not the others that a terminal acts on.
        let mut rest = json;
        while let Some((at, found)) = rest.char_indices().find(|(_, c)| acts_on_terminal(*c)) {
            self.print(&rest[..at])?;
            write!(self.out, "\\u{:04x}", u32::from(found))?;
            rest = &rest[at + found.len_utf8()..];
        }
        self.print(rest)
    }

    /// Prints JSON on one line, and ends the line.
    pub(crate) fn print_json_line(&mut self, value: &impl Serialize) -> io::Result<()> {
        self.print_json(value)?;
        self.print("\n")
    }

    /// Prints one document of a stream: as YAML after `---`, or as a line of JSON.
    pub(crate) fn print_document(&mut self, document: &impl Serialize) -> io::Result<()> {
        self.print_document_after("---\n", document)
    }

    /// Prints one document of a stream: as YAML after `separator`, or as a line of JSON.
    pub(crate) fn print_document_after(
        &mut self,
        separator: &str,
        document: &impl Serialize,
    ) -> io::Result<()> {
        if self.format == Format::Json {
            return self.print_json_line(document);
        }
        let yaml = to_yaml(document).map_err(io::Error::other)?;
        self.print(separator)?;
        self.print(&yaml)
    }

    /// Prints a diagnostic as a result, to standard output.
    pub(crate) fn print_diagnostic(
        &mut self,
        diagnostic: &Diagnostic,
        object_name: &str,
    ) -> io::Result<()> {
        let text = diagnostic.render(object_name, &self.out_style);
        self.print(&(text + "\n\n"))
    }

    pub(crate) fn flush(&mut self) -> io::Result<()> {
        self.clear_spinner();
        self.out.flush()
    }

    /// Prints a line to standard error.
    pub(crate) fn note(&mut self, text: impl Display) {
        self.write_stderr(&printable(&text.to_string()));
    }

    /// Prints a diagnostic to standard error.
    pub(crate) fn note_diagnostic(&mut self, diagnostic: &Diagnostic, object_name: &str) {
        self.write_stderr(&(diagnostic.render(object_name, &self.err_style) + "\n"));
    }

    /// Prints a warning, which fails the run under `--strict`.
    pub(crate) fn warning(&mut self, text: impl Display) {
        self.fail_if_strict();
        self.write_titled(Level::WARNING, text);
    }

    /// Prints an error, and raises the exit status to `status`. The command goes on.
    pub(crate) fn error(&mut self, status: ExitStatus, text: impl Display) {
        self.fail(status);
        self.write_titled(Level::ERROR, text);
    }

    /// Shows what is being waited for: beside a spinner on a terminal, and as a line for each
    /// change anywhere else.
    pub(crate) fn show_progress(&mut self, what: &str) {
        let what = printable(what).into_owned();
        if io::stderr().is_terminal() {
            let _ = self.out.flush();
            let spinner = self.spinner.get_or_insert_with(ProgressBar::new_spinner);
            spinner.enable_steady_tick(Duration::from_millis(120));
            spinner.set_message(what);
        } else if self.last_progress != what {
            self.write_stderr(&what);
            self.last_progress = what;
        }
    }

    fn clear_spinner(&mut self) {
        if let Some(spinner) = self.spinner.take() {
            spinner.finish_and_clear();
        }
    }

    fn write_titled(&mut self, level: Level<'_>, text: impl Display) {
        let title = level.primary_title(printable(&text.to_string()).into_owned());
        self.write_stderr(&self.err_style.render(&[Group::with_title(title)]));
    }

    /// Writes a line to standard error, after the results that came before it.
    ///
    /// Both errors are ignored. One of standard error has nowhere to be reported, and one of the
    /// flush comes up again at the next flush.
    fn write_stderr(&mut self, text: &str) {
        let _ = self.flush();
        let _ = writeln!(io::stderr(), "{text}");
    }
}
