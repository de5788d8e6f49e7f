//! What an operator's author writes first. It must compile with no feature of machine-api on.

use garde::Validate;
use kube::{CustomResource, CustomResourceExt};
use machine_api::types::config::v1::TopologyMode;
use machine_api::types::infrastructure::v1beta2::openstack::ServerGroupPolicy;
use machine_api::types::machine::v1beta1::aws::{AwsMachineProviderConfig, NetworkInterfaceType};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(CustomResource, Clone, Debug, Serialize, Deserialize, JsonSchema, garde::Validate)]
#[kube(group = "example.com", version = "v1", kind = "GpuPool", namespaced)]
pub struct GpuPoolSpec {
    #[garde(dive)]
    pub aws: AwsMachineProviderConfig,
    #[garde(dive)]
    pub nic: Option<NetworkInterfaceType>,
    #[garde(dive)]
    pub policy: Option<ServerGroupPolicy>,
    #[garde(dive)]
    pub topology: TopologyMode,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    assert!(serde_json::to_string(&GpuPool::crd())?.contains("networkInterfaceType"));

    let yaml = "{aws: {}, nic: efa, policy: anti-affinity, topology: DualReplica}";
    let spec: GpuPoolSpec = machine_api::manifest::from_str(yaml)?;
    let report = spec.validate().expect_err("`efa` is no value of the enum");
    let paths: Vec<String> = report.iter().map(|(path, _)| path.to_string()).collect();
    assert_eq!(paths, ["nic"]);
    Ok(())
}
