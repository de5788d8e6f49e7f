//! `crd`, `schema` and `webhook manifests`.

use serde_json::Value;

use crate::{Output, command, finish};

pub(crate) fn run(arguments: &[&str]) -> Output {
    finish(&mut command("http://127.0.0.1:9", arguments), "")
}

#[test]
fn crds_go_by_kind_and_feature_set() {
    let all = run(&["crd", "-o", "json"]);
    assert_eq!(all.out.lines().flat_map(serde_json::from_str::<Value>).count(), 8);
    let has_gated_field = |flags: &[&str]| {
        run(&[&["crd", "machines"], flags].concat()).out.contains("authoritativeAPI:")
    };
    assert!(!has_gated_field(&[]) && has_gated_field(&["--feature-set", "TechPreviewNoUpgrade"]));
    let typo = run(&["crd", "MachineSte"]);
    assert!(typo.status == 2 && typo.err.contains("did you mean MachineSet?"), "{}", typo.err);
}

#[test]
fn schemas_are_written_where_kubeconform_looks() {
    let dir = tempfile::tempdir().unwrap();
    assert_eq!(run(&["schema", "--strict", "--dir", dir.path().to_str().unwrap()]).status, 0);
    let file =
        std::fs::read(dir.path().join("machine.openshift.io/machineset_v1beta1.json")).unwrap();
    assert_eq!(
        serde_json::from_slice::<Value>(&file).unwrap(),
        run(&["schema", "machinesets", "--strict"]).json()
    );
}

#[test]
fn a_private_key_is_not_taken_for_a_ca_bundle() {
    let ((certificate, key), file) =
        (testkit::tls::self_signed(), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, certificate + &key).unwrap();
    let output = run(&["webhook", "manifests", "--ca-bundle", file.path().to_str().unwrap()]);
    assert!(
        output.status == 2 && output.out.is_empty() && output.err.contains("no key"),
        "{}",
        output.err
    );
}

#[test]
fn a_ca_bundle_is_embedded_clean_or_not_at_all() {
    let ((certificate, _), file) =
        (testkit::tls::self_signed(), tempfile::NamedTempFile::new().unwrap());
    let crd_with = |pem: &str| {
        std::fs::write(&file, pem).unwrap();
        run(&["crd", "osm", "--ca-bundle", file.path().to_str().unwrap()])
    };
    let clean = crd_with(&certificate);
    assert!(clean.out.contains("caBundle"), "{}", clean.err);
    assert_eq!(crd_with(&format!("\u{feff}{}", certificate.replace('\n', "\r\n"))).out, clean.out);
    let cut = crd_with(&certificate[..200]);
    assert!(cut.status == 2 && cut.out.is_empty() && cut.err.contains("damaged"), "{}", cut.err);
}

#[test]
fn the_kinds_that_manage_machines_are_printed_only_when_asked_for() {
    for command in [&["crd"][..], &["webhook", "manifests"]] {
        let printed = |more: &[&str]| run(&[command, more].concat()).out;
        let by_default = printed(&[]);
        let all = printed(&["--all"]);
        for plural in [
            "controlplanemachinesets",
            "machinehealthchecks",
            "machineautoscalers",
            "clusterautoscalers",
        ] {
            assert!(!by_default.contains(plural) && all.contains(plural), "{command:?} {plural}");
            assert!(printed(&[plural]).contains(plural), "{command:?} {plural}");
        }
        assert!(by_default.contains("pacemakerclusters"), "{command:?}");
    }
}
