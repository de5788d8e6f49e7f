//! Compares the CRDs of the health check and the two autoscalers with upstream's, bound by bound.

use std::fs;

use machine_api_kube::Kind;
use machine_api_types::FeatureSet;
use serde_json::{Value, json};

use crate::crds::{assert_matches_upstream, fields, ours};

/// The keywords that restrict a value, beyond those that every CRD is compared by.
const BOUNDS: [&str; 9] = [
    "minimum",
    "maximum",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "pattern",
    "enum",
    "required",
];

/// Returns the value of a keyword, with a list in sorted order and a number as a float.
fn keyword(schema: &Value, name: &str) -> Value {
    let mut value = schema[name].clone();
    if let Some(items) = value.as_array_mut() {
        items.sort_by_key(Value::to_string);
    }
    // k8s-openapi holds a bound as a float.
    value.as_f64().map_or(value, Value::from)
}

/// Returns the columns of `kubectl get`, without the age, which all of our CRDs add.
fn columns(version: &Value) -> Vec<Value> {
    let all = version["additionalPrinterColumns"].as_array().into_iter().flatten();
    all.filter(|column| column["name"] != "Age")
        .map(|column| json!([column["name"], column["type"], column["jsonPath"]]))
        .collect()
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_crds_have_our_bounds_and_columns() {
    let mut compared = Vec::new();
    for folder in ["autoscaling", "machinehealthcheck"] {
        let folder = testkit::shared("corpus/platforms/crds").join(folder);
        for file in fs::read_dir(folder).unwrap().flatten() {
            let theirs = crate::documents(&file.path())[0].to_json();
            assert_eq!(assert_matches_upstream(file.file_name().to_str().unwrap(), &theirs), 1);

            let kind = Kind::named(theirs["spec"]["names"]["kind"].as_str().unwrap()).unwrap();
            let ours = ours(kind, FeatureSet::Default);
            let (ours, theirs) = (&ours["spec"]["versions"][0], &theirs["spec"]["versions"][0]);
            assert_eq!(columns(ours), columns(theirs), "{kind}");
            let own = fields(ours);
            for (path, wanted) in fields(theirs) {
                // Every selector of ours lists its operators, and upstream's leaves them open.
                if path.ends_with(".operator") {
                    continue;
                }
                for name in BOUNDS {
                    let found = keyword(own[&path], name);
                    assert_eq!(found, keyword(wanted, name), "{kind}{path}: {name}");
                }
            }
            compared.push(kind.name());
        }
    }
    compared.sort_unstable();
    assert_eq!(compared, ["ClusterAutoscaler", "MachineAutoscaler", "MachineHealthCheck"]);
}

#[test]
fn each_short_name_finds_its_kind() {
    for name in ["mhc", "MHCS"] {
        assert_eq!(Kind::named(name), Some(Kind::MACHINE_HEALTH_CHECK));
    }
    assert_eq!(Kind::named("ma"), Some(Kind::MACHINE_AUTOSCALER));
    assert_eq!(Kind::named("ca"), Some(Kind::CLUSTER_AUTOSCALER));
}
