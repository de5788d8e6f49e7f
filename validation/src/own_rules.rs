//! Holds the rules that a user has added to a [`Context`], and runs them.

use std::any::Any;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::move_to;
use machine_api_types::k8s_openapi::Resource;
use machine_api_types::machine::v1::ControlPlaneMachineSet;
use machine_api_types::machine::v1beta1::{Machine, MachineSet, PlatformConfig, ProviderSpecValue};
use machine_api_types::{FieldPath, PathStep};

use crate::codes::WRONG_TYPE;
use crate::{Context, Finding, Report, Validate};

/// One rule, which finds nothing in an object of another type than its own.
type OwnRule = dyn Fn(&dyn Any) -> Vec<Finding> + Send + Sync;

/// Holds a user's rules, in the order in which they were added.
///
/// `AssertUnwindSafe` lets a `Context` be passed to `catch_unwind`, whatever a rule captures.
#[derive(Default)]
pub(crate) struct OwnRules(AssertUnwindSafe<Vec<Arc<OwnRule>>>);

impl OwnRules {
    /// Returns what the rules find in a defaulted object.
    pub(crate) fn check(&self, object: &impl Validate) -> Vec<Finding> {
        let mut findings = Vec::new();
        for rule in self.0.iter() {
            findings.extend(rule(object.as_any()));
        }
        // Each rule for a provider spec reports a spec that cannot be decoded.
        findings.dedup();
        findings
    }
}

impl Context {
    /// Adds a rule of your own for the kind `T`, in that version.
    ///
    /// It runs after ours, on the defaulted object, in everything that is given this context:
    /// validation, the webhook and the controllers. The object may have other errors.
    ///
    /// ```
    /// use machine_api::prelude::*;
    /// use machine_api::types::FieldPath;
    /// use machine_api::validation::{Finding, check};
    ///
    /// let context = Context::default().with_rule(|set: &MachineSet| {
    ///     if set.replicas() <= 50 {
    ///         return Vec::new();
    ///     }
    ///     let field = FieldPath::from_iter(["spec", "replicas"]);
    ///     vec![Finding::error("example.com/too-large", field, "is over 50; split the set")]
    /// });
    ///
    /// let set: MachineSet = manifest::from_str("spec: {replicas: 80}")?;
    /// assert!(check(set, &context).errors().any(|error| error.code() == "example.com/too-large"));
    /// # Ok::<(), manifest::ReadError>(())
    /// ```
    #[must_use]
    pub fn with_rule<T: Validate + Resource>(
        mut self,
        rule: impl Fn(&T) -> Vec<Finding> + Send + Sync + 'static,
    ) -> Self {
        self.own_rules.0.push(Arc::new(move |object| match object.downcast_ref() {
            Some(object) => rule(object),
            None => Vec::new(),
        }));
        self
    }

    /// Adds a rule of your own for the provider specs of the platform `P`, which may be your own.
    ///
    /// It runs as one from [`with_rule`](Self::with_rule) does, on the spec of a Machine, a
    /// MachineSet or a ControlPlaneMachineSet. The paths of its findings start at the provider
    /// spec. A spec that `P` cannot decode gets an error.
    #[must_use]
    pub fn with_provider_spec_rule<P: PlatformConfig + 'static>(
        mut self,
        rule: impl Fn(&P) -> Vec<Finding> + Send + Sync + 'static,
    ) -> Self {
        self.own_rules.0.push(Arc::new(move |object| check_provider_spec(object, &rule)));
        self
    }
}

/// Fills in the defaults, and returns only what the rules that you have added to `context` find.
pub fn check_own_rules<T: Validate>(mut object: T, context: &Context) -> Report {
    object.fill_defaults(context);
    Report { findings: context.own_rules.check(&object) }
}

fn check_provider_spec<P: PlatformConfig + 'static>(
    object: &dyn Any,
    rule: impl Fn(&P) -> Vec<Finding>,
) -> Vec<Finding> {
    if let Some(bare_spec) = object.downcast_ref() {
        return rule(bare_spec);
    }
    let Some((spec, spec_path)) = provider_spec(object) else { return Vec::new() };
    if !spec.is::<P>() {
        return Vec::new();
    }
    let config = match spec.to_config() {
        Ok(config) => config,
        Err(error) => {
            let finding = WRONG_TYPE.at(&Cursor::ROOT, error.to_string());
            return vec![move_to(finding, spec_path)];
        }
    };

    let mut findings = Vec::new();
    for finding in rule(&config) {
        let steps = spec_path.steps().iter().chain(finding.field().steps());
        let field = steps.cloned().collect();
        findings.push(move_to(finding, field));
    }
    findings
}

/// Returns an object's provider spec and its path, if the object has one.
pub(crate) fn provider_spec(object: &dyn Any) -> Option<(&ProviderSpecValue, FieldPath)> {
    let (spec, machine_path): (_, &[&str]) = if let Some(machine) = object.downcast_ref::<Machine>()
    {
        (machine.provider_spec()?, &[])
    } else if let Some(set) = object.downcast_ref::<MachineSet>() {
        (set.provider_spec()?, &["spec", "template"])
    } else {
        let set = object.downcast_ref::<ControlPlaneMachineSet>()?;
        (set.provider_spec()?, &["spec", "template", "machines_v1beta1_machine_openshift_io"])
    };
    let names = machine_path.iter().copied().chain(["spec", "providerSpec", "value"]);
    Some((spec, names.map(PathStep::from).collect()))
}

impl Clone for OwnRules {
    fn clone(&self) -> Self {
        Self(AssertUnwindSafe(self.0.0.clone()))
    }
}

/// Two lists are equal if one is a clone of the other, since functions cannot be compared.
impl PartialEq for OwnRules {
    fn eq(&self, other: &Self) -> bool {
        let mut pairs = self.0.iter().zip(other.0.iter());
        self.0.len() == other.0.len() && pairs.all(|(ours, theirs)| Arc::ptr_eq(ours, theirs))
    }
}

impl Eq for OwnRules {}

impl fmt::Debug for OwnRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} rules", self.0.len())
    }
}
