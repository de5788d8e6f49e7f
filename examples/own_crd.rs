//! Embeds our types in a CRD of your own, checks an object with garde, and builds a MachineSet for
//! each of its zones.
//!
//! ```sh
//! cargo run --example own_crd         # prints the MachineSets
//! cargo run --example own_crd -- crd  # prints the CRD
//! ```

use garde::Validate;
use kube::{CustomResource, CustomResourceExt, Resource, ResourceExt};
use machine_api::prelude::*;
use machine_api::types::machine::v1beta1::aws::{AwsMachineProviderConfig, NetworkInterfaceType};
use machine_api::types::machine::v1beta1::{MachineSetSpec, PlatformConfigError};
use machine_api::validation::AllRules;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A pool of machines with GPUs, spread over zones.
#[derive(CustomResource, Clone, Debug, Serialize, Deserialize, JsonSchema, Validate)]
#[kube(group = "example.com", version = "v1", kind = "GpuPool", namespaced)]
#[serde(rename_all = "camelCase")]
pub struct GpuPoolSpec {
    /// The machines of the first zone. In `AllRules`, garde checks the rules across fields too.
    #[garde(dive)]
    pub aws: AllRules<AwsMachineProviderConfig>,
    /// The zones, each of which gets a MachineSet.
    #[garde(length(min = 1))]
    pub zones: Vec<String>,
    /// The number of machines in each zone.
    #[garde(range(min = 0, max = 100))]
    pub machines_per_zone: i32,
}

fn machine_sets(pool: &GpuPool) -> Result<Vec<MachineSet>, PlatformConfigError> {
    let spec = MachineSetSpec::default().with_replicas(pool.spec.machines_per_zone);
    let mut template = MachineSet::default().with_spec(spec);
    template.metadata.namespace = pool.namespace();
    template.set_platform_config(&*pool.spec.aws)?;

    let mut sets = Vec::new();
    for zone in &pool.spec.zones {
        // The selector, the labels and the subnet's name are kept in step with the name and zone.
        let name = format!("{}-{zone}", pool.name_any());
        let mut set = template.for_zone::<AwsMachineProviderConfig>(name, zone)?;
        // A pool that was read from a cluster has a UID, and so can own its sets.
        set.metadata.owner_references = pool.controller_owner_ref(&()).map(|owner| vec![owner]);
        sets.push(set);
    }
    Ok(sets)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    if std::env::args().nth(1).as_deref() == Some("crd") {
        print!("{}", manifest::to_yaml(&GpuPool::crd())?);
        return Ok(());
    }

    let pool: GpuPool = manifest::from_str(include_str!("manifests/gpu-pool.yaml"))?;
    pool.spec.validate()?;

    let mut mistaken = pool.spec.clone();
    mistaken.aws.network_interface_type = Some(NetworkInterfaceType::from("efa"));
    mistaken.zones.clear();
    if let Err(report) = mistaken.validate() {
        eprintln!("This is what two mistakes look like:\n{report}");
    }

    let cluster = Context::default().with_region("us-east-2").with_cluster_id("forge-5m8dz");
    for set in machine_sets(&pool)? {
        print!("---\n{}", manifest::to_yaml(&validate(set, &cluster)?)?);
    }
    Ok(())
}
