//! The example controller, with only the permissions that it lists, on the labs.

#![cfg(test)]

use std::process::Command;
use std::sync::Once;

use machine_api::kube::{Kind, WebhookAddress, crd};
use serde_json::{Value, json};
use testkit::aws::Moto;
use testkit::kube::{
    Namespace, Program, aws_secrets, eventually, install, kubeconfig, must, secret,
};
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
    let mut config: Value =
        serde_json::from_str(&must("config view --raw --flatten -o json", "")).unwrap();
    config["users"][0]["user"]["as"] = "controller".into();
    let path = format!("{}.{}", kubeconfig(), namespace.0);
    std::fs::write(&path, config.to_string()).unwrap();
    let program =
        std::env::current_exe().unwrap().parent().unwrap().with_file_name("examples/controller");
    let mut command = Command::new(program);
    command
        .arg(&namespace.0)
        .env_clear()
        .env("KUBECONFIG", path)
        .env("HOME", env!("CARGO_TARGET_TMPDIR"));
    Program::start(command.envs(testkit::aws::environment(endpoint)))
}

#[test]
#[ignore = "needs testing/labs/kube-lab and testing/labs/moto-lab"]
fn efa_machines_reach_moto_once_each_though_the_controller_is_killed() {
    let (moto, namespace) = (Moto::connect(), namespace());
    let network = moto.network();
    for action in ["AuthorizeSecurityGroupIngress", "AuthorizeSecurityGroupEgress"] {
        let to_itself = [
            ("IpPermissions.1.IpProtocol", "-1"),
            ("IpPermissions.1.Groups.1.GroupId", &network.group),
        ];
        moto.ec2(action, &[to_itself[0], to_itself[1], ("GroupId", &network.group)]);
    }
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
