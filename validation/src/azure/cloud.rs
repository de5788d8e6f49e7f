//! Reads what the cluster's Infrastructure says of Azure.

use machine_api_types::config::v1::azure::{AzureCloudEnvironment, AzurePlatformStatus};

use crate::codes::{Rule, error};
use crate::{Context, Reason};

/// OpenShift's provider refuses a feature on Azure Stack Hub.
pub(super) const NOT_ON_STACK_HUB: Rule = error(Reason::Forbidden, "azure-cloud");

/// Returns the status of the cluster, if the context was made from an Infrastructure on Azure.
pub(super) fn azure_status(context: &Context) -> Option<&AzurePlatformStatus> {
    context.infrastructure()?.status.as_ref()?.platform_status.as_ref()?.azure.as_ref()
}

/// Returns whether the cluster is known to be on Azure Stack Hub. There the provider does not send
/// the security profile, the Spot options or the Ultra capability, so nothing refuses them.
pub(super) fn is_stack_hub(context: &Context) -> bool {
    azure_status(context).is_some_and(|it| it.cloud_name == Some(AzureCloudEnvironment::Stack))
}
