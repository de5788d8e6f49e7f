//! `convert` between OpenShift's Machine API and Cluster API.

use machine_api::manifest::{self, Reader};
use serde_json::{Value, json};
use testkit::fixtures::{self, CLUSTER};
use testkit::openstack;

use crate::convert::{contents, convert_in, folder};
use crate::offline::run;

pub(crate) const CLUSTER_API: &str = "cluster.x-k8s.io/v1beta2";
pub(crate) const MACHINE_API: &str = "machine.openshift.io/v1beta1";

pub(crate) const SET: &str = "\
# The workers.
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: workers
  namespace: openshift-machine-api
spec:
  replicas: ${COUNT} # Ask first.
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-cluster: demo
  template:
    metadata:
      labels:
        machine.openshift.io/cluster-api-cluster: demo
    spec:
      providerSpec:
        value:
          apiVersion: machine.openshift.io/v1beta1
          kind: AWSMachineProviderConfig
          # Big enough.
          instanceType: ${TYPE}
          ami:
            id: ami-07c1e5a9d3b2f4860
          placement:
            availabilityZone: us-east-2a # Near the data.
          userDataSecret:
            name: worker-user-data
          subnet:
            id: subnet-0a
          securityGroups:
          - id: sg-0a
";

const OTHER: &str = "---\nkind:   ConfigMap # Not ours.\n";

pub(crate) fn objects(text: &str) -> Vec<Value> {
    Reader::new(text.as_bytes()).map(|document| document.unwrap().to_json()).collect()
}

fn kinds(text: &str) -> Vec<String> {
    objects(text).iter().map(|object| object["kind"].as_str().unwrap().to_owned()).collect()
}

pub(crate) fn convert(to: &str, input: &str) -> String {
    let output = run(&["convert", "-", "--strict", "--to", to], input);
    assert_eq!(output.status, 0, "{}", output.err);
    output.out
}

/// Returns the texts of the MachineSet and of the template that [`SET`] becomes.
fn halves() -> (String, String) {
    let pair = convert(CLUSTER_API, SET);
    let (set, template) = pair.split_once("---\n").unwrap();
    (set.to_owned(), template.to_owned())
}

#[test]
fn each_comment_and_placeholder_goes_with_its_field_there_and_back() {
    let (set, template) = halves();
    for line in ["# The workers.\n", "replicas: ${COUNT} # Ask", "failureDomain: us-east-2a # Near"]
    {
        assert!(set.contains(line), "{set}");
    }
    assert!(template.contains("# Big enough.\n      instanceType: ${TYPE}\n"), "{template}");
    let pair = format!("{set}---\n{template}");
    assert_eq!(pair.matches('#').count(), 4);
    assert_eq!(convert(CLUSTER_API, &pair), pair);

    let back = convert(MACHINE_API, &format!("{template}{OTHER}---\n{set}"));
    assert_eq!(objects(&back), objects(&format!("{OTHER}---\n{SET}")));
    for line in SET.lines().filter(|line| line.contains(['#', '$'])) {
        assert!(back.contains(&format!("{line}\n")), "{back}");
    }
}

#[test]
fn in_place_works_on_every_form_of_a_list() {
    let machine = fixtures::machine(json!({}));
    let other = json!({"apiVersion": "v1", "kind": "ConfigMap"});
    let list = |items: Value| json!({"apiVersion": "v1", "kind": "List", "items": items});
    let texts = [
        manifest::to_yaml(&list(json!([machine, other]))).unwrap(),
        manifest::to_yaml(&list(json!([machine]))).unwrap().replace('\n', "\r\n"),
        format!("kind: List\nitems:\n  - {other}\n  - {machine}\n"),
        format!("{:#}\n", list(json!([other, machine]))),
        format!("{}", list(json!([machine, other]))),
        format!("{machine:#}\n"),
    ];
    for text in texts {
        let folder = folder(&[("a.yaml", &text)]);
        let converted = |to| {
            let output = convert_in(&folder, &["--in-place", "--strict", "--to", to, "."]);
            assert_eq!(output.status, 0, "{text}\n{}", output.err);
            let [new] = <[_; 1]>::try_from(contents(&folder)).unwrap();
            let is_json = |text: &str| serde_json::from_str::<Value>(text).is_ok();
            assert_eq!(is_json(&new), is_json(&text), "{new}");
            new
        };
        assert!(
            kinds(&converted(CLUSTER_API)).windows(2).any(|it| it == ["Machine", "AWSMachine"])
        );
        assert_eq!(objects(&converted(MACHINE_API)), objects(&text));
    }
}

#[test]
fn a_half_is_found_in_another_file_and_the_nearest_one_wins() {
    let (set, template) = halves();
    let files = folder(&[("a.yaml", &template), ("b.yaml", &set)]);
    let output = convert_in(&files, &["--in-place", "--strict", "--to", MACHINE_API, "."]);
    assert_eq!(output.status, 0, "{}", output.err);
    assert_eq!(contents(&files)[0], "");
    assert_eq!(objects(&contents(&files)[1]), objects(SET));

    let small = template.replace("${TYPE}", "t3.small");
    let texts = [format!("{set}---\n{template}"), format!("{small}---\n{set}"), set];
    let files = folder(&[("a.yaml", &texts[0]), ("b.yaml", &texts[1]), ("c.yaml", &texts[2])]);
    let output = convert_in(&files, &["--to", MACHINE_API, "a.yaml", "b.yaml"]);
    let type_of = |set: &Value| {
        set["spec"]["template"]["spec"]["providerSpec"]["value"]["instanceType"].clone()
    };
    let types: Vec<_> = objects(&output.out).iter().map(type_of).collect();
    assert_eq!(types, ["${TYPE}", "t3.small"]);
    let output = convert_in(&files, &["--to", MACHINE_API, "."]);
    assert!(output.err.contains("more than one AWSMachineTemplate `workers-"), "{}", output.err);
}

#[test]
fn a_missing_half_is_named_and_the_other_stays() {
    let (set, template) = halves();
    for (half, missing) in [(set, "the AWSMachineTemplate `workers-"), (template, "the MachineSet")]
    {
        let output = run(&["convert", "-", "--to", MACHINE_API], &half);
        assert_eq!((output.status, &output.out), (0, &half));
        assert!(output.err.contains(&format!("its other half, {missing}")), "{}", output.err);
        assert_eq!(run(&["convert", "-", "--strict", "--to", MACHINE_API], &half).status, 1);
    }
}

#[test]
fn a_shared_template_is_written_once_and_stays_while_it_is_needed() {
    let (set, template) = halves();
    let second = set.replace("name: workers\n", "name: second\n");
    let both = convert(MACHINE_API, &format!("{set}---\n{second}---\n{template}"));
    assert_eq!(kinds(&both), ["MachineSet", "MachineSet"]);
    assert_eq!(
        kinds(&convert(CLUSTER_API, &both)),
        ["MachineSet", "AWSMachineTemplate", "MachineSet"]
    );

    let deployment = second.replace("kind: MachineSet", "kind: MachineDeployment");
    let input = format!("{set}---\n{template}---\n{deployment}");
    let output = run(&["convert", "-", "--to", MACHINE_API], &input);
    assert_eq!(kinds(&output.out), ["MachineSet", "AWSMachineTemplate", "MachineDeployment"]);
    assert!(output.err.contains("not converted refers to it"), "{}", output.err);
}

#[test]
fn a_loss_is_shown_in_its_own_file_and_strict_changes_nothing() {
    let (set, template) = halves();
    let template = template.replace("HopLimit: 1", "HopLimit: 2");
    let line = template.lines().position(|line| line.contains("HopLimit")).unwrap() + 1;
    let files = folder(&[("set.yaml", &set), ("template.yaml", &template)]);
    let output = convert_in(&files, &["--in-place", "--strict", "--to", MACHINE_API, "."]);
    assert_eq!((output.status, contents(&files)), (1, vec![set, template]));
    for part in ["warning[dropped]", &format!("template.yaml:{line}:")] {
        assert!(output.err.contains(part), "{}", output.err);
    }
}

#[test]
fn json_output_has_a_line_for_each_half() {
    let changes = json!({"userDataSecret": {"name": "worker-user-data"}});
    let machine = openstack::openshift_machine(CLUSTER, "m", changes);
    let to = |to, input: &str| run(&["convert", "-", "--output", "json", "--to", to], input).out;
    let pair = to(CLUSTER_API, &machine.to_string());
    assert_eq!(pair.lines().count(), 2);
    assert_eq!(kinds(&pair), ["Machine", "OpenStackMachine"]);
    assert_eq!(objects(&to(MACHINE_API, &pair)), [machine]);
}

#[test]
fn what_is_not_converted_says_what_to_do() {
    let set = fixtures::machine_set(&fixtures::machine(json!({}))).to_string();
    let output = run(&["convert", "-", "--to", CLUSTER_API], &set);
    assert!(output.err.contains("with --cluster-id"), "{}", output.err);
    let output = run(&["convert", "-", "--to", CLUSTER_API, "--cluster-id", "demo"], &set);
    assert_eq!(objects(&output.out)[0]["spec"]["clusterName"], "demo");

    let target = json!({"apiVersion": MACHINE_API, "kind": "MachineSet", "name": "efa"});
    let autoscaler = json!({
        "apiVersion": "autoscaling.openshift.io/v1beta1",
        "kind": "MachineAutoscaler",
        "spec": {"scaleTargetRef": target},
    });
    let output = run(&["convert", "-", "--to", CLUSTER_API], &autoscaler.to_string());
    assert!(output.err.contains("warning[stale-reference]"), "{}", output.err);
}

#[test]
fn a_pair_is_passed_over_by_any_other_conversion() {
    let pair = convert(CLUSTER_API, SET);
    assert_eq!(convert("infrastructure.cluster.x-k8s.io/v1beta2", &pair), pair);
    assert_eq!(run(&["convert", "-", "--defaults"], &pair).out, pair);
}
