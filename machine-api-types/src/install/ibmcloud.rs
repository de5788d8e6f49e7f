//! An install-config's platform and pools on IBM Cloud VPC.

use machine_api_support::text::non_empty;

use crate::config::v1::IbmCloudService;
use crate::machine::v1beta1::ibmcloud::BootVolume;
use crate::wire::{Rest, Wire};

const DEFAULT_PROFILE: &str = "bx2-4x16";
const ZONES_IN_A_REGION: u8 = 3;

/// A cluster on IBM Cloud VPC. Every resource is given by its name.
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
    /// That VPC's subnets for the control plane, one in each of its zones.
    pub control_plane_subnets: Option<Vec<String>>,
    /// That VPC's subnets for the workers, one in each of their zones.
    pub compute_subnets: Option<Vec<String>>,
    /// What a pool has where it sets nothing itself.
    pub default_machine_platform: Option<IbmCloudPool>,
    /// Endpoints to use instead of IBM's own.
    pub service_endpoints: Option<Vec<IbmCloudEndpoint>>,
    pub(crate) rest: Rest,
}

impl IbmCloudPlatform {
    /// What a pool comes to: its `own` settings, over `defaultMachinePlatform`, over the profile
    /// `bx2-4x16` and the region's three zones. `bootVolume` is merged key by key, and an empty or
    /// zero value counts as unset.
    pub fn pool(&self, own: Option<&IbmCloudPool>) -> IbmCloudPool {
        let layers = || own.into_iter().chain(&self.default_machine_platform);
        let region = non_empty(&self.region).unwrap_or_default();
        let zones = layers().find_map(|pool| pool.zones.clone().filter(|all| !all.is_empty()));
        IbmCloudPool {
            type_: Some(
                layers()
                    .find_map(|pool| non_empty(&pool.type_))
                    .unwrap_or(DEFAULT_PROFILE)
                    .to_owned(),
            ),
            zones: zones.or_else(|| {
                Some((1..=ZONES_IN_A_REGION).map(|zone| format!("{region}-{zone}")).collect())
            }),
            boot_volume: layers().filter_map(|pool| pool.boot_volume.clone()).reduce(merge_volumes),
            dedicated_hosts: layers()
                .find_map(|pool| pool.dedicated_hosts.clone().filter(|all| !all.is_empty())),
            rest: Rest::default(),
        }
    }
}

fn merge_volumes(mut own: BootVolume, default: BootVolume) -> BootVolume {
    if non_empty(&own.encryption_key).is_none() {
        own.encryption_key = default.encryption_key;
    }
    if non_empty(&own.profile).is_none() {
        own.profile = default.profile;
    }
    for (figure, inherited) in [
        (&mut own.size_gib, default.size_gib),
        (&mut own.iops, default.iops),
        (&mut own.bandwidth, default.bandwidth),
    ] {
        if matches!(figure, None | Some(0)) {
            *figure = inherited;
        }
    }
    own
}

/// Where one service of IBM Cloud is reached.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct IbmCloudEndpoint {
    /// The service.
    #[wire(required)]
    pub name: Option<IbmCloudService>,
    /// Its address, in HTTPS, with no path or one such as `/v1` or `/api/v1`.
    #[wire(required)]
    pub url: Option<String>,
    pub(crate) rest: Rest,
}

/// A pool's settings for its platform. Those of platforms that are not listed pass through.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, partial)]
#[non_exhaustive]
pub struct PoolPlatform {
    /// The settings on IBM Cloud.
    pub ibmcloud: Option<IbmCloudPool>,
    pub(crate) rest: Rest,
}

/// A pool's settings on IBM Cloud VPC.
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

/// A dedicated host for the nodes of one zone.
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
