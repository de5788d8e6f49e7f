//! Checks published ControlPlaneMachineSets, and the Machines that a set gives.

use machine_api::types::config::v1::Infrastructure;
use machine_api::types::machine::v1::ControlPlaneMachineSet;
use machine_api::types::machine::v1::control_plane_machine_set::FailureDomainError;
use serde_json::{Value, json};

use crate::manifests;

#[test]
#[ignore = "needs ../shared"]
fn corpus_manifests() {
    manifests::assert_manifests("controlplanemachineset", &[]);
}

fn set(failure_domains: Value, provider_spec: Value) -> ControlPlaneMachineSet {
    let template = json!({
        "failureDomains": failure_domains,
        "spec": {"providerSpec": {"value": provider_spec}},
    });
    let spec = json!({
        "machineNamePrefix": "control",
        "template": {"machines_v1beta1_machine_openshift_io": template},
    });
    serde_json::from_value(json!({"spec": spec})).unwrap()
}

fn infrastructure(platform_spec: Value) -> Infrastructure {
    let json =
        json!({"spec": {"platformSpec": platform_spec}, "status": {"infrastructureName": "mill"}});
    serde_json::from_value(json).unwrap()
}

fn provider_specs(set: &ControlPlaneMachineSet, infrastructure: Option<&Infrastructure>) -> Value {
    let machines = set.failure_domain_machines(infrastructure).unwrap();
    machines.iter().map(|machine| json!(machine.provider_spec())).collect()
}

#[test]
fn a_domain_on_aws_replaces_the_zone_and_the_whole_subnet() {
    let domains = json!({"platform": "AWS", "aws": [
        {"placement": {"availabilityZone": "a"}, "subnet": {"type": "ID", "id": "subnet-1"}},
        {"placement": {"availabilityZone": "b"}},
    ]});
    let kind = "AWSMachineProviderConfig";
    let set =
        set(domains, json!({"kind": kind, "placement": {"region": "r"}, "subnet": {"arn": "x"}}));
    let placement = |zone| json!({"region": "r", "availabilityZone": zone});
    let expected = json!([
        {"kind": kind, "placement": placement("a"), "subnet": {"id": "subnet-1"}},
        {"kind": kind, "placement": placement("b"), "subnet": {"arn": "x"}},
    ]);
    assert_eq!(provider_specs(&set, None), expected);

    let machine = &set.failure_domain_machines(None).unwrap()[0];
    assert!(machine.aws().is_some());
    assert_eq!(machine.metadata.generate_name.as_deref(), Some("control-"));
}

#[test]
fn an_empty_value_of_a_domain_leaves_the_templates() {
    let domains =
        json!({"platform": "Azure", "azure": [{"zone": "", "subnet": "own"}, {"zone": "2"}]});
    let set = set(domains, json!({"zone": "1", "subnet": "shared"}));
    let expected = json!([{"zone": "1", "subnet": "own"}, {"zone": "2", "subnet": "shared"}]);
    assert_eq!(provider_specs(&set, None), expected);
}

#[test]
fn a_root_volume_on_openstack_is_changed_only_if_the_template_has_one() {
    let domains =
        json!({"platform": "OpenStack", "openstack": [{"rootVolume": {"volumeType": "ssd"}}]});
    let with_volume = set(domains.clone(), json!({"rootVolume": {"diskSize": 30}}));
    let expected = json!([{"rootVolume": {"diskSize": 30, "volumeType": "ssd"}}]);
    assert_eq!(provider_specs(&with_volume, None), expected);
    assert_eq!(provider_specs(&set(domains, json!({})), None), json!([{}]));
}

#[test]
fn a_domain_on_vsphere_comes_from_the_infrastructure() {
    let set = set(json!({"platform": "VSphere", "vsphere": [{"name": "east"}]}), json!({}));
    let cluster = infrastructure(json!({"vsphere": {"failureDomains": [{
        "name": "east", "region": "eu", "zone": "a", "server": "vcenter",
        "topology": {
            "datacenter": "dc", "datastore": "/dc/datastore/one",
            "computeCluster": "/dc/host/rack", "networks": ["nodes"],
        },
    }]}}));
    let expected = json!([{
        "template": "mill-rhcos-eu-a",
        "network": {"devices": [{"networkName": "nodes"}]},
        "workspace": {
            "server": "vcenter", "datacenter": "dc", "datastore": "/dc/datastore/one",
            "folder": "/dc/vm/mill", "resourcePool": "/dc/host/rack/Resources",
        },
    }]);
    assert_eq!(provider_specs(&set, Some(&cluster)), expected);

    let error = set.failure_domain_machines(None).unwrap_err();
    assert!(matches!(error, FailureDomainError::NeedsInfrastructure));
    let error = set.failure_domain_machines(Some(&Infrastructure::default())).unwrap_err();
    assert!(
        matches!(error, FailureDomainError::NotInInfrastructure { name, .. } if name == "east")
    );
}

#[test]
fn a_domain_on_nutanix_comes_from_the_infrastructure() {
    let set = set(json!({"platform": "Nutanix", "nutanix": [{"name": "east"}]}), json!({}));
    let cluster = infrastructure(json!({"nutanix": {"failureDomains": [{
        "name": "east",
        "cluster": {"type": "Name", "name": "element"},
        "subnets": [{"type": "UUID", "uuid": "1"}],
    }]}}));
    let expected = json!([{
        "failureDomain": {"name": "east"},
        "cluster": {"type": "name", "name": "element"},
        "subnets": [{"type": "uuid", "uuid": "1"}],
    }]);
    assert_eq!(provider_specs(&set, Some(&cluster)), expected);
}
