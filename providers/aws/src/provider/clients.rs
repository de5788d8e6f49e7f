//! The SDK's clients for one region.

use std::time::Duration;

use aws_sdk_ec2::config::BehaviorVersion;
use aws_sdk_ec2::config::timeout::TimeoutConfig;
use aws_types::SdkConfig;
use aws_types::region::Region;

const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub(super) struct Clients {
    pub(super) region: String,
    pub(super) ec2: aws_sdk_ec2::Client,
    pub(super) elb: aws_sdk_elasticloadbalancing::Client,
    pub(super) elbv2: aws_sdk_elasticloadbalancingv2::Client,
}

impl Clients {
    pub(super) fn new(config: &SdkConfig, region: &str) -> Self {
        let timeouts = config.timeout_config().map(TimeoutConfig::to_builder).unwrap_or_default();
        let fallback = TimeoutConfig::builder().operation_attempt_timeout(ATTEMPT_TIMEOUT);
        let config = (config.to_builder())
            .region(Region::new(region.to_owned()))
            .timeout_config(timeouts.take_unset_from(fallback).build())
            // The SDK panics without one.
            .behavior_version(config.behavior_version().unwrap_or_else(BehaviorVersion::latest))
            .build();
        Self {
            region: region.to_owned(),
            ec2: aws_sdk_ec2::Client::new(&config),
            elb: aws_sdk_elasticloadbalancing::Client::new(&config),
            elbv2: aws_sdk_elasticloadbalancingv2::Client::new(&config),
        }
    }
}
