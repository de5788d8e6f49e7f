//! The AWSMachine and AWSMachineTemplate kinds, and the spec that they share.

use std::collections::BTreeMap;

use super::bootstrap::{CloudInit, Ignition};
use super::options::{
    CapacityReservationPreference, CpuOptions, DynamicHostAllocation, ElasticIpPool, HostAffinity,
    InstanceMetadataOptions, NetworkInterfaceType, PrivateDnsName, SpotMarketOptions, Toggle,
};
use super::reference::{AmiReference, ResourceReference};
use super::status::{AwsMachineStatus, AwsMachineTemplateStatus};
use super::volume::Volume;
use crate::cluster::v1beta2::Template;
use crate::machine::v1beta1::aws::{MarketType, Tenancy};
use crate::meta::v1::ObjectMeta;
use crate::resource::resource;
use crate::wire::{Rest, Wire};

/// Describes the EC2 instance behind one Cluster API Machine.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(root)]
#[non_exhaustive]
pub struct AwsMachine {
    /// The name, labels and other standard metadata.
    pub metadata: ObjectMeta,
    /// The desired state of the instance.
    pub spec: Option<AwsMachineSpec>,
    /// The state that the controller last observed.
    pub status: Option<AwsMachineStatus>,
    pub(crate) rest: Rest,
}

resource!(AwsMachine as "AWSMachine", "infrastructure.cluster.x-k8s.io", "v1beta2", "awsmachines");

/// Holds the template from which a control plane or a MachineSet creates AWSMachines.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(root)]
#[non_exhaustive]
pub struct AwsMachineTemplate {
    /// The name, labels and other standard metadata.
    pub metadata: ObjectMeta,
    /// The template for each machine.
    pub spec: Option<AwsMachineTemplateSpec>,
    /// The capacity of a machine from this template, for an autoscaler.
    pub status: Option<AwsMachineTemplateStatus>,
    pub(crate) rest: Rest,
}

resource!(
    AwsMachineTemplate as "AWSMachineTemplate",
    "infrastructure.cluster.x-k8s.io",
    "v1beta2",
    "awsmachinetemplates"
);

/// Holds the spec of an AWSMachineTemplate.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct AwsMachineTemplateSpec {
    /// The template from which each machine is created. Its `spec` cannot change.
    #[wire(required)]
    pub template: Option<Template<AwsMachineSpec>>,
    pub(crate) rest: Rest,
}

impl AwsMachineTemplateSpec {
    /// Returns a template for machines with this spec.
    pub fn new(spec: AwsMachineSpec) -> Self {
        Self::default().with_template(Template::default().with_spec(spec))
    }

    /// Returns `template.spec`.
    pub fn machine_spec(&self) -> Option<&AwsMachineSpec> {
        self.template.as_ref()?.spec.as_ref()
    }

    /// Returns `template.spec`, to edit in place.
    pub fn machine_spec_mut(&mut self) -> Option<&mut AwsMachineSpec> {
        self.template.as_mut()?.spec.as_mut()
    }
}

/// Describes the desired state of an EC2 instance. The machine's zone is in its Machine.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct AwsMachineSpec {
    /// The instance's identity, equal to its node's `providerID`. The controller sets it.
    #[wire(name = "providerID")]
    pub provider_id: Option<String>,
    /// The instance's ID. The controller sets it.
    #[wire(name = "instanceID")]
    pub instance_id: Option<String>,
    /// How the instance metadata service answers.
    pub instance_metadata_options: Option<InstanceMetadataOptions>,
    /// The image to boot. When unset, the three `imageLookup` fields find one.
    pub ami: Option<AmiReference>,
    /// A Go template for the name of the image, which may use `.BaseOS` and `.K8sVersion`.
    pub image_lookup_format: Option<String>,
    /// The AWS account that owns the image to look up.
    pub image_lookup_org: Option<String>,
    /// The operating system of the image to look up, such as `ubuntu-24.04`.
    #[wire(name = "imageLookupBaseOS")]
    pub image_lookup_base_os: Option<String>,
    /// The EC2 instance type, such as `m6i.xlarge`.
    #[wire(required, length = 2..=usize::MAX)]
    pub instance_type: Option<String>,
    /// Processor features; EC2's defaults when unset.
    #[wire(schema = [NotEmpty])]
    pub cpu_options: Option<CpuOptions>,
    /// Tags for the instance, in addition to the cluster's. These take precedence.
    pub additional_tags: Option<BTreeMap<String, String>>,
    /// The name of the instance profile; none when unset.
    pub iam_instance_profile: Option<String>,
    /// Whether the instance gets a public address; the subnet decides when unset.
    #[wire(name = "publicIP")]
    pub public_ip: Option<bool>,
    /// A pool of your own to take the public address from. It needs `publicIP`.
    pub elastic_ip_pool: Option<ElasticIpPool>,
    /// Security groups in addition to the cluster's, each by `id` or by `filters`.
    pub additional_security_groups: Option<Vec<ResourceReference>>,
    /// The subnet, by `id` or by `filters`; one of the cluster's when unset.
    pub subnet: Option<ResourceReference>,
    /// The IDs of security groups to use in place of the cluster's, by role, such as `node`.
    pub security_group_overrides: Option<BTreeMap<String, String>>,
    /// The EC2 key pair for SSH; none when empty, and the cluster's when unset.
    pub ssh_key_name: Option<String>,
    /// The volume that the instance boots from; as the image has it when unset.
    pub root_volume: Option<Volume>,
    /// Additional volumes, each with a `deviceName`.
    pub non_root_volumes: Option<Vec<Volume>>,
    /// The IDs of existing network interfaces to attach, in place of a new one.
    #[wire(length = 0..=2)]
    pub network_interfaces: Option<Vec<String>>,
    /// The type of the primary network interface; `interface` when unset.
    pub network_interface_type: Option<NetworkInterfaceType>,
    /// Whether the primary network interface keeps its first IPv6 address for good.
    #[wire(name = "assignPrimaryIPv6")]
    pub assign_primary_ipv6: Option<Toggle>,
    /// Whether the user data is sent without gzip; false when unset.
    pub uncompressed_user_data: Option<bool>,
    /// How user data for cloud-init reaches the instance. It excludes `ignition`.
    pub cloud_init: Option<CloudInit>,
    /// How user data for Ignition reaches the instance. It excludes `cloudInit`.
    pub ignition: Option<Ignition>,
    /// Makes the instance a Spot instance, even when empty.
    pub spot_market_options: Option<SpotMarketOptions>,
    /// An existing placement group; none when unset.
    pub placement_group_name: Option<String>,
    /// The partition within `placementGroupName`; EC2 picks one when unset.
    #[wire(range = 1..=7)]
    pub placement_group_partition: Option<i64>,
    /// Who else may use the hardware; the VPC decides when unset.
    pub tenancy: Option<Tenancy>,
    /// How the instance's host name is made and resolved; the subnet decides when unset.
    pub private_dns_name: Option<PrivateDnsName>,
    /// The capacity reservation or capacity block to launch into.
    pub capacity_reservation_id: Option<String>,
    /// How the instance is paid for. When unset it is `Spot` with `spotMarketOptions`, and
    /// `OnDemand` without.
    pub market_type: Option<MarketType>,
    /// An existing dedicated host: `h-` and 17 hex digits. It excludes `dynamicHostAllocation`.
    #[wire(name = "hostID", schema = [DEDICATED_HOST_ID])]
    pub host_id: Option<String>,
    /// Whether the instance returns to the same dedicated host after a stop; `default` when unset.
    #[wire(schema = [DefaultText("default")])]
    pub host_affinity: Option<HostAffinity>,
    /// Allocates a dedicated host for this machine alone, even when empty. It excludes `hostID`.
    pub dynamic_host_allocation: Option<DynamicHostAllocation>,
    /// Whether the instance may or must use a capacity reservation; EC2 decides when unset.
    pub capacity_reservation_preference: Option<CapacityReservationPreference>,
    pub(crate) rest: Rest,
}

impl AwsMachineSpec {
    /// Returns whether the primary network interface is an Elastic Fabric Adapter.
    pub fn uses_efa(&self) -> bool {
        self.network_interface_type == Some(NetworkInterfaceType::Efa)
    }
}
