//! Checks small manifests with one mistake each, for which the right verdict is known.

use std::fs;

use machine_api::prelude::*;
use machine_api::validation::check;
use serde_json::{Map, Value};
use testkit::shared;

#[test]
#[ignore = "needs ../shared"]
fn corpus_mistakes_are_errors_on_their_field() {
    let folder = shared("findings/cases");
    let expected = fs::read(folder.join("expected.json")).unwrap();
    let mut expected: Map<String, Value> = serde_json::from_slice(&expected).unwrap();
    let topics = ["azure-", "cpms-", "mhc-", "vsphere-"];
    expected.retain(|file, _| topics.iter().any(|topic| file.starts_with(topic)));
    assert!(expected.len() >= topics.len());

    for (file, case) in expected {
        let json: Value = manifest::from_slice(&fs::read(folder.join(&file)).unwrap()).unwrap();
        let report = check(Object::from_json(&json).unwrap(), &Context::default());
        let is_on_field = report.errors().any(|error| case["field"] == error.field().to_string());
        assert_eq!(is_on_field, case["verdict"] == "error", "{file}:\n{report}");
    }
}
