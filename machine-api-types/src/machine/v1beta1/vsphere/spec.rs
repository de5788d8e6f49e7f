//! The provider spec of a machine on vSphere.

use super::disk::DataDisk;
use super::network::NetworkSpec;
use crate::core::v1::LocalObjectReference;
use crate::meta::v1::ObjectMeta;
use crate::wire::{Rest, Wire, wire_enum};

/// Describes how to clone a machine's VM from a template on vSphere.
///
/// ```
/// use machine_api::types::machine::v1beta1::Machine;
/// use machine_api::types::machine::v1beta1::vsphere::VSphereMachineProviderSpec;
///
/// let spec = VSphereMachineProviderSpec::default().with_template("rhcos").with_disk_gib(120);
/// let mut machine = Machine::default();
/// machine.set_platform_config(&spec)?;
///
/// let spec: VSphereMachineProviderSpec = machine.platform_config()?;
/// assert_eq!(spec.disk_gib, Some(120));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct VSphereMachineProviderSpec {
    /// The spec's API version: `machine.openshift.io/v1beta1`, or the older
    /// `vsphereprovider.openshift.io/v1beta1`.
    pub api_version: Option<String>,
    /// The spec's kind: `VSphereMachineProviderSpec`.
    pub kind: Option<String>,
    /// Has no effect. Go programs write it, mostly empty.
    pub metadata: Option<Box<ObjectMeta>>,
    /// The template to clone, by its name, its inventory path or its instance UUID. A machine
    /// needs one.
    pub template: Option<String>,
    /// The vCenter, and the place of the VM in its inventory. A machine needs one.
    pub workspace: Option<Workspace>,
    /// The VM's network adapters, which replace those of the template. A machine needs one.
    pub network: Option<NetworkSpec>,
    /// The number of virtual CPUs. When it is unset or 0, the VM has as many as the template.
    #[wire(name = "numCPUs")]
    pub num_cpus: Option<i32>,
    /// How many of the CPUs share a socket. When it is unset or 0, all of `numCPUs` do.
    pub num_cores_per_socket: Option<i32>,
    /// The memory in MiB. When it is unset or 0, the VM has as much as the template.
    #[wire(name = "memoryMiB")]
    pub memory_mib: Option<i64>,
    /// The size of the boot disk in GiB. A full clone needs it, and it cannot be less than the
    /// size of the template's disk. A linked clone ignores it.
    #[wire(name = "diskGiB")]
    pub disk_gib: Option<i32>,
    /// Further disks, which are created empty with the VM. When it is unset, there are none.
    #[wire(length = 0..=29)]
    pub data_disks: Option<Vec<DataDisk>>,
    /// How the template is cloned. When it is unset, the VM is a full clone.
    pub clone_mode: Option<CloneMode>,
    /// The name of the template's snapshot that a linked clone starts from. When it is unset, the
    /// current snapshot is used.
    pub snapshot: Option<String>,
    /// The vCenter tags to attach, each as `urn:vmomi:InventoryServiceTag:<UUID>:GLOBAL`. When it
    /// is unset, the VM gets only the cluster's tag.
    #[wire(name = "tagIDs", length = 0..=10)]
    pub tag_ids: Option<Vec<String>>,
    /// The Secret whose `userData` the VM boots with. When it is unset, it is `worker-user-data`.
    pub user_data_secret: Option<LocalObjectReference>,
    /// The Secret with the user name and password for the vCenter. When it is unset, it is
    /// `vsphere-cloud-credentials`.
    pub credentials_secret: Option<LocalObjectReference>,
    pub(crate) rest: Rest,
}

impl VSphereMachineProviderSpec {
    /// The spec's `apiVersion`.
    pub const API_VERSION: &str = "machine.openshift.io/v1beta1";
    /// The spec's `kind`.
    pub const KIND: &str = "VSphereMachineProviderSpec";
}

/// Says in which vCenter a VM is created, and where in its inventory.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct Workspace {
    /// The host name or IP address of the vCenter. A machine needs one.
    pub server: Option<String>,
    /// The datacenter. It can be unset only if the vCenter has just one.
    pub datacenter: Option<String>,
    /// The VM's folder, as a path that begins with `/<datacenter>/vm/`. When it is unset, the VM
    /// is at the top of the datacenter.
    pub folder: Option<String>,
    /// The datastore of the VM's disks. It can be unset only if the datacenter has just one.
    pub datastore: Option<String>,
    /// The resource pool that the VM runs in. It can be unset only if the datacenter has just one.
    #[wire(schema = [AlsoSpelt("resourcepool")])]
    pub resource_pool: Option<String>,
    /// The VM group to join, which keeps the VM on the hosts of one zone. It has at most 80 bytes,
    /// and needs the `VSphereHostVMGroupZonal` feature gate. When it is unset, the VM joins none.
    pub vm_group: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says how a VM is cloned from its template. The controller takes any other value for a full
    /// clone.
    open enum CloneMode {
        /// The VM gets a copy of the template's disk, which can be larger than the original.
        FullClone = "fullClone",
        /// The VM shares the disk of one of the template's snapshots, and so has its size. If there
        /// is no such snapshot, the VM is a full clone.
        LinkedClone = "linkedClone",
    }
}
