//! Knows the URL of each service: IBM's public one, or an override from the user.

use std::collections::BTreeMap;

use machine_api_provider::{Error, ErrorKind};
use machine_api_support::text::{non_empty, quote};
use machine_api_types::config::v1::IbmCloudService;
use machine_api_types::install::IbmCloudPlatform;
use machine_api_validation::ClusterFacts;
use url::{Host, Url};

use crate::errors::platform_error;
use crate::names::is_valid_name;
use crate::operations::Service;

/// Says how a user overrides the endpoint of one service.
struct Override {
    service: Service,
    /// The service's name in `serviceEndpoints`.
    name: IbmCloudService,
    /// The environment variable, which is the one that IBM's Terraform provider reads.
    variable: &'static str,
}

const OVERRIDES: [Override; 8] = [
    Override {
        service: Service::Iam,
        name: IbmCloudService::Iam,
        variable: "IBMCLOUD_IAM_API_ENDPOINT",
    },
    Override {
        service: Service::Vpc,
        name: IbmCloudService::Vpc,
        variable: "IBMCLOUD_IS_NG_API_ENDPOINT",
    },
    Override {
        service: Service::ResourceManager,
        name: IbmCloudService::ResourceManager,
        variable: "IBMCLOUD_RESOURCE_MANAGEMENT_API_ENDPOINT",
    },
    Override {
        service: Service::ResourceController,
        name: IbmCloudService::ResourceController,
        variable: "IBMCLOUD_RESOURCE_CONTROLLER_API_ENDPOINT",
    },
    Override {
        service: Service::Tagging,
        name: IbmCloudService::GlobalTagging,
        variable: "IBMCLOUD_GT_API_ENDPOINT",
    },
    Override {
        service: Service::Storage,
        name: IbmCloudService::Cos,
        variable: "IBMCLOUD_COS_ENDPOINT",
    },
    Override {
        service: Service::PublicDns,
        name: IbmCloudService::Cis,
        variable: "IBMCLOUD_CIS_API_ENDPOINT",
    },
    Override {
        service: Service::PrivateDns,
        name: IbmCloudService::DnsServices,
        variable: "IBMCLOUD_PRIVATE_DNS_API_ENDPOINT",
    },
];

/// Holds the endpoints to use instead of IBM's public ones. The default overrides none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Endpoints(BTreeMap<Service, Url>);

impl Endpoints {
    /// Reads endpoints from environment variables, such as `IBMCLOUD_IAM_API_ENDPOINT`.
    ///
    /// # Errors
    ///
    /// Fails when a variable has a URL that [`with`](Self::with) refuses.
    pub fn from_env() -> Result<Self, Error> {
        let mut endpoints = Self::default();
        for Override { name, variable, .. } in &OVERRIDES {
            if let Ok(url) = std::env::var(variable)
                && !url.is_empty()
            {
                endpoints =
                    endpoints.with(name, &url).map_err(|error| error.with_context(variable))?;
            }
        }
        Ok(endpoints)
    }

    /// Reads the `serviceEndpoints` of an install-config.
    ///
    /// # Errors
    ///
    /// Fails when one of them has a URL that [`with`](Self::with) refuses.
    pub fn from_platform(platform: &IbmCloudPlatform) -> Result<Self, Error> {
        let mut endpoints = Self::default();
        for endpoint in platform.service_endpoints.iter().flatten() {
            if let Some(name) = &endpoint.name
                && let Some(url) = non_empty(&endpoint.url)
            {
                endpoints = endpoints
                    .with(name, url)
                    .map_err(|error| platform_error("serviceEndpoints", error.message()))?;
            }
        }
        Ok(endpoints)
    }

    /// Reads the endpoints of a cluster's Infrastructure, for the services that `self` has none
    /// for.
    pub(crate) fn fallbacks_in(&self, facts: &ClusterFacts) -> Result<Self, Error> {
        let mut fallbacks = Self::default();
        for Override { service, name, .. } in &OVERRIDES {
            if let Some(url) = facts.service_endpoints.get(name.as_str())
                && !self.0.contains_key(service)
            {
                fallbacks = fallbacks.with(name, url).map_err(|error| {
                    error.with_context("the Infrastructure's `serviceEndpoints` cannot be used")
                })?;
            }
        }
        Ok(fallbacks)
    }

    /// Sets the endpoint of one service. The URL may end in a version such as `/v1`, or not.
    ///
    /// A service that the provider never calls is ignored.
    ///
    /// # Errors
    ///
    /// Fails unless `url` is HTTPS, or HTTP on loopback, with no login and no query. A URL without
    /// a scheme is taken as HTTPS.
    pub fn with(mut self, service: &IbmCloudService, url: &str) -> Result<Self, Error> {
        let Some(known) = OVERRIDES.iter().find(|known| known.name == *service) else {
            return Ok(self);
        };
        let Some(url) = parse_endpoint(url.trim()) else {
            // The URL is not quoted, since it may hold a password.
            let message = format!(
                "the endpoint of {service} must be https://HOST, with no login and no query; \
                 plain HTTP is for loopback alone"
            );
            return Err(Error::new(ErrorKind::Configuration, message));
        };
        self.0.insert(known.service, url);
        Ok(self)
    }

    /// Combines two sets of endpoints. Where both have one for a service, `self` wins.
    #[must_use]
    pub fn or(self, mut others: Self) -> Self {
        others.0.extend(self.0);
        others
    }

    /// Returns whether any of the endpoints is on loopback.
    pub(super) fn has_loopback(&self) -> bool {
        self.0.values().any(is_loopback)
    }

    /// Returns the URL of a service, without the API's version.
    pub(super) fn base_url(&self, service: Service, region: &str) -> Result<Url, Error> {
        let default_host = match service {
            Service::Iam => "iam.cloud.ibm.com",
            Service::Vpc => &format!("{region}.iaas.cloud.ibm.com"),
            Service::ResourceManager | Service::ResourceController => {
                "resource-controller.cloud.ibm.com"
            }
            Service::Tagging => "tags.global-search-tagging.cloud.ibm.com",
            Service::Storage => &format!("s3.{region}.cloud-object-storage.appdomain.cloud"),
            Service::PublicDns => "api.cis.cloud.ibm.com",
            Service::PrivateDns => "api.dns-svcs.cloud.ibm.com",
        };
        self.override_or(service, region, default_host)
    }

    /// Returns the URL at which an instance reaches Object Storage, even without a public gateway.
    pub(super) fn storage_url_from_vpc(&self, region: &str) -> Result<Url, Error> {
        let default_host = format!("s3.direct.{region}.cloud-object-storage.appdomain.cloud");
        self.override_or(Service::Storage, region, &default_host)
    }

    fn override_or(
        &self,
        service: Service,
        region: &str,
        default_host: &str,
    ) -> Result<Url, Error> {
        let invalid_region = || {
            let message = format!("{} is not a region's name, such as us-south", quote(region));
            Error::new(ErrorKind::Configuration, message)
        };
        // A region such as `example.com/` would send the token to another host.
        if !is_valid_name(region) {
            return Err(invalid_region());
        }
        match self.0.get(&service) {
            Some(url) => Ok(url.clone()),
            None => parse_endpoint(default_host).ok_or_else(invalid_region),
        }
    }
}

/// Parses an endpoint, and removes a version such as `/v1` from its end.
///
/// Returns `None` for one that the API key must not be sent to.
fn parse_endpoint(text: &str) -> Option<Url> {
    let scheme = if text.contains("://") { "" } else { "https://" };
    let mut url = Url::parse(&format!("{scheme}{text}")).ok()?;
    let is_secure = url.scheme() == "https" || (url.scheme() == "http" && is_loopback(&url));
    let has_login = url.authority().contains('@');
    if !is_secure || has_login || url.query().is_some() || url.fragment().is_some() {
        return None;
    }
    let path = url.path().trim_end_matches('/').to_owned();
    match path.rsplit_once("/v") {
        Some((base, version)) if version.parse::<u8>().is_ok() => url.set_path(base),
        _ => url.set_path(&path),
    }
    Some(url)
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        Some(Host::Domain(name)) => name == "localhost",
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endpoint_is_https_or_loopback_and_loses_its_version() {
        let cases = [
            ("vpc.example.com", Some("https://vpc.example.com/")),
            ("https://vpc.example.com/v1/", Some("https://vpc.example.com/")),
            ("https://vpc.example.com/api/v2", Some("https://vpc.example.com/api")),
            ("http://127.0.0.1:80/vpc", Some("http://127.0.0.1/vpc")),
            ("http://vpc.example.com", None),
            ("https://me:secret@vpc.example.com", None),
            ("https://vpc.example.com?a=b", None),
        ];
        for (text, expected) in cases {
            assert_eq!(parse_endpoint(text).as_ref().map(Url::as_str), expected, "{text}");
        }
    }

    #[test]
    fn a_region_cannot_change_the_host() {
        let base =
            |region| Endpoints::default().base_url(Service::Vpc, region).map(String::from).ok();
        assert_eq!(base("eu-de").as_deref(), Some("https://eu-de.iaas.cloud.ibm.com/"));
        assert_eq!(base("example.com/"), None);
    }
}
