//! Replays the recorded runs of OpenShift's converter, and compares both objects of each.

use std::collections::{BTreeMap, BTreeSet};

use machine_api::conversion::Warning;
use machine_api::prelude::*;
use machine_api::types::config::v1::Infrastructure;
use serde_json::{Value, json};

use super::{Halves, bare, join_in, machine_spec, split_in};
use crate::corpus::json_lines;

pub(super) struct Run {
    recorded: Value,
    context: Context,
    pub(super) ours: Halves,
    warnings: Vec<Warning>,
}

impl Run {
    fn name(&self) -> &str {
        self.recorded["name"].as_str().unwrap()
    }

    /// Returns the fields in the recorded list `key` that none of our warnings is on or in.
    fn unreported(&self, key: &str) -> Vec<&str> {
        let fields = self.recorded[key].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
        let is_reported = |field: &str| {
            // Upstream misspells a key's case, and leaves a level out of a volume's path.
            let field =
                format!("{field}.").replace("].volume.", "].storage.volume.").to_lowercase();
            let mut ours = self.warnings.iter().map(|it| format!("{}.", it.field()).to_lowercase());
            ours.any(|ours| ours.starts_with(&field))
        };
        fields.filter(|field| !is_reported(field)).collect()
    }
}

pub(super) fn runs() -> Vec<Run> {
    let mut runs = Vec::new();
    for recorded in json_lines("corpus/conversion/mapi-to-capi.jsonl") {
        let cluster: Infrastructure =
            serde_json::from_value(recorded["infrastructure"].clone()).unwrap();
        let context = Context::from(&cluster);
        let (ours, warnings) = split_in(&recorded["input"], &context);
        runs.push(Run { recorded, context, ours, warnings });
    }
    assert!(runs.len() >= 86);
    runs
}

/// Adds the path of each value in `value`, with the value. What Go takes for unset is left out.
fn add_values(value: &Value, path: &str, values: &mut BTreeMap<String, Value>) {
    let is_flag = path.ends_with(".ovsHWOffload") || path.ends_with(".trustedVF");
    let is_label = path.contains("abels.");
    // These ask for something by being there.
    if path.ends_with(".spotMarketOptions") || path.ends_with(".dynamicHostAllocation") {
        values.insert(path.to_owned(), json!({}));
    }
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, it)| add_values(it, &format!("{path}.{key}"), values));
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                add_values(item, &format!("{path}[{index}]"), values);
            }
        }
        Value::Null => {}
        _ if (value == "" && !is_label) || (value == false && is_flag) => {}
        _ => _ = values.insert(path.to_owned(), value.clone()),
    }
}

/// Returns the paths at which our pair and upstream's differ, apart from the differences that the
/// manual lists for every run.
fn differences(run: &Run) -> Vec<String> {
    let mut theirs = [run.recorded["capi"].clone(), run.recorded["infra"].clone()];
    let mut ours = run.ours.each_ref().map(bare);
    // The recording has no type on the first object.
    theirs[0]["apiVersion"] = "cluster.x-k8s.io/v1beta2".into();
    theirs[0]["kind"] = run.recorded["input"]["kind"].clone();
    theirs[0]["metadata"].as_object_mut().unwrap().remove("finalizers");
    theirs[0]["metadata"]["namespace"] = theirs[1]["metadata"]["namespace"].clone();
    for [owner, half] in [&mut ours, &mut theirs] {
        let reference = &mut machine_spec(owner)["infrastructureRef"]["name"];
        assert_eq!(*reference, half["metadata"]["name"], "{}", run.name());
        if half["kind"].as_str().unwrap().ends_with("Template") {
            let name = reference.as_str().unwrap();
            *reference = name[..name.len() - 8].into();
            half["metadata"]["name"] = reference.clone();
        }
    }

    let [ours, theirs] = [ours, theirs].map(|[owner, half]| {
        let mut values = BTreeMap::new();
        add_values(&owner, "owner", &mut values);
        add_values(&half, "half", &mut values);
        values
    });
    let paths: BTreeSet<_> = ours.keys().chain(theirs.keys()).collect();
    let differing = paths.into_iter().filter(|path| ours.get(*path) != theirs.get(*path));
    differing.map(|path| path.trim_start_matches("half.spec.").to_owned()).collect()
}

/// Returns, from the manual's table of differences, each run with the fields that its rows name.
fn differences_in_manual() -> BTreeMap<&'static str, Vec<&'static str>> {
    let manual = include_str!("../../../../docs/migration.md");
    let (_, table) = manual.split_once("| Field | Runs |\n").unwrap();
    let quoted = |cell: &'static str| cell.split('`').skip(1).step_by(2);
    let mut fields_by_run: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for row in table.lines().skip(1).take_while(|line| line.starts_with('|')) {
        let cells: Vec<_> = row.split(" | ").collect();
        for run in quoted(cells[3]) {
            fields_by_run.entry(run).or_default().extend(quoted(cells[2]));
        }
    }
    fields_by_run
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_pairs_differ_from_upstreams_only_as_the_manual_says() {
    let mut in_manual = differences_in_manual();
    let mut unlisted = Vec::new();
    for run in runs().iter().filter(|run| run.recorded["ok"] == true) {
        let fields = in_manual.remove(run.name()).unwrap_or_default();
        let found = differences(run);
        let is_in = |path: &str, field: &str| path.replace(char::is_numeric, "").starts_with(field);
        for path in &found {
            if !fields.iter().any(|field| is_in(path, field)) {
                unlisted.push(format!("{}: {path}", run.name()));
            }
        }
        if !fields.is_empty() && found.is_empty() {
            unlisted.push(format!("{} does not differ", run.name()));
        }
    }
    assert!(unlisted.is_empty(), "{unlisted:#?}");
    assert!(in_manual.is_empty(), "{in_manual:?} are not runs that upstream converts");
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_refusals_and_warnings_are_on_the_same_fields() {
    let mut missing = Vec::new();
    for run in runs() {
        let key = if run.recorded["ok"] == true { "warningFields" } else { "errorFields" };
        missing.extend(run.unreported(key).iter().map(|field| format!("{}: {field}", run.name())));
    }
    // Upstream warns that it drops this field. We use it.
    let used = "openstack-root-volume-source-only: spec.providerSpec.value.rootVolume.sourceUUID";
    assert_eq!(missing, [used]);
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_runs_come_back_unchanged() {
    for run in runs() {
        let (back, _) = join_in(&run.ours, &run.context);
        assert_eq!(back, run.recorded["input"], "{}", run.name());
    }
}

/// A value that has no effect on the pair must be one that a warning is on or around.
#[test]
#[ignore = "needs ../shared"]
fn corpus_values_take_effect_or_are_reported() {
    let mut silent = BTreeSet::new();
    for run in runs() {
        let mut values = BTreeMap::new();
        add_values(&run.recorded["input"]["spec"], "spec", &mut values);
        for (path, value) in values {
            let pointer = format!("/{}", path.replace(['.', '['], "/").replace(']', ""));
            let mut input = run.recorded["input"].clone();
            // A key with a dot in it is a label, which the comparison with upstream covers.
            let Some(place) = input.pointer_mut(&pointer) else { continue };
            *place = match value {
                Value::Bool(flag) => json!(!flag),
                Value::Number(number) => json!(number.as_i64().unwrap() + 1),
                _ => Value::Null,
            };
            let (without, warnings) = split_in(&input, &run.context);
            let is_on_path = |warning: &Warning| path.starts_with(&warning.field().to_string());
            if without.each_ref().map(bare) == run.ours.each_ref().map(bare)
                && !run.warnings.iter().chain(&warnings).any(is_on_path)
            {
                let field = path.rsplit("value.").next().unwrap();
                silent.insert(field.replace(char::is_numeric, ""));
            }
        }
    }
    let expected = [
        // The provider spec's own type.
        "apiVersion",
        "kind",
        // The name of a device that is reported for another of its fields.
        "blockDevices[].deviceName",
        // Values that ask for what Cluster API does anyway.
        "cloudsSecret.namespace",
        "credentialsSecret.name",
        "networks[].noAllowedAddressPairs",
        "placement.host.affinity",
    ];
    assert_eq!(silent, expected.map(String::from).into());
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_manifests_of_both_apis_come_back_unchanged() {
    let mut count = 0;
    for folder in ["aws", "openstack", "capa", "capo"] {
        for file in std::fs::read_dir(testkit::shared("corpus/manifests").join(folder)).unwrap() {
            let path = file.unwrap().path();
            let mut source: Value = manifest::from_slice(&std::fs::read(&path).unwrap()).unwrap();
            // Two halves are linked by a name, which some examples leave out.
            if source["metadata"]["name"].is_null() {
                source["metadata"]["name"] = "example".into();
            }
            if source["apiVersion"].as_str().unwrap().ends_with("v1alpha5") {
                continue;
            }
            if folder.starts_with("cap") {
                let pair = [super::cases::owner_of(&source), source];
                assert_eq!(super::split(&super::join(&pair).0).0, pair, "{path:?}");
            } else {
                assert_eq!(super::join(&super::split(&source).0).0, source, "{path:?}");
            }
            count += 1;
        }
    }
    assert!(count > 100, "{count}");
}
