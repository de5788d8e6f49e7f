//! Tests the reconciler over the in-memory provider.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Once};
use std::time::Duration;

use machine_api_kube::{FINALIZER, Kind, Reconciler};
use machine_api_provider::{Error, ErrorKind, Handle, MemoryProvider};
use machine_api_types::machine::v1beta1::Machine;
use machine_api_types::{FeatureSet, Platform};
use machine_api_validation::Context;
use serde_json::{Value, json};
use testkit::fixtures::{machine, patched};
use testkit::kube::{Namespace, aws_secrets, eventually, install, secret};

const MACHINE: &str = "machine.machine.openshift.io efa-0";

/// A reconciler for Machines that runs in a namespace of its own.
struct Running {
    namespace: Namespace,
    cloud: Arc<MemoryProvider>,
    /// How many providers the reconciler has asked for.
    connections: Arc<AtomicUsize>,
}

fn start() -> Running {
    start_with(Duration::from_millis(300))
}

fn start_with(resync: Duration) -> Running {
    start_in(Context::default(), resync)
}

fn start_in(context: Context, resync: Duration) -> Running {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| install(&crate::crd_json(Kind::MACHINE, FeatureSet::Default).to_string()));
    let running = Running {
        namespace: Namespace::create(),
        cloud: Arc::default(),
        connections: Arc::default(),
    };
    let name = running.namespace.0.clone();
    let cloud = running.cloud.clone();
    let connections = running.connections.clone();
    crate::run_in_background(async move || {
        let reconciler =
            Reconciler::<Machine>::new(crate::client().await, context, move |credentials| {
                credentials.text("aws_access_key_id")?;
                connections.fetch_add(1, Relaxed);
                Ok(cloud.clone())
            });
        reconciler.with_namespace(name).with_resync(resync).run().await.unwrap();
    });
    running
}

impl Running {
    fn provisioned() -> Self {
        let running = start();
        running.namespace.apply(&aws_secrets("{}"));
        running.namespace.apply(&[machine(json!({}))]);
        running.namespace.until(MACHINE, "/status/phase", "Provisioned");
        running
    }

    /// Waits until the condition of this type has this reason, and returns its message.
    fn until(&self, type_: &str, reason: &str) -> String {
        let mut found = Value::Null;
        eventually(reason, || {
            let conditions = self.namespace.get(MACHINE)["status"]["conditions"]
                .as_array()
                .cloned()
                .unwrap_or_default();
            found = conditions.into_iter().find(|one| one["type"] == type_).unwrap_or_default();
            found["reason"] == reason
        });
        found["message"].as_str().unwrap().to_owned()
    }

    fn patch(&self, flags: &str, patch: Value) {
        self.namespace.must(&format!("patch {MACHINE} {flags} -p {patch}"));
    }
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_steady_machine_is_not_written_and_others_keep_their_status() {
    let running = Running::provisioned();
    let theirs = json!({
        "type": "Drainable",
        "status": "True",
        "lastTransitionTime": "2026-01-01T00:00:00Z",
    });
    let additions = json!([
        {"op": "add", "path": "/status/conditions/-", "value": theirs},
        {"op": "add", "path": "/status/nodeRef", "value": {"name": "n"}},
    ]);
    running.patch("--subresource=status --type=json", additions);
    let steady = running.namespace.until(MACHINE, "/status/phase", "Running");
    assert!(steady["status"]["conditions"].as_array().unwrap().contains(&theirs));
    assert_eq!(steady["metadata"]["finalizers"], json!([FINALIZER]));
    assert_eq!(steady["spec"]["providerID"], "memory:///memory-1");

    running.namespace.must("delete secret worker-user-data");
    std::thread::sleep(Duration::from_secs(2));
    assert_eq!((running.namespace.get(MACHINE), running.connections.load(Relaxed)), (steady, 1));
    running
        .namespace
        .apply(&[secret("aws-cloud-credentials", json!({"aws_access_key_id": "rotated"}))]);
    eventually("a new provider", || running.connections.load(Relaxed) == 2);
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn secrets_come_from_the_machines_own_namespace_alone() {
    let (running, other) = (start(), Namespace::create());
    other.apply(&aws_secrets("{}"));
    let climbing = format!("../../{}/secrets/aws-cloud-credentials", other.0);
    running.namespace.apply(&[machine(json!({"credentialsSecret": {"name": climbing}}))]);
    running.until("Reconciled", "Configuration");
    let elsewhere = json!({
        "cloudsSecret": {"name": "aws-cloud-credentials", "namespace": other.0},
        "cloudName": "a",
    });
    running.namespace.must(&format!("delete {MACHINE} --timeout=20s"));
    running.namespace.apply(&[testkit::openstack::openshift_machine("c", "efa-0", elsewhere)]);
    assert!(
        running
            .until("Reconciled", "Configuration")
            .contains("cloudsSecret.namespace: is not the machine's own")
    );
    assert_eq!((running.connections.load(Relaxed), running.cloud.instance_count()), (0, 0));
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_missing_secret_is_waited_for() {
    let running = start();
    running.namespace.apply(&[aws_secrets("{}")[0].clone(), machine(json!({}))]);
    assert!(
        running.until("Reconciled", "Configuration").contains("`worker-user-data` does not exist")
    );
    assert_eq!(running.cloud.instance_count(), 0);
    running.namespace.apply(&aws_secrets("{}"));
    running.namespace.until(MACHINE, "/status/phase", "Provisioned");
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn its_own_writes_do_not_cut_a_back_off_short_and_an_edit_does() {
    let running = start();
    running.cloud.fail_next(Error::new(ErrorKind::Capacity, "no room").with_request_id("r-1"));
    running.namespace.apply(&aws_secrets("{}"));
    running.namespace.apply(&[machine(json!({}))]);
    assert_eq!(running.until("Reconciled", "Capacity"), "no room");
    std::thread::sleep(Duration::from_secs(2));
    assert_eq!(running.cloud.instance_count(), 0);
    assert!(running.namespace.must("get events").contains("no room (request r-1)"));
    running.namespace.apply(&[machine(json!({"instanceType": "m6i.large"}))]);
    running.until("Reconciled", "Reconciled");
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_lost_instance_fails_its_machine() {
    let running = Running::provisioned();
    let stored: Machine = serde_json::from_value(running.namespace.get(MACHINE)).unwrap();
    running.cloud.lose(&Handle::of(&stored, &Context::default()).unwrap());
    running.namespace.until(MACHINE, "/status/phase", "Failed");
    running.until("InstanceExists", "Lost");
    running.namespace.must(&format!("delete {MACHINE} --timeout=20s"));
    assert_eq!(running.cloud.instance_count(), 0);
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_machine_that_no_longer_validates_is_deleted_once_its_hooks_are_gone() {
    let running = Running::provisioned();
    let hook = json!({"name": "backup", "owner": "someone"});
    let hooks = json!({"spec": {"lifecycleHooks": {"preTerminate": [hook]}}});
    running.namespace.apply(&[patched(machine(json!({"networkInterfaceType": "efa"})), hooks)]);
    assert!(running.until("Reconciled", "Configuration").contains("did you mean `EFA`?"));
    running.namespace.must(&format!("delete {MACHINE} --wait=false"));
    running.namespace.until(MACHINE, "/status/phase", "Deleting");
    running.until("InstanceExists", "Ready");
    assert!(running.until("Reconciled", "Held").contains("`backup`"));
    assert_eq!(running.cloud.instance_count(), 1);
    running.patch("--type=merge", json!({"spec": {"lifecycleHooks": null}}));
    running.namespace.must(&format!("delete {MACHINE} --ignore-not-found --timeout=20s"));
    assert_eq!(running.cloud.instance_count(), 0);
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_machine_that_was_moved_is_not_let_go_and_a_linked_node_is_seen_at_once() {
    let running = start_with(Duration::from_secs(600));
    running.namespace.apply(&aws_secrets("{}"));
    running.namespace.apply(&[machine(json!({}))]);
    let stored = running.namespace.until(MACHINE, "/status/phase", "Provisioned");
    let location = r#"{"cloud":"","cluster":"forge-5m8dz","platform":"AWS","region":"us-east-2"}"#;
    assert_eq!(stored["metadata"]["annotations"]["machine-api.rs/home"], location);
    running
        .patch("--subresource=status --type=merge", json!({"status": {"nodeRef": {"name": "n"}}}));
    running.namespace.until(MACHINE, "/status/phase", "Running");

    running.namespace.must(&format!(
        "label {MACHINE} --overwrite machine.openshift.io/cluster-api-cluster=other"
    ));
    running.namespace.must(&format!("delete {MACHINE} --wait=false"));
    assert!(running.until("Reconciled", "Configuration").contains("its cluster was `forge-5m8dz`"));
    running.namespace.must(&format!(
        "label {MACHINE} --overwrite machine.openshift.io/cluster-api-cluster=forge-5m8dz"
    ));
    running.namespace.must(&format!("delete {MACHINE} --ignore-not-found --timeout=60s"));
    assert_eq!(running.cloud.instance_count(), 0);
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_machine_whose_cloud_was_never_reached_has_no_finalizer() {
    let running = start();
    running.cloud.fail_next(
        Error::new(ErrorKind::Unauthorized, "wrong key").with_retry_after(Duration::from_secs(600)),
    );
    running.namespace.apply(&aws_secrets("{}"));
    running.namespace.apply(&[machine(json!({}))]);
    running.until("Reconciled", "Unauthorized");
    assert!(running.namespace.get(MACHINE)["metadata"]["finalizers"].is_null());
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn the_time_of_the_last_change_is_there_for_a_health_check() {
    let running = Running::provisioned();
    let long_ago = "2020-01-01T00:00:00Z";
    assert!(running.namespace.get(MACHINE)["status"]["lastUpdated"].is_string());

    let status =
        |status| running.patch("--subresource=status --type=merge", json!({"status": status}));
    status(json!({"lastUpdated": long_ago}));
    std::thread::sleep(Duration::from_secs(1));
    assert_eq!(running.namespace.get(MACHINE)["status"]["lastUpdated"], long_ago);

    status(json!({"nodeRef": {"name": "n"}}));
    let changed = running.namespace.until(MACHINE, "/status/phase", "Running");
    assert_ne!(changed["status"]["lastUpdated"], long_ago);
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_failed_machine_that_is_taken_over_is_not_launched() {
    let running = start();
    running.namespace.apply(&aws_secrets("{}"));
    let paused =
        |value: Value| json!({"metadata": {"annotations": {"cluster.x-k8s.io/paused": value}}});
    running.namespace.apply(&[patched(machine(json!({})), paused("".into()))]);
    running.patch("--subresource=status --type=merge", json!({"status": {"phase": "Failed"}}));
    running.patch("--type=merge", paused(Value::Null));

    // The reconciler has seen the first machine by the time that it has finished a later one.
    running.namespace.apply(&[patched(machine(json!({})), json!({"metadata": {"name": "later"}}))]);
    running.namespace.until("machine.machine.openshift.io later", "/status/phase", "Provisioned");
    assert_eq!(running.namespace.get(MACHINE)["status"], json!({"phase": "Failed"}));
    assert_eq!(running.cloud.instance_count(), 1);
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_machine_whose_image_is_a_filter_is_looked_after_and_not_launched() {
    let running = Running::provisioned();
    let by_filter =
        json!({"ami": {"id": null, "filters": [{"name": "name", "values": ["rhcos"]}]}});
    let edited = patched(machine(by_filter.clone()), json!({"metadata": {"labels": {"a": "b"}}}));
    running.namespace.apply(&[edited]);
    running
        .patch("--subresource=status --type=merge", json!({"status": {"nodeRef": {"name": "n"}}}));
    running.namespace.until(MACHINE, "/status/phase", "Running");
    running.until("Reconciled", "Reconciled");

    running.namespace.must(&format!("delete {MACHINE} --timeout=20s"));
    running.namespace.apply(&[machine(by_filter)]);
    assert!(running.until("Reconciled", "Configuration").contains("ami: needs an id"));
    assert_eq!(running.cloud.instance_count(), 0);
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn what_the_context_has_learnt_since_does_not_strand_a_machine() {
    let cluster = Context::default().with_platform(Platform::BareMetal).with_region("eu-west-1");
    let running = start_in(cluster, Duration::from_millis(300));
    let location = r#"{"cloud":"","cluster":"forge-5m8dz","platform":"AWS","region":""}"#;
    let made_before = json!({
        "metadata": {"finalizers": [FINALIZER], "annotations": {"machine-api.rs/home": location}},
    });
    running.namespace.apply(&aws_secrets("{}"));
    running.namespace.apply(&[patched(machine(json!({"placement": null})), made_before)]);
    running.namespace.until(MACHINE, "/status/phase", "Provisioned");
    running.namespace.must(&format!("delete {MACHINE} --timeout=20s"));
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_refusal_in_new_words_does_not_put_off_a_health_check() {
    let running = start();
    running.cloud.fail_next(Error::new(ErrorKind::Capacity, "no room, case 1"));
    running.namespace.apply(&aws_secrets("{}"));
    running.namespace.apply(&[machine(json!({}))]);
    running.until("Reconciled", "Capacity");
    let long_ago = json!({"status": {"lastUpdated": "2020-01-01T00:00:00Z"}});
    running.patch("--subresource=status --type=merge", long_ago.clone());

    running.cloud.fail_next(Error::new(ErrorKind::Capacity, "no room, case 2"));
    running.namespace.apply(&[machine(json!({"instanceType": "m6i.large"}))]);
    eventually("the next refusal", || running.until("Reconciled", "Capacity").ends_with('2'));
    assert_eq!(
        running.namespace.get(MACHINE)["status"]["lastUpdated"],
        long_ago["status"]["lastUpdated"]
    );
}
