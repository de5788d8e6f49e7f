//! The small groups of options in an instance's spec.

use std::collections::BTreeMap;

use crate::machine::v1beta1::aws::ConfidentialCompute;
use crate::wire::{Rest, Wire, wire_enum};

wire_enum! {
    /// Says whether a feature of an instance is on.
    closed enum Toggle {
        /// The feature is on.
        Enabled = "enabled",
        /// The feature is off.
        Disabled = "disabled",
    }
}

wire_enum! {
    /// Describes the type of an instance's network interface, as EC2 spells it.
    closed enum NetworkInterfaceType {
        /// The ordinary Elastic Network Adapter, which OpenShift calls `ENA`.
        Interface = "interface",
        /// An Elastic Fabric Adapter, which OpenShift calls `EFA`.
        Efa = "efa",
    }
}

/// Says how the instance metadata service answers.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct InstanceMetadataOptions {
    /// Whether the service answers at all; `enabled` when unset.
    #[wire(schema = [DefaultText("enabled")])]
    pub http_endpoint: Option<Toggle>,
    /// Whether the service answers over IPv6 too; `disabled` when unset.
    #[wire(schema = [DefaultText("disabled")])]
    pub http_protocol_ipv6: Option<Toggle>,
    /// How many network hops a session token may travel; 1 when unset.
    #[wire(range = 1..=64, schema = [DefaultJson(|| 1.into())])]
    pub http_put_response_hop_limit: Option<i64>,
    /// Whether a request needs a session token; `optional` when unset.
    #[wire(schema = [DefaultText("optional")])]
    pub http_tokens: Option<HttpTokens>,
    /// Whether the service shows the instance's tags; `disabled` when unset.
    #[wire(schema = [DefaultText("disabled")])]
    pub instance_metadata_tags: Option<Toggle>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says whether a request to the instance metadata service needs a session token.
    closed enum HttpTokens {
        /// A token is optional, so IMDSv1 works too.
        Optional = "optional",
        /// A token is required, so only IMDSv2 works.
        Required = "required",
    }
}

/// Holds processor features. At least one must be set.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct CpuOptions {
    /// Whether the processor encrypts the instance's memory; it does not when unset.
    pub confidential_compute: Option<ConfidentialCompute>,
    /// Whether the instance can run virtual machines of its own; it cannot when unset.
    pub nested_virtualization: Option<Toggle>,
    pub(crate) rest: Rest,
}

/// Names a pool of your own public IPv4 addresses.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ElasticIpPool {
    /// The pool's ID, which begins with `ipv4pool-ec2-`.
    #[wire(length = 0..=30)]
    pub public_ipv4_pool: Option<String>,
    /// What happens when the pool is empty. It is required beside `publicIpv4Pool`.
    pub public_ipv4_pool_fallback_order: Option<PoolFallbackOrder>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says what happens when a pool has no address left.
    closed enum PoolFallbackOrder {
        /// The address is one of Amazon's.
        AmazonPool = "amazon-pool",
        /// The machine fails.
        None = "none",
    }
}

/// Holds the terms for a Spot instance.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct SpotMarketOptions {
    /// The most to pay, in US dollars an hour; the on-demand price when unset.
    pub max_price: Option<String>,
    pub(crate) rest: Rest,
}

/// Says how an instance's host name is made and resolved.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct PrivateDnsName {
    /// Whether the name that has the instance's ID resolves to its IPv6 address.
    #[wire(name = "enableResourceNameDnsAAAARecord")]
    pub enable_resource_name_dns_aaaa_record: Option<bool>,
    /// Whether the name that has the instance's ID resolves to its IPv4 address.
    pub enable_resource_name_dns_a_record: Option<bool>,
    /// What the host name is made from.
    pub hostname_type: Option<HostnameType>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says what an instance's host name is made from.
    closed enum HostnameType {
        /// Its private IPv4 address.
        IpName = "ip-name",
        /// Its ID.
        ResourceName = "resource-name",
    }
}

wire_enum! {
    /// Says where an instance on a dedicated host starts again after a stop.
    closed enum HostAffinity {
        /// On any of the account's hosts that has room.
        Default = "default",
        /// On the same host.
        Host = "host",
    }
}

/// Holds settings for a dedicated host that is allocated for one machine.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct DynamicHostAllocation {
    /// Tags for the host.
    pub tags: Option<BTreeMap<String, String>>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says whether an instance uses a capacity reservation.
    closed enum CapacityReservationPreference {
        /// The same as unset.
        Empty = "",
        /// It uses none.
        None = "None",
        /// It runs only in a reservation.
        CapacityReservationsOnly = "CapacityReservationsOnly",
        /// It uses an open reservation if one fits.
        Open = "Open",
    }
}
