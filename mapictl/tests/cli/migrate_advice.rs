//! What `convert` says and keeps around a move: overlays, mistakes, typed lists and comments.

use serde_json::{Value, json};
use testkit::fixtures::{self, CLUSTER};
use testkit::openstack;

use crate::convert::{contents, convert_in, folder};
use crate::migrate::{CLUSTER_API, MACHINE_API, SET, convert, objects};
use crate::offline::run;

const HUB: &str = "infrastructure.cluster.x-k8s.io/v1beta2";

/// Returns the line of each `stale-reference` warning on a kustomization of `resource`.
fn stale_lines(to: &str, resource: &str, settings: &str) -> Vec<usize> {
    let kustomization = format!("resources: [set.yaml]\n{settings}");
    let names = "nameReference:\n- fieldSpecs: [{path: spec/template/spec/infrastructureRef/name}]";
    let files = folder(&[
        ("kustomization.yaml", &kustomization),
        ("names.yaml", names),
        ("set.yaml", resource),
        ("scale.json", r#"[{"op": "replace", "path": "/spec/replicas", "value": 9}]"#),
        ("resize.yaml", "- op: remove\n  path: /spec/template/spec/providerSpec/value/keyName\n"),
    ]);
    let output = convert_in(&files, &["--in-place", "--strict", "--to", to, "."]);
    let places = output.err.split("kustomization.yaml:").skip(1);
    let lines: Vec<_> = places.map(|it| it.split(':').next().unwrap().parse().unwrap()).collect();
    assert_eq!(output.err.matches("[stale-reference]").count(), lines.len(), "{}", output.err);
    assert_eq!(output.status, i32::from(!lines.is_empty()), "{}", output.err);
    lines
}

#[test]
fn each_setting_of_an_overlay_that_stops_working_is_named_at_its_line() {
    let stale = "\
namespace: openshift-machine-api
namePrefix: prod-
nameSuffix: -a
patches:
- target: {group: machine.openshift.io, kind: MachineSet}
- target: {group: machine.openshift.io}
- target: {version: v1beta1, kind: Machine.*}
- target: {kind: MachineSet, namespace: openshift-machine-api}
patchesJson6902:
- target: {group: machine.openshift.io, version: v1beta1, kind: MachineSet}
replacements:
- source: {group: machine.openshift.io, kind: Machine}
  targets:
  - select: {kind: MachineSet}
    fieldPaths: [spec.template.spec.providerSpec.value.ami.id]
";
    let in_file = "patches:\n- path: resize.yaml\n  target: {kind: MachineSet}\n";
    assert_eq!(stale_lines(CLUSTER_API, SET, in_file), [4]);
    for head in ["", "kind: Kustomization\napiVersion: kustomize.config.k8s.io/v1beta1\n"] {
        let mut lines = stale_lines(CLUSTER_API, SET, &format!("{stale}{head}"));
        lines.sort_unstable();
        assert_eq!(lines, [2, 3, 4, 6, 7, 8, 9, 11, 13, 15]);
    }
    let back = "namespace: openshift-cluster-api\npatches:\n- target: {group: cluster.x-k8s.io}\n";
    assert_eq!(stale_lines(MACHINE_API, &convert(CLUSTER_API, SET), back), [2, 4]);
    assert!(stale_lines(MACHINE_API, SET, back).is_empty());
    let template =
        "patches:\n- target: {kind: AWSMachineTemplate}\n- target: {kind: AWSMachinePool}\n";
    assert_eq!(stale_lines(MACHINE_API, &convert(CLUSTER_API, SET), template), [3]);

    let fields =
        "replicas:\n- {group: machine.openshift.io, kind: MachineSet, path: spec/replicas}";
    let output = convert_in(&folder(&[("fields.yaml", fields)]), &["--to", CLUSTER_API, "."]);
    assert!(output.err.contains("fields.yaml:2:"), "{}", output.err);
}

#[test]
fn a_patch_of_either_half_is_named_on_the_way_back() {
    for (api_version, kind) in [(CLUSTER_API, "MachineSet"), (HUB, "AWSMachineTemplate")] {
        let patch =
            json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "workers"}});
        let files = folder(&[
            ("kustomization.yaml", "resources: [set.yaml]\npatches: [{path: big.yaml}]"),
            ("big.yaml", &patch.to_string()),
            ("set.yaml", &convert(CLUSTER_API, SET)),
        ]);
        let output = convert_in(&files, &["--strict", "--to", MACHINE_API, "."]);
        assert_eq!(output.status, 1, "{}", output.err);
        assert_eq!(output.err.matches("since it is a patch").count(), 1, "{}", output.err);
    }
}

#[test]
fn an_overlay_that_goes_on_working_gets_no_warning() {
    let sound = "\
namespace: team
namePrefix: prod-
configurations: [names.yaml]
patches:
- target: {group: machine.openshift.io, kind: MachineHealthCheck}
- target: {kind: MachineSet}
  patch: '[{op: replace, path: /spec/replicas, value: 9}]'
- {target: {kind: MachineSet}, path: scale.json}
- {target: {kind: MachineSet}, path: missing.json}
";
    assert!(stale_lines(CLUSTER_API, SET, sound).is_empty());
    let settings = "namespace: openshift-machine-api\nnamePrefix: prod-\n";
    assert!(stale_lines(CLUSTER_API, "{apiVersion: v1, kind: Secret}", settings).is_empty());
}

#[test]
fn a_spec_of_another_platform_than_the_clusters_is_refused() {
    let output = run(&["convert", "-", "--to", CLUSTER_API, "--platform", "OpenStack"], SET);
    assert_eq!((output.status, output.out.as_str()), (1, SET));
    assert!(output.err.contains("is for AWS, and --infra"), "{}", output.err);
    assert_eq!(run(&["convert", "-", "--to", CLUSTER_API, "--platform", "AWS"], SET).status, 0);
}

#[test]
fn an_openstack_machine_is_told_that_a_server_is_found_by_its_name() {
    let changes = json!({
        "cloudName": "openstack",
        "cloudsSecret": {"name": "clouds"},
        "userDataSecret": {"name": "worker-user-data"},
    });
    let mut machine = openstack::openshift_machine(CLUSTER, "m", changes);
    let has_note = |to, input: &str| {
        let output = run(&["convert", "-", "--strict", "--cluster-id", CLUSTER, "--to", to], input);
        assert_eq!(output.status, 0, "{}", output.err);
        output.err.contains("by its Machine's name")
    };
    assert!(has_note(CLUSTER_API, &machine.to_string()));
    assert!(has_note(MACHINE_API, &convert(CLUSTER_API, &machine.to_string())));
    assert!(!has_note(CLUSTER_API, &fixtures::machine_set(&machine).to_string()));
    assert!(!has_note(CLUSTER_API, &fixtures::machine(json!({})).to_string()));
    machine["spec"]["authoritativeAPI"] = "ClusterAPI".into();
    assert!(!has_note(CLUSTER_API, &machine.to_string()));
}

#[test]
fn a_misspelt_value_or_key_gets_the_suggestion_of_validation() {
    let with = |line: &str| format!("{SET}          {line}\n");
    let pair = convert(CLUSTER_API, &with("networkInterfaceType: EFA"));
    for (to, input, suggestion) in [
        (CLUSTER_API, with("networkInterfaceType: efa"), "EFA"),
        (CLUSTER_API, with("metadataServiceOptions: {authentication: required}"), "Required"),
        (CLUSTER_API, with("keyNaem: ops"), "keyName"),
        (MACHINE_API, pair.replace(": efa", ": EFA"), "efa"),
    ] {
        let output = run(&["convert", "-", "--to", to], &input);
        for part in ["warning[dropped]", &format!("did you mean `{suggestion}`?")] {
            assert!(output.err.contains(part), "{}", output.err);
        }
    }
}

#[test]
fn a_typed_list_becomes_a_plain_one_whose_items_state_their_types() {
    let mut set = objects(SET).remove(0);
    set.as_object_mut().unwrap().retain(|key, _| key != "apiVersion" && key != "kind");
    let stays = json!({"metadata": {"name": "elsewhere"}});
    let list = json!({"apiVersion": MACHINE_API, "kind": "MachineSetList", "items": [set, stays]});
    for text in [machine_api::manifest::to_yaml(&list).unwrap(), format!("{list:#}\n")] {
        let files = folder(&[("a.yaml", &text)]);
        let output = convert_in(&files, &["--in-place", "--to", CLUSTER_API, "."]);
        assert_eq!(output.status, 0, "{}", output.err);
        let new = contents(&files).remove(0);
        let bare = new.replace('"', "");
        assert!(bare.contains("apiVersion: v1") && bare.contains("kind: List"), "{new}");
        assert_eq!(serde_json::from_str::<Value>(&new).is_ok(), text.starts_with('{'));
        let versions: Vec<_> = objects(&new).iter().map(|it| it["apiVersion"].clone()).collect();
        assert_eq!(versions, [CLUSTER_API, HUB, MACHINE_API]);
    }
}

#[test]
fn asking_for_the_infrastructure_half_names_the_right_version() {
    let output = run(&["convert", "-", "--to", HUB], SET);
    assert!(output.err.contains(&format!("pass --to {CLUSTER_API}")), "{}", output.err);
}

#[test]
fn a_comment_follows_a_value_that_is_spelt_differently_there() {
    let fields = "          # For MPI.
          networkInterfaceType: ENA
          metadataServiceOptions:
            authentication: Required # Audited.
";
    let pair = convert(CLUSTER_API, &format!("{SET}{fields}"));
    for part in ["# For MPI.\n      networkInterfaceType: interface", "required # Audited."] {
        assert!(pair.contains(part), "{pair}");
    }
    let back = convert(MACHINE_API, &pair);
    let start = format!("value:\n          apiVersion: {MACHINE_API}\n          kind: AWS");
    assert!(back.contains(fields) && back.contains(&start), "{back}");

    let commented = SET.replace(":\n", ": # Why.\n");
    let back = convert(MACHINE_API, &convert(CLUSTER_API, &commented));
    assert_eq!(back.matches("Why.").count(), commented.matches("Why.").count());
    assert!(back.lines().all(|line| line.matches('#').count() < 2), "{back}");
}

#[test]
fn strict_passes_an_openstack_template_beside_what_is_not_meant_to_move() {
    let spec = json!({"flavor": "large", "image": {"filter": {"name": "node"}}});
    let template = json!({
        "apiVersion": "infrastructure.cluster.x-k8s.io/v1beta1",
        "kind": "OpenStackMachineTemplate",
        "metadata": {"name": "workers"},
        "spec": {"template": {"spec": spec}},
    });
    let reference = json!({"kind": "DockerMachine", "name": "a"});
    let docker = json!({
        "apiVersion": CLUSTER_API,
        "kind": "Machine",
        "metadata": {"name": "a"},
        "spec": {"infrastructureRef": reference},
    });
    let misspelt = json!({"apiVersion": HUB, "kind": "AwsMachineTemplate"});
    let input = format!("{template}\n{docker}\n{misspelt}\n");
    let output = run(&["convert", "-", "--strict", "--to", MACHINE_API], &input);
    assert_eq!((output.status, objects(&output.out).len()), (0, 3), "{}", output.err);
    assert!(output.err.contains("add matchLabels"), "{}", output.err);
}

#[test]
fn validate_takes_a_partial_object_for_a_patch_if_its_file_is_named_as_one() {
    let patch = |spec: Value| {
        json!({
            "apiVersion": HUB,
            "kind": "AWSMachineTemplate",
            "metadata": {"name": "workers"},
            "spec": {"template": {"spec": spec}},
        })
    };
    let (sound, wrong) = (patch(json!({"sshKeyName": "ops"})), patch(json!({"tenancy": "mine"})));
    for (name, patch, status) in [
        ("key-patch.yaml", &sound, 0),
        ("ci-kustomization.yaml", &sound, 0),
        ("dispatcher.yaml", &sound, 1),
        ("key-patch.yaml", &wrong, 1),
    ] {
        let files = folder(&[(name, &patch.to_string())]);
        let output = run(&["validate", files.path().to_str().unwrap()], "");
        assert_eq!(output.status, status, "{name}: {}{}", output.out, output.err);
    }
}
