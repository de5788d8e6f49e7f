//! `validate` on our kinds inside an OpenShift Template or an ACM policy.

use serde_json::json;

use crate::repository::{NONE, Repository, SET, indented, reasons};

/// The object's lines are 5 further down than in its own file.
fn template(parameters: &str, object: &str) -> Repository {
    let text = format!(
        "apiVersion: template.openshift.io/v1\nkind: Template\nparameters: [{parameters}]\n\
         objects:\n-\n{}",
        indented(object, 2)
    );
    Repository::with(&[("a.yaml", &text)])
}

/// The object's lines are 11 further down than in its own file.
fn policy(key: &str, compliance: &str, object: &str) -> Repository {
    let version = "apiVersion: policy.open-cluster-management.io/v1";
    let items =
        format!("- complianceType: {compliance}\n  objectDefinition:\n{}", indented(object, 4));
    let inner =
        format!("{version}\nkind: ConfigurationPolicy\nspec:\n  {key}\n{}", indented(&items, 4));
    let text = format!(
        "{version}\nkind: Policy\nspec:\n  policy-templates:\n  - objectDefinition:\n{}",
        indented(&inner, 6)
    );
    Repository::with(&[("a.yaml", &text)])
}

#[test]
fn a_finding_in_a_template_has_its_real_line_and_whole_path() {
    let documents = template("", &SET.replace("EFA", "efa")).documents(&["a.yaml"]);
    assert_eq!(documents.len(), 1);
    let finding = &documents[0]["findings"][0];
    let field = "objects[0].spec.template.spec.providerSpec.value.networkInterfaceType";
    assert_eq!(
        json!([finding["line"], finding["column"], finding["field"]]),
        json!([28, 35, field])
    );

    assert_eq!(template("", SET).documents(&["a.yaml"])[0]["verdict"], "ok");
    assert_eq!(template("", "kind: Service").documents(&["a.yaml"])[0]["verdict"], "skipped");
    let misspelt = template("", &SET.replace("kind: MachineSet", "kind: MachineSte"));
    assert_eq!(misspelt.findings(&["."]), ["a.yaml:7 error wrong-object"]);
}

#[test]
fn defaults_are_filled_in_and_checked() {
    let set = SET.replace("EFA", "${TYPE}").replace("replicas: 2", "replicas: ${{COUNT}}");
    let good = template("{name: TYPE, value: EFA}, {name: COUNT, value: '2'}", &set);
    assert_eq!(good.findings(&["a.yaml"]), NONE);
    assert_eq!(reasons(&good.documents(&["a.yaml"])[0]), NONE);

    let bad = template("{name: TYPE, value: efa}, {name: COUNT, value: many}", &set);
    let expected = ["a.yaml:12 error wrong-type", "a.yaml:28 error unknown-value"];
    assert_eq!(bad.findings(&["a.yaml"]), expected);
}

#[test]
fn a_value_that_is_only_a_parameter_is_no_fault() {
    let set = SET
        .replace("EFA", "${TYPE}")
        .replace("replicas: 2", "replicas: ${COUNT}")
        .replace("{pool: a}", "{pool: '${POOL}-a', '${POOL}/b': c}")
        .replace("{id: ami-0123456789abcdef0}", "${{AMI}}");
    let repository = template("{name: TYPE, value: ''}, {name: COUNT, value: '2'}", &set);
    assert_eq!(repository.findings(&["a.yaml"]), NONE);
    assert_eq!(reasons(&repository.documents(&["a.yaml"])[0]), ["parameter"]);
}

#[test]
fn a_policy_is_checked_for_what_it_sets() {
    let partial = "apiVersion: machine.openshift.io/v1beta1\nkind: MachineSet\nspec: {replicas: 3}";
    let templated = SET.replace("s: 2", "s: '{{hub .Count | toInt hub}}'").replace("EFA", "efa");
    for key in ["object-templates:", "object-templates-raw: |"] {
        let findings = |object: &str| policy(key, "musthave", object).findings(&["a.yaml"]);
        assert_eq!(findings(partial), NONE);
        assert_eq!(findings(&partial.replace("3}", "x}")), ["a.yaml:14 error wrong-type"]);
        assert_eq!(findings(&templated), ["a.yaml:34 error unknown-value"]);
        let mismatch = SET.replacen("pool: a", "pool: b", 1);
        assert_eq!(findings(&mismatch), ["a.yaml:23 warning selector-mismatch"]);
        assert_eq!(policy(key, "mustnothave", &templated).findings(&["a.yaml"]), NONE);

        let document = &policy(key, "musthave", &templated).documents(&["a.yaml"])[0];
        assert_eq!(document["findings"][0]["column"], 47);
        assert_eq!(reasons(document), ["partial", "template"]);
    }
}

#[test]
fn a_raw_template_with_a_loop_is_named_and_a_broken_one_fails() {
    let key = "object-templates-raw: |\n    {{- range $zone := list 1 2 }}";
    let document = &policy(key, "musthave", SET).documents(&["a.yaml"])[0];
    assert_eq!((&document["verdict"], reasons(document)), (&json!("skipped"), vec!["template"]));

    let broken = policy("object-templates-raw: |", "musthave", &SET.replace("s: 2", "s: 2: 3"));
    assert_eq!(broken.findings(&["."]), ["a.yaml:18 error syntax"]);
}

#[test]
fn the_objects_of_one_template_share_the_limit_on_findings() {
    let empty = "{apiVersion: machine.openshift.io/v1beta1, kind: Machine},".repeat(300);
    let text = format!("apiVersion: v1\nkind: Template\nobjects: [{empty}]");
    let findings = Repository::with(&[("a.yaml", &text)]).findings(&["."]);
    assert_eq!((findings.len(), &*findings[100]), (101, "a.yaml:1 error limit"));
}
