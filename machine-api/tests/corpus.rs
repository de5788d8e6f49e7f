//! Agreement with upstream's published manifests, and with the recorded verdicts of its webhooks.

#![cfg(test)]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use machine_api::prelude::*;
use machine_api::types::install::InstallConfig;
use machine_api::types::machine::v1beta1::aws::AwsMachineProviderConfig;
use machine_api::validation::{Finding, Report, Severity};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::wire::{Dialect, Field, Inspector, Record, Wire};
use serde_json::{Value, json};
use testkit::shared;

const SPEC: &str = "spec.providerSpec.value";

fn json_lines(path: &str) -> Vec<Value> {
    let text = fs::read_to_string(shared(path)).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().unwrap().iter().map(|text| text.as_str().unwrap())
}

fn report_of(object: Object, context: &Context) -> Report {
    machine_api::validation::check(object, context)
}

/// The findings on a file, having checked that it is written back as the same data.
fn check_file(path: &Path) -> Report {
    let document = manifest::Reader::new(fs::File::open(path).unwrap()).next().unwrap().unwrap();
    let object = document.object().unwrap().unwrap();
    let written = manifest::to_yaml(&object).unwrap();
    assert_eq!(manifest::from_str::<Value>(&written).unwrap(), document.to_json(), "{path:?}");
    report_of(object, &Context::default())
}

fn fields<'a>(findings: impl Iterator<Item = &'a Finding>) -> BTreeSet<String> {
    findings.map(|finding| finding.field().to_string()).collect()
}

/// Where the field is that upstream names: its paths leave out steps, and some are Go's names.
fn real_path(upstream: &str) -> String {
    let field = upstream.trim_start_matches("providerSpec.").trim_start_matches("spec.");
    match field {
        "value" => SPEC.to_owned(),
        "tenancy" => format!("{SPEC}.placement.tenancy"),
        _ => format!(
            "{SPEC}.{}",
            field.replace("CPUOptions", "cpuOptions").replace(".Conf", ".conf")
        ),
    }
}

/// A provider spec as Go holds it: its known fields by path, without those that are unset.
#[derive(Debug, Default, PartialEq)]
struct AsGoReads(BTreeMap<String, Value>);

impl AsGoReads {
    fn of(spec: &Value) -> Self {
        let mut read = Self::default();
        let config: AwsMachineProviderConfig = serde_json::from_value(spec.clone()).unwrap();
        config.inspect(&Cursor::ROOT, &mut read);
        read
    }
}

impl Inspector for AsGoReads {
    fn record(&mut self, _: &dyn Record, _: &Cursor<'_>) {}

    fn field<T: Wire>(&mut self, field: &Field, _: Dialect, value: Option<&T>, at: &Cursor<'_>) {
        if let Some(value) = value.filter(|value| field.name != "deviceIndex" || json!(value) != 0)
        {
            self.item(value, at);
        }
    }

    fn item<T: Wire>(&mut self, value: &T, at: &Cursor<'_>) {
        let (path, json) = (at.to_path().to_string(), json!(value));
        if json.is_object() || json.is_array() {
            // These two mean something even when they are empty.
            if path.ends_with(']') || path == "spotMarketOptions" {
                self.0.insert(path, Value::Null);
            }
            value.inspect(at, self);
        } else if json != "" {
            self.0.insert(path, json);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_manifests_round_trip_with_no_false_error() {
    let mut checked = 0;
    for folder in ["aws", "openstack", "ibmcloud", "infrastructure"] {
        for entry in fs::read_dir(shared("corpus/manifests").join(folder)).unwrap() {
            let path = entry.unwrap().path();
            let errors = fields(check_file(&path).errors());
            let spec =
                manifest::from_slice::<Value>(&fs::read(&path).unwrap()).unwrap()["spec"].take();
            let spec = spec.pointer("/template/spec").unwrap_or(&spec);
            let has_ami_filter = spec.pointer("/providerSpec/value/ami/filters").is_some();
            let on_ami = errors.iter().filter(|field| field.ends_with(".ami")).count();
            assert_eq!(
                [errors.len(), on_ami],
                [usize::from(has_ami_filter); 2],
                "{path:?}: {errors:?}"
            );
            checked += 1;
        }
    }
    assert!(checked >= 8);
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_nonconforming_manifests_get_a_finding_on_each_known_problem() {
    let is_ours = |source: &&Value| {
        let name = source["file"].as_str().unwrap().trim_start_matches("manifests/nonconforming/");
        ["aws-", "capo-", "ibmcloud-", "infrastructure-", "openstack-"]
            .iter()
            .any(|prefix| name.starts_with(prefix))
    };
    let sources = json_lines("corpus/SOURCES.jsonl");
    assert!(sources.iter().filter(is_ours).count() > 0);
    for source in sources.iter().filter(is_ours) {
        let found =
            fields(check_file(&shared("corpus").join(source["file"].as_str().unwrap())).iter());
        for problem in texts(&source["problems"]) {
            // A missing field is listed as a problem of its parent.
            let (path, fault) = problem.split_once(": ").unwrap();
            let is_it =
                |field: &String| field == path || (fault == "required" && field.starts_with(path));
            assert!(found.iter().any(is_it), "{problem}: {found:?}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_cases_get_their_expected_verdicts() {
    let expected: Value =
        manifest::from_slice(&fs::read(shared("cases/expected.json")).unwrap()).unwrap();
    let cases: Vec<_> = expected
        .as_object()
        .unwrap()
        .iter()
        .filter(|(name, _)| {
            ["aws-", "capo-", "ibm-", "infra-", "install-", "osp-"]
                .iter()
                .any(|prefix| name.starts_with(prefix))
        })
        .collect();
    assert!(!cases.is_empty());
    for (name, case) in cases {
        let report = check_file(&shared("cases").join(name));
        assert_eq!(report.has_errors(), case["verdict"] == "error", "{name}: {report}");
        let severity = if report.has_errors() { Severity::Error } else { Severity::Warning };
        let found = fields(report.iter().filter(|finding| finding.severity() == severity));
        assert!(
            case["verdict"] == "ok" || found.contains(case["field"].as_str().unwrap()),
            "{name}: {report}"
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_admission_verdicts_and_defaults_agree() {
    let context = Context::default()
        .with_platform(Platform::Aws)
        .with_region("us-east-1")
        .with_cluster_id("demo-x7k2p");
    let mut only_we_refuse = BTreeSet::new();
    for case in json_lines("corpus/admission/aws.jsonl") {
        let name = case["name"].as_str().unwrap();
        let mut machine: Machine = serde_json::from_value(case["machine"].clone()).unwrap();
        assert_eq!(json!(machine), case["machine"], "{name}");
        let report = report_of(machine.clone().into(), &context);
        let refused = fields(report.errors());

        for path in texts(&case["errorFields"]).map(real_path) {
            // Upstream names the whole value for one that it cannot decode, and we name the field.
            let is_inside =
                path == SPEC && report.errors().any(|error| error.code() == "wrong-type");
            assert!(refused.contains(&path) || is_inside, "{name}: {path} in {report}");
        }
        for path in texts(&case["warningFields"]).map(real_path) {
            let path = path.trim_end_matches(".kind");
            let is_near =
                |field: &String| field.starts_with(path) || path.starts_with(&format!("{field}."));
            assert!(fields(report.iter()).iter().any(is_near), "{name}: {path} in {report}");
        }
        if case["allowed"] == true && report.has_errors() {
            only_we_refuse.insert(name.to_owned());
        }
        if !case["defaulted"].is_null() {
            apply_defaults(&mut machine, &context);
            assert_eq!(
                AsGoReads::of(&json!(machine.provider_spec())),
                AsGoReads::of(&case["defaulted"]),
                "{name}"
            );
            assert_eq!(json!(machine.metadata.labels), case["defaultedLabels"], "{name}");
        }
    }

    let manual = include_str!("../../docs/upstream.md");
    let table =
        manual.split("## ").find(|section| section.starts_with("What only we refuse")).unwrap();
    let first_cells = table.lines().filter_map(|line| line.strip_prefix("| `")?.split(" |").next());
    let listed =
        first_cells.flat_map(|cell| cell.split(", ")).map(|name| name.trim_matches('`').to_owned());
    assert_eq!(only_we_refuse, listed.collect());
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_install_configs_get_what_their_headers_say() {
    let mut checked = 0;
    for entry in fs::read_dir(shared("cases/install-configs")).unwrap() {
        let path = entry.unwrap().path();
        let (report, text) = (check_file(&path), fs::read_to_string(&path).unwrap());
        let header: Vec<_> = text.lines().map_while(|line| line.strip_prefix('#')).collect();

        let listed =
            header.iter().filter_map(
                |line| match line.split_whitespace().collect::<Vec<_>>()[..] {
                    [_, field, ..] if line.starts_with("  ") => {
                        let field =
                            field.replace("[CertificateVerification]", ".certificateVerification");
                        Some(field.strip_prefix('C').map_or(field.clone(), |rest| {
                            format!("controlPlane.fencing.credentials{rest}")
                        }))
                    }
                    _ => None,
                },
            );
        assert_eq!(fields(report.errors()), listed.collect(), "{path:?}");
        if !report.has_errors() {
            assert!(report.is_empty(), "{path:?}: {report}");
            let config: InstallConfig = manifest::from_str(&text).unwrap();
            let header = header.concat();
            let words: Vec<_> = header.split([' ', ',', '.']).collect();
            let secrets = config
                .fencing_credentials()
                .iter()
                .map(|entry| entry.to_secret().unwrap().name().to_owned());
            for expected in secrets.chain(
                [config.control_plane_topology(), config.infrastructure_topology()]
                    .map(|it| it.to_string()),
            ) {
                assert!(words.contains(&expected.as_str()), "{path:?}: {expected}");
            }
        }
        checked += 1;
    }
    assert!(checked >= 6);
}
