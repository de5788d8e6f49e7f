//! Converts OpenShift's provider spec to the spec of an AWSMachine.

use machine_api_support::text::{non_empty, quote};

use super::volumes::{self, Volumes};
use super::{CREDENTIALS_SECRET, drop_unknown, tags};
use crate::config::v1::IpFamily;
use crate::conversion::WarningKind;
use crate::conversion::cluster_api::Cluster;
use crate::conversion::openstack::fields::{unless_default, unless_empty};
use crate::conversion::trace::Location;
use crate::infrastructure::v1beta2::aws::{self as capa, Toggle};
use crate::machine::v1beta1::aws as openshift;
use crate::wire::Rest;

/// Converts a provider spec. The caller has taken its zone and its user data.
pub(in crate::conversion) fn convert_spec(
    config: openshift::AwsMachineProviderConfig,
    cluster: &Cluster<'_>,
    at: &Location<'_>,
) -> capa::AwsMachineSpec {
    let openshift::AwsMachineProviderConfig {
        api_version: _,
        kind: _,
        metadata,
        ami,
        instance_type,
        cpu_options,
        tags,
        iam_instance_profile,
        user_data_secret: _,
        credentials_secret,
        key_name,
        device_index,
        public_ip,
        network_interface_type,
        security_groups,
        subnet,
        placement,
        load_balancers,
        block_devices,
        spot_market_options,
        metadata_service_options,
        placement_group_name,
        placement_group_partition,
        capacity_reservation_id,
        market_type,
        rest: _,
    } = config;
    at.drop_field("metadata", metadata, "it had none before either");
    at.drop_field("deviceIndex", device_index, "the interface is always the first");
    let reason = "a Machine joins those of the AWSCluster, and only with the label \
                  `cluster.x-k8s.io/control-plane`";
    at.drop_field("loadBalancers", load_balancers, reason);
    let credentials = credentials_secret.and_then(|secret| secret.name);
    let reason = "all machines use the `identityRef` of the AWSCluster";
    at.drop_field("credentialsSecret", credentials.filter(|it| it != CREDENTIALS_SECRET), reason);

    let Volumes { root, others } = volumes::from_block_devices(block_devices, at);
    let groups = at.convert_list("securityGroups", security_groups, convert_reference);
    let storage = capa::IgnitionStorageType::UnencryptedUserData;
    let mut spec = capa::AwsMachineSpec {
        ami: Some(convert_ami(ami.unwrap_or_default(), &at.field("ami"))),
        instance_type,
        cpu_options: at.convert_field("cpuOptions", cpu_options, convert_cpu_options).flatten(),
        additional_tags: tags::to_additional_tags(tags, cluster, at),
        iam_instance_profile: at
            .convert_field("iamInstanceProfile", iam_instance_profile, only_id)
            .flatten(),
        ssh_key_name: key_name,
        public_ip,
        network_interface_type: network_interface_type.and_then(|it| convert_interface(it, at)),
        additional_security_groups: unless_default(
            groups.into_iter().flatten().flatten().collect(),
        ),
        subnet: at.convert_field("subnet", subnet, convert_reference).flatten(),
        root_volume: root,
        non_root_volumes: unless_default(others),
        spot_market_options: spot_market_options.map(convert_spot_options),
        instance_metadata_options: Some(convert_metadata_options(
            metadata_service_options.unwrap_or_default(),
            &at.field("metadataServiceOptions"),
        )),
        placement_group_name: unless_empty(placement_group_name),
        placement_group_partition: placement_group_partition
            .and_then(unless_default)
            .map(i64::from),
        capacity_reservation_id: unless_empty(capacity_reservation_id),
        market_type: market_type.and_then(|market| match market {
            known if known.is_known() => Some(known),
            unknown => drop_unknown("marketType", unknown.as_str(), at),
        }),
        // Otherwise the Ignition config is put in an S3 bucket, which OpenShift does not set up.
        ignition: Some(capa::Ignition::default().with_storage_type(storage)),
        ..Default::default()
    };
    add_placement(&mut spec, placement.unwrap_or_default(), cluster, &at.field("placement"));
    add_dual_stack(&mut spec, cluster, at);
    warn_of_cluster_subnets(&spec, at);
    spec
}

/// Warns of what makes Cluster API look among the AWSCluster's subnets. OpenShift's lists none.
fn warn_of_cluster_subnets(spec: &capa::AwsMachineSpec, at: &Location<'_>) {
    if spec.subnet.is_none() {
        at.field("subnet").warn(WarningKind::Changed, |target| {
            format!(
                "has no `id` or `filters`, so {target} needs a subnet from the AWSCluster, and \
                 OpenShift's lists none; name one, or the machine does not launch"
            )
        });
    }
    if spec.public_ip == Some(true) {
        at.field("publicIp").warn(WarningKind::Changed, |target| {
            format!(
                "needs the AWSCluster to list the subnet as public in {target}, and OpenShift's \
                 lists none; add it there, or the machine does not launch"
            )
        });
    }
}

/// Returns the instance's ID that ends a provider ID, and warns if there is none.
pub(in crate::conversion) fn instance_id(provider_id: &str, at: &Location<'_>) -> Option<String> {
    let id = provider_id.rsplit('/').next().filter(|last| last.starts_with("i-"));
    if id.is_none() {
        at.warn(WarningKind::Changed, |target| {
            format!("does not end in an instance's ID, so {target} cannot find that; correct it")
        });
    }
    id.map(str::to_owned)
}

fn convert_ami(ami: openshift::ResourceReference, at: &Location<'_>) -> capa::AmiReference {
    let id = only_id(ami, at);
    if id.is_none() {
        at.warn(WarningKind::Changed, |target| {
            format!("has no `id`, so {target} would look for an image of its own; set one")
        });
    }
    capa::AmiReference { id, ..Default::default() }
}

/// Returns the ID of a reference that Cluster API takes in no other form.
fn only_id(reference: openshift::ResourceReference, at: &Location<'_>) -> Option<String> {
    let openshift::ResourceReference { id, arn, filters, rest: _ } = reference;
    at.drop_field("arn", arn, "write `id` instead");
    at.drop_field("filters", filters, "write `id` instead");
    unless_empty(id)
}

/// Converts a reference to a subnet or a security group, unless it names none.
fn convert_reference(
    reference: openshift::ResourceReference,
    at: &Location<'_>,
) -> Option<capa::ResourceReference> {
    let openshift::ResourceReference { id, arn, filters, rest: _ } = reference;
    at.drop_field("arn", arn, "write `id` or `filters` instead");
    if let Some(id) = unless_empty(id) {
        at.drop_field("filters", filters, "`id` takes precedence");
        return Some(capa::ResourceReference::by_id(id));
    }
    let filters = unless_default(filters?)?.into_iter().map(|filter| {
        let openshift::Filter { name, values, rest: _ } = filter;
        capa::Filter { name, values: Some(values.unwrap_or_default()), rest: Rest::default() }
    });
    Some(capa::ResourceReference::default().with_filters(filters))
}

fn convert_interface(
    interface: openshift::NetworkInterfaceType,
    at: &Location<'_>,
) -> Option<capa::NetworkInterfaceType> {
    match interface {
        openshift::NetworkInterfaceType::Ena => Some(capa::NetworkInterfaceType::Interface),
        openshift::NetworkInterfaceType::Efa => Some(capa::NetworkInterfaceType::Efa),
        openshift::NetworkInterfaceType::Unknown(value) => {
            drop_unknown("networkInterfaceType", value.as_str(), at)
        }
    }
}

fn convert_spot_options(options: openshift::SpotMarketOptions) -> capa::SpotMarketOptions {
    let openshift::SpotMarketOptions { max_price, rest: _ } = options;
    capa::SpotMarketOptions { max_price: unless_empty(max_price), rest: Rest::default() }
}

fn convert_cpu_options(
    options: openshift::CpuOptions,
    at: &Location<'_>,
) -> Option<capa::CpuOptions> {
    let openshift::CpuOptions { confidential_compute, rest: _ } = options;
    match confidential_compute? {
        known if known.is_known() => {
            Some(capa::CpuOptions::default().with_confidential_compute(known))
        }
        unknown => drop_unknown("confidentialCompute", unknown.as_str(), at),
    }
}

/// Converts the options, and writes out the defaults of the CRD as OpenShift's own converter does.
fn convert_metadata_options(
    options: openshift::MetadataServiceOptions,
    at: &Location<'_>,
) -> capa::InstanceMetadataOptions {
    use openshift::MetadataServiceAuthentication as Authentication;

    let openshift::MetadataServiceOptions { authentication, rest: _ } = options;
    let tokens = authentication.and_then(|authentication| match authentication {
        Authentication::Required => Some(capa::HttpTokens::Required),
        Authentication::Optional => Some(capa::HttpTokens::Optional),
        Authentication::Unknown(value) => drop_unknown("authentication", value.as_str(), at),
    });
    capa::InstanceMetadataOptions {
        http_endpoint: Some(Toggle::Enabled),
        http_protocol_ipv6: Some(Toggle::Disabled),
        http_put_response_hop_limit: Some(1),
        http_tokens: Some(tokens.unwrap_or(capa::HttpTokens::Optional)),
        instance_metadata_tags: Some(Toggle::Disabled),
        rest: Rest::default(),
    }
}

fn add_placement(
    spec: &mut capa::AwsMachineSpec,
    placement: openshift::Placement,
    cluster: &Cluster<'_>,
    at: &Location<'_>,
) {
    let openshift::Placement { region, availability_zone: _, tenancy, host, rest: _ } = placement;
    if let Some(own) = cluster.region
        && non_empty(&region) != Some(own)
    {
        at.field("region").warn(WarningKind::Changed, |target| {
            format!("is always the cluster's in {target}; set it to {}", quote(own))
        });
    }
    spec.tenancy = unless_empty(tenancy);

    let at = at.field("host");
    let openshift::HostPlacement { affinity, dedicated_host, rest: _ } = host.unwrap_or_default();
    let mut affinity = affinity.and_then(|affinity| match affinity {
        openshift::HostAffinity::DedicatedHost => Some(capa::HostAffinity::Host),
        openshift::HostAffinity::AnyAvailable => None,
        openshift::HostAffinity::Unknown(value) => drop_unknown("affinity", value.as_str(), &at),
    });
    at.convert_field("dedicatedHost", dedicated_host, |host, at| add_host(spec, host, at));
    if affinity.is_some() && spec.host_id.is_none() && spec.dynamic_host_allocation.is_none() {
        at.field("dedicatedHost").warn(WarningKind::Changed, |target| {
            format!("names no host, so the affinity is left out in {target}; name one")
        });
        affinity = None;
    }
    spec.host_affinity = Some(affinity.unwrap_or(capa::HostAffinity::Default));
}

fn add_host(spec: &mut capa::AwsMachineSpec, host: openshift::DedicatedHost, at: &Location<'_>) {
    let openshift::DedicatedHost { allocation_strategy, id, dynamic_host_allocation, rest: _ } =
        host;
    if allocation_strategy != Some(openshift::AllocationStrategy::Dynamic) {
        let reason = "`allocationStrategy` is not `Dynamic`";
        at.drop_field("dynamicHostAllocation", dynamic_host_allocation, reason);
        spec.host_id = unless_empty(id);
        return;
    }
    at.drop_field("id", id, "`allocationStrategy` is `Dynamic`");
    let openshift::DynamicHostAllocation { tags, rest: _ } =
        dynamic_host_allocation.unwrap_or_default();
    let tags = tags::to_map(tags, &at.field("dynamicHostAllocation"));
    spec.dynamic_host_allocation =
        Some(capa::DynamicHostAllocation { tags, rest: Rest::default() });
}

/// Adds what OpenShift's controller does by itself for each machine of a dual-stack cluster.
fn add_dual_stack(spec: &mut capa::AwsMachineSpec, cluster: &Cluster<'_>, at: &Location<'_>) {
    spec.assign_primary_ipv6 = match cluster.ip_family {
        Some(IpFamily::DualStackIpv6Primary) => Some(Toggle::Enabled),
        Some(IpFamily::DualStackIpv4Primary) => Some(Toggle::Disabled),
        _ => return,
    };
    spec.private_dns_name = Some(capa::PrivateDnsName {
        enable_resource_name_dns_aaaa_record: Some(true),
        enable_resource_name_dns_a_record: Some(true),
        hostname_type: Some(capa::HostnameType::ResourceName),
        rest: Rest::default(),
    });
    // OpenShift's controller enables this. We write `disabled`, since its sync refuses `enabled`.
    at.field("metadataServiceOptions").warn(WarningKind::Changed, |target| {
        format!(
            "no longer serves instance metadata over IPv6 in {target}; if you need that, give the \
             result a name of its own and `instanceMetadataOptions.httpProtocolIpv6: enabled`"
        )
    });
}
