//! The fencing entries of an install-config, with which each node of a two-node cluster reaches the
//! other's BMC (baseboard management controller).

use machine_api_support::text::non_empty;

use super::mac::{mac_digest, parse_mac};
use super::redacted::{AddressText, SecretText};
use crate::wire::{Rest, Wire, wire_enum};

/// Says how each node of a two-node cluster powers the other off.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct Fencing {
    /// One entry for each node.
    pub credentials: Option<Vec<FencingCredential>>,
    pub(crate) rest: Rest,
}

/// Describes the BMC that powers one node off.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct FencingCredential {
    /// The node's name. Also written `hostname`.
    #[wire(schema = [AlsoSpelt("hostname")])]
    pub host_name: Option<String>,
    /// A MAC address of the node, where its name is not known beforehand.
    #[wire(schema = [AlsoSpelt("macaddress")])]
    pub mac_address: Option<String>,
    /// The node's system in Redfish, such as `redfish+https://192.0.2.10/redfish/v1/Systems/1`.
    #[wire(required)]
    pub address: Option<AddressText>,
    /// The account on the BMC.
    #[wire(required)]
    pub username: Option<String>,
    /// The account's password.
    #[wire(required)]
    pub password: Option<SecretText>,
    /// Whether the BMC's certificate is checked; `Enabled` when unset.
    pub certificate_verification: Option<CertificateVerification>,
    pub(crate) rest: Rest,
}

impl FencingCredential {
    /// Returns the name that the entry uses for its node: the `hostName`, or else the `macAddress`.
    pub fn node(&self) -> Option<&str> {
        non_empty(&self.host_name).or(non_empty(&self.mac_address))
    }

    /// Returns whether `node` is this entry's host name, without regard to case, or its MAC address
    /// in any notation.
    pub fn is_for(&self, node: &str) -> bool {
        if non_empty(&self.host_name).is_some_and(|name| name.eq_ignore_ascii_case(node)) {
            return true;
        }
        let Some(mac) = parse_mac(node) else { return false };
        // An entry that was read from a Secret has the address's digest as its host name.
        self.mac() == Some(mac) || self.host_name == Some(mac_digest(mac))
    }

    /// Returns the bytes of `macAddress`, if it has one of the forms that the installer takes.
    pub fn mac(&self) -> Option<[u8; 6]> {
        parse_mac(self.mac_address.as_deref()?)
    }

    /// Returns whether the BMC's certificate is checked. Only `Disabled` turns that off.
    pub fn verifies_certificate(&self) -> bool {
        self.certificate_verification != Some(CertificateVerification::Disabled)
    }
}

wire_enum! {
    /// Says whether a BMC's certificate is checked.
    closed enum CertificateVerification {
        /// The certificate is checked.
        Enabled = "Enabled",
        /// The certificate is not checked, so whoever answers at the address gets the password.
        Disabled = "Disabled",
    }
}
