//! The part of an Infrastructure that is specific to Nutanix.

use serde_json::json;

use super::on_premises::{DnsRecordsType, PlatformLoadBalancer};
use crate::FeatureGate;
use crate::wire::{Rest, Wire, wire_enum};

/// Holds the settings of a cluster on Nutanix.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct NutanixPlatformSpec {
    /// Where Prism Central, which manages the Prism Elements, is reached.
    #[wire(required)]
    pub prism_central: Option<NutanixPrismEndpoint>,
    /// The Prism Elements, or Nutanix clusters, that run the machines.
    #[wire(required, schema = [KeyedBy("name")])]
    pub prism_elements: Option<Vec<NutanixPrismElementEndpoint>>,
    /// The places over which machines can be spread. A machine names one of them.
    #[wire(schema = [KeyedBy("name"), With(FeatureGate::NutanixMultiSubnets, &[MostItems(32)])])]
    pub failure_domains: Option<Vec<NutanixFailureDomain>>,
    pub(crate) rest: Rest,
}

/// Holds the address at which Prism Central or a Prism Element is reached.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct NutanixPrismEndpoint {
    /// The DNS name or IP address.
    #[wire(required, length = 0..=256)]
    pub address: Option<String>,
    /// The TCP port.
    #[wire(required, range = 1..=65535)]
    pub port: Option<i32>,
    pub(crate) rest: Rest,
}

/// Describes a Prism Element.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct NutanixPrismElementEndpoint {
    /// The Prism Element's name.
    #[wire(required, length = 0..=256)]
    pub name: Option<String>,
    /// Where it is reached.
    #[wire(required)]
    pub endpoint: Option<NutanixPrismEndpoint>,
    pub(crate) rest: Rest,
}

/// Describes a place for machines: a Prism Element, and subnets in it.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct NutanixFailureDomain {
    /// The name by which machines refer to this failure domain.
    #[wire(required, length = 1..=64, schema = [NUTANIX_FAILURE_DOMAIN_NAME])]
    pub name: Option<String>,
    /// The Prism Element in which the machines are created.
    #[wire(required)]
    pub cluster: Option<NutanixResourceIdentifier>,
    /// The subnets of the machines. More than one needs the `NutanixMultiSubnets` feature gate.
    #[wire(required, length = 1..=32)]
    #[wire(schema = [
        Without(FeatureGate::NutanixMultiSubnets, &[MostItems(1)]),
        With(FeatureGate::NutanixMultiSubnets, &[Rule(
            "self.all(one, self.exists_one(other, other == one))",
            "must not name a subnet twice",
        )]),
    ])]
    pub subnets: Option<Vec<NutanixResourceIdentifier>>,
    pub(crate) rest: Rest,
}

/// Identifies a resource in Prism Central, by its UUID or by its name.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [
    Rule(
        "has(self.uuid) == (self.type == 'UUID')",
        "uuid must be set if the type is UUID, and only then",
    ),
    Rule(
        "has(self.name) == (self.type == 'Name')",
        "name must be set if the type is Name, and only then",
    ),
])]
#[non_exhaustive]
pub struct NutanixResourceIdentifier {
    /// Which of the other two fields is set.
    #[wire(required)]
    pub type_: Option<NutanixIdentifierType>,
    /// The resource's UUID, for the type `UUID`.
    pub uuid: Option<String>,
    /// The resource's name, for the type `Name`.
    pub name: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says how a resource is identified. A provider spec writes these values in lower case.
    closed enum NutanixIdentifierType {
        /// By its UUID.
        Uuid = "UUID",
        /// By its name.
        Name = "Name",
    }
}

/// Holds the status of a cluster on Nutanix.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [EXTERNAL_RECORDS_NEED_A_BALANCER])]
#[non_exhaustive]
pub struct NutanixPlatformStatus {
    /// An older field for the first entry of `apiServerInternalIPs`.
    #[wire(name = "apiServerInternalIP")]
    pub api_server_internal_ip: Option<String>,
    /// The virtual IP addresses of the API, one for each IP version.
    #[wire(name = "apiServerInternalIPs", length = 0..=2)]
    #[wire(schema = [Set, ONE_OF_EACH_FAMILY_ON_CHANGE])]
    pub api_server_internal_ips: Option<Vec<String>>,
    /// An older field for the first entry of `ingressIPs`.
    #[wire(name = "ingressIP")]
    pub ingress_ip: Option<String>,
    /// The virtual IP addresses of ingress, one for each IP version.
    #[wire(name = "ingressIPs", length = 0..=2, schema = [Set, ONE_OF_EACH_FAMILY_ON_CHANGE])]
    pub ingress_ips: Option<Vec<String>>,
    /// Who runs the load balancers; the cluster when unset.
    #[wire(schema = [DefaultJson(|| json!({"type": "OpenShiftManagedDefault"}))])]
    pub load_balancer: Option<PlatformLoadBalancer>,
    /// Who manages the DNS records of the API and ingress. `External` needs a `UserManaged` load
    /// balancer.
    #[wire(gate = OnPremDnsRecords)]
    pub dns_records_type: Option<DnsRecordsType>,
    pub(crate) rest: Rest,
}
