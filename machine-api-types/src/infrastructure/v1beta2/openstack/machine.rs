//! The OpenStackMachine and OpenStackMachineTemplate kinds, and the spec that they share.

use super::port::Port;
use super::status::{OpenStackMachineStatus, OpenStackMachineTemplateStatus};
use crate::core::v1::TypedLocalObjectReference;
use crate::infrastructure::v1beta1::openstack::{
    AdditionalBlockDevice, IdOrFilter, IdentityReference, Image, NameFilter, NeutronFilter,
    ResourceReference, RootVolume, SchedulerHint, ServerMetadata, TemplateSpec,
};
use crate::meta::v1::ObjectMeta;
use crate::resource::{replica, resource};
use crate::wire::{Rest, Wire};

/// Describes the OpenStack server behind one Cluster API Machine.
///
/// # Examples
///
/// ```
/// use machine_api::prelude::*;
/// use machine_api::types::infrastructure::v1beta2::openstack::*;
///
/// // An SR-IOV port with a trusted virtual function.
/// let port = Port::default()
///     .with_network(IdOrFilter::by_filter("radio"))
///     .with_vnic_type(VnicType::Direct)
///     .with_profile(BindingProfile::default().with_trusted_vf(true));
/// let spec = OpenStackMachineSpec::default()
///     .with_flavor(IdOrFilter::by_filter("nfv.large"))
///     .with_image(Image::default().with_filter("node-1.33"))
///     .with_ports([port]);
/// let machine = OpenStackMachine::default().with_spec(spec);
///
/// assert!(manifest::to_yaml(&machine)?.contains("trustedVF: true"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(root)]
#[non_exhaustive]
pub struct OpenStackMachine {
    /// The name, labels and other standard metadata.
    pub metadata: ObjectMeta,
    /// The desired state of the server.
    pub spec: Option<OpenStackMachineSpec>,
    /// The state that the controller last observed.
    pub status: Option<OpenStackMachineStatus>,
    pub(crate) rest: Rest,
}

resource!(OpenStackMachine, "infrastructure.cluster.x-k8s.io", "v1beta2", "openstackmachines");

/// Holds the template from which a control plane or a MachineDeployment creates OpenStackMachines.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(root)]
#[non_exhaustive]
pub struct OpenStackMachineTemplate {
    /// The name, labels and other standard metadata.
    pub metadata: ObjectMeta,
    /// The template for each machine.
    pub spec: Option<TemplateSpec<OpenStackMachineSpec>>,
    /// The capacity of a machine from this template, for an autoscaler.
    pub status: Option<OpenStackMachineTemplateStatus>,
    pub(crate) rest: Rest,
}

resource!(
    OpenStackMachineTemplate,
    "infrastructure.cluster.x-k8s.io",
    "v1beta2",
    "openstackmachinetemplates"
);

replica!(OpenStackMachineTemplate, OpenStackMachine);

/// Describes the desired state of a server. Only `providerID`, `identityRef` and the ports'
/// `allowedAddressPairs` can change.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct OpenStackMachineSpec {
    /// The server's identity, equal to its node's `providerID`. The controller sets it.
    #[wire(name = "providerID")]
    pub provider_id: Option<String>,
    /// The credentials to use; the cluster's when unset.
    pub identity_ref: Option<IdentityReference>,
    /// The flavor.
    #[wire(required)]
    pub flavor: Option<IdOrFilter<NameFilter>>,
    /// The image to boot.
    #[wire(required)]
    pub image: Option<Image>,
    /// The server's network interfaces, in order; one on the cluster's network when there are none.
    pub ports: Option<Vec<Port>>,
    /// A pool to claim a floating IP from; none when unset.
    #[wire(name = "floatingIPPoolRef")]
    pub floating_ip_pool_ref: Option<TypedLocalObjectReference>,
    /// The security groups of each port that has port security. A port's own are added to these.
    pub security_groups: Option<Vec<IdOrFilter<NeutronFilter>>>,
    /// The Nova key pair for SSH; none when unset.
    pub ssh_key_name: Option<String>,
    /// Whether each port is the parent of a trunk, unless the port sets its own `trunk`; false when
    /// unset.
    pub trunk: Option<bool>,
    /// Tags for the server and its ports: at most 50, each of up to 60 characters without `/` or
    /// `,`.
    #[wire(schema = [Set])]
    pub tags: Option<Vec<String>>,
    /// Whether metadata and user data are also provided on a config drive; false when unset.
    pub config_drive: Option<bool>,
    /// A volume to boot from; the flavor's own disk when unset.
    pub root_volume: Option<RootVolume>,
    /// Additional disks. Each must have a unique name.
    #[wire(schema = [KeyedBy("name")])]
    pub additional_block_devices: Option<Vec<AdditionalBlockDevice>>,
    /// Metadata for the server, in which each entry has a unique key.
    #[wire(schema = [KeyedBy("key")])]
    pub server_metadata: Option<Vec<ServerMetadata>>,
    /// An existing server group to join. It takes precedence over `serverGroupRef`.
    pub server_group: Option<IdOrFilter<NameFilter>>,
    /// An OpenStackServerGroup in the machine's namespace to join.
    pub server_group_ref: Option<ResourceReference>,
    /// Hints for Nova's scheduler, each with a unique name.
    #[wire(schema = [KeyedBy("name")])]
    pub scheduler_hint_additional_properties: Option<Vec<SchedulerHint>>,
    pub(crate) rest: Rest,
}
