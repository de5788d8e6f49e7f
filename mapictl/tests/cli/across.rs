//! The warnings of `validate` that concern several documents.

use crate::repository::{NONE, Repository, SET, indented};

fn autoscaler(target: &str) -> String {
    format!(
        "apiVersion: autoscaling.openshift.io/v1beta1\nkind: MachineAutoscaler\n\
         metadata: {{name: a, namespace: openshift-machine-api}}\nspec:\n  minReplicas: 1\n  \
         maxReplicas: 2\n  scaleTargetRef:\n    apiVersion: machine.openshift.io/v1beta1\n    \
         kind: MachineSet\n    name: {target}\n"
    )
}

fn health_check(selector: &str) -> String {
    format!(
        "apiVersion: machine.openshift.io/v1beta1\nkind: MachineHealthCheck\nmetadata: {{name: a}}\n\
         spec:\n  selector: {selector}\n  \
         unhealthyConditions: [{{type: Ready, status: 'False', timeout: 300s}}]\n"
    )
}

#[test]
fn one_name_twice_is_a_warning_only_within_a_file() {
    let twice = format!("{SET}---\n{SET}");
    let repository = Repository::with(&[("a.yaml", &twice), ("b.yaml", SET)]);
    assert_eq!(repository.findings(&["."]), ["a.yaml:28 warning duplicate-object"]);
    assert!(repository.run(&["validate", "."]).out.contains("on line 4,"));

    let elsewhere = format!("{SET}---\n{}", SET.replace("openshift-machine-api", "other"));
    assert_eq!(Repository::with(&[("a.yaml", &elsewhere)]).findings(&["."]), NONE);
    let many = format!("---\n{SET}").repeat(30);
    assert_eq!(Repository::with(&[("a.yaml", &many)]).findings(&["."]).len(), 10);
}

#[test]
fn an_autoscaler_is_compared_with_the_sets_beside_it() {
    let findings = |target: &str, others: &[(&str, &str)]| {
        Repository::with(&[&[("a/a.yaml", &*autoscaler(target))], others].concat()).findings(&["."])
    };
    let beside = ("a/set.yaml", SET);
    assert_eq!(findings("pool-a", &[beside]), NONE);
    assert_eq!(findings("pool-b", &[beside]), ["a/a.yaml:10 warning no-matching-set"]);
    assert_eq!(findings("pool-b", &[("b/set.yaml", SET)]), NONE);
    assert_eq!(findings("pool-b", &[beside, ("b/set.yaml", &SET.replace("l-a", "l-b"))]), NONE);
    assert_eq!(findings("pool-b", &[beside, ("a/more.yaml.j2", SET)]), NONE);
    let moved = SET.replace("openshift-machine-api", "other");
    assert_eq!(findings("pool-a", &[("a/set.yaml", &moved)]).len(), 1);
}

#[test]
fn a_health_check_is_compared_with_the_labels_of_their_machines() {
    for (selector, warnings) in [
        ("{matchLabels: {pool: a}}", 0),
        ("{matchLabels: {pool: b}}", 1),
        ("{matchLabels: {pool: a, machine.openshift.io/zone: z}}", 0),
        ("{matchLabels: {machine.openshift.io/cluster-api-machine-role: master}}", 0),
        ("{matchExpressions: [{key: pool, operator: In, values: [b, a]}]}", 0),
        ("{matchExpressions: [{key: pool, operator: NotIn, values: [a]}]}", 1),
        ("{matchExpressions: [{key: pool, operator: Exists}]}", 0),
        ("{matchExpressions: [{key: pool, operator: DoesNotExist}]}", 1),
    ] {
        let repository = Repository::with(&[("a.yaml", &health_check(selector)), ("b.yaml", SET)]);
        let expected = vec!["a.yaml:5 warning no-matching-set"; warnings];
        assert_eq!(repository.findings(&["a.yaml", "b.yaml"]), expected, "{selector}");
    }
}

#[test]
fn the_objects_of_a_template_are_compared_with_each_other() {
    let mut text = "apiVersion: v1\nkind: Template\nobjects:\n".to_owned();
    for object in [&autoscaler("pool-b"), SET, SET] {
        text += &format!("-\n{}", indented(object, 2));
    }
    let expected = ["a.yaml:14 warning no-matching-set", "a.yaml:43 warning duplicate-object"];
    assert_eq!(Repository::with(&[("a.yaml", &text)]).findings(&["."]), expected);
}
