//! The two objects that stand for one of OpenShift's, and the key that links them.

use std::fmt;

use k8s_openapi::Resource;
use machine_api_support::text::{non_empty, quote};

use crate::cluster::v1beta2::ContractReference;
use crate::infrastructure::v1beta2::{
    AwsMachine, AwsMachineTemplate, OpenStackMachine, OpenStackMachineTemplate,
};
use crate::{Object, Platform};

/// The kinds that a Machine can refer to.
const MACHINE_KINDS: [(&str, Platform); 2] =
    [(AwsMachine::KIND, Platform::Aws), (OpenStackMachine::KIND, Platform::OpenStack)];

/// The kinds that a MachineSet can refer to.
const TEMPLATE_KINDS: [(&str, Platform); 2] = [
    (AwsMachineTemplate::KIND, Platform::Aws),
    (OpenStackMachineTemplate::KIND, Platform::OpenStack),
];

/// Holds the two objects that Cluster API has for one Machine or MachineSet of OpenShift.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pair {
    /// Cluster API's own Machine or MachineSet.
    pub owner: Object,
    /// What that refers to: an AWSMachine or OpenStackMachine, or a template of one.
    pub infrastructure: Object,
}

/// Names an infrastructure machine or template. Both halves of a [`Pair`] have the same key, so you
/// can look one up by the other.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PairKey {
    kind: &'static str,
    pub(super) platform: Platform,
    namespace: Option<String>,
    name: String,
}

impl PairKey {
    /// Returns the key of what a Cluster API Machine or MachineSet refers to.
    ///
    /// Returns `None` for any other object, and for one on another platform than AWS or OpenStack.
    pub fn of_owner(owner: &Object) -> Option<Self> {
        let (spec, kinds) = match owner {
            Object::ClusterApiMachineV1Beta2(machine) => (machine.spec.as_ref()?, MACHINE_KINDS),
            Object::ClusterApiMachineSetV1Beta2(set) => (set.machine_spec()?, TEMPLATE_KINDS),
            _ => return None,
        };
        let ContractReference { api_group, kind, name, rest: _ } =
            spec.infrastructure_ref.as_ref()?;
        if non_empty(api_group).is_some_and(|group| group != AwsMachine::GROUP) {
            return None;
        }
        Self::new(&kinds, kind.as_deref()?, &owner.metadata().namespace, name)
    }

    /// Returns the key of an infrastructure machine or template, or `None` for any other object.
    pub fn of_infrastructure(object: &Object) -> Option<Self> {
        let (kinds, metadata) = ([MACHINE_KINDS, TEMPLATE_KINDS].concat(), object.metadata());
        Self::new(&kinds, object.kind(), &metadata.namespace, &metadata.name)
    }

    /// Returns the object's `kind`.
    pub fn kind(&self) -> &'static str {
        self.kind
    }

    /// Returns the object's namespace, if it states one.
    pub fn namespace(&self) -> Option<&str> {
        self.namespace.as_deref()
    }

    /// Returns the object's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    fn new(
        kinds: &[(&'static str, Platform)],
        kind: &str,
        namespace: &Option<String>,
        name: &Option<String>,
    ) -> Option<Self> {
        let &(kind, platform) = kinds.iter().find(|(known, _)| *known == kind)?;
        let namespace = non_empty(namespace).map(str::to_owned);
        Some(Self { kind, platform, namespace, name: non_empty(name)?.to_owned() })
    }
}

/// Shows the kind and the name, and the namespace if there is one.
impl fmt::Display for PairKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, quote(&self.name))?;
        match &self.namespace {
            Some(namespace) => write!(f, " of the namespace {}", quote(namespace)),
            None => Ok(()),
        }
    }
}
