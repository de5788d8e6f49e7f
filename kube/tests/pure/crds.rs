//! Compares the CRDs with the files in `crds/`, and with upstream's.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use machine_api_kube::{Kind, WebhookAddress, crd};
use machine_api_types::FeatureSet;
use serde_json::{Value, json};

pub(crate) fn ours(kind: Kind, set: FeatureSet) -> Value {
    json!(crd(kind, &set.into(), &WebhookAddress::default()))
}

/// With `UPDATE_CRDS=1`, this test writes the files first.
#[test]
fn the_checked_in_crds_are_not_stale() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crds");
    let mut expected = BTreeMap::new();
    for &kind in Kind::ALL {
        for &set in FeatureSet::ALL {
            let crd = ours(kind, set);
            if set == FeatureSet::Default || crd != ours(kind, FeatureSet::Default) {
                let path = root.join(set.as_str()).join(format!("{}.yaml", kind.crd_name()));
                expected.insert(path, machine_api_manifest::to_yaml(&crd).unwrap());
            }
        }
    }
    if std::env::var_os("UPDATE_CRDS").is_some() {
        for (path, text) in &expected {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
    }

    let mut found = BTreeMap::new();
    for entry in walkdir::WalkDir::new(&root).into_iter().flatten() {
        if entry.file_type().is_file() {
            found.insert(entry.path().to_owned(), fs::read_to_string(entry.path()).unwrap());
        }
    }
    let stale: Vec<_> = expected
        .keys()
        .chain(found.keys())
        .filter(|path| expected.get(*path) != found.get(*path))
        .collect();
    assert!(
        stale.is_empty(),
        "run this test with UPDATE_CRDS=1, and delete what is left over: {stale:#?}"
    );
}

/// Adds `schema` and the schema of each field below it to `all`, by their paths.
fn flatten<'a>(schema: &'a Value, path: String, all: &mut BTreeMap<String, &'a Value>) {
    if let Some(properties) = schema["properties"].as_object() {
        for (name, field) in properties {
            flatten(field, format!("{path}.{name}"), all);
        }
    }
    for key in ["items", "additionalProperties"] {
        if schema[key].is_object() {
            flatten(&schema[key], format!("{path}[]"), all);
        }
    }
    all.insert(path, schema);
}

pub(crate) fn fields(version: &Value) -> BTreeMap<String, &Value> {
    let mut all = BTreeMap::new();
    flatten(&version["schema"]["openAPIV3Schema"], String::new(), &mut all);
    all
}

#[test]
fn every_field_has_a_description_and_one_version_is_stored() {
    for &kind in Kind::ALL {
        let crd = ours(kind, FeatureSet::CustomNoUpgrade);
        let versions = crd["spec"]["versions"].as_array().unwrap();
        let stored = versions.iter().filter(|version| version["storage"] == true);
        assert_eq!(stored.count(), 1, "{kind}");
        for (path, schema) in versions.iter().flat_map(fields) {
            let is_described = schema["description"].as_str().is_some_and(|text| !text.is_empty());
            assert!(is_described || path.ends_with("[]") || path == ".metadata", "{kind}{path}");
        }
    }
}

/// The fields that only we have. `docs/kubernetes.md` names each.
const EXTENSIONS: [&str; 1] = ["serverGroupRef"];

/// The keywords of a schema that must equal upstream's.
const COMPARED: [&str; 6] = [
    "type",
    "default",
    "nullable",
    "x-kubernetes-list-map-keys",
    "x-kubernetes-map-type",
    "x-kubernetes-int-or-string",
];

/// Returns whether our schema keeps the field at `path` without having a type for it.
fn passes_through(own: &BTreeMap<String, &Value>, path: &str) -> bool {
    let ancestors = own.iter().filter(|(parent, _)| path.starts_with(&format!("{parent}.")));
    let nearest = ancestors.max_by_key(|(parent, _)| parent.len());
    nearest.is_some_and(|(_, schema)| schema["x-kubernetes-preserve-unknown-fields"] == true)
}

/// Returns how one version of our CRD differs from upstream's.
fn differences(ours: &Value, theirs: &Value) -> Vec<String> {
    let own = fields(ours);
    let upstream = fields(theirs);
    let is_set = |schema: &Value| schema["x-kubernetes-list-type"] == "set";

    let mut all = Vec::new();
    for (path, wanted) in &upstream {
        let Some(found) = own.get(path) else {
            if !passes_through(&own, path) {
                all.push(format!("{path} is missing"));
            }
            continue;
        };
        for key in COMPARED {
            if found[key] != wanted[key] {
                all.push(format!("{path}: {key}"));
            }
        }
        if is_set(found) != is_set(wanted) {
            all.push(format!("{path}: set"));
        }
        if let Some(our_values) = found["enum"].as_array()
            && let Some(their_values) = wanted["enum"].as_array()
        {
            for value in their_values {
                if !our_values.contains(value) {
                    all.push(format!("{path}: {value}"));
                }
            }
        }
    }
    for path in own.keys() {
        let is_extension = EXTENSIONS.iter().any(|name| path.contains(name));
        if !upstream.contains_key(path) && !is_extension {
            all.push(format!("{path} is not upstream's"));
        }
    }
    if ours["subresources"] != theirs["subresources"] {
        all.push("subresources".to_owned());
    }
    all
}

/// Compares one of upstream's CRDs with ours, and returns the number of versions compared.
pub(crate) fn assert_matches_upstream(file_name: &str, theirs: &Value) -> usize {
    let kind = Kind::named(theirs["metadata"]["name"].as_str().unwrap()).unwrap();
    let set = FeatureSet::ALL.iter().copied().find(|set| file_name.contains(set.as_str()));
    let ours = ours(kind, set.unwrap_or(FeatureSet::Default));
    assert_eq!(ours["spec"]["scope"], theirs["spec"]["scope"]);
    assert_eq!(ours["spec"]["names"], theirs["spec"]["names"]);

    let our_versions = ours["spec"]["versions"].as_array().unwrap();
    let mut compared = 0;
    for their_version in theirs["spec"]["versions"].as_array().unwrap() {
        let name = &their_version["name"];
        if name == "v1alpha5" {
            continue;
        }
        let our_version = our_versions.iter().find(|version| version["name"] == *name).unwrap();
        assert_eq!(differences(our_version, their_version), [""; 0], "{file_name} {name}");
        compared += 1;
    }
    compared
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_crds_have_our_fields_types_defaults_and_list_keys() {
    let mut total = 0;
    for folder in [
        "crds/machine",
        "crds/machineset",
        "crds/infrastructure",
        "crds/pacemakercluster-v1",
        "crds/pacemakercluster-v1alpha1",
        "crds/capo",
        "crds/capo-v0.9.2",
        "platforms/crds/controlplanemachineset",
    ] {
        let mut compared = 0;
        for file in fs::read_dir(testkit::shared("corpus").join(folder)).unwrap().flatten() {
            let name = file.file_name().into_string().unwrap();
            // A hosted control plane has gates of its own.
            if name.contains("Hypershift") {
                continue;
            }
            let theirs = crate::documents(&file.path())[0].to_json();
            compared += assert_matches_upstream(&name, &theirs);
        }
        assert!(compared > 0, "{folder}");
        total += compared;
    }
    println!("{total} of upstream's schemas were compared");

    let docs = include_str!("../../../docs/kubernetes.md");
    assert!(EXTENSIONS.iter().all(|name| docs.contains(name)));
}
