//! Copies the planned requests into the SDK's types.
//!
//! Nothing is decided here. Each request is destructured in full, so that a new field fails to
//! compile until it is sent.

use aws_sdk_ec2::operation::allocate_hosts::builders::AllocateHostsFluentBuilder;
use aws_sdk_ec2::operation::run_instances::builders::RunInstancesFluentBuilder;
use aws_sdk_ec2::{Client, types as sdk};

use crate::requests::{
    AllocateHosts, BlockDeviceMapping, CapacityReservation, CapacityReservationTarget, CpuOptions,
    Ebs, Filter, InstanceProfile, MarketOptions, MetadataOptions, NetworkInterface, Placement,
    PrivateDnsNameOptions, RunInstances, SpotOptions, Tag, TagSpecification,
};

/// Converts each item of a list, and returns `None` for an empty list.
///
/// The SDK would send an empty list as an empty parameter, which EC2 refuses.
pub(super) fn list<T, U: From<T>>(items: Vec<T>) -> Option<Vec<U>> {
    if items.is_empty() {
        return None;
    }
    Some(items.into_iter().map(U::from).collect())
}

pub(super) fn run_instances(ec2: &Client, request: RunInstances) -> RunInstancesFluentBuilder {
    let RunInstances {
        image_id,
        instance_type,
        min_count,
        max_count,
        client_token,
        key_name,
        iam_instance_profile,
        network_interfaces,
        block_device_mappings,
        placement,
        instance_market_options,
        capacity_reservation_specification,
        cpu_options,
        metadata_options,
        private_dns_name_options,
        tag_specifications,
    } = request;
    ec2.run_instances()
        .image_id(image_id)
        .instance_type(instance_type.as_str().into())
        .min_count(min_count)
        .max_count(max_count)
        .client_token(client_token)
        .set_key_name(key_name)
        .set_iam_instance_profile(iam_instance_profile.map(Into::into))
        .set_network_interfaces(list(network_interfaces))
        .set_block_device_mappings(list(block_device_mappings))
        .placement(placement.into())
        .set_instance_market_options(instance_market_options.map(Into::into))
        .set_capacity_reservation_specification(capacity_reservation_specification.map(Into::into))
        .set_cpu_options(cpu_options.map(Into::into))
        .set_metadata_options(metadata_options.map(Into::into))
        .set_private_dns_name_options(private_dns_name_options.map(Into::into))
        .set_tag_specifications(list(tag_specifications))
}

pub(super) fn allocate_hosts(ec2: &Client, request: AllocateHosts) -> AllocateHostsFluentBuilder {
    let AllocateHosts {
        availability_zone,
        instance_type,
        quantity,
        auto_placement,
        cpu_options,
        client_token,
        tag_specifications,
    } = request;
    ec2.allocate_hosts()
        .availability_zone(availability_zone)
        .instance_type(instance_type)
        .quantity(quantity)
        .auto_placement(auto_placement.into())
        .set_cpu_options(cpu_options.map(Into::into))
        .client_token(client_token)
        .set_tag_specifications(list(tag_specifications))
}

impl From<Filter> for sdk::Filter {
    fn from(Filter { name, values }: Filter) -> Self {
        Self::builder().name(name).set_values(list(values)).build()
    }
}

impl From<Tag> for sdk::Tag {
    fn from(Tag { key, value }: Tag) -> Self {
        Self::builder().key(key).value(value).build()
    }
}

impl From<TagSpecification> for sdk::TagSpecification {
    fn from(TagSpecification { resource_type, tags }: TagSpecification) -> Self {
        Self::builder().resource_type(resource_type.into()).set_tags(list(tags)).build()
    }
}

impl From<InstanceProfile> for sdk::IamInstanceProfileSpecification {
    fn from(InstanceProfile { name }: InstanceProfile) -> Self {
        Self::builder().name(name).build()
    }
}

impl From<NetworkInterface> for sdk::InstanceNetworkInterfaceSpecification {
    fn from(interface: NetworkInterface) -> Self {
        let NetworkInterface {
            device_index,
            interface_type,
            subnet_id,
            groups,
            associate_public_ip_address,
            associate_carrier_ip_address,
            primary_ipv6,
            ipv6_address_count,
            delete_on_termination,
        } = interface;
        Self::builder()
            .device_index(device_index)
            .interface_type(interface_type)
            .subnet_id(subnet_id)
            .set_groups(list(groups))
            .set_associate_public_ip_address(associate_public_ip_address)
            .set_associate_carrier_ip_address(associate_carrier_ip_address)
            .set_primary_ipv6(primary_ipv6)
            .set_ipv6_address_count(ipv6_address_count)
            .delete_on_termination(delete_on_termination)
            .build()
    }
}

impl From<BlockDeviceMapping> for sdk::BlockDeviceMapping {
    fn from(
        BlockDeviceMapping { device_name, ebs, virtual_name, no_device }: BlockDeviceMapping,
    ) -> Self {
        Self::builder()
            .device_name(device_name)
            .set_ebs(ebs.map(Into::into))
            .set_virtual_name(virtual_name)
            .set_no_device(no_device)
            .build()
    }
}

impl From<Ebs> for sdk::EbsBlockDevice {
    fn from(ebs: Ebs) -> Self {
        let Ebs {
            volume_size,
            volume_type,
            iops,
            throughput,
            encrypted,
            kms_key_id,
            delete_on_termination,
        } = ebs;
        Self::builder()
            .set_volume_size(volume_size)
            .set_volume_type(volume_type.as_deref().map(Into::into))
            .set_iops(iops)
            .set_throughput(throughput)
            .set_encrypted(encrypted)
            .set_kms_key_id(kms_key_id)
            .delete_on_termination(delete_on_termination)
            .build()
    }
}

impl From<Placement> for sdk::Placement {
    fn from(placement: Placement) -> Self {
        let Placement {
            availability_zone,
            group_name,
            partition_number,
            tenancy,
            affinity,
            host_id,
        } = placement;
        Self::builder()
            .set_availability_zone(availability_zone)
            .set_group_name(group_name)
            .set_partition_number(partition_number)
            .set_tenancy(tenancy.as_deref().map(Into::into))
            .set_affinity(affinity.map(Into::into))
            .set_host_id(host_id)
            .build()
    }
}

impl From<MarketOptions> for sdk::InstanceMarketOptionsRequest {
    fn from(MarketOptions { market_type, spot_options }: MarketOptions) -> Self {
        let spot_options = spot_options.map(Into::into);
        Self::builder().market_type(market_type.into()).set_spot_options(spot_options).build()
    }
}

impl From<SpotOptions> for sdk::SpotMarketOptions {
    fn from(options: SpotOptions) -> Self {
        let SpotOptions { max_price, spot_instance_type, instance_interruption_behavior } = options;
        Self::builder()
            .set_max_price(max_price)
            .spot_instance_type(spot_instance_type.into())
            .instance_interruption_behavior(instance_interruption_behavior.into())
            .build()
    }
}

impl From<CapacityReservation> for sdk::CapacityReservationSpecification {
    fn from(CapacityReservation { capacity_reservation_target }: CapacityReservation) -> Self {
        Self::builder().capacity_reservation_target(capacity_reservation_target.into()).build()
    }
}

impl From<CapacityReservationTarget> for sdk::CapacityReservationTarget {
    fn from(
        CapacityReservationTarget { capacity_reservation_id }: CapacityReservationTarget,
    ) -> Self {
        Self::builder().capacity_reservation_id(capacity_reservation_id).build()
    }
}

impl From<CpuOptions> for sdk::CpuOptionsRequest {
    fn from(CpuOptions { amd_sev_snp }: CpuOptions) -> Self {
        Self::builder().amd_sev_snp(amd_sev_snp.into()).build()
    }
}

impl From<CpuOptions> for sdk::HostCpuOptionsRequest {
    fn from(CpuOptions { amd_sev_snp }: CpuOptions) -> Self {
        Self::builder().amd_sev_snp(amd_sev_snp.into()).build()
    }
}

impl From<MetadataOptions> for sdk::InstanceMetadataOptionsRequest {
    fn from(MetadataOptions { http_tokens, http_protocol_ipv6 }: MetadataOptions) -> Self {
        Self::builder()
            .set_http_tokens(http_tokens.map(Into::into))
            .set_http_protocol_ipv6(http_protocol_ipv6.map(Into::into))
            .build()
    }
}

impl From<PrivateDnsNameOptions> for sdk::PrivateDnsNameOptionsRequest {
    fn from(options: PrivateDnsNameOptions) -> Self {
        let PrivateDnsNameOptions {
            hostname_type,
            enable_resource_name_dns_a_record,
            enable_resource_name_dns_aaaa_record,
        } = options;
        Self::builder()
            .hostname_type(hostname_type.into())
            .enable_resource_name_dns_a_record(enable_resource_name_dns_a_record)
            .enable_resource_name_dns_aaaa_record(enable_resource_name_dns_aaaa_record)
            .build()
    }
}
