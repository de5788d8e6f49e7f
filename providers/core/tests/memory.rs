//! The provider contract, on the in-memory provider.

#![cfg(test)]

use machine_api_provider::{Error, ErrorKind, Handle, MemoryProvider, Progress, Provider, Request};
use machine_api_types::machine::v1beta1::Machine;
use machine_api_validation::{Context, validate};
use serde_json::json;

fn machine() -> Machine {
    serde_json::from_value(testkit::fixtures::machine(json!({}))).unwrap()
}

async fn ensure(provider: &dyn Provider<Machine>, machine: &mut Machine) -> Result<String, Error> {
    let valid = validate(machine.clone(), &Context::default()).unwrap();
    let progress = provider.ensure(&Request::new(&valid)).await?;
    progress.record(machine);
    Ok(progress.to_string())
}

#[tokio::test]
async fn a_machine_is_made_once_and_deleted_even_with_a_broken_spec() {
    let (provider, cluster, mut machine) = (MemoryProvider::new(), Context::default(), machine());
    assert_eq!(ensure(&provider, &mut machine).await.unwrap(), "pending: memory-1 is starting");
    // As after a crash, with nothing recorded.
    assert_eq!(
        ensure(&provider, &mut self::machine()).await.unwrap(),
        "ready: memory-1 is running"
    );
    assert_eq!(json!(machine)["spec"]["providerID"], "memory:///memory-1");
    assert_eq!(json!(machine)["status"]["addresses"][0]["address"], "10.0.0.1");

    machine.spec = None;
    let handle = Handle::of(&machine, &cluster).unwrap();
    assert!(provider.delete(&handle).await.unwrap().retry_after().is_some());
    assert_eq!(provider.delete(&handle).await.unwrap(), Progress::Absent);
    assert_eq!(provider.instance_count(), 0);
}

#[tokio::test]
async fn a_lost_machine_is_not_launched_again() {
    let (provider, mut machine) = (MemoryProvider::new(), machine());
    ensure(&provider, &mut machine).await.unwrap();
    provider.lose(&Handle::of(&machine, &Context::default()).unwrap());
    assert!(ensure(&provider, &mut machine).await.unwrap().starts_with("lost"));
    assert_eq!(provider.instance_count(), 0);
}

#[tokio::test]
async fn a_planted_failure_fails_one_call() {
    let (provider, mut machine) = (MemoryProvider::new(), machine());
    provider.fail_next(Error::new(ErrorKind::Throttled, "slow\u{1b} down").with_code("Busy"));
    let error = ensure(&provider, &mut machine).await.unwrap_err();
    assert_eq!((error.is_retryable(), error.to_string()), (true, "slow\\u{1b} down (Busy)".into()));
    assert_eq!(provider.instance_count(), 0);
    assert!(ensure(&provider, &mut machine).await.is_ok());
}

#[test]
fn a_handle_needs_a_name_and_a_cluster() {
    let (mut machine, cluster) = (machine(), Context::default().with_cluster_id("other"));
    assert_eq!(Handle::of(&machine, &cluster).unwrap().cluster_id(), "forge-5m8dz");
    machine.metadata.labels = None;
    assert_eq!(Handle::of(&machine, &cluster).unwrap().cluster_id(), "other");
    let error = Handle::of(&machine, &Context::default()).unwrap_err();
    assert!(
        error.to_string().starts_with("metadata.labels[machine.openshift.io/cluster-api-cluster]")
    );
    machine.metadata.name = None;
    assert!(Handle::of(&machine, &cluster).unwrap_err().to_string().starts_with("metadata.name"));
}

#[test]
fn user_data_is_not_shown() {
    let valid = validate(machine(), &Context::default()).unwrap();
    let shown = format!("{:?}", Request::new(&valid).with_user_data("hunter2"));
    assert!(shown.contains("UserData(7 bytes)") && !shown.contains("hunter2"));
}
