//! The provider, on the fake of IBM Cloud. Tests of Object Storage need moto too.

#![allow(clippy::panic, clippy::unwrap_used, reason = "helpers of tests")]

mod client;
mod clusters;
mod drift;
mod faults;
mod images;
mod leftovers;
mod machines;
mod sdk;

use machine_api_ibmcloud::{Endpoints, IbmCloudProvider, ImageFile};
use machine_api_provider::{Error, Handle, Observed, Progress, Provider, Request};
use machine_api_types::install::InstallConfig;
use machine_api_types::machine::v1beta1::Machine;
use machine_api_validation::{Context, Valid, validate};
use serde_json::{Value, json};
use tempfile::NamedTempFile;
use testkit::fixtures::{ibm_install_config, patched};
use testkit::ibmcloud::{self, API_KEY, Fake};

const ID: &str = "mill-x7k2p";

fn endpoints(fake: &Fake) -> Endpoints {
    let add = |all: Endpoints, (name, url): (&str, String)| all.with(&name.into(), &url).unwrap();
    fake.endpoints().into_iter().fold(Endpoints::default(), add)
}

fn provider(fake: &Fake) -> IbmCloudProvider {
    IbmCloudProvider::new(API_KEY, endpoints(fake)).unwrap()
}

fn config(changes: Value) -> Valid<InstallConfig> {
    validate(serde_json::from_value(ibm_install_config(changes)).unwrap(), &Context::default())
        .unwrap()
}

fn internal(changes: Value) -> Value {
    patched(changes, json!({"publish": "Internal"}))
}

/// One zone, with a dedicated host to make in it.
fn with_host() -> Value {
    let pool = json!({
        "type": "bx2-4x16",
        "zones": ["eu-de-1"],
        "dedicatedHosts": [{"profile": "bx2-host-152x608"}],
    });
    json!({
        "compute": [{"name": "worker", "platform": {"ibmcloud": pool}}],
        "platform": {"ibmcloud": {"defaultMachinePlatform": {"zones": ["eu-de-1"]}}},
    })
}

/// A worker in the account's existing VPC.
fn worker(changes: Value) -> Machine {
    serde_json::from_value(ibmcloud::machine(ID, &format!("{ID}-worker-0"), changes)).unwrap()
}

/// A control-plane machine in the VPC that the cluster with this ID makes.
fn master_json(id: &str) -> Value {
    let interface = json!({
        "subnet": format!("{id}-subnet-control-plane-eu-de-1"),
        "securityGroups": [format!("{id}-sg-cluster-wide")],
    });
    let spec = json!({
        "resourceGroup": id,
        "networkResourceGroup": null,
        "vpc": format!("{id}-vpc"),
        "image": format!("{id}-rhcos"),
        "primaryNetworkInterface": interface,
    });
    let spec = patched(spec, json!({"bootVolume": {"sizeGiB": 120}}));
    as_master(ibmcloud::machine(id, &format!("{id}-master-0"), spec))
}

fn as_master(machine: Value) -> Value {
    patched(
        machine,
        json!({
            "metadata": {"labels": {"machine.openshift.io/cluster-api-machine-role": "master"}},
        }),
    )
}

fn image_file(size: usize) -> (NamedTempFile, ImageFile) {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, ibmcloud::image_bytes(size)).unwrap();
    let image = ImageFile::open(file.path(), None).unwrap();
    (file, image)
}

/// An Ignition config of this many bytes.
fn ignition(size: usize) -> String {
    let empty = r#"{"ignition":{"version":"3.2.0"},"marker":"s3cret"}"#;
    empty.replace("s3cret", &format!("s3cret{}", "x".repeat(size - empty.len())))
}

async fn ensure(
    provider: &IbmCloudProvider,
    machine: &Machine,
    user_data: &str,
) -> Result<Progress, Error> {
    let valid = validate(machine.clone(), &Context::default()).unwrap();
    provider.ensure(&Request::new(&valid).with_user_data(user_data)).await
}

async fn observe(provider: &IbmCloudProvider, machine: &Machine) -> Result<Progress, Error> {
    provider.observe(&Handle::of(machine, &Context::default())?).await
}

async fn delete(provider: &IbmCloudProvider, machine: &Machine) -> Result<Progress, Error> {
    provider.delete(&Handle::of(machine, &Context::default())?).await
}

/// Repeats `step` while it is pending. The fake's time passes with calls, so nothing sleeps.
async fn settle(step: impl AsyncFn() -> Result<Progress, Error>) -> Result<Progress, Error> {
    for _ in 0..100 {
        match step().await {
            Ok(Progress::Pending { .. }) => {}
            end => return end,
        }
    }
    panic!("no end after {:?}", step().await);
}

async fn ready(step: impl AsyncFn() -> Result<Progress, Error>) -> Observed {
    match settle(step).await.unwrap() {
        Progress::Ready(observed) => observed,
        other => panic!("{other}"),
    }
}

async fn gone(step: impl AsyncFn() -> Result<Progress, Error>) {
    assert_eq!(settle(step).await.unwrap(), Progress::Absent);
}

fn writes(fake: &Fake) -> Vec<String> {
    fake.take_calls()
        .iter()
        .filter(|call| call.is_write())
        .map(|call| format!("{} {}", call.method, call.target))
        .collect()
}

fn field_of(error: &Error) -> String {
    error.field().map(ToString::to_string).unwrap_or_default()
}
