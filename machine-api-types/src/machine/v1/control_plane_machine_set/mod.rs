//! The ControlPlaneMachineSet, which manages the machines of a cluster's control plane.
//!
//! A set has one template and a list of [`FailureDomains`]. Each of its machines is the template
//! with one of those domains written into the provider spec, as
//! [`ControlPlaneMachineSet::failure_domain_machines`] shows.

mod failure_domains;
mod from_infrastructure;
pub(crate) mod inject;
pub(crate) mod machines;
mod set;
pub(crate) mod spec_json;
mod template;

pub use failure_domains::*;
pub use inject::FailureDomainError;
pub use set::*;
pub use template::*;
