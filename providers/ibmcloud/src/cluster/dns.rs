//! Builds the requests for a cluster's DNS records.
//!
//! IBM Cloud has two DNS services with different APIs. Internet Services has the public zones, and
//! DNS Services has the private ones.

use serde_json::json;

use crate::call::Call;
use crate::names::Visibility;
use crate::operations::{self as op, Operation};

/// The ID of Internet Services in IBM's catalogue.
const INTERNET_SERVICES_ID: &str = "75874a60-cb12-11e7-948e-37ac098eb1b9";
/// The ID of DNS Services in IBM's catalogue.
const DNS_SERVICES_ID: &str = "b4ed8a30-936f-11e9-b289-1d079699cbe5";
const TTL_SECONDS: u32 = 60;

/// Identifies the DNS zone of the base domain.
#[derive(Clone)]
pub(crate) struct DnsZone {
    pub(crate) visibility: Visibility,
    /// The service instance that has the zone: its CRN if public, and its GUID if private.
    pub(crate) instance: String,
    pub(crate) id: String,
}

/// Returns the call that lists the account's instances of one of the two services.
pub(crate) fn list_instances(visibility: Visibility) -> Call {
    let service_id = match visibility {
        Visibility::Public => INTERNET_SERVICES_ID,
        Visibility::Private => DNS_SERVICES_ID,
    };
    op::LIST_SERVICE_INSTANCES.with("resource_id", service_id)
}

/// Returns the call that lists the zones of a service instance.
pub(crate) fn list_zones(visibility: Visibility, instance: &str) -> Call {
    match visibility {
        Visibility::Public => op::LIST_PUBLIC_ZONES.with("crn", instance),
        Visibility::Private => op::LIST_PRIVATE_ZONES.with("instance_id", instance),
    }
}

impl DnsZone {
    /// Starts a call of `operation` on this zone.
    pub(crate) fn call(&self, operation: &'static Operation) -> Call {
        let instance = self.instance.as_str();
        let id = self.id.as_str();
        match self.visibility {
            Visibility::Public => operation.with("crn", instance).with("zone_identifier", id),
            Visibility::Private => operation.with("instance_id", instance).with("dnszone_id", id),
        }
    }

    pub(crate) fn list_records(&self) -> Call {
        match self.visibility {
            Visibility::Public => self.call(op::LIST_PUBLIC_RECORDS),
            Visibility::Private => self.call(op::LIST_PRIVATE_RECORDS),
        }
    }

    /// Returns the call that creates a CNAME record. `target` is `None` while it is not known.
    pub(crate) fn create_record(&self, name: &str, target: Option<&str>) -> Call {
        let mut body = json!({"type": "CNAME", "name": name, "ttl": TTL_SECONDS});
        match self.visibility {
            Visibility::Public => {
                body["content"] = target.into();
                self.call(op::CREATE_PUBLIC_RECORD).body(body)
            }
            Visibility::Private => {
                body["rdata"] = json!({"cname": target});
                self.call(op::CREATE_PRIVATE_RECORD).body(body)
            }
        }
    }

    pub(crate) fn delete_record(&self, id: &str) -> Call {
        match self.visibility {
            Visibility::Public => self.call(op::DELETE_PUBLIC_RECORD).with("id", id),
            Visibility::Private => self.call(op::DELETE_PRIVATE_RECORD).with("id", id),
        }
    }

    /// Returns the call that lets a VPC resolve this private zone.
    pub(crate) fn permit_network(&self, vpc_crn: Option<&str>) -> Call {
        let body = json!({"type": "vpc", "permitted_network": {"vpc_crn": vpc_crn}});
        self.call(op::CREATE_PERMITTED_NETWORK).body(body)
    }
}
