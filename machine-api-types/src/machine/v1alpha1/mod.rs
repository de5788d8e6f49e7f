//! `machine.openshift.io/v1alpha1`, which has a provider spec and no kind of its own.

pub mod openstack;
