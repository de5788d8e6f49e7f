//! The library refuses whatever the API server refuses, and in the same place.
//!
//! Objects are generated from the schema: for each field, the least object that has it, with each
//! of a few values that may break a bound, a pattern, a type or a rule.

use futures::{StreamExt, stream};
use machine_api_kube::Kind;
use machine_api_types::{FeatureSet, Object};
use machine_api_validation::{Context, Report, apply_defaults, validate, validate_update};
use serde_json::{Value, json};

use crate::{Copy, Refusal, crd_json};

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

/// The least value that keeps to the schema, as far as that is simple.
fn least(schema: &Value) -> Value {
    let fields = &schema["properties"];
    match schema["type"].as_str() {
        _ if schema["enum"].is_array() => {
            schema["enum"].as_array().unwrap().last().unwrap().clone()
        }
        Some("object") => {
            let mut names: Vec<_> = schema["required"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Value::as_str)
                .collect();
            if schema["minProperties"] == 1 {
                names.push(if fields["id"].is_null() { "name" } else { "id" });
            }
            names.into_iter().map(|name| (name, least(&fields[name]))).collect()
        }
        Some("array") => json!([least(&schema["items"])]),
        Some("integer") => 1.into(),
        Some("boolean") => true.into(),
        _ if schema["format"] == "date-time" => "2026-01-01T00:00:00Z".into(),
        _ => "6f1c2a4e-8b7d-4c3a-9e5f-0a1b2c3d4e5f".into(),
    }
}

/// Values for this place, each with one thing varied somewhere in it.
fn variants(schema: &Value) -> Vec<Value> {
    let base = least(schema);
    let mut all = vec![base.clone(), if base.is_boolean() { "yes".into() } else { true.into() }];
    let beyond = |bound: &str| schema[bound].as_u64().map(|most| most as usize + 1);
    match schema["type"].as_str() {
        Some("object") => {
            all.push(json!({}));
            let fields = schema["properties"].as_object().into_iter().flatten();
            for (name, field) in
                fields.chain(schema.get("additionalProperties").map(|any| (&*ANY_KEY, any)))
            {
                let mut holder =
                    if schema["maxProperties"] == 1 { json!({}) } else { base.clone() };
                all.extend(variants(field).into_iter().map(|value| {
                    holder[name] = value;
                    holder.clone()
                }));
            }
            all.extend(
                schema["properties"].as_object().map(|fields| {
                    fields.iter().map(|(name, field)| (name, least(field))).collect()
                }),
            );
            // A rule may be about two fields, where a third's fault would hide that it is missed.
            let ruled = schema["properties"]
                .as_object()
                .filter(|_| schema["x-kubernetes-validations"].is_array());
            let ruled: Vec<_> = ruled.into_iter().flatten().collect();
            for (index, first) in ruled.iter().enumerate() {
                all.extend(ruled[..index].iter().map(|second| {
                    let mut holder = base.clone();
                    [first, second].iter().for_each(|(name, field)| holder[*name] = least(field));
                    holder
                }));
            }
        }
        Some("array") => {
            all.extend(
                [0, 2]
                    .into_iter()
                    .chain(beyond("maxItems"))
                    .map(|length| vec![base[0].clone(); length].into()),
            );
            all.extend(
                (schema["items"]["type"] == "string").then(|| json!(["192.0.2.1", "192.0.2.2"])),
            );
            all.extend(variants(&schema["items"]).into_iter().map(|item| json!([item])));
        }
        Some("integer") => all.extend([json!(-1), json!(0), json!(1.5), json!(1i64 << 40)]),
        Some("string") => {
            let is_free =
                ["enum", "pattern", "format", "minLength", "maxLength", "x-kubernetes-validations"]
                    .iter()
                    .all(|key| schema[key].is_null());
            all.extend(
                TEXTS.iter().take(if is_free { 0 } else { TEXTS.len() }).map(|text| json!(text)),
            );
            all.extend(schema["enum"].as_array().into_iter().flatten().cloned());
            all.extend(beyond("maxLength").map(|length| "a".repeat(length).into()));
        }
        _ => {}
    }
    all
}

static ANY_KEY: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| "cpu".to_owned());

/// The API server's causes that the library has no error for, at, in or around their fields.
fn missed(refusal: &Refusal, report: &Report) -> Vec<String> {
    let plain = |path: String| {
        path.replace(['[', ']'], ".").replace("..", ".").trim_matches('.').to_owned() + "."
    };
    let errors: Vec<_> = report.errors().map(|error| plain(error.field().to_string())).collect();
    let is_met = |field: &str| match field {
        "" | "<nil>" => !errors.is_empty(),
        _ => errors.iter().any(|own| {
            own.starts_with(&plain(field.into())) || plain(field.into()).starts_with(own)
        }),
    };
    let causes = refusal.details.iter().flat_map(|details| &details.causes);
    causes
        .filter(|cause| !is_met(&cause.field))
        .map(|cause| format!("{}: {:.90}", cause.field, cause.message))
        .collect()
}

/// How many objects were accepted and refused, and what the library missed.
async fn compare(kind: Kind, version: &str, group: &str) -> ([usize; 2], Vec<String>) {
    let (copy, context) = (
        &Copy::install(crd_json(kind, SET), version).await,
        &Context::default().with_feature_gates(SET),
    );
    let with = |part: &str, value: Value| {
        let mut object = least(&copy.schema);
        (object["apiVersion"], object["kind"]) =
            (format!("{group}/{version}").into(), kind.name().into());
        (object["metadata"], object[part]) = (json!({"name": "cluster"}), value);
        object
    };
    let decode = |json: &Value| {
        Object::decode_as(json["apiVersion"].as_str().unwrap(), kind.name(), json).unwrap().unwrap()
    };
    let parts = &copy.schema["properties"];
    let specs = parts.get("spec").map(variants).unwrap_or_default().into_iter().map(|spec| {
        // As the mutating webhook does.
        let mut object = decode(&with("spec", spec));
        apply_defaults(&mut object, context);
        json!(object)
    });
    let created = stream::iter(specs).map(async |object| {
        let report = validate(decode(&object), context).err().unwrap_or_default();
        (copy.create(&object, true).await.err().map(|refusal| missed(&refusal, &report)), object)
    });
    let mut results: Vec<_> = created.buffered(8).collect().await;

    // Each accepted spec as an edit of the one before, for the rules about change.
    let accepted: Vec<_> = results
        .iter()
        .filter(|(refusal, _)| refusal.is_none())
        .map(|(_, object)| object.clone())
        .collect();
    let judge = async |stored: &Value, old: &Value, new: &Value, is_status| {
        let report = validate_update(&decode(old), &decode(new), context);
        let verdict = copy.replace(stored, new, is_status, true).await;
        (verdict.err().map(|refusal| missed(&refusal, &report)), new.clone())
    };
    for pair in accepted
        .windows(2)
        .filter(|_| copy.schema["properties"]["spec"].to_string().contains("oldSelf"))
    {
        let stored = copy.create(&pair[0], false).await.unwrap();
        results.push(judge(&stored, &pair[0], &pair[1], false).await);
        copy.delete("cluster").await;
    }

    let bare =
        &accepted.first().cloned().unwrap_or_else(|| with("metadata", json!({"name": "cluster"})));
    let stored = &copy.create(bare, false).await.unwrap();
    let with_status = |status| {
        let mut object = bare.clone();
        object["status"] = status;
        object
    };
    let statuses: Vec<_> = parts
        .get("status")
        .map(variants)
        .unwrap_or_default()
        .into_iter()
        .map(with_status)
        .collect();
    let judged: Vec<_> = stream::iter(&statuses)
        .map(|new| judge(stored, bare, new, true))
        .buffered(8)
        .collect()
        .await;
    let accepted: Vec<_> = judged
        .iter()
        .filter(|(refusal, _)| refusal.is_none())
        .map(|(_, object)| object.clone())
        .collect();
    results.extend(judged);
    for pair in accepted.windows(2).filter(|_| parts["status"].to_string().contains("oldSelf")) {
        copy.delete("cluster").await;
        let stored = copy
            .replace(&copy.create(bare, false).await.unwrap(), &pair[0], true, false)
            .await
            .unwrap();
        results.push(judge(&stored, &pair[0], &pair[1], true).await);
    }

    let refused = results.iter().filter(|(refusal, _)| refusal.is_some()).count();
    let counts = [results.len() - refused, refused];
    let mut misses: Vec<_> = results
        .into_iter()
        .flat_map(|(refusal, _)| refusal.unwrap_or_default())
        .map(|miss| format!("{kind} {version} {miss}"))
        .collect();
    misses.dedup();
    (counts, misses)
}

#[tokio::test]
#[ignore = "needs testing/labs/kube-lab"]
async fn the_library_refuses_whatever_the_api_server_refuses() {
    let (mut totals, mut misses) = ([0, 0], Vec::new());
    for &kind in Kind::ALL {
        let crd = crd_json(kind, SET);
        let versions = crd["spec"]["versions"].as_array().unwrap();
        // A template holds the spec of a machine, so one version of it is enough.
        for version in versions
            .iter()
            .filter(|one| kind != Kind::OPENSTACK_MACHINE_TEMPLATE || one["storage"] == true)
        {
            let ([accepted, refused], missed) = compare(
                kind,
                version["name"].as_str().unwrap(),
                crd["spec"]["group"].as_str().unwrap(),
            )
            .await;
            assert!(refused > 0, "{kind}");
            totals = [totals[0] + accepted, totals[1] + refused];
            misses.extend(missed);
        }
    }
    println!("accepted and refused: {totals:?}");
    assert!(misses.is_empty() && totals[0] > 500, "{misses:#?}");
}
