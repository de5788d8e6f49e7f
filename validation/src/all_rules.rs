//! Makes every rule available through garde, and not only those that are declared on a field.

use std::borrow::Cow;
use std::ops::{Deref, DerefMut};

use machine_api_types::internal::check::append_to_garde;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

use crate::{Context, Validate, check};

/// Wraps a value so that garde checks it against every rule.
///
/// Each of our types implements `garde::Validate`, but reports only what is declared on its fields:
/// whether they are required, and their types, bounds, patterns and enum values. In this wrapper it
/// reports exactly the errors of [`validate`](crate::validate) with the default [`Context`]. To
/// serde and schemars, the wrapper is the value itself.
///
/// garde has no warnings. To get those, or to check against a cluster's region and feature gates,
/// call [`check`].
///
/// ```
/// use garde::Validate;
/// use machine_api::types::machine::v1beta1::aws::AwsMachineProviderConfig;
/// use machine_api::validation::AllRules;
///
/// let config = AwsMachineProviderConfig::default().with_instance_type("m6i.large");
/// assert!(config.validate().is_ok());
///
/// let report = AllRules(config).validate().unwrap_err();
/// assert!(report.to_string().starts_with("ami: needs an id"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct AllRules<T>(pub T);

impl<T> AllRules<T> {
    /// Returns the wrapped value.
    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T> From<T> for AllRules<T> {
    fn from(value: T) -> Self {
        Self(value)
    }
}

impl<T> Deref for AllRules<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for AllRules<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: Validate> garde::Validate for AllRules<T> {
    type Context = ();

    fn validate_into(
        &self,
        (): &(),
        parent: &mut dyn FnMut() -> garde::Path,
        report: &mut garde::Report,
    ) {
        let findings = check(self.0.clone(), &Context::default());
        for error in findings.errors() {
            append_to_garde(error, parent(), report);
        }
    }
}

impl<T: JsonSchema> JsonSchema for AllRules<T> {
    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn schema_id() -> Cow<'static, str> {
        T::schema_id()
    }

    fn inline_schema() -> bool {
        T::inline_schema()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        T::json_schema(generator)
    }
}
