//! Compares our schemas of Cluster API's kinds with upstream's own CRDs, field by field.

use std::collections::BTreeSet;

use machine_api_kube::{UnknownFields, json_schemas};
use machine_api_types::FeatureSet;
use serde_json::Value;

const BOUNDS: [&str; 6] = ["minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"];

/// Adds to `found` each way in which two schemas of the field at `path` differ.
fn compare(ours: &Value, theirs: &Value, path: &str, found: &mut BTreeSet<String>) {
    let names = |schema: &Value| -> BTreeSet<String> {
        schema["properties"].as_object().into_iter().flatten().map(|it| it.0.clone()).collect()
    };
    for name in names(ours).symmetric_difference(&names(theirs)) {
        found.insert(format!("{path}.{name}: in only one"));
    }
    if theirs["type"].is_string() && !has_type(ours, &theirs["type"]) {
        found.insert(format!("{path}: type"));
    }
    // A fault in a status is only a warning, and its structs are shared with other kinds.
    if !path.starts_with(".status") {
        for keyword in ["required", "enum"] {
            let mut listed = strings(&ours[keyword]);
            // A CRD need not demand these two.
            listed.retain(|name| !path.is_empty() || !["apiVersion", "kind"].contains(name));
            if listed != strings(keyword_of(theirs, keyword)) {
                found.insert(format!("{path}: {keyword}"));
            }
        }
        for keyword in BOUNDS.into_iter().chain(["default"]) {
            let stated = &theirs[keyword];
            if !stated.is_null() && *stated != 0 && ours[keyword] != *stated {
                found.insert(format!("{path}: {keyword}"));
            }
        }
    }
    for name in names(ours).intersection(&names(theirs)) {
        let path = format!("{path}.{name}");
        if ![".apiVersion", ".kind", ".metadata"].contains(&path.as_str()) {
            compare(&ours["properties"][name], &theirs["properties"][name], &path, found);
        }
    }
    for keyword in ["items", "additionalProperties"] {
        if theirs[keyword].is_object() {
            compare(&ours[keyword], &theirs[keyword], path, found);
        }
    }
}

/// Our schemas list `null` beside the type of a field that may be unset.
fn has_type(schema: &Value, type_: &Value) -> bool {
    schema["type"] == *type_ || schema["type"].as_array().is_some_and(|all| all.contains(type_))
}

/// Upstream puts a keyword under `allOf` if both a field and its type state it.
fn keyword_of<'a>(schema: &'a Value, keyword: &str) -> &'a Value {
    schema.get(keyword).unwrap_or(&schema["allOf"][0][keyword])
}

fn strings(list: &Value) -> BTreeSet<&str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_crds_of_cluster_api_have_the_fields_that_we_have() {
    let schemas = json_schemas(&FeatureSet::Default.into(), UnknownFields::Refuse);
    let mut found = BTreeSet::new();
    for file in testkit::kube::CLUSTER_API_CRDS {
        let text = std::fs::read(testkit::shared("corpus").join(file)).unwrap();
        let crd: Value = machine_api_manifest::from_slice(&text).unwrap();
        let versions = crd["spec"]["versions"].as_array().unwrap();
        let theirs = versions.iter().find(|version| version["name"] == "v1beta2").unwrap();
        let api_version = format!("{}/v1beta2", crd["spec"]["group"].as_str().unwrap());
        let is_it = |it: &&machine_api_kube::JsonSchema| {
            it.api_version == api_version && crd["spec"]["names"]["kind"] == it.kind
        };
        let ours = schemas.iter().find(is_it).unwrap();
        compare(&ours.schema, &theirs["schema"]["openAPIV3Schema"], "", &mut found);
    }
    let expected = [
        // The pattern implies the length.
        ".spec.hostID: maxLength",
        // The webhook refuses any other operator.
        ".spec.selector.matchExpressions.operator: enum",
        ".spec.template.spec.hostID: maxLength",
        // The webhook fills in a MachineSet's selector.
        ".spec: required",
    ];
    assert_eq!(Vec::from_iter(found), expected);
}
