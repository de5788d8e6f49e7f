//! The OpenStackMachine and OpenStackMachineTemplate kinds, and the spec that they share.

use std::collections::BTreeMap;

use super::filter::SecurityGroup;
use super::port::{Network, Port};
use super::status::OpenStackMachineStatus;
use super::template::TemplateSpec;
use crate::meta::v1::ObjectMeta;
use crate::resource::{replica, resource};
use crate::wire::{Rest, Wire};

/// Describes the OpenStack server behind one Cluster API Machine.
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

resource!(OpenStackMachine, "infrastructure.cluster.x-k8s.io", "v1alpha6", "openstackmachines");

/// Holds the template from which a control plane or a MachineDeployment creates OpenStackMachines.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(root)]
#[non_exhaustive]
pub struct OpenStackMachineTemplate {
    /// The name, labels and other standard metadata.
    pub metadata: ObjectMeta,
    /// The template for each machine.
    pub spec: Option<TemplateSpec<OpenStackMachineSpec>>,
    pub(crate) rest: Rest,
}

resource!(
    OpenStackMachineTemplate,
    "infrastructure.cluster.x-k8s.io",
    "v1alpha6",
    "openstackmachinetemplates"
);

replica!(OpenStackMachineTemplate, OpenStackMachine);

/// Describes the desired state of a server. It cannot change, except that `providerID` and
/// `instanceID` are each set once.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct OpenStackMachineSpec {
    /// The server's identity, equal to its node's `providerID`. The controller sets it.
    #[wire(name = "providerID")]
    pub provider_id: Option<String>,
    /// The server's ID in Nova. The controller sets it.
    #[wire(name = "instanceID")]
    pub instance_id: Option<String>,
    /// The Secret with a `clouds.yaml`; the cluster's when unset.
    pub identity_ref: Option<IdentityReference>,
    /// The entry of the Secret's `clouds.yaml` to use.
    pub cloud_name: Option<String>,
    /// The name of the flavor.
    #[wire(required)]
    pub flavor: Option<String>,
    /// The name of the image to boot.
    pub image: Option<String>,
    /// The ID of the image to boot. It takes precedence over `image`.
    #[wire(name = "imageUUID")]
    pub image_uuid: Option<String>,
    /// Networks to attach, ahead of `ports`.
    pub networks: Option<Vec<Network>>,
    /// The ID of the subnet whose address the machine is reached at.
    pub subnet: Option<String>,
    /// The server's network interfaces, in order; one on the cluster's network when there are none.
    pub ports: Option<Vec<Port>>,
    /// A floating IP for the server. Only a bastion gets it.
    #[wire(name = "floatingIP")]
    pub floating_ip: Option<String>,
    /// The security groups of each port that names none of its own.
    pub security_groups: Option<Vec<SecurityGroup>>,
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
    /// Metadata for the server. Keys and values have up to 255 characters.
    pub server_metadata: Option<BTreeMap<String, String>>,
    /// The ID of a server group to join; none when unset.
    #[wire(name = "serverGroupID")]
    pub server_group_id: Option<String>,
    pub(crate) rest: Rest,
}

/// Points to credentials in the machine's namespace.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct IdentityReference {
    /// The kind of the object: `Secret`, which is the default in a machine but not in a template.
    #[wire(required, schema = [DefaultedByWebhook])]
    pub kind: Option<String>,
    /// The Secret's name.
    #[wire(required)]
    pub name: Option<String>,
    pub(crate) rest: Rest,
}

impl IdentityReference {
    /// The only `kind` that is supported.
    pub const KIND: &str = "Secret";
}

/// Describes a Cinder volume to boot from, made from the image.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct RootVolume {
    /// The volume's size in GiB. When that is 0 or unset, there is no volume.
    pub disk_size: Option<i32>,
    /// The volume's type; Cinder's default when unset.
    pub volume_type: Option<String>,
    /// The volume's zone in Cinder; when unset, the zone with the same name as the machine's.
    pub availability_zone: Option<String>,
    pub(crate) rest: Rest,
}
