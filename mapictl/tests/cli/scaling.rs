//! Files that hold health checks and autoscalers, which stand for nothing in a cloud.

use serde_json::json;
use testkit::fixtures::machine;

use crate::offline::run;

/// Has an invalid spec, a version that does not exist, and a misspelt kind.
const FAULTY: &str = "\
apiVersion: machine.openshift.io/v1beta1
kind: MachineHealthCheck
metadata:
  name: blue
spec:
  unhealthyConditions: []
---
apiVersion: autoscaling.openshift.io/v1
kind: MachineAutoscaler
---
apiVersion: autoscaling.openshift.io/v1
kind: ClusterAutoScaler
";

const AUTOSCALER: &str = "\
apiVersion: autoscaling.openshift.io/v1
kind: ClusterAutoscaler
metadata:
  name: default
spec:
  logVerbosity: 4
";

#[test]
fn validate_checks_them() {
    let output = run(&["validate", "-o", "json", "-"], &format!("{FAULTY}---\n{AUTOSCALER}"));
    let json = output.json();
    let documents = json["documents"].as_array().unwrap();
    let verdicts: Vec<_> = documents.iter().map(|document| &document["verdict"]).collect();
    assert_eq!(verdicts, ["error", "error", "error", "ok"]);
    assert_eq!(output.status, 1);
}

#[test]
fn validate_finds_their_old_versions() {
    let stored = AUTOSCALER.replace("name: default", "name: other");
    let old = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&old, &stored).unwrap();
    assert_eq!(run(&["validate", "-"], &stored).status, 1);
    let output = run(&["validate", "--old", old.path().to_str().unwrap(), "-"], &stored);
    assert_eq!(output.status, 0, "{}{}", output.out, output.err);
}

#[test]
fn their_faults_stop_no_command_that_works_on_machines() {
    let machine = machine(json!({})).to_string();
    for (command, others) in [("plan", &*machine), ("apply", ""), ("status", ""), ("delete", "")] {
        let without = run(&[command, "-"], others);
        let with = run(&[command, "-"], &format!("{FAULTY}---\n{others}"));
        assert_eq!((with.status, with.out), (without.status, without.out), "{command}");
        assert!(!with.err.contains("scaler") && !with.err.contains("Health"), "{}", with.err);
    }
}

#[test]
fn convert_passes_them_on_and_fills_in_defaults_when_asked() {
    let to = "infrastructure.cluster.x-k8s.io/v1beta2";
    let output = run(&["convert", "--strict", "--to", to, "-"], FAULTY);
    assert_eq!((output.status, &*output.out, &*output.err), (0, FAULTY, ""));

    let output = run(&["convert", "--strict", "--defaults", "--to", to, "-"], FAULTY);
    assert_eq!((output.status, &*output.err), (0, ""));
    assert!(output.out.contains("nodeStartupTimeout") && output.out.contains("AutoScaler"));
}
