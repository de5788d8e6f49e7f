//! The JSON Schemas, as an independent validator reads them.

use jsonschema::Validator;
use machine_api_kube::{UnknownFields, json_schemas};
use machine_api_types::{FeatureSet, Object};
use machine_api_validation::Context;
use serde_json::{Value, json};
use testkit::fixtures;

struct Validators(Vec<(&'static str, &'static str, Validator)>);

impl Validators {
    fn new(unknown_fields: UnknownFields) -> Self {
        let all = json_schemas(&FeatureSet::CustomNoUpgrade.into(), unknown_fields).into_iter();
        Self(
            all.map(|one| {
                (one.api_version, one.kind, jsonschema::draft7::new(&one.schema).unwrap())
            })
            .collect(),
        )
    }

    /// Where each error is.
    fn errors(&self, object: &Value) -> Vec<String> {
        let kind = object["kind"].as_str().unwrap_or("InstallConfig");
        let (.., validator) = self
            .0
            .iter()
            .find(|(version, own, _)| object["apiVersion"] == *version && kind == *own)
            .unwrap();
        let mut places: Vec<_> =
            validator.iter_errors(object).map(|error| error.instance_path().to_string()).collect();
        places.dedup();
        places
    }
}

#[test]
fn a_provider_spec_is_typed_by_its_kind() {
    let [lax, strict] = [UnknownFields::Allow, UnknownFields::Refuse].map(Validators::new);
    let cases: [(_, &[&str], &[&str]); 6] = [
        (json!({"networkInterfaceType": ""}), &[], &[]),
        (
            json!({"networkInterfaceType": "efa"}),
            &["/networkInterfaceType"],
            &["/networkInterfaceType"],
        ),
        (
            json!({"blockDevices": [{"ebs": {"volumeSize": "120"}}]}),
            &["/blockDevices/0/ebs/volumeSize"],
            &["/blockDevices/0/ebs/volumeSize"],
        ),
        (json!({"placement": {"zone": "a"}}), &[], &["/placement"]),
        (json!({"keyName": 5}), &[], &["/keyName"]),
        (json!({"kind": "GCPMachineProviderSpec", "networkInterfaceType": "efa"}), &[], &[]),
    ];
    for (changes, when_lax, when_strict) in cases {
        for (validators, expected) in [(&lax, when_lax), (&strict, when_strict)] {
            let errors = validators.errors(&fixtures::machine(changes.clone()));
            let errors: Vec<_> = errors
                .iter()
                .map(|place| place.trim_start_matches("/spec/providerSpec/value"))
                .collect();
            assert_eq!(errors, expected, "{changes}");
        }
    }
    assert_eq!(strict.errors(&fixtures::full_machine_set()), [""; 0]);
    let ibm = testkit::ibmcloud::machine("a", "b", json!({"bootVolume": {"profile": "fast"}}));
    assert_eq!(lax.errors(&ibm), ["/spec/providerSpec/value/bootVolume/profile"]);
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_is_refused_by_a_schema_only_where_the_library_has_a_finding() {
    let [lax, strict] = [UnknownFields::Allow, UnknownFields::Refuse].map(Validators::new);
    let context = Context::default().with_feature_gates(FeatureSet::CustomNoUpgrade);
    let folders = ["corpus/manifests", "cases"].map(testkit::shared);
    let files = folders
        .iter()
        .flat_map(walkdir::WalkDir::new)
        .flatten()
        .filter(|file| file.path().extension().is_some_and(|it| it == "yaml"));
    let (mut checked, mut refused, mut wrong) = (0, 0, Vec::new());
    for (file, document) in files.flat_map(|file| {
        crate::documents(file.path()).into_iter().map(move |one| (file.clone(), one))
    }) {
        let json = document.to_json();
        let (version, kind) = (
            json["apiVersion"].as_str().unwrap_or_default(),
            json["kind"].as_str().unwrap_or("InstallConfig"),
        );
        let Some(object) = Object::decode_as(version, kind, &json).unwrap() else { continue };
        let report = machine_api_validation::check(object, &context);
        let (when_lax, when_strict) = (lax.errors(&json), strict.errors(&json));
        let has_unknown_field = report.iter().any(|finding| finding.code() == "unknown-field");
        let is_typed =
            json.pointer("/spec/providerSpec/value/kind").is_none_or(|kind| kind.is_string())
                && kind != "InstallConfig";
        (checked, refused) = (checked + 1, refused + usize::from(!when_lax.is_empty()));
        if (!when_lax.is_empty() && !report.has_errors())
            || (!when_strict.is_empty() && report.is_empty())
            || (has_unknown_field && is_typed && when_strict.is_empty())
        {
            wrong.push(format!("{}: {when_lax:?} {when_strict:?}", file.path().display()));
        }
    }
    assert_eq!(wrong, [""; 0]);
    assert!(checked > 100 && refused > 5, "{checked} {refused}");
}
