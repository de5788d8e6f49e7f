//! Validation of a new object, and the proof that it passed.

use std::ops::Deref;
use std::sync::Arc;

use machine_api_types::FieldPath;
use machine_api_types::internal::check::{
    CheckFields, Checker, drop_consequences, is_in_unchecked_status,
};
use serde::Serialize;

use crate::cluster_facts::{ClusterFacts, NO_FACTS};
use crate::{Context, Finding, Reference, Report};

/// A type that can be defaulted and validated: `Object` and each kind that it holds, a provider spec
/// of any platform, each version of `OpenStackMachineSpec`, and `Fencing`. Only this crate
/// implements it.
pub trait Validate: Rules {}

impl<T: Rules> Validate for T {}

/// The rules of one kind. This module is private, which seals [`Validate`].
pub trait Rules: CheckFields + Clone + Serialize {
    /// Fills in what is unset, and removes nothing.
    fn fill_defaults(&mut self, context: &Context);

    /// Fills in what only an object that is being stored should get. In a copy that is applied
    /// later, these fields would overwrite what another controller has set.
    fn fill_admission_defaults(&mut self) {}

    /// Checks a defaulted object, beyond what is declared on its fields.
    fn check(&self, context: &Context, report: &mut Report);

    /// Checks what only a change from `old` can get wrong.
    fn check_change(&self, old: &Self, context: &Context, report: &mut Report);

    /// Checks an update of the objects as they were written, before any default.
    fn check_stored_change(&self, _old: &Self, _context: &Context, _report: &mut Report) {}

    /// Returns the field that names another object, if one is set.
    fn reference(&self) -> Option<Reference> {
        None
    }

    /// A copy as an API server would show it beside `new`.
    fn in_version_of(&self, _new: &Self) -> Self {
        self.clone()
    }
}

/// A defaulted object without errors. Only [`validate`] makes one, and it cannot be edited.
#[derive(Clone, Debug, PartialEq)]
pub struct Valid<T> {
    object: T,
    warnings: Report,
    facts: Option<Arc<ClusterFacts>>,
}

impl<T> Valid<T> {
    /// What works, but is probably a mistake.
    pub fn warnings(&self) -> &Report {
        &self.warnings
    }

    /// Returns the facts of the cluster that the object was validated for.
    pub fn cluster_facts(&self) -> &ClusterFacts {
        self.facts.as_deref().unwrap_or(&NO_FACTS)
    }

    /// The defaulted object, to edit or to store.
    pub fn into_inner(self) -> T {
        self.object
    }
}

/// As the defaulted object.
impl<T: Serialize> Serialize for Valid<T> {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.object.serialize(out)
    }
}

impl<T> Deref for Valid<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.object
    }
}

/// Fills in the defaults, and then checks the object as a cluster does when it is created.
///
/// It takes the object so as not to copy it; pass a clone to keep the original. A fault in `status`
/// is only a warning, since nothing is created from a status, except in an Infrastructure or a
/// PacemakerCluster. A MachineSet's `replicas` stays unset, so that applying the result does not
/// undo an autoscaler's work.
///
/// The paths of the findings start at what you pass: at `ami`, for a bare provider spec.
///
/// # Errors
///
/// When any finding is an error. The report has the warnings too.
pub fn validate<T: Validate>(object: T, context: &Context) -> Result<Valid<T>, Report> {
    validate_excusing(object, context, |_| false)
}

/// Validates a stored machine whose instance already exists.
///
/// It is [`validate`], except that a missing `ami.id` is only a warning. OpenShift's webhook
/// demands that field, but it fails open, and its controller also launches from `ami.filters`.
///
/// # Errors
///
/// When any other finding is an error. The report has the warnings too.
pub fn validate_launched<T: Validate>(object: T, context: &Context) -> Result<Valid<T>, Report> {
    let image = FieldPath::from_iter(["spec", "providerSpec", "value", "ami"]);
    validate_excusing(object, context, |finding| *finding.field() == image)
}

fn validate_excusing<T: Validate>(
    mut object: T,
    context: &Context,
    is_excused: impl Fn(&Finding) -> bool,
) -> Result<Valid<T>, Report> {
    let mut report = default_and_check(&mut object, context);
    report.make_warnings(|finding| is_excused(finding) || is_in_unchecked_status(finding, &object));
    if report.has_errors() {
        return Err(report);
    }
    Ok(Valid { object, warnings: report, facts: context.facts.clone() })
}

/// The findings of [`validate`], for when you have no use for the object.
pub fn check<T: Validate>(object: T, context: &Context) -> Report {
    validate(object, context).map_or_else(|report| report, |valid| valid.warnings)
}

/// Fills in the defaults, as a mutating webhook does. It removes nothing, leaves a value of the
/// wrong type in place, and changes nothing the second time.
pub fn apply_defaults<T: Validate>(object: &mut T, context: &Context) {
    object.fill_defaults(context);
    object.fill_admission_defaults();
}

pub(crate) fn default_and_check<T: Validate>(object: &mut T, context: &Context) -> Report {
    let mut report = Report::default();
    object.fill_defaults(context);
    object
        .check_fields(&mut Checker::after_defaulting(&context.feature_gates, &mut report.findings));
    object.check(context, &mut report);
    drop_consequences(&mut report.findings);
    report
}
