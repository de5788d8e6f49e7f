//! Creates the SDK's clients for one region and one set of endpoints.
//!
//! It also has the `Describe…` calls that several other files make.

use std::collections::BTreeMap;
use std::time::Duration;

use aws_sdk_ec2::config::timeout::TimeoutConfig;
use aws_sdk_ec2::config::{BehaviorVersion, SharedCredentialsProvider};
use aws_sdk_ec2::types::{Instance, SecurityGroup};
use aws_types::SdkConfig;
use aws_types::region::Region;
use aws_types::service_config::ServiceConfigKey;
use machine_api_provider::Error;
use machine_api_validation::ClusterFacts;

use super::errors::SdkResult;
use super::instance::id;
use super::limits::{LimitEachReply, all_pages};
use super::redact::CaptureSecrets;
use super::to_sdk::list;
use super::web_identity::WebIdentity;
use crate::requests::{DescribeSecurityGroups, Filter};

/// The timeout for one attempt at a call, unless the program's configuration sets one.
const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(60);

/// Says where calls go. Machines with the same location share their clients.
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

/// Holds the SDK's clients for one [`Location`].
#[derive(Clone)]
pub(super) struct Clients {
    pub(super) region: String,
    pub(super) ec2: aws_sdk_ec2::Client,
    /// The client for classic load balancers.
    pub(super) elb: aws_sdk_elasticloadbalancing::Client,
    /// The client for network load balancers.
    pub(super) elbv2: aws_sdk_elasticloadbalancingv2::Client,
}

/// Creates the client of one SDK crate. It is a macro because the crates share no trait for this.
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
            builder.interceptor(LimitEachReply).interceptor(CaptureSecrets).build(),
        )
    }};
}

impl Clients {
    /// Creates the clients. With a `role`, they use its credentials in place of those of `config`.
    pub(super) fn new(config: &SdkConfig, location: &Location, role: Option<&WebIdentity>) -> Self {
        let endpoints = &location.endpoints;
        let mut config = regional_config(config, &location.region);
        if let Some(role) = role {
            config = assume_role(config, role, endpoints.get("sts"));
        }
        let config = &config;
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

    /// Fetches one instance by its ID.
    pub(super) async fn get_instance(&self, instance_id: &str) -> Result<Option<Instance>, Error> {
        let instances = self.describe_instances(vec![instance_id.to_owned()], Vec::new()).await?;
        Ok(instances.into_iter().find(|instance| id(instance) == instance_id))
    }

    /// Returns the instances that match all of `filters`, in any state.
    pub(super) async fn find_instances(
        &self,
        filters: Vec<Filter>,
    ) -> Result<Vec<Instance>, Error> {
        self.describe_instances(Vec::new(), filters).await
    }

    async fn describe_instances(
        &self,
        ids: Vec<String>,
        filters: Vec<Filter>,
    ) -> Result<Vec<Instance>, Error> {
        let request = self.ec2.describe_instances().set_instance_ids(list(ids));
        let request = request.set_filters(list(filters));
        let mut instances = Vec::new();
        for reservation in all_pages!("ec2:DescribeInstances", request, reservations)? {
            instances.extend(reservation.instances.unwrap_or_default());
        }
        instances.retain(|instance| !id(instance).is_empty());
        Ok(instances)
    }

    pub(super) async fn describe_security_groups(
        &self,
        request: DescribeSecurityGroups,
    ) -> Result<Vec<SecurityGroup>, Error> {
        let DescribeSecurityGroups { group_ids, filters } = request;
        let request = self.ec2.describe_security_groups().set_group_ids(list(group_ids));
        let request = request.set_filters(list(filters));
        all_pages!("ec2:DescribeSecurityGroups", request, security_groups)
    }
}

/// Returns `config` for this region, with a timeout and a behavior version if it lacks them.
fn regional_config(config: &SdkConfig, region: &str) -> SdkConfig {
    let timeouts = config.timeout_config().map(TimeoutConfig::to_builder).unwrap_or_default();
    let fallback = TimeoutConfig::builder().operation_attempt_timeout(ATTEMPT_TIMEOUT);
    // The SDK panics without a behavior version.
    let behavior_version = config.behavior_version().unwrap_or_else(BehaviorVersion::latest);
    config
        .to_builder()
        .region(Region::new(region.to_owned()))
        .timeout_config(timeouts.take_unset_from(fallback).build())
        .behavior_version(behavior_version)
        .build()
}

/// Returns `config` with the credentials that STS gives for `role`.
fn assume_role(config: SdkConfig, role: &WebIdentity, sts_endpoint: Option<&String>) -> SdkConfig {
    // The token is all that STS is shown: the program's own credentials play no part.
    let mut builder = config.into_builder();
    builder.set_credentials_provider(None);
    let unsigned = builder.build();
    let sts = client!(aws_sdk_sts, &unsigned, sts_endpoint, "STS");
    let credentials = SharedCredentialsProvider::new(role.assumed_through(sts));
    unsigned.into_builder().credentials_provider(credentials).build()
}

/// Returns whether the program or its environment sets an endpoint that applies to this service.
fn has_own_endpoint(config: &SdkConfig, service_id: &str) -> bool {
    if config.endpoint_url().is_some() {
        return true;
    }
    let Some(settings) = config.service_config() else { return false };
    let key = ServiceConfigKey::builder()
        .service_id(service_id)
        .env("AWS_ENDPOINT_URL")
        .profile("endpoint_url")
        .build();
    key.is_ok_and(|key| settings.load_config(key).is_some())
}
