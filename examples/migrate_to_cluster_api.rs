//! Moves an OpenShift MachineSet on AWS to Cluster API, changes it there, and moves it back.
//!
//! `cargo run --example migrate_to_cluster_api`

use machine_api::migration::{Pair, to_cluster_api, to_machine_api};
use machine_api::prelude::*;
use machine_api::types::cluster::v1beta2 as cluster_api;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let old: MachineSet = manifest::from_str(include_str!("manifests/efa-machineset.yaml"))?;
    // With access to the cluster, use `Context::from(&infrastructure)`.
    let cluster = Context::default().with_region("us-east-2");

    let new = to_cluster_api(old.clone(), &cluster)?;
    for warning in &new.warnings {
        eprintln!("warning: {warning}");
    }
    let Pair { owner, infrastructure, .. } = new.object;
    print!("{}---\n{}", manifest::to_yaml(&owner)?, manifest::to_yaml(&infrastructure)?);

    let back = to_machine_api(owner.clone(), [&infrastructure], &cluster)?;
    eprintln!("converting back gives the original: {}", back.object == old.into());

    // An edit that is made in Cluster API survives the way back.
    let mut set = cluster_api::MachineSet::try_from(owner).map_err(|_| "not a MachineSet")?;
    set.spec.get_or_insert_default().replicas = Some(5);
    let back = to_machine_api(set, [&infrastructure], &cluster)?;
    let scaled = MachineSet::try_from(back.object).map_err(|_| "not a MachineSet")?;
    eprintln!("after scaling in Cluster API, it has {} replicas", scaled.replicas());
    Ok(())
}
