//! The rules of an Infrastructure on AWS and IBM Cloud.

use machine_api_support::text::non_empty;
use machine_api_types::FeatureGate;
use machine_api_types::config::v1::{
    AwsPlatformStatus, DnsType, IbmCloudServiceEndpoint, PlatformSpec, PlatformStatus,
};
use machine_api_types::internal::Cursor;

use super::on_premises::check_addresses;
use super::{PLATFORM_SPEC, PLATFORM_STATUS};
use crate::finding::{ADDRESS_SYNTAX, CONFLICT, ENDPOINT};
use crate::lists::{check_set, check_unique, indexed};
use crate::syntax::is_version_path;
use crate::{Context, Report};

pub(super) fn check_spec(spec: &PlatformSpec, context: &Context, report: &mut Report) {
    if let Some(ibm) = &spec.ibmcloud
        && context.feature_gates.is_enabled(FeatureGate::DynamicServiceEndpointIbmCloud)
    {
        let form = "https://HOST/v1 or https://HOST/api/v1, with any version";
        check_ibm_endpoints(
            &ibm.service_endpoints,
            is_versioned_https_url,
            form,
            &PLATFORM_SPEC,
            report,
        );
    }
}

pub(super) fn check_status(status: &PlatformStatus, report: &mut Report) {
    if let Some(aws) = &status.aws {
        let at = &PLATFORM_STATUS.field("aws");
        check_hosted_dns(aws, &at.field("cloudLoadBalancerConfig").field("clusterHosted"), report);
    }
    if let Some(ibm) = &status.ibmcloud {
        check_ibm_endpoints(
            &ibm.service_endpoints,
            is_url,
            "a URL such as https://HOST/v1",
            &PLATFORM_STATUS,
            report,
        );
    }
}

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

fn check_ibm_endpoints(
    endpoints: &Option<Vec<IbmCloudServiceEndpoint>>,
    has_form: fn(&str) -> bool,
    form: &str,
    platform: &Cursor<'_>,
    report: &mut Report,
) {
    let holder = platform.field("ibmcloud");
    let at = &holder.field("serviceEndpoints");
    check_unique(endpoints, "name", |endpoint| non_empty(&endpoint.name), at, report);
    for (index, endpoint) in indexed(endpoints) {
        if endpoint.url.as_deref().is_some_and(|url| !has_form(url)) {
            report.push(ENDPOINT.at(&at.index(index).field("url"), format!("must be {form}")));
        }
    }
}

/// As an API server takes one: it has a scheme, or is an absolute path.
fn is_url(text: &str) -> bool {
    let has_scheme = text.split_once(':').is_some_and(|(scheme, _)| {
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    });
    let host = text.split_once("://").and_then(|(_, rest)| rest.split(['/', '?']).next());
    (has_scheme || text.starts_with('/'))
        && !text.contains(char::is_control)
        && !host.is_some_and(|host| host.contains(' '))
}

fn is_versioned_https_url(text: &str) -> bool {
    let after_scheme =
        text.split_once("://").filter(|(scheme, _)| scheme.eq_ignore_ascii_case("https"));
    let host_and_path =
        after_scheme.and_then(|(_, rest)| rest.split(['?', '#']).next()?.split_once('/'));
    is_url(text) && host_and_path.is_some_and(|(_, path)| is_version_path(path))
}
