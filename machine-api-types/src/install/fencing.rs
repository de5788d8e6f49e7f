//! How the nodes of a two-node cluster reach each other's BMC.

use machine_api_support::text::non_empty;

use super::secret::mac_digest;
use super::{AddressText, SecretText};
use crate::wire::{Rest, Wire, wire_enum};

/// How each node of a two-node cluster powers the other off.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct Fencing {
    /// One entry for each node.
    pub credentials: Option<Vec<FencingCredential>>,
    pub(crate) rest: Rest,
}

/// The BMC that powers one node off.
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
    /// Its password.
    #[wire(required)]
    pub password: Option<SecretText>,
    /// Whether the BMC's certificate is checked; `Enabled` when unset.
    pub certificate_verification: Option<CertificateVerification>,
    pub(crate) rest: Rest,
}

impl FencingCredential {
    /// What the entry calls its node: the `hostName`, or else the `macAddress`.
    pub fn node(&self) -> Option<&str> {
        non_empty(&self.host_name).or(non_empty(&self.mac_address))
    }

    /// Whether `node` is this entry's host name in any case, or its MAC address in any form.
    pub fn is_for(&self, node: &str) -> bool {
        non_empty(&self.host_name).is_some_and(|name| name.eq_ignore_ascii_case(node))
            || parse_mac(node).is_some_and(|mac| {
                self.mac() == Some(mac) || self.host_name == Some(mac_digest(mac))
            })
    }

    /// The bytes of `macAddress`, if it has one of the forms that the installer takes.
    pub fn mac(&self) -> Option<[u8; 6]> {
        parse_mac(self.mac_address.as_deref()?)
    }

    /// Whether the BMC's certificate is checked. Only `Disabled` turns that off.
    pub fn verifies_certificate(&self) -> bool {
        self.certificate_verification != Some(CertificateVerification::Disabled)
    }
}

wire_enum! {
    /// Whether a BMC's certificate is checked.
    closed enum CertificateVerification {
        /// It is.
        Enabled = "Enabled",
        /// It is not, and so whoever answers at the address gets the password.
        Disabled = "Disabled",
    }
}

/// `52:54:00:aa:bb:01`, `52-54-00-aa-bb-01` or `5254.00aa.bb01`.
fn parse_mac(text: &str) -> Option<[u8; 6]> {
    let is_grouped = |(separator, width): (char, usize)| {
        text.split(separator).all(|group| {
            group.len() == width && group.bytes().all(|digit| digit.is_ascii_hexdigit())
        })
    };
    let digits = text.replace([':', '-', '.'], "");
    if digits.len() != 12 || ![(':', 2), ('-', 2), ('.', 4)].into_iter().any(is_grouped) {
        return None;
    }
    let [_, _, bytes @ ..] = u64::from_str_radix(&digits, 16).ok()?.to_be_bytes();
    Some(bytes)
}
