//! Tests the scaling of MachineSets.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use machine_api_types::FieldPath;
use machine_api_types::machine::v1beta1::MachineSet;
use machine_api_validation::Finding;
use serde_json::json;
use testkit::kube::eventually;
use testkit::nodes::register;
use tokio::sync::Notify;

use super::{Parts, Verdict, machine, namespace, set, the_machine, the_set, watched_client};

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_set_adopts_orphans_counts_its_replicas_and_refuses_what_is_wrong() {
    let namespace = namespace();
    let owner =
        json!({"apiVersion": "a/v1", "kind": "A", "name": "a", "uid": "1", "controller": true});
    let labels = json!({"pool": "a"});
    let more_labels = json!({"metadata": {"labels": {"extra": "1"}}});
    namespace.apply(&[
        machine("orphan", json!({"metadata": {"labels": labels}})),
        machine("theirs", json!({"metadata": {"labels": labels, "ownerReferences": [owner]}})),
        set("a", 2, json!({"spec": {"minReadySeconds": 3600, "template": more_labels}})),
        set("bad", 1, json!({"spec": {"selector": {"matchLabels": {"pool": "other"}}}})),
    ]);
    namespace.apply(&[set("large", 80, json!({}))]);
    let mut parts = Parts::new(&namespace);
    parts.context = parts.context.with_rule(|set: &MachineSet| {
        if set.replicas() <= 50 {
            return Vec::new();
        }
        vec![Finding::error("example.com/size", FieldPath::from_iter(["spec"]), "is too large")]
    });
    parts.start_all();
    namespace.until_condition(&the_set("large"), "Reconciled", "message", "spec: is too large");

    let machines = namespace.until_machines(3, "Provisioned");
    let uid = &namespace.get(&the_set("a"))["metadata"]["uid"];
    let owners: Vec<_> =
        machines.iter().map(|one| &one["metadata"]["ownerReferences"][0]["uid"]).collect();
    assert_eq!(owners, [uid, uid, &json!("1")]);

    let just_ready =
        json!({"type": "Ready", "status": "True", "lastTransitionTime": "2999-01-01T00:00:00Z"});
    register(&machines[0], json!({}));
    register(&machines[1], json!({"status": {"conditions": [just_ready]}}));
    let status = namespace.until(&the_set("a"), "/status/readyReplicas", 2)["status"].take();
    let counts = ["replicas", "fullyLabeledReplicas", "availableReplicas"].map(|key| &status[key]);
    assert_eq!(counts, [2, 1, 1]);
    let scale = namespace.get(&format!("{} --subresource=scale", the_set("a")));
    assert_eq!(scale["status"], json!({"replicas": 2, "selector": "pool=a"}));

    namespace.until_condition(&the_set("bad"), "Reconciled", "message", "spec.selector: does not");

    // A Machine that is deleted is replaced.
    namespace.must(&format!("delete {}", the_machine("orphan")));
    eventually("a new Machine", || namespace.machines().len() == 3);
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_watch_that_shows_nothing_makes_a_set_neither_overshoot_nor_undershoot() {
    let namespace = namespace();
    namespace.apply(&[set("a", 3, json!({}))]);
    let parts = Parts::new(&namespace);
    let creations = Arc::new(AtomicUsize::new(0));
    let counter = creations.clone();
    crate::run_in_background(async move || {
        let client = watched_client(move |method, uri| {
            if uri.contains("/machines?") && uri.contains("watch=true") {
                return Verdict::Stall;
            }
            if uri.contains("/machines?") && method == "POST" {
                counter.fetch_add(1, Relaxed);
            }
            Verdict::Send
        });
        parts.sets(&client.await).run().await.unwrap();
    });

    for (generation, replicas) in [(2, 4), (3, 2), (4, 1)] {
        namespace.until(&the_set("a"), "/status/observedGeneration", generation - 1);
        namespace.must(&format!("scale {} --replicas {replicas}", the_set("a")));
        namespace.until(&the_set("a"), "/status/observedGeneration", generation);
        assert_eq!(namespace.machines().len(), replicas);
    }
    assert_eq!(creations.load(Relaxed), 4);
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn controllers_that_are_killed_after_each_write_leave_nothing_extra() {
    let namespace = namespace();
    let parts = Parts::new(&namespace);
    let cloud = parts.cloud.clone();
    let lives = Arc::new(AtomicUsize::new(0));
    let counter = lives.clone();
    crate::run_in_background(async move || {
        loop {
            counter.fetch_add(1, Relaxed);
            let kill = Arc::new(Notify::new());
            let for_client = kill.clone();
            let client = watched_client(move |method, _| {
                if method == "GET" {
                    return Verdict::Send;
                }
                let kill = for_client.clone();
                Verdict::LoseReply(Box::new(move || kill.notify_one()))
            });
            let client = client.await;
            tokio::select! {
                () = parts.run_all(&client) => unreachable!(),
                () = kill.notified() => {}
            }
        }
    });

    namespace.apply(&[set("a", 2, json!({}))]);
    for (number, machine) in namespace.until_machines(2, "Provisioned").iter().enumerate() {
        namespace.run_pod(&format!("pod-{number}"), &register(machine, json!({})), json!({}));
    }
    namespace.until_machines(2, "Running");
    namespace.must(&format!("scale {} --replicas 1", the_set("a")));
    let kept = namespace.until_machines(1, "Running");

    assert_eq!(namespace.nodes(), [testkit::nodes::node_name(&kept[0])]);
    assert_eq!(namespace.must("get pods -o name").lines().count(), 1);
    assert_eq!((cloud.launches.load(Relaxed), cloud.memory.instance_count()), (2, 1));
    assert!(lives.load(Relaxed) > 10);
}
