//! Checks the platform settings of an Infrastructure on the public clouds.

use machine_api_support::text::non_empty;
use machine_api_types::FeatureGate;
use machine_api_types::config::v1::gcp::GcpPlatformStatus;
use machine_api_types::config::v1::powervs::PowerVsServiceEndpoint;
use machine_api_types::config::v1::{
    CloudLoadBalancerConfig, DnsType, IbmCloudServiceEndpoint, PlatformSpec, PlatformStatus,
};
use machine_api_types::internal::Cursor;

use super::formats::is_url;
use super::on_premises::check_addresses;
use super::paths::{PLATFORM_SPEC, PLATFORM_STATUS};
use crate::codes::{ADDRESS_SYNTAX, CONFLICT, ENDPOINT, error};
use crate::lists::{check_set, check_unique, indexed};
use crate::syntax::is_version_path;
use crate::{Context, Reason, Report};

/// The beginnings of the label keys that OpenShift keeps for itself on Google Cloud.
const RESERVED_LABEL_PREFIXES: [&str; 2] = ["kubernetes-io", "openshift-io"];

pub(super) fn check_spec(spec: &PlatformSpec, context: &Context, report: &mut Report) {
    if let Some(ibm) = &spec.ibmcloud
        && context.feature_gates.is_enabled(FeatureGate::DynamicServiceEndpointIbmCloud)
    {
        let form = "https://HOST/v1 or https://HOST/api/v1, with any version";
        let at = &PLATFORM_SPEC.field("ibmcloud");
        check_ibm_endpoints(&ibm.service_endpoints, is_versioned_https_url, form, at, report);
    }
    if let Some(powervs) = &spec.powervs {
        let at = &PLATFORM_SPEC.field("powervs");
        check_powervs_endpoints(&powervs.service_endpoints, at, report);
    }
}

pub(super) fn check_status(status: &PlatformStatus, report: &mut Report) {
    if let Some(aws) = &status.aws {
        let at = &PLATFORM_STATUS.field("aws");
        check_hosted_dns(&aws.cloud_load_balancer_config, at, report);
    }
    if let Some(azure) = &status.azure {
        let at = &PLATFORM_STATUS.field("azure");
        check_hosted_dns(&azure.cloud_load_balancer_config, at, report);
    }
    if let Some(gcp) = &status.gcp {
        check_gcp(gcp, &PLATFORM_STATUS.field("gcp"), report);
    }
    if let Some(powervs) = &status.powervs {
        let at = &PLATFORM_STATUS.field("powervs");
        check_powervs_endpoints(&powervs.service_endpoints, at, report);
    }
    if let Some(ibm) = &status.ibmcloud {
        let form = "a URL such as https://HOST/v1";
        let at = &PLATFORM_STATUS.field("ibmcloud");
        check_ibm_endpoints(&ibm.service_endpoints, is_url, form, at, report);
    }
}

fn check_gcp(gcp: &GcpPlatformStatus, at: &Cursor<'_>, report: &mut Report) {
    check_hosted_dns(&gcp.cloud_load_balancer_config, at, report);
    let at_tags = &at.field("resourceTags");
    check_unique(&gcp.resource_tags, "key", |tag| tag.key.as_deref(), at_tags, report);

    let at_labels = &at.field("resourceLabels");
    check_unique(&gcp.resource_labels, "key", |label| label.key.as_deref(), at_labels, report);
    for (index, label) in indexed(&gcp.resource_labels) {
        if let Some(key) = &label.key
            && let Some(prefix) = RESERVED_LABEL_PREFIXES.iter().find(|it| key.starts_with(**it))
        {
            let message = format!("must not begin with `{prefix}`, which is reserved; rename it");
            let rule = error(Reason::Invalid, "reserved-tag");
            report.push(rule.at(&at_labels.index(index).field("key"), message));
        }
    }
}

fn check_powervs_endpoints(
    endpoints: &Option<Vec<PowerVsServiceEndpoint>>,
    at_powervs: &Cursor<'_>,
    report: &mut Report,
) {
    let at = &at_powervs.field("serviceEndpoints");
    check_unique(endpoints, "name", |endpoint| non_empty(&endpoint.name), at, report);
    for (index, endpoint) in indexed(endpoints) {
        // Another scheme has a finding of its own.
        if let Some(url) = &endpoint.url
            && url.starts_with("https://")
            && !is_url(url)
        {
            let message = "must be a URL such as https://HOST";
            report.push(ENDPOINT.at(&at.index(index).field("url"), message));
        }
    }
}

/// Checks the load balancer addresses of a cluster that hosts its own DNS.
fn check_hosted_dns(
    config: &Option<CloudLoadBalancerConfig>,
    at_platform: &Cursor<'_>,
    report: &mut Report,
) {
    let Some(config) = config else { return };
    let Some(hosted) = &config.cluster_hosted else { return };
    let at_config = at_platform.field("cloudLoadBalancerConfig");
    let at = &at_config.field("clusterHosted");
    if config.dns_type == Some(DnsType::PlatformDefault) {
        report.push(CONFLICT.at(at, "needs the dnsType ClusterHosted; set that, or remove this"));
    }
    for (name, list) in [
        ("apiIntLoadBalancerIPs", &hosted.api_int_load_balancer_ips),
        ("apiLoadBalancerIPs", &hosted.api_load_balancer_ips),
        ("ingressLoadBalancerIPs", &hosted.ingress_load_balancer_ips),
    ] {
        check_addresses(list, ADDRESS_SYNTAX, &at.field(name), report);
        check_set(list, &at.field(name), report);
    }
}

/// Checks that each service has one endpoint, whose URL passes `has_form`. `form` describes such a
/// URL to the user.
fn check_ibm_endpoints(
    endpoints: &Option<Vec<IbmCloudServiceEndpoint>>,
    has_form: fn(&str) -> bool,
    form: &str,
    at_ibmcloud: &Cursor<'_>,
    report: &mut Report,
) {
    let at = &at_ibmcloud.field("serviceEndpoints");
    check_unique(endpoints, "name", |endpoint| non_empty(&endpoint.name), at, report);
    for (index, endpoint) in indexed(endpoints) {
        if let Some(url) = &endpoint.url
            && !has_form(url)
        {
            report.push(ENDPOINT.at(&at.index(index).field("url"), format!("must be {form}")));
        }
    }
}

/// Returns whether `text` is an HTTPS URL whose path is a version, such as `/v1`.
fn is_versioned_https_url(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once("://") else { return false };
    let host_and_path = rest.split_once(['?', '#']).map_or(rest, |(before, _)| before);
    let Some((_, path)) = host_and_path.split_once('/') else { return false };
    scheme.eq_ignore_ascii_case("https") && is_url(text) && is_version_path(path)
}
