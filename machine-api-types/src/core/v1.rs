//! Core `v1` types. Unlike k8s-openapi's, those defined here keep unknown fields.

#[doc(no_inline)]
pub use k8s_openapi::apimachinery::pkg::api::resource::Quantity;

use crate::meta::v1::Time;
use crate::wire::{Rest, Wire, wire_enum};

/// Keeps pods off a node unless they tolerate it.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct Taint {
    /// The taint's key, which a toleration matches.
    #[wire(required)]
    pub key: Option<String>,
    /// The value that a toleration may match too.
    pub value: Option<String>,
    /// What happens to a pod without a toleration.
    #[wire(required)]
    pub effect: Option<TaintEffect>,
    /// When the taint was put on the node.
    pub time_added: Option<Time>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says what a taint does to a pod that does not tolerate it.
    open enum TaintEffect {
        /// The pod is not scheduled there.
        NoSchedule = "NoSchedule",
        /// The pod is scheduled there only if nothing else fits.
        PreferNoSchedule = "PreferNoSchedule",
        /// The pod is not scheduled there, and is evicted if it already runs there.
        NoExecute = "NoExecute",
    }
}

/// Holds one address at which a machine can be reached.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct NodeAddress {
    /// What kind of address this is.
    #[wire(required)]
    pub type_: Option<NodeAddressType>,
    /// The IP address or name.
    #[wire(required)]
    pub address: Option<String>,
    pub(crate) rest: Rest,
}

impl NodeAddress {
    /// Returns an address of the given type.
    pub fn new(type_: NodeAddressType, address: impl Into<String>) -> Self {
        Self::default().with_type(type_).with_address(address)
    }
}

wire_enum! {
    /// Describes the kinds of address that a machine has.
    open enum NodeAddressType {
        /// The name that the machine calls itself.
        Hostname = "Hostname",
        /// An IP address for use within the cluster's network.
        InternalIp = "InternalIP",
        /// An IP address for use from outside.
        ExternalIp = "ExternalIP",
        /// A name that resolves within the cluster's network.
        InternalDns = "InternalDNS",
        /// A name that resolves from outside.
        ExternalDns = "ExternalDNS",
    }
}

/// Points to any object in the cluster.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [Atomic])]
#[non_exhaustive]
pub struct ObjectReference {
    /// The object's `apiVersion`.
    pub api_version: Option<String>,
    /// The object's `kind`.
    pub kind: Option<String>,
    /// The object's namespace; unset for one that has none.
    pub namespace: Option<String>,
    /// The object's name.
    pub name: Option<String>,
    /// The object's UID, which tells it from an earlier one of the same name.
    pub uid: Option<String>,
    /// The version of the object that is meant.
    pub resource_version: Option<String>,
    /// The part of the object that is meant; all of it when unset.
    pub field_path: Option<String>,
    pub(crate) rest: Rest,
}

/// Points from a provider spec to an object in the machine's own namespace.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct LocalObjectReference {
    /// The object's name.
    pub name: Option<String>,
    pub(crate) rest: Rest,
}

impl From<&str> for LocalObjectReference {
    fn from(name: &str) -> Self {
        Self::default().with_name(name)
    }
}

/// Points from a provider spec to a Secret.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct SecretReference {
    /// The Secret's name.
    pub name: Option<String>,
    /// The Secret's namespace; the machine's when unset.
    pub namespace: Option<String>,
    pub(crate) rest: Rest,
}

/// Points to an object of any kind in the same namespace.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [Atomic])]
#[non_exhaustive]
pub struct TypedLocalObjectReference {
    /// The object's API group; the core group when unset.
    pub api_group: Option<String>,
    /// The object's `kind`.
    #[wire(required)]
    pub kind: Option<String>,
    /// The object's name.
    #[wire(required)]
    pub name: Option<String>,
    pub(crate) rest: Rest,
}
