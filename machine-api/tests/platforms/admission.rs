//! Replays Machines for which the verdicts and defaults of upstream's webhooks were recorded.

use std::collections::{BTreeMap, BTreeSet};

use machine_api::prelude::*;
use machine_api::types::config::v1::Infrastructure;
use machine_api::types::machine::v1beta1::PlatformConfig;
use machine_api::types::scalar::Quantity;
use machine_api::types::{Architecture, FeatureGates};
use machine_api::validation::{Finding, Report, check};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::wire::{AnyWire, Dialect, Field, Inspector, Shape, View, Wire};
use serde_json::{Value, json};
use testkit::shared;

const PROVIDER_SPEC: &str = "spec.providerSpec.value";

/// A field that upstream's messages name otherwise than the wire does.
pub(crate) struct Alias {
    /// The start of upstream's path, within the provider spec and without list indexes.
    pub(crate) upstream: &'static str,
    /// The start of the path on the wire.
    pub(crate) wire: &'static str,
}

/// Replays every recorded case of the platform `P`, and returns the names of those that only we
/// refuse.
///
/// It asserts that each of upstream's errors and warnings is one of ours, on the same field, and
/// that the defaults agree.
pub(crate) fn replay<P: PlatformConfig + Wire>(aliases: &[Alias]) -> BTreeSet<String> {
    let mut only_we_refuse = BTreeSet::new();
    let mut problems = Vec::new();
    for case in recorded_cases(P::PLATFORM) {
        let name = case["name"].as_str().unwrap();
        let machine: Machine = serde_json::from_value(case["machine"].clone()).unwrap();
        assert_eq!(json!(machine), case["machine"], "{name}");
        let context = context_of(&case, P::PLATFORM);

        let report = check(machine.clone(), &context);
        if case["allowed"] == true && report.has_errors() {
            only_we_refuse.insert(name.to_owned());
        }
        let mut found = missing_findings(&case, &report, aliases);
        if !case["defaulted"].is_null() {
            found.extend(other_defaults::<P>(&case, machine, &context));
        }
        if !found.is_empty() {
            problems.push(format!("{name}: {}\n{report}", found.join("; ")));
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n\n"));
    only_we_refuse
}

/// Asserts that the manual's table under `heading` lists exactly `cases`, in its first column.
pub(crate) fn assert_manual_lists(heading: &str, cases: &BTreeSet<String>) {
    let manual = include_str!("../../../docs/upstream.md");
    let section = manual.split_once(&format!("\n### {heading}\n"));
    let (_, section) = section.unwrap_or_else(|| panic!("no section {heading} for {cases:#?}"));
    let mut listed = BTreeSet::new();
    for line in section.lines().take_while(|line| !line.starts_with('#')) {
        if let Some(row) = line.strip_prefix("| `") {
            let first_cell = row.split('|').next().unwrap();
            listed.extend(first_cell.split(',').map(|name| name.trim_matches([' ', '`']).into()));
        }
    }
    assert_eq!(*cases, listed);
}

/// Returns the cases in the platform's own file, and its cases in `special.jsonl`.
fn recorded_cases(platform: Platform) -> Vec<Value> {
    let own_file = format!("{}.jsonl", platform.as_str().to_lowercase());
    let mut cases = Vec::new();
    for entry in std::fs::read_dir(shared("corpus/platforms/admission")).unwrap() {
        let path = entry.unwrap().path();
        for line in std::fs::read_to_string(&path).unwrap().lines() {
            let case: Value = serde_json::from_str(line).unwrap();
            if path.ends_with(&own_file) || case["platform"] == platform.as_str() {
                cases.push(case);
            }
        }
    }
    assert!(!cases.is_empty(), "{platform} has no cases");
    cases
}

/// Returns the cluster on which `case` was recorded.
fn context_of(case: &Value, platform: Platform) -> Context {
    let special = &case["context"];
    let mut status = json!({"type": platform.as_str()});
    if platform == Platform::Azure {
        let cloud = special["cloudName"].as_str().unwrap_or("AzurePublicCloud");
        status["azure"] = json!({"cloudName": cloud});
    }
    let infrastructure =
        json!({"status": {"infrastructureName": "demo-x7k2p", "platformStatus": status}});
    let infrastructure: Infrastructure = serde_json::from_value(infrastructure).unwrap();

    let mut gates = FeatureGates::default();
    for (key, value) in special.as_object().into_iter().flatten() {
        if let Ok(gate) = key.parse() {
            gates = gates.with(gate, value == true);
        }
    }
    Context::from(&infrastructure)
        .with_architecture(Architecture::Amd64)
        .with_public_dns_zone(special["publicZone"] != false)
        .with_feature_gates(gates)
}

/// Describes each of upstream's findings that `report` lacks.
fn missing_findings(case: &Value, report: &Report, aliases: &[Alias]) -> Vec<String> {
    let mut missing = Vec::new();
    if case["allowed"] == false && !report.has_errors() {
        missing.push("upstream refuses it".to_owned());
    }
    for path in case["errorFields"].as_array().unwrap() {
        let path = wire_path(path.as_str().unwrap(), aliases);
        if !report.errors().any(|error| is_within(error, &path)) {
            missing.push(format!("no error on `{path}`"));
        }
    }
    // Validation reads no Secrets, so it cannot warn of one that does not exist.
    if case["context"]["secretsExist"] == false {
        return missing;
    }
    for path in case["warningFields"].as_array().unwrap() {
        let path = wire_path(path.as_str().unwrap(), aliases);
        // Upstream has one warning for a wrong `kind` or `apiVersion`.
        let is_on_type = |finding: &Finding| finding.code() == "provider-kind" && path == "kind";
        if !report.iter().any(|finding| is_within(finding, &path) || is_on_type(finding)) {
            missing.push(format!("no finding on `{path}`"));
        }
    }
    missing
}

/// Returns the path, within the provider spec, of a field that upstream names.
fn wire_path(upstream: &str, aliases: &[Alias]) -> String {
    let path = upstream.trim_start_matches("spec.").trim_start_matches("providerSpec");
    let path = path.trim_start_matches('.');
    let path = path.strip_prefix("value").unwrap_or(path).trim_start_matches('.');
    for alias in aliases {
        if let Some(rest) = without_indexes(path).strip_prefix(alias.upstream)
            && (rest.is_empty() || rest.starts_with('.'))
        {
            return format!("{}{rest}", alias.wire);
        }
    }
    path.to_owned()
}

/// Returns whether `finding` is on the field at `path`, or on something inside it.
///
/// Where upstream names no list index, any index matches. Where it cannot decode a spec it names
/// the whole, and we name the field.
fn is_within(finding: &Finding, path: &str) -> bool {
    let field = finding.field().to_string();
    let Some(field) = field.strip_prefix(PROVIDER_SPEC) else { return false };
    let mut field = field.trim_start_matches('.').to_owned();
    if !path.contains('[') {
        field = without_indexes(&field);
    }
    let Some(rest) = field.strip_prefix(path) else { return false };
    path.is_empty() || rest.is_empty() || rest.starts_with(['.', '['])
}

fn without_indexes(path: &str) -> String {
    path.split('[').map(|part| part.split_once(']').map_or(part, |(_, rest)| rest)).collect()
}

/// Describes each field that our defaults leave otherwise than upstream's.
fn other_defaults<P: PlatformConfig + Wire>(
    case: &Value,
    mut machine: Machine,
    context: &Context,
) -> Vec<String> {
    apply_defaults(&mut machine, context);
    let ours = GoFields::of::<P>(&json!(machine.provider_spec())).0;
    let theirs = GoFields::of::<P>(&case["defaulted"]).0;
    let mut differences = Vec::new();
    for path in ours.keys().chain(theirs.keys()).collect::<BTreeSet<_>>() {
        let (ours, theirs) = (ours.get(path), theirs.get(path));
        if ours != theirs {
            differences.push(format!("`{path}` becomes {ours:?}, and upstream {theirs:?}"));
        }
    }
    if json!(machine.metadata.labels) != case["defaultedLabels"] {
        differences.push("the labels differ".to_owned());
    }
    differences
}

/// Holds a provider spec as Go does: its known fields by path, without those at their zero value.
#[derive(Default)]
struct GoFields(BTreeMap<String, Value>);

impl GoFields {
    fn of<P: PlatformConfig + Wire>(spec: &Value) -> Self {
        let mut fields = Self::default();
        P::deserialize(spec).unwrap().inspect(&Cursor::ROOT, &mut fields);
        fields
    }
}

impl Inspector for GoFields {
    fn field(&mut self, _: &Field, _: Dialect, value: &dyn AnyWire, _: View<'_>, at: &Cursor<'_>) {
        self.item(value, at);
    }

    fn item(&mut self, value: &dyn AnyWire, at: &Cursor<'_>) {
        let mut json = json!(value);
        match value.shape() {
            Shape::Struct(_) | Shape::Foreign(_) | Shape::List(_) => {
                return value.inspect_inside(at, self);
            }
            // Go writes a quantity in its shortest form.
            Shape::Quantity => {
                json = json!(serde_json::from_value::<Quantity>(json).unwrap().to_f64());
            }
            _ => {}
        }
        let zero_values = [json!(""), json!(false), json!(0), json!(0.0), json!({})];
        if !zero_values.contains(&json) {
            self.0.insert(at.to_path().to_string(), json);
        }
    }
}
