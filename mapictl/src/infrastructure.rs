//! Reads the cluster's facts from the file of `--infrastructure`.

use std::io;
use std::path::Path;

use machine_api::manifest::Document;
use machine_api::types::FieldPath;
use machine_api::types::config::v1::Infrastructure;
use machine_api::validation::{Context, Reason, Report, Severity, check};

use crate::console::{Console, Status};
use crate::diagnostic::Diagnostic;
use crate::input::{Item, for_each_readable, subject_of};

/// The name of the one Infrastructure that OpenShift reads.
const NAME: &str = "cluster";

/// Returns the context that the file's Infrastructure gives. Other kinds in it are passed over.
pub(crate) fn read_context(path: &Path, console: &mut Console) -> io::Result<Context> {
    let unusable = |why| io::Error::other(format!("--infrastructure {}: {why}", path.display()));
    let mut found = Vec::new();
    for_each_readable(&[path.to_owned()], console, |Item { document, object }, _| {
        if let Some(Ok(infrastructure)) = object.map(Infrastructure::try_from) {
            found.push((infrastructure, document));
        }
        Ok(())
    })?;
    if console.status() != Status::Fine {
        return Err(unusable("it cannot be read; correct the error above"));
    }
    if found.iter().any(|(_, document)| document.name() == Some(NAME)) {
        found.retain(|(_, document)| document.name() == Some(NAME));
    }
    let (infrastructure, document) = match &found[..] {
        [one] => one,
        [] => {
            return Err(unusable(
                "it holds no Infrastructure; save `oc get infrastructure cluster -o yaml`",
            ));
        }
        _ => return Err(unusable("it holds several Infrastructures; keep one")),
    };
    let report = check(infrastructure.clone(), &Context::default());
    if !has_readable_values(&report, document, console) {
        return Err(unusable("a value has the wrong type, so the cluster's facts are not known"));
    }
    warn_of_doubtful_facts(&report, document, console);
    if infrastructure.status.is_none() {
        console.warning(format!(
            "{} has no status, so the cluster's ID, region, tags and addresses are not known",
            subject_of(document)
        ));
    }
    Ok(Context::from(infrastructure))
}

/// These are only warnings, since a newer cluster may have fields and values that we do not know.
fn warn_of_doubtful_facts(report: &Report, document: &Document, console: &mut Console) {
    let facts = FieldPath::from_iter(["status", "platformStatus"]);
    for finding in report {
        let is_doubtful =
            ["address-syntax", "unknown-field", "unknown-value"].contains(&finding.code());
        if is_doubtful && finding.field().starts_with(&facts) {
            console.warning(format!("{}: {finding}", subject_of(document)));
        }
    }
}

/// A value of the wrong type reads as absent, and machines would silently go without it. No other
/// rule stops the command, since the cluster runs with what it has.
fn has_readable_values(report: &Report, document: &Document, console: &mut Console) -> bool {
    let unreadable = report.iter().find(|finding| {
        finding.severity() == Severity::Error && finding.reason() == Reason::TypeInvalid
    });
    let Some(finding) = unreadable else { return true };
    let diagnostic = Diagnostic::of_finding(finding, document.locate(finding.field()));
    console.remark_diagnostic(&diagnostic, &subject_of(document));
    false
}
