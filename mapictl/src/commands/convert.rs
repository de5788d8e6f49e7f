//! `mapictl convert`.

use std::io;

use machine_api::conversion::convert_to;
use machine_api::manifest::{Document, to_yaml};
use machine_api::types::Object;
use machine_api::validation::{Context, apply_defaults, validate};
use serde::Serialize;

use crate::cli::{ConvertArgs, Format};
use crate::console::{Console, Status};
use crate::diagnostic::{Diagnostic, MAX_FINDINGS};
use crate::input::{Item, for_each_readable, refuse, subject_of};

pub(crate) fn run(args: &ConvertArgs, context: &Context, console: &mut Console) -> io::Result<()> {
    console.is_strict = args.strict;
    let mut separator = "";
    for_each_readable(&args.inputs.paths, console, |Item { document, object }, console| {
        let separator = std::mem::replace(&mut separator, "---\n");
        let mut remarks = Remarks { document: &document, console };
        let Some(mut object) = object else {
            if args.to.as_deref().is_some_and(|to| is_left_behind(&document, to)) {
                remarks.warn("it is left in its version, since mapictl does not convert this kind");
            }
            return match document.try_to_json() {
                Ok(json) => write(&json, separator, console),
                Err(error) => {
                    refuse(&error, console);
                    Ok(())
                }
            };
        };
        if let (Some(spec), Some(platform)) = (object.provider_spec_mut(), context.platform) {
            spec.read_as(platform);
        }
        if let Some(to) = &args.to {
            object = convert(object, to, context, &mut remarks);
        }
        if args.defaults {
            apply_defaults(&mut object, context);
            if context.platform.is_none() && has_spec_of_no_kind(&object) {
                remarks
                    .warn("its provider spec has no kind, and so got no defaults; pass --platform");
            }
        }
        write(&object, separator, console)
    })?;
    if separator.is_empty() && console.status() == Status::Fine {
        console.remark("no documents found");
        console.fail_if_strict();
    }
    Ok(())
}

/// The warnings on one document.
struct Remarks<'a> {
    document: &'a Document,
    console: &'a mut Console,
}

impl Remarks<'_> {
    fn warn(&mut self, message: &str) {
        self.console.warning(format!("{}: {message}", subject_of(self.document)));
    }

    fn warn_at(&mut self, diagnostic: &Diagnostic) {
        self.console.fail_if_strict();
        self.console.remark_diagnostic(diagnostic, &subject_of(self.document));
    }
}

/// An object that has no such version stays as it is, so that the output lacks no document.
fn convert(object: Object, to: &str, context: &Context, remarks: &mut Remarks<'_>) -> Object {
    match convert_to(object.clone(), to) {
        Ok(converted) => {
            for diagnostic in Diagnostic::of_conversion(&converted.warnings, remarks.document) {
                remarks.warn_at(&diagnostic);
            }
            if object != converted.object
                && let Err(report) = validate(converted.object.clone(), context)
                && validate(object, context).is_ok()
            {
                report
                    .errors()
                    .take(MAX_FINDINGS)
                    .for_each(|error| remarks.warn(&format!("the result is not valid: {error}")));
            }
            converted.object
        }
        Err(_) if has_spec_of_no_kind(&object) => {
            remarks
                .warn("it is left as it is, since its provider spec has no kind; pass --platform");
            object
        }
        Err(error) => {
            remarks.warn(&format!("it is left as it is, since {error}"));
            object
        }
    }
}

/// Whether it is of `to`'s API group, and of another version.
fn is_left_behind(document: &Document, to: &str) -> bool {
    let own = document.api_version().and_then(|own| own.split_once('/'));
    own.zip(to.split_once('/')).is_some_and(|(own, to)| own.0 == to.0 && own.1 != to.1)
}

fn has_spec_of_no_kind(object: &Object) -> bool {
    object.provider_spec().is_some_and(|spec| spec.kind().is_none() && spec.platform().is_none())
}

pub(super) fn write(
    value: &impl Serialize,
    separator: &str,
    console: &mut Console,
) -> io::Result<()> {
    match console.format {
        Format::Json => console.print_json(value).and_then(|()| console.print("\n")),
        Format::Text => {
            console.print(separator)?;
            console.print(&to_yaml(value).map_err(io::Error::other)?)
        }
    }
}
