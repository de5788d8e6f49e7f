//! Server groups as objects of their own. Upstream has no such kind.

use super::IdentityReference;
use crate::meta::v1::{Condition, ObjectMeta};
use crate::resource::resource;
use crate::wire::{Rest, Wire, wire_enum};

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
    "v1beta1",
    "openstackservergroups"
);

/// What a server group should be. Nova cannot change a group, so only `identityRef` can change.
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
    #[wire(required, schema = [UNCHANGING])]
    pub policy: Option<ServerGroupPolicy>,
    /// Details of the policy.
    pub rules: Option<ServerGroupRules>,
    /// The credentials to use; the controller's own when unset. They must be for the members'
    /// project.
    pub identity_ref: Option<IdentityReference>,
    pub(crate) rest: Rest,
}

impl OpenStackServerGroupSpec {
    /// The policy that suits a role: a control plane must survive the loss of a host, and workers
    /// are better crowded than missing.
    pub fn recommended_for(role: MachineRole) -> Self {
        Self::default().with_policy(match role {
            MachineRole::ControlPlane => ServerGroupPolicy::AntiAffinity,
            MachineRole::Worker => ServerGroupPolicy::SoftAntiAffinity,
        })
    }
}

/// What the machines of a group do in their cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MachineRole {
    /// They run the API server and etcd.
    ControlPlane,
    /// They run workloads.
    Worker,
}

wire_enum! {
    /// Where the members of a group may run.
    closed enum ServerGroupPolicy {
        /// All on one host.
        Affinity = "affinity",
        /// Each on another host.
        AntiAffinity = "anti-affinity",
        /// On one host, as far as it has room.
        SoftAffinity = "soft-affinity",
        /// On different hosts, as far as there are any.
        SoftAntiAffinity = "soft-anti-affinity",
    }
}

/// Details of a group's policy.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ServerGroupRules {
    /// The most members on one host; one when unset. Needs the `anti-affinity` policy.
    #[wire(range = 1..=i32::MAX as i64)]
    pub max_server_per_host: Option<i32>,
    pub(crate) rest: Rest,
}

/// What the controller last saw of a server group.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct OpenStackServerGroupStatus {
    /// The group's ID in Nova.
    pub id: Option<String>,
    /// Whether machines can join it.
    pub ready: Option<bool>,
    /// Aspects of the group's state.
    #[wire(schema = [KeyedBy("type")])]
    pub conditions: Option<Vec<Condition>>,
    pub(crate) rest: Rest,
}
