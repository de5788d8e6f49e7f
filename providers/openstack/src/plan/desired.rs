//! Collects the desired state of a machine's server, in the same form for every kind and version.

use machine_api_support::text::non_empty;
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_validation::ClusterFacts;
use serde_json::json;

use super::cluster::ClusterSettings;
use crate::kinds::ServerKind;
use crate::owner::Owner;

/// Holds everything that a server is created from: the spec, and the settings outside it.
pub(crate) struct DesiredServer {
    pub(crate) owner: Owner,
    /// The machine's spec, converted to `v1beta2`.
    pub(crate) spec: hub::OpenStackMachineSpec,
    /// OpenShift's `availabilityZone`, or Cluster API's failure domain.
    pub(crate) zone: Option<String>,
    pub(crate) cluster: ClusterSettings,
    /// Whether a port with security groups of its own gets the machine's too.
    pub(crate) adds_groups_to_ports: bool,
    pub(crate) is_openshift: bool,
    /// OpenShift's `floatingIP`.
    pub(crate) floating_ip: Option<String>,
    /// OpenShift's `serverGroupName`.
    pub(crate) server_group_name: Option<String>,
}

/// Holds one port of the spec, with the name that it has in Neutron.
pub(crate) struct NamedPort {
    pub(crate) name: String,
    pub(crate) spec: hub::Port,
}

impl DesiredServer {
    pub(crate) fn new<R: ServerKind>(
        object: &R,
        owner: Owner,
        facts: &ClusterFacts,
        failure_domain: Option<&str>,
    ) -> Self {
        let openshift = object.openshift_spec();
        let zone = match openshift {
            Some(spec) => spec.availability_zone.as_deref(),
            None => failure_domain,
        };
        let floating_ip = openshift.and_then(|spec| non_empty(&spec.floating_ip));
        let server_group_name = openshift.and_then(|spec| non_empty(&spec.server_group_name));
        let spec = object.hub_spec();
        let port_count = spec.ports.as_ref().map_or(0, Vec::len);
        Self {
            owner,
            spec,
            zone: non_empty(&zone).map(str::to_owned),
            cluster: ClusterSettings::new(object, port_count, facts),
            adds_groups_to_ports: R::ADDS_GROUPS_TO_PORTS,
            is_openshift: openshift.is_some(),
            floating_ip: floating_ip.map(str::to_owned),
            server_group_name: server_group_name.map(str::to_owned),
        }
    }

    /// Returns the ports, named as upstream names them. A spec that lists none gets one.
    pub(crate) fn ports(&self) -> Vec<NamedPort> {
        let specs = match &self.spec.ports {
            Some(specs) if !specs.is_empty() => specs.clone(),
            _ => vec![hub::Port::default()],
        };
        let mut ports = Vec::new();
        for (index, spec) in specs.into_iter().enumerate() {
            let name = match non_empty(&spec.name_suffix) {
                Some(suffix) => format!("{}-{suffix}", self.owner.name),
                None => format!("{}-{index}", self.owner.name),
            };
            ports.push(NamedPort { name, spec });
        }
        ports
    }

    /// Returns the description of a port.
    ///
    /// Its digest covers the spec alone, so that it is the same whether or not the caller knows the
    /// cluster's facts.
    pub(crate) fn port_description(&self, port: &hub::Port) -> String {
        let user_text = port.description.as_deref().unwrap_or_default();
        let spec = json!([port, self.spec.security_groups]).to_string();
        self.owner.port_description(user_text, &spec)
    }

    /// Returns the tags of the server, which each port and trunk gets too.
    pub(crate) fn tags(&self) -> Vec<String> {
        let mut extra_tags = self.cluster.tags.clone();
        if self.is_openshift {
            extra_tags.extend(self.owner.openshift_tags());
        }
        let mut tags = self.spec.tags.clone().unwrap_or_default();
        for tag in extra_tags {
            if !tags.contains(&tag) {
                tags.push(tag);
            }
        }
        tags
    }

    /// Returns whether the server group is to be created if it is missing. That is so for an
    /// OpenShift Machine with a `serverGroupName` and no `serverGroupID`.
    pub(crate) fn creates_missing_group(&self) -> bool {
        self.server_group_name.is_some()
            && self.spec.server_group.as_ref().is_some_and(|group| group.id.is_none())
    }
}
