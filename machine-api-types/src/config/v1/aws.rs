//! An Infrastructure on AWS.

use serde_json::json;

use crate::wire::{Rest, Wire, wire_enum};

/// The settings of a cluster on AWS.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct AwsPlatformSpec {
    /// Endpoints to use instead of AWS's own.
    pub service_endpoints: Option<Vec<AwsServiceEndpoint>>,
    pub(crate) rest: Rest,
}

/// What is known of a cluster on AWS.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct AwsPlatformStatus {
    /// The region in which its resources are made.
    pub region: Option<String>,
    /// The endpoints in use instead of AWS's own.
    pub service_endpoints: Option<Vec<AwsServiceEndpoint>>,
    /// Tags for every resource of the cluster.
    #[wire(length = 0..=25)]
    pub resource_tags: Option<Vec<AwsResourceTag>>,
    /// Who answers DNS queries for the load balancers; the platform when unset.
    #[wire(schema = [DefaultJson(|| json!({"dnsType": "PlatformDefault"})), Nullable])]
    pub cloud_load_balancer_config: Option<CloudLoadBalancerConfig>,
    /// The IP versions of the cluster's network; `IPv4` when unset. It cannot change.
    #[wire(gate = AwsDualStackInstall, schema = [DefaultText("IPv4"), UNCHANGING])]
    pub ip_family: Option<IpFamily>,
    pub(crate) rest: Rest,
}

/// Where one service of AWS is reached.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct AwsServiceEndpoint {
    /// The service, such as `ec2`.
    #[wire(schema = [AWS_SERVICE_NAME])]
    pub name: Option<String>,
    /// Its address, which begins with `https://`.
    #[wire(schema = [HTTPS_URL])]
    pub url: Option<String>,
    pub(crate) rest: Rest,
}

/// A tag on the resources of a cluster.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct AwsResourceTag {
    /// The tag's name.
    #[wire(required, length = 1..=128, schema = [AWS_TAG_TEXT])]
    pub key: Option<String>,
    /// The tag's value.
    #[wire(required, length = 1..=256, schema = [AWS_TAG_TEXT])]
    pub value: Option<String>,
    pub(crate) rest: Rest,
}

/// How the names of a cluster's load balancers are resolved.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [
    Rule(
        "!has(self.clusterHosted) || self.?dnsType.orValue('ClusterHosted') == 'ClusterHosted'",
        "clusterHosted needs the dnsType ClusterHosted",
    ),
])]
#[non_exhaustive]
pub struct CloudLoadBalancerConfig {
    /// Who resolves them; `PlatformDefault` when unset. It cannot change.
    #[wire(schema = [DefaultText("PlatformDefault"), UNCHANGING])]
    pub dns_type: Option<DnsType>,
    /// The addresses to answer with. Needs the `ClusterHosted` type.
    pub cluster_hosted: Option<CloudLoadBalancerIps>,
    pub(crate) rest: Rest,
}

/// The addresses of a cluster's load balancers.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct CloudLoadBalancerIps {
    /// Those of the internal API.
    #[wire(name = "apiIntLoadBalancerIPs", length = 0..=16, schema = [Set, IP_ADDRESSES])]
    pub api_int_load_balancer_ips: Option<Vec<String>>,
    /// Those of the public API.
    #[wire(name = "apiLoadBalancerIPs", length = 0..=16, schema = [Set, IP_ADDRESSES])]
    pub api_load_balancer_ips: Option<Vec<String>>,
    /// Those of ingress.
    #[wire(name = "ingressLoadBalancerIPs", length = 0..=16, schema = [Set, IP_ADDRESSES])]
    pub ingress_load_balancer_ips: Option<Vec<String>>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Who resolves the names of a cluster's load balancers.
    closed enum DnsType {
        /// The cluster itself.
        ClusterHosted = "ClusterHosted",
        /// The cloud's DNS service.
        PlatformDefault = "PlatformDefault",
    }
}

wire_enum! {
    /// The IP versions of a network.
    closed enum IpFamily {
        /// IPv4 alone.
        Ipv4 = "IPv4",
        /// Both, with IPv6 first.
        DualStackIpv6Primary = "DualStackIPv6Primary",
        /// Both, with IPv4 first.
        DualStackIpv4Primary = "DualStackIPv4Primary",
    }
}
