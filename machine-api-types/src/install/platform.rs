//! The platform of an install-config.

use super::ibmcloud::IbmCloudPlatform;
use super::redacted::{AddressText, SecretText};
use crate::config::v1::PlatformLoadBalancerType;
use crate::wire::{Rest, Wire, fields_of};

/// Holds the platform that a cluster is installed on. Exactly one platform is set; a platform that
/// is not listed here is kept unchanged.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, partial)]
#[non_exhaustive]
pub struct InstallPlatform {
    /// No integration: the user brings machines, DNS and load balancers.
    pub none: Option<NonePlatform>,
    /// Servers managed through their BMCs.
    pub baremetal: Option<BareMetalPlatform>,
    /// A platform whose integration the user brings.
    pub external: Option<ExternalPlatform>,
    /// IBM Cloud VPC.
    pub ibmcloud: Option<IbmCloudPlatform>,
    /// Nutanix.
    pub nutanix: Option<OnPremisesPlatform>,
    /// OpenStack.
    pub openstack: Option<OnPremisesPlatform>,
    /// VMware vSphere.
    pub vsphere: Option<OnPremisesPlatform>,
    pub(crate) rest: Rest,
}

impl InstallPlatform {
    /// Returns the keys of the platforms that are set, in lower case, whether or not they have a
    /// typed field.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for (name, settings) in fields_of(self) {
            if settings.is_object() {
                names.push(name.to_lowercase());
            }
        }
        names
    }
}

/// Describes the platform `none`, which has no typed settings.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, partial)]
#[non_exhaustive]
pub struct NonePlatform {
    pub(crate) rest: Rest,
}

/// Describes a platform whose integration the user brings.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, partial)]
#[non_exhaustive]
pub struct ExternalPlatform {
    /// The platform's name, which is used only in reports.
    pub platform_name: Option<String>,
    pub(crate) rest: Rest,
}

/// Describes servers managed through their BMCs.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, partial)]
#[non_exhaustive]
pub struct BareMetalPlatform {
    /// The servers.
    pub hosts: Option<Vec<BareMetalHost>>,
    /// The virtual address of the API, or one of each IP version. When unset, it is looked up in
    /// DNS.
    #[wire(name = "apiVIPs")]
    pub api_vips: Option<Vec<String>>,
    /// The virtual address of ingress, or one of each IP version. When unset, it is looked up in
    /// DNS.
    #[wire(name = "ingressVIPs")]
    pub ingress_vips: Option<Vec<String>>,
    /// The old form of `apiVIPs`.
    #[wire(name = "apiVIP")]
    pub api_vip: Option<String>,
    /// The old form of `ingressVIPs`.
    #[wire(name = "ingressVIP")]
    pub ingress_vip: Option<String>,
    /// The load balancer of the API and ingress; the cluster's own when unset.
    pub load_balancer: Option<InstallLoadBalancer>,
    pub(crate) rest: Rest,
}

/// Holds the addresses of a cluster on Nutanix, OpenStack or vSphere. The platform's other settings
/// are kept unchanged.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, partial)]
#[non_exhaustive]
pub struct OnPremisesPlatform {
    /// The virtual address of the API, or one of each IP version. On OpenStack it is address 5 of
    /// the first machine network when unset.
    #[wire(name = "apiVIPs")]
    pub api_vips: Option<Vec<String>>,
    /// The virtual address of ingress, or one of each IP version. On OpenStack it is address 7 of
    /// the first machine network when unset.
    #[wire(name = "ingressVIPs")]
    pub ingress_vips: Option<Vec<String>>,
    /// The old form of `apiVIPs`.
    #[wire(name = "apiVIP")]
    pub api_vip: Option<String>,
    /// The old form of `ingressVIPs`.
    #[wire(name = "ingressVIP")]
    pub ingress_vip: Option<String>,
    /// The load balancer of the API and ingress; the cluster's own when unset.
    pub load_balancer: Option<InstallLoadBalancer>,
    pub(crate) rest: Rest,
}

/// Describes the load balancer of the API and ingress.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, partial)]
#[non_exhaustive]
pub struct InstallLoadBalancer {
    /// Who runs it. With `UserManaged`, the API and ingress may share an address, and it may be
    /// outside the machine networks.
    pub type_: Option<PlatformLoadBalancerType>,
    pub(crate) rest: Rest,
}

/// Describes one server.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, partial)]
#[non_exhaustive]
pub struct BareMetalHost {
    /// The server's name.
    pub name: Option<String>,
    /// The server's role: `master`, `arbiter` or `worker`; the installer picks when unset.
    pub role: Option<String>,
    /// The MAC address from which the server boots.
    #[wire(name = "bootMACAddress")]
    pub boot_mac_address: Option<String>,
    /// The BMC through which the server is installed.
    pub bmc: Option<HostBmc>,
    pub(crate) rest: Rest,
}

/// Describes the BMC through which a server is installed.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, partial)]
#[non_exhaustive]
pub struct HostBmc {
    /// The address at which the BMC is reached, by Redfish or otherwise.
    pub address: Option<AddressText>,
    /// The account on the BMC.
    pub username: Option<String>,
    /// The account's password.
    pub password: Option<SecretText>,
    /// Whether the BMC's certificate goes unchecked; false when unset.
    pub disable_certificate_verification: Option<bool>,
    pub(crate) rest: Rest,
}
