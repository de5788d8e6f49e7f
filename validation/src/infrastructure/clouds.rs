//! Checks the platform settings of an Infrastructure on AWS and IBM Cloud.

use machine_api_support::text::non_empty;
use machine_api_types::FeatureGate;
use machine_api_types::config::v1::{
    AwsPlatformStatus, DnsType, IbmCloudServiceEndpoint, PlatformSpec, PlatformStatus,
};
use machine_api_types::internal::Cursor;

use super::on_premises::check_addresses;
use super::paths::{PLATFORM_SPEC, PLATFORM_STATUS};
use crate::codes::{ADDRESS_SYNTAX, CONFLICT, ENDPOINT};
use crate::lists::{check_set, check_unique, indexed};
use crate::syntax::is_version_path;
use crate::{Context, Report};

pub(super) fn check_spec(spec: &PlatformSpec, context: &Context, report: &mut Report) {
    if let Some(ibm) = &spec.ibmcloud
        && context.feature_gates.is_enabled(FeatureGate::DynamicServiceEndpointIbmCloud)
    {
        let form = "https://HOST/v1 or https://HOST/api/v1, with any version";
        let at = &PLATFORM_SPEC.field("ibmcloud");
        check_ibm_endpoints(&ibm.service_endpoints, is_versioned_https_url, form, at, report);
    }
}

pub(super) fn check_status(status: &PlatformStatus, report: &mut Report) {
    if let Some(aws) = &status.aws {
        let at = &PLATFORM_STATUS.field("aws");
        check_hosted_dns(aws, &at.field("cloudLoadBalancerConfig").field("clusterHosted"), report);
    }
    if let Some(ibm) = &status.ibmcloud {
        let form = "a URL such as https://HOST/v1";
        let at = &PLATFORM_STATUS.field("ibmcloud");
        check_ibm_endpoints(&ibm.service_endpoints, is_url, form, at, report);
    }
}

/// Checks the load balancer addresses of a cluster that hosts its own DNS.
fn check_hosted_dns(aws: &AwsPlatformStatus, at: &Cursor<'_>, report: &mut Report) {
    let Some(config) = &aws.cloud_load_balancer_config else { return };
    let Some(hosted) = &config.cluster_hosted else { return };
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

/// Returns whether an API server takes `text` for a URL: it has a scheme, or is an absolute path.
fn is_url(text: &str) -> bool {
    if text.contains(char::is_control) {
        return false;
    }
    if let Some((_, rest)) = text.split_once("://")
        && let Some(host) = rest.split(['/', '?']).next()
        && host.contains(' ')
    {
        return false;
    }
    text.starts_with('/') || text.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme))
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "+-.".contains(letter))
}

/// Returns whether `text` is an HTTPS URL whose path is a version, such as `/v1`.
fn is_versioned_https_url(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once("://") else { return false };
    let host_and_path = rest.split_once(['?', '#']).map_or(rest, |(before, _)| before);
    let Some((_, path)) = host_and_path.split_once('/') else { return false };
    scheme.eq_ignore_ascii_case("https") && is_url(text) && is_version_path(path)
}
