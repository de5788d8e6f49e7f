//! What a server is made from, and the requests that find and create it.

use machine_api_provider::Error;
use machine_api_support::text::non_empty;
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_validation::ClusterFacts;
use serde_json::{Map, Value, json};

use super::cluster::FromCluster;
use super::groups::Membership;
use super::resolve::Resolved;
use super::volumes::is_volume;
use crate::call::Call;
use crate::call::Service::Compute;
use crate::kinds::ServerKind;
use crate::owner::{OWNER_KEY, Owner};

/// The hub's spec, with what it has no place for.
pub(crate) struct Blueprint {
    pub(crate) owner: Owner,
    pub(crate) spec: hub::OpenStackMachineSpec,
    pub(crate) zone: Option<String>,
    pub(crate) cluster: FromCluster,
    /// Whether a port with groups of its own gets the machine's too.
    pub(crate) adds_groups_to_ports: bool,
    pub(crate) is_openshift: bool,
    pub(crate) floating_ip: Option<String>,
    /// OpenShift's `serverGroupName`.
    pub(crate) group_name: Option<String>,
}

impl Blueprint {
    pub(crate) fn new<R: ServerKind>(
        object: &R,
        owner: Owner,
        facts: &ClusterFacts,
        failure_domain: Option<&str>,
    ) -> Self {
        let openshift = object.openshift();
        let zone = openshift.map_or(failure_domain, |spec| spec.availability_zone.as_deref());
        let spec = object.hub_spec();
        let port_count = spec.ports.as_ref().map_or(0, Vec::len);
        Self {
            owner,
            spec,
            zone: zone.filter(|zone| !zone.is_empty()).map(str::to_owned),
            cluster: FromCluster::new(object, port_count, facts),
            adds_groups_to_ports: R::ADDS_GROUPS_TO_PORTS,
            is_openshift: openshift.is_some(),
            floating_ip: openshift.and_then(|spec| non_empty(&spec.floating_ip)).map(str::to_owned),
            group_name: openshift
                .and_then(|spec| non_empty(&spec.server_group_name))
                .map(str::to_owned),
        }
    }

    /// Each with the name that upstream gives it. A spec without any has one.
    pub(crate) fn ports(&self) -> Vec<(String, hub::Port)> {
        let ports = self.spec.ports.clone().filter(|ports| !ports.is_empty());
        let named = |(index, port): (usize, hub::Port)| {
            let suffix =
                non_empty(&port.name_suffix).map_or_else(|| index.to_string(), str::to_owned);
            (format!("{}-{suffix}", self.owner.name), port)
        };
        ports
            .unwrap_or_else(|| vec![hub::Port::default()])
            .into_iter()
            .enumerate()
            .map(named)
            .collect()
    }

    /// Returns the description of a port. Its digest is of the spec alone, so that it is the same
    /// whether or not the caller knows the cluster's facts.
    pub(crate) fn port_description(&self, port: &hub::Port) -> String {
        let made_from = json!([port, self.spec.security_groups]).to_string();
        self.owner.port_description(port.description.as_deref().unwrap_or_default(), &made_from)
    }

    /// For the server, and for each port and trunk.
    pub(crate) fn tags(&self) -> Vec<String> {
        let mut tags = self.spec.tags.clone().unwrap_or_default();
        let mut further = self.cluster.tags.clone();
        if self.is_openshift {
            further.extend(self.owner.openshift_tags());
        }
        for tag in further {
            if !tags.contains(&tag) {
                tags.push(tag);
            }
        }
        tags
    }

    /// Whether a missing group is to be created.
    pub(crate) fn creates_group(&self) -> bool {
        self.group_name.is_some()
            && self.spec.server_group.as_ref().is_some_and(|group| group.id.is_none())
    }

    /// Only OpenShift's spec has a field for the zone.
    pub(crate) fn about_zone(&self, error: Error) -> Error {
        if self.is_openshift {
            return error;
        }
        Error::new(error.kind(), format!("the failure domain is unknown: {}", error.message()))
    }
}

/// Nova's filter is a regular expression, in the dialect of its database. A dot fits any character
/// in all of them, so the caller compares the names that come back.
pub(crate) fn by_name(name: &str) -> Call {
    let pattern = name.chars().map(|c| match c {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '-' => c.to_string(),
        _ if c.is_ascii() => ".".to_owned(),
        _ => ".+".to_owned(),
    });
    Compute
        .list("servers/detail", "servers")
        .with("name", [format!("^{}$", pattern.collect::<String>())])
}

/// `volume_ids` are those of [`wanted`](super::volumes::wanted), and `user_data` is in base64.
pub(crate) fn create(
    blueprint: &Blueprint,
    found: &Resolved,
    port_ids: &[String],
    volume_ids: &[String],
    user_data: Option<String>,
) -> Call {
    let spec = &blueprint.spec;
    let entries = spec.server_metadata.iter().flatten();
    let mut metadata: Map<_, _> =
        entries.filter_map(|entry| Some((entry.key.clone()?, json!(entry.value)))).collect();
    metadata.insert(OWNER_KEY.to_owned(), blueprint.owner.mark().into());
    let server = json!({
        "name": blueprint.owner.name,
        "flavorRef": found.flavor_id,
        "imageRef": spec.root_volume.is_none().then_some(&found.image_id),
        "availability_zone": blueprint.zone,
        "key_name": non_empty(&spec.ssh_key_name),
        "config_drive": spec.config_drive,
        "networks": port_ids.iter().map(|id| json!({"port": id})).collect::<Value>(),
        "block_device_mapping_v2": block_devices(spec, &found.image_id, volume_ids),
        "metadata": metadata,
        "tags": Some(blueprint.tags()).filter(|tags| !tags.is_empty()),
        "user_data": user_data,
    });
    let mut call = Compute.create("servers", "server", server);
    let hints = hints(spec, &found.group);
    if let (Some(body), false) = (&mut call.body, hints.is_empty()) {
        body["os:scheduler_hints"] = hints.into();
    }
    call
}

fn block_devices(
    spec: &hub::OpenStackMachineSpec,
    image_id: &str,
    volume_ids: &[String],
) -> Option<Vec<Value>> {
    let further = spec.additional_block_devices.as_deref().unwrap_or_default();
    if spec.root_volume.is_none() && further.is_empty() {
        return None;
    }
    let mut volumes = volume_ids
        .iter()
        .map(|id| json!({"source_type": "volume", "destination_type": "volume", "uuid": id}));
    let root = spec.root_volume.as_ref().and_then(|_| volumes.next());
    let mut all = vec![root.unwrap_or_else(
        || json!({"source_type": "image", "destination_type": "local", "uuid": image_id}),
    )];
    for device in further {
        let local = || json!({"source_type": "blank", "destination_type": "local", "volume_size": device.size_gib});
        let mut mapping = is_volume(device).then(|| volumes.next()).flatten().unwrap_or_else(local);
        if let Some(name) = non_empty(&device.name) {
            mapping["tag"] = name.into();
        }
        all.push(mapping);
    }
    for (position, mapping) in all.iter_mut().enumerate() {
        mapping["boot_index"] = if position == 0 { 0 } else { -1 }.into();
        mapping["delete_on_termination"] = true.into();
    }
    Some(all)
}

fn hints(spec: &hub::OpenStackMachineSpec, group: &Membership) -> Map<String, Value> {
    let own = spec.scheduler_hint_additional_properties.iter().flatten().filter_map(|hint| {
        let value = hint.value.as_ref()?;
        let forms = [json!(value.bool), json!(value.number), json!(value.string)];
        Some((hint.name.clone()?, forms.into_iter().find(|form| !form.is_null())?))
    });
    let mut hints: Map<_, _> = own.collect();
    if let Membership::Join(group) = group {
        let id = spec.server_group.as_ref().and_then(|named| named.id.clone());
        hints.insert("group".to_owned(), id.unwrap_or_else(|| group.text("id")).into());
    }
    hints
}
