//! `config.openshift.io/v1`: the Infrastructure kind, which states a cluster's platform and
//! topology.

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
