//! The OpenStackServerGroup kind, which manages a Nova server group. Upstream has no such kind.

use crate::infrastructure::v1beta1::openstack::{
    OpenStackServerGroupSpec, OpenStackServerGroupStatus,
};
use crate::meta::v1::ObjectMeta;
use crate::resource::resource;
use crate::wire::{Rest, Wire};

/// Describes a group of servers that Nova keeps on the same host or on different hosts. A machine
/// joins the group with `serverGroupRef`.
// The example has its own file, since the doc comment above becomes the schema's description.
#[doc = include_str!("server_group_example.md")]
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(root)]
#[non_exhaustive]
pub struct OpenStackServerGroup {
    /// The name, labels and other standard metadata.
    pub metadata: ObjectMeta,
    /// The desired state of the group.
    #[wire(required)]
    pub spec: Option<OpenStackServerGroupSpec>,
    /// The state that the controller last observed.
    pub status: Option<OpenStackServerGroupStatus>,
    pub(crate) rest: Rest,
}

resource!(
    OpenStackServerGroup,
    "infrastructure.cluster.x-k8s.io",
    "v1beta2",
    "openstackservergroups"
);
