//! The machine, its template and their spec.

use std::collections::BTreeMap;

use super::{Network, OpenStackMachineStatus, Port, SecurityGroup, TemplateSpec};
use crate::meta::v1::ObjectMeta;
use crate::resource::{replica, resource};
use crate::wire::{Rest, Wire};

/// The OpenStack server behind one Cluster API Machine.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(root)]
#[non_exhaustive]
pub struct OpenStackMachine {
    /// The name, labels and other standard metadata.
    pub metadata: ObjectMeta,
    /// What the server should be.
    pub spec: Option<OpenStackMachineSpec>,
    /// What the controller last saw.
    pub status: Option<OpenStackMachineStatus>,
    pub(crate) rest: Rest,
}

resource!(OpenStackMachine, "infrastructure.cluster.x-k8s.io", "v1alpha6", "openstackmachines");

/// What a control plane or a MachineDeployment makes its OpenStackMachines from.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(root)]
#[non_exhaustive]
pub struct OpenStackMachineTemplate {
    /// The name, labels and other standard metadata.
    pub metadata: ObjectMeta,
    /// The template.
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

/// What a server should be. It cannot change, except that each of the two IDs is set once.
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
    /// The entry of that `clouds.yaml` to use.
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
    /// The groups of each port that names none of its own.
    pub security_groups: Option<Vec<SecurityGroup>>,
    /// The Nova key pair for SSH; none when unset.
    pub ssh_key_name: Option<String>,
    /// Whether each port that does not say otherwise is the parent of a trunk; false when unset.
    pub trunk: Option<bool>,
    /// Tags for the server and its ports: at most 50, each of up to 60 characters without `/` or
    /// `,`.
    #[wire(schema = [Set])]
    pub tags: Option<Vec<String>>,
    /// Whether metadata and user data also come on a drive; false when unset.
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
    /// `Secret`, which is the default in a machine but not in a template.
    #[wire(required, schema = [DefaultedByWebhook])]
    pub kind: Option<String>,
    /// The Secret's name.
    #[wire(required)]
    pub name: Option<String>,
    pub(crate) rest: Rest,
}

impl IdentityReference {
    /// The one `kind` that there is.
    pub const KIND: &str = "Secret";
}

/// A Cinder volume to boot from, made from the image.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct RootVolume {
    /// Its size in GiB. When that is 0 or unset, there is no volume.
    pub disk_size: Option<i32>,
    /// Its type; Cinder's default when unset.
    pub volume_type: Option<String>,
    /// Its zone in Cinder; the one named like the machine's when unset.
    pub availability_zone: Option<String>,
    pub(crate) rest: Rest,
}
