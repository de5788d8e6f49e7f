//! Implements `mapictl schema`, which prints JSON Schemas or writes them to a folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::{Args, ValueHint};
use machine_api::kube::{JsonSchema, Kind, UnknownFields, json_schemas};
use machine_api::prelude::Context;
use machine_api::types::install::InstallConfig;

use crate::args::registration::parse_kind;
use crate::console::Console;
use crate::upstream_kind::UpstreamKind;

/// Holds the arguments of `mapictl schema`.
#[derive(Args)]
pub(crate) struct SchemaArgs {
    /// Kinds, as kubectl names them, or InstallConfig [default: all]
    ///
    /// `machines` are OpenShift's, and `machines.cluster.x-k8s.io` are Cluster API's.
    #[arg(value_name = "KIND", value_parser = parse_schema_kind)]
    kinds: Vec<SchemaKind>,

    /// Write them to DIR/GROUP/KIND_VERSION.json, instead of printing one on each line
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    dir: Option<PathBuf>,

    /// Refuse unknown fields
    #[arg(long)]
    strict: bool,
}

/// Names a kind whose schemas are asked for.
#[derive(Clone)]
enum SchemaKind {
    Own(Kind),
    Upstream(UpstreamKind),
    InstallConfig,
}

impl SchemaKind {
    fn has(&self, schema: &JsonSchema) -> bool {
        match self {
            Self::Own(kind) => Kind::of(schema.api_version, schema.kind) == Some(*kind),
            Self::Upstream(kind) => {
                (kind.api_version, kind.name) == (schema.api_version, schema.kind)
            }
            Self::InstallConfig => schema.kind == InstallConfig::KIND,
        }
    }
}

pub(crate) fn run(args: &SchemaArgs, context: &Context, console: &mut Console) -> io::Result<()> {
    let unknown_fields = if args.strict { UnknownFields::Refuse } else { UnknownFields::Allow };
    let mut schemas = json_schemas(&context.feature_gates, unknown_fields);
    if !args.kinds.is_empty() {
        schemas.retain(|schema| args.kinds.iter().any(|kind| kind.has(schema)));
    }
    let Some(dir) = &args.dir else {
        for schema in &schemas {
            console.print_json_line(&schema.schema)?;
        }
        return Ok(());
    };
    for schema in &schemas {
        let path = dir.join(&schema.path);
        if let Err(error) = write_file(&path, schema) {
            return Err(io::Error::other(format!("cannot write {}: {error}", path.display())));
        }
    }
    let noun = if schemas.len() == 1 { "schema" } else { "schemas" };
    console.note(format!("wrote {} {noun} to {}", schemas.len(), dir.display()));
    Ok(())
}

fn write_file(path: &Path, schema: &JsonSchema) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    fs::write(path, format!("{:#}\n", schema.schema))
}

/// Parses the name of a kind that has a schema. An install-config has one, though it has no CRD.
fn parse_schema_kind(name: &str) -> Result<SchemaKind, String> {
    if name.replace('-', "").eq_ignore_ascii_case(InstallConfig::KIND) {
        return Ok(SchemaKind::InstallConfig);
    }
    if let Some(kind) = UpstreamKind::named(name) {
        return Ok(SchemaKind::Upstream(kind));
    }
    parse_kind(name).map(SchemaKind::Own)
}
