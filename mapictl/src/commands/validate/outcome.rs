//! Validates one object, and holds the result.

use std::collections::HashMap;

use machine_api::manifest::{Location, ReadError};
use machine_api::types::Object;
use machine_api::validation::{self, Context, Inventory, Reference, Severity, validate_update};
use serde::Serialize;

use super::batches::Task;
use crate::diagnostic::Diagnostic;
use crate::input::{Decoded, display_name};

/// Holds the objects of `--old`.
pub(super) type OldObjects = HashMap<ObjectKey, Object>;

/// Identifies an object, so that it can be matched with its old version.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct ObjectKey {
    kind: &'static str,
    namespace: Option<String>,
    name: Option<String>,
}

impl ObjectKey {
    pub(super) fn of(object: &Object) -> Self {
        let metadata = object.metadata();
        Self {
            kind: object.kind(),
            namespace: metadata.namespace.clone(),
            name: metadata.name.clone(),
        }
    }
}

/// Sums up the findings of one document.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Verdict {
    Ok,
    Warning,
    Error,
    /// The document is of a kind that the library has no type for.
    Skipped,
}

/// Holds an object's reference to another one, such as a machine's to its server group.
struct LocatedReference {
    reference: Reference,
    location: Location,
}

/// Holds the result for one document. It is one entry of `documents` in the JSON output.
#[derive(Serialize)]
pub(super) struct Outcome {
    file: String,
    pub(super) index: usize,
    kind: Option<String>,
    namespace: Option<String>,
    name: Option<String>,
    pub(super) verdict: Verdict,
    pub(super) findings: Vec<Diagnostic>,
    /// The object's references, which can be checked only against the other documents.
    #[serde(skip)]
    references: Vec<LocatedReference>,
    /// What other objects may refer to: this object, if it is a server group.
    #[serde(skip)]
    pub(super) inventory: Inventory,
    /// Whether this is a typed object that `--old` lacks.
    #[serde(skip)]
    pub(super) is_new: bool,
}

impl Outcome {
    /// Validates one object, as an update if `old_objects` has it.
    pub(super) fn check(task: Task<'_>, old_objects: &OldObjects, context: &Context) -> Self {
        let Decoded { document, object } = match task.decoded {
            Ok(decoded) => decoded,
            Err(error) => return Self::unreadable(task.file, &error),
        };
        let mut outcome =
            Self::skipped(task.file, document.kind(), document.namespace(), document.name());
        let Some(object) = object else { return outcome };

        for reference in Reference::all_in(&object) {
            let location = document.locate(reference.field());
            outcome.references.push(LocatedReference { reference, location });
        }
        outcome.inventory.add(&object);

        // Building a key allocates, and most runs have no `--old`.
        let old =
            if old_objects.is_empty() { None } else { old_objects.get(&ObjectKey::of(&object)) };
        outcome.is_new = old.is_none();
        let report = match old {
            Some(old) => validate_update(old, &object, context),
            None => validation::check(object, context),
        };
        outcome.set_findings(Diagnostic::from_report(&report, &document, task.max_findings));
        outcome
    }

    fn skipped(
        file: &str,
        kind: Option<&str>,
        namespace: Option<&str>,
        name: Option<&str>,
    ) -> Self {
        Self {
            file: file.to_owned(),
            index: 0,
            kind: kind.map(str::to_owned),
            namespace: namespace.map(str::to_owned),
            name: name.map(str::to_owned),
            verdict: Verdict::Skipped,
            findings: Vec::new(),
            references: Vec::new(),
            inventory: Inventory::default(),
            is_new: false,
        }
    }

    fn unreadable(file: &str, error: &ReadError) -> Self {
        let mut outcome =
            Self::skipped(file, error.object_kind(), error.object_namespace(), error.object_name());
        outcome.set_findings(vec![Diagnostic::from_error(error)]);
        outcome
    }

    fn set_findings(&mut self, findings: Vec<Diagnostic>) {
        self.verdict = match findings.iter().map(|finding| finding.severity).max() {
            None => Verdict::Ok,
            Some(Severity::Error) => Verdict::Error,
            Some(_) => Verdict::Warning,
        };
        self.findings = findings;
    }

    pub(super) fn display_name(&self) -> String {
        display_name(self.kind.as_deref(), self.name.as_deref())
    }

    /// Returns whether `inventory` has every object that this one refers to.
    pub(super) fn is_resolved(&self, inventory: &Inventory) -> bool {
        self.references.iter().all(|located| inventory.has(&located.reference))
    }

    /// Checks the object's references against `inventory`, and adds a warning for each bad one.
    pub(super) fn check_references(&mut self, inventory: &Inventory) {
        for LocatedReference { reference, location } in self.references.drain(..) {
            if let Some(finding) = inventory.check(&reference) {
                self.findings.push(Diagnostic::from_finding(&finding, location));
                Diagnostic::sort_by_position(&mut self.findings);
                self.verdict = self.verdict.max(Verdict::Warning);
            }
        }
    }
}
