//! Implements `mapictl convert`, which writes documents again, in their own version or another.
//!
//! `object` converts one object. `migrate` splits one into Cluster API's two, or writes the one that
//! `pairs` has joined those to. The text with that change goes to standard output through `stream`,
//! or back to its file through `in_place`. `overlay` warns of what a move does to a kustomization.

mod in_place;
mod migrate;
mod object;
mod overlay;
mod pairs;
mod stream;

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;
use machine_api::manifest::edit::{Change, Edited, Editor, Section};
use machine_api::manifest::{Document, Outline, ReadError, to_yaml};
use machine_api::migration::PairKey;
use machine_api::types::k8s_openapi::Resource;
use machine_api::types::{Object, cluster, machine};
use machine_api::validation::Context;
use serde::Serialize;
use serde_json::Value;

use self::in_place::{Draft, Replacement};
use self::migrate::WrittenTemplates;
use self::object::Converter;
use self::pairs::Pairs;
use self::stream::Stream;
use crate::args::{Inputs, SearchArgs};
use crate::console::{Console, ExitStatus, Format};
use crate::files::{Input, is_stdin};
use crate::found::Unreadable;
use crate::input::{io_failure, only_manages_machines, report_read_error};
use crate::left_out::warn_of_file;
use crate::sources;
use crate::upstream_kind::UpstreamKind;

const CLUSTER_API: &str = cluster::v1beta2::Machine::API_VERSION;
const MACHINE_API: &str = machine::v1beta1::Machine::API_VERSION;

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
    let mut search = args.search.with_templates();
    search.finds_templates = args.to.is_some();
    let sources = sources::list(&args.inputs.paths, &search, &mut || {});
    let joins_pairs = args.to.as_deref() == Some(MACHINE_API);
    let mut run = Run {
        args,
        context,
        console,
        pairs: if joins_pairs { Pairs::find(&sources, context) } else { Pairs::default() },
        templates: WrittenTemplates::default(),
        has_documents: false,
        file: 0,
        path: PathBuf::new(),
        is_foreign: false,
        is_patch: false,
    };
    let mut stream = Stream::new();
    let mut replacements = Vec::new();
    for (file, source) in sources.into_iter().enumerate() {
        let opened = source.and_then(|source| Ok((run.pairs.open(file, &source)?, source)));
        let (input, source) = match opened {
            Ok(opened) => opened,
            Err(error) => {
                error.report(run.console);
                continue;
            }
        };
        run.file = file;
        run.path.clone_from(&source.listed.path);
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
    pairs: Pairs,
    templates: WrittenTemplates,
    has_documents: bool,
    /// The position of the current file among the inputs, and its path.
    file: usize,
    path: PathBuf,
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
            } else if let Some(edited) = self.edit(section)
                && !(edited.is_changed() && edited.as_str().is_empty())
            {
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
            let data = data.unwrap_or_else(|error| {
                self.report(&error);
                Vec::new()
            });
            for object in data {
                if self.console.format == Format::Json {
                    self.console.print_json_line(&object)?;
                } else {
                    stream.print(&to_yaml(&object).map_err(io::Error::other)?, self.console)?;
                }
            }
        }
        Ok(())
    }

    /// Returns the data of each object that takes the place of `document`.
    fn converted_data(&mut self, document: &Document) -> Result<Vec<Data>, ReadError> {
        let objects = match self.convert(document)? {
            Change::Replace(object) | Change::Merge(object, _) => vec![object],
            Change::Split(first, second) => vec![first, second],
            Change::Remove => Vec::new(),
            _ => return Ok(vec![Data::Untyped(document.try_to_json()?)]),
        };
        Ok(objects.into_iter().map(|object| Data::Typed(Box::new(object))).collect())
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
        let edited = section.apply(|document| match self.convert(document) {
            Ok(change) if may_change => change,
            Ok(_) => Change::Keep,
            Err(error) => {
                self.report(&error);
                Change::Keep
            }
        });
        edited.map_err(|error| self.console.error(ExitStatus::Failure, error)).ok()
    }

    fn convert(&mut self, document: &Document) -> Result<Change<Object>, ReadError> {
        self.has_documents = true;
        let Self { args, context, console, .. } = self;
        if let Some(to) = &args.to {
            overlay::warn_of_stale_settings(document, &self.path, to, console);
        }
        let mut converter = Converter { args, context, document, console };
        if self.is_patch {
            converter.leave_patch();
            return Ok(Change::Keep);
        }
        if let Some(outcome) = self.pairs.take(self.file, document) {
            return Ok(converter.join(outcome));
        }

        // Cluster API's own kinds are converted only as a half of a pair.
        let is_upstream = UpstreamKind::is_document(document);
        let is_passed_over = is_upstream || only_manages_machines(document);
        let object = if is_passed_over { None } else { document.object()? };
        Ok(match (args.to.as_deref(), object) {
            (Some(CLUSTER_API), Some(object @ (Object::Machine(_) | Object::MachineSet(_)))) => {
                converter.split(
                    object,
                    &mut self.templates,
                    self.path.parent().unwrap_or(&self.path),
                )
            }
            (Some(CLUSTER_API), Some(half)) if PairKey::of_infrastructure(&half).is_some() => {
                Change::Keep
            }
            (Some(MACHINE_API), None) if is_upstream => converter.leave_lone_half(),
            (_, object) => converter.apply(object).map_or(Change::Keep, Change::Replace),
        })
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
    let outline = Outline::of(section.text());
    UpstreamKind::is_outline(&outline) || Unreadable::of(Some(outline)) == Unreadable::Foreign
}

/// Holds the data of a document. A typed object writes its keys in the order of its fields.
#[derive(Serialize)]
#[serde(untagged)]
enum Data {
    Typed(Box<Object>),
    Untyped(Value),
}
