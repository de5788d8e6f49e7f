//! Where each service is reached.

use std::collections::BTreeMap;

use machine_api_provider::{Error, ErrorKind};
use machine_api_support::text::{non_empty, quote};
use machine_api_types::config::v1::IbmCloudService;
use machine_api_types::install::IbmCloudPlatform;
use machine_api_validation::ClusterFacts;
use url::{Host, Url};

use crate::in_platform;
use crate::names::is_name;
use crate::operations::Service;

/// The services that we call, with the variables that IBM's Terraform provider reads for them.
const SERVICES: [(IbmCloudService, Service, &str); 8] = [
    (IbmCloudService::Iam, Service::Iam, "IBMCLOUD_IAM_API_ENDPOINT"),
    (IbmCloudService::Vpc, Service::Vpc, "IBMCLOUD_IS_NG_API_ENDPOINT"),
    (
        IbmCloudService::ResourceManager,
        Service::ResourceManager,
        "IBMCLOUD_RESOURCE_MANAGEMENT_API_ENDPOINT",
    ),
    (
        IbmCloudService::ResourceController,
        Service::ResourceController,
        "IBMCLOUD_RESOURCE_CONTROLLER_API_ENDPOINT",
    ),
    (IbmCloudService::GlobalTagging, Service::Tagging, "IBMCLOUD_GT_API_ENDPOINT"),
    (IbmCloudService::Cos, Service::Storage, "IBMCLOUD_COS_ENDPOINT"),
    (IbmCloudService::Cis, Service::PublicDns, "IBMCLOUD_CIS_API_ENDPOINT"),
    (IbmCloudService::DnsServices, Service::PrivateDns, "IBMCLOUD_PRIVATE_DNS_API_ENDPOINT"),
];

/// Endpoints to use instead of IBM's public ones. The default replaces none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Endpoints(BTreeMap<Service, Url>);

impl Endpoints {
    /// Those in variables such as `IBMCLOUD_IAM_API_ENDPOINT`.
    ///
    /// # Errors
    ///
    /// As for [`with`](Self::with).
    pub fn from_env() -> Result<Self, Error> {
        SERVICES.iter().try_fold(
            Self::default(),
            |all, (service, _, variable)| match std::env::var(variable)
                .ok()
                .filter(|url| !url.is_empty())
            {
                Some(url) => all.with(service, &url).map_err(|error| error.with_context(variable)),
                None => Ok(all),
            },
        )
    }

    /// Those of an install-config.
    ///
    /// # Errors
    ///
    /// As for [`with`](Self::with).
    pub fn from_platform(platform: &IbmCloudPlatform) -> Result<Self, Error> {
        platform.service_endpoints.iter().flatten().try_fold(Self::default(), |all, endpoint| {
            match endpoint.name.as_ref().zip(non_empty(&endpoint.url)) {
                Some((service, url)) => all
                    .with(service, url)
                    .map_err(|error| in_platform("serviceEndpoints", error.message())),
                None => Ok(all),
            }
        })
    }

    /// Those of a cluster's Infrastructure, for the services that these leave alone.
    pub(crate) fn missing_from_facts(&self, facts: &ClusterFacts) -> Result<Self, Error> {
        let mut missing = Self::default();
        for (name, service, _) in &SERVICES {
            if let Some(url) = facts.service_endpoints.get(name.as_str())
                && !self.0.contains_key(service)
            {
                missing = missing.with(name, url).map_err(|error| {
                    error.with_context("the Infrastructure's `serviceEndpoints` cannot be used")
                })?;
            }
        }
        Ok(missing)
    }

    /// Sets one, with or without a last part such as `/v1`. A service that we never call is passed
    /// over.
    ///
    /// # Errors
    ///
    /// Unless `url` is in HTTPS, which is assumed without a scheme, or in HTTP on loopback.
    pub fn with(mut self, service: &IbmCloudService, url: &str) -> Result<Self, Error> {
        let Some((_, ours, _)) = SERVICES.iter().find(|(name, ..)| name == service) else {
            return Ok(self);
        };
        // The text is not quoted, since it may hold a login.
        let url = parse(url.trim()).ok_or_else(|| {
            let message = format!(
                "the endpoint of {service} must be https://HOST, with no login and no query; plain HTTP is for loopback alone"
            );
            Error::new(ErrorKind::Configuration, message)
        })?;
        self.0.insert(*ours, url);
        Ok(self)
    }

    /// These, and those of `others` for the services that these leave alone.
    #[must_use]
    pub fn or(self, mut others: Self) -> Self {
        others.0.extend(self.0);
        others
    }

    pub(super) fn include_loopback(&self) -> bool {
        self.0.values().any(is_loopback)
    }

    /// Without the API's version.
    pub(super) fn base(&self, service: Service, region: &str) -> Result<Url, Error> {
        self.replaced_or(
            service,
            region,
            match service {
                Service::Iam => "iam.cloud.ibm.com",
                Service::Vpc => "REGION.iaas.cloud.ibm.com",
                Service::ResourceManager | Service::ResourceController => {
                    "resource-controller.cloud.ibm.com"
                }
                Service::Tagging => "tags.global-search-tagging.cloud.ibm.com",
                Service::Storage => "s3.REGION.cloud-object-storage.appdomain.cloud",
                Service::PublicDns => "api.cis.cloud.ibm.com",
                Service::PrivateDns => "api.dns-svcs.cloud.ibm.com",
            },
        )
    }

    /// Where an instance reaches Object Storage, with or without a public gateway.
    pub(super) fn storage_from_vpc(&self, region: &str) -> Result<Url, Error> {
        self.replaced_or(
            Service::Storage,
            region,
            "s3.direct.REGION.cloud-object-storage.appdomain.cloud",
        )
    }

    fn replaced_or(&self, service: Service, region: &str, host: &str) -> Result<Url, Error> {
        // A region that is no plain name could send the token to another host.
        let public = || parse(&host.replace("REGION", region));
        let url = self.0.get(&service).cloned().or_else(public).filter(|_| is_name(region));
        url.ok_or_else(|| {
            let message = format!("{} is not a region's name, such as us-south", quote(region));
            Error::new(ErrorKind::Configuration, message)
        })
    }
}

fn parse(text: &str) -> Option<Url> {
    let scheme = if text.contains("://") { "" } else { "https://" };
    let mut url = Url::parse(&format!("{scheme}{text}")).ok()?;
    let is_safe = url.scheme() == "https" || (url.scheme() == "http" && is_loopback(&url));
    if !is_safe || url.authority().contains('@') || url.query().or(url.fragment()).is_some() {
        return None;
    }
    let path = url.path().trim_end_matches('/').to_owned();
    let versioned = path.rsplit_once("/v").filter(|(_, version)| version.parse::<u8>().is_ok());
    url.set_path(versioned.map_or(&path, |(base, _)| base));
    Some(url)
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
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
            assert_eq!(parse(text).as_ref().map(Url::as_str), expected, "{text}");
        }
    }

    #[test]
    fn a_region_cannot_change_the_host() {
        let base = |region| Endpoints::default().base(Service::Vpc, region).map(String::from).ok();
        assert_eq!(base("eu-de").as_deref(), Some("https://eu-de.iaas.cloud.ibm.com/"));
        assert_eq!(base("example.com/"), None);
    }
}
