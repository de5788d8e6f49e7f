//! Defaults and validates a new object, and wraps one that passed in [`Valid`].

use std::ops::Deref;
use std::sync::Arc;

use machine_api_types::internal::check::{
    Checker, drop_consequences, is_in_unchecked_status, make_warning,
};
use machine_api_types::{FieldPath, PathStep};
use serde::Serialize;

use crate::cluster_facts::{ClusterFacts, NO_FACTS};
use crate::{Context, Report, Validate};

/// Holds a defaulted object that has no errors. This is what plans and providers take.
///
/// Only [`validate`] and [`validate_launched`] make one. It dereferences to the object, and cannot
/// be edited: take the object out with [`into_inner`](Self::into_inner), and validate it again.
///
/// ```
/// use machine_api::prelude::*;
///
/// let machine: Machine = manifest::from_str(
///     "
///     metadata: {name: worker-0}
///     spec:
///       providerSpec:
///         value: {kind: AWSMachineProviderConfig, ami: {id: ami-0123456789abcdef0}}
///     ",
/// )?;
/// let valid: Valid<Machine> = validate(machine, &Context::default())?;
/// assert_eq!(valid.metadata.name.as_deref(), Some("worker-0"));
///
/// // The machine is valid, but it names no subnet.
/// assert!(valid.warnings().iter().any(|warning| warning.code() == "unset"));
///
/// let mut machine = valid.into_inner();
/// machine.metadata.name = Some("worker-1".to_owned());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Valid<T> {
    object: T,
    warnings: Report,
    facts: Option<Arc<ClusterFacts>>,
}

impl<T> Valid<T> {
    /// Returns the warnings, which are about what works but is probably a mistake.
    pub fn warnings(&self) -> &Report {
        &self.warnings
    }

    /// Returns the facts of the cluster that the object was validated for.
    pub fn cluster_facts(&self) -> &ClusterFacts {
        self.facts.as_deref().unwrap_or(&NO_FACTS)
    }

    /// Returns the defaulted object, to edit or to store.
    pub fn into_inner(self) -> T {
        self.object
    }
}

/// Serializes the defaulted object, without its warnings.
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
/// ```
/// use machine_api::prelude::*;
///
/// let machine: Machine = manifest::from_str(
///     "
///     metadata: {name: worker-0}
///     spec:
///       providerSpec:
///         value: {kind: AWSMachineProviderConfig, ami: {id: rhcos}}
///     ",
/// )?;
/// let report = validate(machine, &Context::default()).unwrap_err();
///
/// let error = report.errors().next().unwrap();
/// assert_eq!(error.code(), "malformed-id");
/// assert_eq!(error.field().to_string(), "spec.providerSpec.value.ami.id");
/// # Ok::<(), manifest::ReadError>(())
/// ```
///
/// # Errors
///
/// Returns the report if any finding is an error. It has the warnings too.
pub fn validate<T: Validate>(mut object: T, context: &Context) -> Result<Valid<T>, Report> {
    let report = default_and_check(&mut object, context);
    into_valid(object, report, context)
}

/// Validates a stored machine whose instance already exists.
///
/// It works like [`validate`], except that a missing `ami.id` is only a warning. OpenShift's
/// webhook demands that field, but it admits objects unchecked while it is down, and OpenShift's
/// controller also launches from `ami.filters`. So is any error in a provider spec that stays
/// `Other`, such as vSphere's, since those rules are all about a launch. So is an error from a rule
/// of your own, which may be newer than the instance.
///
/// # Errors
///
/// Returns the report if any other finding is an error. It has the warnings too.
pub fn validate_launched<T: Validate>(
    mut object: T,
    context: &Context,
) -> Result<Valid<T>, Report> {
    let spec = FieldPath::from_iter(["spec", "providerSpec", "value"]);
    let is_other_spec = object.fill_defaults_and_decode(context).is_some();
    let mut report = default_and_check_built_in(&mut object, context);
    report.downgrade_errors(|finding| {
        let within_spec = finding.field().steps().strip_prefix(spec.steps());
        within_spec.is_some_and(|steps| is_other_spec || steps == [PathStep::from("ami")])
    });
    for mut finding in context.own_rules.check(&object) {
        make_warning(&mut finding);
        report.push(finding);
    }
    into_valid(object, report, context)
}

/// Wraps a defaulted object, unless its report has an error that keeps it from being created.
fn into_valid<T: Validate>(
    object: T,
    mut report: Report,
    context: &Context,
) -> Result<Valid<T>, Report> {
    report.downgrade_errors(|finding| is_in_unchecked_status(finding, &object));
    if report.has_errors() {
        return Err(report);
    }
    Ok(Valid { object, warnings: report, facts: context.facts.clone() })
}

/// Returns the findings of [`validate`], whether the object is valid or not.
pub fn check<T: Validate>(object: T, context: &Context) -> Report {
    match validate(object, context) {
        Ok(valid) => valid.warnings,
        Err(report) => report,
    }
}

/// Fills in the defaults as a mutating webhook does, without checking anything.
///
/// It removes nothing, leaves a value of the wrong type in place, and changes nothing the second
/// time.
///
/// ```
/// use machine_api::prelude::*;
///
/// let mut machine: Machine = manifest::from_str(
///     "
///     metadata: {name: worker-0}
///     spec:
///       providerSpec:
///         value: {kind: AWSMachineProviderConfig, ami: {id: ami-0123456789abcdef0}}
///     ",
/// )?;
/// apply_defaults(&mut machine, &Context::default());
///
/// let config = machine.aws().unwrap();
/// assert_eq!(config.instance_type.as_deref(), Some("m5.large"));
/// # Ok::<(), manifest::ReadError>(())
/// ```
pub fn apply_defaults<T: Validate>(object: &mut T, context: &Context) {
    object.fill_defaults(context);
    object.fill_admission_defaults();
}

/// Defaults an object, and checks it with our rules and then with the user's own.
pub(crate) fn default_and_check<T: Validate>(object: &mut T, context: &Context) -> Report {
    let mut report = default_and_check_built_in(object, context);
    report.findings.extend(context.own_rules.check(object));
    report
}

/// Defaults an object, and checks first what its fields declare and then the rules of its kind.
fn default_and_check_built_in<T: Validate>(object: &mut T, context: &Context) -> Report {
    let mut report = Report::default();
    let other_spec = object.fill_defaults_and_decode(context);
    let checker =
        Checker::after_defaulting(&context.feature_gates, context.platform, &mut report.findings);
    object.check_fields(&mut checker.with_other_spec(other_spec.as_ref()));
    object.check_decoded(other_spec.as_ref(), context, &mut report);
    drop_consequences(&mut report.findings);
    report
}
