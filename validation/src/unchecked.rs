//! Says which parts of an object validation does not look at.

use machine_api_types::internal::check::untyped_fields;
use machine_api_types::internal::platform_of_rules;
use machine_api_types::machine::v1beta1::ProviderSpecValue;
use machine_api_types::{FieldPath, Object, Platform};

use crate::Context;

/// Names a part of an object that validation does not look at.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unchecked {
    /// The provider spec at this path is of no known platform.
    ProviderSpec(FieldPath),
    /// The field at this path has no type in this library, as much of an install-config has none.
    UntypedField(FieldPath),
}

impl Unchecked {
    /// Returns the parts of `object` that validation passes over. A report with no findings says
    /// nothing about them.
    ///
    /// ```
    /// use machine_api::prelude::*;
    /// use machine_api::validation::Unchecked;
    ///
    /// let machine: Machine = manifest::from_str("spec: {providerSpec: {value: {kind: Mine}}}")?;
    /// let unchecked = Unchecked::all_in(&machine.into(), &Context::default());
    /// assert_eq!(unchecked[0].field().to_string(), "spec.providerSpec.value");
    /// # Ok::<(), manifest::ReadError>(())
    /// ```
    pub fn all_in(object: &Object, context: &Context) -> Vec<Self> {
        // Only these kinds are typed in part, and walking every machine again would slow a stream.
        if let Object::InstallConfig(_) | Object::Infrastructure(_) | Object::Etcd(_) = object {
            return untyped_fields(object).into_iter().map(Self::UntypedField).collect();
        }
        let Some((spec, machine)) = provider_spec(object) else { return Vec::new() };
        if platform_of_rules(spec, context.platform).is_some() {
            return Vec::new();
        }
        let field = machine.iter().copied().chain(["spec", "providerSpec", "value"]).collect();
        vec![Self::ProviderSpec(field)]
    }

    /// Returns the path of the part.
    pub fn field(&self) -> &FieldPath {
        match self {
            Self::ProviderSpec(field) | Self::UntypedField(field) => field,
        }
    }
}

/// Returns the platform that the provider spec of `object` states, if it is a known one.
///
/// Give it to [`Context::with_platform`] to check a patch of that object, which states no `kind`.
pub fn stated_platform(object: &Object) -> Option<Platform> {
    let (spec, _) = provider_spec(object)?;
    platform_of_rules(spec, None)
}

/// Returns an object's provider spec, and the path of the machine or template that has it.
fn provider_spec(object: &Object) -> Option<(&ProviderSpecValue, &'static [&'static str])> {
    match object {
        Object::Machine(machine) => Some((machine.provider_spec()?, &[])),
        Object::MachineSet(set) => Some((set.provider_spec()?, &["spec", "template"])),
        Object::ControlPlaneMachineSet(set) => {
            let template = &["spec", "template", "machines_v1beta1_machine_openshift_io"];
            Some((set.provider_spec()?, template))
        }
        _ => None,
    }
}
