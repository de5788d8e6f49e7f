//! The parts of IBM Cloud's replies that we read. Every state stays text, since any may be added.

use std::fmt;

use serde::Deserialize;

/// Another resource, as a reply names it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Reference {
    pub(crate) id: String,
    pub(crate) name: String,
}

/// What every kind of resource has, and the `details` of one kind.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Resource<T = NoDetails> {
    pub(crate) id: String,
    #[serde(default)]
    pub(crate) name: String,
    #[serde(default)]
    pub(crate) crn: String,
    #[serde(default)]
    pub(crate) resource_group: Reference,
    #[serde(default)]
    pub(crate) vpc: Reference,
    #[serde(default)]
    pub(crate) zone: Reference,
    status: Option<String>,
    provisioning_status: Option<String>,
    lifecycle_state: Option<String>,
    state: Option<String>,
    #[serde(default)]
    pub(crate) status_reasons: Vec<StatusReason>,
    #[serde(flatten)]
    pub(crate) details: T,
}

/// What a state means for the next call.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Phase {
    Usable,
    Changing,
    Leaving,
    Failed,
}

impl<T> Resource<T> {
    /// Each kind has its own field for this, and some have none.
    pub(crate) fn state(&self) -> &str {
        let fields = [&self.status, &self.provisioning_status, &self.lifecycle_state, &self.state];
        fields.into_iter().find_map(Option::as_deref).unwrap_or("available")
    }

    pub(crate) fn phase(&self) -> Phase {
        match self.state().to_lowercase().as_str() {
            "available" | "active" | "stable" | "running" | "deprecated" => Phase::Usable,
            "deleting" | "delete_pending" | "pending_deletion" | "removal_in_progress" => {
                Phase::Leaving
            }
            "failed" | "unusable" | "obsolete" | "suspended" => Phase::Failed,
            _ => Phase::Changing,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct NoDetails {}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct StatusReason {
    pub(crate) code: String,
    pub(crate) message: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Instance {
    pub(crate) profile: Reference,
    pub(crate) image: Option<Reference>,
    pub(crate) dedicated_host: Option<Reference>,
    pub(crate) boot_volume_attachment: Attachment,
    pub(crate) primary_network_interface: Interface,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Attachment {
    pub(crate) name: String,
    pub(crate) volume: Option<Reference>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Interface {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) subnet: Reference,
    /// Only the interface's own reply has these, and its instance's does not.
    pub(crate) security_groups: Vec<Reference>,
    primary_ip: Address,
}

impl Interface {
    pub(crate) fn address(&self) -> Option<&str> {
        // That is what it reads until one is assigned.
        Some(self.primary_ip.address.as_str()).filter(|address| !["", "0.0.0.0"].contains(address))
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Address {
    pub(crate) address: String,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Subnet {
    pub(crate) ipv4_cidr_block: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct SecurityGroup {
    pub(crate) rules: Vec<Resource<Rule>>,
    pub(crate) targets: Vec<Reference>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Rule {
    pub(crate) direction: String,
    pub(crate) protocol: String,
    pub(crate) port_min: Option<u16>,
    pub(crate) port_max: Option<u16>,
    pub(crate) remote: Remote,
}

/// A security group by its name, or a block of addresses.
#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct Remote {
    pub(crate) name: Option<String>,
    pub(crate) cidr_block: Option<String>,
}

/// Two rules that read alike are the same rule.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.protocol)?;
        match self.port_min.zip(self.port_max) {
            Some((min, max)) if min == max => write!(f, " {min}")?,
            Some((min, max)) => write!(f, " {min}-{max}")?,
            None => {}
        }
        let way = if self.direction == "inbound" { "from" } else { "to" };
        let remote = self.remote.name.as_deref().or(self.remote.cidr_block.as_deref());
        write!(f, " {way} {}", remote.unwrap_or("an address"))
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Balancer {
    pub(crate) hostname: Option<String>,
    pub(crate) pools: Vec<Reference>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Member {
    #[serde(default)]
    pub(crate) target: Address,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Host {
    #[serde(default)]
    pub(crate) instance_placement_enabled: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Image {
    file: ImageSource,
    /// Where it can be used.
    pub(crate) zones: Vec<Reference>,
}

#[derive(Clone, Debug, Default, Deserialize)]
struct ImageSource {
    checksums: Option<Checksums>,
}

#[derive(Clone, Debug, Deserialize)]
struct Checksums {
    sha256: Option<String>,
}

impl Image {
    pub(crate) fn sha256(&self) -> Option<&str> {
        self.file.checksums.as_ref()?.sha256.as_deref()
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Volume {
    pub(crate) user_tags: Vec<String>,
    pub(crate) profile: Reference,
    pub(crate) capacity: Option<i64>,
    pub(crate) iops: Option<i64>,
    pub(crate) bandwidth: Option<i64>,
    pub(crate) encryption_key: Option<EncryptionKey>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct EncryptionKey {
    pub(crate) crn: String,
}

/// An instance of a service, such as Object Storage.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct ServiceInstance {
    pub(crate) guid: String,
    pub(crate) created_at: Option<String>,
    pub(crate) resource_group_id: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Policy {
    pub(crate) subject: Attributes,
    pub(crate) resource: Attributes,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Attributes {
    attributes: Vec<Attribute>,
}

#[derive(Clone, Debug, Deserialize)]
struct Attribute {
    key: String,
    value: serde_json::Value,
}

impl Attributes {
    pub(crate) fn has(&self, key: &str, value: &str) -> bool {
        self.attributes.iter().any(|attribute| attribute.key == key && attribute.value == value)
    }
}

/// A DNS record of either service.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Record {
    content: Option<String>,
    rdata: Option<Alias>,
}

#[derive(Clone, Debug, Deserialize)]
struct Alias {
    cname: Option<String>,
}

impl Record {
    pub(crate) fn target(&self) -> Option<&str> {
        let private = self.rdata.as_ref().and_then(|rdata| rdata.cname.as_deref());
        private.or(self.content.as_deref()).map(|name| name.trim_end_matches('.'))
    }
}

/// A VPC that may resolve a private DNS zone.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Permission {
    pub(crate) permitted_network: PermittedVpc,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct PermittedVpc {
    pub(crate) vpc_crn: String,
}
