//! Tests that the library refuses whatever the API server refuses, and in the same place.
//!
//! Objects are generated from the schema: for each field, the smallest object that has it, with
//! each of a few values that may break a bound, a pattern, a type or a rule.

use futures::{StreamExt, stream};
use machine_api_kube::Kind;
use machine_api_types::{FeatureSet, Object};
use machine_api_validation::{Context, Report, apply_defaults, validate, validate_update};
use serde_json::{Value, json};
use testkit::schema_values::{dotted, minimal, variants};

use crate::{Refusal, TestCrd, crd_json};

const SET: FeatureSet = FeatureSet::CustomNoUpgrade;

/// Returns the API server's causes that the library has no error for, at, in or around their
/// fields.
fn missed(refusal: &Refusal, report: &Report) -> Vec<String> {
    let errors: Vec<_> = report.errors().map(|error| dotted(&error.field().to_string())).collect();
    let has_error_for = |field: &str| {
        if field.is_empty() || field == "<nil>" {
            return !errors.is_empty();
        }
        let field = dotted(field);
        errors.iter().any(|error| error.starts_with(&field) || field.starts_with(error))
    };
    let causes = refusal.details.iter().flat_map(|details| &details.causes);
    causes
        .filter(|cause| !has_error_for(&cause.field))
        .map(|cause| format!("{}: {:.90}", cause.field, cause.message))
        .collect()
}

/// What the API server made of one object.
struct Trial {
    object: Value,
    is_accepted: bool,
    /// The causes of a refusal that the library has no error for.
    missed: Vec<String>,
}

impl Trial {
    fn new(object: Value, verdict: Result<Value, Refusal>, report: &Report) -> Self {
        match verdict {
            Ok(_) => Self { object, is_accepted: true, missed: Vec::new() },
            Err(refusal) => Self { object, is_accepted: false, missed: missed(&refusal, report) },
        }
    }
}

fn accepted_objects(trials: &[Trial]) -> Vec<Value> {
    trials.iter().filter(|trial| trial.is_accepted).map(|trial| trial.object.clone()).collect()
}

/// Tries generated objects of one version of a kind, on the API server and on the library.
async fn run_trials(kind: Kind, version: &str, group: &str) -> Vec<Trial> {
    let copy = &TestCrd::install(crd_json(kind, SET), version).await;
    let context = &Context::default().with_feature_gates(SET);
    let parts = &copy.schema["properties"];

    let mut smallest = minimal(&copy.schema);
    smallest["apiVersion"] = format!("{group}/{version}").into();
    smallest["kind"] = kind.name().into();
    smallest["metadata"] = json!({"name": "cluster"});

    let with = |object: &Value, part: &str, value: Value| {
        let mut object = object.clone();
        object[part] = value;
        object
    };
    let decode = |json: &Value| {
        Object::decode_as(json["apiVersion"].as_str().unwrap(), kind.name(), json).unwrap().unwrap()
    };
    let try_create = async |spec: Value| {
        // The mutating webhook would fill in the defaults first.
        let mut object = decode(&with(&smallest, "spec", spec));
        apply_defaults(&mut object, context);
        let object = json!(object);
        let report = validate(decode(&object), context).err().unwrap_or_default();
        let verdict = copy.create(&object, true).await;
        Trial::new(object, verdict, &report)
    };
    let try_update = async |stored: &Value, old: &Value, new: &Value, is_status| {
        let report = validate_update(&decode(old), &decode(new), context);
        let verdict = copy.replace(stored, new, is_status, true).await;
        Trial::new(new.clone(), verdict, &report)
    };

    let specs = parts.get("spec").map(variants).unwrap_or_default();
    let mut trials: Vec<_> =
        stream::iter(specs).map(|spec| try_create(spec)).buffered(8).collect().await;

    // For the rules about change, each accepted spec is tried as an edit of the one before.
    let accepted = accepted_objects(&trials);
    if parts["spec"].to_string().contains("oldSelf") {
        for pair in accepted.windows(2) {
            let stored = copy.create(&pair[0], false).await.unwrap();
            trials.push(try_update(&stored, &pair[0], &pair[1], false).await);
            copy.delete("cluster").await;
        }
    }

    // Each status is tried on one stored object, and then as an edit of the status before.
    let bare = accepted.first().unwrap_or(&smallest);
    let stored = &copy.create(bare, false).await.unwrap();
    let statuses = parts.get("status").map(variants).unwrap_or_default();
    let objects: Vec<_> = statuses.into_iter().map(|status| with(bare, "status", status)).collect();
    let updates = stream::iter(&objects).map(|new| try_update(stored, bare, new, true));
    let status_trials: Vec<_> = updates.buffered(8).collect().await;
    let accepted = accepted_objects(&status_trials);
    trials.extend(status_trials);
    if parts["status"].to_string().contains("oldSelf") {
        for pair in accepted.windows(2) {
            copy.delete("cluster").await;
            let created = copy.create(bare, false).await.unwrap();
            let stored = copy.replace(&created, &pair[0], true, false).await.unwrap();
            trials.push(try_update(&stored, &pair[0], &pair[1], true).await);
        }
    }
    trials
}

#[tokio::test]
#[ignore = "needs testing/labs/kube-lab"]
async fn the_library_refuses_whatever_the_api_server_refuses() {
    let mut accepted = 0;
    let mut refused = 0;
    let mut misses = Vec::new();
    for &kind in Kind::ALL {
        let crd = crd_json(kind, SET);
        let group = crd["spec"]["group"].as_str().unwrap();
        for version in crd["spec"]["versions"].as_array().unwrap() {
            // A template holds the spec of a machine, so one version of it is enough.
            if kind == Kind::OPENSTACK_MACHINE_TEMPLATE && version["storage"] != true {
                continue;
            }
            let version = version["name"].as_str().unwrap();
            let trials = run_trials(kind, version, group).await;
            assert!(trials.iter().any(|trial| !trial.is_accepted), "{kind}");
            for trial in trials {
                if trial.is_accepted {
                    accepted += 1;
                } else {
                    refused += 1;
                }
                misses.extend(trial.missed.iter().map(|miss| format!("{kind} {version} {miss}")));
            }
        }
    }
    misses.dedup();
    println!("{accepted} objects were accepted, and {refused} refused");
    assert!(misses.is_empty(), "{misses:#?}");
    assert!(accepted > 500, "{accepted}");
}
