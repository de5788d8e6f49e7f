//! OpenShift's `machine.openshift.io` group.

pub mod v1;
pub mod v1alpha1;
pub mod v1beta1;
