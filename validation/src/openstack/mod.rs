//! Defaults and checks machines and server groups on OpenStack.
//!
//! A machine's spec comes in five forms: OpenShift's provider spec, and four versions of Cluster
//! API's. What Nova and Neutron refuse is stated once, on `v1beta2`, the *hub* version that every
//! other converts to.
//!
//! - `kinds`, `server_group` and `openshift` are the entry points for Cluster API's machines and
//!   templates, for server groups, and for OpenShift's spec.
//! - `hub_spec` converts a spec to the hub, runs `server`, `references`, `ports`, `volumes` and
//!   `replicas` on it, and moves each finding back to the field that the user wrote. `api_family`
//!   tells those files where the spec came from.
//! - `versions` has the defaults and rules that only some versions have, and `legacy_fields` those
//!   that the alphas share with OpenShift.
//! - `status` checks a status, and `updates` refuses changes to immutable fields.

mod api_family;
mod hub_spec;
mod kinds;
mod legacy_fields;
mod openshift;
mod ports;
mod references;
mod replicas;
mod server;
mod server_group;
mod status;
mod updates;
mod versions;
mod volumes;
