//! Server groups as objects of their own. Upstream has no such kind.

use super::{OpenStackServerGroupSpec, OpenStackServerGroupStatus};
use crate::meta::v1::ObjectMeta;
use crate::resource::resource;
use crate::wire::{Rest, Wire};

/// Servers that Nova keeps together or apart. Machines join it by `serverGroupRef`.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(root)]
#[non_exhaustive]
pub struct OpenStackServerGroup {
    /// The name, labels and other standard metadata.
    pub metadata: ObjectMeta,
    /// What the group should be.
    #[wire(required)]
    pub spec: Option<OpenStackServerGroupSpec>,
    /// What the controller last saw.
    pub status: Option<OpenStackServerGroupStatus>,
    pub(crate) rest: Rest,
}

resource!(
    OpenStackServerGroup,
    "infrastructure.cluster.x-k8s.io",
    "v1beta2",
    "openstackservergroups"
);
