//! `infrastructure.cluster.x-k8s.io/v1beta1`.

pub mod openstack;

#[doc(no_inline)]
pub use openstack::{OpenStackMachine, OpenStackMachineTemplate, OpenStackServerGroup};
