//! What an install-config asks for. Nothing here makes a call.

pub(crate) mod dns;
pub(crate) mod layout;
pub(crate) mod rules;

use std::fmt;

use machine_api_provider::Error;
use machine_api_support::text::non_empty;
use machine_api_types::install::{IbmCloudPlatform, IbmCloudPool, InstallConfig, Publish};

use crate::names::{Names, Role};
use crate::{in_config, in_platform};

/// An install-config, valid or not, with its cluster's ID.
#[derive(Clone, Copy)]
pub(crate) struct Cluster<'a> {
    pub(crate) config: &'a InstallConfig,
    pub(crate) platform: &'a IbmCloudPlatform,
    pub(crate) names: Names<'a>,
    pub(crate) region: &'a str,
}

impl<'a> Cluster<'a> {
    pub(crate) fn new(config: &'a InstallConfig, id: &'a str) -> Result<Self, Error> {
        let platform = config.platform.as_ref().and_then(|all| all.ibmcloud.as_ref());
        let platform = platform.ok_or_else(|| {
            in_config(&["platform"], "has no `ibmcloud`; give an install-config for IBM Cloud")
        })?;
        let region = non_empty(&platform.region)
            .ok_or_else(|| in_platform("region", "is needed to find the cluster; set it"))?;
        Ok(Self { config, platform, names: Names::checked(id)?, region })
    }

    pub(crate) fn existing_group(&self) -> Option<&'a str> {
        non_empty(&self.platform.resource_group_name)
    }

    pub(crate) fn group(&self) -> &'a str {
        self.existing_group().unwrap_or(self.names.0)
    }

    pub(crate) fn existing_vpc(&self) -> Option<&'a str> {
        non_empty(&self.platform.vpc_name)
    }

    pub(crate) fn network_group(&self) -> &'a str {
        non_empty(&self.platform.network_resource_group_name).unwrap_or(self.group())
    }

    /// The field with the existing subnets of these nodes, and their names.
    pub(crate) fn existing_subnets(&self, role: Role) -> (&'static str, &'a [String]) {
        let (field, names) = match role {
            Role::ControlPlane => ("controlPlaneSubnets", &self.platform.control_plane_subnets),
            Role::Compute => ("computeSubnets", &self.platform.compute_subnets),
        };
        (field, names.as_deref().unwrap_or_default())
    }

    pub(crate) fn is_public(&self) -> bool {
        self.config.publish != Some(Publish::Internal)
    }

    pub(crate) fn pools(&self, role: Role) -> Vec<IbmCloudPool> {
        let written = match role {
            Role::ControlPlane => self.config.control_plane.as_slice(),
            Role::Compute => self.config.compute.as_deref().unwrap_or_default(),
        };
        if written.is_empty() {
            return vec![self.platform.pool(None)];
        }
        written.iter().map(|pool| self.platform.pool(pool.ibmcloud())).collect()
    }

    /// Sorted, and each once.
    pub(crate) fn zones(&self, roles: &[Role]) -> Vec<String> {
        let pools = roles.iter().flat_map(|role| self.pools(*role));
        let mut zones: Vec<_> = pools.flat_map(|pool| pool.zones.unwrap_or_default()).collect();
        zones.sort();
        zones.dedup();
        zones
    }

    pub(crate) fn base_domain(&self) -> String {
        let domain = non_empty(&self.config.base_domain).unwrap_or_default();
        domain.trim_end_matches('.').to_lowercase()
    }

    /// Such as `api.NAME.BASEDOMAIN`.
    pub(crate) fn record(&self, label: &str) -> String {
        let name = non_empty(&self.config.metadata.name).unwrap_or_default();
        format!("{label}.{}.{}", name.to_lowercase(), self.base_domain())
    }
}

/// The dedicated host of the pool's zone with this index. As in the installer, the hosts of
/// `defaultMachinePlatform` do not count for a pool with more or fewer zones.
pub(crate) fn host_of(
    pool: &IbmCloudPool,
    index: usize,
) -> Option<&machine_api_types::install::IbmCloudDedicatedHost> {
    let zones = pool.zones.as_ref()?.len();
    pool.dedicated_hosts.as_ref().filter(|hosts| hosts.len() == zones)?.get(index)
}

/// The kinds of resource that a cluster can own, in the order in which they can be deleted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Record,
    Permission,
    Instance,
    Balancer,
    Volume,
    Image,
    Host,
    HostGroup,
    Rule,
    SecurityGroup,
    Subnet,
    Gateway,
    Vpc,
    Policy,
    Bucket,
    Storage,
    Reclamation,
    Group,
}

impl Kind {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Record => "DNS record",
            Self::Permission => "permitted network",
            Self::Instance => "instance",
            Self::Balancer => "load balancer",
            Self::Volume => "volume",
            Self::Image => "image",
            Self::Host => "dedicated host",
            Self::HostGroup => "dedicated host group",
            Self::Rule => "rule",
            Self::SecurityGroup => "security group",
            Self::Subnet => "subnet",
            Self::Gateway => "public gateway",
            Self::Vpc => "VPC",
            Self::Policy => "authorization",
            Self::Bucket => "bucket",
            Self::Storage => "Object Storage instance",
            Self::Reclamation => "reclamation",
            Self::Group => "resource group",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
