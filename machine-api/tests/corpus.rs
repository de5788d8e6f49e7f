//! Compares our findings with upstream's published manifests, and with the recorded verdicts of
//! its webhooks.
//!
//! Each test takes every entry of the folder that it reads. The only way to leave a manifest out
//! is to list it in [`UNTYPED`] with a reason, and an entry that is no longer needed fails a test.

#![cfg(test)]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use machine_api::prelude::*;
use machine_api::types::install::InstallConfig;
use machine_api::types::machine::v1beta1::aws::AwsMachineProviderConfig;
use machine_api::validation::{Finding, Report, Severity, check};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::wire::{AnyWire, Dialect, Field, Inspector, View, Wire};
use serde_json::{Value, json};
use testkit::shared;

const PROVIDER_SPEC: &str = "spec.providerSpec.value";

/// The folder of the published manifests that break their own schema.
const NONCONFORMING: &str = "manifests/nonconforming/";

/// Manifests that are left out because we have no types for them.
struct Exception {
    /// The start of their paths, relative to the corpus.
    prefix: &'static str,
    reason: &'static str,
}

const UNTYPED: &[Exception] = &[Exception {
    prefix: "manifests/capo/v1alpha5-",
    reason: "our oldest version of OpenStackMachineTemplate is v1alpha6",
}];

/// Returns every file in `folder` and in its subfolders, in order.
fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_under(&path));
        } else {
            files.push(path);
        }
    }
    assert!(!files.is_empty(), "{folder:?} is empty");
    files.sort();
    files
}

/// Returns the path of every published manifest, relative to the corpus.
fn all_manifests() -> Vec<String> {
    let corpus = shared("corpus");
    let files = files_under(&corpus.join("manifests"));
    files.iter().map(|file| relative_name(file, &corpus)).collect()
}

/// Returns the published manifests that no exception covers.
fn typed_manifests() -> Vec<String> {
    let mut names = all_manifests();
    names.retain(|name| !UNTYPED.iter().any(|exception| name.starts_with(exception.prefix)));
    names
}

fn relative_name(file: &Path, folder: &Path) -> String {
    file.strip_prefix(folder).unwrap().to_str().unwrap().to_owned()
}

fn read_json_lines(path: &Path) -> Vec<Value> {
    let text = fs::read_to_string(path).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn read_value(path: &Path) -> Value {
    manifest::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn read_document(path: &Path) -> manifest::Document {
    manifest::Reader::new(fs::File::open(path).unwrap()).next().unwrap().unwrap()
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().unwrap().iter().map(|text| text.as_str().unwrap())
}

fn fields<'a>(findings: impl Iterator<Item = &'a Finding>) -> BTreeSet<String> {
    findings.map(|finding| finding.field().to_string()).collect()
}

/// Returns the findings on a file, after asserting that it is written back as the same data.
fn check_file(path: &Path) -> Report {
    let document = read_document(path);
    let object = document.object().unwrap_or_else(|error| panic!("{path:?}: {error}"));
    let object = object.unwrap_or_else(|| panic!("{path:?} is not of one of our kinds"));
    let written = manifest::to_yaml(&object).unwrap();
    assert_eq!(manifest::from_str::<Value>(&written).unwrap(), document.to_json(), "{path:?}");
    check(object, &Context::default())
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_exceptions_still_apply() {
    let manifests = all_manifests();
    for Exception { prefix, reason } in UNTYPED {
        let names: Vec<_> = manifests.iter().filter(|name| name.starts_with(prefix)).collect();
        assert!(!names.is_empty(), "no manifest begins with {prefix}; remove the exception");
        for name in names {
            let object = read_document(&shared("corpus").join(name)).object();
            let is_typed = matches!(object, Ok(Some(_)));
            assert!(!is_typed, "{name} has types now; remove the exception \"{reason}\"");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_manifests_round_trip_with_no_false_error() {
    let mut names = typed_manifests();
    names.retain(|name| !name.starts_with(NONCONFORMING));
    assert!(!names.is_empty());
    for name in names {
        let path = shared("corpus").join(&name);
        let errors = fields(check_file(&path).errors());

        // Upstream publishes manifests with `ami.filters`, which its own webhook refuses.
        let spec = read_value(&path)["spec"].take();
        let machine_spec = spec.pointer("/template/spec").unwrap_or(&spec);
        let has_ami_filter = machine_spec.pointer("/providerSpec/value/ami/filters").is_some();
        assert_eq!(errors.len(), usize::from(has_ami_filter), "{name}: {errors:?}");
        assert!(errors.iter().all(|field| field.ends_with(".ami")), "{name}: {errors:?}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_nonconforming_manifests_get_a_finding_on_each_known_problem() {
    let sources = read_json_lines(&shared("corpus/SOURCES.jsonl"));
    let mut names = typed_manifests();
    names.retain(|name| name.starts_with(NONCONFORMING));
    assert!(!names.is_empty());
    for name in names {
        let source = sources.iter().find(|source| source["file"] == name);
        let source = source.unwrap_or_else(|| panic!("{name} is not in SOURCES.jsonl"));
        let found = fields(check_file(&shared("corpus").join(&name)).iter());
        for problem in strings(&source["problems"]) {
            // A missing field is listed as a problem of its parent.
            let (path, fault) = problem.split_once(": ").unwrap();
            let is_on_problem =
                |field: &String| field == path || (fault == "required" && field.starts_with(path));
            assert!(found.iter().any(is_on_problem), "{name}: {problem}: {found:?}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_cases_get_their_expected_verdicts() {
    let folder = shared("cases");
    let expected = read_value(&folder.join("expected.json"));
    let cases = expected.as_object().unwrap();

    // The files of `install-configs/` state their verdicts in their own headers.
    let mut files = files_under(&folder);
    files.retain(|file| file.extension().is_some_and(|extension| extension == "yaml"));
    files.retain(|file| !file.starts_with(folder.join("install-configs")));
    let names: BTreeSet<_> = files.iter().map(|file| relative_name(file, &folder)).collect();
    assert!(!names.is_empty());
    assert_eq!(names, cases.keys().cloned().collect(), "each case needs a file and a verdict");

    for (name, case) in cases {
        let report = check_file(&folder.join(name));
        assert_eq!(report.has_errors(), case["verdict"] == "error", "{name}: {report}");
        if case["verdict"] != "ok" {
            let severity = if report.has_errors() { Severity::Error } else { Severity::Warning };
            let found = fields(report.iter().filter(|finding| finding.severity() == severity));
            assert!(found.contains(case["field"].as_str().unwrap()), "{name}: {report}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_admission_verdicts_and_defaults_agree() {
    let mut only_we_refuse = BTreeSet::new();
    for file in files_under(&shared("corpus/admission")) {
        let context = context_of_recording(&file);
        for case in read_json_lines(&file) {
            let name = case["name"].as_str().unwrap();
            let machine: Machine = serde_json::from_value(case["machine"].clone()).unwrap();
            assert_eq!(json!(machine), case["machine"], "{name}");

            let report = check(Object::from(machine.clone()), &context);
            assert_has_upstream_findings(&case, &report);
            if case["allowed"] == true && report.has_errors() {
                only_we_refuse.insert(name.to_owned());
            }
            if !case["defaulted"].is_null() {
                assert_gets_upstream_defaults(&case, machine, &context);
            }
        }
    }
    assert_eq!(only_we_refuse, cases_that_the_manual_says_only_we_refuse());
}

/// Returns the cluster for which the verdicts in `file` were recorded.
fn context_of_recording(file: &Path) -> Context {
    assert!(file.ends_with("aws.jsonl"), "{file:?} is new; add its cluster and its spec's type");
    Context::default()
        .with_platform(Platform::Aws)
        .with_region("us-east-1")
        .with_cluster_id("demo-x7k2p")
}

fn assert_has_upstream_findings(case: &Value, report: &Report) {
    let name = &case["name"];
    let refused = fields(report.errors());
    let has_wrong_type = report.errors().any(|error| error.code() == "wrong-type");
    for path in strings(&case["errorFields"]).map(full_path) {
        // Upstream names the whole value for one that it cannot decode, and we name the field.
        let is_inside = path == PROVIDER_SPEC && has_wrong_type;
        assert!(refused.contains(&path) || is_inside, "{name}: {path} in {report}");
    }
    for path in strings(&case["warningFields"]).map(full_path) {
        let path = path.trim_end_matches(".kind");
        let is_near =
            |field: &String| field.starts_with(path) || path.starts_with(&format!("{field}."));
        assert!(fields(report.iter()).iter().any(is_near), "{name}: {path} in {report}");
    }
}

fn assert_gets_upstream_defaults(case: &Value, mut machine: Machine, context: &Context) {
    let name = &case["name"];
    apply_defaults(&mut machine, context);
    let ours = GoFields::of(&json!(machine.provider_spec()));
    assert_eq!(ours, GoFields::of(&case["defaulted"]), "{name}");
    assert_eq!(json!(machine.metadata.labels), case["defaultedLabels"], "{name}");
}

/// Returns the names in the first column of the manual's table.
fn cases_that_the_manual_says_only_we_refuse() -> BTreeSet<String> {
    let manual = include_str!("../../docs/upstream.md");
    let section = manual.split("## ").find(|text| text.starts_with("AWS\n\n| Case")).unwrap();
    let mut names = BTreeSet::new();
    for row in section.lines().filter(|line| line.starts_with("| `")) {
        let first_cell = row.split('|').nth(1).unwrap();
        names.extend(first_cell.split(',').map(|name| name.trim_matches([' ', '`']).to_owned()));
    }
    names
}

/// Returns the full path of a field that upstream names. Upstream's paths leave out steps, and
/// some of them use Go's names.
fn full_path(upstream: &str) -> String {
    let field = upstream.trim_start_matches("providerSpec.").trim_start_matches("spec.");
    match field {
        "value" => PROVIDER_SPEC.to_owned(),
        "tenancy" => format!("{PROVIDER_SPEC}.placement.tenancy"),
        _ => {
            let field = field.replace("CPUOptions", "cpuOptions").replace(".Conf", ".conf");
            format!("{PROVIDER_SPEC}.{field}")
        }
    }
}

/// Holds a provider spec as Go does: its known fields by path, without those that are unset.
#[derive(Debug, Default, PartialEq)]
struct GoFields(BTreeMap<String, Value>);

impl GoFields {
    fn of(spec: &Value) -> Self {
        let mut fields = Self::default();
        let config: AwsMachineProviderConfig = serde_json::from_value(spec.clone()).unwrap();
        config.inspect(&Cursor::ROOT, &mut fields);
        fields
    }
}

impl Inspector for GoFields {
    fn field(
        &mut self,
        field: &Field,
        _: Dialect,
        value: &dyn AnyWire,
        _: View<'_>,
        at: &Cursor<'_>,
    ) {
        if field.name != "deviceIndex" || json!(value) != 0 {
            self.item(value, at);
        }
    }

    fn item(&mut self, value: &dyn AnyWire, at: &Cursor<'_>) {
        let path = at.to_path().to_string();
        let json = json!(value);
        if json.is_object() || json.is_array() {
            // These two mean something even when they are empty.
            if path.ends_with(']') || path == "spotMarketOptions" {
                self.0.insert(path, Value::Null);
            }
            value.inspect_inside(at, self);
        } else if json != "" {
            self.0.insert(path, json);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_install_configs_get_what_their_headers_say() {
    for path in files_under(&shared("cases/install-configs")) {
        let report = check_file(&path);
        let text = fs::read_to_string(&path).unwrap();
        let header: Vec<_> = text.lines().map_while(|line| line.strip_prefix('#')).collect();

        let listed = header.iter().filter_map(|line| error_field_in_header(line)).collect();
        assert_eq!(fields(report.errors()), listed, "{path:?}");
        if report.has_errors() {
            continue;
        }
        assert!(report.is_empty(), "{path:?}: {report}");

        let config: InstallConfig = manifest::from_str(&text).unwrap();
        let mut expected_words = vec![
            config.control_plane_topology().to_string(),
            config.infrastructure_topology().to_string(),
        ];
        for entry in config.fencing_credentials() {
            expected_words.push(entry.to_secret().unwrap().name().to_owned());
        }
        let header = header.concat();
        for expected in expected_words {
            let mut words = header.split([' ', ',', '.']);
            assert!(words.any(|word| word == expected), "{path:?}: {expected}");
        }
    }
}

/// Returns the field that an indented line of a header names in its second word. There, `C`
/// stands for the list of fencing credentials.
fn error_field_in_header(line: &str) -> Option<String> {
    let field = line.strip_prefix("  ")?.split_whitespace().nth(1)?;
    let field = field.replace("[CertificateVerification]", ".certificateVerification");
    match field.strip_prefix('C') {
        Some(rest) => Some(format!("controlPlane.fencing.credentials{rest}")),
        None => Some(field),
    }
}
