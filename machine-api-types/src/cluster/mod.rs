//! `cluster.x-k8s.io`: Cluster API's own Machine and MachineSet.
//!
//! OpenShift's kinds of the same names are in [`machine`](crate::machine).

pub mod v1beta2;
