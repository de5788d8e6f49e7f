//! Reads the cluster's facts from the file of `--infrastructure`.

use std::io;
use std::path::Path;

use machine_api::manifest::Document;
use machine_api::types::FieldPath;
use machine_api::types::config::v1::Infrastructure;
use machine_api::validation::{Context, Reason, Report, check};

use crate::console::Console;
use crate::diagnostic::Diagnostic;
use crate::input::{Decoded, display_name_of, for_each_document};

/// The name of the one Infrastructure that OpenShift reads.
const NAME: &str = "cluster";

/// Holds an Infrastructure, and the document that locates its findings.
struct Found {
    infrastructure: Infrastructure,
    document: Document,
}

/// Returns the context that the file's Infrastructure gives. Other kinds in the file are skipped.
pub(crate) fn read_context(path: &Path, console: &mut Console) -> io::Result<Context> {
    let Found { infrastructure, document } = find_infrastructure(path, console)?;
    let name = display_name_of(&document);
    let report = check(infrastructure.clone(), &Context::default());

    // A value of the wrong type reads as absent, and machines would silently go without it. No
    // other finding stops the command, since the cluster runs with what it has.
    if let Some(finding) = report.errors().find(|error| error.reason() == Reason::TypeInvalid) {
        let diagnostic = Diagnostic::from_finding(finding, document.locate(finding.field()));
        console.note_diagnostic(&diagnostic, &name);
        let reason = "a value has the wrong type, so the cluster's facts are not known";
        return Err(unusable(path, reason));
    }
    warn_of_platform_status(&report, &name, console);
    if infrastructure.status.is_none() {
        console.warning(format!(
            "{name} has no status, so the cluster's ID, region, tags and addresses are not known"
        ));
    }
    Ok(Context::from(&infrastructure))
}

/// Returns the only Infrastructure at `path`, or of several the one named `cluster`.
fn find_infrastructure(path: &Path, console: &mut Console) -> io::Result<Found> {
    let mut candidates = Vec::new();
    for_each_document(&[path.to_owned()], console, |Decoded { document, object }, _| {
        if let Some(Ok(infrastructure)) = object.map(Infrastructure::try_from) {
            candidates.push(Found { infrastructure, document });
        }
        Ok(())
    })?;
    if console.has_failed() {
        return Err(unusable(path, "it cannot be read; correct the error above"));
    }
    let is_named_cluster = |found: &Found| found.document.name() == Some(NAME);
    if candidates.iter().any(is_named_cluster) {
        candidates.retain(is_named_cluster);
    }
    if candidates.len() > 1 {
        return Err(unusable(path, "it holds several Infrastructures; keep one"));
    }
    candidates.pop().ok_or_else(|| {
        unusable(path, "it holds no Infrastructure; save `oc get infrastructure cluster -o yaml`")
    })
}

/// Warns of bad addresses, and of unknown fields and values, in `status.platformStatus`.
///
/// These are only warnings, since a newer cluster may have fields and values that we do not know.
fn warn_of_platform_status(report: &Report, name: &str, console: &mut Console) {
    let platform_status = FieldPath::from_iter(["status", "platformStatus"]);
    let codes = ["address-syntax", "unknown-field", "unknown-value"];
    for finding in report {
        if codes.contains(&finding.code()) && finding.field().starts_with(&platform_status) {
            console.warning(format!("{name}: {finding}"));
        }
    }
}

fn unusable(path: &Path, reason: &str) -> io::Error {
    io::Error::other(format!("--infrastructure {}: {reason}", path.display()))
}
