//! Says which parts of an object validation does not look at.

use machine_api_types::internal::check::untyped_fields;
use machine_api_types::internal::platform_of_rules;
use machine_api_types::{FieldPath, Object, Platform};

use crate::Context;
use crate::own_rules::provider_spec;
use crate::rules::Rules;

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
        let Some((spec, field)) = provider_spec(object.as_any()) else { return Vec::new() };
        if platform_of_rules(spec, context.platform).is_some() {
            return Vec::new();
        }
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
    let (spec, _) = provider_spec(object.as_any())?;
    platform_of_rules(spec, None)
}
