//! Checks an instance's type, CPU options, key pair and public address.

use machine_api_support::text::non_empty;
use machine_api_types::infrastructure::v1beta2::aws::AwsMachineSpec;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;

use crate::codes::{CONFLICT, EMPTY_BLOCK, MALFORMED_ID, REQUIRED};
use crate::metadata::NAME_SYNTAX;
use crate::{Report, ec2};

const POOL_ID_PREFIX: &str = "ipv4pool-ec2-";

pub(super) fn check(spec: &AwsMachineSpec, at: &Cursor<'_>, report: &mut Report) {
    let instance_type = non_empty(&spec.instance_type);
    ec2::instance::check_type(instance_type, spec.uses_efa(), &at.field("instanceType"), report);
    if let Some(options) = &spec.cpu_options
        && options.confidential_compute.is_none()
        && options.nested_virtualization.is_none()
    {
        let message = "sets nothing; set one of its fields, or remove it";
        report.push(EMPTY_BLOCK.at(&at.field("cpuOptions"), message));
    }
    check_key_name(spec, &at.field("sshKeyName"), report);
    check_address_pool(spec, at, report);
}

fn check_key_name(spec: &AwsMachineSpec, at: &Cursor<'_>, report: &mut Report) {
    let Some(name) = &spec.ssh_key_name else { return };
    let is_printable = name.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic());
    if !is_printable || name.trim() != name {
        let message = "must be printable ASCII, with no space at either end";
        report.push(NAME_SYNTAX.at(at, message));
    }
}

fn check_address_pool(spec: &AwsMachineSpec, at_spec: &Cursor<'_>, report: &mut Report) {
    let Some(pool) = &spec.elastic_ip_pool else { return };
    let at = &at_spec.field("elasticIpPool");
    if spec.public_ip != Some(true) && !report.has_wrong_type(&at_spec.field("publicIP")) {
        report.push(CONFLICT.at(at, "needs `publicIP: true`; set that, or remove the pool"));
    }
    let at_id = &at.field("publicIpv4Pool");
    let at_order = &at.field("publicIpv4PoolFallbackOrder");
    match (&pool.public_ipv4_pool, &pool.public_ipv4_pool_fallback_order) {
        (Some(_), None) => {
            let message = "is required beside publicIpv4Pool; set it to amazon-pool or none";
            report.push(REQUIRED.at(at_order, message));
        }
        (None, Some(_)) if !report.has_wrong_type(at_id) => {
            report.push(CONFLICT.at(at_order, "needs a pool; set publicIpv4Pool, or remove this"));
        }
        _ => {}
    }
    if let Some(id) = &pool.public_ipv4_pool
        && !id.starts_with(POOL_ID_PREFIX)
        && !is_placeholder(id)
    {
        report.push(MALFORMED_ID.at(at_id, format!("must begin with `{POOL_ID_PREFIX}`")));
    }
}
