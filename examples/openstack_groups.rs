//! The three usual ways to put a cluster's machines into server groups.
//!
//! ```sh
//! cargo run -p machine-api-examples --features openstack --example openstack_groups -- up by-role
//! cargo run -p machine-api-examples --features openstack --example openstack_groups -- down by-role
//! ```
//!
//! It runs on the cloud that `OS_CLOUD` names. The flavor, image and network are those of
//! `testing/labs/openstack-lab`.

use std::collections::BTreeMap;

use machine_api::openstack::{Cloud, OpenStackProvider};
use machine_api::prelude::*;
use machine_api::provider::Recordable;
use machine_api::types::infrastructure::v1beta2::openstack::*;
use machine_api::types::k8s_openapi::Metadata;
use machine_api::types::meta::v1::ObjectMeta;
use machine_api::validation::Validate;

type Error = Box<dyn std::error::Error>;

const USAGE: &str = "usage: OS_CLOUD=NAME openstack_groups up|down one|by-role|by-node-group";

/// Each node group, with its role and its size.
const NODE_GROUPS: [(&str, MachineRole, usize); 3] = [
    ("control", MachineRole::ControlPlane, 3),
    ("web", MachineRole::Worker, 2),
    ("batch", MachineRole::Worker, 2),
];

/// The server group of a node group: its name, and the role whose policy it has.
fn group_for(
    layout: &str,
    node_group: &'static str,
    role: MachineRole,
) -> Option<(&'static str, MachineRole)> {
    Some(match layout {
        // Soft, since a cluster soon has more machines than the cloud has hosts. So two
        // control-plane machines may share one.
        "one" => ("all", MachineRole::Worker),
        // The control plane survives the loss of a host, and workers spread as far as they can.
        "by-role" if role == MachineRole::ControlPlane => ("control", role),
        "by-role" => ("workers", role),
        // Each node group spreads without regard to the others.
        "by-node-group" => (node_group, role),
        _ => return None,
    })
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [direction, layout] = arguments.as_slice() else { return Err(USAGE.into()) };
    let (mut groups, mut machines) = (BTreeMap::new(), Vec::new());
    for (node_group, role, size) in NODE_GROUPS {
        let (name, policy_role) = group_for(layout, node_group, role).ok_or(USAGE)?;
        let group = OpenStackServerGroup::default()
            .with_spec(OpenStackServerGroupSpec::recommended_for(policy_role));
        groups.insert(name, group.with_metadata(named(name.to_owned())));
        let spec = OpenStackMachineSpec::default()
            .with_flavor(IdOrFilter::by_filter("m1.small"))
            .with_image(Image::default().with_filter("rhcos"))
            .with_ports([Port::default().with_network(IdOrFilter::by_filter("machines"))])
            .with_server_group_ref(name);
        let machine = OpenStackMachine::default().with_spec(spec);
        machines
            .extend((0..size).map(|index| {
                machine.clone().with_metadata(named(format!("{node_group}-{index}")))
            }));
    }

    let cloud = Cloud::from_files(&std::env::var("OS_CLOUD").map_err(|_| USAGE)?)?;
    let openstack = &OpenStackProvider::new(cloud);
    let groups = groups.into_values().collect();
    match direction.as_str() {
        "up" => {
            settle(openstack, groups, true).await?;
            settle(openstack, machines, true).await
        }
        "down" => {
            settle(openstack, machines, false).await?;
            settle(openstack, groups, false).await
        }
        _ => Err(USAGE.into()),
    }
}

fn named(name: String) -> ObjectMeta {
    ObjectMeta { name: Some(name), ..ObjectMeta::default() }
}

/// Takes a step for each object in turn, until none is pending.
async fn settle<R>(
    provider: &dyn Provider<R>,
    mut pending: Vec<R>,
    is_wanted: bool,
) -> Result<(), Error>
where
    R: Validate + Recordable + Metadata<Ty = ObjectMeta> + Sync,
{
    let cluster = Context::default().with_cluster_id("example");
    while !pending.is_empty() {
        let mut pause = Default::default();
        for mut object in std::mem::take(&mut pending) {
            let progress = if is_wanted {
                provider.ensure(&Request::new(&validate(object.clone(), &cluster)?)).await?
            } else {
                provider.delete(&Handle::of(&object, &cluster)?).await?
            };
            progress.record(&mut object);
            match progress.retry_after() {
                Some(wait) => {
                    pause = wait;
                    pending.push(object);
                }
                None => println!(
                    "{} {}: {progress}",
                    R::KIND,
                    object.metadata().name.as_deref().unwrap_or_default()
                ),
            }
        }
        tokio::time::sleep(pause).await;
    }
    Ok(())
}
