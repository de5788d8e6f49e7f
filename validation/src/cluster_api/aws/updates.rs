//! Refuses changes to the spec of an AWSMachine or an AWSMachineTemplate.

use machine_api_types::infrastructure::v1beta2::aws::AwsMachineSpec;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::wire::Field;

use crate::Report;
use crate::immutable::refuse_changes;

/// The fields that are pointers in Go, and whose zero value the CRD allows.
const POINTERS: &[&str] = &[
    "capacityReservationId",
    "dynamicHostAllocation",
    "elasticIpPool",
    "enableResourceNameDnsAAAARecord",
    "enableResourceNameDnsARecord",
    "encrypted",
    "id",
    "maxPrice",
    "privateDnsName",
    "proxy",
    "publicIP",
    "spotMarketOptions",
    "sshKeyName",
    "subnet",
    "tls",
    "uncompressedUserData",
];

fn zero_is_set(field: &Field, _depth: usize) -> bool {
    POINTERS.contains(&field.name)
}

pub(super) fn check_machine(
    old: &AwsMachineSpec,
    new: &AwsMachineSpec,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let may_change = |names: &[&str], _| {
        matches!(
            names,
            ["providerID" | "instanceID" | "additionalTags" | "additionalSecurityGroups", ..]
                | ["cloudInit", "secretPrefix" | "secretCount" | "secureSecretsBackend"]
                | ["privateDnsName", "enableResourceNameDnsAAAARecord"]
                | ["privateDnsName", "enableResourceNameDnsARecord"]
        )
    };
    refuse_changes(old, new, zero_is_set, may_change, "replace the machine", at, report);
}

pub(super) fn check_template(
    old: &AwsMachineSpec,
    new: &AwsMachineSpec,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    // A template from before this field existed can be given it once.
    let may_change = |names: &[&str], _| {
        matches!(names, ["instanceMetadataOptions", ..]) && old.instance_metadata_options.is_none()
    };
    let advice = "create a template under a new name, and point to that";
    refuse_changes(old, new, zero_is_set, may_change, advice, at, report);
}
