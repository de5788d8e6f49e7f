//! The templates, patches and inner objects that a command cannot work on, and must not hide.

use crate::repository::{Repository, SET, indented};

const HUB: &str = "infrastructure.cluster.x-k8s.io/v1beta2";

const OLD: &str = "\
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha7
kind: OpenStackMachineTemplate
metadata: {name: pool}
spec:
  template:
    spec:
      serverGroupID: null
      rootVolume: {diskSize: 80}
";

const LISTS_PATCH: &str = "patches:\n- path: patch.yaml\n";

fn in_template(object: &str) -> String {
    let head = "apiVersion: template.openshift.io/v1\nkind: Template\nobjects:\n-\n";
    format!("{head}{}", indented(object, 2))
}

#[test]
fn plan_names_the_templates_and_patches_that_it_skips() {
    let patch = "apiVersion: machine.openshift.io/v1beta1\nkind: MachineSet\nspec: {replicas: 4}\n";
    let repository = Repository::with(&[
        ("kustomization.yaml", LISTS_PATCH),
        ("motd.j2", "Welcome to {{ host }}\n"),
        ("patch.yaml", patch),
        ("set.yaml", SET),
        ("set.yaml.j2", SET),
        ("template.yaml", &in_template(SET)),
    ]);
    let output = repository.run(&["plan", ".", "-o", "json"]);
    assert_eq!(output.status, 0, "{}", output.err);
    assert_eq!(output.json()["plans"].as_array().unwrap().len(), 1);
    for part in [
        "patch.yaml: the MachineSet here is skipped, since it is a patch",
        "set.yaml.j2: the MachineSet here is skipped, since it is in a template",
        "template.yaml:5:3: the MachineSet here is skipped, since it is inside another object",
    ] {
        assert!(output.err.contains(part), "{}", output.err);
    }
    assert!(!output.err.contains("motd"), "{}", output.err);
}

#[test]
fn plan_and_convert_can_exclude_a_chart() {
    let chart = SET.replace("replicas: 2", "replicas: {{ .Values.count }}");
    let repository = Repository::with(&[("chart/set.yaml", &chart), ("set.yaml", SET)]);
    for command in ["plan", "convert"] {
        assert_eq!(repository.run(&[command, "."]).status, 1);
        assert_eq!(repository.run(&[command, ".", "--exclude", "chart"]).status, 0);
    }
}

#[test]
fn convert_leaves_a_patch_as_it_is() {
    let repository = Repository::with(&[("kustomization.yaml", LISTS_PATCH), ("patch.yaml", OLD)]);
    let output = repository.run(&["convert", ".", "--in-place", "--to", HUB]);
    assert_eq!(output.status, 0, "{}", output.err);
    let warning = "patch.yaml:1:1: OpenStackMachineTemplate pool: it is left as it is";
    assert!(output.err.contains(warning), "{}", output.err);
    assert_eq!(repository.run(&["convert", "patch.yaml"]).out, OLD);

    let repository = Repository::with(&[("kustomization.yaml", LISTS_PATCH), ("patch.yaml", SET)]);
    let output = repository.run(&["convert", ".", "--defaults"]);
    assert_eq!(output.out, format!("{LISTS_PATCH}---\n{SET}"));
}

#[test]
fn convert_warns_of_what_stays_in_the_old_version() {
    let inline = format!("patches:\n- patch: |\n{}", indented(OLD, 4));
    let target = "patches:\n- target:\n    version: v1alpha7\n    kind: OpenStackMachineTemplate\n";
    for (name, text, part) in [
        ("a.yaml.j2", OLD, "since it is in a template"),
        ("a.yaml", &in_template(OLD), "this is a whole object"),
        ("kustomization.yaml", &inline, "since it is inside another object"),
        ("kustomization.yaml", target, "kustomization.yaml:3:14"),
    ] {
        let output = Repository::with(&[(name, text)]).run(&["convert", ".", "--to", HUB]);
        assert_eq!(output.status, 0, "{}", output.err);
        assert!(output.err.contains(part), "{}", output.err);
        assert_eq!(output.err.matches("warning").count(), 1, "{}", output.err);
    }
    let of_cluster_api = in_template("apiVersion: cluster.x-k8s.io/v1beta1\nkind: MachineSet\n");
    for text in [inline.as_str(), target, &of_cluster_api] {
        let text = text.replace("v1alpha7", "v1beta2");
        let repository = Repository::with(&[("kustomization.yaml", &text)]);
        assert_eq!(repository.run(&["convert", ".", "--to", HUB]).err, "");
    }
}

#[test]
fn validate_names_a_patch_that_has_only_its_target_to_give_its_kind() {
    let repository = Repository::with(&[
        ("kustomization.yaml", &format!("{LISTS_PATCH}  target: {{kind: MachineSet}}\n")),
        ("patch.yaml", "apiVersion: v1\nkind: Any\nmetadata: {name: any}\nspec: {replicas: -1}\n"),
    ]);
    let output = repository.run(&["validate", "--strict", "."]);
    assert_eq!(output.status, 0, "{}", output.err);
    assert!(output.err.contains("unchecked: ./patch.yaml:1"), "{}", output.err);
}
