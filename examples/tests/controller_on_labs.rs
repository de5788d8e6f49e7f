//! The example controller, with only the permissions that it lists, on the labs.

#![cfg(test)]

use std::io::Write;
use std::net::TcpStream;
use std::process::Command;
use std::sync::Once;

use machine_api::kube::{Kind, WebhookAddress, crd};
use serde_json::{Value, json};
use testkit::aws::{Moto, Network};
use testkit::fixtures::{machine_set, patched};
use testkit::kube::{
    Namespace, Program, aws_secrets, eventually, install, kubeconfig, must, secret,
};
use testkit::nodes::{node_name, register};
use testkit::openstack::{self, Lab};

const MARKER: &str = "s3cret-marker";

fn namespace() -> Namespace {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let crds = Kind::ALL.iter().map(|kind| {
            json!(crd(*kind, &Default::default(), &WebhookAddress::default())).to_string()
        });
        install(&crds.collect::<String>());
        must("apply -f -", include_str!("../manifests/controller-rbac.yaml"));
    });
    let namespace = Namespace::create();
    namespace.must(
        "create rolebinding controller --clusterrole machine-api-rs-controller --user controller",
    );
    namespace
}

/// It acts as the user `controller`, and reaches AWS only at `endpoint`.
fn start(namespace: &Namespace, endpoint: &str) -> Program {
    start_as("controller", "controller", &[], namespace, endpoint)
}

fn start_as(
    user: &str,
    example: &str,
    flags: &[&str],
    namespace: &Namespace,
    endpoint: &str,
) -> Program {
    let mut config: Value =
        serde_json::from_str(&must("config view --raw --flatten -o json", "")).unwrap();
    config["users"][0]["user"]["as"] = user.into();
    let path = format!("{}.{}", kubeconfig(), namespace.0);
    std::fs::write(&path, config.to_string()).unwrap();
    let examples = std::env::current_exe().unwrap().parent().unwrap().with_file_name("examples");
    let mut command = Command::new(examples.join(example));
    command
        .arg(&namespace.0)
        .args(flags)
        .env_clear()
        .env("KUBECONFIG", path)
        .env("HOME", env!("CARGO_TARGET_TMPDIR"));
    Program::start(command.envs(testkit::aws::environment(endpoint)))
}

/// Binds the roles of every part to a user who is named after the namespace.
fn bind_all_roles(namespace: &Namespace) {
    let user = &namespace.0;
    for role in ["controller", "sets", "watch-secrets"] {
        let role = format!("machine-api-rs-{role}");
        namespace.must(&format!("create rolebinding {role} --clusterrole {role} --user {user}"));
    }
    for role in ["read-nodes", "link-nodes", "drain"] {
        let arguments = format!("{user}-{role} --clusterrole machine-api-rs-{role} --user {user}");
        must(&format!("create clusterrolebinding {arguments}"), "");
    }
}

/// Returns the whole reply of a program's metrics server to a `GET`.
fn http_get(program: &Program, path: &str) -> String {
    let mut stream = TcpStream::connect(program.wait_for("serving metrics on http://")).unwrap();
    write!(stream, "GET {path} HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n").unwrap();
    std::io::read_to_string(stream).unwrap()
}

/// Returns a new network whose security group lets EFA traffic through.
fn efa_network(moto: &Moto) -> Network {
    let network = moto.network();
    for action in ["AuthorizeSecurityGroupIngress", "AuthorizeSecurityGroupEgress"] {
        let to_itself = [
            ("IpPermissions.1.IpProtocol", "-1"),
            ("IpPermissions.1.Groups.1.GroupId", &network.group),
        ];
        moto.ec2(action, &[to_itself[0], to_itself[1], ("GroupId", &network.group)]);
    }
    network
}

#[test]
#[ignore = "needs testing/labs/kube-lab and testing/labs/moto-lab"]
fn an_efa_set_scales_up_and_is_drained_down_within_its_disruption_budget() {
    let (moto, namespace) = (Moto::connect(), namespace());
    bind_all_roles(&namespace);
    let network = efa_network(&moto);
    let instances = || {
        let filters = [("vpc-id", &*network.vpc), ("instance-state-name", "running")];
        moto.list("DescribeInstances", "instanceId", &filters).len()
    };
    let machine = network.machine(json!({"networkInterfaceType": "EFA"}));
    let template = json!({"metadata": {"labels": machine["metadata"]["labels"]}});
    let changes = json!({"spec": {"replicas": 0, "template": template}});
    namespace.apply(&aws_secrets(MARKER));
    namespace.apply(&[patched(machine_set(&machine), changes)]);
    let flags = ["--sets", "--link-nodes", "--drain", "--take-over", "--watch-secrets"];
    let controller = start_as(&namespace.0, "controller", &flags, &namespace, moto.url());

    let set = "machineset.machine.openshift.io efa";
    let annotated = namespace.until(set, "/metadata/annotations/machine.openshift.io~1vCPU", "72");
    let annotations = &annotated["metadata"]["annotations"];
    assert_eq!(annotations["machine.openshift.io/memoryMb"], "196608");
    assert_eq!(annotations["machine.openshift.io/GPU"], "0");
    let labels = &annotations["capacity.cluster-autoscaler.kubernetes.io/labels"];
    assert_eq!(labels, "kubernetes.io/arch=amd64");

    namespace.must(&format!("scale {set} --replicas 3"));
    let machines = namespace.until_machines(3, "Provisioned");
    assert_eq!(instances(), 3);
    let names: Vec<_> =
        machines.iter().map(|one| one["metadata"]["name"].as_str().unwrap()).collect();
    for (machine, name) in machines.iter().zip(&names) {
        namespace.run_pod(name, &register(machine, json!({})), json!({}));
    }
    namespace.until_machines(3, "Running");
    namespace.until(set, "/status/availableReplicas", 3);

    let [guarded, free, kept] = names[..] else { panic!("{names:?}") };
    namespace.must(&format!("create pdb guard --selector app={guarded} --min-available 1"));
    let mark = "machine.openshift.io/delete-machine=yes";
    namespace.must(&format!("annotate machine.machine.openshift.io {guarded} {free} {mark}"));
    namespace.must(&format!("scale {set} --replicas 1"));
    let held = format!("machine.machine.openshift.io {guarded}");
    let budget = format!("the disruption budget {}/guard holds up", namespace.0);
    let drained = namespace.until_condition(&held, "Drained", "message", &budget);
    assert_eq!((&drained["status"], &drained["reason"]), (&json!("False"), &json!("DrainError")));
    eventually("the free Machine's end", || namespace.machines().len() == 2);
    assert_eq!((instances(), namespace.nodes().len()), (2, 2));
    let held_node = namespace.get(&format!("node {}", node_name(&machines[0])));
    assert_eq!(held_node["spec"]["unschedulable"], true);

    namespace.must("delete pdb guard");
    assert_eq!(namespace.until_machines(1, "Running")[0]["metadata"]["name"], kept);
    assert_eq!((instances(), namespace.nodes()), (1, vec![node_name(&machines[2])]));
    assert_eq!(namespace.must("get pods -o name").trim(), format!("pod/{kept}"));
    let told = controller.log() + &namespace.get("events").to_string();
    assert!(!told.contains(MARKER) && !told.contains("forbidden"), "{told}");

    // Without its role, the next renewal of the Lease fails.
    let role = "machine-api-rs-controller";
    namespace.must(&format!("delete rolebinding {role}"));
    controller.wait_for("a Lease call failed");
    namespace
        .must(&format!("create rolebinding {role} --clusterrole {role} --user {}", namespace.0));
    namespace.must(&format!("scale {set} --replicas 0"));
    namespace.until_machines(0, "gone");
    assert_eq!((instances(), namespace.nodes().len()), (0, 0));
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn the_memory_controller_runs_its_set_and_serves_metrics() {
    let namespace = namespace();
    bind_all_roles(&namespace);
    let no_aws = testkit::http::Server::start(|_| testkit::http::Reply::Lost);
    let controller = start_as(&namespace.0, "memory_controller", &[], &namespace, no_aws.url());
    eventually("readiness", || http_get(&controller, "/readyz").starts_with("HTTP/1.1 200"));

    let manifest = include_str!("../manifests/memory-machineset.yaml");
    must(&format!("-n {} apply -f -", namespace.0), manifest);
    namespace.must("scale machineset.machine.openshift.io demo --replicas 2");
    let node = register(&namespace.until_machines(2, "Provisioned")[0], json!({}));
    eventually("the phases", || {
        let metrics = http_get(&controller, "/metrics");
        metrics.contains("machine_api_machines{phase=\"Running\"} 1\n")
            && metrics.contains("machine_api_machines{phase=\"Provisioned\"} 1\n")
    });
    let node = namespace.get(&format!("node {node}"));
    assert_eq!(node["metadata"]["labels"]["example.com/pool"], "demo");

    namespace.must("scale machineset.machine.openshift.io demo --replicas 0");
    namespace.until_machines(0, "gone");
    assert!(namespace.nodes().is_empty());
}

#[test]
#[ignore = "needs testing/labs/kube-lab and testing/labs/moto-lab"]
fn efa_machines_reach_moto_once_each_though_the_controller_is_killed() {
    let (moto, namespace) = (Moto::connect(), namespace());
    let network = efa_network(&moto);
    let machine = |name: &str, changes: Value| {
        let mut machine = network.machine(changes);
        machine["metadata"]["name"] = name.into();
        machine
    };
    let instances = || {
        let filters = [("vpc-id", &*network.vpc), ("instance-state-name", "running")];
        moto.list("DescribeInstances", "instanceId", &filters).len()
    };
    namespace.apply(&aws_secrets(MARKER));
    namespace
        .apply(&[machine("a-malformed", json!({"placement": 7, "blockDevices": {"ebs": []}}))]);
    let names: Vec<_> = (0..6).map(|number| format!("efa-{number}")).collect();
    namespace.apply(
        &names
            .iter()
            .map(|name| machine(name, json!({"networkInterfaceType": "EFA"})))
            .collect::<Vec<_>>(),
    );

    let first = start(&namespace, moto.url());
    first.wait_for("this copy leads");
    let mut second = start(&namespace, moto.url());
    let mut launches = Vec::new();
    eventually("a launch", || {
        launches.extend(testkit::aws::sent(&moto.take_calls(), "RunInstances"));
        !launches.is_empty()
    });
    assert!(!second.log().contains("this copy leads"));
    drop(first);
    assert_eq!(launches[0]["NetworkInterface.1.InterfaceType"], "efa");

    for name in &names {
        let machine = namespace.until(&format!("machine {name}"), "/status/phase", "Provisioned");
        assert!(
            machine["spec"]["providerID"].as_str().unwrap().starts_with("aws:///us-east-2a/i-")
        );
        assert_eq!(machine["status"]["addresses"][0]["type"], "InternalIP");
    }
    assert_eq!(instances(), names.len());
    let malformed = namespace.get("machine a-malformed")["status"].to_string();
    assert!(malformed.contains("spec.providerSpec.value.placement: must be"), "{malformed}");

    namespace.must("delete machines --all --timeout=120s");
    assert_eq!(instances(), 0);
    second.terminate();
    assert!(second.ends_well());
    assert!(namespace.get("lease machine-api-controller")["spec"]["holderIdentity"].is_null());
    let told = second.log() + &namespace.get("events").to_string();
    assert!(
        told.contains("Deleted") && !told.contains(MARKER) && !told.contains("forbidden"),
        "{told}"
    );
}

#[test]
#[ignore = "needs testing/labs/kube-lab and testing/labs/openstack-lab"]
fn a_server_group_spreads_three_machines_over_three_hosts() {
    let (lab, namespace) = (Lab::connect(), namespace());
    let (cluster, identity) = (&lab.cluster, json!({"name": "clouds", "cloudName": "test"}));
    let member = json!({"identityRef": identity, "serverGroupRef": {"name": cluster}});
    let names = ["0", "1", "2"].map(|number| lab.name(number));
    namespace
        .apply(&names.each_ref().map(|name| openstack::machine(cluster, name, member.clone())));
    namespace.apply(&[
        secret("clouds", json!({"clouds.yaml": lab.clouds_yaml(&lab.member)})),
        openstack::object(
            "OpenStackServerGroup",
            cluster,
            cluster,
            json!({"identityRef": identity, "policy": "anti-affinity"}),
        ),
    ]);
    let no_aws = testkit::http::Server::start(|_| testkit::http::Reply::Lost);
    let first = start(&namespace, no_aws.url());
    eventually("a port", || !lab.member.named("ports", cluster).is_empty());
    drop(first);
    let _second = start(&namespace, no_aws.url());

    for name in &names {
        namespace.until(
            &format!("openstackmachine {name}"),
            "/status/initialization/provisioned",
            true,
        );
    }
    let servers = lab.member.named("servers", cluster);
    let hosts: std::collections::BTreeSet<_> =
        servers.iter().map(|server| server["hostId"].to_string()).collect();
    assert_eq!((servers.len(), hosts.len(), lab.member.named("ports", cluster).len()), (3, 3, 3));
    assert_eq!(namespace.get(&format!("openstackservergroup {cluster}"))["status"]["ready"], true);

    namespace.must("delete openstackservergroups,openstackmachines --all --timeout=120s");
    assert!(lab.member.counts(cluster).iter().all(|count| *count == 0));
}
