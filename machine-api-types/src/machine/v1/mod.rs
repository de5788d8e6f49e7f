//! `machine.openshift.io/v1`: the ControlPlaneMachineSet, and the newer provider specs.

pub mod nutanix;
pub mod powervs;
