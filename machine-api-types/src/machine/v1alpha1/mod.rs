//! `machine.openshift.io/v1alpha1`, which has two provider specs and no kind of its own.

pub mod openstack;
pub mod powervs;
