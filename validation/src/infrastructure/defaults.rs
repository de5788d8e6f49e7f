//! The defaults of an Infrastructure.

use machine_api_types::FeatureGate;
use machine_api_types::config::v1::{
    AwsPlatformStatus, CpuPartitioningMode, DnsType, Infrastructure, IpFamily,
    PlatformLoadBalancer, PlatformLoadBalancerType, TopologyMode,
};
use machine_api_types::internal::wire::Record;

use crate::Context;
use crate::defaults::fill;

/// An external platform has this name until it is given its own.
pub(super) const UNNAMED_PLATFORM: &str = "Unknown";

pub(super) fn fill_all(infrastructure: &mut Infrastructure, context: &Context) {
    if let Some(external) =
        infrastructure.spec.as_mut().and_then(|spec| spec.platform_spec.as_mut()?.external.as_mut())
    {
        fill(external, "platformName", |it| &mut it.platform_name, || UNNAMED_PLATFORM.to_owned());
    }
    let Some(status) = &mut infrastructure.status else { return };
    fill(
        status,
        "controlPlaneTopology",
        |it| &mut it.control_plane_topology,
        || TopologyMode::HighlyAvailable,
    );
    fill(
        status,
        "infrastructureTopology",
        |it| &mut it.infrastructure_topology,
        || TopologyMode::HighlyAvailable,
    );
    fill(status, "cpuPartitioning", |it| &mut it.cpu_partitioning, || CpuPartitioningMode::None);
    let Some(platform) = &mut status.platform_status else { return };
    platform.aws.iter_mut().for_each(|aws| fill_aws(aws, context));
    platform
        .baremetal
        .iter_mut()
        .for_each(|status| fill_load_balancer(status, |it| &mut it.load_balancer));
    platform
        .openstack
        .iter_mut()
        .for_each(|status| fill_load_balancer(status, |it| &mut it.load_balancer));
}

fn fill_aws(aws: &mut AwsPlatformStatus, context: &Context) {
    if context.feature_gates.is_enabled(FeatureGate::AwsDualStackInstall) {
        fill(aws, "ipFamily", |it| &mut it.ip_family, || IpFamily::Ipv4);
    }
    fill(aws, "cloudLoadBalancerConfig", |it| &mut it.cloud_load_balancer_config, Default::default);
    if let Some(config) = &mut aws.cloud_load_balancer_config {
        fill(config, "dnsType", |it| &mut it.dns_type, || DnsType::PlatformDefault);
    }
}

fn fill_load_balancer<R: Record>(
    status: &mut R,
    field: impl Fn(&mut R) -> &mut Option<PlatformLoadBalancer>,
) {
    fill(status, "loadBalancer", &field, Default::default);
    if let Some(balancer) = field(status) {
        fill(
            balancer,
            "type",
            |it| &mut it.type_,
            || PlatformLoadBalancerType::OpenShiftManagedDefault,
        );
    }
}
