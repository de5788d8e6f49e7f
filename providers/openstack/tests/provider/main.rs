//! The provider against the lab, and against scripted replies for what the lab lacks.

#![cfg(test)]

mod catalog;
mod duplicates;
mod existing;
mod faults;
mod groups;
mod leftovers;
mod login;
mod ownership;
mod ports;
mod scripted;
mod sdk_session;
mod secrets;
mod servers;
mod transport;

use std::time::{Duration, Instant};

use machine_api_openstack::{Cloud, OpenStackProvider};
use machine_api_provider::{Error, Handle, Progress, Provider, Recordable, Request};
use machine_api_types::infrastructure::v1beta2::{OpenStackMachine, OpenStackServerGroup};
use machine_api_types::k8s_openapi::Metadata;
use machine_api_types::k8s_openapi::serde::de::DeserializeOwned;
use machine_api_types::machine::v1beta1::Machine;
use machine_api_types::meta::v1::ObjectMeta;
use machine_api_validation::{Context, Validate, validate};
use serde_json::{Value, json};
use testkit::openstack::{Lab, object};

const USER_DATA: &str = "hunter2";

fn provider(clouds_yaml: &str) -> OpenStackProvider {
    OpenStackProvider::new(Cloud::from_yaml(clouds_yaml.as_bytes(), "test").unwrap())
}

/// The lab, and a provider for its plain member.
fn lab() -> (Lab, OpenStackProvider) {
    let lab = Lab::connect();
    let provider = provider(&lab.clouds_yaml(&lab.member));
    (lab, provider)
}

/// An object and its provider, with each call recorded as a controller would.
struct Subject<R> {
    provider: OpenStackProvider,
    object: R,
    context: Context,
}

fn server(provider: &OpenStackProvider, object: Value) -> Subject<OpenStackMachine> {
    Subject::new(provider, object)
}

fn openshift(provider: &OpenStackProvider, object: Value) -> Subject<Machine> {
    Subject::new(provider, object)
}

fn group(
    provider: &OpenStackProvider,
    cluster: &str,
    name: &str,
    policy: &str,
) -> Subject<OpenStackServerGroup> {
    Subject::new(provider, object("OpenStackServerGroup", cluster, name, json!({"policy": policy})))
}

impl<R> Subject<R>
where
    R: Validate + Recordable + Metadata<Ty = ObjectMeta> + DeserializeOwned + Sync,
    OpenStackProvider: Provider<R>,
{
    fn new(provider: &OpenStackProvider, object: Value) -> Self {
        let object = serde_json::from_value(object).unwrap();
        Self { provider: provider.clone(), object, context: Context::default() }
    }

    async fn ensure(&mut self) -> Result<Progress, Error> {
        let valid = validate(self.object.clone(), &self.context).unwrap();
        let result = self.provider.ensure(&Request::new(&valid).with_user_data(USER_DATA)).await;
        self.record(result)
    }

    async fn observe(&mut self) -> Result<Progress, Error> {
        let result = self.provider.observe(&Handle::of(&self.object, &self.context)?).await;
        self.record(result)
    }

    async fn delete(&mut self) -> Result<Progress, Error> {
        let result = self.provider.delete(&Handle::of(&self.object, &self.context)?).await;
        self.record(result)
    }

    /// Repeats `ensure` while it is pending.
    async fn settle(&mut self) -> Result<Progress, Error> {
        while_pending(async || self.ensure().await).await
    }

    async fn start(&mut self) {
        assert_says(self.settle().await, &["ready"]);
    }

    async fn remove(&mut self) {
        assert_eq!(said(while_pending(async || self.delete().await).await), "absent");
    }

    /// The object, as it has been recorded.
    fn json(&self) -> Value {
        json!(self.object)
    }

    fn record(&mut self, result: Result<Progress, Error>) -> Result<Progress, Error> {
        match &result {
            Ok(progress) => progress.record(&mut self.object),
            Err(error) => error.record(&mut self.object),
        }
        result
    }
}

async fn while_pending(
    mut step: impl AsyncFnMut() -> Result<Progress, Error>,
) -> Result<Progress, Error> {
    let start = Instant::now();
    loop {
        match step().await? {
            Progress::Pending { reason, .. } => {
                assert!(start.elapsed().as_secs() < 180, "{reason}")
            }
            settled => return Ok(settled),
        }
        tokio::time::sleep(Duration::from_millis(500)).await;
    }
}

/// The progress or the error, as text.
fn said(result: Result<Progress, Error>) -> String {
    result.map_or_else(
        |error| format!("{:?}: {error}", error.kind()),
        |progress| progress.to_string(),
    )
}

/// Asserts that the progress or error has each of `parts`.
#[track_caller]
fn assert_says(result: Result<Progress, Error>, parts: &[&str]) {
    let text = said(result);
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
}

/// The warnings of a progress that has seen a server.
fn warnings(result: Result<Progress, Error>) -> Vec<String> {
    result.unwrap().observed().unwrap().warnings.clone()
}

fn id(resource: &Value) -> &str {
    resource["id"].as_str().unwrap()
}
