//! Declares the error that planning returns.

use machine_api_support::text::quote;

use crate::provider;
use crate::types::Platform;
use crate::types::machine::v1beta1::PlatformConfigError;
use crate::validation::Report;

/// Says why an object could not be planned.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlanError {
    /// Validation found errors.
    #[error(transparent)]
    Invalid(#[from] Report),
    /// The planner has no platform for this provider spec.
    #[error(
        "there is no provider for {}; add one with `Planner::with_platform`",
        describe_kind(.kind.as_deref())
    )]
    #[non_exhaustive]
    NoProvider {
        /// The `kind` of the provider spec.
        kind: Option<String>,
    },
    /// The provider is one of ours, but its cargo feature is off.
    #[error("planning this needs the `{feature}` feature of machine-api; turn it on")]
    #[non_exhaustive]
    FeatureOff {
        /// The cargo feature, such as `aws-plan`.
        feature: String,
    },
    /// The context has no cluster ID, after which the resources of an install-config are named.
    #[error(
        "the cluster's resources are named for its ID; set one with `Context::with_cluster_id`"
    )]
    NoClusterId,
    /// The provider spec could not be read as its platform's type.
    #[error(transparent)]
    ProviderSpec(PlatformConfigError),
    /// The provider refused the object.
    #[error(transparent)]
    Provider(#[from] provider::Error),
}

impl PlanError {
    /// Makes the error for a platform whose `-plan` feature is off.
    pub(super) fn feature_off(platform: Platform) -> Self {
        Self::FeatureOff { feature: format!("{}-plan", platform.as_str().to_lowercase()) }
    }
}

fn describe_kind(kind: Option<&str>) -> String {
    match kind {
        Some(kind) => quote(kind),
        None => "a provider spec without a kind".to_owned(),
    }
}
