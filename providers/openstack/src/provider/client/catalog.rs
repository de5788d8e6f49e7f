//! Picks the endpoints of our four services from Keystone's catalog and from `clouds.yaml`.
//!
//! The SDK's own catalog is not used. It fails on any address that is not HTTP, keeps only one
//! service of each type, and can pick an alias on another interface.

use machine_api_provider::Error;
use openstack_sdk_core::catalog::{CatalogError, ServiceEndpoint};
use openstack_sdk_core::types::ServiceType;
use serde_json::Value;

use super::cloud::Cloud;
use super::urls::{parse_http_url, version_in};
use crate::call::Service;
use crate::json::{items, text};

pub(super) const SERVICES: [Service; 4] =
    [Service::Compute, Service::Network, Service::Image, Service::BlockStorage];

const INTERFACES: [&str; 3] = ["public", "internal", "admin"];

/// The service types under which a cloud may list an older API of Cinder.
const OLDER_CINDER_TYPES: [&str; 2] = ["volumev2", "volume"];

/// Holds the endpoint that was picked for each service.
pub(super) struct Catalog {
    entries: Vec<CatalogEntry>,
    region: Option<String>,
    project_id: String,
}

struct CatalogEntry {
    service: Service,
    /// The interfaces on which the service was looked for.
    interfaces: Vec<&'static str>,
    /// The endpoint, if the cloud has the service.
    endpoint: Option<Candidate>,
}

/// Holds an address at which a service may be reached.
#[derive(Clone)]
struct Candidate {
    url: String,
    /// The interface in the catalog, or `None` for an override in `clouds.yaml`.
    interface: Option<&'static str>,
    type_name: &'static str,
}

impl Catalog {
    /// Picks the endpoints. `token` is the `token` object of Keystone's reply to a login.
    pub(super) fn new(token: &Value, cloud: &Cloud, project_id: &str) -> Result<Self, Error> {
        let mut entries = Vec::new();
        for service in SERVICES {
            let interfaces = interfaces(cloud, service)?;
            let mut endpoint = pick_best(&overrides(cloud, service), service);
            if endpoint.is_none() {
                let listed = listed_endpoints(token, cloud.region(), &interfaces, service);
                endpoint = pick_best(&listed, service);
            }
            entries.push(CatalogEntry { service, interfaces, endpoint });
        }
        let region = cloud.region().map(str::to_owned);
        Ok(Self { entries, region, project_id: project_id.to_owned() })
    }

    /// Returns a service's endpoint.
    ///
    /// A bad address is reported only here, so that it does not fail calls to other services.
    pub(super) fn find(&self, service: &ServiceType) -> Result<ServiceEndpoint, CatalogError> {
        let srv_type = service.to_string();
        let entry = self.entries.iter().find(|entry| entry.service.type_name() == srv_type);
        let Some(found) = entry.and_then(|entry| entry.endpoint.as_ref()) else {
            let interface = entry.map(|entry| entry.interfaces.join(" or "));
            let region = self.region.clone();
            return Err(CatalogError::ServiceNotConfigured { srv_type, region, interface });
        };
        let mut endpoint = ServiceEndpoint::from_url_string(&found.url, Some(&self.project_id))?;
        endpoint.set_interface(found.interface);
        Ok(endpoint)
    }
}

/// Returns a service's official type, followed by its aliases.
pub(super) fn type_names(service: Service) -> &'static [&'static str] {
    match service {
        Service::Compute => &["compute"],
        Service::Network => &["network"],
        Service::Image => &["image"],
        Service::BlockStorage => {
            &["block-storage", "volumev3", "volumev2", "volume", "block-store"]
        }
    }
}

/// Returns the key of `clouds.yaml` for one service's setting, such as `block_storage_interface`.
pub(super) fn service_key(type_name: &str, setting: &str) -> String {
    format!("{}_{setting}", type_name.replace('-', "_"))
}

/// Returns the interfaces on which to look for a service, in the order of preference.
pub(super) fn interfaces(cloud: &Cloud, service: Service) -> Result<Vec<&'static str>, Error> {
    let mut keys = Vec::new();
    // A Secret may have these keys for the command line's sake, and the Go controllers ignore them.
    if cloud.is_from_files() {
        keys.extend(type_names(service).iter().map(|name| service_key(name, "interface")));
    }
    keys.push("interface".to_owned());
    let names = match keys.iter().find_map(|key| cloud.settings.get(key)) {
        Some(Value::Array(names)) => names.as_slice(),
        Some(name) => std::slice::from_ref(name),
        None => &[],
    };

    let mut interfaces = Vec::new();
    for name in names {
        let name = name.as_str().map(|name| name.trim_end_matches("URL"));
        let Some(interface) = INTERFACES.into_iter().find(|known| name == Some(known)) else {
            return Err(cloud.missing_setting("`interface` of public, internal or admin"));
        };
        if !interfaces.contains(&interface) {
            interfaces.push(interface);
        }
    }
    if interfaces.is_empty() {
        interfaces.push("public");
    }
    Ok(interfaces)
}

/// Returns the service's endpoint overrides in `clouds.yaml`.
///
/// One that is not an HTTP address is skipped, because the Go controllers run with such an entry.
fn overrides(cloud: &Cloud, service: Service) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for type_name in type_names(service) {
        let key = service_key(type_name, "endpoint_override");
        let Some(url) = cloud.setting(&key) else { continue };
        let url = cloud.fill_in_region(url);
        if parse_http_url(&url).is_some() {
            candidates.push(Candidate { url, interface: None, type_name });
        }
    }
    candidates
}

/// Returns the service's endpoints in the region, ordered by interface and then by type.
fn listed_endpoints(
    token: &Value,
    region: Option<&str>,
    interfaces: &[&'static str],
    service: Service,
) -> Vec<Candidate> {
    let is_in_region = |endpoint: &Value| {
        region.is_none_or(|name| endpoint["region"] == name || endpoint["region_id"] == name)
    };
    let mut candidates = Vec::new();
    for interface in interfaces {
        for type_name in type_names(service) {
            for endpoint in endpoints_of_type(token, type_name) {
                if endpoint["interface"] == *interface && is_in_region(endpoint) {
                    let url = text(endpoint, "url").to_owned();
                    candidates.push(Candidate { url, interface: Some(interface), type_name });
                }
            }
        }
    }
    candidates
}

/// Returns the endpoints of every entry of this type. A catalog may have several such entries.
fn endpoints_of_type<'a>(token: &'a Value, type_name: &'a str) -> impl Iterator<Item = &'a Value> {
    let entries = items(token, "catalog").iter().filter(move |entry| entry["type"] == type_name);
    entries.flat_map(|entry| items(entry, "endpoints"))
}

/// Picks the first address that has the API version we use, or has no version.
///
/// If there is none, it picks the first that is not for an older API of Cinder.
fn pick_best(candidates: &[Candidate], service: Service) -> Option<Candidate> {
    let supported_versions: &[&str] = match service {
        Service::Compute => &["v2.1"],
        Service::Network | Service::Image => &["v2", "v2.0"],
        Service::BlockStorage => &["v3", "v3.0"],
    };
    let mut fallback = None;
    for candidate in candidates {
        let url = parse_http_url(&candidate.url);
        if let Some(url) = &url
            && version_in(url).is_none_or(|version| supported_versions.contains(&version))
        {
            return Some(candidate.clone());
        }
        // A broken address is kept, so that the service is not taken for missing.
        let is_older_api = url.is_some() && OLDER_CINDER_TYPES.contains(&candidate.type_name);
        if fallback.is_none() && !is_older_api {
            fallback = Some(candidate.clone());
        }
    }
    fallback
}
