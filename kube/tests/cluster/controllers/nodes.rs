//! Tests the linking, draining and deleting of Nodes.

use serde_json::json;
use testkit::kube::{eventually, must};
use testkit::nodes::{condition, node_name, register};

use super::{Parts, machine, namespace, the_machine};

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_deletion_goes_through_hooks_drain_instance_and_node_in_that_order() {
    let namespace = namespace();
    let parts = Parts::new(&namespace);
    parts.start_all();
    let hook = json!([{"name": "backup", "owner": "someone"}]);
    let taint = |key, value| json!({"key": key, "value": value, "effect": "NoSchedule"});
    let spec = json!({
        "lifecycleHooks": {"preDrain": hook, "preTerminate": hook},
        "metadata": {"labels": {"gpu": "yes"}, "annotations": {"note": "hello"}},
        "taints": [taint("gpu", "new"), taint("kept", "new")],
    });
    namespace.apply(&[machine("m", json!({"spec": spec}))]);
    let m = the_machine("m");
    let stored = namespace.until(&m, "/status/phase", "Provisioned");
    let node = register(&stored, json!({"spec": {"taints": [taint("kept", "old")]}}));
    let the_node = format!("node {node}");
    let running = namespace.until(&m, "/status/phase", "Running");
    assert_eq!(condition(&running, "Terminable")["reason"], "HookPresent");
    let linked = namespace.get(&the_node);
    assert_eq!(linked["metadata"]["labels"]["gpu"], "yes");
    let owner = format!("{}/m", namespace.0);
    let annotations = json!({"machine.openshift.io/machine": owner, "note": "hello"});
    assert_eq!(linked["metadata"]["annotations"], annotations);
    let taints = linked["spec"]["taints"].as_array().unwrap();
    assert!(taints.contains(&taint("gpu", "new")) && taints.contains(&taint("kept", "old")));

    let daemon_set = json!({
        "apiVersion": "apps/v1", "kind": "DaemonSet", "name": "d", "uid": "1", "controller": true,
    });
    namespace.run_pod("daemon", &node, json!({"metadata": {"ownerReferences": [daemon_set]}}));
    let mirror = json!({"kubernetes.io/config.mirror": "1"});
    namespace.run_pod("mirror", &node, json!({"metadata": {"annotations": mirror}}));
    namespace.run_pod("slow", &node, json!({"spec": {"terminationGracePeriodSeconds": 3600}}));

    namespace.must(&format!("delete {m} --wait=false"));
    let held = namespace.until(&m, "/status/phase", "Deleting");
    assert_eq!(condition(&held, "Drainable")["reason"], "HookPresent");
    assert!(namespace.get(&the_node)["spec"]["unschedulable"].is_null());

    let remove_hooks = |list: &str| {
        let patch = json!({"spec": {"lifecycleHooks": {list: null}}});
        namespace.must(&format!("patch {m} --type=merge -p {patch}"));
    };
    remove_hooks("preDrain");
    let waiting = namespace.until_condition(&m, "Drained", "status", "False");
    assert_eq!(waiting["message"], format!("these pods have yet to end: {}/slow", namespace.0));
    assert_eq!(namespace.get(&the_node)["spec"]["unschedulable"], true);

    // No kubelet will end the pod, which the drain believes only once the Node is unreachable.
    let unreachable = json!({"status": {"conditions": [{"type": "Ready", "status": "Unknown"}]}});
    must(&format!("patch {the_node} --subresource=status --type=merge -p {unreachable}"), "");
    namespace.until_condition(&m, "Drained", "status", "True");
    let pods = namespace.get("pods");
    let is_ending =
        |index: usize| pods["items"][index]["metadata"]["deletionTimestamp"].is_string();
    assert_eq!([is_ending(0), is_ending(1), is_ending(2)], [false, false, true]);
    assert_eq!((parts.cloud.memory.instance_count(), namespace.nodes().len()), (1, 1));

    remove_hooks("preTerminate");
    namespace.until_machines(0, "gone");
    assert_eq!((parts.cloud.memory.instance_count(), namespace.nodes().len()), (0, 0));
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_deletion_spares_the_nodes_of_others_and_cordons_one_control_plane_node_at_a_time() {
    let namespace = namespace();
    Parts::new(&namespace).start_all();
    let names = ["master-0", "master-1", "renamed"];
    namespace.apply(&names.map(|name| machine(name, json!({}))));
    let machines = namespace.until_machines(3, "Provisioned");
    let control_plane = json!({"metadata": {"labels": {"node-role.kubernetes.io/master": ""}}});
    let nodes = [
        register(&machines[0], control_plane.clone()),
        register(&machines[1], control_plane),
        register(&machines[2], json!({})),
    ];
    namespace.until_machines(3, "Running");

    // Another instance has registered under the same name.
    must(&format!("delete node {}", nodes[2]), "");
    register(&machines[2], json!({"spec": {"providerID": "other:///1"}}));
    // This is a copy of a live Machine's manifest.
    let copied = json!({"spec": {"providerID": machines[0]["spec"]["providerID"]}});
    namespace.apply(&[machine("copy", copied)]);
    namespace.until_condition(&the_machine("copy"), "InstanceExists", "reason", "InstanceMissing");
    namespace.must(&format!("delete {} copy --timeout=60s", the_machine("renamed")));
    for node in &nodes {
        assert!(namespace.get(&format!("node {node}"))["spec"]["unschedulable"].is_null());
    }

    must(&format!("cordon {}", nodes[0]), "");
    namespace.must(&format!("delete {} --wait=false", the_machine("master-1")));
    namespace.until_condition(&the_machine("master-1"), "Drained", "message", &nodes[0]);
    must(&format!("uncordon {}", nodes[0]), "");
    eventually("the Node's end", || !namespace.nodes().contains(&node_name(&machines[1])));
}
