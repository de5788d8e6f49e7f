//! Builds the requests that look up what a Machine names, and that create its instance.

use machine_api_provider::{Error, Handle};
use machine_api_support::text::{non_empty, quote};
use machine_api_types::machine::v1beta1::ibmcloud::{BootVolume, IbmCloudMachineProviderSpec};
use machine_api_types::machine::v1beta1::{Machine, labels};
use serde_json::{Value, json};

use crate::call::Call;
use crate::errors::spec_error;
use crate::names::Names;
use crate::operations as op;

const MAX_TAG_CHARS: usize = 128;

/// Holds what a Machine says about its instance.
///
/// An invalid Machine must still be found and deleted, so a getter returns empty text for a field
/// that is missing.
pub(crate) struct MachineConfig<'a> {
    /// The name of the Machine, and of its instance.
    pub(crate) name: &'a str,
    pub(crate) names: Names<'a>,
    pub(crate) region: &'a str,
    pub(crate) is_master: bool,
    pub(crate) spec: &'a IbmCloudMachineProviderSpec,
}

/// Holds the IDs of the resources that a provider spec names.
pub(crate) struct ResourceIds {
    pub(crate) resource_group: String,
    pub(crate) vpc: String,
    pub(crate) subnet: String,
    pub(crate) image: String,
    pub(crate) security_groups: Vec<String>,
    pub(crate) dedicated_host: Option<String>,
}

/// Holds the tags for an instance.
pub(crate) struct InstanceTags {
    pub(crate) tags: Vec<String>,
    /// One warning for each tag of the spec that IBM Cloud would refuse.
    pub(crate) warnings: Vec<String>,
}

impl<'a> MachineConfig<'a> {
    pub(crate) fn new(handle: &Handle<'a, Machine>) -> Result<Self, Error> {
        let machine = handle.object();
        let Some(spec) = machine.ibmcloud() else {
            return Err(spec_error(&["kind"], "is not IBM Cloud's; use that platform's provider"));
        };
        let Some(region) = non_empty(&spec.region).or(handle.cluster_region()) else {
            return Err(spec_error(&["region"], "is needed to find the instance; set it"));
        };
        let role = machine.metadata.labels.as_ref().and_then(|all| all.get(labels::ROLE));
        Ok(Self {
            name: handle.name(),
            names: Names { cluster_id: handle.cluster_id() },
            region,
            is_master: role.is_some_and(|role| role == "master"),
            spec,
        })
    }

    pub(crate) fn resource_group(&self) -> &'a str {
        non_empty(&self.spec.resource_group).unwrap_or_default()
    }

    /// Returns the resource group of the VPC, unless that is the instance's own.
    pub(crate) fn network_resource_group(&self) -> Option<&'a str> {
        non_empty(&self.spec.network_resource_group).filter(|name| *name != self.resource_group())
    }

    pub(crate) fn vpc(&self) -> &'a str {
        non_empty(&self.spec.vpc).unwrap_or_default()
    }

    pub(crate) fn zone(&self) -> &'a str {
        non_empty(&self.spec.zone).unwrap_or_default()
    }

    pub(crate) fn image(&self) -> &'a str {
        non_empty(&self.spec.image).unwrap_or_default()
    }

    pub(crate) fn subnet(&self) -> &'a str {
        let interface = self.spec.primary_network_interface.as_ref();
        interface.and_then(|interface| non_empty(&interface.subnet)).unwrap_or_default()
    }

    pub(crate) fn security_groups(&self) -> &'a [String] {
        let interface = self.spec.primary_network_interface.as_ref();
        interface.and_then(|interface| interface.security_groups.as_deref()).unwrap_or_default()
    }

    /// Returns the call that lists the instances with the machine's name.
    pub(crate) fn find_instance(&self) -> Call {
        op::LIST_INSTANCES.with("name", self.name)
    }

    /// Returns the call that creates the machine's instance.
    pub(crate) fn create_instance(&self, ids: &ResourceIds, user_data: Option<&str>) -> Call {
        let mut interface = json!({"subnet": {"id": ids.subnet}});
        if !ids.security_groups.is_empty() {
            interface["security_groups"] =
                ids.security_groups.iter().map(|id| json!({"id": id})).collect();
        }
        let boot_volume = self.spec.boot_volume.clone().unwrap_or_default();
        let mut body = json!({
            "name": self.name,
            "zone": {"name": self.zone()},
            "profile": {"name": self.spec.profile},
            "image": {"id": ids.image},
            "vpc": {"id": ids.vpc},
            "resource_group": {"id": ids.resource_group},
            "primary_network_interface": interface,
            "boot_volume_attachment": {
                "name": self.names.boot_attachment(),
                "delete_volume_on_instance_delete": true,
                "volume": self.boot_volume_request(&boot_volume),
            },
        });
        if let Some(host_id) = &ids.dedicated_host {
            body["placement_target"] = json!({"id": host_id});
        }
        if let Some(user_data) = user_data {
            body["user_data"] = user_data.into();
        }
        op::CREATE_INSTANCE.body(body)
    }

    /// Returns the part of that call which describes the boot volume.
    ///
    /// It leaves out a setting that the volume's profile does not take.
    pub(crate) fn boot_volume_request(&self, spec: &BootVolume) -> Value {
        let profile = non_empty(&spec.profile).unwrap_or("general-purpose");
        let mut volume = json!({
            "profile": {"name": profile},
            "user_tags": [self.names.ownership_tag()],
        });
        if let Some(size @ 1..) = spec.size_gib {
            volume["capacity"] = size.into();
        }
        if let Some(iops @ 1..) = spec.iops
            && matches!(profile, "custom" | "sdp")
        {
            volume["iops"] = iops.into();
        }
        if let Some(bandwidth @ 1..) = spec.bandwidth
            && profile == "sdp"
        {
            volume["bandwidth"] = bandwidth.into();
        }
        if let Some(key) = non_empty(&spec.encryption_key) {
            volume["encryption_key"] = json!({"crn": key});
        }
        volume
    }

    /// Returns the ownership tag and the spec's tags.
    ///
    /// Upstream applies no tags, so one that IBM Cloud would refuse must not stop a machine. It is
    /// left out with a warning.
    pub(crate) fn tags(&self) -> InstanceTags {
        let mut tags = vec![self.names.ownership_tag()];
        let mut warnings = Vec::new();
        for tag in self.spec.tags.iter().flatten() {
            // IBM Cloud stores tags in lower case.
            let text = match (non_empty(&tag.name), non_empty(&tag.value)) {
                (Some(name), Some(value)) => format!("{name}:{value}").to_lowercase(),
                (Some(word), None) | (None, Some(word)) => word.to_lowercase(),
                (None, None) => String::new(),
            };
            if !is_valid_tag(&text) {
                warnings.push(format!(
                    "the tag {} is left out; use up to {MAX_TAG_CHARS} letters, digits, spaces \
                     and `_.:-`",
                    quote(&text)
                ));
            } else if !tags.contains(&text) {
                tags.push(text);
            }
        }
        InstanceTags { tags, warnings }
    }
}

fn is_valid_tag(tag: &str) -> bool {
    !tag.is_empty()
        && tag.len() <= MAX_TAG_CHARS
        && tag.chars().all(|c| c.is_ascii_alphanumeric() || " _.:-".contains(c))
}

/// Returns the call that lists an account's resource groups with this name.
pub(crate) fn find_resource_group(account_id: &str, name: &str) -> Call {
    op::LIST_RESOURCE_GROUPS.with("account_id", account_id).with("name", name)
}

/// Returns the call that lists a resource group's own images with this name.
pub(crate) fn find_image(name: &str, group_id: &str) -> Call {
    op::LIST_IMAGES
        .with("name", name)
        .with("visibility", "private")
        .with("resource_group.id", group_id)
}

/// Returns the call that lists a resource group's dedicated hosts with this name.
pub(crate) fn find_dedicated_host(name: &str, group_id: &str) -> Call {
    op::LIST_HOSTS.with("name", name).with("resource_group.id", group_id)
}

/// Returns the call that attaches tags to the resource with this CRN.
pub(crate) fn attach_tags(tags: &[String], crn: &str) -> Call {
    let body = json!({"tag_names": tags, "resources": [{"resource_id": crn}]});
    op::ATTACH_TAGS.with("tag_type", "user").body(body)
}

/// Returns the call that adds an address to a load balancer's pool.
pub(crate) fn add_pool_member(balancer_id: &str, pool_id: &str, address: &str, port: u16) -> Call {
    op::CREATE_MEMBER
        .with("load_balancer_id", balancer_id)
        .with("pool_id", pool_id)
        .body(json!({"port": port, "target": {"address": address}}))
}
