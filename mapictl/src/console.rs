//! Standard output for results, standard error for remarks, and the exit status.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::process::ExitCode;
use std::time::Duration;

use annotate_snippets::{Group, Level, Renderer};
use anstream::AutoStream;
use clap::ColorChoice;
use indicatif::ProgressBar;
use machine_api::manifest::to_yaml;
use machine_api_support::text::{acts_on_terminal, printable};
use serde::Serialize;

use crate::cli::Format;
use crate::diagnostic::Diagnostic;

/// The exit status. The worst one of a run counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Fine = 0,
    /// The input has errors, or the cloud refused.
    Refused = 1,
    /// Wrong usage, or a path that cannot be read.
    Unusable = 2,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// Standard output, which drops what is written once its reader has gone, as `head` does.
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

pub(crate) struct Console {
    pub(crate) format: Format,
    /// Whether a warning fails the run.
    pub(crate) is_strict: bool,
    out: BufWriter<Stdout>,
    out_style: Renderer,
    err_style: Renderer,
    spinner: Option<ProgressBar>,
    waiting_for: String,
    status: Status,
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
            waiting_for: String::new(),
            status: Status::Fine,
        }
    }

    pub(crate) fn status(&self) -> Status {
        self.status
    }

    pub(crate) fn fail(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    pub(crate) fn fail_if_strict(&mut self) {
        if self.is_strict {
            self.fail(Status::Refused);
        }
    }

    pub(crate) fn print(&mut self, text: &str) -> io::Result<()> {
        self.stop_waiting();
        self.out.write_all(text.as_bytes())
    }

    /// Prints JSON on one line, with no line end.
    pub(crate) fn print_json(&mut self, value: &impl Serialize) -> io::Result<()> {
        self.print_json_text(&serde_json::to_string(value)?)
    }

    /// Like [`print_json`](Self::print_json), for what is encoded already.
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

    /// Prints one document of a stream: in YAML, or on a line of JSON.
    pub(crate) fn print_document(&mut self, document: &impl Serialize) -> io::Result<()> {
        match self.format {
            Format::Json => self.print_json(document).and_then(|()| self.print("\n")),
            Format::Text => {
                self.print(&format!("---\n{}", to_yaml(document).map_err(io::Error::other)?))
            }
        }
    }

    pub(crate) fn print_diagnostic(
        &mut self,
        diagnostic: &Diagnostic,
        subject: &str,
    ) -> io::Result<()> {
        let text = diagnostic.render(subject, &self.out_style);
        self.print(&(text + "\n\n"))
    }

    pub(crate) fn flush(&mut self) -> io::Result<()> {
        self.stop_waiting();
        self.out.flush()
    }

    pub(crate) fn remark(&mut self, text: impl Display) {
        self.write_remark(&printable(&text.to_string()));
    }

    pub(crate) fn remark_diagnostic(&mut self, diagnostic: &Diagnostic, subject: &str) {
        self.write_remark(&(diagnostic.render(subject, &self.err_style) + "\n"));
    }

    pub(crate) fn warning(&mut self, text: impl Display) {
        self.fail_if_strict();
        self.titled_remark(Level::WARNING, text);
    }

    pub(crate) fn error(&mut self, status: Status, text: impl Display) {
        self.fail(status);
        self.titled_remark(Level::ERROR, text);
    }

    /// Shows what is being waited for: beside a spinner on a terminal, and as a line for each
    /// change anywhere else.
    pub(crate) fn wait_for(&mut self, what: &str) {
        let what = printable(what).into_owned();
        if io::stderr().is_terminal() {
            let _ = self.out.flush();
            let spinner = self.spinner.get_or_insert_with(ProgressBar::new_spinner);
            spinner.enable_steady_tick(Duration::from_millis(120));
            spinner.set_message(what);
        } else if self.waiting_for != what {
            self.write_remark(&what);
            self.waiting_for = what;
        }
    }

    fn stop_waiting(&mut self) {
        if let Some(spinner) = self.spinner.take() {
            spinner.finish_and_clear();
        }
    }

    fn titled_remark(&mut self, level: Level<'_>, text: impl Display) {
        let title = level.primary_title(printable(&text.to_string()).into_owned());
        self.write_remark(&self.err_style.render(&[Group::with_title(title)]));
    }

    /// A failure to write a remark has nowhere to be reported. One to flush comes up again.
    fn write_remark(&mut self, text: &str) {
        let _ = self.flush();
        let _ = writeln!(io::stderr(), "{text}");
    }
}
