//! `config.openshift.io/v1`: what a cluster runs on, and its shape.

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
