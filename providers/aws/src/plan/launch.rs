//! Builds the `RunInstances` and `AllocateHosts` requests from a spec and its resolved references.

use machine_api_support::text::non_empty;
use machine_api_types::config::v1::IpFamily;
use machine_api_types::machine::v1beta1::aws::{
    self, ConfidentialCompute, HostAffinity, MarketType, MetadataServiceAuthentication, VolumeType,
};
use machine_api_validation::ClusterFacts;

use super::lookups::{self, Resolved, id_of};
use crate::owner::{ALLOCATED_HOST_KEY, MAX_TAGS, Owner, add_cluster_tags};
use crate::requests::{
    AllocateHosts, BlockDeviceMapping, CapacityReservation, CapacityReservationTarget, CpuOptions,
    Ebs, InstanceProfile, MarketOptions, MetadataOptions, NetworkInterface, Placement,
    PrivateDnsNameOptions, RunInstances, SpotOptions, Tag, TagSpecification,
};
use crate::spec::Config;

/// Builds the request that launches the instance. It lacks the user data, which no plan may hold.
pub(crate) fn run_instances(
    config: &Config,
    owner: Owner<'_>,
    facts: &ClusterFacts,
    resolved: &Resolved,
    client_token: String,
) -> RunInstances {
    let tags = all_tags(owner, &config.tags, facts);
    let mut block_device_mappings = Vec::new();
    for device in config.block_devices.iter().flatten() {
        if device.has_effect() {
            block_device_mappings.push(block_device(device, resolved));
        }
    }
    RunInstances {
        image_id: lookups::image_id(config).to_owned(),
        instance_type: lookups::instance_type(config).to_owned(),
        min_count: 1,
        max_count: 1,
        client_token,
        key_name: owned(&config.key_name),
        iam_instance_profile: id_of(config.iam_instance_profile.as_ref())
            .map(|name| InstanceProfile { name: name.to_owned() }),
        network_interfaces: vec![network_interface(config, facts, resolved)],
        block_device_mappings,
        placement: placement(config, resolved),
        instance_market_options: market_options(config),
        capacity_reservation_specification: capacity_reservation(config),
        cpu_options: cpu_options(config),
        metadata_options: metadata_options(config, facts),
        private_dns_name_options: private_dns_name_options(facts),
        tag_specifications: vec![
            TagSpecification { resource_type: "instance", tags: instance_tags(&tags, resolved) },
            TagSpecification { resource_type: "volume", tags: tags.clone() },
            TagSpecification { resource_type: "network-interface", tags },
        ],
    }
}

/// Builds the request that allocates a dedicated host for this machine alone.
pub(crate) fn allocate_hosts(
    config: &Config,
    owner: Owner<'_>,
    facts: &ClusterFacts,
    resolved: &Resolved,
    client_token: String,
) -> AllocateHosts {
    let tags = all_tags(owner, host_tags(config), facts);
    AllocateHosts {
        availability_zone: resolved.zone.clone(),
        instance_type: lookups::instance_type(config).to_owned(),
        quantity: 1,
        // Otherwise other instances could land on the host, and keep it from being released.
        auto_placement: "off",
        // A host runs confidential instances only if it was allocated for them.
        cpu_options: cpu_options(config).filter(|options| options.amd_sev_snp == "enabled"),
        client_token,
        tag_specifications: vec![TagSpecification { resource_type: "dedicated-host", tags }],
    }
}

/// Returns warnings about the cluster's tags that do not fit on the instance or on its host.
pub(crate) fn tag_warnings(config: &Config, owner: Owner<'_>, facts: &ClusterFacts) -> Vec<String> {
    let mut warnings = Vec::new();
    if let Some(warning) = add_cluster_tags(&mut owner.tags(&config.tags), facts) {
        warnings.push(warning);
    }
    if lookups::dynamic_host(config).is_some()
        && let Some(warning) = add_cluster_tags(&mut owner.tags(host_tags(config)), facts)
    {
        warnings.push(format!("on the dedicated host, {warning}"));
    }
    warnings
}

/// Returns the spec's tags, the ownership tags, and as many of the cluster's tags as fit.
fn all_tags(owner: Owner<'_>, from_spec: &Option<Vec<aws::Tag>>, facts: &ClusterFacts) -> Vec<Tag> {
    let mut tags = owner.tags(from_spec);
    add_cluster_tags(&mut tags, facts);
    tags
}

/// Returns `common`, plus the tag that names an allocated host if there is room for it.
fn instance_tags(common: &[Tag], resolved: &Resolved) -> Vec<Tag> {
    let mut tags = common.to_vec();
    if let Some(host) = &resolved.allocated_host_id {
        tags.retain(|tag| tag.key != ALLOCATED_HOST_KEY);
        if tags.len() < MAX_TAGS {
            tags.push(Tag::new(ALLOCATED_HOST_KEY, host));
        }
    }
    tags
}

fn host_tags(config: &Config) -> &Option<Vec<aws::Tag>> {
    match lookups::dynamic_host(config).and_then(|host| host.dynamic_host_allocation.as_ref()) {
        Some(allocation) => &allocation.tags,
        None => &None,
    }
}

fn network_interface(
    config: &Config,
    facts: &ClusterFacts,
    resolved: &Resolved,
) -> NetworkInterface {
    let mut interface = NetworkInterface {
        device_index: positive(config.device_index).unwrap_or(0),
        interface_type: if config.uses_efa() { "efa" } else { "interface" },
        subnet_id: resolved.subnet_id.clone(),
        groups: resolved.group_ids.clone(),
        delete_on_termination: true,
        ..NetworkInterface::default()
    };
    if resolved.in_wavelength {
        // In a Wavelength zone, the carrier hands out the public addresses.
        interface.associate_carrier_ip_address = config.public_ip;
    } else {
        interface.associate_public_ip_address = config.public_ip;
    }
    if facts.ip_family == Some(IpFamily::DualStackIpv6Primary) {
        // IPv6 target groups need a primary address, and EC2 gives one only with a count.
        interface.primary_ipv6 = Some(true);
        interface.ipv6_address_count = Some(1);
    }
    interface
}

fn block_device(device: &aws::BlockDeviceMapping, resolved: &Resolved) -> BlockDeviceMapping {
    // A device with no name is the root volume.
    let device_name = owned(&device.device_name).unwrap_or_else(|| resolved.root_device.clone());
    let mut mapping = BlockDeviceMapping { device_name, ..BlockDeviceMapping::default() };
    // EC2 takes only one of `Ebs`, `VirtualName` and `NoDevice`.
    if let Some(volume) = &device.ebs {
        mapping.ebs = Some(ebs(volume));
    } else if let Some(name) = owned(&device.virtual_name) {
        mapping.virtual_name = Some(name);
    } else {
        mapping.no_device = Some(String::new());
    }
    mapping
}

fn ebs(volume: &aws::EbsVolume) -> Ebs {
    let volume_type = volume.volume_type.as_ref();
    let takes_iops = volume_type.is_some_and(VolumeType::takes_iops);
    let takes_throughput = matches!(volume_type, Some(VolumeType::Gp3 | VolumeType::Gp3a));
    Ebs {
        volume_size: positive(volume.volume_size),
        volume_type: owned(&volume.volume_type),
        iops: if takes_iops { positive(volume.iops) } else { None },
        throughput: if takes_throughput { volume.throughput_mib } else { None },
        encrypted: volume.encrypted,
        kms_key_id: volume.kms_key_id().map(str::to_owned),
        delete_on_termination: true,
    }
}

fn placement(config: &Config, resolved: &Resolved) -> Placement {
    let placement = config.placement.as_ref();
    let affinity = placement.and_then(|placement| placement.host.as_ref()?.affinity.as_ref());
    let existing_host = placement.and_then(|placement| owned(&placement.dedicated_host()?.id));
    Placement {
        availability_zone: lookups::requested_zone(config).map(str::to_owned),
        group_name: owned(&config.placement_group_name),
        partition_number: config.placement_group_partition,
        tenancy: placement.and_then(|placement| owned(&placement.tenancy)),
        affinity: affinity.map(|affinity| match affinity {
            HostAffinity::DedicatedHost => "host",
            _ => "default",
        }),
        host_id: resolved.allocated_host_id.clone().or(existing_host),
    }
}

fn market_options(config: &Config) -> Option<MarketOptions> {
    match config.effective_market_type() {
        MarketType::CapacityBlock => {
            Some(MarketOptions { market_type: "capacity-block", spot_options: None })
        }
        MarketType::Spot => {
            Some(MarketOptions { market_type: "spot", spot_options: Some(spot_options(config)) })
        }
        _ => None,
    }
}

fn spot_options(config: &Config) -> SpotOptions {
    SpotOptions {
        max_price: config.spot_market_options.as_ref().and_then(|spot| owned(&spot.max_price)),
        // A persistent request would launch a second instance for the same Machine.
        spot_instance_type: "one-time",
        instance_interruption_behavior: "terminate",
    }
}

fn capacity_reservation(config: &Config) -> Option<CapacityReservation> {
    let capacity_reservation_id = owned(&config.capacity_reservation_id)?;
    let target = CapacityReservationTarget { capacity_reservation_id };
    Some(CapacityReservation { capacity_reservation_target: target })
}

fn cpu_options(config: &Config) -> Option<CpuOptions> {
    let amd_sev_snp = match config.cpu_options.as_ref()?.confidential_compute.as_ref()? {
        ConfidentialCompute::AmdSevSnp => "enabled",
        ConfidentialCompute::Disabled => "disabled",
        _ => return None,
    };
    Some(CpuOptions { amd_sev_snp })
}

fn metadata_options(config: &Config, facts: &ClusterFacts) -> Option<MetadataOptions> {
    let service = config.metadata_service_options.as_ref();
    let http_tokens = match service.and_then(|service| service.authentication.as_ref()) {
        Some(MetadataServiceAuthentication::Required) => Some("required"),
        Some(MetadataServiceAuthentication::Optional) => Some("optional"),
        _ => None,
    };
    let http_protocol_ipv6 = if is_dual_stack(facts) { Some("enabled") } else { None };
    if http_tokens.is_none() && http_protocol_ipv6.is_none() {
        return None;
    }
    Some(MetadataOptions { http_tokens, http_protocol_ipv6 })
}

fn private_dns_name_options(facts: &ClusterFacts) -> Option<PrivateDnsNameOptions> {
    if !is_dual_stack(facts) {
        return None;
    }
    // Only a host name that is made of the instance's ID resolves to both of its addresses.
    Some(PrivateDnsNameOptions {
        hostname_type: "resource-name",
        enable_resource_name_dns_a_record: true,
        enable_resource_name_dns_aaaa_record: true,
    })
}

fn is_dual_stack(facts: &ClusterFacts) -> bool {
    matches!(facts.ip_family, Some(IpFamily::DualStackIpv4Primary | IpFamily::DualStackIpv6Primary))
}

/// Copies a string field. An empty string counts as unset.
fn owned(field: &Option<impl AsRef<str>>) -> Option<String> {
    non_empty(field).map(str::to_owned)
}

/// Reads a number field. Zero counts as unset, and validation has kept it within 32 bits.
fn positive(field: Option<i64>) -> Option<i32> {
    let number = i32::try_from(field?).ok()?;
    if number > 0 { Some(number) } else { None }
}
