//! Asks EC2 for the size of a machine's instance type.

use aws_sdk_ec2::types::{ArchitectureType, InstanceTypeInfo};
use machine_api_provider::{Error, NodeCapacity};
use machine_api_support::text::non_empty;
use machine_api_types::Architecture;

use super::errors::{CallResult, SdkResult, incomplete_reply};
use super::scope::MachineScope;
use crate::spec::{misconfigured, spec_field};

const ACTION: &str = "ec2:DescribeInstanceTypes";

impl MachineScope<'_> {
    pub(super) async fn node_capacity(&self) -> Result<NodeCapacity, Error> {
        let Some(name) = non_empty(&self.config.instance_type) else {
            return Err(misconfigured(&["instanceType"], "is not set; set it"));
        };
        let request = self.clients.ec2.describe_instance_types().instance_types(name.into());
        let reply = request.send().await.for_action(ACTION);
        let reply = reply.blame_field(spec_field(&["instanceType"]))?;
        let capacity = reply.instance_types().first().and_then(capacity_of);
        capacity.ok_or_else(|| incomplete_reply(ACTION, "count of CPUs or size of memory"))
    }
}

fn capacity_of(info: &InstanceTypeInfo) -> Option<NodeCapacity> {
    let cpus = info.v_cpu_info()?.default_v_cpus()?;
    let memory_mib = info.memory_info()?.size_in_mib()?;
    let mut capacity = NodeCapacity::new(cpus.try_into().ok()?, memory_mib.try_into().ok()?);
    if let Some(gpu_info) = info.gpu_info() {
        for gpu in gpu_info.gpus() {
            capacity.gpus += u64::try_from(gpu.count().unwrap_or(0)).ok()?;
        }
    }
    let is_arm = info.processor_info().is_some_and(|processor| {
        processor.supported_architectures().contains(&ArchitectureType::Arm64)
    });
    capacity.architecture = Some(if is_arm { Architecture::Arm64 } else { Architecture::Amd64 });
    Some(capacity)
}
