//! Reads fencing entries from install-configs and from fencing Secrets.

use std::io;
use std::path::PathBuf;

use machine_api::manifest::Document;
use machine_api::prelude::{Context, Object, validate};
use machine_api::types::install::{Fencing, FencingCredential, FencingSecret};
use machine_api::types::{FieldPath, PathStep};
use machine_api::validation::Severity;
use machine_api_support::text::{non_empty, quote};

use crate::console::{Console, ExitStatus};
use crate::input::{Decoded, display_name_of, for_each_document, validate_and_report};

/// Returns the valid entries in the inputs. An invalid one fails the run, and so does finding none.
pub(super) fn read_entries(
    paths: &[PathBuf],
    context: &Context,
    console: &mut Console,
) -> io::Result<Vec<FencingCredential>> {
    let mut entries = Vec::new();
    let mut from_secrets = Vec::new();
    for_each_document(paths, console, |Decoded { document, object }, console| {
        if let Some(Object::InstallConfig(config)) = object {
            if let Some(config) = validate_and_report(*config, &document, context, console) {
                entries.extend_from_slice(config.fencing_credentials());
            }
        } else if is_fencing_secret(&document) {
            match document.decode() {
                Ok(secret) => from_secrets.extend(FencingCredential::from_secret(&secret)),
                // The decoder's own message may quote a value.
                Err(_) => report_malformed_secret(&document, console),
            }
        }
        Ok(())
    })?;
    if validate_secret_entries(&from_secrets, context, console) {
        entries.extend(from_secrets);
    }
    if entries.is_empty() && !console.has_failed() {
        let message = "the input has no fencing entry; \
                       give the install-config of a two-node cluster, or its fencing Secrets";
        console.error(ExitStatus::Failure, message);
    }
    Ok(entries)
}

fn is_fencing_secret(document: &Document) -> bool {
    document.kind() == Some("Secret") && document.name().is_some_and(FencingSecret::is_name)
}

fn report_malformed_secret(document: &Document, console: &mut Console) {
    let message = format!(
        "{}: its `data` must be strings in base64, and its `stringData` strings",
        display_name_of(document)
    );
    console.error(ExitStatus::Failure, message);
}

/// Reports the findings of the entries that came from Secrets, and returns whether all are valid.
fn validate_secret_entries(
    entries: &[FencingCredential],
    context: &Context,
    console: &mut Console,
) -> bool {
    for entry in entries {
        if non_empty(&entry.certificate_verification).is_none() {
            console.warning(format!(
                "{} has no certificateVerification, so the etcd operator refuses it; \
                 set Enabled or Disabled",
                secret_name(entry)
            ));
        }
    }
    let result = validate(Fencing::default().with_credentials(entries.to_vec()), context);
    let report = match &result {
        Ok(valid) => valid.warnings(),
        Err(report) => report,
    };
    for finding in report {
        // The path of a finding on one entry is `credentials[index]`, and then the entry's field.
        let [_, PathStep::Index(index), steps @ ..] = finding.field().steps() else { continue };
        let field = FieldPath::from_iter(steps.to_vec());
        let message = format!("{}: {field}: {}", secret_name(&entries[*index]), finding.message());
        match finding.severity() {
            Severity::Error => console.error(ExitStatus::Failure, message),
            _ => console.warning(message),
        }
    }
    result.is_ok()
}

/// Returns what messages call the Secret that an entry came from.
fn secret_name(entry: &FencingCredential) -> String {
    format!("the Secret of {}", quote(entry.node().unwrap_or_default()))
}

/// Keeps only the entry for `node`. It fails unless there is exactly one, since the nodes of two
/// clusters often have the same names.
pub(super) fn select_node(entries: &mut Vec<FencingCredential>, node: &str) -> Result<(), String> {
    let known: Vec<_> = entries.iter().filter_map(FencingCredential::node).map(quote).collect();
    entries.retain(|entry| entry.is_for(node));
    let node = quote(node);
    match entries.len() {
        1 => Ok(()),
        0 => Err(format!("no entry is for the node {node}; use one of {}", known.join(", "))),
        count => Err(format!("{count} entries are for the node {node}; give one cluster's alone")),
    }
}
