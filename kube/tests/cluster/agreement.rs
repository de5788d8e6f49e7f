//! Tests that the library refuses whatever the API server refuses, and in the same place.
//!
//! Objects are generated from the schema: for each field, the smallest object that has it, with
//! each of a few values that may break a bound, a pattern, a type or a rule.

use futures::{StreamExt, stream};
use machine_api_kube::Kind;
use machine_api_types::{FeatureSet, Object};
use machine_api_validation::{Context, Report, apply_defaults, validate, validate_update};
use serde_json::{Value, json};

use crate::{Refusal, TestCrd, crd_json};

const SET: FeatureSet = FeatureSet::CustomNoUpgrade;
const TEXTS: [&str; 7] = [
    "",
    "Not, a-word!",
    "192.0.2.1",
    "2001:DB8::1",
    "192.0.2.0/24",
    "https://a.example/v1",
    "https://a.example/x",
];

/// The keywords by which a schema restricts a string.
const STRING_CONSTRAINTS: [&str; 6] =
    ["enum", "pattern", "format", "minLength", "maxLength", "x-kubernetes-validations"];

/// Returns the smallest value that satisfies the schema, as far as that is simple.
fn minimal(schema: &Value) -> Value {
    if let Some(values) = schema["enum"].as_array() {
        return values.last().unwrap().clone();
    }
    match schema["type"].as_str() {
        Some("object") => {
            let fields = &schema["properties"];
            let mut names = Vec::new();
            if let Some(required) = schema["required"].as_array() {
                names.extend(required.iter().filter_map(Value::as_str));
            }
            if schema["minProperties"] == 1 {
                names.push(if fields["id"].is_null() { "name" } else { "id" });
            }
            names.into_iter().map(|name| (name, minimal(&fields[name]))).collect()
        }
        Some("array") => json!([minimal(&schema["items"])]),
        Some("integer") => 1.into(),
        Some("boolean") => true.into(),
        _ if schema["format"] == "date-time" => "2026-01-01T00:00:00Z".into(),
        _ => "6f1c2a4e-8b7d-4c3a-9e5f-0a1b2c3d4e5f".into(),
    }
}

/// Returns values for this schema, each with one thing varied somewhere in it.
fn variants(schema: &Value) -> Vec<Value> {
    let base = minimal(schema);
    let wrong_type = if base.is_boolean() { json!("yes") } else { json!(true) };
    let mut all = vec![base.clone(), wrong_type];
    match schema["type"].as_str() {
        Some("object") => all.extend(object_variants(schema, &base)),
        Some("array") => all.extend(array_variants(schema, &base[0])),
        Some("integer") => all.extend([json!(-1), json!(0), json!(1.5), json!(1i64 << 40)]),
        Some("string") => all.extend(string_variants(schema)),
        _ => {}
    }
    all
}

fn object_variants(schema: &Value, base: &Value) -> Vec<Value> {
    let mut all = vec![json!({})];
    let mut vary = |name: &str, field: &Value| {
        let mut object = if schema["maxProperties"] == 1 { json!({}) } else { base.clone() };
        for value in variants(field) {
            object[name] = value;
            all.push(object.clone());
        }
    };
    let fields = schema["properties"].as_object();
    if let Some(fields) = fields {
        for (name, field) in fields {
            vary(name, field);
        }
    }
    if let Some(map_value) = schema.get("additionalProperties") {
        vary("cpu", map_value);
    }

    let Some(fields) = fields else {
        return all;
    };
    let with_every_field = fields.iter().map(|(name, field)| (name, minimal(field))).collect();
    all.push(with_every_field);

    // A rule may be about two fields, where a third's fault would hide that it is missed.
    if schema["x-kubernetes-validations"].is_array() {
        for (index, (first_name, first)) in fields.iter().enumerate() {
            for (second_name, second) in fields.iter().take(index) {
                let mut object = base.clone();
                object[first_name] = minimal(first);
                object[second_name] = minimal(second);
                all.push(object);
            }
        }
    }
    all
}

fn array_variants(schema: &Value, item: &Value) -> Vec<Value> {
    let mut all = vec![json!([]), json!([item, item])];
    if let Some(max_items) = schema["maxItems"].as_u64() {
        all.push(json!(vec![item; max_items as usize + 1]));
    }
    if schema["items"]["type"] == "string" {
        all.push(json!(["192.0.2.1", "192.0.2.2"]));
    }
    for variant in variants(&schema["items"]) {
        all.push(json!([variant]));
    }
    all
}

fn string_variants(schema: &Value) -> Vec<Value> {
    let mut all = Vec::new();
    if STRING_CONSTRAINTS.iter().any(|key| !schema[key].is_null()) {
        all.extend(TEXTS.map(Value::from));
    }
    if let Some(values) = schema["enum"].as_array() {
        all.extend(values.iter().cloned());
    }
    if let Some(max_length) = schema["maxLength"].as_u64() {
        all.push("a".repeat(max_length as usize + 1).into());
    }
    all
}

/// Writes a path with a dot after each step, so that one path can be a prefix of another.
fn dotted(path: &str) -> String {
    path.replace(['[', ']'], ".").replace("..", ".").trim_matches('.').to_owned() + "."
}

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
