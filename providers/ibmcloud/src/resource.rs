//! Defines the parts of IBM Cloud's replies that we read.
//!
//! A state stays text, since IBM may add new ones.

use std::fmt;

use serde::Deserialize;

use crate::names::owner_in_attachment_name;

/// Refers to another resource.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Reference {
    pub(crate) id: String,
    pub(crate) name: String,
}

/// Holds the fields that most kinds of resource share, and the `details` of one kind.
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

/// Groups the states of all kinds of resource by what we do next.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Phase {
    Usable,
    /// The resource is being created or changed, or is in a state that we do not know.
    Changing,
    Deleting,
    Failed,
}

impl<T> Resource<T> {
    /// Returns the resource's state. Each kind has its own field for it, and a kind that has none
    /// is always available.
    pub(crate) fn state(&self) -> &str {
        let fields = [&self.status, &self.provisioning_status, &self.lifecycle_state, &self.state];
        fields.into_iter().find_map(Option::as_deref).unwrap_or("available")
    }

    pub(crate) fn phase(&self) -> Phase {
        match self.state().to_lowercase().as_str() {
            "available" | "active" | "stable" | "running" | "deprecated" => Phase::Usable,
            "deleting" | "delete_pending" | "pending_deletion" | "removal_in_progress" => {
                Phase::Deleting
            }
            "failed" | "unusable" | "obsolete" | "suspended" => Phase::Failed,
            _ => Phase::Changing,
        }
    }
}

/// Stands for the details of a resource whose common fields are all that we read.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct NoDetails {}

/// Says why a resource is in its state.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct StatusReason {
    pub(crate) code: String,
    pub(crate) message: String,
}

/// Holds the details of a virtual server instance.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Instance {
    pub(crate) profile: Reference,
    pub(crate) image: Option<Reference>,
    pub(crate) dedicated_host: Option<Reference>,
    pub(crate) boot_volume_attachment: Attachment,
    pub(crate) primary_network_interface: Interface,
}

impl Resource<Instance> {
    /// Returns the ID of the cluster that owns the instance. Upstream's controller records none.
    pub(crate) fn owner(&self) -> Option<&str> {
        owner_in_attachment_name(&self.details.boot_volume_attachment.name)
    }

    /// Returns the instance's primary IP address, once it has one.
    pub(crate) fn address(&self) -> Option<&str> {
        match self.details.primary_network_interface.primary_ip.address.as_str() {
            // IBM Cloud reports 0.0.0.0 until it has assigned an address.
            "" | "0.0.0.0" => None,
            address => Some(address),
        }
    }
}

/// Describes how a volume is attached to an instance.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Attachment {
    pub(crate) name: String,
    pub(crate) volume: Option<Reference>,
}

/// Describes a network interface of an instance.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Interface {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) subnet: Reference,
    /// The security groups. A reply about the interface has them, but one about its instance does
    /// not.
    pub(crate) security_groups: Vec<Reference>,
    primary_ip: Address,
}

/// Holds an IP address.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Address {
    pub(crate) address: String,
}

/// Holds the details of a subnet.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Subnet {
    pub(crate) ipv4_cidr_block: Option<String>,
}

/// Holds the details of a security group.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct SecurityGroup {
    pub(crate) rules: Vec<Resource<Rule>>,
    /// The network interfaces and other resources that are in the group.
    pub(crate) targets: Vec<Reference>,
}

/// Holds the details of a security group's rule.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Rule {
    pub(crate) direction: String,
    pub(crate) protocol: String,
    pub(crate) port_min: Option<u16>,
    pub(crate) port_max: Option<u16>,
    pub(crate) remote: Remote,
}

/// Names the other end of a rule's traffic: a security group, or a block of addresses.
#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct Remote {
    pub(crate) name: Option<String>,
    pub(crate) cidr_block: Option<String>,
}

/// Writes text such as `tcp 22 from 10.0.1.0/24`. Rules are compared by this text.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.protocol)?;
        match self.port_min.zip(self.port_max) {
            Some((min, max)) if min == max => write!(f, " {min}")?,
            Some((min, max)) => write!(f, " {min}-{max}")?,
            None => {}
        }
        let preposition = if self.direction == "inbound" { "from" } else { "to" };
        let remote = self.remote.name.as_deref().or(self.remote.cidr_block.as_deref());
        write!(f, " {preposition} {}", remote.unwrap_or("an address"))
    }
}

/// Holds the details of a load balancer.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct LoadBalancer {
    pub(crate) hostname: Option<String>,
    pub(crate) pools: Vec<Reference>,
}

/// Holds the details of a member of a load balancer's pool.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Member {
    #[serde(default)]
    pub(crate) target: Address,
}

/// Holds the details of a dedicated host.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct DedicatedHost {
    #[serde(default)]
    pub(crate) instance_placement_enabled: bool,
}

/// Holds the details of an image.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Image {
    file: ImageSource,
    /// The zones in which the image can be used.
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

/// Holds the details of a block storage volume.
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

/// Names the key with which a volume is encrypted.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct EncryptionKey {
    pub(crate) crn: String,
}

/// Holds the details of an instance of a service, such as Object Storage.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct ServiceInstance {
    pub(crate) guid: String,
    pub(crate) created_at: Option<String>,
    pub(crate) resource_group_id: Option<String>,
}

/// Holds the details of an IAM policy, which gives `subject` access to `resource`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Policy {
    pub(crate) subject: Attributes,
    pub(crate) resource: Attributes,
}

/// Selects a policy's subject or resource.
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

/// Holds the details of a DNS record of either DNS service.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct DnsRecord {
    /// The record's value, in Internet Services.
    content: Option<String>,
    /// The record's value, in DNS Services.
    rdata: Option<RecordData>,
}

#[derive(Clone, Debug, Deserialize)]
struct RecordData {
    cname: Option<String>,
}

impl DnsRecord {
    /// Returns the host name that the record points at, without a final dot.
    pub(crate) fn target(&self) -> Option<&str> {
        let private = self.rdata.as_ref().and_then(|rdata| rdata.cname.as_deref());
        private.or(self.content.as_deref()).map(|name| name.trim_end_matches('.'))
    }
}

/// Holds the details of a permitted network: a VPC that may resolve a private DNS zone.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct PermittedNetwork {
    pub(crate) permitted_network: PermittedVpc,
}

/// Names the VPC of a permitted network.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct PermittedVpc {
    pub(crate) vpc_crn: String,
}
