//! Turns a valid spec, and what was looked up, into the requests that create things.

use machine_api_types::machine::v1beta1::aws::{
    self, ConfidentialCompute, HostAffinity, MarketType, MetadataServiceAuthentication, VolumeType,
};
use machine_api_types::text::non_empty;

use super::lookups::{self, Found, id_of};
use super::requests::{
    AllocateHosts, BlockDeviceMapping, CapacityReservation, CapacityReservationTarget, CpuOptions,
    Ebs, InstanceProfile, MarketOptions, MetadataOptions, NetworkInterface, Placement,
    RunInstances, SpotOptions, TagSpecification,
};
use crate::Config;
use crate::owner::Owner;

const TAGGED_AT_LAUNCH: [&str; 3] = ["instance", "volume", "network-interface"];

/// What the name of every Wavelength zone holds.
const WAVELENGTH_MARK: &str = "-wlz-";

/// Everything but the user data, which no plan may hold.
pub(crate) fn run_instances(
    config: &Config,
    owner: Owner<'_>,
    found: &Found,
    client_token: String,
) -> RunInstances {
    let tags = owner.tags(&config.tags);
    let devices = config.block_devices.iter().flatten().filter(|device| device.has_effect());
    RunInstances {
        image_id: lookups::image_id(config).to_owned(),
        instance_type: lookups::instance_type(config).to_owned(),
        min_count: 1,
        max_count: 1,
        client_token,
        key_name: owned(&config.key_name),
        iam_instance_profile: id_of(config.iam_instance_profile.as_ref())
            .map(|name| InstanceProfile { name: name.to_owned() }),
        network_interfaces: vec![network_interface(config, found)],
        block_device_mappings: devices.map(|device| block_device(device, found)).collect(),
        placement: placement(config, found),
        instance_market_options: market_options(config),
        capacity_reservation_specification: owned(&config.capacity_reservation_id).map(|id| {
            let target = CapacityReservationTarget { capacity_reservation_id: id };
            CapacityReservation { capacity_reservation_target: target }
        }),
        cpu_options: cpu_options(config),
        metadata_options: metadata_options(config),
        tag_specifications: TAGGED_AT_LAUNCH
            .map(|resource_type| TagSpecification { resource_type, tags: tags.clone() })
            .into(),
    }
}

pub(crate) fn allocate_hosts(
    config: &Config,
    owner: Owner<'_>,
    found: &Found,
    client_token: String,
) -> AllocateHosts {
    let allocation = lookups::dynamic_host(config).and_then(|h| h.dynamic_host_allocation.as_ref());
    let tags = owner.tags(allocation.map_or(&None, |allocation| &allocation.tags));
    AllocateHosts {
        availability_zone: found.zone.clone(),
        instance_type: lookups::instance_type(config).to_owned(),
        quantity: 1,
        // Or other instances could land on the host, and keep it from being released.
        auto_placement: "off",
        client_token,
        tag_specifications: vec![TagSpecification { resource_type: "dedicated-host", tags }],
    }
}

fn network_interface(config: &Config, found: &Found) -> NetworkInterface {
    // There, the carrier hands out the public addresses.
    let in_wavelength = found.zone.contains(WAVELENGTH_MARK);
    NetworkInterface {
        device_index: positive(config.device_index).unwrap_or(0),
        interface_type: if config.uses_efa() { "efa" } else { "interface" },
        subnet_id: found.subnet_id.clone(),
        groups: found.group_ids.clone(),
        associate_public_ip_address: config.public_ip.filter(|_| !in_wavelength),
        associate_carrier_ip_address: config.public_ip.filter(|_| in_wavelength),
        delete_on_termination: true,
    }
}

fn block_device(device: &aws::BlockDeviceMapping, found: &Found) -> BlockDeviceMapping {
    let device_name = owned(&device.device_name).unwrap_or_else(|| found.root_device.clone());
    let named = BlockDeviceMapping { device_name, ..BlockDeviceMapping::default() };
    // EC2 takes one of the three.
    match (&device.ebs, owned(&device.virtual_name)) {
        (Some(volume), _) => BlockDeviceMapping { ebs: Some(ebs(volume)), ..named },
        (None, Some(name)) => BlockDeviceMapping { virtual_name: Some(name), ..named },
        (None, None) => BlockDeviceMapping { no_device: Some(String::new()), ..named },
    }
}

fn ebs(volume: &aws::EbsVolume) -> Ebs {
    let volume_type = volume.volume_type.as_ref();
    Ebs {
        volume_size: positive(volume.volume_size),
        volume_type: owned(&volume.volume_type),
        iops: positive(volume.iops).filter(|_| volume_type.is_some_and(VolumeType::takes_iops)),
        throughput: volume.throughput_mib.filter(|_| volume_type == Some(&VolumeType::Gp3)),
        encrypted: volume.encrypted,
        kms_key_id: volume.kms_key_id().map(str::to_owned),
        delete_on_termination: true,
    }
}

fn placement(config: &Config, found: &Found) -> Placement {
    let placement = config.placement.as_ref();
    let affinity = placement.and_then(|placement| placement.host.as_ref()?.affinity.as_ref());
    let existing_host = placement.and_then(|placement| owned(&placement.dedicated_host()?.id));
    Placement {
        availability_zone: lookups::zone(config).map(str::to_owned),
        group_name: owned(&config.placement_group_name),
        partition_number: config.placement_group_partition,
        tenancy: placement.and_then(|placement| owned(&placement.tenancy)),
        affinity: affinity.map(|affinity| match affinity {
            HostAffinity::DedicatedHost => "host",
            _ => "default",
        }),
        host_id: found.allocated_host_id.clone().or(existing_host),
    }
}

fn market_options(config: &Config) -> Option<MarketOptions> {
    match config.effective_market_type() {
        MarketType::CapacityBlock => {
            Some(MarketOptions { market_type: "capacity-block", spot_options: None })
        }
        // A persistent request would launch a second instance for the same Machine.
        MarketType::Spot => Some(MarketOptions {
            market_type: "spot",
            spot_options: Some(SpotOptions {
                max_price: config
                    .spot_market_options
                    .as_ref()
                    .and_then(|spot| owned(&spot.max_price)),
                spot_instance_type: "one-time",
                instance_interruption_behavior: "terminate",
            }),
        }),
        _ => None,
    }
}

fn cpu_options(config: &Config) -> Option<CpuOptions> {
    let amd_sev_snp = match config.cpu_options.as_ref()?.confidential_compute.as_ref()? {
        ConfidentialCompute::AmdSevSnp => "enabled",
        ConfidentialCompute::Disabled => "disabled",
        _ => return None,
    };
    Some(CpuOptions { amd_sev_snp })
}

fn metadata_options(config: &Config) -> Option<MetadataOptions> {
    let http_tokens = match config.metadata_service_options.as_ref()?.authentication.as_ref()? {
        MetadataServiceAuthentication::Required => "required",
        MetadataServiceAuthentication::Optional => "optional",
        _ => return None,
    };
    Some(MetadataOptions { http_tokens })
}

fn owned(field: &Option<impl AsRef<str>>) -> Option<String> {
    non_empty(field).map(str::to_owned)
}

/// Zero is unset. Validation has kept the number within 32 bits.
fn positive(field: Option<i64>) -> Option<i32> {
    field.and_then(|number| number.try_into().ok()).filter(|number| *number > 0)
}
