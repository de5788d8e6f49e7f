//! Checks the names of a cluster, of its base domain and of its compute pools.

use machine_api_support::names::is_dns_subdomain;
use machine_api_support::text::{non_empty, quote};
use machine_api_types::install::InstallConfig;
use machine_api_types::internal::Cursor;

use super::paths::COMPUTE;
use super::placeholders::{report_malformed, report_placeholder};
use crate::codes::{LENGTH, Rule, UNKNOWN_VALUE, UNSET, error, warning};
use crate::lists::{check_unique, indexed};
use crate::metadata::is_placeholder_name;
use crate::paths::NAME;
use crate::{Reason, Report};

const BASE_DOMAIN: Cursor<'_> = Cursor::ROOT.field("baseDomain");

const NAME_SYNTAX: Rule = error(Reason::Invalid, "name-syntax");
const NAME_SYNTAX_WARNING: Rule = warning(Reason::Invalid, "name-syntax");

const MAX_NAME_CHARS: usize = 54;
const MAX_DOMAIN_CHARS: usize = 253;
const DNS_NAME: &str =
    "a DNS name; use lower-case letters, digits, `-` and `.`, with a letter or digit at each end";

/// The trademarks that Azure does not take as the whole name of a resource.
const RESERVED_ON_AZURE: &str = "access azure bing bizspark biztalk cortana directx dotnet \
    dynamics excel exchange forefront groove hololens hyperv kinect lync msdn o365 office \
    office365 onedrive onenote outlook powerpoint sharepoint skype visio visualstudio web.config \
    xbox";

pub(super) fn check(config: &InstallConfig, platform: &str, report: &mut Report) {
    let name = non_empty(&config.metadata.name);
    if let Some(name) = name {
        check_cluster_name(name, platform, report);
    }
    if let Some(domain) = non_empty(&config.base_domain) {
        check_base_domain(domain, name.unwrap_or_default(), report);
    }
    // The installer overwrites the names of the control plane and the arbiter, so any will do.
    check_compute_names(config, platform, report);
}

fn check_cluster_name(name: &str, platform: &str, report: &mut Report) {
    if is_placeholder_name(name) {
        report_placeholder(name, &NAME, report);
    } else if name.len() > MAX_NAME_CHARS {
        let message = format!("must have at most {MAX_NAME_CHARS} characters; shorten it");
        report.push(LENGTH.at(&NAME, message));
    } else if !is_dns_subdomain(name) {
        report_malformed(NAME_SYNTAX, name, DNS_NAME, &NAME, report);
    } else if let Some((rule, message)) = platform_objection(name, platform) {
        report.push(rule.at(&NAME, message));
    }
}

/// Returns what a platform has against a cluster name that is a valid DNS name.
fn platform_objection(name: &str, platform: &str) -> Option<(Rule, &'static str)> {
    match platform {
        "azure" | "gcp" if !name.starts_with(|first: char| first.is_ascii_lowercase()) => {
            Some((NAME_SYNTAX, "must begin with a letter on this platform"))
        }
        "azure" if is_reserved_on_azure(name) => Some((
            NAME_SYNTAX_WARNING,
            "uses a word that Azure reserves, which newer installers refuse; choose another",
        )),
        "gcp" if name.starts_with("goog") || name.replace('0', "o").contains("google") => Some((
            NAME_SYNTAX_WARNING,
            "resembles `google`, which Google Cloud refuses in a bucket's name; choose another",
        )),
        "openstack" if name.contains('.') => {
            Some((NAME_SYNTAX, "cannot have a `.` on OpenStack; use `-`"))
        }
        "baremetal" | "nutanix" | "powervc" | "vsphere" if name.contains('.') => Some((
            NAME_SYNTAX_WARNING,
            "has a `.`, which newer installers refuse on this platform; use `-`",
        )),
        _ => None,
    }
}

fn is_reserved_on_azure(name: &str) -> bool {
    name.starts_with("login")
        || name.contains("microsoft")
        || name.contains("windows")
        || RESERVED_ON_AZURE.split(' ').any(|word| word == name)
}

fn check_base_domain(written: &str, cluster_name: &str, report: &mut Report) {
    let domain = written.strip_suffix('.').unwrap_or(written);
    let length = cluster_name.len() + ".".len() + domain.len();
    if !is_dns_subdomain(domain) {
        report_malformed(NAME_SYNTAX, written, DNS_NAME, &BASE_DOMAIN, report);
    } else if length > MAX_DOMAIN_CHARS && cluster_name.len() <= MAX_NAME_CHARS {
        let message = format!(
            "has {length} characters with the cluster's name before it, and DNS allows \
             {MAX_DOMAIN_CHARS}; shorten one of them"
        );
        report.push(LENGTH.at(&BASE_DOMAIN, message));
    }
}

fn check_compute_names(config: &InstallConfig, platform: &str, report: &mut Report) {
    for (index, pool) in indexed(&config.compute) {
        let at_pool = COMPUTE.index(index);
        let at = &at_pool.field("name");
        match non_empty(&pool.name) {
            Some("worker") => {}
            // An empty platform is unknown, and has a finding of its own.
            Some("edge") if matches!(platform, "aws" | "") => {}
            Some("edge") => {
                let message =
                    format!("can be `edge` on AWS, not {}; use `worker`", quote(platform));
                report.push(UNKNOWN_VALUE.at(at, message));
            }
            Some(name) => {
                let expected = "a pool that the installer knows; use `worker`, or `edge` on AWS";
                report_malformed(UNKNOWN_VALUE, name, expected, at, report);
            }
            // This is no error, since our own providers take such a pool for the workers.
            None => report.push(UNSET.at(at, "is needed by the installer; set it to `worker`")),
        }
    }
    check_unique(&config.compute, "name", |pool| non_empty(&pool.name), &COMPUTE, report);
}
