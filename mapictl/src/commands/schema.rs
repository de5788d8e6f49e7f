//! `mapictl schema`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::{Args, ValueHint};
use machine_api::kube::{JsonSchema, Kind, UnknownFields, json_schemas};
use machine_api::prelude::Context;
use machine_api::types::install::InstallConfig;

use crate::cli::Format;
use crate::console::Console;

#[derive(Args)]
pub(crate) struct SchemaArgs {
    /// Kinds, as kubectl names them, or InstallConfig [default: all]
    #[arg(value_name = "KIND", value_parser = kind)]
    kinds: Vec<&'static str>,

    /// Write them to DIR/GROUP/KIND_VERSION.json, instead of printing one on each line
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    dir: Option<PathBuf>,

    /// Refuse unknown fields
    #[arg(long)]
    strict: bool,
}

pub(crate) fn run(args: &SchemaArgs, context: &Context, console: &mut Console) -> io::Result<()> {
    let unknown_fields = if args.strict { UnknownFields::Refuse } else { UnknownFields::Allow };
    let mut schemas = json_schemas(&context.feature_gates, unknown_fields);
    schemas.retain(|one| args.kinds.is_empty() || args.kinds.contains(&one.kind));
    let Some(dir) = &args.dir else {
        console.format = Format::Json;
        return schemas.iter().try_for_each(|one| console.print_document(&one.schema));
    };
    for one in &schemas {
        let path = dir.join(&one.path);
        write(&path, one).map_err(|error| {
            io::Error::other(format!("cannot write {}: {error}", path.display()))
        })?;
    }
    console.remark(format!(
        "wrote {} to {}",
        if schemas.len() == 1 { "1 schema".into() } else { format!("{} schemas", schemas.len()) },
        dir.display()
    ));
    Ok(())
}

fn write(path: &Path, one: &JsonSchema) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    fs::write(path, format!("{:#}\n", one.schema))
}

fn kind(name: &str) -> Result<&'static str, String> {
    if name.replace('-', "").eq_ignore_ascii_case(InstallConfig::KIND) {
        return Ok(InstallConfig::KIND);
    }
    super::crd::kind(name).map(Kind::name)
}
