//! The `operator.openshift.io` API group.

pub mod v1;
