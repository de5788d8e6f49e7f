//! The rules of EC2 itself, which hold whichever API describes the instance.
//!
//! `aws` calls them for OpenShift's provider spec, and `cluster_api::aws` for an AWSMachine. Each
//! passes the values and the paths of its own fields.

pub(crate) mod instance;
pub(crate) mod market;
pub(crate) mod references;
pub(crate) mod volume;
