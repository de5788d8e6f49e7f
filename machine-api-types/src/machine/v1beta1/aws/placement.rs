//! Where an instance runs.

use machine_api_support::text::non_empty;

use super::Tag;
use crate::wire::{Rest, Wire, wire_enum};

/// The region, zone and hardware that an instance runs on.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct Placement {
    /// The region; the cluster's when unset.
    pub region: Option<String>,
    /// The zone's name, such as `us-east-1a`; the subnet's zone when unset.
    pub availability_zone: Option<String>,
    /// Who else may use the hardware; the VPC decides when unset.
    pub tenancy: Option<Tenancy>,
    /// Which dedicated host to use. Needs the `host` tenancy.
    pub host: Option<HostPlacement>,
    pub(crate) rest: Rest,
}

impl Placement {
    /// The zone, if it is set and its name is not that of a zone in `region`. Local and Wavelength
    /// zones begin with their region too.
    pub fn zone_outside(&self, region: &str) -> Option<&str> {
        let is_suffix = |rest: &str| {
            rest.starts_with(|first: char| !first.is_ascii_digit())
                && rest.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        };
        non_empty(&self.availability_zone)
            .filter(|zone| !zone.strip_prefix(region).is_some_and(is_suffix))
    }

    /// `host.dedicatedHost`.
    pub fn dedicated_host(&self) -> Option<&DedicatedHost> {
        self.host.as_ref()?.dedicated_host.as_ref()
    }
}

wire_enum! {
    /// Who else may use an instance's hardware.
    closed enum Tenancy {
        /// Any account.
        Default = "default",
        /// Only this account.
        Dedicated = "dedicated",
        /// Only this account, on a dedicated host. Not for the control plane, or for Spot.
        Host = "host",
    }
}

/// How an instance is tied to a dedicated host.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct HostPlacement {
    /// Whether the instance returns to the same host after a stop.
    #[wire(required)]
    pub affinity: Option<HostAffinity>,
    /// The host. The `DedicatedHost` affinity needs it.
    pub dedicated_host: Option<DedicatedHost>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Where an instance on a dedicated host starts again after a stop.
    closed enum HostAffinity {
        /// On the same host.
        DedicatedHost = "DedicatedHost",
        /// On any of the account's hosts that has room.
        AnyAvailable = "AnyAvailable",
    }
}

/// A dedicated host that exists, or one to allocate.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct DedicatedHost {
    /// Where the host comes from; `UserProvided` when unset.
    pub allocation_strategy: Option<AllocationStrategy>,
    /// The existing host, for `UserProvided`: `h-` and 8 or 17 hex digits.
    pub id: Option<String>,
    /// Settings for the new host, for `Dynamic`.
    pub dynamic_host_allocation: Option<DynamicHostAllocation>,
    pub(crate) rest: Rest,
}

impl DedicatedHost {
    /// Whether a host is allocated for this machine alone.
    pub fn is_dynamic(&self) -> bool {
        self.allocation_strategy == Some(AllocationStrategy::Dynamic)
    }
}

wire_enum! {
    /// Where a dedicated host comes from.
    closed enum AllocationStrategy {
        /// It exists, and `id` names it.
        UserProvided = "UserProvided",
        /// It is allocated for the machine, and released when the machine is deleted.
        Dynamic = "Dynamic",
    }
}

/// Settings for a dedicated host that is allocated for one machine.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct DynamicHostAllocation {
    /// Tags for the host, beside the two that mark it as this machine's.
    #[wire(required, length = 1..=50)]
    pub tags: Option<Vec<Tag>>,
    pub(crate) rest: Rest,
}
