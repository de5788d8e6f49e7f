//! The platform of an install-config.

use super::{AddressText, IbmCloudPlatform, SecretText};
use crate::wire::{Rest, Wire, fields_of};

/// What a cluster is installed on. Exactly one platform is set; those that are not listed pass
/// through.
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
    pub(crate) rest: Rest,
}

impl InstallPlatform {
    /// The keys of the platforms that are set, in lower case, whether or not we type them.
    pub fn names(&self) -> Vec<String> {
        let set = fields_of(self).into_iter().filter(|(_, settings)| settings.is_object());
        set.map(|(name, _)| name.to_lowercase()).collect()
    }
}

/// The platform `none`, which has no settings that we type.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, partial)]
#[non_exhaustive]
pub struct NonePlatform {
    pub(crate) rest: Rest,
}

/// A platform whose integration the user brings.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, partial)]
#[non_exhaustive]
pub struct ExternalPlatform {
    /// Its name, for reports alone.
    pub platform_name: Option<String>,
    pub(crate) rest: Rest,
}

/// Servers managed through their BMCs.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, partial)]
#[non_exhaustive]
pub struct BareMetalPlatform {
    /// The servers.
    pub hosts: Option<Vec<BareMetalHost>>,
    pub(crate) rest: Rest,
}

/// One server.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, partial)]
#[non_exhaustive]
pub struct BareMetalHost {
    /// Its name.
    pub name: Option<String>,
    /// `master`, `arbiter` or `worker`; the installer picks when unset.
    pub role: Option<String>,
    /// The MAC address from which it boots.
    #[wire(name = "bootMACAddress")]
    pub boot_mac_address: Option<String>,
    /// The BMC through which it is installed.
    pub bmc: Option<HostBmc>,
    pub(crate) rest: Rest,
}

/// The BMC through which a server is installed.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, partial)]
#[non_exhaustive]
pub struct HostBmc {
    /// Where it is reached, by Redfish or otherwise.
    pub address: Option<AddressText>,
    /// The account on it.
    pub username: Option<String>,
    /// Its password.
    pub password: Option<SecretText>,
    /// Whether its certificate goes unchecked; false when unset.
    pub disable_certificate_verification: Option<bool>,
    pub(crate) rest: Rest,
}
