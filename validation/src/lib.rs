//! Defaults and validation, with findings that name the field and say what to do.
//!
//! An *error* is what upstream refuses, or what the cloud is certain to refuse. A *warning* is what
//! works, but is probably a mistake. All findings come in one pass.
//!
//! ```
//! use machine_api::types::machine::v1beta1::Machine;
//! use machine_api::validation::{Context, validate};
//!
//! let report = validate(Machine::default(), &Context::default()).unwrap_err();
//! let fields: Vec<_> = report.errors().map(|finding| finding.field().to_string()).collect();
//! assert_eq!(fields, ["metadata.name", "spec.providerSpec.value"]);
//! ```

mod all_rules;
mod aws;
mod cluster_facts;
mod conditions;
mod context;
mod defaults;
mod etcd;
mod finding;
mod ibmcloud;
mod infrastructure;
mod install;
mod inventory;
mod lists;
mod machine;
mod metadata;
mod object;
mod openstack;
mod pacemaker;
mod report;
mod selector;
mod stored_version;
mod syntax;
mod update;
mod valid;

pub use all_rules::AllRules;
pub use cluster_facts::ClusterFacts;
pub use context::Context;
pub use inventory::{Inventory, Reference};
#[doc(inline)]
pub use machine_api_types::internal::check::{Finding, Reason, Severity};
pub use report::Report;
pub use update::validate_update;
pub use valid::{Valid, Validate, apply_defaults, check, validate, validate_launched};
