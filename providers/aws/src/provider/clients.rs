//! The SDK's clients for one region and one set of endpoints.

use std::collections::BTreeMap;
use std::time::Duration;

use aws_sdk_ec2::config::timeout::TimeoutConfig;
use aws_sdk_ec2::config::{BehaviorVersion, SharedCredentialsProvider};
use aws_types::SdkConfig;
use aws_types::region::Region;
use aws_types::service_config::ServiceConfigKey;
use machine_api_validation::ClusterFacts;

use super::limits::LimitEachReply;
use super::secrecy::NoteSecrets;
use super::web_identity::WebIdentity;

const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(60);

/// Where calls go.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Location {
    region: String,
    /// The cluster's endpoints, by the service's name in its Infrastructure.
    endpoints: BTreeMap<String, String>,
}

impl Location {
    pub(super) fn new(region: &str, facts: &ClusterFacts) -> Self {
        Self { region: region.to_owned(), endpoints: facts.service_endpoints.clone() }
    }
}

#[derive(Clone)]
pub(super) struct Clients {
    pub(super) region: String,
    pub(super) ec2: aws_sdk_ec2::Client,
    pub(super) elb: aws_sdk_elasticloadbalancing::Client,
    pub(super) elbv2: aws_sdk_elasticloadbalancingv2::Client,
}

/// Makes the client of one SDK crate. The crates share no trait for this.
macro_rules! client {
    ($sdk:ident, $config:expr, $endpoint:expr, $service_id:literal) => {{
        let mut builder = $sdk::config::Builder::from($config);
        if let Some(url) = $endpoint
            && !has_own_endpoint($config, $service_id)
        {
            // The SDK refuses a URL beside either of these.
            builder = builder.endpoint_url(url).use_fips(false).use_dual_stack(false);
        }
        $sdk::Client::from_conf(
            builder.interceptor(LimitEachReply).interceptor(NoteSecrets).build(),
        )
    }};
}

impl Clients {
    pub(super) fn new(config: &SdkConfig, location: &Location, role: Option<&WebIdentity>) -> Self {
        let timeouts = config.timeout_config().map(TimeoutConfig::to_builder).unwrap_or_default();
        let fallback = TimeoutConfig::builder().operation_attempt_timeout(ATTEMPT_TIMEOUT);
        let mut builder = (config.to_builder())
            .region(Region::new(location.region.clone()))
            .timeout_config(timeouts.take_unset_from(fallback).build())
            // The SDK panics without one.
            .behavior_version(config.behavior_version().unwrap_or_else(BehaviorVersion::latest));
        let endpoints = &location.endpoints;
        if let Some(role) = role {
            // The token is all that STS is shown: the program's own credentials play no part.
            builder.set_credentials_provider(None);
            let unsigned = builder.build();
            let sts = client!(aws_sdk_sts, &unsigned, endpoints.get("sts"), "STS");
            let credentials = SharedCredentialsProvider::new(role.assumed_through(sts));
            builder = unsigned.into_builder().credentials_provider(credentials);
        }
        let config = &builder.build();
        let elb = endpoints.get("elasticloadbalancing");
        Self {
            region: location.region.clone(),
            ec2: client!(aws_sdk_ec2, config, endpoints.get("ec2"), "EC2"),
            elb: client!(aws_sdk_elasticloadbalancing, config, elb, "Elastic Load Balancing"),
            elbv2: client!(
                aws_sdk_elasticloadbalancingv2,
                config,
                elb,
                "Elastic Load Balancing v2"
            ),
        }
    }
}

/// Whether the program or its environment states an endpoint, for all services or for this one.
fn has_own_endpoint(config: &SdkConfig, service_id: &str) -> bool {
    if config.endpoint_url().is_some() {
        return true;
    }
    let key = ServiceConfigKey::builder().service_id(service_id);
    match (config.service_config(), key.env("AWS_ENDPOINT_URL").profile("endpoint_url").build()) {
        (Some(settings), Ok(key)) => settings.load_config(key).is_some(),
        _ => false,
    }
}
