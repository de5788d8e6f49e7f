//! Tests which objects a controller takes, and which it takes over.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use machine_api_kube::{FINALIZER, Scope};
use machine_api_provider::{Provider, Request};
use machine_api_types::machine::v1beta1::{Machine, PlatformConfig, ProviderStatus};
use machine_api_types::{FieldPath, Platform, SecretName};
use machine_api_validation::{Finding, validate};
use serde_json::{Value, json};
use testkit::kube::{Namespace, eventually};
use testkit::nodes::{condition, register};

use super::{Parts, Verdict, machine, namespace, set, the_machine, the_set, watched_client};

const OPENSHIFT_FINALIZER: &str = "machine.machine.openshift.io";

#[derive(serde::Serialize, serde::Deserialize)]
struct RackConfig {
    site: String,
}

impl PlatformConfig for RackConfig {
    const PLATFORM: Platform = Platform::External;
    const API_VERSION: &str = "racks.example.com/v1";
    const KIND: &str = "RackConfig";
    type Status = ProviderStatus;

    fn region(&self) -> Option<&str> {
        Some(&self.site)
    }
    fn zone(&self) -> Option<&str> {
        None
    }
    fn set_zone(&mut self, _zone: &str) {}
    fn credentials_secret(&self) -> Option<SecretName> {
        None
    }
    fn user_data_secret(&self) -> Option<SecretName> {
        None
    }
}

/// Starts all parts in `scope`, and returns the paths that they write to, apart from creations.
fn start_in(namespace: &Namespace, scope: Scope<Machine>) -> (Parts, Arc<Mutex<Vec<String>>>) {
    let parts = Parts { scope, ..Parts::new(namespace) };
    let writes = Arc::<Mutex<Vec<String>>>::default();
    let (running, log) = (parts.clone(), writes.clone());
    crate::run_in_background(async move || {
        let client = watched_client(move |method, uri| {
            if method != "GET" && method != "POST" {
                log.lock().unwrap().push(uri.to_owned());
            }
            Verdict::Send
        });
        running.run_all(&client.await).await;
    });
    (parts, writes)
}

fn patch(namespace: &Namespace, what: &str, flags: &str, patch: Value) {
    namespace.must(&format!("patch {what} --type=merge {flags} -p {patch}"));
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn two_controllers_write_only_to_their_own_objects() {
    let namespace = namespace();
    let spec_of = |kind| json!({"providerSpec": {"value": {"kind": kind}}});
    let in_blue_pool = json!({"labels": {"pool": "blue", "keep-out": ""}});
    namespace.apply(&[
        set("blue", 1, json!({"spec": {"template": {"spec": spec_of("BlueConfig")}}})),
        set("racks", 1, json!({})),
        machine("x-azure", json!({"spec": spec_of("AzureMachineProviderSpec")})),
        machine("x-refused", json!({"metadata": in_blue_pool, "spec": spec_of("BlueConfig")})),
    ]);
    let blue_scope = Scope::default()
        .with_labels([("pool", "blue")].into_iter().collect())
        .with_filter(|machine| !kube::ResourceExt::labels(machine).contains_key("keep-out"));
    let (blue, blue_writes) = start_in(&namespace, blue_scope);
    let racks_scope =
        Scope::default().with_platform(Platform::Aws).with_platform_config::<RackConfig>();
    let (racks, racks_writes) = start_in(&namespace, racks_scope);

    let has_phase = |phase: &str| {
        let machines = namespace.machines();
        machines.len() == 4 && machines[..2].iter().all(|one| one["status"]["phase"] == phase)
    };
    eventually("two instances", || has_phase("Provisioned"));
    for machine in &namespace.machines()[..2] {
        register(machine, json!({}));
    }
    eventually("two links", || has_phase("Running"));
    namespace.must(&format!("scale {} racks --replicas 0", the_set("blue")));
    eventually("two deletions", || namespace.machines().len() == 2);
    assert!(namespace.nodes().is_empty());

    for (writes, name) in [(blue_writes, "/blue"), (racks_writes, "/racks")] {
        let writes = writes.lock().unwrap();
        assert!(!writes.is_empty() && writes.iter().all(|uri| uri.contains(name)), "{writes:#?}");
    }
    assert_eq!([blue.cloud.launches.load(Relaxed), racks.cloud.launches.load(Relaxed)], [1, 1]);
    assert!(!namespace.must("get events").contains("/x-"));
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_machine_on_a_platform_of_the_users_own_is_not_let_go_after_a_move() {
    let namespace = namespace();
    let released = r#"{"cloud":"","cluster":"demo","platform":"","region":""}"#;
    let stored =
        json!({"finalizers": [FINALIZER], "annotations": {"machine-api.rs/home": released}});
    namespace.apply(&[machine("new", json!({})), machine("old", json!({"metadata": stored}))]);
    let scope = Scope::default().with_platform_config::<RackConfig>();
    let mut parts = Parts { scope, ..Parts::new(&namespace) };
    parts.context.platform = Some(Platform::Aws);
    parts.start_all();
    namespace.until_machines(2, "Provisioned");

    for name in ["new", "old"].map(the_machine) {
        let site = |site| json!({"spec": {"providerSpec": {"value": {"site": site}}}});
        patch(&namespace, &name, "-o name", site("bergen"));
        namespace.must(&format!("delete {name} --wait=false"));
        namespace.until(&name, "/status/phase", "Deleting");
        namespace.until_condition(&name, "Reconciled", "message", "region was `oslo`");
        patch(&namespace, &name, "-o name", site("oslo"));
    }
    namespace.until_machines(0, "gone");
    assert_eq!(parts.cloud.memory.instance_count(), 0);
}

#[tokio::test]
#[ignore = "needs testing/labs/kube-lab"]
async fn a_takeover_adopts_finalizers_and_instances_and_launches_nothing() {
    let namespace = namespace();
    let parts = Parts::new(&namespace);
    let theirs = json!({"metadata": {"finalizers": [OPENSHIFT_FINALIZER]}});
    let names = ["deleting", "invalid", "running", "vanished"];
    namespace.apply(&names.map(|name| machine(name, theirs.clone())));
    for stored in &namespace.machines()[..3] {
        let machine: Machine = serde_json::from_value(stored.clone()).unwrap();
        let valid = validate(machine, &parts.context).unwrap();
        parts.cloud.memory.ensure(&Request::new(&valid)).await.unwrap();
    }
    namespace.must(&format!("delete {} --wait=false", the_machine("deleting")));
    let addresses =
        json!({"status": {"addresses": [{"type": "InternalIP", "address": "10.9.9.9"}]}});
    patch(&namespace, &the_machine("vanished"), "--subresource=status", addresses);
    let launching = json!({
        "type": "InstanceExists",
        "status": "False",
        "severity": "Warning",
        "lastTransitionTime": "2026-01-01T00:00:00Z",
    });
    let conditions = json!({"status": {"conditions": [launching]}});
    patch(&namespace, &the_machine("running"), "--subresource=status", conditions);
    let context = parts.context.clone().with_rule(|machine: &Machine| {
        if machine.metadata.name.as_deref() != Some("invalid") {
            return Vec::new();
        }
        vec![Finding::error("example.com/name", FieldPath::from_iter(["metadata"]), "is unlucky")]
    });
    Parts { context, ..parts.clone() }.start_all();

    let running = namespace.until(&the_machine("running"), "/status/phase", "Provisioned");
    assert_eq!(running["metadata"]["finalizers"], json!([FINALIZER]));
    eventually("a condition with nothing left over", || {
        condition(&namespace.get(&the_machine("running")), "InstanceExists")["severity"].is_null()
    });
    namespace.until(&the_machine("vanished"), "/status/phase", "Failed");
    namespace.until_condition(&the_machine("invalid"), "Reconciled", "message", "is unlucky");
    eventually("the end of the one being deleted", || namespace.machines().len() == 3);
    assert_eq!(parts.cloud.memory.instance_count(), 2);

    namespace.must("delete machines.machine.openshift.io --all --timeout=60s");
    assert_eq!((parts.cloud.launches.load(Relaxed), parts.cloud.memory.instance_count()), (0, 0));
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_hand_over_to_cluster_api_is_confirmed_with_paused() {
    let namespace = namespace();
    namespace.apply(&[set("a", 1, json!({}))]);
    let parts = Parts::new(&namespace);
    parts.start_all();
    let stored = namespace.until_machines(1, "Provisioned").remove(0);
    assert_eq!(condition(&stored, "Paused")["reason"], "AuthoritativeAPIMachineAPI");

    for what in [the_machine(stored["metadata"]["name"].as_str().unwrap()), the_set("a")] {
        for api in ["MachineAPI", "Migrating"] {
            let status = json!({"status": {"authoritativeAPI": api}});
            patch(&namespace, &what, "--subresource=status", status);
        }
        let paused = namespace.until_condition(&what, "Paused", "status", "True");
        assert_eq!(paused["reason"], "AuthoritativeAPINotMachineAPI");
    }
    let migrating = namespace.machines().remove(0);
    assert_eq!(migrating["status"]["phase"], "Provisioned");
    assert_eq!(migrating["metadata"]["finalizers"], json!([FINALIZER]));

    let what = the_machine(stored["metadata"]["name"].as_str().unwrap());
    let status = json!({"status": {"authoritativeAPI": "ClusterAPI"}});
    patch(&namespace, &what, "--subresource=status", status);
    namespace.must(&format!("delete {what} --timeout=60s"));
    assert_eq!(parts.cloud.memory.instance_count(), 1);
}
