//! Lists an instance's addresses and DNS names, as its node will report them.

use aws_sdk_ec2::types::{DhcpOptions, Instance, NetworkInterfaceStatus};
use machine_api_provider::Error;
use machine_api_types::core::v1::NodeAddress;
use machine_api_types::core::v1::NodeAddressType::{
    ExternalDns, ExternalIp, Hostname, InternalDns, InternalIp,
};

use super::errors::{CallResult, SdkResult};
use super::scope::MachineScope;

/// The ID that a VPC gives for its DHCP options when it has none.
const NO_DHCP_OPTIONS: &str = "default";

/// Returns the value for a Machine's `status.addresses`, with no duplicates.
///
/// `domains` are those that the VPC hands out. A node may name itself under any of them, and its
/// certificate request is approved only for names that its machine lists.
pub(super) fn node_addresses(instance: &Instance, domains: &[String]) -> Vec<NodeAddress> {
    let mut addresses = Vec::new();
    let mut add = |type_, text: Option<&str>| {
        let Some(text) = text else { return };
        let address = NodeAddress::new(type_, text);
        if !text.is_empty() && !addresses.contains(&address) {
            addresses.push(address);
        }
    };
    for interface in instance.network_interfaces() {
        if interface.status() != Some(&NetworkInterfaceStatus::InUse) {
            continue;
        }
        for address in interface.ipv6_addresses() {
            add(InternalIp, address.ipv6_address());
        }
        for address in interface.private_ip_addresses() {
            add(InternalIp, address.private_ip_address());
        }
    }
    add(InternalIp, instance.private_ip_address());
    add(ExternalIp, instance.public_ip_address());
    add(InternalDns, instance.private_dns_name());
    add(Hostname, instance.private_dns_name());
    if let Some(dns_name) = instance.private_dns_name()
        && let Some((host, _)) = dns_name.split_once('.')
    {
        for domain in domains {
            // An empty domain gives the bare host name.
            let name = format!("{host}.{domain}");
            add(InternalDns, Some(name.trim_end_matches('.')));
        }
    }
    add(ExternalDns, instance.public_dns_name());
    addresses
}

impl MachineScope<'_> {
    /// Returns the domains in the DHCP options of the instance's VPC.
    ///
    /// If the options name no domain, the result is one empty domain.
    pub(super) async fn dhcp_domains(&self, instance: &Instance) -> Result<Vec<String>, Error> {
        let Some(vpc_id) = instance.vpc_id() else { return Ok(Vec::new()) };
        let Some(options) = self.dhcp_options(vpc_id).await? else { return Ok(Vec::new()) };
        let domains = domain_name_option(&options).unwrap_or("");
        Ok(domains.split(' ').map(str::to_owned).collect())
    }

    async fn dhcp_options(&self, vpc_id: &str) -> Result<Option<DhcpOptions>, Error> {
        let request = self.clients.ec2.describe_vpcs().vpc_ids(vpc_id);
        let reply = request.send().await.for_action("ec2:DescribeVpcs")?;
        let options_id = match reply.vpcs().iter().find_map(|vpc| vpc.dhcp_options_id()) {
            None | Some(NO_DHCP_OPTIONS) => return Ok(None),
            Some(id) => id,
        };

        let request = self.clients.ec2.describe_dhcp_options().dhcp_options_ids(options_id);
        let reply = request.send().await.for_action("ec2:DescribeDhcpOptions");
        // In a VPC that another account shares with us, the options may be hidden.
        let Some(reply) = reply.ignore_codes(&["InvalidDhcpOptionID.NotFound"])? else {
            return Ok(None);
        };
        Ok(reply.dhcp_options().first().cloned())
    }
}

/// Returns the option `domain-name`, whose domains are separated by spaces.
fn domain_name_option(options: &DhcpOptions) -> Option<&str> {
    let settings = options.dhcp_configurations();
    let setting = settings.iter().find(|setting| setting.key() == Some("domain-name"))?;
    setting.values().first()?.value()
}
