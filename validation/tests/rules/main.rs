//! Every rule, as tables of what a user writes and the whole list of findings for it.

#![cfg(test)]

mod aws;
mod ibmcloud;
mod infrastructure;
mod install;
mod machines;
mod mistakes;
mod openstack;
mod openstack_updates;
mod updates;

use machine_api_manifest::from_str;
use machine_api_types::Object;
use machine_api_validation::{Context, Report};
use serde_json::Value;

/// A YAML fragment, and its findings as `severity code field`.
type Cases<'a> = &'a [(&'a str, &'a [&'a str])];

fn yaml(fragment: &str) -> Value {
    from_str::<Value>(&format!("value: {fragment}")).unwrap()["value"].take()
}

fn object(value: &Value) -> Object {
    let (api_version, kind) =
        (value["apiVersion"].as_str().unwrap(), value["kind"].as_str().unwrap());
    Object::decode_as(api_version, kind, value).unwrap().unwrap()
}

fn report(value: &Value, context: &Context) -> Report {
    machine_api_validation::check(object(value), context)
}

/// Runs each case through `check`, and compares its findings, with `prefix` cut off their fields.
fn assert_findings(cases: Cases<'_>, prefix: &str, check: impl Fn(Value) -> Report) {
    let manual = include_str!("../../../docs/validation.md");
    for (fragment, expected) in cases {
        let report = check(yaml(fragment));
        let found = report.iter().map(|finding| {
            assert!(
                manual.contains(&format!("`{}`", finding.code())),
                "undocumented: {}",
                finding.code()
            );
            let field = finding.field().to_string();
            format!(
                "{} {} {}",
                finding.severity(),
                finding.code(),
                field.trim_start_matches(prefix)
            )
        });
        assert_eq!(found.collect::<Vec<_>>(), *expected, "{fragment}\n{report}");
    }
}
