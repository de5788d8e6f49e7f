//! `convert --to`, and `validate` across the documents of a run.

use serde_json::{Value, json};
use testkit::fixtures::machine;

use crate::offline::run;

const OLD: &str = include_str!("../../../examples/manifests/sriov-v1alpha6.yaml");
const ALPHA6: &str = "infrastructure.cluster.x-k8s.io/v1alpha6";
const HUB: &str = "infrastructure.cluster.x-k8s.io/v1beta2";

#[test]
fn convert_types_the_profile_and_points_at_what_it_drops() {
    let new = run(&["convert", "-", "--to", HUB], OLD);
    assert!(
        new.status == 0 && new.out.contains("        profile:\n          ovsHWOffload: true\n"),
        "{}",
        new.out
    );
    assert!(
        new.err.starts_with("warning[dropped]: physical_network: has no effect in v1beta2"),
        "{}",
        new.err
    );
    assert!(new.err.contains("-:26:11"), "{}", new.err);

    let back = run(&["convert", "-", "--to", ALPHA6, "--strict", "-o", "json"], &new.out);
    assert_eq!((back.status, back.out), (0, run(&["convert", "-", "-o", "json"], OLD).out));
}

#[test]
fn strict_fails_on_whatever_is_not_carried_over_and_still_writes_it() {
    let cluster = json!({"apiVersion": ALPHA6, "kind": "OpenStackCluster"}).to_string();
    let cases = [
        (OLD.to_owned(), Some("physical_network")),
        (OLD.replace("          physical_network: physnet2\n", ""), None),
        (
            OLD.replace("      cloudName: edge\n", ""),
            Some("not valid: spec.template.spec.identityRef.cloudName"),
        ),
        (cluster, Some("does not convert this kind")),
        (machine(json!({})).to_string(), Some("only in machine.openshift.io/v1beta1")),
        (machine(json!({"kind": null})).to_string(), Some("pass --platform")),
        ("{apiVersion: v1, kind: Secret}".to_owned(), None),
    ];
    for (input, warning) in cases {
        let output = run(&["convert", "-", "--to", HUB, "--strict"], &input);
        assert_eq!(output.status, i32::from(warning.is_some()), "{input}");
        assert!(
            output.err.contains(warning.unwrap_or_default()) && output.out.contains("kind: "),
            "{}",
            output.err
        );
    }
}

#[test]
fn a_version_that_we_lack_is_answered_with_those_we_have() {
    let output = run(&["convert", "-", "--to", HUB], &OLD.replace("v1alpha6", "v1alpha5"));
    assert!(
        output.status == 1 && output.err.contains(ALPHA6) && output.err.contains(HUB),
        "{}",
        output.err
    );
}

#[test]
fn a_group_counts_wherever_it_stands_in_the_run() {
    let object = |kind, name, spec| {
        json!({
            "apiVersion": HUB,
            "kind": kind,
            "metadata": {"name": name},
            "spec": spec,
        })
    };
    let user = |name, group: &str| {
        let spec = json!({
            "flavor": {"id": "1"},
            "image": {"filter": {"name": "i"}},
            "serverGroupRef": {"name": group},
        });
        object("OpenStackMachine", name, spec)
    };
    let group = object("OpenStackServerGroup", "workers", json!({"policy": "affinity"}));
    let verdicts = |documents: &[&Value]| {
        let input: String = documents.iter().map(|document| format!("{document}\n")).collect();
        let output = run(&["validate", "-", "-o", "json", "--strict"], &input);
        let documents = output.json()["documents"].as_array().unwrap().clone();
        let verdicts = documents.iter().map(|one| {
            format!("{} {} {}", one["index"], one["verdict"], one["findings"][0]["line"])
        });
        (
            output.status,
            verdicts.collect::<Vec<_>>().join(", ").replace(['"'], "").replace(" null", ""),
        )
    };
    let (right, wrong) = (user("a", "workers"), user("b", "wrokers"));
    assert_eq!(verdicts(&[&right, &wrong]), (0, "0 ok, 1 ok".to_owned()));
    assert_eq!(
        verdicts(&[&right, &wrong, &group, &user("c", "workers")]),
        (1, "0 ok, 1 warning 2, 2 ok, 3 ok".to_owned())
    );
}
