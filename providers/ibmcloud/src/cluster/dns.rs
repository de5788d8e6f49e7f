//! The requests for a cluster's records, in Internet Services or in DNS Services.

use serde_json::json;

use crate::call::Call;
use crate::operations::{self as op, Operation};

/// The catalogue's IDs of the two services.
const PUBLIC_SERVICE: &str = "75874a60-cb12-11e7-948e-37ac098eb1b9";
const PRIVATE_SERVICE: &str = "b4ed8a30-936f-11e9-b289-1d079699cbe5";
const TTL_SECONDS: u32 = 60;

/// The zone of the base domain.
#[derive(Clone)]
pub(crate) struct DnsZone {
    pub(crate) is_public: bool,
    /// The CRN of the service's instance for a public zone, and its GUID for a private one.
    pub(crate) instance: String,
    pub(crate) id: String,
}

pub(crate) fn list_instances(is_public: bool) -> Call {
    op::LIST_SERVICES.with("resource_id", if is_public { PUBLIC_SERVICE } else { PRIVATE_SERVICE })
}

pub(crate) fn list_zones(is_public: bool, instance: &str) -> Call {
    if is_public {
        op::LIST_PUBLIC_ZONES.with("crn", instance)
    } else {
        op::LIST_PRIVATE_ZONES.with("instance_id", instance)
    }
}

impl DnsZone {
    pub(crate) fn call(&self, operation: &'static Operation) -> Call {
        let [instance, zone] =
            if self.is_public { ["crn", "zone_identifier"] } else { ["instance_id", "dnszone_id"] };
        operation.with(instance, &*self.instance).with(zone, &*self.id)
    }

    pub(crate) fn list_records(&self) -> Call {
        self.call(if self.is_public { op::LIST_PUBLIC_RECORDS } else { op::LIST_PRIVATE_RECORDS })
    }

    pub(crate) fn create_record(&self, name: &str, target: Option<&str>) -> Call {
        let mut body = json!({"type": "CNAME", "name": name, "ttl": TTL_SECONDS});
        if self.is_public {
            body["content"] = target.into();
            return self.call(op::CREATE_PUBLIC_RECORD).body(body);
        }
        body["rdata"] = json!({"cname": target});
        self.call(op::CREATE_PRIVATE_RECORD).body(body)
    }

    pub(crate) fn delete_record(&self, id: &str) -> Call {
        self.call(if self.is_public { op::DELETE_PUBLIC_RECORD } else { op::DELETE_PRIVATE_RECORD })
            .with("id", id)
    }

    pub(crate) fn permit(&self, vpc_crn: Option<&str>) -> Call {
        let body = json!({"type": "vpc", "permitted_network": {"vpc_crn": vpc_crn}});
        self.call(op::CREATE_PERMISSION).body(body)
    }
}
