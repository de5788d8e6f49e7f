//! An instance's addresses, as its node will report them.

use aws_sdk_ec2::types::{Instance, NetworkInterfaceStatus};
use machine_api_provider::Error;
use machine_api_types::core::v1::NodeAddress;
use machine_api_types::core::v1::NodeAddressType::{
    ExternalDns, ExternalIp, Hostname, InternalDns, InternalIp,
};

use super::Scope;
use super::failure::{CallResult, SdkResult};

/// What a VPC has for its DHCP options' ID when it has none.
const NO_DHCP_OPTIONS: &str = "default";

/// `domains` are those that the VPC hands out. A node may name itself under any of them, and its
/// certificate request is approved only for names that its machine lists.
pub(super) fn node_addresses(instance: &Instance, domains: &[String]) -> Vec<NodeAddress> {
    let mut addresses = Vec::new();
    let mut add = |type_, address: Option<&str>| {
        let address =
            address.filter(|text| !text.is_empty()).map(|text| NodeAddress::new(type_, text));
        if let Some(address) = address.filter(|address| !addresses.contains(address)) {
            addresses.push(address);
        }
    };
    let interfaces = instance.network_interfaces().iter();
    for interface in interfaces.filter(|i| i.status() == Some(&NetworkInterfaceStatus::InUse)) {
        let v6 = interface.ipv6_addresses().iter().map(|address| address.ipv6_address());
        let v4 =
            interface.private_ip_addresses().iter().map(|address| address.private_ip_address());
        v6.chain(v4).for_each(|address| add(InternalIp, address));
    }
    add(InternalIp, instance.private_ip_address());
    add(ExternalIp, instance.public_ip_address());
    add(InternalDns, instance.private_dns_name());
    add(Hostname, instance.private_dns_name());
    if let Some((host, _)) = instance.private_dns_name().and_then(|name| name.split_once('.')) {
        for domain in domains {
            add(InternalDns, Some(format!("{host}.{domain}").trim_end_matches('.')));
        }
    }
    add(ExternalDns, instance.public_dns_name());
    addresses
}

impl Scope<'_> {
    /// The domains of the VPC's DHCP options; an empty one where they name none.
    pub(super) async fn dhcp_domains(&self, instance: &Instance) -> Result<Vec<String>, Error> {
        let ec2 = &self.clients.ec2;
        let Some(vpc_id) = instance.vpc_id() else { return Ok(Vec::new()) };
        let vpcs = ec2.describe_vpcs().vpc_ids(vpc_id).send().await.during("ec2:DescribeVpcs")?;
        let options_id = vpcs.vpcs().iter().find_map(|vpc| vpc.dhcp_options_id());
        let Some(options_id) = options_id.filter(|id| *id != NO_DHCP_OPTIONS) else {
            return Ok(Vec::new());
        };
        let reply = ec2.describe_dhcp_options().dhcp_options_ids(options_id).send().await;
        // In a VPC that another account shares with us, the options may be hidden.
        let reply =
            reply.during("ec2:DescribeDhcpOptions").unless(&["InvalidDhcpOptionID.NotFound"])?;
        let Some(options) = reply.as_ref().and_then(|reply| reply.dhcp_options().first()) else {
            return Ok(Vec::new());
        };
        let domains = (options.dhcp_configurations().iter())
            .find(|option| option.key() == Some("domain-name"))
            .and_then(|option| option.values().first()?.value());
        Ok(domains.unwrap_or_default().split(' ').map(str::to_owned).collect())
    }
}
