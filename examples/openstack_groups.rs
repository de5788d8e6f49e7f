//! The three usual ways to put a cluster's machines into server groups.
//!
//! ```sh
//! cargo run --features openstack --example openstack_groups -- up by-role
//! cargo run --features openstack --example openstack_groups -- down by-role
//! ```
//!
//! It runs on the cloud that `OS_CLOUD` names. The flavor, image and network are those of
//! `testing/labs/openstack-lab`.

use std::collections::BTreeMap;
use std::time::Duration;

use machine_api::openstack::{Cloud, OpenStackProvider};
use machine_api::prelude::*;
use machine_api::provider::Recordable;
use machine_api::types::infrastructure::v1beta2::openstack::*;
use machine_api::types::k8s_openapi::Metadata;
use machine_api::types::meta::v1::ObjectMeta;
use machine_api::validation::Validate;

type Error = Box<dyn std::error::Error>;

const USAGE: &str = "usage: OS_CLOUD=NAME openstack_groups up|down one|by-role|by-node-group";

/// Machines that have the same job.
struct NodeGroup {
    name: &'static str,
    role: MachineRole,
    size: usize,
}

const NODE_GROUPS: [NodeGroup; 3] = [
    NodeGroup { name: "control", role: MachineRole::ControlPlane, size: 3 },
    NodeGroup { name: "web", role: MachineRole::Worker, size: 2 },
    NodeGroup { name: "batch", role: MachineRole::Worker, size: 2 },
];

#[derive(Clone, Copy)]
enum Action {
    Create,
    Delete,
}

/// Returns the server group that `nodes` join in this layout, or `None` for an unknown layout.
fn server_group_for(layout: &str, nodes: &NodeGroup) -> Option<OpenStackServerGroup> {
    let group = |name: &str, role| {
        let spec = OpenStackServerGroupSpec::recommended_for(role);
        Some(OpenStackServerGroup::default().with_metadata(named(name)).with_spec(spec))
    };
    match layout {
        // The workers' soft policy, since a cluster soon has more machines than the cloud has
        // hosts. So two control-plane machines may share a host.
        "one" => group("all", MachineRole::Worker),
        // The control plane survives the loss of a host, and workers spread as far as they can.
        "by-role" if nodes.role == MachineRole::ControlPlane => group("control", nodes.role),
        "by-role" => group("workers", nodes.role),
        // Each node group spreads without regard to the others.
        "by-node-group" => group(nodes.name, nodes.role),
        _ => None,
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [direction, layout] = arguments.as_slice() else { return Err(USAGE.into()) };
    let mut groups = BTreeMap::new();
    let mut machines = Vec::new();
    for nodes in &NODE_GROUPS {
        let group = server_group_for(layout, nodes).ok_or(USAGE)?;
        let group_name = group.metadata.name.clone().ok_or("the server group has no name")?;
        let spec = OpenStackMachineSpec::default()
            .with_flavor(IdOrFilter::by_filter("m1.small"))
            .with_image(Image::default().with_filter("rhcos"))
            .with_ports([Port::default().with_network(IdOrFilter::by_filter("machines"))])
            .with_server_group_ref(group_name.as_str());
        for index in 0..nodes.size {
            let metadata = named(&format!("{}-{index}", nodes.name));
            machines
                .push(OpenStackMachine::default().with_metadata(metadata).with_spec(spec.clone()));
        }
        groups.insert(group_name, group);
    }

    let cloud = Cloud::from_files(&std::env::var("OS_CLOUD").map_err(|_| USAGE)?)?;
    let openstack = &OpenStackProvider::new(cloud);
    let groups = groups.into_values().collect();
    match direction.as_str() {
        "up" => {
            reconcile_all(openstack, groups, Action::Create).await?;
            reconcile_all(openstack, machines, Action::Create).await
        }
        "down" => {
            reconcile_all(openstack, machines, Action::Delete).await?;
            reconcile_all(openstack, groups, Action::Delete).await
        }
        _ => Err(USAGE.into()),
    }
}

fn named(name: &str) -> ObjectMeta {
    ObjectMeta { name: Some(name.to_owned()), ..ObjectMeta::default() }
}

/// Takes a step for each object in turn, until none is pending.
async fn reconcile_all<R>(
    provider: &dyn Provider<R>,
    mut pending: Vec<R>,
    action: Action,
) -> Result<(), Error>
where
    R: Validate + Recordable + Metadata<Ty = ObjectMeta> + Sync,
{
    let cluster = Context::default().with_cluster_id("example");
    while !pending.is_empty() {
        let mut pause = Duration::ZERO;
        for mut object in std::mem::take(&mut pending) {
            let progress = match action {
                Action::Create => {
                    let valid = validate(object.clone(), &cluster)?;
                    provider.ensure(&Request::new(&valid)).await?
                }
                Action::Delete => provider.delete(&Handle::of(&object, &cluster)?).await?,
            };
            progress.record(&mut object);
            match progress.retry_after() {
                Some(wait) => {
                    pause = wait;
                    pending.push(object);
                }
                None => {
                    println!("{} {}: {progress}", R::KIND, Handle::of(&object, &cluster)?.name())
                }
            }
        }
        tokio::time::sleep(pause).await;
    }
    Ok(())
}
