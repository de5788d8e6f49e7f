//! Defines EC2's requests as plain structs, with EC2's names for their fields.
//!
//! A plan shows these structs, and the provider sends them. They are not the SDK's own types, so
//! that planning does not need the SDK.

use serde::Serialize;

/// Declares structs whose fields are serialized in PascalCase, as in EC2's API reference.
macro_rules! requests {
    ($($name:ident { $($(#[$meta:meta])* $field:ident: $type:ty,)* })*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Serialize)]
        #[serde(rename_all = "PascalCase")]
        pub(crate) struct $name { $($(#[$meta])* pub(crate) $field: $type,)* }
    )*};
}

requests! {
    Filter { name: String, values: Vec<String>, }
    Tag { key: String, value: String, }
    TagSpecification { resource_type: &'static str, tags: Vec<Tag>, }

    DescribeSubnets { subnet_ids: Vec<String>, filters: Vec<Filter>, }
    DescribeSecurityGroups { group_ids: Vec<String>, filters: Vec<Filter>, }
    DescribeHosts { filter: Vec<Filter>, }

    AllocateHosts {
        availability_zone: String,
        instance_type: String,
        quantity: i32,
        auto_placement: &'static str,
        cpu_options: Option<CpuOptions>,
        client_token: String,
        tag_specifications: Vec<TagSpecification>,
    }

    RunInstances {
        image_id: String,
        instance_type: String,
        min_count: i32,
        max_count: i32,
        client_token: String,
        key_name: Option<String>,
        iam_instance_profile: Option<InstanceProfile>,
        network_interfaces: Vec<NetworkInterface>,
        block_device_mappings: Vec<BlockDeviceMapping>,
        placement: Placement,
        instance_market_options: Option<MarketOptions>,
        capacity_reservation_specification: Option<CapacityReservation>,
        cpu_options: Option<CpuOptions>,
        metadata_options: Option<MetadataOptions>,
        private_dns_name_options: Option<PrivateDnsNameOptions>,
        tag_specifications: Vec<TagSpecification>,
    }
    InstanceProfile { name: String, }
    NetworkInterface {
        device_index: i32,
        interface_type: &'static str,
        subnet_id: String,
        groups: Vec<String>,
        associate_public_ip_address: Option<bool>,
        associate_carrier_ip_address: Option<bool>,
        primary_ipv6: Option<bool>,
        ipv6_address_count: Option<i32>,
        delete_on_termination: bool,
    }
    BlockDeviceMapping {
        device_name: String,
        ebs: Option<Ebs>,
        virtual_name: Option<String>,
        no_device: Option<String>,
    }
    Ebs {
        volume_size: Option<i32>,
        volume_type: Option<String>,
        iops: Option<i32>,
        throughput: Option<i32>,
        encrypted: Option<bool>,
        kms_key_id: Option<String>,
        delete_on_termination: bool,
    }
    Placement {
        availability_zone: Option<String>,
        group_name: Option<String>,
        partition_number: Option<i32>,
        tenancy: Option<String>,
        affinity: Option<&'static str>,
        host_id: Option<String>,
    }
    MarketOptions { market_type: &'static str, spot_options: Option<SpotOptions>, }
    SpotOptions {
        max_price: Option<String>,
        spot_instance_type: &'static str,
        instance_interruption_behavior: &'static str,
    }
    CapacityReservation { capacity_reservation_target: CapacityReservationTarget, }
    CapacityReservationTarget { capacity_reservation_id: String, }
    CpuOptions { amd_sev_snp: &'static str, }
    MetadataOptions { http_tokens: Option<&'static str>, http_protocol_ipv6: Option<&'static str>, }
    PrivateDnsNameOptions {
        hostname_type: &'static str,
        enable_resource_name_dns_a_record: bool,
        #[serde(rename = "EnableResourceNameDnsAAAARecord")]
        enable_resource_name_dns_aaaa_record: bool,
    }
}

impl Filter {
    /// Creates a filter that matches `value` literally, by escaping any wildcards in it.
    pub(crate) fn exact(name: impl Into<String>, value: &str) -> Self {
        let escaped = value.replace('\\', r"\\").replace('*', r"\*").replace('?', r"\?");
        Self { name: name.into(), values: vec![escaped] }
    }
}

impl Tag {
    pub(crate) fn new(key: impl Into<String>, value: impl Into<String>) -> Self {
        Self { key: key.into(), value: value.into() }
    }
}
