//! The network adapters of a VM on vSphere.

use crate::wire::{Rest, Wire};

/// Lists the network adapters of a VM.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct NetworkSpec {
    /// The adapters. A machine needs at least one.
    #[wire(length = 0..=10)]
    pub devices: Option<Vec<NetworkDevice>>,
    pub(crate) rest: Rest,
}

/// Describes one network adapter. It uses DHCP unless it has `ipAddrs` or `addressesFromPools`.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct NetworkDevice {
    /// The name of the network or port group to connect to. A machine needs it on each adapter.
    pub network_name: Option<String>,
    /// Static addresses, each with its prefix length, such as `192.0.2.10/24`. When it is unset,
    /// the addresses come from the pools or from DHCP.
    pub ip_addrs: Option<Vec<String>>,
    /// The pools from each of which the adapter claims one address. When it is unset, it claims
    /// none.
    pub addresses_from_pools: Option<Vec<AddressesFromPool>>,
    /// The IP address of the router for the static addresses of its IP version. A pool's gateway
    /// replaces it. When both are unset, the static addresses have no router.
    pub gateway: Option<String>,
    /// The IP addresses of DNS servers. When it is unset, the VM has only those from DHCP.
    pub nameservers: Option<Vec<String>>,
    pub(crate) rest: Rest,
}

/// Names a pool of IP addresses, from which an IPAM controller serves IPAddressClaims.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct AddressesFromPool {
    /// The pool's API group, such as `ipam.example.com`. When it is unset, it is the core group.
    pub group: Option<String>,
    /// The pool's type as its controller expects it, such as `IPPool`. The claim has it as the
    /// `kind` of its pool, and is not served without it.
    pub resource: Option<String>,
    /// The pool's name. The claim is not served without it.
    pub name: Option<String>,
    pub(crate) rest: Rest,
}
