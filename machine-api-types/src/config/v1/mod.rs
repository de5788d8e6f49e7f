//! `config.openshift.io/v1`: the Infrastructure kind, which states a cluster's platform and
//! topology.

pub mod azure;
pub mod gcp;
pub mod nutanix;
pub mod ovirt;
pub mod powervs;
pub mod vsphere;

mod aws;
mod ibm_cloud;
mod infrastructure;
mod on_premises;
mod platform;
mod topology;

pub use aws::*;
pub use ibm_cloud::*;
pub use infrastructure::*;
pub use on_premises::*;
pub use platform::*;
pub use topology::*;
