//! The workers of an install-config, under the names that the installer gives.

use std::collections::BTreeMap;

use machine_api_provider::{Error, ErrorKind};
use machine_api_support::text::{non_empty, quote};
use machine_api_types::install::{IbmCloudPool, InstallConfig, MachinePool};
use machine_api_types::machine::v1beta1::ibmcloud::{
    IbmCloudMachineProviderSpec, NetworkInterface,
};
use machine_api_types::machine::v1beta1::{
    MachineSet, MachineSetSpec, MachineSpec, MachineTemplateSpec, TemplateMetadata, labels,
};
use machine_api_types::meta::v1::{LabelSelector, ObjectMeta};
use machine_api_validation::{Context, Valid, validate};

use crate::cluster::rules::{CLUSTER_WIDE, OPENSHIFT_NET};
use crate::cluster::{Cluster, host_of};
use crate::names::Role;
use crate::{in_config, in_platform};

const WORKER: &str = "worker";

/// One MachineSet for each zone of each compute pool. A pool's replicas are spread evenly, and the
/// first zones get what is left over.
///
/// `subnet_zones` has the zone of each of `computeSubnets`, by the subnet's name. It is read only
/// for an existing VPC.
///
/// # Errors
///
/// When the config is for another platform, no existing subnet is in one of the zones, or
/// `cluster_id` gives names that IBM Cloud refuses.
pub fn machine_sets(
    config: &Valid<InstallConfig>,
    cluster_id: &str,
    subnet_zones: &BTreeMap<String, String>,
) -> Result<Vec<Valid<MachineSet>>, Error> {
    let cluster = Cluster::new(config, cluster_id)?;
    let (platform, workers_of) = (cluster.platform, Workers { cluster, subnet_zones });
    let default_pools = [MachinePool::default()];
    let mut sets = Vec::new();
    for pool in
        config.compute.as_deref().filter(|pools| !pools.is_empty()).unwrap_or(&default_pools)
    {
        let settings = platform.pool(pool.ibmcloud());
        let zones = settings.zones.as_deref().unwrap_or_default();
        let workers = usize::try_from(pool.workers()).unwrap_or_default();
        for (index, zone) in zones.iter().enumerate() {
            let replicas = workers / zones.len() + usize::from(index < workers % zones.len());
            let replicas = i32::try_from(replicas).map_err(|_| {
                in_config(&["compute"], "has more replicas than a MachineSet can; use fewer")
            })?;
            let number = zone.strip_prefix(cluster.region).unwrap_or(zone);
            let name = format!("{cluster_id}-{}{number}", non_empty(&pool.name).unwrap_or(WORKER));
            let set = workers_of.set(&name, replicas, workers_of.spec(&settings, index, zone)?);
            sets.push(validate(set, &Context::default()).map_err(|report| {
                let first = report.errors().next().map(ToString::to_string).unwrap_or_default();
                Error::new(
                    ErrorKind::Configuration,
                    format!(
                        "the MachineSet {} would not be valid; check the pool's name. {first}",
                        quote(&name)
                    ),
                )
            })?);
        }
    }
    Ok(sets)
}

struct Workers<'a> {
    cluster: Cluster<'a>,
    subnet_zones: &'a BTreeMap<String, String>,
}

impl Workers<'_> {
    fn set(&self, name: &str, replicas: i32, spec: IbmCloudMachineProviderSpec) -> MachineSet {
        let id = self.cluster.names.0;
        let selected = [(labels::CLUSTER_ID, id), (labels::MACHINE_SET, name)];
        let all_labels =
            selected.into_iter().chain([(labels::ROLE, WORKER), (labels::TYPE, WORKER)]);
        let template = MachineTemplateSpec::default()
            .with_metadata(TemplateMetadata::default().with_labels(all_labels))
            .with_spec(MachineSpec::default().with_provider_spec(spec));
        let metadata = ObjectMeta {
            name: Some(name.to_owned()),
            namespace: Some("openshift-machine-api".to_owned()),
            labels: Some([(labels::CLUSTER_ID.to_owned(), id.to_owned())].into()),
            ..ObjectMeta::default()
        };
        let spec = MachineSetSpec::default()
            .with_replicas(replicas)
            .with_selector(LabelSelector::default().with_match_labels(selected))
            .with_template(template);
        MachineSet::default().with_metadata(metadata).with_spec(spec)
    }

    fn spec(
        &self,
        pool: &IbmCloudPool,
        index: usize,
        zone: &str,
    ) -> Result<IbmCloudMachineProviderSpec, Error> {
        let Cluster { names, platform, .. } = self.cluster;
        let groups = [CLUSTER_WIDE, OPENSHIFT_NET].map(|purpose| names.security_group(purpose));
        let mut spec = IbmCloudMachineProviderSpec::default()
            .with_vpc(self.cluster.existing_vpc().map_or(names.vpc(), str::to_owned))
            .with_resource_group(self.cluster.group())
            .with_image(names.image())
            .with_zone(zone)
            .with_primary_network_interface(
                NetworkInterface::default()
                    .with_subnet(self.subnet(zone)?)
                    .with_security_groups(groups),
            )
            .with_user_data_secret("worker-user-data")
            .with_credentials_secret("ibmcloud-credentials");
        spec.region.clone_from(&platform.region);
        spec.network_resource_group.clone_from(&platform.network_resource_group_name);
        spec.profile.clone_from(&pool.type_);
        spec.boot_volume.clone_from(&pool.boot_volume);
        spec.dedicated_host = host_of(pool, index).map(|host| {
            non_empty(&host.name).map_or(names.host(Role::Compute, zone), str::to_owned)
        });
        Ok(spec)
    }

    fn subnet(&self, zone: &str) -> Result<String, Error> {
        let (field, existing) = self.cluster.existing_subnets(Role::Compute);
        if existing.is_empty() {
            return Ok(self.cluster.names.subnet(Role::Compute, zone));
        }
        let is_in_zone =
            |name: &&String| self.subnet_zones.get(*name).is_some_and(|own| own == zone);
        existing.iter().find(is_in_zone).cloned().ok_or_else(|| no_subnet_in(zone, field))
    }
}

pub(crate) fn no_subnet_in(zone: &str, field: &str) -> Error {
    in_platform(
        field,
        format!("has no subnet in the zone {}; add one, or leave that zone out", quote(zone)),
    )
}
