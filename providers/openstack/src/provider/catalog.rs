//! Picks the endpoints of our four services from Keystone's catalog and from `clouds.yaml`.
//!
//! The SDK's own catalog fails on any address that is not HTTP, keeps one service of each type, and
//! can pick an alias on another interface.

use machine_api_provider::Error;
use openstack_sdk_core::catalog::{CatalogError, ServiceEndpoint};
use openstack_sdk_core::types::ServiceType;
use serde_json::Value;
use url::Url;

use super::cloud::Cloud;
use super::urls::version_in;
use crate::call::Service;
use crate::text;

pub(super) const SERVICES: [Service; 4] =
    [Service::Compute, Service::Network, Service::Image, Service::BlockStorage];

/// Types under which a cloud may list an older API of Cinder.
const OLDER_TYPES: [&str; 2] = ["volumev2", "volume"];

/// What was picked for each service.
pub(super) struct Catalog {
    picks: Vec<Pick>,
    region: Option<String>,
    project_id: String,
}

struct Pick {
    service: Service,
    /// The interfaces on which it was sought.
    interfaces: Vec<&'static str>,
    found: Option<Candidate>,
}

#[derive(Clone)]
struct Candidate {
    url: String,
    /// `None` for an override.
    interface: Option<&'static str>,
    type_name: &'static str,
}

impl Catalog {
    /// `entries` is the `catalog` of a token.
    pub(super) fn new(entries: &Value, cloud: &Cloud, project_id: &str) -> Result<Self, Error> {
        let mut picks = Vec::new();
        for service in SERVICES {
            let interfaces = interfaces(cloud, service)?;
            let mut found = best(&overrides(cloud, service), service);
            if found.is_none() {
                found = best(&listed(entries, cloud.region(), &interfaces, service), service);
            }
            picks.push(Pick { service, interfaces, found });
        }
        let region = cloud.region().map(str::to_owned);
        Ok(Self { picks, region, project_id: project_id.to_owned() })
    }

    /// An address is parsed only here, so a bad one fails no call to another service.
    pub(super) fn find(&self, service: &ServiceType) -> Result<ServiceEndpoint, CatalogError> {
        let srv_type = service.to_string();
        let pick = self.picks.iter().find(|pick| pick.service.type_name() == srv_type);
        let Some(found) = pick.and_then(|pick| pick.found.as_ref()) else {
            let interface = pick.map(|pick| pick.interfaces.join(" or "));
            let region = self.region.clone();
            return Err(CatalogError::ServiceNotConfigured { srv_type, region, interface });
        };
        let mut endpoint = ServiceEndpoint::from_url_string(&found.url, Some(&self.project_id))?;
        endpoint.set_interface(found.interface);
        Ok(endpoint)
    }
}

/// A service's official type, and then its aliases.
pub(super) fn types_of(service: Service) -> &'static [&'static str] {
    match service {
        Service::Compute => &["compute"],
        Service::Network => &["network"],
        Service::Image => &["image"],
        Service::BlockStorage => {
            &["block-storage", "volumev3", "volumev2", "volume", "block-store"]
        }
    }
}

/// The key of `clouds.yaml` with this setting for one type, such as `block_storage_interface`.
pub(super) fn key_for(type_name: &str, setting: &str) -> String {
    format!("{}_{setting}", type_name.replace('-', "_"))
}

/// The interfaces on which to seek a service, in the order of preference.
pub(super) fn interfaces(cloud: &Cloud, service: Service) -> Result<Vec<&'static str>, Error> {
    let mut keys = Vec::new();
    // A Secret may have these for the command line's sake, and the Go controllers ignore them.
    if cloud.is_from_files() {
        keys.extend(types_of(service).iter().map(|name| key_for(name, "interface")));
    }
    keys.push("interface".to_owned());
    let names = match keys.iter().find_map(|key| cloud.settings.get(key)) {
        Some(Value::Array(names)) => names.as_slice(),
        Some(name) => std::slice::from_ref(name),
        None => &[],
    };
    let mut interfaces = Vec::new();
    for name in names {
        let name = name.as_str().unwrap_or_default().trim_end_matches("URL");
        let known = ["public", "internal", "admin"].into_iter().find(|known| *known == name);
        let known = known.ok_or_else(|| cloud.lacks("`interface` of public, internal or admin"))?;
        if !interfaces.contains(&known) {
            interfaces.push(known);
        }
    }
    if interfaces.is_empty() {
        interfaces.push("public");
    }
    Ok(interfaces)
}

/// The endpoints that the entry gives itself. One that is no HTTP address does not count, since the
/// Go controllers run with it.
fn overrides(cloud: &Cloud, service: Service) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for type_name in types_of(service) {
        let Some(url) = cloud.setting(&key_for(type_name, "endpoint_override")) else { continue };
        let url = cloud.fill_in_region(url);
        if http_url(&url).is_some() {
            candidates.push(Candidate { url, interface: None, type_name });
        }
    }
    candidates
}

/// The service's endpoints in the region, over all entries, by interface and then by type.
fn listed(
    entries: &Value,
    region: Option<&str>,
    interfaces: &[&'static str],
    service: Service,
) -> Vec<Candidate> {
    let is_in_region = |endpoint: &Value| {
        region.is_none_or(|name| endpoint["region"] == name || endpoint["region_id"] == name)
    };
    let mut candidates = Vec::new();
    for interface in interfaces {
        for type_name in types_of(service) {
            for endpoint in endpoints_of(entries, type_name) {
                if endpoint["interface"] == *interface && is_in_region(endpoint) {
                    candidates.push(Candidate {
                        url: text(endpoint, "url").to_owned(),
                        interface: Some(interface),
                        type_name,
                    });
                }
            }
        }
    }
    candidates
}

fn endpoints_of<'a>(entries: &'a Value, type_name: &'a str) -> impl Iterator<Item = &'a Value> {
    let entries = entries.as_array().into_iter().flatten();
    let of_type = entries.filter(move |entry| entry["type"] == type_name);
    of_type.filter_map(|entry| entry["endpoints"].as_array()).flatten()
}

/// Prefers an address with the version that we speak, or with none. An older API does not count.
fn best(candidates: &[Candidate], service: Service) -> Option<Candidate> {
    let spoken: &[&str] = match service {
        Service::Compute => &["v2.1"],
        Service::Network | Service::Image => &["v2", "v2.0"],
        Service::BlockStorage => &["v3", "v3.0"],
    };
    let mut fallback = None;
    for candidate in candidates {
        let url = http_url(&candidate.url);
        if let Some(url) = &url
            && version_in(url).is_none_or(|version| spoken.contains(&version))
        {
            return Some(candidate.clone());
        }
        // A broken address is kept, so that the service is not taken for missing.
        if fallback.is_none() && (url.is_none() || !OLDER_TYPES.contains(&candidate.type_name)) {
            fallback = Some(candidate.clone());
        }
    }
    fallback
}

pub(super) fn http_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}
