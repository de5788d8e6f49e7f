//! Tests our types as fields of somebody else's CRD, which kube-derive writes.

use std::any::type_name;
use std::borrow::Cow;
use std::cell::Cell;

use kube::{CustomResource, CustomResourceExt};
use machine_api_manifest::Reader;
use machine_api_types::machine::v1alpha1::openstack::OpenstackProviderSpec;
use machine_api_types::machine::v1beta1::aws::AwsMachineProviderConfig;
use machine_api_types::machine::v1beta1::ibmcloud::IbmCloudMachineProviderSpec;
use machine_api_types::machine::v1beta1::{Machine, ProviderSpecValue};
use machine_api_validation::{Context, check};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use testkit::fixtures::{full_machine, machine};
use testkit::kube::kubectl;
use testkit::{for_each_wire_type, shared};
use walkdir::WalkDir;

use crate::TestCrd;

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct ThreeWays<T> {
    plain: T,
    optional: Option<T>,
    list: Vec<T>,
}

thread_local! {
    /// kube-derive takes no type parameter, so the type under test is handed over here.
    static SCHEMA_OF_SPEC: Cell<fn(&mut SchemaGenerator) -> Schema> =
        const { Cell::new(<()>::json_schema) };
}

#[derive(CustomResource, Clone, Debug, Serialize, Deserialize)]
#[kube(group = "embedding.test", version = "v1", kind = "Holder")]
struct HolderSpec {}

impl JsonSchema for HolderSpec {
    fn schema_name() -> Cow<'static, str> {
        "HolderSpec".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        SCHEMA_OF_SPEC.get()(generator)
    }
}

struct Embedded {
    type_name: &'static str,
    crd: Value,
}

/// The bound on garde is here so that a type without that trait fails to compile too.
fn embed<T: JsonSchema + garde::Validate<Context = ()>>() -> Embedded {
    SCHEMA_OF_SPEC.set(ThreeWays::<T>::json_schema);
    Embedded { type_name: type_name::<T>(), crd: json!(Holder::crd()) }
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn every_type_is_accepted_alone_as_an_option_and_in_a_list() {
    let all = for_each_wire_type!(embed);
    assert!(all.len() > 200, "{}", all.len());

    let mut crds = String::new();
    for (index, embedded) in all.iter().enumerate() {
        let group = format!("type{index}.embedding.test");
        crds += &embedded.crd.to_string().replace("embedding.test", &group);
    }
    let ran = kubectl("create --dry-run=server --warnings-as-errors -f -", &crds);
    for (index, embedded) in all.iter().enumerate() {
        let is_accepted = ran.out.contains(&format!("holders.type{index}.embedding.test created"));
        assert!(is_accepted, "{} is refused: {}", embedded.type_name, ran.err);
    }
    assert!(ran.is_ok, "{}", ran.err);
}

/// A user's CRD that holds a provider spec of one type.
struct SpecHolder(TestCrd);

impl SpecHolder {
    async fn of<T: JsonSchema + garde::Validate<Context = ()>>() -> Self {
        Self(TestCrd::install(embed::<T>().crd, "v1").await)
    }

    /// Returns the spec as it was stored, or the API server's refusal.
    async fn store(&self, spec: &Value) -> Result<Value, String> {
        let sent = json!({"plain": spec, "optional": spec, "list": [spec]});
        let object = json!({"metadata": {"name": "a"}, "spec": sent});
        let stored = self.0.create(&object, true).await.map_err(|refusal| refusal.message)?;
        let plain = &stored["spec"]["plain"];
        assert_eq!(stored["spec"], json!({"plain": plain, "optional": plain, "list": [plain]}));
        Ok(plain.clone())
    }

    async fn assert_keeps(&self, spec: Value, source: &str) {
        assert_eq!(self.store(&spec).await, Ok(spec), "{source}");
    }
}

fn spec_of(machine: Value) -> Value {
    machine["spec"]["providerSpec"]["value"].clone()
}

#[tokio::test]
#[ignore = "needs testing/labs/kube-lab"]
async fn nothing_of_a_provider_spec_is_pruned_and_a_wrong_value_is_refused() {
    let holder = SpecHolder::of::<AwsMachineProviderConfig>().await;
    holder.assert_keeps(spec_of(full_machine()), "every field").await;

    let mut as_go_writes = spec_of(machine(json!({
        "publicIP": true,
        "placement": {"tenancy": "", "fromANewerCluster": {"a": 1}},
        "blockDevices": [{"ebs": {"volumesize": 120, "kmsKey": {"arn": ""}}}],
    })));
    as_go_writes["metadata"] = json!({"creationTimestamp": null});
    as_go_writes["tags"] = Value::Null;
    as_go_writes["securityGroups"] = json!([null]);
    holder.assert_keeps(as_go_writes, "as Go writes it").await;

    let mut with_null_enum = spec_of(machine(json!({})));
    with_null_enum["networkInterfaceType"] = Value::Null;
    assert_eq!(holder.store(&with_null_enum).await, Ok(spec_of(machine(json!({})))));

    let refusal = holder.store(&spec_of(machine(json!({"networkInterfaceType": "efa"})))).await;
    assert!(refusal.unwrap_err().contains("spec.list[0].networkInterfaceType: Unsupported value"));
}

#[tokio::test]
#[ignore = "needs testing/labs/kube-lab"]
async fn an_embedded_kind_is_refused_under_a_name_that_would_not_decode() {
    let holder = SpecHolder::of::<Machine>().await;
    assert!(holder.store(&json!({"kind": "Machine"})).await.is_ok());
    let refusal = holder.store(&json!({"kind": "Other"})).await.unwrap_err();
    assert!(refusal.contains("spec.plain.kind: Unsupported value"), "{refusal}");
}

fn corpus_provider_specs() -> Vec<(String, Value)> {
    let mut specs = Vec::new();
    for entry in WalkDir::new(shared("corpus")) {
        let path = entry.unwrap().into_path();
        let is_yaml = path.extension().is_some_and(|extension| extension == "yaml");
        // Those files are known to be wrong, so a schema may refuse them.
        if !is_yaml || path.iter().any(|folder| folder == "nonconforming") {
            continue;
        }
        for document in Reader::new(std::fs::File::open(&path).unwrap()).flatten() {
            let object = document.to_json();
            for parent in ["/spec", "/spec/template/spec"] {
                if let Some(spec) = object.pointer(&format!("{parent}/providerSpec/value")) {
                    specs.push((path.display().to_string(), spec.clone()));
                }
            }
        }
    }
    specs
}

#[tokio::test]
#[ignore = "needs testing/labs/kube-lab and ../shared"]
async fn corpus_provider_specs_come_back_unchanged() {
    let any = SpecHolder::of::<ProviderSpecValue>().await;
    let aws = SpecHolder::of::<AwsMachineProviderConfig>().await;
    let openstack = SpecHolder::of::<OpenstackProviderSpec>().await;
    let ibmcloud = SpecHolder::of::<IbmCloudMachineProviderSpec>().await;

    let mut typed = 0;
    for (source, spec) in corpus_provider_specs() {
        any.assert_keeps(spec.clone(), &source).await;
        let holder = match serde_json::from_value(spec.clone()).unwrap() {
            ProviderSpecValue::Aws(_) => &aws,
            ProviderSpecValue::OpenStack(_) => &openstack,
            ProviderSpecValue::IbmCloud(_) => &ibmcloud,
            _ => continue,
        };
        holder.assert_keeps(spec, &source).await;
        typed += 1;
    }
    assert!(typed >= 10, "{typed}");
}

#[tokio::test]
#[ignore = "needs testing/labs/kube-lab and ../shared"]
async fn corpus_specs_that_are_valid_are_stored_unless_a_string_is_unquoted() {
    let holder = SpecHolder::of::<AwsMachineProviderConfig>().await;
    let cases = std::fs::read_to_string(shared("corpus/admission/aws.jsonl")).unwrap();
    let mut stored = 0;
    for line in cases.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let spec = spec_of(case["machine"].clone());
        let Ok(config) = AwsMachineProviderConfig::deserialize(&spec) else { continue };
        let report = check(config, &Context::default());
        let has_unquoted = report.iter().any(|finding| finding.code() == "unquoted-string");
        if case["allowed"] == true && !report.has_errors() && !has_unquoted {
            let result = holder.store(&spec).await;
            assert!(result.is_ok(), "{}: {result:?}", case["name"]);
            stored += 1;
        }
    }
    assert!(stored > 30, "{stored}");
}
