//! Works out which cloud resources an install-config asks for. Nothing here sends a request.
//!
//! `config` reads the install-config. `resources` walks through every resource of the cluster, for
//! both the plan and the provider, and takes its details from `security_groups`, `load_balancers`
//! and `dns`. `kind` lists the kinds of resource.

pub(crate) mod config;
pub(crate) mod dns;
pub(crate) mod kind;
pub(crate) mod load_balancers;
pub(crate) mod resources;
pub(crate) mod security_groups;
