//! The CRDs, against the files in `crds/` and against upstream's.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use machine_api_kube::{Kind, WebhookAddress, crd};
use machine_api_types::FeatureSet;
use serde_json::{Value, json};

fn ours(kind: Kind, set: FeatureSet) -> Value {
    json!(crd(kind, &set.into(), &WebhookAddress::default()))
}

/// `UPDATE_CRDS=1` writes the files instead.
#[test]
fn the_checked_in_crds_are_not_stale() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crds");
    let mut expected = BTreeMap::new();
    for (&kind, &set) in
        Kind::ALL.iter().flat_map(|kind| FeatureSet::ALL.iter().map(move |set| (kind, set)))
    {
        if set == FeatureSet::Default || ours(kind, set) != ours(kind, FeatureSet::Default) {
            let path = root.join(set.as_str()).join(format!("{}.yaml", kind.crd_name()));
            expected.insert(path, machine_api_manifest::to_yaml(&ours(kind, set)).unwrap());
        }
    }
    for (path, text) in expected.iter().filter(|_| std::env::var_os("UPDATE_CRDS").is_some()) {
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
    let files = walkdir::WalkDir::new(&root)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let found: BTreeMap<_, _> = files
        .map(|file| (file.path().to_owned(), fs::read_to_string(file.path()).unwrap()))
        .collect();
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

/// Each field's schema, by its path.
fn flatten<'a>(schema: &'a Value, at: String, all: &mut BTreeMap<String, &'a Value>) {
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        flatten(field, format!("{at}.{name}"), all);
    }
    for inner in [&schema["items"], &schema["additionalProperties"]]
        .into_iter()
        .filter(|inner| inner.is_object())
    {
        flatten(inner, format!("{at}[]"), all);
    }
    all.insert(at, schema);
}

fn fields(version: &Value) -> BTreeMap<String, &Value> {
    let mut all = BTreeMap::new();
    flatten(&version["schema"]["openAPIV3Schema"], String::new(), &mut all);
    all
}

#[test]
fn every_field_has_a_description_and_one_version_is_stored() {
    for &kind in Kind::ALL {
        let crd = ours(kind, FeatureSet::CustomNoUpgrade);
        let versions = crd["spec"]["versions"].as_array().unwrap();
        assert_eq!(
            versions.iter().filter(|version| version["storage"] == true).count(),
            1,
            "{kind}"
        );
        for (path, schema) in versions.iter().flat_map(fields) {
            let is_described = schema["description"].as_str().is_some_and(|text| !text.is_empty());
            assert!(is_described || path.ends_with("[]") || path == ".metadata", "{kind}{path}");
        }
    }
}

/// The fields that only we have. `docs/kubernetes.md` names each.
const EXTENSIONS: [&str; 1] = ["serverGroupRef"];

const COMPARED: [&str; 6] = [
    "type",
    "default",
    "nullable",
    "x-kubernetes-list-map-keys",
    "x-kubernetes-map-type",
    "x-kubernetes-int-or-string",
];

fn differences(ours: &Value, theirs: &Value) -> Vec<String> {
    let (own, upstream) = (fields(ours), fields(theirs));
    let mut all = Vec::new();
    for (path, wanted) in &upstream {
        let passes_through = |(parent, schema): (&String, &&Value)| {
            path.starts_with(&format!("{parent}."))
                && schema["x-kubernetes-preserve-unknown-fields"] == true
                && !own.keys().any(|typed| {
                    typed.len() > parent.len() && path.starts_with(&format!("{typed}."))
                })
        };
        let Some(found) = own.get(path) else {
            all.extend((!own.iter().any(passes_through)).then(|| format!("{path} is missing")));
            continue;
        };
        let is_set = |schema: &Value| schema["x-kubernetes-list-type"] == "set";
        let lacks_value =
            |value: &Value| found["enum"].as_array().is_some_and(|ours| !ours.contains(value));
        all.extend(
            COMPARED
                .iter()
                .filter(|key| found[key] != wanted[key])
                .map(|key| format!("{path}: {key}")),
        );
        all.extend((is_set(found) != is_set(wanted)).then(|| format!("{path}: set")));
        all.extend(
            wanted["enum"]
                .as_array()
                .into_iter()
                .flatten()
                .filter(|value| lacks_value(value))
                .map(|value| format!("{path}: {value}")),
        );
    }
    let extra = own.keys().filter(|path| {
        !upstream.contains_key(*path) && !EXTENSIONS.iter().any(|name| path.contains(name))
    });
    all.extend(extra.map(|path| format!("{path} is not upstream's")));
    all.extend((ours["subresources"] != theirs["subresources"]).then(|| "subresources".into()));
    all
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_crds_have_our_fields_types_defaults_and_list_keys() {
    let mut compared = 0;
    for folder in [
        "machine",
        "machineset",
        "infrastructure",
        "pacemakercluster-v1",
        "pacemakercluster-v1alpha1",
        "capo",
        "capo-v0.9.2",
    ] {
        for file in fs::read_dir(testkit::shared("corpus/crds").join(folder)).unwrap().flatten() {
            let (name, theirs) = (
                file.file_name().into_string().unwrap(),
                crate::documents(&file.path())[0].to_json(),
            );
            // A hosted control plane has gates of its own.
            if name.contains("Hypershift") {
                continue;
            }
            let set = FeatureSet::ALL.iter().find(|set| name.contains(set.as_str())).copied();
            let ours = ours(
                Kind::named(theirs["metadata"]["name"].as_str().unwrap()).unwrap(),
                set.unwrap_or(FeatureSet::Default),
            );
            assert_eq!(
                (&ours["spec"]["scope"], &ours["spec"]["names"]),
                (&theirs["spec"]["scope"], &theirs["spec"]["names"])
            );
            for version in theirs["spec"]["versions"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|version| version["name"] != "v1alpha5")
            {
                let own = ours["spec"]["versions"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .find(|own| own["name"] == version["name"]);
                assert_eq!(
                    differences(own.unwrap(), version),
                    [""; 0],
                    "{name} {}",
                    version["name"]
                );
                compared += 1;
            }
        }
    }
    let docs = include_str!("../../../docs/kubernetes.md");
    assert!(docs.contains(&format!("{compared} of upstream's schemas")), "{compared}");
    assert!(EXTENSIONS.iter().all(|name| docs.contains(name)));
}
