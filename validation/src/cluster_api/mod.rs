//! Defaults and checks Cluster API's own Machine and MachineSet, and its kinds for AWS.
//!
//! The rules are those of upstream's CRDs and webhooks. A mutating webhook runs before the API
//! server checks an object against its CRD, so a field that the webhook fills in is not missing.

mod aws;
mod machine;
mod machine_set;
mod machine_spec;
mod naming;
pub(crate) mod status;

use machine_api_types::internal::Cursor;
use machine_api_types::meta::v1::ObjectMeta;

use crate::Context;
use crate::paths::SPEC;

const TEMPLATE: Cursor<'_> = SPEC.field("template");
const TEMPLATE_METADATA: Cursor<'_> = TEMPLATE.field("metadata");
const TEMPLATE_SPEC: Cursor<'_> = TEMPLATE.field("spec");

/// The annotation on the dry runs with which Cluster API finds out what a change to a template
/// would do.
const TOPOLOGY_DRY_RUN: &str = "topology.cluster.x-k8s.io/dry-run";

/// Returns whether an update is such a dry run, which may change a template's spec.
pub(crate) fn is_topology_dry_run(metadata: &ObjectMeta, context: &Context) -> bool {
    context.dry_run && annotation(metadata, TOPOLOGY_DRY_RUN).is_some()
}

fn annotation<'a>(metadata: &'a ObjectMeta, key: &str) -> Option<&'a str> {
    metadata.annotations.as_ref()?.get(key).map(String::as_str)
}

fn label<'a>(metadata: &'a ObjectMeta, key: &str) -> Option<&'a str> {
    metadata.labels.as_ref()?.get(key).map(String::as_str)
}
