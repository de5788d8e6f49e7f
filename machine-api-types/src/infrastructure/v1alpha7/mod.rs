//! `infrastructure.cluster.x-k8s.io/v1alpha7`, which upstream no longer serves.

pub mod openstack;

#[doc(no_inline)]
pub use openstack::{OpenStackMachine, OpenStackMachineTemplate};
