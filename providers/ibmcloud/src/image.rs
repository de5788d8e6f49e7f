//! The requests that turn a file in Object Storage into the cluster's boot image.

use serde_json::json;

use crate::call::Call;
use crate::names::Names;
use crate::operations as op;

/// The catalogue's IDs of Object Storage, and of its standard plan.
const STORAGE_SERVICE: &str = "dff97f5c-bc5e-4455-b470-411c3edbe49c";
const STORAGE_PLAN: &str = "744bfc56-d12c-4866-88d5-dac9139e0e5d";

pub(crate) fn find_storage(name: &str, group: &str) -> Call {
    let call = op::LIST_SERVICES.with("name", name).with("resource_group_id", group);
    call.with("resource_id", STORAGE_SERVICE)
}

pub(crate) fn create_storage(names: Names<'_>, group: &str) -> Call {
    op::CREATE_SERVICE.body(json!({
        "name": names.storage(),
        "target": "Global",
        "resource_group": group,
        "resource_plan_id": STORAGE_PLAN,
    }))
}

pub(crate) fn bucket_location(region: &str) -> String {
    format!("{region}-smart")
}

/// Lets the VPC service's images read this one instance of Object Storage.
pub(crate) fn grant_reading(account: &str, storage: &str) -> Call {
    let attributes = |pairs: [(&str, &str); 3]| {
        pairs.map(|(key, value)| json!({"key": key, "operator": "stringEquals", "value": value}))
    };
    let subject = [("serviceName", "is"), ("resourceType", "image"), ("accountId", account)];
    let resource = [
        ("serviceName", "cloud-object-storage"),
        ("serviceInstance", storage),
        ("accountId", account),
    ];
    op::CREATE_POLICY.body(json!({
        "type": "authorization",
        "subject": {"attributes": attributes(subject)},
        "resource": {"attributes": attributes(resource)},
        "control": {"grant": {"roles": [{"role_id": "crn:v1:bluemix:public:iam::::serviceRole:Reader"}]}},
    }))
}

pub(crate) fn import(names: Names<'_>, region: &str, group: &str, key: &str) -> Call {
    op::CREATE_IMAGE.body(json!({
        "name": names.image(),
        "resource_group": {"id": group},
        "operating_system": {"name": "rhel-coreos-stable-amd64"},
        "file": {"href": format!("cos://{region}/{}/{key}", names.image_bucket())},
    }))
}
