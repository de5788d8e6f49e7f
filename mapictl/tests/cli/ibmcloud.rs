//! Machines and install-configs for IBM Cloud, on its fake.

use serde_json::{Value, json};
use testkit::fixtures::ibm_install_config;
use testkit::http::{Reply, Server};
use testkit::ibmcloud::{Fake, cluster_id, existing_network, image_bytes, machine};

use crate::infrastructure::infrastructure;
use crate::{Output, command, finish};

const ID: [&str; 2] = ["--cluster-id", "mill-x7k2p"];

fn run(fake: &Fake, arguments: &[&[&str]], documents: &[&Value]) -> Output {
    let input: String = documents.iter().map(|document| format!("---\n{document}\n")).collect();
    finish(command(fake.url(), &arguments.concat()).arg("-").envs(fake.env()), &input)
}

/// Steps with `--no-wait`, since the fake's time passes with calls.
fn until(state: &str, fake: &Fake, arguments: &[&[&str]], documents: &[&Value]) -> Output {
    for _ in 0..60 {
        let output = run(fake, &[&arguments.concat(), &["--no-wait", "-o", "json"]], documents);
        assert_eq!(output.status, 0, "{}", output.err);
        if output.json()["results"].as_array().unwrap().iter().all(|one| one["state"] == state) {
            return output;
        }
    }
    panic!("never {state}");
}

#[test]
fn plans_and_machine_sets_need_no_call() {
    let (fake, config) = (Fake::start(), &ibm_install_config(json!({})));
    let sets = run(&fake, &[&["machinesets", "-o", "json"], &ID], &[config]);
    let set: Value = serde_json::from_str(sets.out.lines().next().unwrap()).unwrap();
    assert_eq!(
        (sets.out.lines().count(), &set["metadata"]["name"]),
        (3, &json!("mill-x7k2p-worker-1"))
    );

    let plans = run(&fake, &[&["plan", "-o", "json"]], &[&set, config]).json();
    let has = |index: usize, operation| {
        plans["plans"][index]["steps"]
            .as_array()
            .unwrap()
            .iter()
            .any(|step| step["operation"] == operation)
    };
    assert!(has(0, "create_vpc") && has(0, "create_image") && has(1, "create_instance"), "{plans}");
    let without_id = run(&fake, &[&["apply"]], &[config]);
    assert!(
        without_id.status == 1 && without_id.err.contains("--cluster-id"),
        "{}",
        without_id.err
    );
    assert!(fake.take_calls().is_empty());
}

#[test]
fn a_cluster_is_deleted_only_with_yes() {
    let (fake, config) = (Fake::start(), &ibm_install_config(existing_network()));
    let groups =
        json!({"primaryNetworkInterface": {"securityGroups": ["mill-x7k2p-sg-cluster-wide"]}});
    let (both, before) = (&[&machine(ID[1], "worker-0", groups), config], fake.items());
    until("ready", &fake, &[&["apply"], &ID], both);
    let status = run(&fake, &[&["status"], &ID], both);
    assert!(
        status.out.matches("ready:").count() == 2 && status.out.contains("ibm://"),
        "{}",
        status.out
    );

    let made = fake.items();
    let refused = run(&fake, &[&["delete", "-o", "json"], &ID], both);
    for sign in ["--yes", "mill-x7k2p-kubernetes-api-public", "api.mill.example.com", "worker-0"] {
        assert!(refused.err.contains(sign), "{sign}: {}", refused.err);
    }
    assert_eq!(refused.json()["results"][1]["resources"][0]["kind"], "DNS record");
    assert_eq!((refused.status, fake.items()), (1, made));
    until("absent", &fake, &[&["delete", "--yes"], &ID], both);
    assert_eq!(fake.items(), before);
}

#[test]
#[ignore = "needs testing/labs/moto-lab"]
fn an_image_is_checked_before_any_call_and_then_imported() {
    let (fake, id, config) = (Fake::with_moto(), cluster_id(), &ibm_install_config(json!({})));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, image_bytes(1000)).unwrap();
    let apply = ["apply", "--cluster-id", &id, "--image", file.path().to_str().unwrap()];
    let wrong = run(&fake, &[&apply, &["--image-sha256", &"0".repeat(64)]], &[config]);
    assert!(
        wrong.status != 0 && wrong.err.contains("has the SHA-256") && fake.take_calls().is_empty(),
        "{}",
        wrong.err
    );
    until("ready", &fake, &[&apply], &[config]);
    assert_eq!(fake.item("images", &format!("{id}-rhcos")).json["status"], "available");
}

#[test]
fn the_endpoints_of_the_infrastructure_are_read_and_the_environment_wins() {
    let (fake, other) = (Fake::start(), Server::start(|_| Reply::Lost));
    let status_with = |url: &str| {
        let ibmcloud = json!({"serviceEndpoints": [{"name": "VPC", "url": url}]});
        let platform = json!({"type": "IBMCloud", "aws": null, "ibmcloud": ibmcloud});
        let cluster = infrastructure(json!({"spec": null, "status": {"platformStatus": platform}}));
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, cluster.to_string()).unwrap();
        let words = ["status", "--infrastructure", file.path().to_str().unwrap()];
        run(&fake, &[&words], &[&ibm_install_config(json!({}))])
    };
    let output = status_with(other.url());
    assert!(output.status == 0 && other.take_calls().is_empty(), "{}", output.err);
    let refused = status_with(&format!("{}/?a=b", other.url()));
    assert!(refused.status == 2 && refused.err.contains("endpoint of VPC"), "{}", refused.err);
}
