//! Reads the IBM Cloud settings of an install-config, and fills in what they leave out.

use std::collections::BTreeSet;

use machine_api_provider::Error;
use machine_api_support::text::non_empty;
use machine_api_types::install::{
    IbmCloudDedicatedHost, IbmCloudPlatform, IbmCloudPool, InstallConfig, Publish,
};

use crate::errors::{config_error, platform_error};
use crate::names::{Names, Role, Visibility};

/// Holds an install-config and its cluster's ID.
///
/// The config need not be valid, so that a cluster can be deleted with a broken one.
#[derive(Clone, Copy)]
pub(crate) struct Cluster<'a> {
    config: &'a InstallConfig,
    pub(crate) platform: &'a IbmCloudPlatform,
    pub(crate) names: Names<'a>,
    pub(crate) region: &'a str,
}

impl<'a> Cluster<'a> {
    pub(crate) fn new(config: &'a InstallConfig, cluster_id: &'a str) -> Result<Self, Error> {
        let Some(platform) = config.platform.as_ref().and_then(|all| all.ibmcloud.as_ref()) else {
            let message = "has no `ibmcloud`; give an install-config for IBM Cloud";
            return Err(config_error(&["platform"], message));
        };
        let Some(region) = non_empty(&platform.region) else {
            return Err(platform_error("region", "is needed to find the cluster; set it"));
        };
        let names = Names { cluster_id };
        names.check()?;
        Ok(Self { config, platform, names, region })
    }

    /// Returns `metadata.name`, which is empty in a config that lacks it.
    pub(crate) fn name(&self) -> &'a str {
        non_empty(&self.config.metadata.name).unwrap_or_default()
    }

    /// Returns the name of the user's resource group, if the config names one.
    pub(crate) fn existing_resource_group(&self) -> Option<&'a str> {
        non_empty(&self.platform.resource_group_name)
    }

    /// Returns the name of the cluster's resource group: the user's, or the one that we create.
    pub(crate) fn resource_group(&self) -> &'a str {
        self.existing_resource_group().unwrap_or(self.names.cluster_id)
    }

    /// Returns the name of the resource group that has the VPC.
    pub(crate) fn network_resource_group(&self) -> &'a str {
        non_empty(&self.platform.network_resource_group_name).unwrap_or(self.resource_group())
    }

    /// Returns the name of the user's VPC, if the config names one.
    pub(crate) fn existing_vpc(&self) -> Option<&'a str> {
        non_empty(&self.platform.vpc_name)
    }

    /// Returns the name of the cluster's VPC: the user's, or the one that we create.
    pub(crate) fn vpc(&self) -> String {
        match self.existing_vpc() {
            Some(name) => name.to_owned(),
            None => self.names.vpc(),
        }
    }

    /// Returns the names of the user's subnets for the nodes of this role.
    pub(crate) fn existing_subnets(&self, role: Role) -> &'a [String] {
        let names = match role {
            Role::ControlPlane => &self.platform.control_plane_subnets,
            Role::Compute => &self.platform.compute_subnets,
        };
        names.as_deref().unwrap_or_default()
    }

    /// Returns whether the cluster's API is published on the internet.
    pub(crate) fn visibility(&self) -> Visibility {
        match self.config.publish {
            Some(Publish::Internal) => Visibility::Private,
            _ => Visibility::Public,
        }
    }

    /// Returns the settings of this role's machine pools, with defaults. There is at least one.
    pub(crate) fn pools(&self, role: Role) -> Vec<IbmCloudPool> {
        let pools = match role {
            Role::ControlPlane => self.config.control_plane.as_slice(),
            Role::Compute => self.config.compute.as_deref().unwrap_or_default(),
        };
        if pools.is_empty() {
            return vec![self.platform.pool(None)];
        }
        pools.iter().map(|pool| self.platform.pool(pool.ibmcloud())).collect()
    }

    /// Returns the zones of the machine pools that have one of these roles.
    pub(crate) fn zones(&self, roles: &[Role]) -> BTreeSet<String> {
        let pools = roles.iter().flat_map(|role| self.pools(*role));
        pools.flat_map(|pool| pool.zones.unwrap_or_default()).collect()
    }

    /// Returns `baseDomain` in lower case, without a final dot. It is empty if the config lacks it.
    pub(crate) fn base_domain(&self) -> String {
        let domain = non_empty(&self.config.base_domain).unwrap_or_default();
        domain.trim_end_matches('.').to_lowercase()
    }

    /// Returns the full name of one of the cluster's DNS records: `LABEL.NAME.BASEDOMAIN`.
    pub(crate) fn record_name(&self, label: &str) -> String {
        format!("{label}.{}.{}", self.name().to_lowercase(), self.base_domain())
    }
}

/// Returns the field of `platform.ibmcloud` that lists the user's subnets for this role.
pub(crate) fn subnets_field(role: Role) -> &'static str {
    match role {
        Role::ControlPlane => "controlPlaneSubnets",
        Role::Compute => "computeSubnets",
    }
}

/// Returns the dedicated host for the pool's zone with this index.
pub(crate) fn dedicated_host_in_zone(
    pool: &IbmCloudPool,
    zone_index: usize,
) -> Option<&IbmCloudDedicatedHost> {
    let zones = pool.zones.as_ref()?;
    let hosts = pool.dedicated_hosts.as_ref()?;
    // As in the installer, the hosts of `defaultMachinePlatform` do not count for a pool with more
    // or fewer zones.
    if hosts.len() != zones.len() {
        return None;
    }
    hosts.get(zone_index)
}
