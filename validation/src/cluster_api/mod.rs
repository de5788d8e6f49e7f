//! Defaults and checks Cluster API's own Machine and MachineSet, and its kinds for AWS.
//!
//! The rules are those of upstream's CRDs and webhooks. A mutating webhook runs before the API
//! server checks an object against its CRD, so a field that the webhook fills in is not missing.

mod aws;
mod machine;
mod machine_set;
mod machine_spec;
mod naming;

use machine_api_types::core::v1::NodeAddress;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::unknown_value;
use machine_api_types::meta::v1::ObjectMeta;

use crate::codes::{LENGTH, UNKNOWN_VALUE};
use crate::lists::indexed;
use crate::paths::{SPEC, STATUS};
use crate::{Context, Report};

const TEMPLATE: Cursor<'_> = SPEC.field("template");
const TEMPLATE_METADATA: Cursor<'_> = TEMPLATE.field("metadata");
const TEMPLATE_SPEC: Cursor<'_> = TEMPLATE.field("spec");

/// The annotation on the dry runs with which Cluster API finds out what a change to a template
/// would do.
const TOPOLOGY_DRY_RUN: &str = "topology.cluster.x-k8s.io/dry-run";

const MAX_ADDRESS_LENGTH: usize = 256;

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

/// Checks `status.addresses`, in which Cluster API allows less than a Node does.
fn check_addresses(addresses: &Option<Vec<NodeAddress>>, report: &mut Report) {
    let at_list = STATUS.field("addresses");
    for (index, address) in indexed(addresses) {
        let at = at_list.index(index);
        if let Some(type_) = &address.type_
            && !type_.is_known()
        {
            let types = ["Hostname", "InternalIP", "ExternalIP", "InternalDNS", "ExternalDNS"];
            report.push(UNKNOWN_VALUE.at(&at.field("type"), unknown_value(type_.as_str(), &types)));
        }
        if let Some(text) = &address.address
            && !(1..=MAX_ADDRESS_LENGTH).contains(&text.chars().count())
        {
            let message = format!("must have from 1 to {MAX_ADDRESS_LENGTH} characters");
            report.push(LENGTH.at(&at.field("address"), message));
        }
    }
}
