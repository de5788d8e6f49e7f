//! What `convert` leaves as it is, and `--in-place`.

use std::fs;
use std::path::Path;

use serde_json::json;
use tempfile::TempDir;

use crate::offline::run;
use crate::{Output, command, finish};

const HUB: &str = "infrastructure.cluster.x-k8s.io/v1beta2";

const DEPLOYMENT: &str = "\
# The workers.
kind: MachineDeployment
apiVersion: cluster.x-k8s.io/v1beta1
spec:
  replicas: ${COUNT}
  template:
    spec:
      infrastructureRef:
        apiVersion: infrastructure.cluster.x-k8s.io/v1alpha7
        kind: OpenStackMachineTemplate
        name: ${NAME}-md-0
";

const OLD: &str = "\
---
kind: OpenStackMachineTemplate
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha7
metadata: {name: \"${NAME}-md-0\"}
spec:
  template:
    spec:
      # Ask before you change this.
      flavor: ${FLAVOR} # 8 cores
      sshKeyName: ${KEY:=\"\"}

      rootVolume:
        diskSize: ${SIZE} # GiB
        availabilityZone: 'a'
      image: node
      serverMetadata:
        # For billing.
        team: node # Not the image.
";

const NEW: &str = "\
---
kind: OpenStackMachineTemplate
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
metadata: {name: \"${NAME}-md-0\"}
spec:
  template:
    spec:
      # Ask before you change this.
      flavor:
        filter:
          name: ${FLAVOR} # 8 cores
      sshKeyName: ${KEY:=\"\"}

      rootVolume:
        sizeGiB: ${SIZE} # GiB
        availabilityZone:
          from: Name
          name: 'a'
      image:
        filter:
          name: node
      serverMetadata:
        # For billing.
        - key: team
          value: node # Not the image.
";

pub(crate) fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

pub(crate) fn convert_in(folder: &TempDir, arguments: &[&str]) -> Output {
    let arguments = [&["convert"], arguments].concat();
    finish(command("http://127.0.0.1:9", &arguments).current_dir(folder), "")
}

/// Returns the text of each file in `folder`, hidden ones too, in the order of their names.
pub(crate) fn contents(folder: &TempDir) -> Vec<String> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn a_template_changes_only_where_it_is_converted() {
    let template = format!("{DEPLOYMENT}{OLD}");
    assert_eq!(run(&["convert", "-"], &template).out, template);
    let output = run(&["convert", "-", "--to", HUB], &template);
    assert_eq!((output.status, output.out), (0, format!("{DEPLOYMENT}{NEW}")));
}

#[test]
fn defaults_are_added_and_the_rest_stays() {
    let set = "\
kind: MachineHealthCheck # Ours.
apiVersion: machine.openshift.io/v1beta1
spec:
  selector: {}
  maxUnhealthy: ${MAX}
";
    let output = run(&["convert", "-", "--defaults"], set);
    assert_eq!(output.out, format!("{set}  nodeStartupTimeout: \"10m\"\n"));
}

#[test]
fn a_reference_to_the_old_version_gets_a_warning() {
    let output = run(&["convert", "-", "--to", HUB, "--strict"], DEPLOYMENT);
    assert_eq!(output.status, 1);
    for part in ["warning[stale-reference]", "-:9:21", &format!("change it to {HUB}")] {
        assert!(output.err.contains(part), "{}", output.err);
    }
    let output = run(&["convert", "-", "--to", "machine.openshift.io/v1beta1"], DEPLOYMENT);
    assert!(output.err.contains("and the kind to MachineSet"), "{}", output.err);
    assert!(testkit::manual().contains("`stale-reference`"));

    let updated = DEPLOYMENT.replace("v1alpha7", "v1beta2");
    let not_converted = DEPLOYMENT.replace("OpenStackMachineTemplate", "OpenStackCluster");
    for input in [updated, not_converted] {
        let output = run(&["convert", "-", "--to", HUB, "--strict"], &input);
        assert_eq!((output.status, &*output.err), (0, ""));
    }
}

#[test]
fn several_files_make_one_stream() {
    let folder = folder(&[
        ("1.yaml", "a: 1"),
        ("2.yaml", "\u{feff}b: 2\n"),
        ("3.yaml", "---\nc: 3\n"),
        ("4.json", "{\"d\": 4}{\"e\": 5}"),
        ("5.yaml", "%YAML 1.1\n---\nf: 6\n"),
    ]);
    let expected = "a: 1\n---\nb: 2\n---\nc: 3\n---\nd: 4\n---\ne: 5\n...\n%YAML 1.1\n---\nf: 6\n";
    assert_eq!(convert_in(&folder, &["."]).out, expected);
}

#[test]
fn in_place_rewrites_only_the_files_that_change() {
    let windows = |text: &str| format!("\u{feff}{DEPLOYMENT}{text}").replace('\n', "\r\n");
    let json = |version: &str| {
        format!("{{\"kind\":\"OpenStackMachine\",\"apiVersion\":{}}}", json!(version))
    };
    let old_json = json("infrastructure.cluster.x-k8s.io/v1beta1");
    let folder = folder(&[("a.yaml", &windows(OLD)), ("b.json", &old_json), ("c.yaml", NEW)]);
    let modified = || folder.path().join("c.yaml").metadata().unwrap().modified().unwrap();
    let before = modified();

    let output = convert_in(&folder, &["--in-place", "--to", HUB, "."]);
    assert_eq!((output.status, &*output.out), (0, ""), "{}", output.err);
    assert!(output.err.ends_with("changed ./a.yaml\nchanged ./b.json\n"), "{}", output.err);
    assert_eq!(contents(&folder), [&windows(NEW), &json(HUB), NEW]);
    assert_eq!(modified(), before);
}

#[test]
fn in_place_changes_no_file_if_anything_fails() {
    let broken = format!("{OLD}a: [");
    let too_old = OLD.replace("v1alpha7", "v1alpha5");
    let cases: [(&str, &[&str], i32); 6] = [
        (&broken, &[], 1),
        (&too_old, &[], 1),
        (DEPLOYMENT, &["--strict"], 1),
        ("", &["missing.yaml"], 2),
        ("", &["-"], 2),
        ("", &["-o", "json"], 2),
    ];
    for (other, arguments, status) in cases {
        let folder = folder(&[("a.yaml", OLD), ("b.yaml", other)]);
        let output = convert_in(&folder, &[&["--in-place", "--to", HUB, "."], arguments].concat());
        assert_eq!(output.status, status, "{}", output.err);
        assert_eq!(contents(&folder), [OLD, other]);
    }
}

#[cfg(unix)]
#[test]
fn in_place_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = folder(&[("target.yaml", OLD)]);
    let [link, target] = ["link.yaml", "target.yaml"].map(|name| folder.path().join(name));
    symlink(&target, &link).unwrap();
    for (mode, status, text) in [(0o440, 2, OLD), (0o640, 0, NEW)] {
        fs::set_permissions(&target, fs::Permissions::from_mode(mode)).unwrap();
        assert_eq!(convert_in(&folder, &["--in-place", "--to", HUB, "."]).status, status);
        assert_eq!(contents(&folder), [text, text]);
        assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, mode);
        assert!(link.is_symlink());
    }
}

fn is_yaml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "yaml" || extension == "yml")
}

#[test]
#[ignore = "needs ../shared"]
fn each_yaml_file_of_the_corpus_comes_back_byte_for_byte() {
    let mut count = 0;
    for entry in walkdir::WalkDir::new(testkit::shared("corpus")) {
        let path = entry.unwrap().into_path();
        if is_yaml(&path) {
            let output = run(&["convert", path.to_str().unwrap()], "");
            let is_same = output.out == fs::read_to_string(&path).unwrap();
            assert!(is_same, "{}: {}", path.display(), output.err);
            count += 1;
        }
    }
    assert!(count > 200, "{count}");
}

#[test]
fn in_place_passes_over_what_is_not_a_manifest_in_a_folder() {
    let (patch, helm) = ("- op: remove\n  path: /a\n", "{{- if .Values.a }}\nkind: Service\n");
    let folder = folder(&[("a.yaml", &format!("{helm}{OLD}")), ("b.yaml", patch)]);
    assert_eq!(convert_in(&folder, &["--in-place", "--to", HUB, "a.yaml"]).status, 1);
    let output = convert_in(&folder, &["--in-place", "--to", HUB, "."]);
    assert_eq!(output.status, 0, "{}", output.err);
    assert_eq!(contents(&folder), [&format!("{helm}{NEW}"), patch]);
}
