//! Fills in the defaults that the CRD of an Infrastructure declares.

use machine_api_types::FeatureGate;
use machine_api_types::config::v1::{
    CloudLoadBalancerConfig, CpuPartitioningMode, DnsType, Infrastructure, IpFamily,
    PlatformLoadBalancer, PlatformLoadBalancerType, TopologyMode,
};
use machine_api_types::internal::wire::Record;

use crate::Context;
use crate::defaults::set_default;

/// The name that an external platform has until it is given its own.
pub(super) const UNNAMED_PLATFORM: &str = "Unknown";

pub(super) fn fill_defaults(infrastructure: &mut Infrastructure, context: &Context) {
    if let Some(spec) = &mut infrastructure.spec
        && let Some(platform) = &mut spec.platform_spec
        && let Some(external) = &mut platform.external
    {
        let unnamed = || UNNAMED_PLATFORM.to_owned();
        set_default(external, "platformName", |it| &mut it.platform_name, unnamed);
    }

    let Some(status) = &mut infrastructure.status else { return };
    let topology = || TopologyMode::HighlyAvailable;
    set_default(status, "controlPlaneTopology", |it| &mut it.control_plane_topology, topology);
    set_default(status, "infrastructureTopology", |it| &mut it.infrastructure_topology, topology);
    let no_partitioning = || CpuPartitioningMode::None;
    set_default(status, "cpuPartitioning", |it| &mut it.cpu_partitioning, no_partitioning);

    let Some(platform) = &mut status.platform_status else { return };
    if let Some(aws) = &mut platform.aws {
        if context.feature_gates.is_enabled(FeatureGate::AwsDualStackInstall) {
            set_default(aws, "ipFamily", |it| &mut it.ip_family, || IpFamily::Ipv4);
        }
        fill_dns_type(aws, |it| &mut it.cloud_load_balancer_config);
    }
    if let Some(azure) = &mut platform.azure {
        if context.feature_gates.is_enabled(FeatureGate::AzureDualStackInstall) {
            set_default(azure, "ipFamily", |it| &mut it.ip_family, || IpFamily::Ipv4);
        }
        fill_dns_type(azure, |it| &mut it.cloud_load_balancer_config);
    }
    if let Some(gcp) = &mut platform.gcp {
        fill_dns_type(gcp, |it| &mut it.cloud_load_balancer_config);
    }
    if let Some(baremetal) = &mut platform.baremetal {
        fill_load_balancer(baremetal, |it| &mut it.load_balancer);
    }
    if let Some(openstack) = &mut platform.openstack {
        fill_load_balancer(openstack, |it| &mut it.load_balancer);
    }
    if let Some(nutanix) = &mut platform.nutanix {
        fill_load_balancer(nutanix, |it| &mut it.load_balancer);
    }
    if let Some(ovirt) = &mut platform.ovirt {
        fill_load_balancer(ovirt, |it| &mut it.load_balancer);
    }
    if let Some(vsphere) = &mut platform.vsphere {
        fill_load_balancer(vsphere, |it| &mut it.load_balancer);
    }
}

/// Fills in `dnsType` in the status of a platform, whose `cloudLoadBalancerConfig` is `field`.
fn fill_dns_type<R: Record>(
    status: &mut R,
    field: impl Fn(&mut R) -> &mut Option<CloudLoadBalancerConfig>,
) {
    set_default(status, "cloudLoadBalancerConfig", &field, Default::default);
    if let Some(config) = field(status) {
        set_default(config, "dnsType", |it| &mut it.dns_type, || DnsType::PlatformDefault);
    }
}

/// Fills in `loadBalancer.type` in the status of a platform, whose `loadBalancer` is `field`.
fn fill_load_balancer<R: Record>(
    status: &mut R,
    field: impl Fn(&mut R) -> &mut Option<PlatformLoadBalancer>,
) {
    set_default(status, "loadBalancer", &field, Default::default);
    if let Some(balancer) = field(status) {
        let managed = || PlatformLoadBalancerType::OpenShiftManagedDefault;
        set_default(balancer, "type", |it| &mut it.type_, managed);
    }
}
