//! Compares our verdicts on Cluster API's kinds with those of an API server under upstream's CRDs.
//!
//! The objects are generated from each CRD: for each field, the smallest object that has it, with
//! values that may break a bound, a pattern, a type or a rule.

use std::collections::{BTreeMap, BTreeSet};

use machine_api::prelude::*;
use machine_api::validation::{Finding, Report, Severity, check};
use serde_json::{Value, json};
use testkit::fixtures::patched;
use testkit::kube::{install, kubectl, must};
use testkit::schema_values::{dotted, minimal, variants};

/// The errors that only we have. Each is from one of upstream's webhooks or from EC2, which this
/// API server lacks, and is given as its code and its last field.
const NOT_IN_THE_CRDS: &[&str] = &[
    "address-syntax noProxy",
    "conflict additionalSecurityGroups",
    "conflict clusterName",
    "conflict dynamicHostAllocation",
    "conflict elasticIpPool",
    "conflict providerID",
    "conflict proxy",
    "conflict publicIpv4PoolFallbackOrder",
    "conflict secretCount",
    "conflict secretPrefix",
    "conflict secureSecretsBackend",
    "conflict tls",
    "label-syntax clusterName",
    "malformed-id capacityReservationId",
    "malformed-id id",
    "malformed-id networkInterfaces",
    "malformed-id publicIpv4Pool",
    "malformed-id securityGroupOverrides",
    "market marketType",
    "name-syntax template",
    "out-of-range size",
    "partition-without-group placementGroupPartition",
    "required bootstrap",
    "required deviceName",
    "required publicIpv4PoolFallbackOrder",
    "required secretCount",
    "selector-mismatch labels",
    "spot-price maxPrice",
    "unknown-value operator",
    "url-syntax certificateAuthorities",
    "version-syntax version",
    // A webhook cannot decode a number of more than 32 bits into these.
    "wrong-type minReadySeconds",
    "wrong-type nodeDeletionTimeoutSeconds",
    "wrong-type nodeDrainTimeoutSeconds",
    "wrong-type nodeVolumeDetachTimeoutSeconds",
    "wrong-type secretCount",
];

/// Returns a copy of the CRD in a group of its own, which checks the status of a new object too.
fn copy_of(crd: &Value, version: &Value, group: &str) -> Value {
    let version =
        patched(version.clone(), json!({"storage": true, "subresources": {"status": null}}));
    let names = json!({"shortNames": null, "categories": null});
    let changes = json!({
        "metadata": {"name": format!("{}.{group}", crd["spec"]["names"]["plural"].as_str().unwrap())},
        "spec": {"group": group, "names": names, "scope": "Cluster", "versions": [version]},
    });
    patched(crd.clone(), changes)
}

/// Returns the generator's values for a spec or a status.
///
/// For a CEL rule the generator tries each pair of fields. To save time, it is given only the
/// fields that the rules name for that.
fn values_for(schema: &Value) -> Vec<Value> {
    let rules = schema["x-kubernetes-validations"].to_string();
    let mut named_in_rules = schema.clone();
    let required = schema["required"].to_string();
    let fields = named_in_rules["properties"].as_object_mut().unwrap();
    fields.retain(|name, _| rules.contains(&format!("self.{name}")) || required.contains(name));

    let without_rules = schema.to_string().replace("x-kubernetes-validations", "unused");
    let mut values = variants(&serde_json::from_str(&without_rules).unwrap());
    if schema["x-kubernetes-validations"].is_array() {
        values.extend(variants(&named_in_rules));
    }
    values
}

/// Returns objects with the defaults that upstream's mutating webhook would fill in.
fn generate(crd: &Value, schema: &Value) -> Vec<Object> {
    let mut smallest = minimal(schema);
    smallest["apiVersion"] = format!("{}/v1beta2", crd["spec"]["group"].as_str().unwrap()).into();
    smallest["kind"] = crd["spec"]["names"]["kind"].clone();
    smallest["spec"] = minimal(&schema["properties"]["spec"]);
    let mut objects = Vec::new();
    for part in ["spec", "status"] {
        // Go programs write an empty status, which an API server drops from a new object.
        for value in
            values_for(&schema["properties"][part]).into_iter().filter(|it| *it != json!({}))
        {
            let mut json = smallest.clone();
            json["metadata"] = json!({"name": format!("n{}", objects.len())});
            json[part] = value;
            // The generator's usual string is a UUID, and a `kind` cannot begin with a digit.
            let json = serde_json::from_str(&json.to_string().replace("\"6f1c", "\"af1c")).unwrap();
            let mut object = Object::from_json(&json).unwrap();
            apply_defaults(&mut object, &Context::default());
            objects.push(object);
        }
    }
    objects
}

/// Returns the API server's message for each object that it refuses, by the object's name.
fn refusals(objects: &[Object], group: &str) -> BTreeMap<String, String> {
    let mut input = String::new();
    for object in objects {
        let mut json = json!(object);
        json["apiVersion"] = format!("{group}/v1beta2").into();
        input += &format!("{json}\n");
    }
    // kubectl stops reading while its output is unread, so it is given a file.
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, input).unwrap();
    let path = file.path().display();
    let ran = kubectl(&format!("create --dry-run=server --validate=false -f {path}"), "");
    let mut refusals = BTreeMap::new();
    for line in ran.err.lines() {
        if let Some((subject, causes)) = line.split_once("\" is invalid: ") {
            refusals.insert(subject.rsplit('"').next().unwrap().to_owned(), causes.to_owned());
        }
    }
    assert_eq!(refusals.len() + ran.out.lines().count(), objects.len(), "{:.2000}", ran.err);
    refusals
}

/// Returns whether we refuse the first field that the API server names, or one in or around it.
fn has_finding_for(causes: &str, report: &Report) -> bool {
    let start = [causes.find("spec"), causes.find("status")].into_iter().flatten().min().unwrap();
    let theirs = dotted(causes[start..].split(": ").next().unwrap());
    report.iter().any(|finding| {
        let ours = dotted(&finding.field().to_string());
        // We only warn of a fault in a status.
        let is_refusal = finding.severity() == Severity::Error || ours.starts_with("status.");
        // A rule on a whole spec is reported on the spec there, and on one of its fields here.
        is_refusal && (ours.starts_with(&theirs) || theirs.starts_with(&ours))
    })
}

fn code_and_field(error: &Finding) -> String {
    let field = error.field().to_string();
    let last = field.rsplit('.').next().unwrap().split('[').next().unwrap();
    format!("{} {last}", error.code())
}

#[test]
#[ignore = "needs testing/labs/kube-lab and ../shared"]
fn corpus_crds_of_cluster_api_give_our_verdicts() {
    let group = format!("g{:x}.test", std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos());
    let mut missed = BTreeSet::new();
    let mut only_ours = BTreeSet::new();
    for file in testkit::kube::CLUSTER_API_CRDS {
        let text = std::fs::read(testkit::shared("corpus").join(file)).unwrap();
        let crd: Value = manifest::from_slice(&text).unwrap();
        let versions = crd["spec"]["versions"].as_array().unwrap();
        let version = versions.iter().find(|version| version["name"] == "v1beta2").unwrap();
        let objects = generate(&crd, &version["schema"]["openAPIV3Schema"]);
        let copy = copy_of(&crd, version, &group).to_string();
        install(&copy);
        let refusals = refusals(&objects, &group);
        must("delete --wait=false -f -", &copy);

        println!("{file}: {} of {} objects were refused", refusals.len(), objects.len());
        assert!(refusals.len() > 50 && objects.len() - refusals.len() > 50, "{file}");
        for object in objects {
            let refusal = refusals.get(object.metadata().name.as_ref().unwrap());
            let report = check(object, &Context::default());
            match refusal {
                Some(causes) if has_finding_for(causes, &report) => {}
                Some(causes) => {
                    missed.insert(format!("{file}: {causes:.160}"));
                }
                None => only_ours.extend(report.errors().map(code_and_field)),
            }
        }
    }
    assert!(missed.is_empty(), "{missed:#?}");
    assert_eq!(Vec::from_iter(only_ours), NOT_IN_THE_CRDS);
}
