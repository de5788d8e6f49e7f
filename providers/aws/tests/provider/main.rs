//! The provider against scripted replies, and against moto.

#![cfg(test)]

mod cluster;
mod credentials;
mod efa;
mod faults;
mod groups;
mod harness;
mod hosts;
mod launch;
mod lifecycle;
mod moto;
mod replies;

use aws_sdk_ec2::config::retry::RetryConfig;
use aws_sdk_ec2::config::{Credentials, Region, SharedCredentialsProvider};
use aws_types::SdkConfig;
use machine_api_aws::AwsProvider;
use machine_api_provider::{Error, Handle, Progress, Provider, Request};
use machine_api_types::machine::v1beta1::Machine;
use machine_api_validation::{Context, validate};
use serde_json::{Value, json};
use testkit::fixtures::{self, patched};
use testkit::http::Server;

const USER_DATA: &str = "hunter2";

/// It reads nothing from the environment, and makes each call once.
fn config(server: &Server) -> aws_types::sdk_config::Builder {
    let keys = Credentials::new("testing", "testing", None, None, "test");
    SdkConfig::builder()
        .endpoint_url(server.url())
        .credentials_provider(SharedCredentialsProvider::new(keys))
        .region(Region::new(fixtures::REGION))
        .retry_config(RetryConfig::disabled())
}

fn provider(server: &Server) -> AwsProvider {
    AwsProvider::new(&config(server).build())
}

/// The changes to a spec that ask for a host of its own.
fn dynamic_host() -> Value {
    let host =
        json!({"affinity": "DedicatedHost", "dedicatedHost": {"allocationStrategy": "Dynamic"}});
    json!({"placement": {"tenancy": "host", "host": host}})
}

/// A machine and its provider, with each call's progress recorded as a controller would.
struct Subject {
    aws: AwsProvider,
    machine: Machine,
    cluster: Context,
}

impl Subject {
    fn new(server: &Server, machine: Value) -> Self {
        Self {
            aws: provider(server),
            machine: serde_json::from_value(machine).unwrap(),
            cluster: Context::default(),
        }
    }

    /// The fixture machine, with `changes` to its provider spec.
    fn with_spec(server: &Server, changes: Value) -> Self {
        Self::new(server, fixtures::machine(changes))
    }

    fn patch(mut self, patch: Value) -> Self {
        self.machine = serde_json::from_value(patched(json!(self.machine), patch)).unwrap();
        self
    }

    async fn ensure(&mut self) -> Result<Progress, Error> {
        let valid = validate(self.machine.clone(), &self.cluster).unwrap();
        let result = self.aws.ensure(&Request::new(&valid).with_user_data(USER_DATA)).await;
        self.record(result)
    }

    async fn observe(&mut self) -> Result<Progress, Error> {
        let result = self.aws.observe(&Handle::of(&self.machine, &self.cluster)?).await;
        self.record(result)
    }

    async fn delete(&mut self) -> Result<Progress, Error> {
        let result = self.aws.delete(&Handle::of(&self.machine, &self.cluster)?).await;
        self.record(result)
    }

    fn record(&mut self, result: Result<Progress, Error>) -> Result<Progress, Error> {
        result.inspect(|progress| progress.record(&mut self.machine))
    }
}

/// The progress or the error, as text.
fn said(result: Result<Progress, Error>) -> String {
    result.map_or_else(
        |error| format!("{:?}: {error}", error.kind()),
        |progress| progress.to_string(),
    )
}

/// The warnings of a call that saw a resource, as one text.
fn warnings(result: Result<Progress, Error>) -> String {
    result.unwrap().observed().unwrap().warnings.join("\n")
}

/// Asserts that the progress or error has each of `parts`.
#[track_caller]
fn assert_says(result: Result<Progress, Error>, parts: &[&str]) {
    let text = said(result);
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
}
