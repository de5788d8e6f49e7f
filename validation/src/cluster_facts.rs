//! Holds the cluster-wide settings that providers apply, and reads them from an Infrastructure.

use std::collections::BTreeMap;

use machine_api_support::text::non_empty;
use machine_api_types::config::v1::{
    AwsPlatformStatus, IbmCloudPlatformStatus, Infrastructure, IpFamily, OpenStackPlatformStatus,
    PlatformLoadBalancerType,
};

/// Holds the settings that a provider applies to every machine of a cluster, although no machine's
/// spec states them.
///
/// OpenShift keeps these in the status of its Infrastructure, and `Context::from` reads them there.
/// Cluster API keeps those for an OpenStackMachine in its OpenStackCluster, so you set them
/// yourself, with [`Context::with_facts`](crate::Context::with_facts).
///
/// A [`Valid`](crate::Valid) object remembers the facts of its context, and so carries them to a
/// plan or a provider. An empty field is one that is not known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClusterFacts {
    /// On AWS, the tags of every resource. A machine's own tag of the same name wins.
    pub resource_tags: BTreeMap<String, String>,
    /// The URLs that replace a cloud's public ones, by the name of the service in the
    /// Infrastructure, such as `ec2` or `VPC`.
    pub service_endpoints: BTreeMap<String, String>,
    /// On AWS, the IP versions of the cluster's network.
    pub ip_family: Option<IpFamily>,
    /// On OpenStack, the virtual addresses of the API.
    pub api_addresses: Vec<String>,
    /// On OpenStack, the virtual addresses of ingress.
    pub ingress_addresses: Vec<String>,
    /// On OpenStack, who runs the load balancers that have those addresses.
    pub load_balancer_type: Option<PlatformLoadBalancerType>,
    /// For an OpenStackMachine, the network of a port that names no network and no subnet.
    pub network_id: Option<String>,
    /// The subnets of that network in which such a port gets an address, unless it has `fixedIPs`.
    pub subnet_ids: Vec<String>,
    /// For an OpenStackMachine with the label `cluster.x-k8s.io/control-plane`, the security groups
    /// of each port that has none of its own.
    pub control_plane_security_group_ids: Vec<String>,
    /// For an OpenStackMachine without the label `cluster.x-k8s.io/control-plane`, the security
    /// groups of each port that has none of its own.
    pub worker_security_group_ids: Vec<String>,
    /// For an OpenStackMachine, further tags of its server, ports and trunks.
    pub server_tags: Vec<String>,
}

/// The empty facts, which a context without any returns by reference.
pub(crate) static NO_FACTS: ClusterFacts = ClusterFacts {
    resource_tags: BTreeMap::new(),
    service_endpoints: BTreeMap::new(),
    ip_family: None,
    api_addresses: Vec::new(),
    ingress_addresses: Vec::new(),
    load_balancer_type: None,
    network_id: None,
    subnet_ids: Vec::new(),
    control_plane_security_group_ids: Vec::new(),
    worker_security_group_ids: Vec::new(),
    server_tags: Vec::new(),
};

impl ClusterFacts {
    /// Reads the facts in the platform status of an Infrastructure.
    pub(crate) fn from_infrastructure(infrastructure: &Infrastructure) -> Self {
        let mut facts = Self::default();
        let status = infrastructure.status.as_ref();
        let Some(platform) = status.and_then(|status| status.platform_status.as_ref()) else {
            return facts;
        };
        if let Some(aws) = &platform.aws {
            facts.add_aws(aws);
        }
        if let Some(ibmcloud) = &platform.ibmcloud {
            facts.add_ibmcloud(ibmcloud);
        }
        if let Some(openstack) = &platform.openstack {
            facts.add_openstack(openstack);
        }
        facts
    }

    fn add_aws(&mut self, aws: &AwsPlatformStatus) {
        for tag in aws.resource_tags.iter().flatten() {
            if let Some(key) = non_empty(&tag.key) {
                let value = tag.value.clone().unwrap_or_default();
                self.resource_tags.insert(key.to_owned(), value);
            }
        }
        for endpoint in aws.service_endpoints.iter().flatten() {
            if let Some(name) = non_empty(&endpoint.name)
                && let Some(url) = non_empty(&endpoint.url)
            {
                self.service_endpoints.insert(name.to_owned(), url.to_owned());
            }
        }
        self.ip_family.clone_from(&aws.ip_family);
    }

    fn add_ibmcloud(&mut self, ibmcloud: &IbmCloudPlatformStatus) {
        for endpoint in ibmcloud.service_endpoints.iter().flatten() {
            if let Some(name) = &endpoint.name
                && let Some(url) = non_empty(&endpoint.url)
            {
                self.service_endpoints.insert(name.to_string(), url.to_owned());
            }
        }
    }

    fn add_openstack(&mut self, openstack: &OpenStackPlatformStatus) {
        self.api_addresses =
            addresses(&openstack.api_server_internal_ips, &openstack.api_server_internal_ip);
        self.ingress_addresses = addresses(&openstack.ingress_ips, &openstack.ingress_ip);
        let load_balancer = openstack.load_balancer.as_ref();
        self.load_balancer_type = load_balancer.and_then(|balancer| balancer.type_.clone());
    }
}

/// Returns the addresses in `list`, or else the `single` one that an older cluster has instead.
fn addresses(list: &Option<Vec<String>>, single: &Option<String>) -> Vec<String> {
    if let Some(list) = list
        && !list.is_empty()
    {
        return list.clone();
    }
    match non_empty(single) {
        Some(address) => vec![address.to_owned()],
        None => Vec::new(),
    }
}
