//! Tells the rules of a provider spec about the Machine or MachineSet that holds it.

use machine_api_support::text::non_empty;
use machine_api_types::internal::OtherSpec;
use machine_api_types::machine::v1beta1::labels;

use crate::Context;
use crate::metadata::Labels;

const CONTROL_PLANE_ROLE: &str = "master";

/// Holds what the rules of a spec need to know about its machine and its cluster.
#[derive(Clone, Copy)]
pub struct MachineContext<'a> {
    /// The Machine's name. The machines of a set have none yet.
    pub(crate) name: Option<&'a str>,
    /// The MachineSet's name, from which those of its machines are made.
    pub(crate) set_name: Option<&'a str>,
    /// The provider spec, if it is `Other` and has been decoded already.
    pub(crate) other_spec: Option<&'a OtherSpec>,
    /// The labels of the Machine, or of the MachineSet's template.
    pub(crate) labels: Option<&'a Labels>,
    /// What is known of the cluster.
    pub(crate) cluster: &'a Context,
    /// Whether the provider spec is validated on its own, outside any Machine or MachineSet.
    pub(crate) is_bare_spec: bool,
    /// Whether the spec is in a MachineSet with more than one replica.
    pub(crate) has_several_replicas: bool,
}

impl<'a> MachineContext<'a> {
    /// Returns whether the machine's role or type label puts it in the control plane.
    pub(crate) fn is_control_plane(self) -> bool {
        self.label(labels::ROLE) == Some(CONTROL_PLANE_ROLE)
            || self.label(labels::TYPE) == Some(CONTROL_PLANE_ROLE)
    }

    /// Returns the cluster ID in the machine's label, or else the one in the context.
    pub(crate) fn cluster_id(self) -> Option<&'a str> {
        self.label(labels::CLUSTER_ID).or_else(|| non_empty(&self.cluster.cluster_id))
    }

    /// Returns the value of one of the machine's labels.
    pub(crate) fn label(self, key: &str) -> Option<&'a str> {
        self.labels?.get(key).map(String::as_str)
    }
}
