//! The provider spec of a machine on Google Cloud, and the items of its shorter lists.

use std::collections::BTreeMap;

use super::disk::Disk;
use super::scheduling::{HostMaintenance, ProvisioningModel, RestartPolicy};
use super::security::{ConfidentialCompute, ServiceAccount, ShieldedInstanceConfig};
use crate::core::v1::LocalObjectReference;
use crate::meta::v1::ObjectMeta;
use crate::wire::{Rest, Wire, wire_enum};

/// Describes how to create a machine's Compute Engine instance.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct GcpMachineProviderSpec {
    /// The spec's API version: `machine.openshift.io/v1beta1`, or the older
    /// `gcpprovider.openshift.io/v1beta1`.
    pub api_version: Option<String>,
    /// The spec's kind: `GCPMachineProviderSpec`.
    pub kind: Option<String>,
    /// Has no effect. Go programs write it, mostly empty. The instance's own metadata is
    /// `gcpMetadata`.
    pub metadata: Option<Box<ObjectMeta>>,
    /// The Secret whose `userData` the instance boots with; `worker-user-data` when unset.
    pub user_data_secret: Option<LocalObjectReference>,
    /// The Secret whose `service_account.json` the controller logs in with;
    /// `gcp-cloud-credentials` when unset.
    pub credentials_secret: Option<LocalObjectReference>,
    /// Whether the instance may forward packets for other addresses; it may not when unset.
    #[wire(name = "canIPForward")]
    pub can_ip_forward: Option<bool>,
    /// Whether Compute Engine refuses to delete the instance; it does not when unset.
    pub deletion_protection: Option<bool>,
    /// The disks, with the boot disk first; one boot disk of 128 GB when unset or empty.
    pub disks: Option<Vec<Disk>>,
    /// Labels for the instance, in addition to the Infrastructure's. Each disk has its own.
    pub labels: Option<BTreeMap<String, String>>,
    /// Entries that the instance can read from its metadata server, in addition to its user data.
    pub gcp_metadata: Option<Vec<MetadataItem>>,
    /// The network interfaces; one in the cluster's worker subnet when unset or empty.
    pub network_interfaces: Option<Vec<NetworkInterface>>,
    /// The one service account that the instance acts as; none when unset.
    pub service_accounts: Option<Vec<ServiceAccount>>,
    /// Network tags, by which firewall rules and routes select the instance; the cluster's tag for
    /// workers when unset or empty.
    pub tags: Option<Vec<String>>,
    /// The load balancers' target pools that the instance joins, by name; none when unset.
    pub target_pools: Option<Vec<String>>,
    /// The instance's size. When unset it is `n1-standard-4`, or `t2a-standard-4` if the control
    /// plane runs on Arm.
    pub machine_type: Option<String>,
    /// The region, such as `us-central1`.
    #[wire(required)]
    pub region: Option<String>,
    /// The zone, such as `us-central1-a`. It is required, unless a failure domain supplies it.
    pub zone: Option<String>,
    /// The project of the instance; that of the controller's credentials when unset.
    #[wire(name = "projectID")]
    pub project_id: Option<String>,
    /// The GPUs to attach to an N1 machine type, as one item; none when unset.
    pub gpus: Option<Vec<Gpu>>,
    /// Whether Compute Engine may stop the instance at any time, for a lower price; it may not when
    /// unset. This is the older form of `provisioningModel: Spot`, so set only one of them.
    pub preemptible: Option<bool>,
    /// How the instance is paid for; on demand when unset.
    pub provisioning_model: Option<ProvisioningModel>,
    /// What happens when the instance's host needs maintenance; Compute Engine decides when unset.
    pub on_host_maintenance: Option<HostMaintenance>,
    /// Whether an instance that crashed or was stopped by Compute Engine starts again. When unset
    /// it does, unless it is preemptible or Spot.
    pub restart_policy: Option<RestartPolicy>,
    /// The protections of the boot process. When it is unset or empty, they have their defaults if
    /// the boot image supports UEFI, and are all off if not.
    pub shielded_instance_config: Option<ShieldedInstanceConfig>,
    /// Whether the processor encrypts the instance's memory; it does not when unset.
    pub confidential_compute: Option<ConfidentialCompute>,
    /// Resource Manager tags for the instance and its disks, in addition to the Infrastructure's.
    pub resource_manager_tags: Option<Vec<ResourceManagerTag>>,
    pub(crate) rest: Rest,
}

impl GcpMachineProviderSpec {
    /// The current `apiVersion`.
    pub const API_VERSION: &str = "machine.openshift.io/v1beta1";
    /// The `kind`.
    pub const KIND: &str = "GCPMachineProviderSpec";
}

/// Describes one network interface of an instance.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct NetworkInterface {
    /// Whether the interface gets a public address; it does not when unset.
    #[wire(name = "publicIP")]
    pub public_ip: Option<bool>,
    /// The name of the VPC network.
    #[wire(required)]
    pub network: Option<String>,
    /// The project of the network, such as the host of a Shared VPC; the instance's when unset.
    #[wire(name = "projectID")]
    pub project_id: Option<String>,
    /// The name of the subnet, which is in the machine's region.
    #[wire(required)]
    pub subnetwork: Option<String>,
    pub(crate) rest: Rest,
}

/// Holds one entry of an instance's metadata.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct MetadataItem {
    /// The entry's key. An entry named `user-data` replaces what `userDataSecret` holds.
    #[wire(required)]
    pub key: Option<String>,
    /// The entry's value; empty when unset.
    pub value: Option<String>,
    pub(crate) rest: Rest,
}

/// Points to a value of a Resource Manager tag, which must already exist.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct ResourceManagerTag {
    /// The ID of the organization or the project that defines the tag.
    #[wire(name = "parentID", required)]
    pub parent_id: Option<String>,
    /// The short name of the tag's key.
    #[wire(required)]
    pub key: Option<String>,
    /// The short name of the tag's value.
    #[wire(required)]
    pub value: Option<String>,
    pub(crate) rest: Rest,
}

/// Describes the GPUs of an instance, which are all of one type.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct Gpu {
    /// How many GPUs to attach; one when unset or zero.
    #[wire(range = 0..=i32::MAX as i64)]
    pub count: Option<i32>,
    /// The model of GPU.
    #[wire(required)]
    pub type_: Option<GpuType>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Describes a model of GPU that can be attached to an N1 machine type.
    open enum GpuType {
        /// NVIDIA's K80.
        NvidiaTeslaK80 = "nvidia-tesla-k80",
        /// NVIDIA's P4.
        NvidiaTeslaP4 = "nvidia-tesla-p4",
        /// NVIDIA's P100.
        NvidiaTeslaP100 = "nvidia-tesla-p100",
        /// NVIDIA's T4.
        NvidiaTeslaT4 = "nvidia-tesla-t4",
        /// NVIDIA's V100.
        NvidiaTeslaV100 = "nvidia-tesla-v100",
    }
}
