//! Why an object has no plan.

use machine_api_support::text::quote;

use crate::provider;
use crate::types::Platform;
use crate::types::machine::v1beta1::PlatformConfigError;
use crate::validation::Report;

/// Why an object could not be planned.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlanError {
    /// Validation found errors.
    #[error(transparent)]
    Invalid(#[from] Report),
    /// The planner has no platform for this provider spec.
    #[error(
        "there is no provider for {}; add one with `Planner::with_platform`",
        .kind.as_deref().map_or("a provider spec without a kind".to_owned(), quote)
    )]
    #[non_exhaustive]
    NoProvider {
        /// The `kind` of the provider spec.
        kind: Option<String>,
    },
    /// The provider is one of ours, and its feature is off.
    #[error("planning this needs the `{feature}` feature of machine-api; turn it on")]
    #[non_exhaustive]
    FeatureOff {
        /// The cargo feature, such as `aws-plan`.
        feature: String,
    },
    /// The resources of an install-config are named for the cluster's ID, and the context has none.
    #[error(
        "the cluster's resources are named for its ID; set one with `Context::with_cluster_id`"
    )]
    NoClusterId,
    /// The platform's type refused the provider spec.
    #[error(transparent)]
    ProviderSpec(PlatformConfigError),
    /// The provider refused the object.
    #[error(transparent)]
    Provider(#[from] provider::Error),
}

impl PlanError {
    pub(super) fn feature_off(platform: Platform) -> Self {
        Self::FeatureOff { feature: format!("{}-plan", platform.as_str().to_lowercase()) }
    }
}
