//! The part of an Infrastructure that is specific to AWS.

use serde_json::json;

use crate::wire::{Rest, Wire, wire_enum};

/// Holds the settings of a cluster on AWS.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct AwsPlatformSpec {
    /// Endpoints to use instead of AWS's own.
    pub service_endpoints: Option<Vec<AwsServiceEndpoint>>,
    pub(crate) rest: Rest,
}

/// Holds the status of a cluster on AWS.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct AwsPlatformStatus {
    /// The region in which the cluster's resources are created.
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
    #[wire(gate = AwsDualStackInstall, schema = [DefaultText("IPv4"), IMMUTABLE_ONCE_SET])]
    pub ip_family: Option<IpFamily>,
    pub(crate) rest: Rest,
}

/// Holds the endpoint at which one service of AWS is reached.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct AwsServiceEndpoint {
    /// The service, such as `ec2`.
    #[wire(schema = [AWS_SERVICE_NAME])]
    pub name: Option<String>,
    /// The service's address, which begins with `https://`.
    #[wire(schema = [HTTPS_URL])]
    pub url: Option<String>,
    pub(crate) rest: Rest,
}

/// Describes a tag on the resources of a cluster.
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

/// Says how the names of a cluster's load balancers are resolved.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(schema = [
    Rule(
        "!has(self.clusterHosted) || self.?dnsType.orValue('ClusterHosted') == 'ClusterHosted'",
        "clusterHosted needs the dnsType ClusterHosted",
    ),
])]
#[non_exhaustive]
pub struct CloudLoadBalancerConfig {
    /// Who resolves the load balancers' names; `PlatformDefault` when unset. It cannot change.
    #[wire(schema = [DefaultText("PlatformDefault"), IMMUTABLE_ONCE_SET])]
    pub dns_type: Option<DnsType>,
    /// The addresses with which the cluster answers DNS queries. Requires the `dnsType`
    /// `ClusterHosted`.
    pub cluster_hosted: Option<CloudLoadBalancerIps>,
    pub(crate) rest: Rest,
}

/// Holds the addresses of a cluster's load balancers.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct CloudLoadBalancerIps {
    /// The addresses of the internal API's load balancer.
    #[wire(name = "apiIntLoadBalancerIPs", length = 0..=16, schema = [Set, IP_ADDRESSES])]
    pub api_int_load_balancer_ips: Option<Vec<String>>,
    /// The addresses of the public API's load balancer.
    #[wire(name = "apiLoadBalancerIPs", length = 0..=16, schema = [Set, IP_ADDRESSES])]
    pub api_load_balancer_ips: Option<Vec<String>>,
    /// The addresses of the ingress load balancer.
    #[wire(name = "ingressLoadBalancerIPs", length = 0..=16, schema = [Set, IP_ADDRESSES])]
    pub ingress_load_balancer_ips: Option<Vec<String>>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says who resolves the names of a cluster's load balancers.
    closed enum DnsType {
        /// The cluster itself.
        ClusterHosted = "ClusterHosted",
        /// The cloud's DNS service.
        PlatformDefault = "PlatformDefault",
    }
}

wire_enum! {
    /// Holds the IP versions of a network.
    closed enum IpFamily {
        /// IPv4 alone.
        Ipv4 = "IPv4",
        /// IPv4 and IPv6, with IPv6 first.
        DualStackIpv6Primary = "DualStackIPv6Primary",
        /// IPv4 and IPv6, with IPv4 first.
        DualStackIpv4Primary = "DualStackIPv4Primary",
    }
}
