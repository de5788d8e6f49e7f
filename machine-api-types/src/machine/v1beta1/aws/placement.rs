//! The placement of an instance: its region, zone, tenancy and dedicated host.

use machine_api_support::text::non_empty;

use super::reference::Tag;
use crate::wire::{Rest, Wire, wire_enum};

/// Describes the region, zone and hardware that an instance runs on.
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
    /// Returns the zone, if it is set and is not in `region`.
    ///
    /// This goes by the zone's name. The names of Local and Wavelength zones begin with their
    /// region too.
    pub fn zone_outside(&self, region: &str) -> Option<&str> {
        let zone = non_empty(&self.availability_zone)?;
        let Some(suffix) = zone.strip_prefix(region) else { return Some(zone) };
        // A digit would continue the region's own name, as in `us-east-10a` after `us-east-1`.
        let is_zone_suffix = suffix.starts_with(|first: char| !first.is_ascii_digit())
            && suffix.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        if is_zone_suffix { None } else { Some(zone) }
    }

    /// Returns `host.dedicatedHost`.
    pub fn dedicated_host(&self) -> Option<&DedicatedHost> {
        self.host.as_ref()?.dedicated_host.as_ref()
    }
}

wire_enum! {
    /// Says who else may use an instance's hardware.
    closed enum Tenancy {
        /// Any account.
        Default = "default",
        /// Only this account.
        Dedicated = "dedicated",
        /// Only this account, on a dedicated host. Not for the control plane, or for Spot.
        Host = "host",
    }
}

/// Says how an instance is tied to a dedicated host.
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
    /// Says where an instance on a dedicated host starts again after a stop.
    closed enum HostAffinity {
        /// On the same host.
        DedicatedHost = "DedicatedHost",
        /// On any of the account's hosts that has room.
        AnyAvailable = "AnyAvailable",
    }
}

/// Describes a dedicated host that exists, or one to allocate.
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
    /// Returns whether a host is allocated for this machine alone.
    pub fn is_dynamic(&self) -> bool {
        self.allocation_strategy == Some(AllocationStrategy::Dynamic)
    }
}

wire_enum! {
    /// Says where a dedicated host comes from.
    closed enum AllocationStrategy {
        /// The host exists, and `id` names it.
        UserProvided = "UserProvided",
        /// The host is allocated for the machine, and released when the machine is deleted.
        Dynamic = "Dynamic",
    }
}

/// Holds settings for a dedicated host that is allocated for one machine.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct DynamicHostAllocation {
    /// Tags for the host, in addition to the two that mark it as this machine's.
    #[wire(required, length = 1..=50)]
    pub tags: Option<Vec<Tag>>,
    pub(crate) rest: Rest,
}
