//! The part of an Infrastructure that is specific to IBM Power Virtual Server.

use crate::wire::{Rest, Wire, wire_enum};

/// Holds the settings of a cluster on Power Virtual Server.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct PowerVsPlatformSpec {
    /// Endpoints to use instead of IBM's own.
    #[wire(schema = [KeyedBy("name")])]
    pub service_endpoints: Option<Vec<PowerVsServiceEndpoint>>,
    pub(crate) rest: Rest,
}

/// Holds the status of a cluster on Power Virtual Server.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [
    Rule(
        "has(self.resourceGroup) || !has(oldSelf.resourceGroup)",
        "resourceGroup cannot be removed once it is set",
    ),
])]
#[non_exhaustive]
pub struct PowerVsPlatformStatus {
    /// The region in which the cluster's resources are created.
    pub region: Option<String>,
    /// The zone in which the cluster's resources are created.
    pub zone: Option<String>,
    /// The resource group of the cluster's resources. Once set, it cannot change or be removed.
    #[wire(length = 0..=40)]
    #[wire(schema = [
        POWERVS_RESOURCE_GROUP,
        Rule("oldSelf in [self, '']", "cannot change once it is set"),
    ])]
    pub resource_group: Option<String>,
    /// The endpoints in use instead of IBM's own.
    #[wire(schema = [KeyedBy("name")])]
    pub service_endpoints: Option<Vec<PowerVsServiceEndpoint>>,
    /// The Internet Services instance that has the cluster's public DNS zone.
    #[wire(name = "cisInstanceCRN")]
    pub cis_instance_crn: Option<String>,
    /// The DNS Services instance that has the cluster's private DNS zone.
    #[wire(name = "dnsInstanceCRN")]
    pub dns_instance_crn: Option<String>,
    pub(crate) rest: Rest,
}

/// Holds the endpoint at which one service of IBM Cloud is reached.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct PowerVsServiceEndpoint {
    /// The service. An older cluster may have stored a name in lower case, such as `iam`.
    #[wire(required)]
    pub name: Option<PowerVsService>,
    /// The service's address, which begins with `https://`.
    #[wire(required, schema = [HTTPS_URL, Format("uri")])]
    pub url: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Describes a service whose endpoint a cluster on Power Virtual Server can replace.
    closed enum PowerVsService {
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
        /// Power Virtual Server.
        Power = "Power",
        /// The Resource Controller, which manages service instances.
        ResourceController = "ResourceController",
        /// The Resource Manager, which manages resource groups.
        ResourceManager = "ResourceManager",
        /// Virtual Private Cloud.
        Vpc = "VPC",
    }
}
