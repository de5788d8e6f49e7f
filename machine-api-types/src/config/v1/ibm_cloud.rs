//! The part of an Infrastructure that is specific to IBM Cloud.

use crate::wire::{Rest, Wire, wire_enum};

/// Holds the settings of a cluster on IBM Cloud.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct IbmCloudPlatformSpec {
    /// Endpoints to use instead of IBM's own. Each is HTTPS, and its path is a version such as
    /// `/v1` or `/api/v1`.
    #[wire(length = 0..=13, gate = DynamicServiceEndpointIbmCloud)]
    #[wire(schema = [
        KeyedBy("name"),
        Each(&[Rule(
            "self.url.matches('^(?i:https)://[^/?#]+(/api)?/v[0-9]+/?([?#].*)?$')",
            "url must be in HTTPS, with a path such as /v1 or /api/v1",
        )]),
    ])]
    pub service_endpoints: Option<Vec<IbmCloudServiceEndpoint>>,
    pub(crate) rest: Rest,
}

/// Holds the status of a cluster on IBM Cloud.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct IbmCloudPlatformStatus {
    /// The region.
    pub location: Option<String>,
    /// The resource group in which the cluster's resources are created.
    pub resource_group_name: Option<String>,
    /// The kind of infrastructure.
    pub provider_type: Option<IbmCloudProviderType>,
    /// The Internet Services instance that has the cluster's public DNS zone.
    #[wire(name = "cisInstanceCRN")]
    pub cis_instance_crn: Option<String>,
    /// The DNS Services instance that has the cluster's private DNS zone.
    #[wire(name = "dnsInstanceCRN")]
    pub dns_instance_crn: Option<String>,
    /// The endpoints in use instead of IBM's own.
    #[wire(length = 0..=13, schema = [KeyedBy("name")])]
    pub service_endpoints: Option<Vec<IbmCloudServiceEndpoint>>,
    pub(crate) rest: Rest,
}

/// Holds the endpoint at which one service of IBM Cloud is reached.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct IbmCloudServiceEndpoint {
    /// The service.
    #[wire(required)]
    pub name: Option<IbmCloudService>,
    /// The service's address.
    #[wire(required, length = 0..=300, schema = [Rule("isURL(self)", "must be a URL")])]
    pub url: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Describes a kind of infrastructure on IBM Cloud.
    open enum IbmCloudProviderType {
        /// Classic infrastructure.
        Classic = "Classic",
        /// A Virtual Private Cloud.
        Vpc = "VPC",
        /// Infrastructure that the user made.
        UserProvided = "UPI",
    }
}

wire_enum! {
    /// Describes a service of IBM Cloud whose endpoint can be replaced.
    closed enum IbmCloudService {
        /// Internet Services.
        Cis = "CIS",
        /// Object Storage.
        Cos = "COS",
        /// The configuration of Object Storage.
        CosConfig = "COSConfig",
        /// Private DNS.
        DnsServices = "DNSServices",
        /// The Global Catalog.
        GlobalCatalog = "GlobalCatalog",
        /// The search for resources.
        GlobalSearch = "GlobalSearch",
        /// The tagging service.
        GlobalTagging = "GlobalTagging",
        /// Hyper Protect's keys.
        HyperProtect = "HyperProtect",
        /// Identity and access.
        Iam = "IAM",
        /// Key Protect's keys.
        KeyProtect = "KeyProtect",
        /// The Resource Controller, which manages service instances.
        ResourceController = "ResourceController",
        /// The Resource Manager, which manages resource groups.
        ResourceManager = "ResourceManager",
        /// Virtual Private Cloud.
        Vpc = "VPC",
    }
}
