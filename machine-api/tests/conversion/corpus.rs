//! Agreement with upstream's CRDs, its published manifests, and the recorded runs of its converters.

use std::collections::BTreeSet;
use std::fs;

use machine_api::prelude::*;
use machine_api_types::internal::wire::{Field, Shape};
use serde_json::{Value, json};
use testkit::shared;

use crate::generate::KINDS;
use crate::{ALPHA6, BETA1, HUB, OPENSHIFT, VERSIONS, object, spec_of, to};

fn json_lines(path: &str) -> Vec<Value> {
    let text = fs::read_to_string(shared(path)).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A spec without what means the same as unset.
fn essence(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(essence).collect(),
        Value::Object(fields) => {
            let is_unset = |key: &str, value: &Value| match key {
                "ovsHWOffload" | "trustedVF" => *value == false,
                // In v1alpha6 upstream repeats a group's name in its filter.
                "filter"
                    if fields.get("name").is_some_and(|name| *value == json!({"name": name})) =>
                {
                    true
                }
                _ => [json!(null), json!(""), json!({}), json!([])].contains(value),
            };
            let fields = fields.iter().map(|(key, value)| (key, essence(value)));
            fields.filter(|(key, value)| !is_unset(key, value)).collect()
        }
        other => other.clone(),
    }
}

/// The cases in the table under this heading of the manual.
fn listed(heading: &str) -> BTreeSet<String> {
    let manual = include_str!("../../../docs/conversion.md");
    let section = manual.split("### ").find(|section| section.starts_with(heading)).unwrap();
    let rows = section.split("\n## ").next().unwrap().lines().filter(|line| line.starts_with("| "));
    let last_cells = rows.filter_map(|row| row.trim_end_matches(" |").rsplit_once("| `"));
    last_cells
        .flat_map(|(_, cell)| cell.split(", "))
        .map(|name| name.trim_matches('`').to_owned())
        .collect()
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_manifests_come_back_from_every_version_and_are_valid_in_the_hub() {
    let mut checked = 0;
    for folder in ["capo", "openstack", "nonconforming"] {
        for entry in fs::read_dir(shared("corpus/manifests").join(folder)).unwrap() {
            let path = entry.unwrap().path();
            let name = path.file_name().unwrap().to_str().unwrap();
            if folder == "nonconforming"
                && !name.starts_with("capo")
                && !name.starts_with("openstack")
            {
                continue;
            }
            let document =
                manifest::Reader::new(fs::File::open(&path).unwrap()).next().unwrap().unwrap();
            let source = document.to_json();
            let own = source["apiVersion"].as_str().unwrap();
            if !VERSIONS.contains(&own) {
                let error = document.object().unwrap_err().to_string();
                assert!(VERSIONS[..4].iter().all(|version| error.contains(version)), "{error}");
                continue;
            }
            for version in VERSIONS {
                let written = manifest::to_yaml(&to(&source, version)).unwrap();
                assert_eq!(
                    to(&manifest::from_str(&written).unwrap(), own),
                    source,
                    "{name} {version}"
                );
            }
            for version in [own, BETA1, HUB].iter().filter(|_| folder != "nonconforming") {
                let result = validate(object(&to(&source, version)), &Context::default());
                assert!(result.is_ok(), "{name} {version}: {}", result.unwrap_err());
            }
            checked += 1;
        }
    }
    assert!(checked >= 80);
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_runs_between_versions_differ_only_as_the_manual_says() {
    let mut differing = BTreeSet::new();
    for run in json_lines("corpus/conversion/capo.jsonl") {
        let ours = to(&run["input"], run["to"].as_str().unwrap());
        let name = run["name"].as_str().unwrap();
        assert_eq!(ours["status"]["instanceID"], run["instanceIDInStatus"], "{name}");
        if essence(&ours["spec"]) != essence(&run["spec"]) {
            println!("{name}\n  ours {}\n  Go's {}", ours["spec"], run["spec"]);
            let (_, case) = name.split_once("-to-").unwrap().1.split_once('-').unwrap();
            differing.insert(case.to_owned());
        }
    }
    assert_eq!(differing, listed("Cluster API's converter"));
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_runs_from_openshift_differ_only_as_the_manual_says() {
    let mut differing = BTreeSet::new();
    for mut run in json_lines("corpus/conversion/mapi-to-capi.jsonl") {
        if run["platform"] != "OpenStack" {
            continue;
        }
        let (mut ours, warnings) = crate::converted(&run["input"], BETA1);
        let name = run["name"].as_str().unwrap().to_owned();
        let warned = |field: &Value| {
            warnings.iter().any(|warning| {
                warning.field().to_string().eq_ignore_ascii_case(field.as_str().unwrap())
            })
        };
        let warns_alike = run["warningFields"].as_array().unwrap().iter().all(warned);
        if run["ok"] == false
            || !warns_alike
            || essence(spec_of(&mut ours)) != essence(spec_of(&mut run["infra"]))
        {
            println!("{name}\n  ours {}\n  Go's {}", ours["spec"], run["infra"]["spec"]);
            differing.insert(name.trim_start_matches("openstack-").to_owned());
        }
    }
    assert_eq!(differing, listed("OpenShift's converter"));
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_crds_have_just_our_fields_and_types() {
    for (version, kind, fields) in
        KINDS.iter().filter(|(version, kind, _)| *version != OPENSHIFT && !kind.ends_with("Group"))
    {
        let folder =
            if [ALPHA6, crate::ALPHA7].contains(version) { "capo-v0.10.8" } else { "capo" };
        let path = shared(&format!("corpus/crds/{folder}/{}s.yaml", kind.to_lowercase()));
        let crd: Value = manifest::from_slice(&fs::read(path).unwrap()).unwrap();
        let mut served = crd["spec"]["versions"].as_array().unwrap().iter();
        let served = served.find(|one| version.ends_with(one["name"].as_str().unwrap())).unwrap();
        assert_same_fields(
            fields,
            &served["schema"]["openAPIV3Schema"],
            &format!("{version} {kind}"),
        );
    }
}

fn assert_same_fields(fields: &[Field], schema: &Value, at: &str) {
    let is_root = fields.iter().any(|field| matches!(field.shape, Shape::Foreign(_)));
    let theirs = schema["properties"].as_object().unwrap().keys().map(String::as_str);
    let theirs = theirs.filter(|name| !is_root || !["apiVersion", "kind"].contains(name));
    let fields: Vec<_> = fields.iter().filter(|field| field.name != "serverGroupRef").collect();
    assert_eq!(
        fields.iter().map(|field| field.name).collect::<BTreeSet<_>>(),
        theirs.collect(),
        "{at}"
    );
    for field in fields {
        let (at, own) = (format!("{at}.{}", field.name), &schema["properties"][field.name]);
        let is_required =
            schema["required"].as_array().is_some_and(|all| all.contains(&field.name.into()));
        assert!(field.required || !is_required || own.get("default").is_some(), "{at}");
        assert_same_type(&field.shape, own, &at);
    }
}

fn assert_same_type(shape: &Shape, schema: &Value, at: &str) {
    match (shape, schema["type"].as_str()) {
        (Shape::Struct(fields), Some("object")) => assert_same_fields(fields, schema, at),
        (Shape::List(item), Some("array")) => assert_same_type(item, &schema["items"], at),
        (Shape::Map(item) | Shape::FreeFields(item), Some("object")) => {
            assert_same_type(item, &schema["additionalProperties"], at)
        }
        (Shape::Enum { values, .. }, Some("string")) => {
            assert!(schema.get("enum").is_none_or(|theirs| *theirs == json!(values)), "{at}")
        }
        (Shape::Text | Shape::Time, Some("string")) => assert_eq!(schema.get("enum"), None, "{at}"),
        (Shape::Integer(_), Some("integer"))
        | (Shape::Boolean, Some("boolean"))
        | (Shape::Foreign(_), Some("object"))
        | (Shape::IntegerOrText, None) => {}
        other => panic!("{at}: {other:?}"),
    }
}
