//! `--infrastructure`.

use serde_json::{Value, json};
use testkit::fixtures::{machine, patched};

use crate::Output;
use crate::offline::run;

pub(crate) fn infrastructure(changes: Value) -> Value {
    let on_aws = json!({
        "apiVersion": "config.openshift.io/v1",
        "kind": "Infrastructure",
        "metadata": {"name": "cluster"},
        "spec": {"platformSpec": {"type": "AWS"}},
        "status": {
            "infrastructureName": "mill-x7k2p",
            "platformStatus": {"type": "AWS", "aws": {"region": "eu-west-1"}},
        },
    });
    patched(on_aws, changes)
}

fn run_with(file_text: &str, words: &[&str], input: &str) -> Output {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, file_text).unwrap();
    run(&[words, &["--infrastructure", file.path().to_str().unwrap()]].concat(), input)
}

#[test]
fn the_file_gives_the_context_and_a_flag_wins_over_it() {
    let mut bare = machine(json!({"kind": null, "placement": null}));
    bare["metadata"]["labels"] = json!({});
    let cluster = infrastructure(json!({}));
    let other = infrastructure(json!({"metadata": {"name": "old"}, "status": null}));
    let list = json!({"apiVersion": "v1", "kind": "List", "items": [other, bare, cluster]});
    let cases: [(&[&str], _); 3] = [
        (&[], ["eu-west-1", "mill-x7k2p"]),
        (&["--region", "us-west-2"], ["us-west-2", "mill-x7k2p"]),
        (&["--cluster-id", "forge"], ["eu-west-1", "forge"]),
    ];
    for file in [machine_api::manifest::to_yaml(&cluster).unwrap(), list.to_string()] {
        for (flags, expected) in cases {
            let words = [&["convert", "--defaults", "--strict", "-o", "json", "-"], flags].concat();
            let output = run_with(&file, &words, &bare.to_string());
            assert_eq!((output.status, &*output.err), (0, ""));
            let filled = output.json();
            let region = &filled["spec"]["providerSpec"]["value"]["placement"]["region"];
            let id = &filled["metadata"]["labels"]["machine.openshift.io/cluster-api-cluster"];
            assert_eq!([region, id], expected);
        }
    }
}

#[test]
fn a_file_that_cannot_give_the_facts_stops_the_command() {
    let whole = infrastructure(json!({}));
    let bad_tags = json!({"status": {"platformStatus": {"aws": {"resourceTags": "team"}}}});
    let cases = [
        (String::new(), "holds no Infrastructure"),
        ("a: [".to_owned(), "cannot be read"),
        (format!("{whole}\n{whole}"), "several"),
        (infrastructure(bad_tags).to_string(), "resourceTags"),
    ];
    for (file, expected) in cases {
        let output = run_with(&file, &["apply", "-"], &machine(json!({})).to_string());
        assert!(output.status == 2 && output.err.contains(expected), "{}", output.err);
    }
    let no_status = infrastructure(json!({"status": null})).to_string();
    let output = run_with(&no_status, &["validate", "-"], "");
    assert!(output.status == 0 && output.err.contains("has no status"), "{}", output.err);
}

#[test]
fn standard_input_gives_the_infrastructure_or_the_manifests_but_not_both() {
    let cluster = infrastructure(json!({})).to_string();
    assert_eq!(run(&["crd", "machines", "--infrastructure", "-"], &cluster).status, 0);
    let both = run(&["delete", "-", "--infrastructure", "-"], &cluster);
    assert!(both.status == 2 && both.err.contains("only once"), "{}", both.err);
}

#[test]
fn a_plan_has_the_clusters_tags() {
    let tags = json!({"resourceTags": [{"key": "cost-centre", "value": "radio"}]});
    let cluster = infrastructure(json!({"status": {"platformStatus": {"aws": tags}}}));
    let output = run_with(&cluster.to_string(), &["plan", "-"], &machine(json!({})).to_string());
    assert!(output.status == 0 && output.out.contains("cost-centre"), "{}", output.out);
}

#[test]
fn a_fact_that_is_misspelt_gets_a_warning() {
    let misspelt = json!({"resourceTag": [], "ipFamily": "DualStack"});
    let cluster = infrastructure(json!({"status": {"platformStatus": {"aws": misspelt}}}));
    let output = run_with(&cluster.to_string(), &["plan", "-"], &machine(json!({})).to_string());
    assert_eq!(output.status, 0);
    for field in ["aws.resourceTag: is not a field", "aws.ipFamily: `DualStack` is not"] {
        assert!(output.err.contains(field), "{}", output.err);
    }
}
