//! Tests `mapictl explain`.

use std::fs;
use std::path::Path;

use machine_api::validation::{explain_code, finding_codes};
use serde_json::{Value, json};

use crate::kube::run;

/// Returns what `explain` finds, as JSON.
fn explain(arguments: &[&str]) -> Vec<Value> {
    let output = run(&[&["explain", "-o", "json"], arguments].concat());
    assert_eq!(output.status, 0, "{arguments:?}: {}", output.err);
    output.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_code_is_explained_in_the_librarys_words() {
    let description = explain_code("network-overlap").unwrap();
    let expected = json!({"code": "network-overlap", "description": description});
    assert_eq!(explain(&["network-overlap"]), [expected]);

    let text = run(&["explain", "network-overlap"]).out;
    let words: Vec<_> = text.split_whitespace().collect();
    assert_eq!(words.join(" "), format!("network-overlap {description}"));
    assert!(text.lines().all(|line| line.len() <= 100), "{text}");
}

#[test]
fn the_list_has_each_code_of_validating_reading_and_converting_once() {
    let mut expected: Vec<_> = finding_codes().map(str::to_owned).collect();
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    for file in ["manifest/src/error.rs", "machine-api-types/src/conversion/warning.rs"] {
        let source = fs::read_to_string(workspace.join(file)).unwrap();
        let (_, from_function) = source.split_once("pub fn code(").unwrap();
        let (function, _) = from_function.split_once("\n    }\n").unwrap();
        expected.extend(function.split('"').skip(1).step_by(2).map(str::to_owned));
    }
    let listed = explain(&[]);
    for code in expected {
        assert_eq!(listed.iter().filter(|entry| entry["code"] == code).count(), 1, "{code}");
    }
}

#[test]
fn a_field_shows_its_type_its_doc_and_what_is_inside() {
    let expected = "\
Kind:       InstallConfig
Version:    v1
Field:      networking.machineNetwork <[]object>

  The ranges that the nodes' addresses are in; `10.0.0.0/16` when unset, except on Power VS.

Fields:
  cidr <string>
      The range, such as `192.0.2.0/24`.
";
    for path in ["install-config.networking.machinenetwork", "networking.machineNetwork[0]"] {
        assert_eq!(run(&["explain", path]).out, expected);
    }
}

#[test]
fn a_path_can_be_copied_from_a_finding() {
    let [field] = &explain(&["spec.template.spec.providerSpec.value.networkInterfaceType"])[..]
    else {
        panic!("expected one field");
    };
    assert_eq!(field["kind"], "MachineSet");
    assert_eq!(field["providerSpec"], "AWSMachineProviderConfig");
    assert_eq!(field["constraints"], json!({"enum": ["ENA", "EFA"]}));

    let labels = explain(&["machines.metadata.labels[example.com/a.b]"]);
    assert_eq!(labels[0]["type"], "map[string]string");
    assert!(explain(&["machine.spec.providerSpec.value.userDataSecret.name"]).len() > 3);
    assert_eq!(explain(&["AWSMachineProviderConfig.ami.id"])[0]["path"], "ami.id");
    assert_eq!(explain(&["baseDomain"])[0]["required"], true);
}

#[test]
fn the_version_is_the_newest_that_has_the_field_unless_one_is_named() {
    let version = |arguments: &[&str]| {
        let fields = explain(arguments);
        assert_eq!(fields.len(), 1);
        fields[0]["apiVersion"].as_str().unwrap().replace("infrastructure.cluster.x-k8s.io/", "")
    };
    assert_eq!(version(&["osm.spec.ports"]), "v1beta2");
    assert_eq!(version(&["osm.spec.networks"]), "v1alpha6");
    assert_eq!(version(&["osm.spec.ports", "--api-version", "v1alpha7"]), "v1alpha7");
}

#[test]
fn a_gated_field_is_explained_and_marked() {
    let path = "machine.spec.authoritativeAPI";
    assert_eq!(explain(&[path])[0]["featureGateOff"], true);
    let with_gate = explain(&[path, "--feature-set", "TechPreviewNoUpgrade"]);
    assert_eq!(with_gate[0]["featureGateOff"], false);
}

#[test]
fn anything_else_is_wrong_usage_with_advice() {
    let cases: [(&[&str], &str); 7] = [
        (&["netwrk-overlap"], "did you mean `network-overlap`?"),
        (&["machinset.spec"], "did you mean `MachineSet`?"),
        (&["machineset.spec.replica"], "did you mean `replicas` for `replica`?"),
        (&["machineset.spec.replicas.count"], "end the path before `count`"),
        (&[""], "`mapictl explain` lists the codes"),
        (&["]\u{1b}[2J["], "`mapictl explain` lists the codes"),
        (&["machine", "--api-version", "v9"], "no kind has the version `v9`"),
    ];
    for (arguments, advice) in cases {
        let output = run(&[&["explain"], arguments].concat());
        assert_eq!((output.status, output.out.as_str()), (2, ""), "{arguments:?}");
        assert!(output.err.contains(advice) && !output.err.contains('\u{1b}'), "{}", output.err);
    }
}

#[test]
fn the_path_of_a_finding_inside_another_object_is_explained() {
    let expected = explain(&["spec.deletePolicy"]);
    for outer in [
        "objects[0]",
        "patches[2].patch",
        "patchesStrategicMerge[0]",
        "spec.object-templates-raw[1].objectDefinition",
        "spec.policy-templates[0].objectDefinition.spec.object-templates[0].objectDefinition",
    ] {
        assert_eq!(explain(&[&format!("{outer}.spec.deletePolicy")]), expected, "{outer}");
    }
}
