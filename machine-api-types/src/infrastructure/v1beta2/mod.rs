//! `infrastructure.cluster.x-k8s.io/v1beta2`, the hub that providers work from.

pub mod openstack;

#[doc(no_inline)]
pub use openstack::{OpenStackMachine, OpenStackMachineTemplate, OpenStackServerGroup};
