//! `infrastructure.cluster.x-k8s.io/v1beta1`, the version before the hub, `v1beta2`.

pub mod openstack;

#[doc(no_inline)]
pub use openstack::{OpenStackMachine, OpenStackMachineTemplate, OpenStackServerGroup};
