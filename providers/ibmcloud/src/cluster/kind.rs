//! Lists the kinds of cloud resource that a cluster can own.

use std::fmt;

use machine_api_support::text::quote;

/// Names a kind of cloud resource. A cluster's resources are deleted in the order of the variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    DnsRecord,
    /// A VPC's permission to resolve a private DNS zone.
    PermittedNetwork,
    Instance,
    LoadBalancer,
    Volume,
    Image,
    DedicatedHost,
    HostGroup,
    /// A rule of a security group.
    Rule,
    SecurityGroup,
    Subnet,
    PublicGateway,
    Vpc,
    /// The IAM policy that lets the VPC service read Object Storage.
    Authorization,
    Bucket,
    StorageInstance,
    /// A deleted Object Storage instance, which IBM keeps for a week.
    Reclamation,
    ResourceGroup,
}

impl Kind {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::DnsRecord => "DNS record",
            Self::PermittedNetwork => "permitted network",
            Self::Instance => "instance",
            Self::LoadBalancer => "load balancer",
            Self::Volume => "volume",
            Self::Image => "image",
            Self::DedicatedHost => "dedicated host",
            Self::HostGroup => "dedicated host group",
            Self::Rule => "rule",
            Self::SecurityGroup => "security group",
            Self::Subnet => "subnet",
            Self::PublicGateway => "public gateway",
            Self::Vpc => "VPC",
            Self::Authorization => "authorization",
            Self::Bucket => "bucket",
            Self::StorageInstance => "Object Storage instance",
            Self::Reclamation => "reclamation",
            Self::ResourceGroup => "resource group",
        }
    }

    /// Returns the words for a resource in a message, such as "the subnet `workers-1`".
    pub(crate) fn describe(self, name: &str) -> String {
        format!("the {self} {}", quote(name))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
