//! An Infrastructure on IBM Cloud.

use crate::wire::{Rest, Wire, wire_enum};

/// The settings of a cluster on IBM Cloud.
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

/// What is known of a cluster on IBM Cloud.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct IbmCloudPlatformStatus {
    /// The region.
    pub location: Option<String>,
    /// The resource group in which its resources are made.
    pub resource_group_name: Option<String>,
    /// The kind of infrastructure.
    pub provider_type: Option<IbmCloudProviderType>,
    /// The Internet Services instance that has its public DNS zone.
    #[wire(name = "cisInstanceCRN")]
    pub cis_instance_crn: Option<String>,
    /// The DNS Services instance that has its private DNS zone.
    #[wire(name = "dnsInstanceCRN")]
    pub dns_instance_crn: Option<String>,
    /// The endpoints in use instead of IBM's own.
    #[wire(length = 0..=13, schema = [KeyedBy("name")])]
    pub service_endpoints: Option<Vec<IbmCloudServiceEndpoint>>,
    pub(crate) rest: Rest,
}

/// Where one service of IBM Cloud is reached.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct IbmCloudServiceEndpoint {
    /// The service.
    #[wire(required)]
    pub name: Option<IbmCloudService>,
    /// Its address.
    #[wire(required, length = 0..=300, schema = [Rule("isURL(self)", "must be a URL")])]
    pub url: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// A kind of infrastructure on IBM Cloud.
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
    /// A service of IBM Cloud whose endpoint can be replaced.
    closed enum IbmCloudService {
        /// Internet Services.
        Cis = "CIS",
        /// Object Storage.
        Cos = "COS",
        /// The configuration of Object Storage.
        CosConfig = "COSConfig",
        /// Private DNS.
        DnsServices = "DNSServices",
        /// The catalogue.
        GlobalCatalog = "GlobalCatalog",
        /// The search for resources.
        GlobalSearch = "GlobalSearch",
        /// Tags.
        GlobalTagging = "GlobalTagging",
        /// Hyper Protect's keys.
        HyperProtect = "HyperProtect",
        /// Identity and access.
        Iam = "IAM",
        /// Key Protect's keys.
        KeyProtect = "KeyProtect",
        /// Service instances.
        ResourceController = "ResourceController",
        /// Resource groups.
        ResourceManager = "ResourceManager",
        /// Virtual Private Cloud.
        Vpc = "VPC",
    }
}
