//! Declares the patterns that strings must match, once for both the checker and the schemas.
//!
//! The derive brings these constants into scope inside `#[wire(schema = …)]`.

use std::sync::LazyLock;

use machine_api_support::text::quote;
use regex_lite::Regex;

use super::finding::{Reason, error};
use super::messages::unknown_value;
use super::rules::{ENDPOINT, STATUS_SYNTAX, UNKNOWN_VALUE};
use crate::wire::{Pattern, SchemaMarker};

/// Makes the marker for a regular expression, which is compiled when it is first used.
///
/// The rule and the message make the finding. The message is a string, or a function of the text.
macro_rules! pattern {
    ($regex:expr, $rule:expr, $message:literal $(,)?) => {
        pattern!($regex, $rule, |_| $message.to_owned())
    };
    ($regex:expr, $rule:expr, $message:expr $(,)?) => {
        SchemaMarker::Matches(&Pattern {
            regex: $regex,
            is_match: |text| {
                static COMPILED: LazyLock<Regex> = LazyLock::new(|| compile($regex));
                COMPILED.is_match(text)
            },
            rule: $rule,
            message: $message,
        })
    };
}

#[expect(clippy::expect_used, reason = "a test compiles every pattern of every kind")]
pub(super) fn compile(regex: &str) -> Regex {
    Regex::new(regex).expect("the patterns are constants")
}

/// Matches a word, which may follow a DNS name and a slash.
const QUALIFIED_NAME: &str = concat!(
    r"^([a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?",
    r"[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$",
);

/// Matches a DNS name in lower case.
const DNS_NAME: &str = r"^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$";

/// The name of a lifecycle hook.
pub(crate) const HOOK_NAME: SchemaMarker =
    pattern!(QUALIFIED_NAME, error(Reason::Invalid, "hook-name"), |name| {
        format!("{} is not a name like `Backup` or `example.com/Backup`", quote(name))
    });

/// The `type` of a condition.
pub(crate) const CONDITION_TYPE: SchemaMarker = pattern!(
    QUALIFIED_NAME,
    STATUS_SYNTAX,
    "must be one word, which may follow a prefix such as `example.com/`",
);

/// The `status` of a condition.
pub(crate) const CONDITION_STATUS: SchemaMarker =
    pattern!("^(True|False|Unknown)$", UNKNOWN_VALUE, |status| {
        unknown_value(status, &["True", "False", "Unknown"])
    });

/// The `reason` of a condition.
pub(crate) const CONDITION_REASON: SchemaMarker = pattern!(
    "^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$",
    STATUS_SYNTAX,
    "must be one word that begins with a letter; put sentences in `message`",
);

/// The name of a fencing agent in Pacemaker.
pub(crate) const FENCING_AGENT_NAME: SchemaMarker = pattern!(
    "^[A-Za-z0-9._-]+$",
    STATUS_SYNTAX,
    "must have only letters, digits, `.`, `_` and `-`",
);

/// The name of an AWS service that has a custom endpoint.
pub(crate) const AWS_SERVICE_NAME: SchemaMarker =
    pattern!("^[a-z0-9-]+$", ENDPOINT, "must be a service's name in lower case, such as `ec2`");

/// The URL of a service endpoint.
pub(crate) const HTTPS_URL: SchemaMarker =
    pattern!("^https://", ENDPOINT, "must begin with https://");

/// The key or the value of an AWS tag.
///
/// Upstream's pattern has the range from `+` to `@`, which lets in more than it seems to.
pub(crate) const AWS_TAG_TEXT: SchemaMarker = pattern!(
    "^[A-Za-z0-9_ +-@]+$",
    error(Reason::Invalid, "tag-syntax"),
    "must have only letters, digits, spaces and `_.:/=+-@`",
);

/// The key of a tag in an Infrastructure on Azure.
pub(crate) const AZURE_CLUSTER_TAG_KEY: SchemaMarker = pattern!(
    "^[A-Za-z]([A-Za-z0-9_.-]*[A-Za-z0-9_])?$",
    error(Reason::Invalid, "tag-syntax"),
    "must have only letters, digits and `_.-`, begin with a letter, and not end with `.` or `-`",
);

/// The value of a tag in an Infrastructure on Azure. It has the same range as on AWS.
pub(crate) const AZURE_CLUSTER_TAG_VALUE: SchemaMarker = pattern!(
    "^[A-Za-z0-9_+-@]+$",
    error(Reason::Invalid, "tag-syntax"),
    "must have only letters, digits and `_+,-./:;<=>?@`",
);

/// The key of a label in an Infrastructure on Google Cloud.
pub(crate) const GCP_CLUSTER_LABEL_KEY: SchemaMarker = pattern!(
    "^[a-z][a-z0-9_-]*$",
    error(Reason::Invalid, "tag-syntax"),
    "must have only lower-case letters, digits, `_` and `-`, and begin with a letter",
);

/// The value of a label in an Infrastructure on Google Cloud.
pub(crate) const GCP_CLUSTER_LABEL_VALUE: SchemaMarker = pattern!(
    "^[a-z0-9_-]+$",
    error(Reason::Invalid, "tag-syntax"),
    "must have only lower-case letters, digits, `_` and `-`",
);

/// The organisation or project that defines a tag in an Infrastructure on Google Cloud.
pub(crate) const GCP_CLUSTER_TAG_PARENT: SchemaMarker = pattern!(
    "^([1-9][0-9]*|[a-z][a-z0-9-]{4,28}[a-z0-9])$",
    error(Reason::Invalid, "tag-syntax"),
    "must be an organisation's number, or a project's ID of 6 to 30 characters in lower case",
);

/// The key of a tag in an Infrastructure on Google Cloud.
pub(crate) const GCP_CLUSTER_TAG_KEY: SchemaMarker = pattern!(
    "^[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$",
    error(Reason::Invalid, "tag-syntax"),
    "must have only letters, digits and `_.-`, and begin and end with a letter or digit",
);

/// The value of a tag in an Infrastructure on Google Cloud.
pub(crate) const GCP_CLUSTER_TAG_VALUE: SchemaMarker = pattern!(
    r"^[A-Za-z0-9]([A-Za-z0-9\s_.@%=+:,*#&()\[\]{}-]*[A-Za-z0-9])?$",
    error(Reason::Invalid, "tag-syntax"),
    "must have only letters, digits, spaces and `_.@%=+:,*#&()[]{}-`, \
     and begin and end with a letter or digit",
);

/// The domain of a sovereign Google Cloud, which is a DNS name in lower case.
pub(crate) const UNIVERSE_DOMAIN: SchemaMarker =
    pattern!(DNS_NAME, ENDPOINT, "must be a DNS name in lower case, such as `googleapis.com`",);

/// The name of a failure domain on Nutanix.
///
/// Upstream's pattern describes a DNS label but has no anchors, so it demands only this much.
pub(crate) const NUTANIX_FAILURE_DOMAIN_NAME: SchemaMarker = pattern!(
    "[a-z0-9]",
    error(Reason::Invalid, "name-syntax"),
    "must have a lower-case letter or a digit; use a name such as `zone-1`",
);

/// The resource group of a cluster on Power Virtual Server.
pub(crate) const POWERVS_RESOURCE_GROUP: SchemaMarker = pattern!(
    "^[A-Za-z0-9_ -]+$",
    error(Reason::Invalid, "name-syntax"),
    "must be a name of letters, digits, spaces, `_` and `-`",
);

/// The path of a compute cluster in a vCenter.
pub(crate) const VSPHERE_COMPUTE_CLUSTER_PATH: SchemaMarker = pattern!(
    "^/.*/host/",
    error(Reason::Invalid, "inventory-path"),
    "must be a full path, such as /DATACENTER/host/CLUSTER",
);

/// The path of a datastore in a vCenter.
pub(crate) const VSPHERE_DATASTORE_PATH: SchemaMarker = pattern!(
    "^/.*/datastore/",
    error(Reason::Invalid, "inventory-path"),
    "must be a full path, such as /DATACENTER/datastore/NAME",
);

/// The path of a resource pool in a vCenter.
pub(crate) const VSPHERE_RESOURCE_POOL_PATH: SchemaMarker = pattern!(
    "^/.*/host/.*/Resources",
    error(Reason::Invalid, "inventory-path"),
    "must be a full path, such as /DATACENTER/host/CLUSTER/Resources/POOL",
);

/// The path of a folder or a template in a vCenter.
pub(crate) const VSPHERE_VM_PATH: SchemaMarker = pattern!(
    "^/.*/vm/",
    error(Reason::Invalid, "inventory-path"),
    "must be a full path, such as /DATACENTER/vm/NAME",
);

/// The name of an object, or the start of one.
pub(crate) const OBJECT_NAME: SchemaMarker = pattern!(
    DNS_NAME,
    error(Reason::Invalid, "name-syntax"),
    "must have only lower-case letters, digits, `-` and `.`, with a letter or digit at each end",
);

/// The subnet of a failure domain on Azure.
pub(crate) const AZURE_SUBNET_NAME: SchemaMarker = pattern!(
    "^[a-zA-Z0-9](?:[a-zA-Z0-9._-]*[a-zA-Z0-9_])?$",
    error(Reason::Invalid, "name-syntax"),
    "must have only letters, digits, `.`, `_` and `-`, start with a letter or digit, and not end \
     in `.` or `-`",
);

/// The server's zone in a failure domain on OpenStack.
pub(crate) const SERVER_ZONE: SchemaMarker = pattern!(
    "^[^: ]*$",
    error(Reason::Invalid, "zone-syntax"),
    "must not have a colon or a space; name only the zone",
);

/// A volume's availability zone. Cinder takes a space, and only the beta CRDs refuse one.
pub(crate) const VOLUME_ZONE: SchemaMarker = pattern!(
    "^[^ ]+$",
    error(Reason::Invalid, "zone-syntax"),
    "must not have a space; use another zone",
);

/// One Neutron tag. Neutron takes a list of tags as one string, with commas between them.
pub(crate) const NEUTRON_TAG: SchemaMarker = pattern!(
    "^[^,]+$",
    error(Reason::Invalid, "tag-syntax"),
    "must be one tag, not empty and without `,`; give each tag an item",
);

/// The API group in a reference.
pub(crate) const API_GROUP: SchemaMarker = pattern!(
    DNS_NAME,
    error(Reason::Invalid, "name-syntax"),
    "must be an API group without a version, such as `infrastructure.cluster.x-k8s.io`",
);

/// The kind in a reference.
pub(crate) const KIND_NAME: SchemaMarker = pattern!(
    "^[A-Za-z]([A-Za-z0-9-]*[A-Za-z0-9])?$",
    error(Reason::Invalid, "name-syntax"),
    "must be one word that begins with a letter, such as `AWSMachineTemplate`",
);

/// The type of the condition that a readiness gate waits for.
pub(crate) const READINESS_GATE_TYPE: SchemaMarker = pattern!(
    QUALIFIED_NAME,
    error(Reason::Invalid, "name-syntax"),
    "must be one word, which may follow a prefix such as `example.com/`",
);

/// The key of a taint in Cluster API.
pub(crate) const TAINT_KEY: SchemaMarker = pattern!(
    QUALIFIED_NAME,
    error(Reason::Invalid, "label-syntax"),
    "must be one word, which may follow a prefix such as `example.com/`",
);

/// The value of a taint in Cluster API.
pub(crate) const TAINT_VALUE: SchemaMarker = pattern!(
    "^[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$",
    error(Reason::Invalid, "label-syntax"),
    "must have only letters, digits and `_.-`, and begin and end with a letter or digit",
);

/// The ID of a dedicated host in Cluster API, which does not take the older ones of 8 digits.
pub(crate) const DEDICATED_HOST_ID: SchemaMarker = pattern!(
    "^h-[0-9a-f]{17}$",
    error(Reason::Invalid, "malformed-id"),
    "must be `h-` and 17 lower-case hex digits",
);

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use crate::kind::Version;
    use crate::machine::v1beta1::typed_platform::TypedPlatform;
    use crate::schema::schema_for_users_crd;
    use crate::wire::{Shape, TypeInfo};

    /// Compiles every pattern in `schema`, and returns how many there are.
    fn compile_all_in(schema: &Value) -> usize {
        let children: Vec<&Value> = match schema {
            Value::Object(entries) => entries.values().collect(),
            Value::Array(items) => items.iter().collect(),
            _ => return 0,
        };
        let mut count = children.into_iter().map(compile_all_in).sum();
        if let Some(pattern) = schema["pattern"].as_str() {
            super::compile(pattern);
            count += 1;
        }
        count
    }

    #[test]
    fn every_pattern_compiles() {
        let mut schemas = Vec::new();
        for version in Version::ALL {
            schemas.push(schema_for_users_crd(version.shape, version.type_info));
        }
        for typed in TypedPlatform::all() {
            schemas.push(schema_for_users_crd(&Shape::Struct(typed.fields), &TypeInfo::EMPTY));
        }
        let count: usize = schemas.iter().map(|schema| compile_all_in(schema.as_value())).sum();
        assert!(count > 0);
    }
}
