//! Names the AWS provider spec, and builds the errors that point at one of its fields.

use machine_api_provider::Error;
use machine_api_types::FieldPath;
pub(crate) use machine_api_types::machine::v1beta1::aws::AwsMachineProviderConfig as Config;

/// Returns the path of a field below a Machine's `spec.providerSpec.value`.
pub(crate) fn spec_field(names: &[&str]) -> FieldPath {
    ["spec", "providerSpec", "value"].iter().chain(names).copied().collect()
}

/// Creates an error that is fixed only by changing this field, or the resource that it names.
pub(crate) fn misconfigured(names: &[&str], message: impl Into<String>) -> Error {
    Error::misconfigured(spec_field(names), message)
}

/// Creates the error for a Machine whose provider spec is for another platform.
pub(crate) fn not_for_aws() -> Error {
    misconfigured(&["kind"], format!("must be {} for a machine on AWS", Config::KIND))
}
