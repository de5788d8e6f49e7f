//! The provider spec of a machine on Azure.

use std::collections::BTreeMap;

use super::diagnostics::Diagnostics;
use super::disk::{DataDisk, OsDisk};
use super::image::Image;
use super::security::{FeatureState, SecurityProfile};
use crate::core::v1::SecretReference;
use crate::meta::v1::ObjectMeta;
use crate::scalar::Quantity;
use crate::wire::{Rest, Wire};

/// Describes how to create a machine's virtual machine (VM) on Azure.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct AzureMachineProviderSpec {
    /// The spec's API version: `machine.openshift.io/v1beta1`, or the older
    /// `azureproviderconfig.openshift.io/v1beta1`.
    pub api_version: Option<String>,
    /// The spec's kind: `AzureMachineProviderSpec`.
    pub kind: Option<String>,
    /// Has no effect. Go programs write it, mostly empty.
    pub metadata: Option<Box<ObjectMeta>>,
    /// The Secret whose `userData` the VM boots with; `worker-user-data` when unset. It is read
    /// from the machine's namespace, whatever `namespace` says.
    pub user_data_secret: Option<SecretReference>,
    /// The Secret that the controller logs in with; `azure-cloud-credentials` in
    /// `openshift-machine-api` when unset.
    pub credentials_secret: Option<SecretReference>,
    /// The region, such as `centralus`; that of the credentials when unset.
    pub location: Option<String>,
    /// The VM's size, such as `Standard_D4s_v3`. When unset, it is a size with four CPUs of the
    /// control plane's architecture.
    pub vm_size: Option<String>,
    /// The image to boot. When unset, it is OpenShift's marketplace image or, with a
    /// `securityProfile`, the image in the cluster's gallery.
    pub image: Option<Image>,
    /// The disk that the VM boots from. Its size must be given.
    pub os_disk: Option<OsDisk>,
    /// Further disks, which are attached empty; none when unset.
    pub data_disks: Option<Vec<DataDisk>>,
    /// A line of `authorized_keys`, encoded as base64. When unset, a Linux VM gets a key that
    /// nobody keeps.
    pub ssh_public_key: Option<String>,
    /// Whether the VM gets a public IP address; it gets none when unset.
    #[wire(name = "publicIP")]
    pub public_ip: Option<bool>,
    /// Tags for the machine's resources, beside those in the cluster's Infrastructure.
    pub tags: Option<BTreeMap<String, String>>,
    /// The name of the network security group of the VM's interface; none when unset.
    pub security_group: Option<String>,
    /// The names of the application security groups of the VM's interface; none when unset.
    pub application_security_groups: Option<Vec<String>>,
    /// The subnet's name. If `vnet` is unset too, it is `<cluster ID>-worker-subnet`.
    pub subnet: Option<String>,
    /// The name of a public load balancer whose backends the VM joins; none when unset.
    pub public_load_balancer: Option<String>,
    /// The name of an internal load balancer whose backends the VM joins; none when unset.
    pub internal_load_balancer: Option<String>,
    /// The index of the inbound NAT rule of `publicLoadBalancer` that leads to the VM; none when
    /// unset.
    pub nat_rule: Option<i64>,
    /// The VM's user-assigned identity, by its name in `resourceGroup` or its whole ID; none when
    /// unset.
    pub managed_identity: Option<String>,
    /// The virtual network's name. If `subnet` is unset too, it is `<cluster ID>-vnet`.
    pub vnet: Option<String>,
    /// The availability zone, such as `"1"`. When unset, the VM is in no particular zone.
    pub zone: Option<String>,
    /// The resource group of the virtual network; the cluster's when unset.
    pub network_resource_group: Option<String>,
    /// The resource group of the VM; the cluster's when unset.
    pub resource_group: Option<String>,
    /// Makes the VM a Spot VM, even if it is empty.
    #[wire(name = "spotVMOptions")]
    pub spot_vm_options: Option<SpotVmOptions>,
    /// Turns on encryption at the host, Trusted Launch or confidential computing; all are off when
    /// unset.
    pub security_profile: Option<SecurityProfile>,
    /// Whether Ultra disks can be attached, as data disks or as persistent volumes. When unset,
    /// they can if one of `dataDisks` is an Ultra disk.
    #[wire(name = "ultraSSDCapability", one_of = ["Enabled", "Disabled"])]
    pub ultra_ssd_capability: Option<FeatureState>,
    /// Whether the interface uses accelerated networking, which not every size has; off when unset.
    pub accelerated_networking: Option<bool>,
    /// The name of an existing availability set. When unset, the provider creates one for each
    /// MachineSet whose region has no zones.
    pub availability_set: Option<String>,
    /// What Azure records of the VM for troubleshooting; nothing when unset.
    pub diagnostics: Option<Diagnostics>,
    /// The whole resource ID of the capacity reservation group to draw on; none when unset.
    #[wire(name = "capacityReservationGroupID")]
    pub capacity_reservation_group_id: Option<String>,
    pub(crate) rest: Rest,
}

impl AzureMachineProviderSpec {
    /// The spec's `apiVersion`.
    pub const API_VERSION: &str = "machine.openshift.io/v1beta1";
    /// The spec's `kind`.
    pub const KIND: &str = "AzureMachineProviderSpec";
}

/// Describes the terms of a Spot VM, which Azure may delete at any time.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct SpotVmOptions {
    /// The most to pay, in US dollars an hour. When unset or -1, it is the regular price.
    pub max_price: Option<Quantity>,
    pub(crate) rest: Rest,
}
