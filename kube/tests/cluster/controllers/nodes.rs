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

    // This one is pinned to the Node, and has come after the cordon.
    namespace.run_pod("zombie", &node, json!({}));
    // No kubelet will end the pod, which the drain believes only once the Node is unreachable.
    let unreachable = json!({"status": {"conditions": [{"type": "Ready", "status": "Unknown"}]}});
    must(&format!("patch {the_node} --subresource=status --type=merge -p {unreachable}"), "");
    namespace.until_condition(&m, "Drained", "status", "True");
    let pods = namespace.get("pods");
    let is_ending =
        |index: usize| pods["items"][index]["metadata"]["deletionTimestamp"].is_string();
    assert_eq!([0, 1, 2, 3].map(is_ending), [false, false, true, false]);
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

    // Another instance has registered under the same name, and has no provider ID yet.
    must(&format!("delete node {}", nodes[2]), "");
    register(&machines[2], json!({"spec": {"providerID": null}}));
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

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn without_a_linker_a_node_goes_with_its_machine_and_not_with_a_copy() {
    let namespace = namespace();
    let parts = Parts::new(&namespace);
    namespace.apply(&[machine("m", json!({}))]);
    let launching = parts.clone();
    let (stop, stopped) = tokio::sync::oneshot::channel();
    crate::run_in_background(async move || {
        let client = crate::client().await;
        tokio::select! {
            _ = launching.machines(&client).run() => unreachable!(),
            _ = stopped => {}
        }
        // This one starts with the Node in its cache.
        launching.machines(&client).with_drain().run().await.unwrap();
    });
    let stored = namespace.until_machines(1, "Provisioned").remove(0);
    let node = format!("node {}", register(&stored, json!({})));
    stop.send(()).unwrap();
    namespace.until_condition(&the_machine("m"), "Drainable", "status", "True");

    let copied = json!({"spec": {"providerID": stored["spec"]["providerID"]}});
    namespace.apply(&[machine("copy", copied)]);
    namespace.until(&the_machine("copy"), "/status/phase", "Failed");
    namespace.must(&format!("delete {} --timeout=60s", the_machine("copy")));
    assert!(namespace.get(&node)["spec"]["unschedulable"].is_null());

    namespace.must(&format!("delete {} --timeout=60s", the_machine("m")));
    assert!(namespace.nodes().is_empty());
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_node_without_a_provider_id_is_linked_by_address_but_not_from_another_namespace() {
    let namespace = namespace();
    Parts::new(&namespace).start_all();
    namespace.apply(&["foreign", "plain"].map(|name| machine(name, json!({}))));
    let machines = namespace.until_machines(2, "Provisioned");
    let elsewhere = json!({"machine.openshift.io/machine": "elsewhere/foreign"});
    register(&machines[0], json!({"metadata": {"annotations": elsewhere}}));
    let addresses = &machines[1]["status"]["addresses"];
    let by_address = json!({"spec": {"providerID": null}, "status": {"addresses": addresses}});
    let node = register(&machines[1], by_address);

    namespace.until(&the_machine("plain"), "/status/nodeRef/name", node.clone());
    assert!(namespace.machines()[0]["status"]["nodeRef"].is_null());
    // Other tests' Machines have the same address.
    must(&format!("delete node {node}"), "");
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_label_that_the_node_refuses_is_reported_and_costs_it_neither_taints_nor_the_link() {
    let namespace = namespace();
    Parts::new(&namespace).start_all();
    let taint = json!({"key": "gpu", "effect": "NoSchedule"});
    let spec = json!({"metadata": {"labels": {"pool": "bad value!"}}, "taints": [taint]});
    namespace.apply(&[machine("m", json!({"spec": spec}))]);
    let node = register(&namespace.until_machines(1, "Provisioned")[0], json!({}));
    namespace.until_machines(1, "Running");
    let taints = namespace.get(&format!("node {node}"))["spec"]["taints"].take();
    assert!(taints.as_array().unwrap().contains(&taint));
    eventually("a warning", || namespace.must("get events").contains("bad value!"));
}
