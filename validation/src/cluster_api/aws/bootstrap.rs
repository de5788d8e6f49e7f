//! Checks how user data reaches an instance: `cloudInit` and `ignition`.
//!
//! No message quotes a URL, since it may have a password in it.

use machine_api_support::names::is_dns_subdomain;
use machine_api_support::text::non_empty;
use machine_api_types::infrastructure::v1beta2::aws::{
    AwsMachineSpec, CloudInit, Ignition, IgnitionProxy,
};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;

use super::{Parent, defaults};
use crate::codes::{ADDRESS_SYNTAX, CONFLICT, LENGTH, REQUIRED, Rule, error};
use crate::lists::indexed;
use crate::syntax::{is_base64, is_cidr, is_ip_address};
use crate::{Reason, Report};

const URL_SYNTAX: Rule = error(Reason::Invalid, "url-syntax");

const MAX_NO_PROXY_LENGTH: usize = 2048;
const MAX_AUTHORITY_LENGTH: usize = 65_536;

pub(super) fn check(spec: &AwsMachineSpec, parent: Parent, at: &Cursor<'_>, report: &mut Report) {
    if let Some(cloud_init) = &spec.cloud_init {
        check_cloud_init(
            cloud_init,
            parent,
            spec.ignition.is_some(),
            &at.field("cloudInit"),
            report,
        );
    }
    if let Some(ignition) = &spec.ignition {
        check_ignition(ignition, &at.field("ignition"), report);
    }
}

fn check_cloud_init(
    cloud_init: &CloudInit,
    parent: Parent,
    has_ignition: bool,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let skips_secrets = cloud_init.insecure_skip_secrets_manager == Some(true);
    let has_prefix = non_empty(&cloud_init.secret_prefix).is_some();
    let has_count = cloud_init.secret_count.is_some_and(|count| count != 0);
    let has_backend = non_empty(&cloud_init.secure_secrets_backend).is_some();
    if has_ignition && (skips_secrets || has_prefix || has_count || has_backend) {
        report.push(CONFLICT.at(at, "cannot go with ignition; keep one of them"));
    }

    let with_skip = "cannot go with insecureSkipSecretsManager; remove one of them";
    if skips_secrets && has_backend {
        report.push(CONFLICT.at(&at.field("secureSecretsBackend"), with_skip));
    }
    if skips_secrets || parent == Parent::Template {
        let in_template = "belongs to one instance, so it cannot be in a template; remove it";
        let message = if skips_secrets { with_skip } else { in_template };
        for (name, is_set) in [("secretPrefix", has_prefix), ("secretCount", has_count)] {
            if is_set {
                report.push(CONFLICT.at(&at.field(name), message));
            }
        }
    } else if has_prefix && !has_count {
        report.push(REQUIRED.at(&at.field("secretCount"), "is required beside secretPrefix"));
    } else if has_count && !has_prefix && !report.has_wrong_type(at) {
        let message = "needs secretPrefix; set that, or remove this";
        report.push(CONFLICT.at(&at.field("secretCount"), message));
    }
}

fn check_ignition(ignition: &Ignition, at: &Cursor<'_>, report: &mut Report) {
    let version = non_empty(&ignition.version).or(defaults::ignition_version(ignition));
    if matches!(version, Some("2.3" | "3.0")) && !report.has_wrong_type(&at.field("version")) {
        for (name, is_set) in [("proxy", ignition.proxy.is_some()), ("tls", ignition.tls.is_some())]
        {
            if is_set {
                let message = "needs Ignition 3.1 or later; set version, or remove this";
                report.push(CONFLICT.at(&at.field(name), message));
            }
        }
    }
    if let Some(proxy) = &ignition.proxy {
        check_proxy(proxy, &at.field("proxy"), report);
    }
    if let Some(tls) = &ignition.tls {
        for (index, url) in indexed(&tls.certificate_authorities) {
            check_authority(
                url,
                &at.field("tls").field("certificateAuthorities").index(index),
                report,
            );
        }
    }
}

fn check_proxy(proxy: &IgnitionProxy, at: &Cursor<'_>, report: &mut Report) {
    for (name, url) in [("httpProxy", &proxy.http_proxy), ("httpsProxy", &proxy.https_proxy)] {
        if non_empty(url).is_some_and(|url| is_malformed_url(url) && !is_placeholder(url)) {
            let message = "is not a URL; write it like http://proxy.example.com:3128";
            report.push(URL_SYNTAX.at(&at.field(name), message));
        }
    }
    let at_list = at.field("noProxy");
    for (index, entry) in indexed(&proxy.no_proxy) {
        let at = &at_list.index(index);
        if entry.chars().count() > MAX_NO_PROXY_LENGTH {
            report
                .push(LENGTH.at(at, format!("must have at most {MAX_NO_PROXY_LENGTH} characters")));
        } else if !is_no_proxy_entry(entry) && !is_placeholder(entry) {
            let message = "must be `*`, or one address, network or domain in lower case";
            report.push(ADDRESS_SYNTAX.at(at, message));
        }
    }
}

fn is_no_proxy_entry(entry: &str) -> bool {
    // The webhook takes anything that splits into a host and a port.
    let has_port =
        entry.matches(':').count() == 1 || (entry.starts_with('[') && entry.contains("]:"));
    let domain = entry.strip_prefix('.').unwrap_or(entry);
    entry == "*" || has_port || is_ip_address(entry) || is_cidr(entry) || is_dns_subdomain(domain)
}

fn check_authority(url: &str, at: &Cursor<'_>, report: &mut Report) {
    if url.chars().count() > MAX_AUTHORITY_LENGTH {
        report.push(LENGTH.at(at, format!("must have at most {MAX_AUTHORITY_LENGTH} characters")));
        return;
    }
    let (scheme, rest) = url.split_once(':').unwrap_or_default();
    let message = match scheme.to_ascii_lowercase().as_str() {
        _ if is_placeholder(url) => return,
        "http" | "https" | "tftp" | "s3" | "arn" | "gs" if !is_malformed_url(url) => return,
        "data" if has_base64_data(rest) => return,
        "data" => "must have base64 on one line, as in `data:text/plain;base64,LS0t…`",
        _ => "must be a URL with the scheme http, https, tftp, s3, arn, gs or data",
    };
    report.push(URL_SYNTAX.at(at, message));
}

fn has_base64_data(after_scheme: &str) -> bool {
    let without_query = after_scheme.split(['?', '#']).next().unwrap_or_default();
    without_query.split_once(',').is_some_and(|(_, data)| is_base64(data))
}

/// Returns whether Go's URL parser is certain to refuse `url`.
///
/// That parser takes far more than the `url` crate does, such as a host without a scheme.
fn is_malformed_url(url: &str) -> bool {
    let url = url.split('#').next().unwrap_or_default();
    if url.contains(|it: char| it.is_ascii_control()) {
        return true;
    }
    let url = url.split('?').next().unwrap_or_default();
    let Some((scheme, rest)) = url.split_once(':') else { return false };
    if scheme.contains('/') {
        return false;
    }
    let is_scheme = scheme.starts_with(|first: char| first.is_ascii_alphabetic())
        && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte));
    if !is_scheme {
        return true;
    }
    let Some(rest) = rest.strip_prefix("//") else { return false };
    let authority = rest.split('/').next().unwrap_or_default();
    let host = authority.rsplit('@').next().unwrap_or_default();
    let after_ipv6 = host.rsplit(']').next().unwrap_or_default();
    let port = after_ipv6.rsplit_once(':').map_or("", |(_, port)| port);
    let is_escape = |text: &str| text.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    authority.contains(' ')
        || !port.bytes().all(|byte| byte.is_ascii_digit())
        || !rest.split('%').skip(1).all(is_escape)
}
