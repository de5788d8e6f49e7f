//! The calls that create a server or a group, worked out offline.

pub(crate) mod cluster;
pub(crate) mod groups;
pub(crate) mod lookups;
mod networks;
pub(crate) mod ports;
pub(crate) mod resolve;
pub(crate) mod server;
pub(crate) mod volumes;

use machine_api_provider::{Error, Plan, Request};
use machine_api_support::text::non_empty;
use machine_api_types::infrastructure::{CLUSTER_NAME_LABEL, v1alpha6, v1alpha7, v1beta1, v1beta2};
use machine_api_types::machine::v1beta1::{Machine, labels};
use machine_api_types::meta::v1::ObjectMeta;

use self::lookups::Lookups;
use self::server::Blueprint;
use crate::kinds::{GroupKind, ServerKind};
use crate::owner::Owner;

/// The calls that create an object's resources from nothing. It needs no network and no credentials,
/// and takes a valid object or a [`Request`].
///
/// # Errors
///
/// When an OpenShift Machine is not for OpenStack, or the spec names its image by `imageRef`.
pub fn plan<'a, R: Plannable + 'a>(request: impl Into<Request<'a, R>>) -> Result<Plan, Error> {
    R::plan(&request.into())
}

/// A kind that [`plan`] takes. Only this crate implements it.
pub trait Plannable: sealed::Planner {}

mod sealed {
    use machine_api_provider::{Error, Plan, Request};

    pub trait Planner: Sized {
        fn plan(request: &Request<'_, Self>) -> Result<Plan, Error>;
    }
}

macro_rules! plannable {
    ($($planner:ident: $($kind:ty),+;)+) => {$($(
        impl Plannable for $kind {}

        impl sealed::Planner for $kind {
            fn plan(request: &Request<'_, Self>) -> Result<Plan, Error> {
                $planner(request)
            }
        }
    )+)+};
}

plannable! {
    plan_server: Machine, v1alpha6::OpenStackMachine, v1alpha7::OpenStackMachine, v1beta1::OpenStackMachine, v1beta2::OpenStackMachine;
    plan_group: v1beta1::OpenStackServerGroup, v1beta2::OpenStackServerGroup;
}

fn plan_server<R: ServerKind>(request: &Request<'_, R>) -> Result<Plan, Error> {
    let object: &R = request.object();
    object.check_platform(true)?;
    let owner = match object.openshift() {
        Some(_) => owner_of(object.metadata(), labels::CLUSTER_ID, "<cluster ID>"),
        None => owner_of(object.metadata(), CLUSTER_NAME_LABEL, ""),
    };
    let facts = request.object().cluster_facts();
    let blueprint = &Blueprint::new(object, owner, facts, request.failure_domain());
    let mut plan = Plan::new(R::KIND, &blueprint.owner.name);
    server::by_name(&blueprint.owner.name).add_to(&mut plan, "adopt the server, if it exists");

    let mut lookups = Lookups::after(plan.steps.len());
    let found = resolve::resolve(blueprint, &mut lookups).map_err(|error| object.locate(error))?;
    for (call, purpose) in lookups.asked() {
        call.add_to(&mut plan, purpose);
    }

    ports::by_name(&found.ports).add_to(&mut plan, "adopt the ports that exist");
    let mut port_ids = Vec::new();
    for port in &found.ports {
        port.create.add_to(&mut plan, "create a port");
        let id = plan.reply("id");
        if let Some(call) = port.tag("ports", &id) {
            call.add_to(&mut plan, "tag it");
        }
        if port.has_trunk {
            port.create_trunk(&id).add_to(&mut plan, "make it the parent of a trunk");
            if let Some(call) = port.tag("trunks", &plan.reply("id")) {
                call.add_to(&mut plan, "tag the trunk");
            }
        }
        port_ids.push(id);
    }
    if let (Some(address), Some(port_id)) = (&found.floating_ip, port_ids.first()) {
        ports::attach_floating_ip(&address.text("id"), port_id)
            .add_to(&mut plan, "give the first port the floating IP");
    }

    let wanted = volumes::wanted(blueprint, &found.image_id);
    if !wanted.is_empty() {
        volumes::by_owner(&blueprint.owner).add_to(&mut plan, "adopt the volumes that exist");
    }
    let create = |volume: &volumes::Volume| {
        volumes::by_name(&volume.name).add_to(&mut plan, "adopt a volume that upstream made");
        volume.create.add_to(&mut plan, "create a volume, and wait for it");
        plan.reply("id")
    };
    let volume_ids: Vec<_> = wanted.iter().map(create).collect();

    if let (Some(port), Some(id)) = (found.ports.first(), port_ids.first()) {
        port.claim(id).add_to(&mut plan, "note on the first port that the server is asked for");
        ports::by_name(&found.ports).add_to(&mut plan, "check that nobody else has noted that");
    }
    let secret =
        object.openshift().and_then(|spec| non_empty(&spec.user_data_secret.as_ref()?.name));
    let user_data = secret.map(|name| format!("<userData of Secret {name}>"));
    let user_data = user_data.or_else(|| request.user_data().map(|_| "<user data>".to_owned()));
    server::create(blueprint, &found, &port_ids, &volume_ids, user_data)
        .add_to(&mut plan, "create the server");
    plan.notes = [notes(blueprint), found.warnings].concat();
    Ok(plan)
}

fn notes(blueprint: &Blueprint) -> Vec<String> {
    let spec = &blueprint.spec;
    let profiles = || spec.ports.iter().flatten().filter_map(|port| port.profile.as_ref());
    let notes = [
        (
            profiles().any(|profile| profile.ovs_hw_offload == Some(true)),
            r#"Where Neutron lacks the port-hardware-offload-type extension, hardware_offload_type is sent as {"capabilities": ["switchdev"]} in binding:profile."#,
        ),
        (
            profiles().any(|profile| profile.trusted_vf == Some(true)),
            r#"Where Neutron lacks the port-trusted-vif extension, trusted is sent as {"trusted": true} in binding:profile."#,
        ),
        (
            spec.server_group.is_none() && spec.server_group_ref.is_some(),
            "Nothing is created until the server group exists.",
        ),
        (
            blueprint.creates_group(),
            "If no server group has that name, one is created with the soft-anti-affinity policy.",
        ),
        (
            spec.security_groups.iter().flatten().next().is_some()
                || !blueprint.cluster.security_group_ids.is_empty()
                || !blueprint.cluster.addresses.is_empty(),
            "A port gets no groups or address pairs where its network has no port security.",
        ),
    ];
    notes.iter().filter(|(applies, _)| *applies).map(|(_, note)| (*note).to_owned()).collect()
}

fn plan_group<R: GroupKind>(request: &Request<'_, R>) -> Result<Plan, Error> {
    let object: &R = request.object();
    let owner = owner_of(object.metadata(), CLUSTER_NAME_LABEL, "");
    let mut plan = Plan::new(R::KIND, &owner.name);
    groups::all().add_to(&mut plan, "adopt the group, if it exists");
    groups::create(&owner.group_name(), &object.group_spec(), groups::WITH_RULES)?
        .add_to(&mut plan, "create the group");
    plan.notes
        .push("Before microversion 2.64 the policy is sent as the list `policies`.".to_owned());
    Ok(plan)
}

/// Unlike a handle, a plan does without a name and a cluster.
fn owner_of(metadata: &ObjectMeta, cluster_label: &str, no_cluster: &str) -> Owner {
    let prefix = metadata.generate_name.as_deref().unwrap_or_default();
    let name = non_empty(&metadata.name).map_or_else(|| format!("{prefix}<generated>"), Into::into);
    let cluster = metadata.labels.as_ref().and_then(|all| all.get(cluster_label));
    Owner::new(cluster.map_or(no_cluster, String::as_str), metadata, &name)
}
