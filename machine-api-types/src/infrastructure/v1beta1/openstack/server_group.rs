//! The OpenStackServerGroup kind, which manages a Nova server group. Upstream has no such kind.

use super::reference::IdentityReference;
use crate::meta::v1::{Condition, ObjectMeta};
use crate::resource::resource;
use crate::wire::{Rest, Wire, wire_enum};

/// Describes a group of servers that Nova keeps on the same host or on different hosts. A machine
/// joins the group with `serverGroupRef`.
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
    "v1beta1",
    "openstackservergroups"
);

/// Describes the desired state of a server group. Nova cannot change a group, so only `identityRef`
/// can change.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [
    Rule(
        "self.policy == 'anti-affinity' || !self.?rules.maxServerPerHost.hasValue()",
        "rules.maxServerPerHost needs the policy anti-affinity",
    ),
    Rule(
        "self.?rules.maxServerPerHost.orValue(0) == oldSelf.?rules.maxServerPerHost.orValue(0)",
        "rules cannot change",
    ),
])]
#[non_exhaustive]
pub struct OpenStackServerGroupSpec {
    /// Where members may run. When no host fits, only a soft policy still boots the server.
    #[wire(required, schema = [IMMUTABLE_ONCE_SET])]
    pub policy: Option<ServerGroupPolicy>,
    /// Details of the policy.
    pub rules: Option<ServerGroupRules>,
    /// The credentials to use; the controller's own when unset. They must be for the members'
    /// project.
    pub identity_ref: Option<IdentityReference>,
    pub(crate) rest: Rest,
}

impl OpenStackServerGroupSpec {
    /// Returns a spec with the policy that suits a role.
    ///
    /// A control plane must survive the loss of a host, so it gets `anti-affinity`. It is better
    /// for workers to share a host than not to boot, so they get `soft-anti-affinity`.
    pub fn recommended_for(role: MachineRole) -> Self {
        Self::default().with_policy(match role {
            MachineRole::ControlPlane => ServerGroupPolicy::AntiAffinity,
            MachineRole::Worker => ServerGroupPolicy::SoftAntiAffinity,
        })
    }
}

/// Says what the machines of a group do in their cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MachineRole {
    /// The machines run the API server and etcd.
    ControlPlane,
    /// The machines run workloads.
    Worker,
}

wire_enum! {
    /// Says where the members of a group may run.
    closed enum ServerGroupPolicy {
        /// All members run on one host.
        Affinity = "affinity",
        /// Each member runs on a different host.
        AntiAffinity = "anti-affinity",
        /// Members run on one host, as long as it has room.
        SoftAffinity = "soft-affinity",
        /// Members run on different hosts, as long as there are enough.
        SoftAntiAffinity = "soft-anti-affinity",
    }
}

/// Holds details of a group's policy.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ServerGroupRules {
    /// The most members on one host; one when unset. Needs the `anti-affinity` policy.
    #[wire(range = 1..=i32::MAX as i64)]
    pub max_server_per_host: Option<i32>,
    pub(crate) rest: Rest,
}

/// Holds the last observed state of a server group.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct OpenStackServerGroupStatus {
    /// The group's ID in Nova.
    pub id: Option<String>,
    /// Whether machines can join the group.
    pub ready: Option<bool>,
    /// The group's conditions.
    #[wire(schema = [KeyedBy("type")])]
    pub conditions: Option<Vec<Condition>>,
    pub(crate) rest: Rest,
}
