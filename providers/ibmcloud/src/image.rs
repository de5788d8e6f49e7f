//! Builds the requests that turn a file in Object Storage into the cluster's boot image.

use serde_json::{Value, json};

use crate::call::Call;
use crate::names::Names;
use crate::operations as op;

/// The ID of Object Storage in IBM's catalogue.
const STORAGE_SERVICE_ID: &str = "dff97f5c-bc5e-4455-b470-411c3edbe49c";
/// The ID of its standard plan.
const STORAGE_PLAN_ID: &str = "744bfc56-d12c-4866-88d5-dac9139e0e5d";
const READER_ROLE: &str = "crn:v1:bluemix:public:iam::::serviceRole:Reader";

/// Returns the call that lists a resource group's Object Storage instances with this name.
pub(crate) fn find_storage(name: &str, group_id: &str) -> Call {
    op::LIST_SERVICE_INSTANCES
        .with("name", name)
        .with("resource_group_id", group_id)
        .with("resource_id", STORAGE_SERVICE_ID)
}

/// Returns the call that creates the cluster's Object Storage instance.
pub(crate) fn create_storage(names: Names<'_>, group_id: &str) -> Call {
    op::CREATE_SERVICE_INSTANCE.body(json!({
        "name": names.storage(),
        "target": "Global",
        "resource_group": group_id,
        "resource_plan_id": STORAGE_PLAN_ID,
    }))
}

/// Returns a bucket's `LocationConstraint`: the region, and the Smart Tier storage class.
pub(crate) fn bucket_location(region: &str) -> String {
    format!("{region}-smart")
}

/// Returns the call that lets the VPC service's images read this one Object Storage instance.
pub(crate) fn authorize_reading(account_id: &str, storage_guid: &str) -> Call {
    let subject = [
        attribute("serviceName", "is"),
        attribute("resourceType", "image"),
        attribute("accountId", account_id),
    ];
    let resource = [
        attribute("serviceName", "cloud-object-storage"),
        attribute("serviceInstance", storage_guid),
        attribute("accountId", account_id),
    ];
    op::CREATE_POLICY.body(json!({
        "type": "authorization",
        "subject": {"attributes": subject},
        "resource": {"attributes": resource},
        "control": {"grant": {"roles": [{"role_id": READER_ROLE}]}},
    }))
}

fn attribute(key: &str, value: &str) -> Value {
    json!({"key": key, "operator": "stringEquals", "value": value})
}

/// Returns the call that imports the object `key` of the image bucket as the cluster's image.
pub(crate) fn import(names: Names<'_>, region: &str, group_id: &str, key: &str) -> Call {
    op::CREATE_IMAGE.body(json!({
        "name": names.image(),
        "resource_group": {"id": group_id},
        "operating_system": {"name": "rhel-coreos-stable-amd64"},
        "file": {"href": format!("cos://{region}/{}/{key}", names.image_bucket())},
    }))
}
