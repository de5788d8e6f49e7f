//! The provider contract, on the in-memory provider.

#![cfg(test)]

use machine_api_provider::{
    Error, ErrorKind, Handle, MemoryProvider, Observed, Progress, Provider, Request,
};
use machine_api_types::infrastructure::v1beta2::{OpenStackMachine, OpenStackServerGroup};
use machine_api_types::machine::v1beta1::Machine;
use machine_api_validation::{Context, validate};
use serde_json::json;
use testkit::openstack;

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
    let state =
        &machine.metadata.annotations.as_ref().unwrap()["machine.openshift.io/instance-state"];
    assert_eq!(state, "Unknown");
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

#[tokio::test]
async fn objects_of_two_kinds_with_one_name_do_not_share_an_instance() {
    let (provider, context) = (MemoryProvider::new(), Context::default());
    let server: OpenStackMachine =
        serde_json::from_value(openstack::machine("c", "a", json!({}))).unwrap();
    let group = openstack::object("OpenStackServerGroup", "c", "a", json!({"policy": "affinity"}));
    let mut group: OpenStackServerGroup = serde_json::from_value(group).unwrap();
    provider.ensure(&Request::new(&validate(server, &context).unwrap())).await.unwrap();
    let valid = validate(group.clone(), &context).unwrap();
    provider.ensure(&Request::new(&valid)).await.unwrap().record(&mut group);
    assert_eq!(json!(group)["status"]["id"], "memory-2");

    let handle = Handle::of(&group, &context).unwrap();
    provider.lose(&handle);
    assert!(matches!(provider.observe(&handle).await.unwrap(), Progress::Lost { .. }));
    assert_eq!(provider.instance_count(), 1);
}

#[test]
fn a_recorded_condition_is_inert_and_keeps_its_time_until_its_status_changes() {
    const THEN: &str = "2020-01-01T00:00:00Z";
    let stored = json!({"type": "InstanceExists", "status": "True", "lastTransitionTime": THEN});
    let mut machine: Machine =
        serde_json::from_value(json!({"status": {"conditions": [stored]}})).unwrap();
    let mut observed = Observed::new("i-1", "running");
    observed.warnings.push(format!("\u{1b}{}", "é".repeat(2000)));
    Progress::Ready(observed).record(&mut machine);
    let condition = json!(machine)["status"]["conditions"][0].take();
    let message = condition["message"].as_str().unwrap();
    assert!(message.starts_with("\\u{1b}é") && message.len() <= 1000, "{message}");
    assert_eq!(condition["lastTransitionTime"], THEN);

    Progress::lost("gone", None).record(&mut machine);
    let condition = json!(machine)["status"]["conditions"][0].take();
    assert_eq!((&condition["status"], &condition["reason"]), (&json!("False"), &json!("Lost")));
    assert_ne!(condition["lastTransitionTime"], THEN);
}
