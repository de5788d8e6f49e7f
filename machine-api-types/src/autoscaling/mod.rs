//! The `autoscaling.openshift.io` API group.
//!
//! A [`v1::ClusterAutoscaler`] turns autoscaling on for a cluster, and a
//! [`v1beta1::MachineAutoscaler`] lets it resize one MachineSet.

pub mod v1;
pub mod v1beta1;
