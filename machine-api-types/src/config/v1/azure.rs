//! The part of an Infrastructure that is specific to Microsoft Azure.

use serde_json::json;

use super::aws::{CloudLoadBalancerConfig, IpFamily};
use crate::wire::{Rest, Wire, wire_enum};

/// Holds the settings of a cluster on Azure. There are none so far.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct AzurePlatformSpec {
    pub(crate) rest: Rest,
}

/// Holds the status of a cluster on Azure.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [SAME_PRESENCE_OF_TAGS])]
#[non_exhaustive]
pub struct AzurePlatformStatus {
    /// The resource group in which the cluster's resources are created.
    pub resource_group_name: Option<String>,
    /// The resource group of the virtual network and its subnets; `resourceGroupName` when unset.
    pub network_resource_group_name: Option<String>,
    /// The cloud that the cluster is in; `AzurePublicCloud` when unset.
    pub cloud_name: Option<AzureCloudEnvironment>,
    /// The address of the Resource Manager, in a cloud that has no well-known one, such as Azure
    /// Stack Hub.
    pub arm_endpoint: Option<String>,
    /// Tags for every resource of the cluster. They cannot change after the installation.
    #[wire(length = 0..=10, schema = [SAME_ITEMS])]
    pub resource_tags: Option<Vec<AzureResourceTag>>,
    /// Who answers DNS queries for the load balancers; the platform when unset.
    #[wire(schema = [DefaultJson(|| json!({"dnsType": "PlatformDefault"}))])]
    pub cloud_load_balancer_config: Option<CloudLoadBalancerConfig>,
    /// The IP versions of the cluster's network; `IPv4` when unset. It cannot change.
    #[wire(gate = AzureDualStackInstall, schema = [DefaultText("IPv4"), IMMUTABLE_ONCE_SET])]
    pub ip_family: Option<IpFamily>,
    pub(crate) rest: Rest,
}

/// Describes a tag on the resources of a cluster.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct AzureResourceTag {
    /// The tag's name.
    #[wire(required, length = 1..=128, schema = [AZURE_CLUSTER_TAG_KEY])]
    pub key: Option<String>,
    /// The tag's value.
    #[wire(required, length = 1..=256, schema = [AZURE_CLUSTER_TAG_VALUE])]
    pub value: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Names one of Azure's clouds, each of which has its own endpoints.
    closed enum AzureCloudEnvironment {
        /// The worldwide cloud.
        Public = "AzurePublicCloud",
        /// The cloud of the US government.
        UsGovernment = "AzureUSGovernmentCloud",
        /// The cloud in China.
        China = "AzureChinaCloud",
        /// The cloud in Germany.
        German = "AzureGermanCloud",
        /// Azure Stack Hub, which runs on the user's premises.
        Stack = "AzureStackCloud",
        /// The cloud of the US government for secret data.
        UsSecret = "AzureUSSecCloud",
        /// The same as `AzurePublicCloud`.
        Unset = "",
    }
}
