//! `cluster.x-k8s.io/v1beta2`: machines that name their infrastructure by reference.

mod machine;
mod machine_set;
mod status;
mod template;

pub use machine::{
    Bootstrap, ConditionPolarity, ContractReference, Machine, MachineDeletion, MachineSpec,
    MachineTaint, ReadinessGate, TaintPropagation,
};
pub use machine_set::{
    DeletionOrder, MachineNaming, MachineSet, MachineSetDeletion, MachineSetSpec,
};
pub use status::{
    Deprecated, MachineDeletionStatus, MachineInitialization, MachinePhase, MachineSetStatus,
    MachineSetV1Beta1Status, MachineStatus, MachineV1Beta1Status, NodeReference, NodeSwap,
    NodeSystemInfo, VersionCount,
};
pub use template::{Template, TemplateMetadata};
