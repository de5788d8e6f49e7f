//! Implements `mapictl explain`, which says what a finding's code means or what a field is for.
//!
//! `codes` looks up a code, `lookup` finds the fields that a path names, and `field` describes one.

pub(crate) mod codes;
mod field;
mod lookup;

use std::io;

use clap::Args;
use machine_api::prelude::Context;
use machine_api_support::text::{quote, suggest};

use self::codes::Code;
use self::lookup::Schemas;
use crate::console::{Console, Format};

/// The width at which text is wrapped.
const COLUMNS: usize = 100;

/// Holds the arguments of `mapictl explain`.
#[derive(Args)]
pub(crate) struct ExplainArgs {
    /// A code such as zone-outside-region, or a path such as machineset.spec.replicas, whose kind
    /// may be left out [default: list the codes]
    #[arg(value_name = "CODE|PATH")]
    subject: Option<String>,

    /// The version to look a path up in, such as v1alpha7 [default: the newest that has the field]
    #[arg(long, value_name = "VERSION", requires = "subject")]
    api_version: Option<String>,
}

pub(crate) fn run(args: &ExplainArgs, context: &Context, console: &mut Console) -> io::Result<()> {
    let codes = codes::all();
    let Some(subject) = &args.subject else { return list_codes(&codes, console) };
    if let Some(code) = codes.iter().find(|entry| entry.code == subject) {
        if console.format == Format::Json {
            return console.print_json_line(code);
        }
        return console.print(&format!("{}\n\n{}\n", code.code, wrap(code.description, "  ")));
    }

    let schemas = Schemas::new(&context.feature_gates, args.api_version.as_deref())?;
    let fields = schemas.find(subject).map_err(|advice| {
        let message = match suggest(subject, codes.iter().map(|entry| entry.code)) {
            Some(code) => format!("{} is not a code; did you mean `{code}`?", quote(subject)),
            None => format!("{} is not a known code or field; {advice}", quote(subject)),
        };
        io::Error::other(message)
    })?;
    if console.format == Format::Json {
        return fields.iter().try_for_each(|field| console.print_json_line(field));
    }
    let texts: Vec<_> = fields.iter().map(ToString::to_string).collect();
    console.print(&texts.join("\n"))
}

fn list_codes(codes: &[Code], console: &mut Console) -> io::Result<()> {
    for code in codes {
        if console.format == Format::Json {
            console.print_json_line(code)?;
        } else {
            console.print(&format!("{}\n{}\n", code.code, wrap(code.summary(), "    ")))?;
        }
    }
    Ok(())
}

/// Wraps `text`, with `indent` before each line.
fn wrap(text: &str, indent: &str) -> String {
    let options = textwrap::Options::new(COLUMNS)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .initial_indent(indent)
        .subsequent_indent(indent);
    textwrap::fill(text, options)
}
