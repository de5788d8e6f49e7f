//! Tests that garde's reports agree with those of `validate`, however damaged the value is.

#![cfg(test)]

use machine_api::prelude::*;
use machine_api::types::config::v1::{Infrastructure, TopologyMode};
use machine_api::types::etcd::v1::PacemakerCluster;
use machine_api::types::infrastructure::{v1alpha6, v1beta2};
use machine_api::types::install::InstallConfig;
use machine_api::types::machine::v1alpha1::openstack::OpenstackProviderSpec;
use machine_api::types::machine::v1beta1::aws::{AwsMachineProviderConfig, NetworkInterfaceType};
use machine_api::types::machine::v1beta1::ibmcloud::IbmCloudMachineProviderSpec;
use machine_api::validation::{AllRules, Validate, check};
use proptest::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use testkit::fixtures::{full_machine, full_machine_set, ibm_install_config, machine};
use testkit::strategies::{damaged, seeded};
use testkit::{openstack, two_node};

fn garde_errors(value: &impl garde::Validate<Context = ()>) -> Vec<String> {
    let Err(report) = value.validate() else { return Vec::new() };
    report.iter().map(|(path, error)| format!("{path}: {error}")).collect()
}

fn assert_agreement<T>(input: Value) -> Result<(), TestCaseError>
where
    T: Validate + garde::Validate<Context = ()> + DeserializeOwned,
{
    let value: T = serde_json::from_value(input)?;
    let ours: Vec<String> = check(value.clone(), &Context::default())
        .errors()
        .map(|error| format!("{}: {} [{}]", error.field(), error.message(), error.code()))
        .collect();
    for error in garde_errors(&value) {
        prop_assert!(ours.contains(&error), "{error} is not among {ours:#?}");
    }
    prop_assert_eq!(garde_errors(&AllRules(value)), ours);
    Ok(())
}

fn provider_spec(mut machine: Value) -> Value {
    machine["spec"]["providerSpec"]["value"].take()
}

fn openshift_on_openstack() -> Value {
    let port = json!({"networkID": "n", "vnicType": "direct", "profile": {"trusted": "true"}});
    let changes = json!({"ports": [port], "rootVolume": {"diskSize": 30}});
    openstack::openshift_machine("c", "m", changes)
}

fn hub_machine() -> Value {
    let changes = json!({
        "identityRef": {"name": "s", "cloudName": "c"},
        "rootVolume": {"sizeGiB": 2, "availabilityZone": {"name": "nova"}},
        "additionalBlockDevices": [{"name": "etcd", "sizeGiB": 3, "storage": {"type": "Volume"}}],
        "serverMetadata": [{"key": "role", "value": "radio"}],
    });
    openstack::machine("c", "m", changes)
}

fn oldest_machine() -> Value {
    let hub: v1beta2::OpenStackMachine = serde_json::from_value(hub_machine()).unwrap();
    json!(convert::<v1alpha6::OpenStackMachine>(hub).unwrap().object)
}

fn ibm_spec() -> Value {
    let yaml = include_str!("../../examples/manifests/ibmcloud-machine.yaml");
    provider_spec(manifest::from_str(yaml).unwrap())
}

fn infrastructure() -> Value {
    let endpoint = json!({"name": "ec2", "url": "https://ec2.example.com"});
    let aws = json!({
        "region": "us-east-2",
        "serviceEndpoints": [endpoint],
        "resourceTags": [{"key": "team", "value": "radio"}],
    });
    json!({
        "apiVersion": "config.openshift.io/v1",
        "kind": "Infrastructure",
        "metadata": {"name": "cluster"},
        "spec": {"platformSpec": {"type": "AWS", "aws": {"serviceEndpoints": [endpoint]}}},
        "status": {
            "controlPlaneTopology": "HighlyAvailable",
            "infrastructureTopology": "HighlyAvailable",
            "platformStatus": {"type": "AWS", "aws": aws},
        },
    })
}

/// Makes a property test for each row: a name, a type, and the value to damage.
macro_rules! agreements {
    ($($name:ident: $type:ty = $value:expr;)+) => {
        proptest! {
            #![proptest_config(seeded(400))]
            $(
                #[test]
                fn $name(input in damaged($value, 6)) {
                    assert_agreement::<$type>(input)?;
                }
            )+
        }
    };
}

agreements! {
    on_a_machine: Machine = full_machine();
    on_a_machine_set: MachineSet = full_machine_set();
    on_a_machine_on_openstack: Machine = openshift_on_openstack();
    on_a_bare_aws_spec: AwsMachineProviderConfig = provider_spec(full_machine());
    on_a_bare_openstack_spec: OpenstackProviderSpec = provider_spec(openshift_on_openstack());
    on_a_bare_ibmcloud_spec: IbmCloudMachineProviderSpec = ibm_spec();
    on_a_cluster_api_machine: v1beta2::OpenStackMachine = hub_machine();
    on_its_oldest_version: v1alpha6::OpenStackMachine = oldest_machine();
    on_its_bare_spec: v1beta2::openstack::OpenStackMachineSpec = hub_machine()["spec"].take();
    on_an_infrastructure: Infrastructure = infrastructure();
    on_a_pacemaker_cluster: PacemakerCluster = two_node::pacemaker_cluster();
    on_a_two_node_install_config: InstallConfig = two_node::install_config(json!({}), json!({}));
    on_an_ibmcloud_install_config: InstallConfig = ibm_install_config(json!({}));
}

#[derive(garde::Validate, serde::Deserialize)]
struct Pool {
    #[garde(dive)]
    bare: AwsMachineProviderConfig,
    #[garde(dive)]
    wrapped: AllRules<AwsMachineProviderConfig>,
    #[garde(dive)]
    nics: Vec<NetworkInterfaceType>,
    #[garde(dive)]
    topology: Option<TopologyMode>,
}

#[test]
fn a_bare_type_reports_its_fields_and_the_wrapper_adds_the_rules_across_them() {
    let spec = provider_spec(machine(json!({
        "blockDevices": [{"ebs": {"volumeSize": "large"}}],
        "placementGroupPartition": 2,
    })));
    let pool = json!({"bare": spec, "wrapped": spec, "nics": ["ENA", "efa"], "topology": "Dual"});
    let errors = garde_errors(&serde_json::from_value::<Pool>(pool).unwrap());
    let mut paths: Vec<_> = errors.iter().map(|error| error.split(':').next().unwrap()).collect();
    paths.sort_unstable();
    let expected = [
        "bare.blockDevices[0].ebs.volumeSize",
        "nics[1]",
        "topology",
        "wrapped.blockDevices[0].ebs.volumeSize",
        "wrapped.placementGroupPartition",
    ];
    assert_eq!(paths, expected);
    assert!(errors.iter().any(|error| error.ends_with("did you mean `EFA`? [unknown-value]")));
}

#[test]
fn the_wrapper_is_the_value_itself_to_serde_and_schemars() {
    let spec = provider_spec(machine(json!({"publicIP": true, "fromANewerCluster": 1})));
    let wrapped: AllRules<AwsMachineProviderConfig> = serde_json::from_value(spec.clone()).unwrap();
    assert_eq!(json!(wrapped), spec);
    assert_eq!(
        schemars::schema_for!(AllRules<AwsMachineProviderConfig>),
        schemars::schema_for!(AwsMachineProviderConfig)
    );
}

#[test]
fn a_bare_spec_has_the_findings_of_its_machine_under_shorter_paths() {
    let machine = machine(json!({"ami": null, "instancetype": "m6i.large", "subnett": {}}));
    let in_machine: Machine = serde_json::from_value(machine.clone()).unwrap();
    let bare: AwsMachineProviderConfig = serde_json::from_value(provider_spec(machine)).unwrap();

    let in_machine = check(in_machine, &Context::default());
    assert!(in_machine.has_errors());
    let shortened = in_machine.to_string().replace("spec.providerSpec.value.", "");
    assert_eq!(check(bare, &Context::default()).to_string(), shortened);
}
