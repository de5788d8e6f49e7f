//! Implements `mapictl convert`, which writes documents again, in their own version or another.
//!
//! `object` converts one object. The text with that change goes to standard output through
//! `stream`, or back to its file through `in_place`.

mod in_place;
mod object;
mod stream;

use std::collections::BTreeSet;
use std::io;

use clap::Args;
use clap::builder::PossibleValuesParser;
use machine_api::manifest::edit::{Edited, Editor, Section};
use machine_api::manifest::{Document, Outline, ReadError, to_yaml};
use machine_api::types::Object;
use machine_api::validation::Context;
use serde::Serialize;
use serde_json::Value;

use self::in_place::{Draft, Replacement};
use self::object::Converter;
use self::stream::Stream;
use crate::args::{Inputs, SearchArgs};
use crate::console::{Console, ExitStatus, Format};
use crate::files::{Input, is_stdin};
use crate::found::Unreadable;
use crate::input::{io_failure, only_manages_machines, report_read_error};
use crate::left_out::warn_of_file;
use crate::sources;

/// Holds the arguments of `mapictl convert`.
#[derive(Args)]
pub(crate) struct ConvertArgs {
    #[command(flatten)]
    pub(crate) inputs: Inputs,

    #[command(flatten)]
    search: SearchArgs,

    /// The version to convert to [default: each document's own]
    #[arg(long, value_name = "APIVERSION", value_parser = api_versions())]
    to: Option<String>,

    /// Fill in defaults
    #[arg(long)]
    defaults: bool,

    /// Write to the files themselves; if the command fails, no file is changed
    #[arg(long)]
    in_place: bool,

    /// Fail on warnings, such as that of a field that stops having an effect
    #[arg(long)]
    strict: bool,
}

fn api_versions() -> PossibleValuesParser {
    let versions: BTreeSet<_> = Object::TYPES.iter().map(|(version, _)| *version).collect();
    PossibleValuesParser::new(versions)
}

pub(crate) fn run(args: &ConvertArgs, context: &Context, console: &mut Console) -> io::Result<()> {
    console.is_strict = args.strict;
    if args.in_place && args.inputs.paths.iter().any(|path| is_stdin(path)) {
        return Err(io::Error::other("--in-place cannot write to standard input; give it files"));
    }
    if args.in_place && console.format == Format::Json {
        return Err(io::Error::other("--in-place keeps each file's format; leave out --output"));
    }
    let mut run =
        Run { args, context, console, has_documents: false, is_foreign: false, is_patch: false };
    let mut stream = Stream::new();
    let mut replacements = Vec::new();
    let mut search = args.search.with_templates();
    search.finds_templates = args.to.is_some();
    for opened in sources::open_each(&args.inputs.paths, &search) {
        let (source, input) = match opened {
            Ok(opened) => opened,
            Err(error) => {
                error.report(run.console);
                continue;
            }
        };
        run.is_patch = source.patch.is_some();
        if source.is_template {
            let why =
                "is not converted, since it is in a template; if it needs converting, edit it";
            warn_of_file(input, why, run.console);
        } else if args.in_place {
            replacements.extend(run.stage_file(input));
        } else {
            run.print_file(input, &mut stream)?;
        }
    }
    if !run.has_documents && !console.has_failed() {
        console.note("no documents found");
        console.fail_if_strict();
    }
    if args.in_place {
        in_place::commit(replacements, console);
    }
    Ok(())
}

/// Holds the state of one run of the command.
struct Run<'a> {
    args: &'a ConvertArgs,
    context: &'a Context,
    console: &'a mut Console,
    has_documents: bool,
    /// Whether the current section was found in a folder, and is not meant as one of our kinds.
    is_foreign: bool,
    /// Whether a kustomization lists the current file as a patch.
    is_patch: bool,
}

impl Run<'_> {
    fn print_file(&mut self, input: Input, stream: &mut Stream) -> io::Result<()> {
        stream.start_file();
        for section in Editor::new(input.content).named(&*input.name) {
            let Some(section) = self.or_report(section, &input.name) else { continue };
            self.is_foreign = input.found_at.is_some() && is_foreign(&section);
            // JSON objects cannot be joined to YAML as they are, and a `List` with an item that
            // cannot be read is written without that item.
            if self.console.format == Format::Json
                || section.is_json()
                || section.documents().iter().any(Result::is_err)
            {
                self.print_objects(&section, stream)?;
            } else if let Some(edited) = self.edit(section) {
                stream.print(edited.as_str(), self.console)?;
            }
        }
        Ok(())
    }

    /// Prints the data of each object in `section`, and nothing of its text.
    fn print_objects(&mut self, section: &Section, stream: &mut Stream) -> io::Result<()> {
        for document in section.documents() {
            let data = match document {
                Ok(document) => self.converted_data(document),
                Err(error) => Err(error.clone()),
            };
            match data {
                Ok(data) if self.console.format == Format::Json => {
                    self.console.print_json_line(&data)?;
                }
                Ok(data) => {
                    stream.print(&to_yaml(&data).map_err(io::Error::other)?, self.console)?
                }
                Err(error) => self.report(&error),
            }
        }
        Ok(())
    }

    fn converted_data(&mut self, document: &Document) -> Result<Data, ReadError> {
        match self.convert(document)? {
            Some(object) => Ok(Data::Typed(Box::new(object))),
            None => document.try_to_json().map(Data::Untyped),
        }
    }

    /// Writes a file's new text beside it, and returns that unless nothing in the file changes.
    fn stage_file(&mut self, input: Input) -> Option<Replacement> {
        let Input { name, content, found_at } = input;
        let staged = Draft::new(&name).and_then(|mut draft| {
            for section in Editor::new(content).named(&*name) {
                let Some(section) = self.or_report(section, &name) else { continue };
                self.is_foreign = found_at.is_some() && is_foreign(&section);
                for error in section.documents().iter().filter_map(|it| it.as_ref().err()) {
                    self.report(error);
                }
                if let Some(edited) = self.edit(section)
                    && !self.console.has_failed()
                {
                    draft.push(&edited)?;
                }
            }
            draft.finish()
        });
        staged.unwrap_or_else(|error| {
            self.console.error(ExitStatus::Usage, format!("cannot write {name}: {error}"));
            None
        })
    }

    /// Returns the text of `section`, with its objects converted.
    fn edit(&mut self, section: Section) -> Option<Edited> {
        let may_change = self.args.to.is_some() || self.args.defaults;
        let edited = section.edit(|document| match self.convert(document) {
            Ok(object) if may_change => object,
            Ok(_) => None,
            Err(error) => {
                self.report(&error);
                None
            }
        });
        edited.map_err(|error| self.console.error(ExitStatus::Failure, error)).ok()
    }

    fn convert(&mut self, document: &Document) -> Result<Option<Object>, ReadError> {
        self.has_documents = true;
        let Self { args, context, console, .. } = self;
        let mut converter = Converter { args, context, document, console };
        if self.is_patch {
            converter.leave_patch();
            return Ok(None);
        }
        let object = if only_manages_machines(document) { None } else { document.object()? };
        Ok(converter.apply(object))
    }

    fn report(&mut self, error: &ReadError) {
        if !self.is_foreign {
            report_read_error(error, self.console);
        }
    }

    fn or_report(&mut self, section: Result<Section, ReadError>, file: &str) -> Option<Section> {
        let error = match section {
            Ok(section) => return Some(section),
            Err(error) => error,
        };
        match io_failure(file, &Err(error.clone())) {
            Some(failure) => failure.report(self.console),
            None => report_read_error(&error, self.console),
        }
        None
    }
}

fn is_foreign(section: &Section) -> bool {
    Unreadable::of(Some(Outline::of(section.text()))) == Unreadable::Foreign
}

/// Holds the data of a document. A typed object writes its keys in the order of its fields.
#[derive(Serialize)]
#[serde(untagged)]
enum Data {
    Typed(Box<Object>),
    Untyped(Value),
}
