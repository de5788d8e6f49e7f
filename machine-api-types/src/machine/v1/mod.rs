//! `machine.openshift.io/v1`: the ControlPlaneMachineSet, and the newer provider specs.

pub mod control_plane_machine_set;
pub mod nutanix;
pub mod powervs;

#[doc(no_inline)]
pub use control_plane_machine_set::ControlPlaneMachineSet;
