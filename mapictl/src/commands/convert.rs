//! `mapictl convert`.

use std::io;

use machine_api::manifest::to_yaml;
use machine_api::types::Object;
use machine_api::validation::{Context, apply_defaults};
use serde::Serialize;

use crate::cli::{ConvertArgs, Format};
use crate::console::{Console, Status};
use crate::input::{Item, for_each_readable, subject_of};

pub(crate) fn run(args: &ConvertArgs, context: &Context, console: &mut Console) -> io::Result<()> {
    let mut separator = "";
    // Each of our kinds has one version, so what `--to` accepts is the version that they are in.
    for_each_readable(&args.inputs.paths, console, |Item { document, object }, console| {
        let separator = std::mem::replace(&mut separator, "---\n");
        let Some(mut object) = object else {
            return write(&document.to_json(), separator, console);
        };
        if args.defaults {
            apply_defaults(&mut object, context);
            if context.platform.is_none() && has_spec_of_no_kind(&object) {
                console.fail(if args.strict { Status::Refused } else { Status::Fine });
                console.warning(format!(
                    "{}: its provider spec has no kind, and so got no defaults; pass --platform",
                    subject_of(&document)
                ));
            }
        }
        write(&object, separator, console)
    })
}

fn has_spec_of_no_kind(object: &Object) -> bool {
    let spec = match object {
        Object::Machine(machine) => machine.provider_spec(),
        Object::MachineSet(set) => set.provider_spec(),
        _ => None,
    };
    spec.is_some_and(|spec| spec.kind().is_none() && spec.as_aws().is_none())
}

fn write(value: &impl Serialize, separator: &str, console: &mut Console) -> io::Result<()> {
    match console.format {
        Format::Json => console.print_json(value).and_then(|()| console.print("\n")),
        Format::Text => {
            console.print(&(separator.to_owned() + &to_yaml(value).map_err(io::Error::other)?))
        }
    }
}
