//! Tests the JSON Schemas with an independent validator.

use std::path::PathBuf;

use jsonschema::Validator;
use machine_api_kube::{UnknownFields, json_schemas};
use machine_api_types::{FeatureSet, Object};
use machine_api_validation::Context;
use serde_json::{Value, json};
use testkit::fixtures;

struct KindValidator {
    api_version: &'static str,
    kind: &'static str,
    validator: Validator,
}

struct Validators(Vec<KindValidator>);

impl Validators {
    fn new(unknown_fields: UnknownFields) -> Self {
        let mut validators = Vec::new();
        for schema in json_schemas(&FeatureSet::CustomNoUpgrade.into(), unknown_fields) {
            validators.push(KindValidator {
                api_version: schema.api_version,
                kind: schema.kind,
                validator: jsonschema::draft7::new(&schema.schema).unwrap(),
            });
        }
        Self(validators)
    }

    /// Returns the JSON pointer of each error in `object`.
    fn errors(&self, object: &Value) -> Vec<String> {
        let kind = object["kind"].as_str().unwrap_or("InstallConfig");
        let matching =
            self.0.iter().find(|one| object["apiVersion"] == one.api_version && kind == one.kind);
        let errors = matching.unwrap().validator.iter_errors(object);
        let mut places: Vec<_> = errors.map(|error| error.instance_path().to_string()).collect();
        places.dedup();
        places
    }
}

#[test]
fn a_provider_spec_is_typed_by_its_kind() {
    let [lax, strict] = [UnknownFields::Allow, UnknownFields::Refuse].map(Validators::new);
    let assert_errors = |changes: Value, when_lax: &[&str], when_strict: &[&str]| {
        for (validators, expected) in [(&lax, when_lax), (&strict, when_strict)] {
            let errors = validators.errors(&fixtures::machine(changes.clone()));
            let errors: Vec<_> = errors
                .iter()
                .map(|place| place.trim_start_matches("/spec/providerSpec/value"))
                .collect();
            assert_eq!(errors, expected, "{changes}");
        }
    };
    assert_errors(json!({"networkInterfaceType": ""}), &[], &[]);
    let interface = ["/networkInterfaceType"];
    assert_errors(json!({"networkInterfaceType": "efa"}), &interface, &interface);
    let size = ["/blockDevices/0/ebs/volumeSize"];
    assert_errors(json!({"blockDevices": [{"ebs": {"volumeSize": "120"}}]}), &size, &size);
    assert_errors(json!({"placement": {"zone": "a"}}), &[], &["/placement"]);
    assert_errors(json!({"keyName": 5}), &[], &["/keyName"]);
    let other_platform =
        json!({"kind": "KubevirtMachineProviderSpec", "networkInterfaceType": "efa"});
    assert_errors(other_platform, &[], &[]);

    assert_eq!(strict.errors(&fixtures::full_machine_set()), [""; 0]);
    let ibm = testkit::ibmcloud::machine("a", "b", json!({"bootVolume": {"profile": "fast"}}));
    assert_eq!(lax.errors(&ibm), ["/spec/providerSpec/value/bootVolume/profile"]);
}

fn corpus_files() -> Vec<PathBuf> {
    let mut files = Vec::new();
    for folder in ["corpus/manifests", "cases"] {
        for entry in walkdir::WalkDir::new(testkit::shared(folder)).into_iter().flatten() {
            if entry.path().extension().is_some_and(|extension| extension == "yaml") {
                files.push(entry.into_path());
            }
        }
    }
    files
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_is_refused_by_a_schema_only_where_the_library_has_a_finding() {
    let [lax, strict] = [UnknownFields::Allow, UnknownFields::Refuse].map(Validators::new);
    let context = Context::default().with_feature_gates(FeatureSet::CustomNoUpgrade);
    let mut checked = 0;
    let mut refused = 0;
    let mut wrong = Vec::new();
    for path in corpus_files() {
        for document in crate::documents(&path) {
            let json = document.to_json();
            let version = json["apiVersion"].as_str().unwrap_or_default();
            let kind = json["kind"].as_str().unwrap_or("InstallConfig");
            let Some(object) = Object::decode_as(version, kind, &json).unwrap() else { continue };
            let report = machine_api_validation::check(object, &context);
            let when_lax = lax.errors(&json);
            let when_strict = strict.errors(&json);
            checked += 1;
            if !when_lax.is_empty() {
                refused += 1;
            }

            let has_unknown_field = report.iter().any(|finding| finding.code() == "unknown-field");
            let spec_kind = json.pointer("/spec/providerSpec/value/kind");
            let is_typed = spec_kind.is_none_or(Value::is_string) && kind != "InstallConfig";
            if (!when_lax.is_empty() && !report.has_errors())
                || (!when_strict.is_empty() && report.is_empty())
                || (has_unknown_field && is_typed && when_strict.is_empty())
            {
                wrong.push(format!("{}: {when_lax:?} {when_strict:?}", path.display()));
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
    assert!(checked > 100 && refused > 5, "{checked} {refused}");
}

#[test]
fn a_control_planes_template_may_lack_what_its_failure_domains_give() {
    let validators = Validators::new(UnknownFields::Allow);
    let errors_in_spec = |value: Value| {
        let template = json!({"spec": {"providerSpec": {"value": value}}});
        let set = json!({
            "apiVersion": "machine.openshift.io/v1",
            "kind": "ControlPlaneMachineSet",
            "spec": {"template": {"machines_v1beta1_machine_openshift_io": template}},
        });
        validators.errors(&set).iter().filter(|place| place.contains("/providerSpec")).count()
    };
    assert_eq!(errors_in_spec(json!({"kind": "VSphereMachineProviderSpec"})), 0);
    assert_eq!(errors_in_spec(json!({"kind": "VSphereMachineProviderSpec", "numCPUs": "4"})), 1);
}
