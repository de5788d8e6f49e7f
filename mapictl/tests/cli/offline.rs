//! `validate`, `convert`, `plan`, and the command line's contract.

use std::fs;
use std::sync::LazyLock;

use serde_json::json;
use testkit::aws::Script;
use testkit::fixtures::{machine, machine_set};

use crate::{Output, command, finish, finish_unread};

const SET: &str = include_str!("../../../examples/manifests/efa-machineset.yaml");

static UNUSED_CLOUD: LazyLock<Script> = LazyLock::new(Script::start);

pub(crate) fn run(arguments: &[&str], input: &str) -> Output {
    let output = finish(&mut command(UNUSED_CLOUD.url(), arguments), input);
    assert!(UNUSED_CLOUD.take_calls().is_empty());
    output
}

fn with_typo() -> String {
    SET.replace("Type: EFA", "Type: efa")
}

#[test]
fn a_finding_is_shown_on_its_source_line() {
    let output = run(&["validate", "-"], &with_typo());
    let expected = "\
error[unknown-value]: networkInterfaceType: `efa` is not one of ENA, EFA; did you mean `EFA`?
  --> -:27:33
   |
27 |           networkInterfaceType: efa
   |                                 ^^^
   |
   = note: at spec.template.spec.providerSpec.value.networkInterfaceType of MachineSet forge-5m8dz-efa-us-east-2a

";
    assert_eq!(
        (output.status, &*output.out, &*output.err),
        (1, expected, "1 document: 1 with errors\n")
    );
    assert!(run(&["validate", "-", "--color", "always"], &with_typo()).out.contains('\u{1b}'));
}

#[test]
fn json_output_has_a_verdict_for_each_document() {
    let last = SET.replacen("  name: forge", "  name: other", 1);
    let input = format!(
        "{}---\nkind: Secret\n---\na: [\n---\n{SET}  replicas: 2\n---\n{last}",
        with_typo()
    );
    let output = run(&["validate", "--output", "json", "-"], &input);
    let documents = output.json()["documents"].take();
    let verdicts: Vec<_> =
        documents.as_array().unwrap().iter().map(|document| &document["verdict"]).collect();
    assert_eq!(verdicts, ["error", "skipped", "error", "warning", "ok"]);
    let first = json!({
        "file": "-", "index": 0, "kind": "MachineSet", "verdict": "error",
        "namespace": "openshift-machine-api", "name": "forge-5m8dz-efa-us-east-2a",
        "findings": [{
            "severity": "error", "code": "unknown-value", "reason": "NotSupported",
            "line": 27, "column": 33,
            "field": "spec.template.spec.providerSpec.value.networkInterfaceType",
            "message": "`efa` is not one of ENA, EFA; did you mean `EFA`?",
        }],
    });
    assert_eq!((output.status, &documents[0]), (1, &first));
    assert_eq!(run(&["validate", "-o", "json", "-"], "").json(), json!({"documents": []}));
}

#[test]
fn the_exit_status_follows_the_contract() {
    let warned = &SET.replace("instanceType", "instanceTyp");
    let gated = &SET.replace("  replicas: 2", "  authoritativeAPI: MachineAPI");
    let cases: [(&[&str], &str, i32); 13] = [
        (&["validate", "-", "--strict"], SET, 0),
        (&["validate", "-"], warned, 0),
        (&["validate", "-", "--strict"], warned, 1),
        (&["validate", "-", "--strict"], gated, 1),
        (&["validate", "-", "--strict", "--feature-set", "TechPreviewNoUpgrade"], gated, 0),
        (&["validate", "-", "--strict", "--feature-gate", "MachineAPIMigration=true"], gated, 0),
        (&["convert", "-"], &with_typo(), 0),
        (&["convert", "-"], "a: [", 1),
        (&["plan", "-"], &with_typo(), 1),
        (&["validate", "-", "no-such-file.yaml"], &with_typo(), 2),
        (&["validate"], "", 2),
        (&["validate", "-", "--platform", "mars"], SET, 2),
        (&["convert", "-", "--to", "machine.openshift.io/v2"], SET, 2),
    ];
    for (arguments, input, status) in cases {
        assert_eq!(run(arguments, input).status, status, "{arguments:?}");
    }
}

#[test]
fn a_folder_is_searched_in_order_for_manifests() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["b.YML", "a/z.json", "a/notes.txt", ".git/c.yaml"] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, SET).unwrap();
    }
    let root = folder.path().to_str().unwrap();
    let documents = run(&["validate", "-o", "json", root], "").json()["documents"].take();
    let files: Vec<_> = documents
        .as_array()
        .unwrap()
        .iter()
        .map(|d| &d["file"].as_str().unwrap()[root.len()..])
        .collect();
    assert_eq!(files, ["/a/z.json", "/b.YML"]);
}

#[test]
fn old_makes_it_an_update() {
    let old = tempfile::NamedTempFile::new().unwrap();
    fs::write(&old, with_typo()).unwrap();
    let update = |new: String| run(&["validate", "--old", old.path().to_str().unwrap(), "-"], &new);
    assert_eq!(update(with_typo().replace("replicas: 2", "replicas: 0")).status, 0);
    let output = update(SET.replace("machineset: forge", "machineset: other"));
    assert!(
        output.status == 1 && output.out.starts_with("error[immutable]: selector"),
        "{}",
        output.out
    );
}

#[test]
fn convert_keeps_the_data_in_either_format() {
    let documents = [
        machine(json!({"future": ["on"], "publicIP": "no"})),
        json!({"kind": "ConfigMap", "data": {"a": "0777"}}),
    ];
    let lines = format!("{}\n{}\n", documents[0], documents[1]);
    let yaml = run(&["convert", "-", "--to", "machine.openshift.io/v1beta1"], &lines).out;
    let back = run(&["convert", "-", "-o", "json"], &yaml).out;
    let back: Vec<serde_json::Value> =
        back.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(back, documents);
}

#[test]
fn convert_fills_in_defaults_when_asked() {
    let bare = machine(json!({"kind": null, "placement": null})).to_string();
    let unknown = run(&["convert", "-", "--defaults", "--strict"], &bare);
    assert!(unknown.status == 1 && unknown.err.contains("pass --platform"), "{}", unknown.err);
    let filled = run(
        &["convert", "-", "--defaults", "--platform", "aws", "--region", "eu-west-1", "-o", "json"],
        &bare,
    );
    assert_eq!(
        filled.json()["spec"]["providerSpec"]["value"]["placement"],
        json!({"region": "eu-west-1"})
    );
}

#[test]
fn plan_shows_one_replica_of_a_set_and_skips_other_platforms() {
    let other = machine_set(&machine(json!({"kind": "GCPMachineProviderSpec"})));
    let output = run(&["plan", "-", "-o", "json"], &format!("{SET}---\n{other}"));
    assert!(
        output.status == 0 && output.err.contains("no provider for GCPMachineProviderSpec"),
        "{}",
        output.err
    );
    let plans = output.json()["plans"].take();
    let [plan] = &plans.as_array().unwrap()[..] else { panic!("{plans}") };
    assert_eq!([&plan["kind"], &plan["name"]], ["MachineSet", "forge-5m8dz-efa-us-east-2a"]);
    assert_eq!(plan["namespace"], "openshift-machine-api");
    let launch = plan["steps"].as_array().unwrap().last().unwrap();
    assert_eq!([&launch["service"], &launch["operation"]], ["ec2", "RunInstances"]);
    assert_eq!(launch["request"]["NetworkInterfaces"][0]["InterfaceType"], "efa");
    assert!(run(&["plan", "-"], SET).out.contains("InterfaceType: efa"));
}

#[test]
fn apply_makes_no_call_unless_every_input_is_a_valid_machine() {
    let good = machine(json!({}));
    for (other, expected) in [
        (SET.to_owned(), "takes Machines"),
        (good.to_string(), "among the inputs twice"),
        (machine(json!({"ami": null})).to_string(), "needs an id"),
    ] {
        let output = run(&["apply", "-"], &format!("{good}\n---\n{other}"));
        assert!(output.status == 1 && output.err.contains(expected), "{}", output.err);
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let hostile = "\u{1b}[2J\u{9b}\u{202e}";
    let mut input = machine(json!({hostile: 1, "keyName": hostile}));
    input["metadata"]["name"] = json!(hostile);
    let input = format!("{}\n---\na: [{hostile}\n", input.to_string().replace('\u{9b}', "\\u009b"));
    for (command, format) in
        ["validate", "convert", "plan"].into_iter().flat_map(|c| [(c, "text"), (c, "json")])
    {
        let Output { out, err, .. } = run(&[command, "-", "-o", format], &input);
        assert!(out.contains("[2J"), "{command} {format}: {out}{err}");
        assert!(!(out + &err).contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{command} {format}");
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, format!("{SET}---\n").repeat(200)).unwrap();
    let mut child =
        command(UNUSED_CLOUD.url(), &["convert", file.path().to_str().unwrap()]).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
}

#[test]
fn a_closed_pipe_does_not_hide_a_late_error() {
    // More than one round of `validate`, whatever the number of cores.
    let cores = std::thread::available_parallelism().unwrap().get();
    let padding = format!("# {}\n", "x".repeat(cores * 30_000));
    let warned = format!("{}{padding}---\n", SET.replace("instanceType", "instanceTyp"));
    for (last, status) in [("", 0), ("a: [", 1)] {
        for name in ["validate", "convert", "plan"] {
            let mut command = command(UNUSED_CLOUD.url(), &[name, "-"]);
            assert_eq!(finish_unread(&mut command, &(warned.repeat(40) + last)), status, "{name}");
        }
    }
}

#[test]
fn a_broken_file_of_credentials_is_not_quoted() {
    let inputs = [
        "clouds:\n  lab:\n    auth:\n      application_credential_secret: \"sesame\n    b: 1\n",
        "apiVersion: v1\ndata:\n  aws_secret_access_key: \"sesame",
        "sesame\n",
        &machine(json!({"accessKey": "sesame", "tenancy": 1})).to_string(),
        &SET.replace("instanceType:", "accessKey: sesame\n          instanceType:"),
    ];
    for input in inputs {
        for arguments in [&["validate", "-"][..], &["validate", "-o", "json", "-"], &["plan", "-"]]
        {
            let output = run(arguments, input);
            let said = output.out + &output.err;
            assert!(said.contains("error") || said.contains("warning"), "{said}");
            assert!(!said.contains("sesame"), "{said}");
        }
    }
}

#[test]
fn of_very_many_findings_errors_come_first_and_the_rest_are_counted() {
    let mut changes = json!({"networkInterfaceType": "efa"});
    for number in 0..300 {
        changes[format!("future{number}")] = json!(1);
    }
    let output = run(&["validate", "-o", "json", "-"], &machine(changes).to_string());
    let findings = output.json()["documents"][0]["findings"].as_array().unwrap().clone();
    assert_eq!((output.status, findings.len()), (1, 101));
    assert!(findings.iter().any(|finding| finding["code"] == "unknown-value"));
    assert_eq!(findings[100]["message"], "this object has 201 more findings, which are not shown");
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(run(&["completions", shell], "").out.contains("cluster-id"), "{shell}");
    }
}
