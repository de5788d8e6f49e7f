//! The workers of an install-config, under the names that the installer gives.

use std::collections::BTreeMap;

use machine_api_provider::{Error, ErrorKind};
use machine_api_types::install::{IbmCloudPlatform, IbmCloudPool, InstallConfig, MachinePool};
use machine_api_types::machine::v1beta1::ibmcloud::{
    IbmCloudMachineProviderSpec, NetworkInterface,
};
use machine_api_types::machine::v1beta1::{
    MachineSet, MachineSetSpec, MachineSpec, MachineTemplateSpec, TemplateMetadata, labels,
};
use machine_api_types::meta::v1::{LabelSelector, ObjectMeta};
use machine_api_types::text::{non_empty, quote};
use machine_api_validation::{Context, Valid, validate};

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
    let platform = config.platform.as_ref().and_then(|all| all.ibmcloud.as_ref());
    let platform = platform.ok_or_else(|| {
        misconfigured(
            &["platform"],
            "has no `ibmcloud`; give an install-config for IBM Cloud".to_owned(),
        )
    })?;
    let cluster = Cluster { id: cluster_id, platform, subnet_zones };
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
                misconfigured(
                    &["compute"],
                    "has more replicas than a MachineSet can; use fewer".to_owned(),
                )
            })?;
            let number =
                zone.strip_prefix(non_empty(&platform.region).unwrap_or_default()).unwrap_or(zone);
            let name = format!("{cluster_id}-{}{number}", non_empty(&pool.name).unwrap_or(WORKER));
            let set = cluster.set(&name, replicas, cluster.spec(&settings, index, zone)?);
            sets.push(validate(set, &Context::default()).map_err(|report| {
                let first = report.errors().next().map(ToString::to_string).unwrap_or_default();
                Error::new(ErrorKind::Configuration, format!("the MachineSet {} would not be valid; check the cluster's ID and the pool's name. {first}", quote(&name)))
            })?);
        }
    }
    Ok(sets)
}

struct Cluster<'a> {
    id: &'a str,
    platform: &'a IbmCloudPlatform,
    subnet_zones: &'a BTreeMap<String, String>,
}

impl Cluster<'_> {
    fn set(&self, name: &str, replicas: i32, spec: IbmCloudMachineProviderSpec) -> MachineSet {
        let selected = [(labels::CLUSTER_ID, self.id), (labels::MACHINE_SET, name)];
        let all_labels =
            selected.into_iter().chain([(labels::ROLE, WORKER), (labels::TYPE, WORKER)]);
        let template = MachineTemplateSpec::default()
            .with_metadata(TemplateMetadata::default().with_labels(all_labels))
            .with_spec(MachineSpec::default().with_provider_spec(spec));
        let metadata = ObjectMeta {
            name: Some(name.to_owned()),
            namespace: Some("openshift-machine-api".to_owned()),
            labels: Some([(labels::CLUSTER_ID.to_owned(), self.id.to_owned())].into()),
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
        let Self { id, platform, .. } = *self;
        let groups = ["cluster-wide", "openshift-net"].map(|group| format!("{id}-sg-{group}"));
        let mut spec = IbmCloudMachineProviderSpec::default()
            .with_vpc(non_empty(&platform.vpc_name).map_or(format!("{id}-vpc"), str::to_owned))
            .with_resource_group(non_empty(&platform.resource_group_name).unwrap_or(id))
            .with_image(format!("{id}-rhcos"))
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
        // As in the installer, the default's hosts do not count for a pool with more or fewer zones.
        let hosts = pool
            .dedicated_hosts
            .as_ref()
            .filter(|hosts| Some(hosts.len()) == pool.zones.as_ref().map(Vec::len));
        spec.dedicated_host = hosts.and_then(|hosts| hosts.get(index)).map(|host| {
            non_empty(&host.name).map_or(format!("{id}-dhost-compute-{zone}"), str::to_owned)
        });
        Ok(spec)
    }

    fn subnet(&self, zone: &str) -> Result<String, Error> {
        let Some(existing) = self.platform.compute_subnets.as_ref().filter(|all| !all.is_empty())
        else {
            return Ok(format!("{}-subnet-compute-{zone}", self.id));
        };
        let in_zone = existing
            .iter()
            .find(|name| self.subnet_zones.get(*name).is_some_and(|own| own == zone));
        in_zone.cloned().ok_or_else(|| {
            misconfigured(
                &["platform", "ibmcloud", "computeSubnets"],
                format!(
                    "has no subnet in the zone {}; add one, or leave that zone out",
                    quote(zone)
                ),
            )
        })
    }
}

fn misconfigured(field: &[&str], message: String) -> Error {
    Error::new(ErrorKind::Configuration, message).with_field(field.iter().copied().collect())
}
