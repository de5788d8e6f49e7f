//! Cluster API's Machine, MachineSet and AWS kinds, beside OpenShift's of the same names.

use serde_json::Value;

use crate::repository::{Repository, SET, indented};

const TEMPLATE: &str = "\
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata: {name: pool}
spec:
  template:
    spec: {instanceType: c5n.18xlarge, networkInterfaceType: efa}
";

/// Returns a MachineSet of Cluster API with the name and the namespace of [`SET`].
fn cluster_api_set() -> String {
    let metadata = &machine_api::manifest::from_str::<Value>(SET).unwrap()["metadata"];
    format!(
        "\
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineSet
metadata: {metadata}
spec:
  clusterName: demo
  template:
    spec:
      clusterName: demo
      bootstrap: {{dataSecretName: user-data}}
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: AWSMachineTemplate
        name: pool
"
    )
}

#[test]
fn a_set_of_each_api_may_have_one_name() {
    let repository =
        Repository::with(&[("a.yaml", SET), ("b.yaml", &cluster_api_set()), ("c.yaml", TEMPLATE)]);
    for arguments in [&["validate", "."][..], &["validate", ".", "--old", "."]] {
        let output = repository.run(arguments);
        let text = output.out + &output.err;
        assert!(text.contains("3 ok"), "{text}");
    }
}

#[test]
fn other_versions_and_other_providers_are_skipped() {
    let others = [
        cluster_api_set().replace("v1beta2", "v1beta1"),
        cluster_api_set().replace("x-k8s.io/v1beta2", "k8s.io/v1alpha1"),
        TEMPLATE.replace("v1beta2", "v1beta1"),
        TEMPLATE.replace("AWS", "GCP"),
    ];
    let output =
        Repository::with(&[("a.yaml", &others.join("---\n"))]).run(&["validate", "a.yaml"]);
    let text = output.out + &output.err;
    assert!(output.status == 0 && text.contains("4 of other kinds"), "{text}");
}

#[test]
fn a_fault_in_these_kinds_fails_only_validate() {
    let faulty = [
        TEMPLATE.replace("efa", "EFA"),
        TEMPLATE.replace("AWSMachineTemplate", "AwsMachineTemplate"),
        TEMPLATE.replace("{name: pool}", "[name"),
        cluster_api_set().replacen("demo", "other", 1),
    ];
    for text in faulty {
        let repository = Repository::with(&[("a.yaml", &text)]);
        assert_eq!(repository.run(&["validate", "."]).status, 1, "{text}");
        for command in ["plan", "apply", "status", "delete"] {
            let output = repository.run(&[command, "."]);
            assert_eq!(output.status, 0, "{command} {text}{}", output.err);
        }
    }
}

#[test]
fn plan_does_not_warn_of_a_set_that_it_would_skip_anyway() {
    let set = cluster_api_set();
    let head = "apiVersion: template.openshift.io/v1\nkind: Template\nobjects:\n-\n";
    let wrapped = format!("{head}{}", indented(&set, 2));
    let output = Repository::with(&[("a.yaml.j2", &set), ("b.yaml", &wrapped)]).run(&["plan", "."]);
    assert!(output.status == 0 && !output.err.contains("warning"), "{}", output.err);
}

#[test]
fn a_reference_to_an_older_aws_template_is_not_converted() {
    let deployment = "\
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata: {name: pool}
spec:
  template:
    spec:
      infrastructureRef:
        apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
        kind: AWSMachineTemplate
        name: pool
";
    let to = "infrastructure.cluster.x-k8s.io/v1beta2";
    let output =
        Repository::with(&[("a.yaml", deployment)]).run(&["convert", "a.yaml", "--to", to]);
    assert_eq!((output.out.as_str(), output.err.as_str()), (deployment, ""));
}

#[test]
fn a_name_without_a_group_means_openshifts_kind() {
    let repository = Repository::with(&[]);
    for (name, api_version) in [
        ("machinesets", "machine.openshift.io/v1beta1"),
        ("Machine", "machine.openshift.io/v1beta1"),
        ("machinesets.cluster.x-k8s.io", "cluster.x-k8s.io/v1beta2"),
        ("awsmt", "infrastructure.cluster.x-k8s.io/v1beta2"),
    ] {
        let out = repository.run(&["schema", name]).out;
        let schema: Value = serde_json::from_str(&out).unwrap();
        assert!(schema["properties"]["apiVersion"].to_string().contains(api_version), "{name}");
    }

    let explained = |arguments: &[&str]| repository.run(&[&["explain"], arguments].concat()).out;
    assert!(explained(&["machine.spec.taints"]).contains("machine.openshift.io"));
    assert!(!explained(&["machine.spec.taints"]).contains("cluster.x-k8s.io"));
    let of_cluster_api = explained(&["machine.spec.taints", "--api-version", "v1beta2"]);
    assert!(of_cluster_api.contains("propagation"), "{of_cluster_api}");
    assert!(explained(&["awsm.spec.hostID"]).contains("dedicated host"));
}

#[test]
fn these_kinds_have_no_crd_of_ours() {
    let repository = Repository::with(&[]);
    let all = repository.run(&["crd", "--all"]).out;
    assert!(!all.contains("awsmachine") && !all.contains("machinesets.cluster.x-k8s.io"));
    let output = repository.run(&["crd", "awsmachines"]);
    assert!(output.status == 2 && output.err.contains("Cluster API's"), "{}", output.err);
}
