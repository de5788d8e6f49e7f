//! The requests that find what a machine names, and make its instance.

use machine_api_provider::{Error, Handle};
use machine_api_support::text::{non_empty, quote};
use machine_api_types::machine::v1beta1::ibmcloud::{BootVolume, IbmCloudMachineProviderSpec};
use machine_api_types::machine::v1beta1::{Machine, labels};
use serde_json::{Value, json};

use crate::call::Call;
use crate::in_spec;
use crate::names::Names;
use crate::operations::{self as op};

const MAX_TAG_CHARS: usize = 128;

/// A machine's spec, with an empty text for what a broken one lacks.
pub(crate) struct Blueprint<'a> {
    pub(crate) name: &'a str,
    pub(crate) names: Names<'a>,
    pub(crate) region: &'a str,
    pub(crate) is_master: bool,
    pub(crate) spec: &'a IbmCloudMachineProviderSpec,
}

/// What a machine's names stand for.
pub(crate) struct Ids {
    pub(crate) group: String,
    pub(crate) vpc: String,
    pub(crate) subnet: String,
    pub(crate) image: String,
    pub(crate) security_groups: Vec<String>,
    pub(crate) host: Option<String>,
}

impl<'a> Blueprint<'a> {
    pub(crate) fn of(handle: &Handle<'a, Machine>) -> Result<Self, Error> {
        let machine = handle.object();
        let spec = machine.ibmcloud().ok_or_else(|| {
            in_spec(&["kind"], "is not IBM Cloud's; use that platform's provider")
        })?;
        let region = non_empty(&spec.region).or(handle.cluster_region());
        let role = machine.metadata.labels.as_ref().and_then(|all| all.get(labels::ROLE));
        Ok(Self {
            name: handle.name(),
            names: Names(handle.cluster_id()),
            region: region
                .ok_or_else(|| in_spec(&["region"], "is needed to find the instance; set it"))?,
            is_master: role.is_some_and(|role| role == "master"),
            spec,
        })
    }

    pub(crate) fn group(&self) -> &'a str {
        non_empty(&self.spec.resource_group).unwrap_or_default()
    }

    /// The resource group of the VPC, if that is another one.
    pub(crate) fn network_group(&self) -> Option<&'a str> {
        non_empty(&self.spec.network_resource_group).filter(|name| *name != self.group())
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

    pub(crate) fn find_instance(&self) -> Call {
        op::LIST_INSTANCES.with("name", self.name)
    }

    pub(crate) fn create_instance(&self, ids: &Ids, user_data: Option<&str>) -> Call {
        let mut interface = json!({"subnet": {"id": ids.subnet}});
        if !ids.security_groups.is_empty() {
            interface["security_groups"] =
                ids.security_groups.iter().map(|id| json!({"id": id})).collect();
        }
        let mut body = json!({
            "name": self.name,
            "zone": {"name": self.zone()},
            "profile": {"name": self.spec.profile},
            "image": {"id": ids.image},
            "vpc": {"id": ids.vpc},
            "resource_group": {"id": ids.group},
            "primary_network_interface": interface,
            "boot_volume_attachment": {
                "name": self.names.owner_mark(),
                "delete_volume_on_instance_delete": true,
                "volume": self.boot_volume(&self.spec.boot_volume.clone().unwrap_or_default()),
            },
        });
        if let Some(host) = &ids.host {
            body["placement_target"] = json!({"id": host});
        }
        if let Some(user_data) = user_data {
            body["user_data"] = user_data.into();
        }
        op::CREATE_INSTANCE.body(body)
    }

    pub(crate) fn boot_volume(&self, wanted: &BootVolume) -> Value {
        let profile = non_empty(&wanted.profile).unwrap_or("general-purpose");
        let mut volume = json!({"profile": {"name": profile}, "user_tags": [self.names.tag()]});
        let figures = [
            ("capacity", wanted.size_gib, true),
            ("iops", wanted.iops, matches!(profile, "custom" | "sdp")),
            ("bandwidth", wanted.bandwidth, profile == "sdp"),
        ];
        for (key, figure, is_taken) in figures {
            if let Some(figure) = figure.filter(|figure| *figure > 0 && is_taken) {
                volume[key] = figure.into();
            }
        }
        if let Some(key) = non_empty(&wanted.encryption_key) {
            volume["encryption_key"] = json!({"crn": key});
        }
        volume
    }

    /// The instance's tags, and a warning for each of the spec's that IBM Cloud would refuse.
    /// Upstream applies none, so such a tag must not stop a machine.
    pub(crate) fn tags(&self) -> (Vec<String>, Vec<String>) {
        let (mut tags, mut warnings) = (vec![self.names.tag()], Vec::new());
        for tag in self.spec.tags.iter().flatten() {
            let parts = [non_empty(&tag.name), non_empty(&tag.value)];
            // IBM Cloud stores tags in lower case.
            let text = parts.into_iter().flatten().collect::<Vec<_>>().join(":").to_lowercase();
            let is_allowed = |c: char| c.is_ascii_alphanumeric() || " _.:-".contains(c);
            if text.is_empty() || text.len() > MAX_TAG_CHARS || !text.chars().all(is_allowed) {
                warnings.push(format!(
                    "the tag {} is left out; use up to {MAX_TAG_CHARS} letters, digits, spaces and `_.:-`",
                    quote(&text)
                ));
            } else if !tags.contains(&text) {
                tags.push(text);
            }
        }
        (tags, warnings)
    }
}

pub(crate) fn find_group(account: &str, name: &str) -> Call {
    op::LIST_GROUPS.with("account_id", account).with("name", name)
}

pub(crate) fn find_image(name: &str, group: &str) -> Call {
    op::LIST_IMAGES
        .with("name", name)
        .with("visibility", "private")
        .with("resource_group.id", group)
}

pub(crate) fn find_host(name: &str, group: &str) -> Call {
    op::LIST_HOSTS.with("name", name).with("resource_group.id", group)
}

pub(crate) fn attach_tags(tags: &[String], crn: &str) -> Call {
    let body = json!({"tag_names": tags, "resources": [{"resource_id": crn}]});
    op::ATTACH_TAGS.with("tag_type", "user").body(body)
}

pub(crate) fn join_pool(balancer: &str, pool: &str, address: &str, port: u16) -> Call {
    let call = op::CREATE_MEMBER.with("load_balancer_id", balancer).with("pool_id", pool);
    call.body(json!({"port": port, "target": {"address": address}}))
}
