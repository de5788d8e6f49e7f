//! The OpenStackServerGroup kind, which manages a Nova server group. Upstream has no such kind.

use crate::infrastructure::v1beta1::openstack::{
    OpenStackServerGroupSpec, OpenStackServerGroupStatus,
};
use crate::meta::v1::ObjectMeta;
use crate::resource::resource;
use crate::wire::{Rest, Wire};

/// Describes a group of servers that Nova keeps on the same host or on different hosts. A machine
/// joins the group with `serverGroupRef`.
///
/// # Examples
///
/// ```
/// use machine_api::prelude::*;
/// use machine_api::types::infrastructure::v1beta2::openstack::*;
///
/// let spec = OpenStackServerGroupSpec::recommended_for(MachineRole::ControlPlane);
/// let mut group = OpenStackServerGroup::default().with_spec(spec);
/// group.metadata.name = Some("control-plane".into());
/// assert!(manifest::to_yaml(&group)?.contains("policy: anti-affinity"));
///
/// // A machine in the same namespace joins the group by its name.
/// let member = OpenStackMachineSpec::default().with_server_group_ref("control-plane");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
