//! Lists the calls for a machine or a server group as the steps of a plan.

use machine_api_provider::{Error, Plan, Request};
use machine_api_support::text::non_empty;
use machine_api_types::infrastructure::CLUSTER_NAME_LABEL;
use machine_api_types::machine::v1beta1::labels;
use machine_api_types::meta::v1::ObjectMeta;

use super::desired::DesiredServer;
use super::lookups::Lookups;
use super::resolve::{Resolved, resolve};
use super::{groups, ports, server, volumes};
use crate::kinds::{GroupKind, ServerKind};
use crate::owner::Owner;

/// Returns the plan for a machine: its lookups, its ports, its volumes and then its server.
pub(super) fn plan_server<R: ServerKind>(request: &Request<'_, R>) -> Result<Plan, Error> {
    let object: &R = request.object();
    object.require_openstack_spec()?;
    let owner = if object.openshift_spec().is_some() {
        owner_of(object.metadata(), labels::CLUSTER_ID, "<cluster ID>")
    } else {
        owner_of(object.metadata(), CLUSTER_NAME_LABEL, "")
    };
    let facts = request.object().cluster_facts();
    let desired = DesiredServer::new(object, owner, facts, request.failure_domain());

    let mut plan = Plan::new(R::KIND, &desired.owner.name);
    server::list_by_name(&desired.owner.name).add_to(&mut plan, "adopt the server, if it exists");

    let mut lookups = Lookups::after_steps(plan.steps.len());
    let resolved =
        resolve(&desired, &mut lookups).map_err(|error| object.with_original_field(error))?;
    for query in lookups.queries() {
        query.call.add_to(&mut plan, &query.purpose);
    }

    let port_ids = add_port_steps(&mut plan, &resolved);
    let volume_ids = add_volume_steps(&mut plan, &desired, &resolved.image_id);
    if let (Some(port), Some(port_id)) = (resolved.ports.first(), port_ids.first()) {
        port.set_launch_marker(port_id)
            .add_to(&mut plan, "note on the first port that the server is asked for");
        ports::list_by_name(&resolved.ports)
            .add_to(&mut plan, "check that nobody else has noted that");
    }
    let user_data = user_data_placeholder(request);
    server::create(&desired, &resolved, &port_ids, &volume_ids, user_data)
        .add_to(&mut plan, "create the server");

    plan.notes = notes(&desired);
    plan.notes.extend(resolved.warnings);
    Ok(plan)
}

/// Adds the steps for the ports, their trunks and the floating IP. Returns a placeholder for the ID
/// of each port.
fn add_port_steps(plan: &mut Plan, resolved: &Resolved) -> Vec<String> {
    ports::list_by_name(&resolved.ports).add_to(plan, "adopt the ports that exist");
    let mut port_ids = Vec::new();
    for port in &resolved.ports {
        port.create.add_to(plan, "create a port");
        let port_id = plan.reply("id");
        if let Some(call) = port.set_tags("ports", &port_id) {
            call.add_to(plan, "tag it");
        }
        if port.has_trunk {
            port.create_trunk(&port_id).add_to(plan, "make it the parent of a trunk");
            let trunk_id = plan.reply("id");
            if let Some(call) = port.set_tags("trunks", &trunk_id) {
                call.add_to(plan, "tag the trunk");
            }
        }
        port_ids.push(port_id);
    }
    if let (Some(floating_ip), Some(port_id)) = (&resolved.floating_ip, port_ids.first()) {
        ports::attach_floating_ip(&floating_ip.text("id"), port_id)
            .add_to(plan, "give the first port the floating IP");
    }
    port_ids
}

/// Adds the steps for the volumes. Returns a placeholder for the ID of each.
fn add_volume_steps(plan: &mut Plan, desired: &DesiredServer, image_id: &str) -> Vec<String> {
    let desired_volumes = volumes::desired_volumes(desired, image_id);
    if !desired_volumes.is_empty() {
        volumes::list_by_owner(&desired.owner).add_to(plan, "adopt the volumes that exist");
    }
    let mut volume_ids = Vec::new();
    for volume in &desired_volumes {
        volumes::list_by_name(&volume.name).add_to(plan, "adopt a volume that upstream made");
        volume.create.add_to(plan, "create a volume, and wait for it");
        volume_ids.push(plan.reply("id"));
    }
    volume_ids
}

/// Returns what a plan shows in place of the user data, which is secret.
fn user_data_placeholder<R: ServerKind>(request: &Request<'_, R>) -> Option<String> {
    let object: &R = request.object();
    if let Some(spec) = object.openshift_spec()
        && let Some(secret) = &spec.user_data_secret
        && let Some(name) = non_empty(&secret.name)
    {
        return Some(format!("<userData of Secret {name}>"));
    }
    if request.user_data().is_some() {
        return Some("<user data>".to_owned());
    }
    None
}

/// Returns a note for each way in which the real calls may differ from the plan.
fn notes(desired: &DesiredServer) -> Vec<String> {
    let spec = &desired.spec;
    let profiles: Vec<_> =
        spec.ports.iter().flatten().filter_map(|port| port.profile.as_ref()).collect();
    let mut notes = Vec::new();
    if profiles.iter().any(|profile| profile.ovs_hw_offload == Some(true)) {
        notes.push(
            "Where Neutron lacks the port-hardware-offload-type extension, hardware_offload_type \
             is sent as {\"capabilities\": [\"switchdev\"]} in binding:profile.",
        );
    }
    if profiles.iter().any(|profile| profile.trusted_vf == Some(true)) {
        notes.push(
            "Where Neutron lacks the port-trusted-vif extension, trusted is sent as \
             {\"trusted\": true} in binding:profile.",
        );
    }
    if spec.server_group.is_none() && spec.server_group_ref.is_some() {
        notes.push("Nothing is created until the server group exists.");
    }
    if desired.creates_missing_group() {
        notes.push(
            "If no server group has that name, one is created with the soft-anti-affinity policy.",
        );
    }
    let has_security_groups = spec.security_groups.as_ref().is_some_and(|list| !list.is_empty())
        || !desired.cluster.security_group_ids.is_empty();
    if has_security_groups || !desired.cluster.virtual_ips.is_empty() {
        notes
            .push("A port gets no groups or address pairs where its network has no port security.");
    }
    notes.into_iter().map(str::to_owned).collect()
}

/// Returns the plan for an OpenStackServerGroup.
pub(super) fn plan_group<R: GroupKind>(request: &Request<'_, R>) -> Result<Plan, Error> {
    let object: &R = request.object();
    let owner = owner_of(object.metadata(), CLUSTER_NAME_LABEL, "");
    let spec = object.group_spec();
    let create = groups::create(&owner.group_name(), &spec, groups::RULES_MICROVERSION)?;

    let mut plan = Plan::new(R::KIND, &owner.name);
    groups::list_all().add_to(&mut plan, "adopt the group, if it exists");
    create.add_to(&mut plan, "create the group");
    let note = "Before microversion 2.64 the policy is sent as the list `policies`.";
    plan.notes.push(note.to_owned());
    Ok(plan)
}

/// Returns the owner of the planned resources.
///
/// The provider needs an object's name and cluster, but a plan does not: it uses a placeholder for
/// a missing name, and `default_cluster` for a missing label.
fn owner_of(metadata: &ObjectMeta, cluster_label: &str, default_cluster: &str) -> Owner {
    let name = match non_empty(&metadata.name) {
        Some(name) => name.to_owned(),
        None => format!("{}<generated>", metadata.generate_name.as_deref().unwrap_or_default()),
    };
    let cluster = metadata.labels.as_ref().and_then(|labels| labels.get(cluster_label));
    Owner::new(cluster.map_or(default_cluster, String::as_str), metadata, &name)
}
