//! Implements `mapictl convert`, which writes documents again, in their own version or another.

use std::collections::BTreeSet;
use std::io;

use clap::Args;
use clap::builder::PossibleValuesParser;
use machine_api::conversion::convert_to;
use machine_api::manifest::Document;
use machine_api::types::Object;
use machine_api::validation::{Context, apply_defaults, validate};

use crate::args::Inputs;
use crate::console::Console;
use crate::diagnostic::{Diagnostic, MAX_FINDINGS};
use crate::input::{
    Decoded, display_name_of, for_each_document, only_manages_machines, report_read_error,
};

/// Holds the arguments of `mapictl convert`.
#[derive(Args)]
pub(crate) struct ConvertArgs {
    #[command(flatten)]
    pub(crate) inputs: Inputs,

    /// The version to convert to [default: each document's own]
    #[arg(long, value_name = "APIVERSION", value_parser = api_versions())]
    to: Option<String>,

    /// Fill in defaults
    #[arg(long)]
    defaults: bool,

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
    let mut has_documents = false;
    for_each_document(&args.inputs.paths, console, |Decoded { document, object }, console| {
        let separator = if has_documents { "---\n" } else { "" };
        has_documents = true;
        let mut converter = Converter { args, context, document: &document, console };
        match object {
            Some(object) => converter.print_typed(object, separator),
            None => converter.print_untyped(separator),
        }
    })?;
    if !has_documents && !console.has_failed() {
        console.note("no documents found");
        console.fail_if_strict();
    }
    Ok(())
}

/// Converts and prints one document.
struct Converter<'a> {
    args: &'a ConvertArgs,
    context: &'a Context,
    document: &'a Document,
    console: &'a mut Console,
}

impl Converter<'_> {
    /// Prints a document of a kind that is not converted. Only defaults can change its data.
    fn print_untyped(&mut self, separator: &str) -> io::Result<()> {
        if let Some(to) = &self.args.to
            && is_other_version_in_group(self.document, to)
        {
            self.warn("it is left in its version, since mapictl does not convert this kind");
        }
        if self.args.defaults
            && only_manages_machines(self.document)
            && let Ok(Some(mut object)) = self.document.object()
        {
            apply_defaults(&mut object, self.context);
            return self.console.print_document_after(separator, &object);
        }
        match self.document.try_to_json() {
            Ok(json) => self.console.print_document_after(separator, &json)?,
            Err(error) => report_read_error(&error, self.console),
        }
        Ok(())
    }

    fn print_typed(&mut self, mut object: Object, separator: &str) -> io::Result<()> {
        if let (Some(spec), Some(platform)) = (object.provider_spec_mut(), self.context.platform) {
            spec.read_as(platform);
        }
        if let Some(to) = &self.args.to {
            object = self.convert(object, to);
        }
        if self.args.defaults {
            apply_defaults(&mut object, self.context);
            if self.context.platform.is_none() && has_spec_without_kind(&object) {
                self.warn("its provider spec has no kind, and so got no defaults; pass --platform");
            }
        }
        self.console.print_document_after(separator, &object)
    }

    /// Converts the object to the version `to`. An object that has no such version stays as it
    /// is, so that the output lacks no document.
    fn convert(&mut self, object: Object, to: &str) -> Object {
        let converted = match convert_to(object.clone(), to) {
            Ok(converted) => converted,
            Err(_) if has_spec_without_kind(&object) => {
                self.warn(
                    "it is left as it is, since its provider spec has no kind; pass --platform",
                );
                return object;
            }
            Err(error) => {
                self.warn(&format!("it is left as it is, since {error}"));
                return object;
            }
        };
        for diagnostic in Diagnostic::from_conversion(&converted.warnings, self.document) {
            self.console.fail_if_strict();
            self.console.note_diagnostic(&diagnostic, &display_name_of(self.document));
        }
        self.warn_if_made_invalid(object, &converted.object);
        converted.object
    }

    /// Warns of the errors in `converted`, if `original` had none.
    fn warn_if_made_invalid(&mut self, original: Object, converted: &Object) {
        if original != *converted
            && let Err(report) = validate(converted.clone(), self.context)
            && validate(original, self.context).is_ok()
        {
            for error in report.errors().take(MAX_FINDINGS) {
                self.warn(&format!("the result is not valid: {error}"));
            }
        }
    }

    fn warn(&mut self, message: &str) {
        self.console.warning(format!("{}: {message}", display_name_of(self.document)));
    }
}

/// Returns whether the document is in the API group of `to`, and in another version of it.
fn is_other_version_in_group(document: &Document, to: &str) -> bool {
    let Some(from) = document.api_version() else { return false };
    let Some((from_group, from_version)) = from.split_once('/') else { return false };
    let Some((to_group, to_version)) = to.split_once('/') else { return false };
    from_group == to_group && from_version != to_version
}

fn has_spec_without_kind(object: &Object) -> bool {
    object.provider_spec().is_some_and(|spec| spec.kind().is_none() && spec.platform().is_none())
}
