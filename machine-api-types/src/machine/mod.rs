//! OpenShift's `machine.openshift.io` group.

pub mod v1beta1;
