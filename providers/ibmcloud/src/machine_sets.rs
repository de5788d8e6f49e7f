//! Turns an install-config's compute pools into MachineSets, named as the installer names them.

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

use crate::cluster::config::{Cluster, dedicated_host_in_zone, subnets_field};
use crate::cluster::security_groups::{CLUSTER_WIDE, OPENSHIFT_NET};
use crate::errors::{config_error, no_subnet_in_zone};
use crate::names::Role;

const WORKER: &str = "worker";

/// Returns one MachineSet for each zone of each compute pool.
///
/// A pool's replicas are spread evenly over its zones, and the first zones get what is left over.
/// `subnet_zones` gives the zone of each subnet in `computeSubnets`, by the subnet's name. It is
/// read only when the cluster uses an existing VPC.
///
/// ```
/// use std::collections::BTreeMap;
///
/// use machine_api::prelude::*;
/// use machine_api::types::install::InstallConfig;
///
/// let yaml = "
/// apiVersion: v1
/// baseDomain: example.com
/// metadata: {name: mill}
/// compute:
/// - name: worker
///   replicas: 3
///   platform: {ibmcloud: {zones: [eu-de-1, eu-de-2]}}
/// platform: {ibmcloud: {region: eu-de}}
/// ";
/// let config = validate(manifest::from_str::<InstallConfig>(yaml)?, &Context::default())?;
/// let sets = machine_api::ibmcloud::machine_sets(&config, "mill-x7k2p", &BTreeMap::new())?;
///
/// assert_eq!(sets.len(), 2);
/// assert_eq!(sets[0].metadata.name.as_deref(), Some("mill-x7k2p-worker-1"));
/// assert_eq!(sets[0].spec.as_ref().and_then(|spec| spec.replicas), Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Fails when the config is for another platform, one of the zones has no existing subnet, or
/// `cluster_id` gives names that IBM Cloud refuses.
pub fn machine_sets(
    config: &Valid<InstallConfig>,
    cluster_id: &str,
    subnet_zones: &BTreeMap<String, String>,
) -> Result<Vec<Valid<MachineSet>>, Error> {
    let cluster = Cluster::new(config, cluster_id)?;
    let pools = match config.compute.as_deref() {
        None | Some([]) => &[MachinePool::default()],
        Some(pools) => pools,
    };
    let mut sets = Vec::new();
    for pool in pools {
        let pool_name = non_empty(&pool.name).unwrap_or(WORKER);
        let settings = cluster.platform.pool(pool.ibmcloud());
        let zones = settings.zones.as_deref().unwrap_or_default();
        for (zone_index, zone) in zones.iter().enumerate() {
            // The suffix of `eu-de-1` is `-1`.
            let zone_suffix = zone.strip_prefix(cluster.region).unwrap_or(zone);
            let name = format!("{cluster_id}-{pool_name}{zone_suffix}");
            let replicas = replicas_in_zone(pool, zone_index, zones.len())?;
            let subnet = compute_subnet(cluster, subnet_zones, zone)?;
            let spec = provider_spec(cluster, &settings, zone_index, zone, subnet);
            let set = machine_set(cluster_id, &name, replicas, spec);
            sets.push(validate_set(set, &name)?);
        }
    }
    Ok(sets)
}

/// Returns one zone's share of the pool's replicas.
fn replicas_in_zone(pool: &MachinePool, zone_index: usize, zones: usize) -> Result<i32, Error> {
    // A negative number of replicas asks for none.
    let total = usize::try_from(pool.workers()).unwrap_or(0);
    let mut replicas = total / zones;
    if zone_index < total % zones {
        replicas += 1;
    }
    i32::try_from(replicas).map_err(|source| {
        config_error(&["compute"], "has more replicas than a MachineSet can; use fewer")
            .with_source(source)
    })
}

/// Returns the name of the workers' subnet in `zone`.
fn compute_subnet(
    cluster: Cluster<'_>,
    subnet_zones: &BTreeMap<String, String>,
    zone: &str,
) -> Result<String, Error> {
    let existing = cluster.existing_subnets(Role::Compute);
    if existing.is_empty() {
        return Ok(cluster.names.subnet(Role::Compute, zone));
    }
    for name in existing {
        if subnet_zones.get(name).is_some_and(|subnet_zone| subnet_zone == zone) {
            return Ok(name.clone());
        }
    }
    Err(no_subnet_in_zone(subnets_field(Role::Compute), zone))
}

fn provider_spec(
    cluster: Cluster<'_>,
    pool: &IbmCloudPool,
    zone_index: usize,
    zone: &str,
    subnet: String,
) -> IbmCloudMachineProviderSpec {
    let Cluster { names, platform, .. } = cluster;
    let security_groups = [names.security_group(CLUSTER_WIDE), names.security_group(OPENSHIFT_NET)];
    let interface =
        NetworkInterface::default().with_subnet(subnet).with_security_groups(security_groups);
    let mut spec = IbmCloudMachineProviderSpec::default()
        .with_vpc(cluster.vpc())
        .with_resource_group(cluster.resource_group())
        .with_image(names.image())
        .with_zone(zone)
        .with_primary_network_interface(interface)
        .with_user_data_secret("worker-user-data")
        .with_credentials_secret("ibmcloud-credentials");
    spec.region.clone_from(&platform.region);
    spec.network_resource_group.clone_from(&platform.network_resource_group_name);
    spec.profile.clone_from(&pool.type_);
    spec.boot_volume.clone_from(&pool.boot_volume);
    if let Some(host) = dedicated_host_in_zone(pool, zone_index) {
        spec.dedicated_host = match non_empty(&host.name) {
            Some(existing) => Some(existing.to_owned()),
            None => Some(names.dedicated_host(Role::Compute, zone)),
        };
    }
    spec
}

fn machine_set(
    cluster_id: &str,
    name: &str,
    replicas: i32,
    provider_spec: IbmCloudMachineProviderSpec,
) -> MachineSet {
    let selector_labels = [(labels::CLUSTER_ID, cluster_id), (labels::MACHINE_SET, name)];
    let role_labels = [(labels::ROLE, WORKER), (labels::TYPE, WORKER)];
    let template_labels = [selector_labels, role_labels].concat();
    let template = MachineTemplateSpec::default()
        .with_metadata(TemplateMetadata::default().with_labels(template_labels))
        .with_spec(MachineSpec::default().with_provider_spec(provider_spec));
    let metadata = ObjectMeta {
        name: Some(name.to_owned()),
        namespace: Some("openshift-machine-api".to_owned()),
        labels: Some([(labels::CLUSTER_ID.to_owned(), cluster_id.to_owned())].into()),
        ..ObjectMeta::default()
    };
    let spec = MachineSetSpec::default()
        .with_replicas(replicas)
        .with_selector(LabelSelector::default().with_match_labels(selector_labels))
        .with_template(template);
    MachineSet::default().with_metadata(metadata).with_spec(spec)
}

fn validate_set(set: MachineSet, name: &str) -> Result<Valid<MachineSet>, Error> {
    validate(set, &Context::default()).map_err(|report| {
        let mut message =
            format!("the MachineSet {} would not be valid; check the pool's name.", quote(name));
        if let Some(finding) = report.errors().next() {
            message += &format!(" {finding}");
        }
        Error::new(ErrorKind::Configuration, message)
    })
}
