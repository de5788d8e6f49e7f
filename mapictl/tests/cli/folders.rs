//! `validate` on a folder that also holds templates, patches and other projects' files.

use serde_json::json;

use crate::repository::{NONE, Repository, SET, indented, reasons};

const PATCH: &str = "apiVersion: machine.openshift.io/v1beta1\nkind: MachineSet\n\
                     metadata: {name: pool-a}\nspec:\n  replicas: 4\n";

#[test]
fn what_is_not_ours_is_passed_over_in_a_folder_and_fails_when_named() {
    for text in [
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\n",
        "- hosts: all\n  tasks:\n  - debug: {msg: hello}\n",
        "- op: replace\n  path: /spec/replicas\n  value: 4\n",
        "{% for zone in zones %}\n- {{ zone }}\n{% endfor %}\n",
        "spec: {size: 3}\n",
        "kind: Machine\ncommand: [ls]\n",
        "apiVersion: config.openshift.io/v1\nkind: OAuth\nspec: [\n",
        "apiVersion: cluster.x-k8s.io/v1beta1\nkind: MachineSet\nspec: [\n",
        "{\"name\": \"settings\", // a comment\n \"a\": 1",
    ] {
        let repository = Repository::with(&[("a.yaml", text), ("set.yaml", SET)]);
        let output = repository.run(&["validate", "--strict", "."]);
        assert_eq!((output.status, &*output.out), (0, ""), "{text}");
        assert!(output.err.contains("1 of other text, passed over"), "{}", output.err);
        assert_eq!(repository.run(&["plan", "."]).status, 0, "{text}");
        assert_eq!(repository.run(&["validate", "a.yaml"]).status, 1, "{text}");
    }
}

#[test]
fn a_broken_manifest_of_ours_still_fails() {
    let broken = SET.replace("replicas: 2", "replicas: [2");
    for text in [
        broken.clone(),
        format!("# Once rendered from {{{{ .Values }}}}.\n{broken}"),
        broken.replace("pool-a", "${NAME}"),
        indented(&broken, 4),
        broken.replace("pool-a", "'{{ .Values.name }}'"),
        broken.replace("kind: MachineSet", "kind: Machine\"Set"),
        SET.replace("\nkind: MachineSet", "\n  kind: MachineSet"),
        SET.replace("kind: MachineSet", "kind: MachineSte"),
        SET.replacen("apiVersion: machine.openshift.io/v1beta1\n", "", 1),
        SET.replacen("v1beta1", "v2", 1).replace("pool-a", "'{{ name }}'"),
        format!("apiVersion: v1\nitems:\n-\n{}", indented(SET, 2)),
        "{\"apiVersion\": \"machine.openshift.io/v1beta1\", \"kind\": \"Machine\", ".to_owned(),
        "apiVersion: v1\nbaseDomain: example.com\nplatform: [\n".to_owned(),
    ] {
        let repository = Repository::with(&[("a.yaml", &text)]);
        assert_eq!(repository.run(&["validate", "."]).status, 1, "{text}");
    }
}

#[test]
fn another_tools_platform_key_makes_no_install_config() {
    let repository = Repository::with(&[("a.yaml", "apiVersion: v2\nplatform: linux\n")]);
    assert_eq!(repository.documents(&["."])[0]["verdict"], "skipped");
}

#[test]
fn a_file_in_another_encoding_fails_only_if_it_is_ours() {
    let repository = Repository::with(&[]);
    for (text, status) in [(SET, 1), ("greeting: hello\n", 0)] {
        let bytes = [b"# caf\xe9\n", text.as_bytes()].concat();
        std::fs::write(repository.0.path().join("a.yaml"), bytes).unwrap();
        assert_eq!(repository.run(&["validate", "."]).status, status);
    }
}

#[test]
fn a_template_of_ours_is_named_with_how_to_render_it() {
    for (file, text, tool) in [
        ("set.yaml", SET.replace("pool-a", "{{ .Values.name }}"), "helm template"),
        ("set.yaml", format!("{{{{- if .Values.on }}}}\n{SET}{{{{- end }}}}\n"), "helm template"),
        ("set.yaml", SET.replace("pool-a", r#""{{ include "name" . }}""#), "helm template"),
        ("set.yml", format!("{{% if on %}}\n{SET}{{% endif %}}\n"), "jinja2"),
        ("set.yaml.j2", SET.replace("pool-a", "'{{ name }}'"), "jinja2"),
        ("set.tpl", SET.replace("pool-a", "${NAME}"), "envsubst"),
        ("set.yaml", SET.replace("ami-0123456789abcdef0", "${AMI}"), "envsubst"),
        ("set.yaml", SET.replace("pool-a", "#@ data.values.name"), "ytt"),
    ] {
        let repository = Repository::with(&[(file, &text), ("motd.j2", "Hello, {{ name }}")]);
        let output = repository.run(&["validate", "."]);
        assert_eq!(output.status, 0, "{text}{}", output.out);
        assert!(output.err.starts_with(&format!("unchecked: ./{file}:")), "{}", output.err);
        assert!(output.err.contains(tool), "{}", output.err);
        assert!(output.err.ends_with("1 document: 1 unchecked\n"), "{}", output.err);
        let document = &repository.documents(&["."])[0];
        assert_eq!(
            (&document["verdict"], reasons(document)),
            (&json!("skipped"), vec!["template"])
        );
    }
}

#[test]
fn a_template_that_is_valid_yaml_is_checked_but_for_its_unfilled_values() {
    let text = SET.replace("replicas: 2", "replicas: '{{ .Values.count }}'").replace("EFA", "efa");
    let repository = Repository::with(&[("a.yaml", &text)]);
    assert_eq!(repository.findings(&["."]), ["a.yaml:23 error unknown-value"]);
    assert_eq!(repository.documents(&["."])[0]["unchecked"][0]["fields"], json!(["spec.replicas"]));

    for variable in ["s: ${COUNT}", "s: $(COUNT)", "s: $COUNT"] {
        let repository = Repository::with(&[("a.yaml", &SET.replace("s: 2", variable))]);
        assert_eq!(repository.findings(&["."]), ["a.yaml:7 warning wrong-type"]);
        assert_eq!(repository.findings(&["a.yaml"]), ["a.yaml:7 error wrong-type"]);
    }
}

#[test]
fn a_listed_patch_is_checked_for_what_it_sets() {
    for listing in ["patches:\n- path: ../p/more.yaml", "patchesStrategicMerge: [../p/more.yaml]"] {
        let with_patch = |patch: &str| {
            Repository::with(&[
                ("base/kustomization.yaml", "resources: [set.yaml]"),
                ("base/set.yaml", SET),
                ("prod/kustomization.yml", &format!("resources: [../base]\n{listing}")),
                ("p/more.yaml", patch),
            ])
        };
        let repository = with_patch(PATCH);
        assert_eq!(repository.findings(&["."]), NONE);
        assert_eq!(reasons(&repository.documents(&["."])[2]), ["partial"]);
        assert_eq!(repository.findings(&[".", "--old", "."]), NONE);
        assert_eq!(repository.run(&["validate", "p/more.yaml"]).status, 1);

        let directive = PATCH.replace("pool-a", "'*'") + "  selector: {$patch: delete}\n";
        assert_eq!(with_patch(&directive).findings(&["."]), NONE);
        let wrong = with_patch(&PATCH.replace('4', "four"));
        assert_eq!(wrong.findings(&["."]), ["p/more.yaml:5 error wrong-type"]);
        // The platform comes from the base.
        let spec = "  template: {spec: {providerSpec: {value: {networkInterfaceType: efa}}}}";
        let wrong = with_patch(&format!("{PATCH}{spec}"));
        assert_eq!(wrong.findings(&["."]), ["p/more.yaml:6 error unknown-value"]);
    }
}

#[test]
fn a_patch_is_known_from_a_kustomization_above_the_folder() {
    let repository = Repository::with(&[
        ("kustomization.yaml", "patches: [{path: patches/more.yaml}]"),
        ("patches/more.yaml", PATCH),
        ("patches/unlisted.yaml", PATCH),
    ]);
    let documents = repository.documents(&["patches"]);
    assert_eq!([&documents[0]["verdict"], &documents[1]["verdict"]], ["ok", "error"]);
}

#[test]
fn a_broken_kustomization_is_named() {
    let repository = Repository::with(&[("kustomization.yaml", "patches: [")]);
    assert_eq!(reasons(&repository.documents(&["."])[0]), ["unreadable"]);
}

#[test]
fn an_inline_patch_is_checked_on_its_own_lines_and_a_json_patch_is_named() {
    let kustomization = format!(
        "patches:\n- {{path: ops.yaml, target: {{kind: MachineSet}}}}\n- patch: |-\n{}",
        indented(&PATCH.replace('4', "four"), 4)
    );
    let repository = Repository::with(&[
        ("kustomization.yaml", &kustomization),
        ("ops.yaml", "- {op: remove, path: /spec/replicas}"),
    ]);
    assert_eq!(repository.findings(&["."]), ["kustomization.yaml:8 error wrong-type"]);
    assert!(repository.run(&["validate", "."]).err.contains("unchecked: ./ops.yaml:1: "));
}

#[test]
fn exclude_leaves_out_names_and_paths_but_no_named_file() {
    let broken = SET.replace("EFA", "efa");
    let repository = Repository::with(&[("top/old/deep/a.yaml", &broken), ("top/b.yaml", SET)]);
    let status = |glob, path| repository.run(&["validate", "--exclude", glob, path]).status;
    for glob in ["old", "old/", "a.*", "top/old", "./top/old/**", "**/deep/*.yaml"] {
        assert_eq!([status(glob, "."), status(glob, "top")], [0, 0], "{glob}");
    }
    assert_eq!(status("old/deep", "top"), 0);
    assert_eq!([status("ol", "."), status("top/*.yaml", "."), status("/old", ".")], [1, 1, 1]);
    assert_eq!(status("a.yaml", "top/old/deep/a.yaml"), 1);
    assert_eq!(status("[", "."), 2);
}

#[test]
fn ok_says_what_was_not_checked() {
    let config = "apiVersion: v1\nmetadata: {name: demo}\nbaseDomain: example.com\n\
                  platform: {none: {}}\npullSecret: '{\"auths\":{\"a\":{\"auth\":\"YTpi\"}}}'\n\
                  operatorPublishingStrategy: {ingress: External}\n";
    let other = SET.replace("AWSMachineProviderConfig", "LibvirtMachineProviderConfig");
    let repository = Repository::with(&[("a.yaml", SET), ("b.yaml", &other), ("c.yaml", config)]);
    let documents = repository.documents(&["."]);
    assert!(documents.iter().all(|document| document["verdict"] == "ok"), "{documents:?}");
    let all: Vec<_> = documents.iter().map(reasons).collect();
    assert_eq!(all, [vec![], vec!["provider-spec"], vec!["untyped"]]);
    assert_eq!(documents[2]["unchecked"][0]["fields"], json!(["operatorPublishingStrategy"]));

    let output = repository.run(&["validate", "--strict", "."]);
    assert_eq!((output.status, &*output.out), (0, ""));
    assert!(output.err.contains("b.yaml:15: MachineSet pool-a: spec.template.spec.providerSpec"));
    assert!(output.err.ends_with("3 ok; 2 checked only in part\n"), "{}", output.err);
}
