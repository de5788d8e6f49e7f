//! Holds the result for one document.

use std::sync::Arc;

use machine_api::manifest::Location;
use machine_api::validation::{Finding, Inventory, ObjectDigest, Reference, Severity};
use serde::{Serialize, Serializer};

use super::allow::Allowed;
use super::unchecked::Note;
use crate::diagnostic::Diagnostic;
use crate::input::display_name;
use crate::sources::Source;

/// Sums up the findings of one document.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Verdict {
    /// Nothing in the document was checked: it is of another kind, or a template.
    Skipped,
    Ok,
    Warning,
    Error,
}

/// Holds the result for one document. It is one entry of `documents` in the JSON output.
#[derive(Serialize)]
pub(super) struct Outcome {
    #[serde(rename = "file", serialize_with = "serialize_name")]
    pub(super) source: Arc<Source>,
    pub(super) index: usize,
    pub(super) kind: Option<String>,
    pub(super) namespace: Option<String>,
    pub(super) name: Option<String>,
    pub(super) verdict: Verdict,
    pub(super) findings: Vec<Diagnostic>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) unchecked: Vec<Note>,
    /// The number of findings that are left out because the user has allowed them.
    #[serde(rename = "allowed", skip_serializing_if = "is_zero")]
    pub(super) allowed_count: usize,
    #[serde(skip)]
    pub(super) allowed: Allowed,
    #[serde(skip)]
    pub(super) links: Links,
    /// Whether this is a typed object that `--old` lacks.
    #[serde(skip)]
    pub(super) is_new: bool,
}

/// Holds what can be checked only against the other documents.
#[derive(Default)]
pub(super) struct Links {
    /// The object's references, such as a machine's to its server group.
    pub(super) references: Vec<(Reference, Location)>,
    /// What other objects may refer to: this object, if it is a server group.
    pub(super) inventory: Inventory,
    /// The object's digest, and the place of its name.
    pub(super) digest: Option<(ObjectDigest, Location)>,
    /// The place of the field by which an autoscaler or a health check picks sets.
    pub(super) target: Option<Location>,
    /// Whether the document may stand for a MachineSet whose name or labels we cannot tell.
    pub(super) may_hide_set: bool,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

fn serialize_name<S: Serializer>(source: &Source, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&source.name)
}

impl Outcome {
    /// Returns the result of a document in which nothing has been checked yet.
    pub(super) fn new(source: Arc<Source>, allowed: Allowed) -> Self {
        Self {
            source,
            index: 0,
            kind: None,
            namespace: None,
            name: None,
            verdict: Verdict::Skipped,
            findings: Vec::new(),
            unchecked: Vec::new(),
            allowed_count: 0,
            allowed,
            links: Links::default(),
            is_new: false,
        }
    }

    pub(super) fn set_object(
        &mut self,
        kind: Option<&str>,
        namespace: Option<&str>,
        name: Option<&str>,
    ) {
        self.kind = kind.map(str::to_owned);
        self.namespace = namespace.map(str::to_owned);
        self.name = name.map(str::to_owned);
    }

    /// Adds a diagnostic unless it is allowed, and returns whether it did.
    pub(super) fn add(&mut self, diagnostic: Diagnostic) -> bool {
        if self.allowed.has(diagnostic.code, || diagnostic.line) {
            self.allowed_count += 1;
            return false;
        }
        let is_error = diagnostic.severity == Severity::Error;
        self.verdict = self.verdict.max(if is_error { Verdict::Error } else { Verdict::Warning });
        self.findings.push(diagnostic);
        true
    }

    /// Adds a finding that comes from another document, in the order of the lines.
    pub(super) fn add_late(&mut self, finding: &Finding, location: Location) {
        self.add(Diagnostic::from_finding(finding, location));
        Diagnostic::sort_by_position(&mut self.findings);
    }

    pub(super) fn display_name(&self) -> String {
        display_name(self.kind.as_deref(), self.name.as_deref())
    }
}
