//! YAML means to us what it means to kubectl, in both directions.

#![cfg(test)]

use std::io::Write;
use std::process::{Command, Stdio};

use machine_api_manifest::{from_str, to_yaml};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};
use testkit::strategies::{self, seeded};

/// YAML values and what they mean. The last test has kubectl confirm each.
fn meanings() -> Vec<(&'static str, Value)> {
    vec![
        ("[yes, No, on, OFF, y, N, True]", json!([true, false, true, false, true, false, true])),
        (
            "[~, null, Null, nULL, yES, '', 'yes']",
            json!([null, null, null, "nULL", "yES", "", "yes"]),
        ),
        (
            "[0777, 0o17, 0x1F, -0x1f, 0b101, 0b-1, 1_000, +5, -0, 089]",
            json!([511, 15, 31, -31, 5, -1, 1000, 5, 0, 89]),
        ),
        ("[1e3, 3.0, 5., .5, -.5e1, 1_0.5, .5_5]", json!([1000, 3, 5, 0.5, -5, 10.5, 0.55])),
        (
            "[0x, 0x-1, 1e400, _1, ._5, 0x1p2, +inf, -nan, 1.2.3]",
            json!(["0x", "0x-1", "1e400", "_1", "._5", "0x1p2", "+inf", "-nan", "1.2.3"]),
        ),
        (
            "[1:30, 2001-01-01, 2001-01-01T10:00:00Z, =, <<]",
            json!(["1:30", "2001-01-01", "2001-01-01T10:00:00Z", "=", "<<"]),
        ),
        (
            "[!!str 5, !!int '5', !!float 5, !!bool 'yes', !!binary aGk=, !own 5, ! 5]",
            json!(["5", 5, 5, true, "hi", "5", "5"]),
        ),
        (
            "{1: a, yes: b, 0x10: c, 0.123456789: d}",
            json!({"1": "a", "true": "b", "16": "c", "0.12345679": "d"}),
        ),
        (
            "[&a {p: 1, q: 2}, {<<: *a, p: 5}, {p: 5, <<: *a}]",
            json!([{"p": 1, "q": 2}, {"p": 5, "q": 2}, {"p": 1, "q": 2}]),
        ),
        ("[{<<: [{p: 1}, {p: 2, q: 2}]}, {'<<': {}}]", json!([{"p": 1, "q": 2}, {"<<": {}}])),
        ("[a,\nb]", json!(["a", "b"])),
        ("|\n  no line end", json!("no line end\n")),
        (">-\n  folded\n  text\n", json!("folded text")),
    ]
}

fn object_with(yaml: &str) -> String {
    format!("apiVersion: v1\nkind: Sample\ndata: {yaml}")
}

fn kubectl_reads(yaml: &str) -> Value {
    let mut kubectl = Command::new(testkit::lab("KUBECTL_LAB_PROGRAM"))
        .args(["patch", "--local", "-f", "-", "--type=merge", "-p", "{}", "-o", "json"])
        .env("KUBECONFIG", "/dev/null")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    kubectl.stdin.take().unwrap().write_all(yaml.as_bytes()).unwrap();
    let output = kubectl.wait_with_output().unwrap();
    assert!(output.status.success(), "kubectl refused:\n{yaml}");
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["data"].take()
}

#[test]
fn scalars_have_their_kubernetes_meaning() {
    for (yaml, meaning) in meanings() {
        assert_eq!(from_str::<Value>(&object_with(yaml)).unwrap()["data"], meaning, "{yaml}");
    }
}

#[test]
fn yaml_is_laid_out_as_kubectl_does_it() {
    let value =
        json!({"a": [{"b": "on", "c": []}, ["x y"]], "d": {"e": "1\n2\n", "f": "10.0.0.1"}});
    let expected =
        "a:\n- b: \"on\"\n  c: []\n- - x y\nd:\n  e: |\n    1\n    2\n  f: \"10.0.0.1\"\n";
    assert_eq!(to_yaml(&value).unwrap(), expected);
}

#[test]
fn a_very_long_key_and_extreme_numbers_read_back() {
    let value = json!({"k".repeat(2000): {"a": [u64::MAX, i64::MIN, 1e300, 1e-7]}});
    assert_eq!(from_str::<Value>(&to_yaml(&value).unwrap()).unwrap(), value);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn what_we_write_we_read_back(data in strategies::json()) {
        let object = json!({"data": data});
        prop_assert_eq!(&from_str::<Value>(&to_yaml(&object)?)?, &object);
    }
}

#[test]
#[ignore = "needs testing/labs/kubectl-lab"]
fn kubectl_reads_back_what_we_write() {
    let (mut runner, strategy) = (TestRunner::new(seeded(1)), strategies::json());
    let mut values: Vec<_> =
        (0..3000).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect();
    values.push(json!({"k".repeat(2000): [1e-7]}));
    let yaml = to_yaml(&json!({"apiVersion": "v1", "kind": "Sample", "data": values})).unwrap();
    let read = kubectl_reads(&yaml);
    assert_eq!(read.as_array().unwrap().len(), values.len());
    for (read, written) in read.as_array().unwrap().iter().zip(&values) {
        assert_eq!(read, written);
    }
}

#[test]
#[ignore = "needs testing/labs/kubectl-lab"]
fn kubectl_gives_scalars_the_same_meaning() {
    for (yaml, meaning) in meanings() {
        assert_eq!(kubectl_reads(&object_with(yaml)), meaning, "{yaml}");
    }
}
