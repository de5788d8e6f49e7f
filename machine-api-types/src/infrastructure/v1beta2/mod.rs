//! `infrastructure.cluster.x-k8s.io/v1beta2`, the hub: validation and providers convert every other
//! version to this one.

pub mod aws;
pub mod openstack;

#[doc(no_inline)]
pub use aws::{AwsMachine, AwsMachineTemplate};
#[doc(no_inline)]
pub use openstack::{OpenStackMachine, OpenStackMachineTemplate, OpenStackServerGroup};
