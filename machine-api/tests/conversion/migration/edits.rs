//! Tests of edits that people make between the two conversions.

use machine_api::conversion::ANNOTATION;
use machine_api::types::machine::v1beta1::labels::ROLE;
use serde_json::json;
use testkit::fixtures::{self, patched};

use super::{Halves, bare, join, machine_spec, split, summary};
use crate::yaml;

const MINIMUM: &str = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size";
const MAXIMUM: &str = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size";

/// Returns a MachineSet and its template as if they had been written by hand.
fn pair() -> Halves {
    split(&fixtures::machine_set(&fixtures::machine(json!({})))).0.each_ref().map(bare)
}

#[test]
fn a_new_annotation_is_merged_with_those_that_were_saved() {
    let mut pair = pair();
    pair[0]["metadata"]["annotations"] = json!({MINIMUM: "2", MAXIMUM: "5"});
    let (mut set, _) = join(&pair);
    set["metadata"]["annotations"]["owner"] = "ml".into();

    let (restored, warnings) = split(&set);
    assert_eq!(warnings, []);
    let expected = json!({MINIMUM: "2", MAXIMUM: "5", "owner": "ml"});
    assert_eq!(bare(&restored[0])["metadata"]["annotations"], expected);
}

#[test]
fn replicas_that_were_left_to_the_autoscalers_minimum_are_reported() {
    let is_reported = |replicas, annotations| {
        let mut pair = pair();
        pair[0]["spec"]["replicas"] = replicas;
        pair[0]["metadata"]["annotations"] = annotations;
        summary(&join(&pair).1).contains(&"changed spec.replicas".to_owned())
    };
    assert!(is_reported(json!(null), json!({MINIMUM: "2", MAXIMUM: "5"})));
    assert!(!is_reported(json!(null), json!({MINIMUM: "1", MAXIMUM: "5"})));
    assert!(!is_reported(json!(null), json!({MINIMUM: "2"})));
    assert!(!is_reported(json!(3), json!({MINIMUM: "2", MAXIMUM: "5"})));
    assert!(!is_reported(json!("${COUNT}"), json!({MINIMUM: "2", MAXIMUM: "5"})));
}

#[test]
fn an_edit_is_stale_only_if_it_discards_more_than_empty_values_or_an_order() {
    let warnings = |source: &str, edit: &str| {
        let (mut pair, _) = split(&fixtures::machine(yaml(source)));
        pair[1]["spec"] = patched(pair[1]["spec"].take(), yaml(edit));
        summary(&join(&pair).1)
    };
    let stale = [format!("stale metadata.annotations[{ANNOTATION}]")];

    let resize = "{rootVolume: {size: 300}}";
    let installers = "{blockDevices: [{ebs: {volumeSize: 120, iops: 0, kmsKey: {arn: ''}}}]}";
    assert_eq!(warnings(installers, resize), [""; 0]);
    let with_loss = "{blockDevices: [{virtualName: ephemeral0, ebs: {volumeSize: 120}}]}";
    assert_eq!(warnings(with_loss, resize), stale);

    let removal = "{additionalTags: {a: null}}";
    assert_eq!(warnings("{tags: [{name: b, value: x}, {name: a, value: x}]}", removal), [""; 0]);
    assert_eq!(warnings("{tags: [{name: Name, value: x}, {name: a, value: x}]}", removal), stale);
}

#[test]
fn a_selector_with_openshifts_role_matches_after_the_nodes_labels_are_edited() {
    let labels = json!({ROLE: "infra", "node-role.kubernetes.io/worker": ""});
    let mut pair = pair();
    pair[0]["spec"]["selector"]["matchLabels"] = labels.clone();
    pair[0]["spec"]["template"]["metadata"]["labels"] = labels;
    let (mut set, _) = join(&pair);
    assert_eq!(split(&set).0, pair);

    machine_spec(&mut set)["metadata"] = json!({});
    let (edited, _) = split(&set);
    let spec = &edited[0]["spec"];
    let roles = json!({"node-role.kubernetes.io/infra": "", "node-role.kubernetes.io/worker": ""});
    assert_eq!(spec["selector"]["matchLabels"], roles);
    assert_eq!(spec["template"]["metadata"]["labels"]["node-role.kubernetes.io/infra"], "");
    assert_eq!(bare(&join(&edited).0), bare(&set));
}
