//! An install-config's platform and pools on IBM Cloud VPC.

use machine_api_support::text::non_empty;

use crate::config::v1::IbmCloudService;
use crate::machine::v1beta1::ibmcloud::BootVolume;
use crate::wire::{Rest, Wire};

const DEFAULT_PROFILE: &str = "bx2-4x16";
const ZONES_IN_A_REGION: u8 = 3;

/// Describes a cluster on IBM Cloud VPC. Every resource is given by its name.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct IbmCloudPlatform {
    /// The region, such as `us-south`.
    #[wire(required)]
    pub region: Option<String>,
    /// An existing resource group; one named for the cluster is made when unset.
    pub resource_group_name: Option<String>,
    /// The resource group of the existing VPC.
    pub network_resource_group_name: Option<String>,
    /// An existing VPC, which needs both lists of subnets; one is made when unset.
    pub vpc_name: Option<String>,
    /// The existing VPC's subnets for the control plane, one in each of its zones.
    pub control_plane_subnets: Option<Vec<String>>,
    /// The existing VPC's subnets for the workers, one in each of their zones.
    pub compute_subnets: Option<Vec<String>>,
    /// The default settings for every pool.
    pub default_machine_platform: Option<IbmCloudPool>,
    /// Endpoints to use instead of IBM's own.
    pub service_endpoints: Option<Vec<IbmCloudEndpoint>>,
    pub(crate) rest: Rest,
}

impl IbmCloudPlatform {
    /// Returns the settings that are in effect for a pool.
    ///
    /// Each one comes from the pool's `own` settings, or else from `defaultMachinePlatform`. If
    /// neither has one, the profile is `bx2-4x16`, and the zones are the region's three.
    /// `bootVolume` is merged key by key, and an empty or zero value counts as unset.
    pub fn pool(&self, own: Option<&IbmCloudPool>) -> IbmCloudPool {
        let unset = IbmCloudPool::default();
        let own = own.unwrap_or(&unset);
        let default = self.default_machine_platform.as_ref().unwrap_or(&unset);

        let profile =
            non_empty(&own.type_).or(non_empty(&default.type_)).unwrap_or(DEFAULT_PROFILE);
        let zones = first_non_empty(&own.zones, &default.zones).unwrap_or_else(|| self.all_zones());
        let boot_volume = match (own.boot_volume.clone(), default.boot_volume.clone()) {
            (Some(own), Some(default)) => Some(merge_volumes(own, default)),
            (own, default) => own.or(default),
        };
        IbmCloudPool {
            type_: Some(profile.to_owned()),
            zones: Some(zones),
            boot_volume,
            dedicated_hosts: first_non_empty(&own.dedicated_hosts, &default.dedicated_hosts),
            rest: Rest::default(),
        }
    }

    /// Returns the names of the region's zones, such as `us-south-1`.
    fn all_zones(&self) -> Vec<String> {
        // Validation reports a missing region.
        let region = non_empty(&self.region).unwrap_or_default();
        (1..=ZONES_IN_A_REGION).map(|zone| format!("{region}-{zone}")).collect()
    }
}

/// Returns a copy of the first of the two lists that has any items.
fn first_non_empty<T: Clone>(own: &Option<Vec<T>>, default: &Option<Vec<T>>) -> Option<Vec<T>> {
    match (own, default) {
        (Some(own), _) if !own.is_empty() => Some(own.clone()),
        (_, Some(default)) if !default.is_empty() => Some(default.clone()),
        _ => None,
    }
}

/// Fills each field of `own` that is unset, empty or zero from `default`.
fn merge_volumes(mut own: BootVolume, default: BootVolume) -> BootVolume {
    if non_empty(&own.encryption_key).is_none() {
        own.encryption_key = default.encryption_key;
    }
    if non_empty(&own.profile).is_none() {
        own.profile = default.profile;
    }
    if matches!(own.size_gib, None | Some(0)) {
        own.size_gib = default.size_gib;
    }
    if matches!(own.iops, None | Some(0)) {
        own.iops = default.iops;
    }
    if matches!(own.bandwidth, None | Some(0)) {
        own.bandwidth = default.bandwidth;
    }
    own
}

/// Holds the endpoint at which one service of IBM Cloud is reached.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct IbmCloudEndpoint {
    /// The service.
    #[wire(required)]
    pub name: Option<IbmCloudService>,
    /// The service's address, in HTTPS, with no path or one such as `/v1` or `/api/v1`.
    #[wire(required)]
    pub url: Option<String>,
    pub(crate) rest: Rest,
}

/// Holds a pool's settings for its platform. The settings of a platform that is not listed here are
/// kept unchanged.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, partial)]
#[non_exhaustive]
pub struct PoolPlatform {
    /// The settings on IBM Cloud.
    pub ibmcloud: Option<IbmCloudPool>,
    pub(crate) rest: Rest,
}

/// Holds a pool's settings on IBM Cloud VPC.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct IbmCloudPool {
    /// The instances' profile; `bx2-4x16` when unset.
    pub type_: Option<String>,
    /// The zones over which the nodes are spread; the region's three when unset.
    pub zones: Option<Vec<String>>,
    /// The nodes' boot volumes.
    pub boot_volume: Option<BootVolume>,
    /// One host for each of `zones`, in their order. Needs `type`.
    pub dedicated_hosts: Option<Vec<IbmCloudDedicatedHost>>,
    pub(crate) rest: Rest,
}

/// Describes a dedicated host for the nodes of one zone.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct IbmCloudDedicatedHost {
    /// An existing host.
    pub name: Option<String>,
    /// The profile of a host to make, of the same family as the pool's `type`.
    pub profile: Option<String>,
    pub(crate) rest: Rest,
}
