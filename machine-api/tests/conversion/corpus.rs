//! Compares conversion with upstream's CRDs, its published manifests, and the recorded runs of its
//! converters.
//!
//! Each test takes every entry but those on a list of exceptions, so that a new entry cannot be
//! skipped unnoticed.

use std::collections::BTreeSet;
use std::fs;

use machine_api::prelude::*;
use machine_api_types::internal::wire::{Field, Shape};
use serde_json::{Value, json};
use testkit::shared;

use crate::generate::KINDS;
use crate::{ALPHA6, ALPHA7, BETA1, HUB, VERSIONS, object, spec_of, to};

/// Names the entries that a test leaves out, and says why.
struct Exception {
    /// The start of the entries' names.
    prefix: &'static str,
    reason: &'static str,
}

const ONE_VERSION: &str = "only OpenStack's machines have other versions to convert to";
const UNSUPPORTED_KIND: &str = "Cluster API's kinds for AWS are not supported";

/// The manifests that are not converted, by their paths in `corpus/manifests`.
const MANIFEST_EXCEPTIONS: &[Exception] = &[
    Exception { prefix: "aws/", reason: ONE_VERSION },
    Exception { prefix: "capa/", reason: UNSUPPORTED_KIND },
    Exception { prefix: "ibmcloud/", reason: ONE_VERSION },
    Exception { prefix: "infrastructure/", reason: ONE_VERSION },
    Exception { prefix: "nonconforming/aws-", reason: ONE_VERSION },
    Exception { prefix: "nonconforming/capa-", reason: UNSUPPORTED_KIND },
    Exception { prefix: "nonconforming/ibmcloud-", reason: ONE_VERSION },
    Exception { prefix: "nonconforming/infrastructure-", reason: ONE_VERSION },
];

/// The runs of OpenShift's converter that are not replayed, by their platforms.
const RUN_EXCEPTIONS: &[Exception] =
    &[Exception { prefix: "AWS", reason: "AWS converts only to a pair, as `migration` tests" }];

/// Our kinds that are not compared with a CRD of Cluster API's.
const KIND_EXCEPTIONS: &[Exception] = &[
    Exception { prefix: "Machine", reason: "Machine and MachineSet are OpenShift's kinds" },
    Exception { prefix: "OpenStackServerGroup", reason: "upstream has no such kind" },
];

/// Returns the entries that no exception names.
///
/// Fails if an exception names no entry, or if no entry is left.
fn all_except<T>(
    mut entries: Vec<T>,
    exceptions: &[Exception],
    name_of: impl Fn(&T) -> &str,
) -> Vec<T> {
    for Exception { prefix, reason } in exceptions {
        let count = entries.len();
        entries.retain(|entry| !name_of(entry).starts_with(prefix));
        assert!(entries.len() < count, "the exception `{prefix}` ({reason}) names no entry");
    }
    assert!(!entries.is_empty());
    entries
}

/// Returns the path of each manifest in `corpus/manifests`, as `folder/file`.
fn manifest_names() -> Vec<String> {
    let mut names = Vec::new();
    for folder in fs::read_dir(shared("corpus/manifests")).unwrap() {
        let folder = folder.unwrap();
        for file in fs::read_dir(folder.path()).unwrap() {
            let file_name = file.unwrap().file_name();
            names.push(format!("{}/{}", folder.file_name().display(), file_name.display()));
        }
    }
    names
}

pub(crate) fn json_lines(path: &str) -> Vec<Value> {
    let text = fs::read_to_string(shared(path)).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Returns a spec without the values that mean the same as unset.
fn without_unset(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_unset).collect(),
        Value::Object(fields) => {
            let repeats_name = |filter: &Value| {
                fields.get("name").is_some_and(|name| *filter == json!({"name": name}))
            };
            let is_unset = |key: &str, value: &Value| match key {
                "ovsHWOffload" | "trustedVF" => *value == false,
                // In v1alpha6 upstream repeats a group's name in its filter.
                "filter" if repeats_name(value) => true,
                _ => [json!(null), json!(""), json!({}), json!([])].contains(value),
            };
            let fields = fields.iter().map(|(key, value)| (key, without_unset(value)));
            fields.filter(|(key, value)| !is_unset(key, value)).collect()
        }
        other => other.clone(),
    }
}

/// Returns the names of the runs in the table under this heading of the manual.
fn runs_in_manual(heading: &str) -> BTreeSet<String> {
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
    for name in all_except(manifest_names(), MANIFEST_EXCEPTIONS, |name| name) {
        let file = fs::File::open(shared("corpus/manifests").join(&name)).unwrap();
        let document = manifest::Reader::new(file).next().unwrap().unwrap();
        if name.starts_with("capo/v1alpha5-") {
            // This version is not supported, and the error lists those that are.
            let error = document.object().unwrap_err().to_string();
            assert!(VERSIONS[..4].iter().all(|version| error.contains(version)), "{error}");
            continue;
        }
        let source = document.to_json();
        let own_version = source["apiVersion"].as_str().unwrap();
        for version in VERSIONS {
            let written = manifest::to_yaml(&to(&source, version)).unwrap();
            let back = to(&manifest::from_str(&written).unwrap(), own_version);
            assert_eq!(back, source, "{name} {version}");
        }
        if !name.starts_with("nonconforming/") {
            for version in [own_version, BETA1, HUB] {
                let result = validate(object(&to(&source, version)), &Context::default());
                assert!(result.is_ok(), "{name} {version}: {}", result.unwrap_err());
            }
        }
        checked += 1;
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
        if without_unset(&ours["spec"]) != without_unset(&run["spec"]) {
            println!("{name}\n  ours {}\n  Go's {}", ours["spec"], run["spec"]);
            let (_, case) = name.split_once("-to-").unwrap().1.split_once('-').unwrap();
            differing.insert(case.to_owned());
        }
    }
    assert_eq!(differing, runs_in_manual("Cluster API's converter"));
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_runs_from_openshift_differ_only_as_the_manual_says() {
    let mut differing = BTreeSet::new();
    let runs = json_lines("corpus/conversion/mapi-to-capi.jsonl");
    for mut run in all_except(runs, RUN_EXCEPTIONS, |run| run["platform"].as_str().unwrap()) {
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
            || without_unset(spec_of(&mut ours)) != without_unset(spec_of(&mut run["infra"]))
        {
            println!("{name}\n  ours {}\n  Go's {}", ours["spec"], run["infra"]["spec"]);
            differing.insert(name.trim_start_matches("openstack-").to_owned());
        }
    }
    assert_eq!(differing, runs_in_manual("OpenShift's converter"));
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_crds_have_just_our_fields_and_types() {
    for (version, kind, fields) in all_except(KINDS.to_vec(), KIND_EXCEPTIONS, |(_, kind, _)| kind)
    {
        let folder = if [ALPHA6, ALPHA7].contains(&version) { "capo-v0.10.8" } else { "capo" };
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
    // Upstream has no OpenStackServerGroup, and so no field that refers to one.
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
