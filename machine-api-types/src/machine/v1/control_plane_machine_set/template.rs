//! The template from which a ControlPlaneMachineSet creates machines.

use std::collections::BTreeMap;

use super::failure_domains::FailureDomains;
use crate::machine::v1beta1::MachineSpec;
use crate::wire::{Rest, SchemaMarker, Wire, wire_enum};

/// Holds the template of a control plane's machines, under the name of their API.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [Rule(
    "has(self.machineType) == has(self.machines_v1beta1_machine_openshift_io)",
    "must have the template that machineType names",
)])]
#[non_exhaustive]
pub struct ControlPlaneTemplate {
    /// The API of the machines, which is also the name of the field that holds their template.
    #[wire(required)]
    pub machine_type: Option<MachineType>,
    /// The template of OpenShift's Machines.
    #[wire(name = "machines_v1beta1_machine_openshift_io")]
    pub openshift_machine: Option<OpenShiftMachineTemplate>,
    pub(crate) rest: Rest,
}

/// Also sets `machineType`.
impl From<OpenShiftMachineTemplate> for ControlPlaneTemplate {
    fn from(template: OpenShiftMachineTemplate) -> Self {
        Self::default()
            .with_machine_type(MachineType::OpenShiftMachine)
            .with_openshift_machine(template)
    }
}

wire_enum! {
    /// Names the API of a control plane's machines.
    closed enum MachineType {
        /// The Machine of `machine.openshift.io/v1beta1`.
        OpenShiftMachine = "machines_v1beta1_machine_openshift_io",
    }
}

/// Describes the Machines of a control plane.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct OpenShiftMachineTemplate {
    /// The places over which the machines are spread. When unset, they all run where the provider
    /// spec says.
    pub failure_domains: Option<FailureDomains>,
    /// Labels and annotations for each machine.
    #[wire(required)]
    pub metadata: Option<ControlPlaneMetadata>,
    /// The spec of each machine. Its provider spec may leave out what the failure domains fill in.
    #[wire(required, schema = [IncompleteProviderSpec])]
    pub spec: Option<MachineSpec>,
    pub(crate) rest: Rest,
}

/// Holds the metadata of a control plane's machines.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct ControlPlaneMetadata {
    /// Labels to put on each machine. They must name the cluster, and have `master` as the
    /// machine's role and as its type.
    #[wire(required, schema = CONTROL_PLANE_LABELS)]
    pub labels: Option<BTreeMap<String, String>>,
    /// Annotations to put on each machine.
    pub annotations: Option<BTreeMap<String, String>>,
    pub(crate) rest: Rest,
}

const CONTROL_PLANE_LABELS: [SchemaMarker; 3] = [
    SchemaMarker::Rule(
        "self[?'machine.openshift.io/cluster-api-machine-role'].orValue('') == 'master'",
        "must have machine.openshift.io/cluster-api-machine-role: master",
    ),
    SchemaMarker::Rule(
        "self[?'machine.openshift.io/cluster-api-machine-type'].orValue('') == 'master'",
        "must have machine.openshift.io/cluster-api-machine-type: master",
    ),
    SchemaMarker::Rule(
        "'machine.openshift.io/cluster-api-cluster' in self",
        "must have machine.openshift.io/cluster-api-cluster, with the cluster's ID",
    ),
];
