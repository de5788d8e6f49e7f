//! Fills in the defaults of an object and validates it, with findings that name the field and say
//! what to do.
//!
//! A [`Finding`] is one problem with one field. It is an *error* if upstream (OpenShift or Cluster
//! API) refuses it, or if the cloud is certain to. It is a *warning* if it works, but is probably a
//! mistake. One call reports all findings.
//!
//! Start with [`validate`] for a new object, and [`validate_update`] for a change to a stored one.
//! A [`Context`] tells both what is known of the cluster.
//!
//! ```
//! use machine_api::types::machine::v1beta1::Machine;
//! use machine_api::validation::{Context, validate};
//!
//! let report = validate(Machine::default(), &Context::default()).unwrap_err();
//! let fields: Vec<_> = report.errors().map(|finding| finding.field().to_string()).collect();
//! assert_eq!(fields, ["metadata.name", "spec.providerSpec.value"]);
//! ```

// How the files fit together:
//
// - `valid` and `update` are the entry points. They check what each field declares, and then call
//   the `Rules` of the object's kind.
// - `machine`, `openstack`, `infrastructure`, `install`, `etcd` and `pacemaker` implement `Rules`.
//   `aws`, `ibmcloud` and `openstack` implement `PlatformRules` for their provider specs.
//   `cluster_api` implements `Rules` for Cluster API's own kinds and those of AWS, and `ec2` has
//   the rules that it shares with `aws`.
// - A rule is a function that takes a value, its path `at`, and the `report` to push findings to.
//   The path is a `Cursor`, which allocates nothing until a finding needs it.

mod across;
mod all_rules;
mod autoscaling;
mod aws;
mod azure;
mod baremetal;
mod cluster_api;
mod cluster_facts;
mod codes;
mod conditions;
mod context;
mod control_plane_machine_set;
mod defaults;
mod ec2;
mod etcd;
mod explanations;
mod gcp;
mod health_check;
mod ibmcloud;
mod immutable;
mod incomplete;
mod infrastructure;
mod install;
mod inventory;
mod lists;
mod local_secrets;
mod machine;
mod machine_context;
mod metadata;
mod nutanix;
mod object;
mod openstack;
mod own_rules;
mod pacemaker;
mod paths;
mod platform_rules;
mod powervs;
mod reference;
mod report;
mod rules;
mod selector;
mod stored_version;
mod syntax;
mod unchecked;
mod unions;
mod update;
mod valid;
mod vsphere;

pub use across::{KnownSets, ObjectDigest, UniqueNames};
pub use all_rules::AllRules;
pub use cluster_facts::ClusterFacts;
pub use context::Context;
pub use explanations::{explain_code, finding_codes};
pub use incomplete::check_partial;
pub use inventory::Inventory;
#[doc(inline)]
pub use machine_api_types::internal::check::{Finding, Reason, Severity};
pub use own_rules::check_own_rules;
pub use reference::Reference;
pub use report::Report;
pub use rules::Validate;
pub use unchecked::{Unchecked, stated_platform};
pub use update::validate_update;
pub use valid::{Valid, apply_defaults, check, validate, validate_launched};
