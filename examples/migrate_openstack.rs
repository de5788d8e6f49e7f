//! Carries a `v1alpha6` template with a free-form port profile to `v1beta2`, and back.
//!
//! `cargo run --example migrate_openstack`

use machine_api::prelude::*;
use machine_api::types::infrastructure::{v1alpha6, v1beta2};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let old: v1alpha6::OpenStackMachineTemplate =
        manifest::from_str(include_str!("manifests/sriov-v1alpha6.yaml"))?;

    let new = convert::<v1beta2::OpenStackMachineTemplate>(old.clone())?;
    for warning in &new.warnings {
        eprintln!("warning: {warning}");
    }
    print!("{}", manifest::to_yaml(&new.object)?);

    // The profile is a struct now.
    let spec = new.object.spec.as_ref().and_then(|spec| spec.machine_spec()).ok_or("no spec")?;
    for (index, port) in spec.ports.iter().flatten().enumerate() {
        let offloaded = port.profile.as_ref().and_then(|profile| profile.ovs_hw_offload);
        eprintln!("port {index} is offloaded: {}", offloaded == Some(true));
    }

    // What v1beta2 cannot hold has waited in an annotation.
    let back = convert::<v1alpha6::OpenStackMachineTemplate>(new.object)?;
    eprintln!("converting back gives the original: {}", back.object == old);
    Ok(())
}
