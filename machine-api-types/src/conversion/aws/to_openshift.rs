//! Converts the spec of an AWSMachine to OpenShift's provider spec.

use super::volumes::{self, Volumes};
use super::{CREDENTIALS_SECRET, drop_unknown, tags};
use crate::conversion::WarningKind;
use crate::conversion::cluster_api::Cluster;
use crate::conversion::openstack::fields::{
    NO_SUCH_FIELD, map_items, unless_default, unless_empty,
};
use crate::conversion::trace::Location;
use crate::core::v1::LocalObjectReference;
use crate::infrastructure::v1beta2::aws as capa;
use crate::machine::v1beta1::aws as openshift;
use crate::wire::Rest;

const NEEDS_IMAGE_ID: &str = "name the image by `ami.id`";
const USER_DATA_AS_IT_IS: &str = "the user data goes to EC2 as it is";
const FROM_IP_FAMILY: &str = "it follows from the `ipFamily` of the cluster's Infrastructure";

/// Converts the spec of a machine in `zone`. The caller has taken its `providerID`.
pub(in crate::conversion) fn convert_spec(
    spec: capa::AwsMachineSpec,
    zone: Option<String>,
    cluster: &Cluster<'_>,
    at: &Location<'_>,
) -> openshift::AwsMachineProviderConfig {
    warn_of_cluster_defaults(&spec, at);
    let capa::AwsMachineSpec {
        provider_id: _,
        instance_id,
        instance_metadata_options,
        ami,
        image_lookup_format,
        image_lookup_org,
        image_lookup_base_os,
        instance_type,
        cpu_options,
        additional_tags,
        iam_instance_profile,
        public_ip,
        elastic_ip_pool,
        additional_security_groups,
        subnet,
        security_group_overrides,
        ssh_key_name,
        root_volume,
        non_root_volumes,
        network_interfaces,
        network_interface_type,
        assign_primary_ipv6,
        uncompressed_user_data,
        cloud_init,
        ignition,
        spot_market_options,
        placement_group_name,
        placement_group_partition,
        tenancy,
        private_dns_name,
        capacity_reservation_id,
        market_type,
        host_id,
        host_affinity,
        dynamic_host_allocation,
        capacity_reservation_preference,
        rest: _,
    } = spec;
    at.drop_field("instanceID", instance_id, "`providerID` names the instance");
    at.drop_field("imageLookupFormat", image_lookup_format, NEEDS_IMAGE_ID);
    at.drop_field("imageLookupOrg", image_lookup_org, NEEDS_IMAGE_ID);
    at.drop_field("imageLookupBaseOS", image_lookup_base_os, NEEDS_IMAGE_ID);
    at.drop_field("elasticIpPool", elastic_ip_pool, NO_SUCH_FIELD);
    let reason = "list all groups in `additionalSecurityGroups`";
    at.drop_field("securityGroupOverrides", security_group_overrides, reason);
    at.drop_field("networkInterfaces", network_interfaces, "each machine gets a new interface");
    at.drop_field("assignPrimaryIPv6", assign_primary_ipv6, FROM_IP_FAMILY);
    at.drop_field("privateDnsName", private_dns_name, FROM_IP_FAMILY);
    at.drop_field("uncompressedUserData", uncompressed_user_data, USER_DATA_AS_IT_IS);
    at.drop_field("cloudInit", cloud_init, USER_DATA_AS_IT_IS);
    at.convert_field("ignition", ignition, drop_ignition);
    at.drop_field("capacityReservationPreference", capacity_reservation_preference, NO_SUCH_FIELD);

    let partition = placement_group_partition.and_then(|number| i32::try_from(number).ok());
    if partition.is_none() {
        at.drop_field("placementGroupPartition", placement_group_partition, "it is out of range");
    }
    let host = Host { affinity: host_affinity, id: host_id, allocation: dynamic_host_allocation };
    let placement = openshift::Placement {
        region: zone.as_deref().and_then(region_of),
        availability_zone: zone,
        host: convert_host(host, &tenancy, at),
        tenancy,
        rest: Rest::default(),
    };
    let volumes = Volumes { root: root_volume, others: non_root_volumes.unwrap_or_default() };
    openshift::AwsMachineProviderConfig {
        api_version: None,
        kind: None,
        metadata: None,
        ami: at.convert_field("ami", ami, convert_ami).flatten(),
        instance_type,
        cpu_options: at.convert_field("cpuOptions", cpu_options, convert_cpu_options).flatten(),
        tags: tags::from_additional_tags(additional_tags, cluster.name, at),
        iam_instance_profile: unless_empty(iam_instance_profile)
            .map(openshift::ResourceReference::by_id),
        user_data_secret: None,
        credentials_secret: Some(LocalObjectReference::default().with_name(CREDENTIALS_SECRET)),
        // An empty name asks for no key here, and OpenShift would send it to EC2.
        key_name: unless_empty(ssh_key_name),
        device_index: None,
        public_ip,
        network_interface_type: network_interface_type.and_then(|it| convert_interface(it, at)),
        security_groups: map_items(additional_security_groups, convert_reference),
        subnet: subnet.map(convert_reference),
        placement: unless_default(placement),
        load_balancers: None,
        block_devices: volumes::to_block_devices(volumes, at),
        spot_market_options: spot_market_options.map(convert_spot_options),
        metadata_service_options: at
            .convert_field("instanceMetadataOptions", instance_metadata_options, |options, at| {
                convert_imds(options, cluster, at)
            })
            .flatten(),
        placement_group_name,
        placement_group_partition: partition,
        capacity_reservation_id,
        market_type,
        rest: Rest::default(),
    }
}

/// Warns of what a machine takes from its AWSCluster, which OpenShift does not read.
fn warn_of_cluster_defaults(spec: &capa::AwsMachineSpec, at: &Location<'_>) {
    if spec.subnet.is_none() {
        at.field("subnet").warn(WarningKind::Changed, |target| {
            format!(
                "is not set, and {target} takes none from the AWSCluster; name one, or the machine \
                 may launch in any VPC"
            )
        });
    }
    if spec.additional_security_groups.as_ref().is_none_or(Vec::is_empty) {
        at.field("additionalSecurityGroups").warn(WarningKind::Changed, |target| {
            format!(
                "names no group, and {target} takes none from the AWSCluster; list the node's \
                 groups, or the machine does not launch"
            )
        });
    }
}

/// Returns the region that a zone's name begins with, as `us-east-1` in `us-east-1-nyc-1a`.
fn region_of(zone: &str) -> Option<String> {
    let number = zone.find(|c: char| c.is_ascii_digit())?;
    let end = number + zone[number..].find(|c: char| !c.is_ascii_digit())?;
    // A zone's ID, such as `use1-az1`, has no dash before its number.
    if zone[..number].ends_with('-') { Some(zone[..end].to_owned()) } else { None }
}

fn drop_ignition(ignition: capa::Ignition, at: &Location<'_>) {
    let capa::Ignition { version, storage_type, proxy, tls, rest: _ } = ignition;
    at.drop_field("version", version, USER_DATA_AS_IT_IS);
    at.drop_field("storageType", storage_type, USER_DATA_AS_IT_IS);
    at.drop_field("proxy", proxy, USER_DATA_AS_IT_IS);
    at.drop_field("tls", tls, USER_DATA_AS_IT_IS);
}

fn convert_ami(ami: capa::AmiReference, at: &Location<'_>) -> Option<openshift::ResourceReference> {
    let capa::AmiReference { id, eks_lookup_type, rest: _ } = ami;
    at.drop_field("eksLookupType", eks_lookup_type, NEEDS_IMAGE_ID);
    id.map(openshift::ResourceReference::by_id)
}

fn convert_reference(reference: capa::ResourceReference) -> openshift::ResourceReference {
    let capa::ResourceReference { id, filters, rest: _ } = reference;
    let filters = map_items(filters, |filter| {
        let capa::Filter { name, values, rest: _ } = filter;
        openshift::Filter { name, values, rest: Rest::default() }
    });
    openshift::ResourceReference { id, arn: None, filters, rest: Rest::default() }
}

fn convert_interface(
    interface: capa::NetworkInterfaceType,
    at: &Location<'_>,
) -> Option<openshift::NetworkInterfaceType> {
    match interface {
        capa::NetworkInterfaceType::Interface => Some(openshift::NetworkInterfaceType::Ena),
        capa::NetworkInterfaceType::Efa => Some(openshift::NetworkInterfaceType::Efa),
        capa::NetworkInterfaceType::Unknown(value) => {
            drop_unknown("networkInterfaceType", value.as_str(), at)
        }
    }
}

fn convert_spot_options(options: capa::SpotMarketOptions) -> openshift::SpotMarketOptions {
    let capa::SpotMarketOptions { max_price, rest: _ } = options;
    openshift::SpotMarketOptions { max_price, rest: Rest::default() }
}

fn convert_cpu_options(
    options: capa::CpuOptions,
    at: &Location<'_>,
) -> Option<openshift::CpuOptions> {
    let capa::CpuOptions { confidential_compute, nested_virtualization, rest: _ } = options;
    at.drop_field("nestedVirtualization", nested_virtualization, NO_SUCH_FIELD);
    Some(openshift::CpuOptions::default().with_confidential_compute(confidential_compute?))
}

/// Converts the options of the instance metadata service.
fn convert_imds(
    options: capa::InstanceMetadataOptions,
    cluster: &Cluster<'_>,
    at: &Location<'_>,
) -> Option<openshift::MetadataServiceOptions> {
    use openshift::MetadataServiceAuthentication as Authentication;

    let capa::InstanceMetadataOptions {
        http_endpoint,
        http_protocol_ipv6,
        http_put_response_hop_limit,
        http_tokens,
        instance_metadata_tags,
        rest: _,
    } = options;
    at.drop_field("httpEndpoint", http_endpoint, NO_SUCH_FIELD);
    // In a dual-stack cluster, OpenShift's controller enables this by itself.
    if !cluster.is_dual_stack() || http_protocol_ipv6 != Some(capa::Toggle::Enabled) {
        at.drop_field("httpProtocolIpv6", http_protocol_ipv6, FROM_IP_FAMILY);
    }
    at.drop_field("httpPutResponseHopLimit", http_put_response_hop_limit, NO_SUCH_FIELD);
    at.drop_field("instanceMetadataTags", instance_metadata_tags, NO_SUCH_FIELD);
    let authentication = match http_tokens? {
        capa::HttpTokens::Required => Authentication::Required,
        capa::HttpTokens::Optional => Authentication::Optional,
        capa::HttpTokens::Unknown(value) => return drop_unknown("httpTokens", value.as_str(), at),
    };
    Some(openshift::MetadataServiceOptions::default().with_authentication(authentication))
}

/// Holds the three fields of an AWSMachine that are about a dedicated host.
struct Host {
    affinity: Option<capa::HostAffinity>,
    id: Option<String>,
    allocation: Option<capa::DynamicHostAllocation>,
}

fn convert_host(
    host: Host,
    tenancy: &Option<openshift::Tenancy>,
    at: &Location<'_>,
) -> Option<openshift::HostPlacement> {
    use openshift::{AllocationStrategy, DedicatedHost, HostAffinity};

    let dedicated_host = if let Some(id) = unless_empty(host.id) {
        if host.allocation.is_some() {
            at.field("dynamicHostAllocation").warn_dropped("`hostID` takes precedence");
        }
        let strategy = AllocationStrategy::UserProvided;
        Some(DedicatedHost::default().with_allocation_strategy(strategy).with_id(id))
    } else {
        host.allocation.map(|capa::DynamicHostAllocation { tags, rest: _ }| DedicatedHost {
            allocation_strategy: Some(AllocationStrategy::Dynamic),
            dynamic_host_allocation: tags::to_list(tags)
                .map(|tags| openshift::DynamicHostAllocation::default().with_tags(tags)),
            ..Default::default()
        })
    };
    let affinity = match host.affinity {
        // Without a host, Cluster API ignores the affinity, and OpenShift refuses it.
        Some(capa::HostAffinity::Host) if dedicated_host.is_none() => None,
        Some(capa::HostAffinity::Host) => Some(HostAffinity::DedicatedHost),
        Some(capa::HostAffinity::Unknown(value)) => {
            drop_unknown("hostAffinity", value.as_str(), at)
        }
        Some(capa::HostAffinity::Default) | None => None,
    };
    // OpenShift refuses `host` on a machine that is not on a dedicated host.
    if affinity.is_none() && dedicated_host.is_none() && *tenancy != Some(openshift::Tenancy::Host)
    {
        return None;
    }
    let affinity = Some(affinity.unwrap_or(HostAffinity::AnyAvailable));
    Some(openshift::HostPlacement { affinity, dedicated_host, rest: Rest::default() })
}
