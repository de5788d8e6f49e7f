//! Tests where each thing goes, and what is said of what has no place.

use machine_api::conversion::ANNOTATION;
use machine_api::migration::{MigrateError, to_cluster_api, to_machine_api};
use machine_api::prelude::*;
use machine_api::validation::ClusterFacts;
use serde_json::{Value, json};
use testkit::fixtures::{self, CLUSTER, patched};
use testkit::openstack;

use super::{bare, cluster, join, machine_spec, split, split_in, summary};
use crate::{BETA1, HUB, object, to, yaml};

const ROLE: &str = "machine.openshift.io/cluster-api-machine-role";

/// Returns a valid Cluster API Machine or MachineSet that refers to `half`.
pub(super) fn owner_of(half: &Value) -> Value {
    let spec = json!({
        "clusterName": CLUSTER,
        "bootstrap": {"dataSecretName": "worker-user-data"},
        "failureDomain": "us-east-2-nyc-1a",
        "infrastructureRef": {
            "apiGroup": "infrastructure.cluster.x-k8s.io",
            "kind": half["kind"],
            "name": half["metadata"]["name"],
        },
    });
    let mut owner = json!({"apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Machine"});
    owner["metadata"] = json!({"name": "pool", "namespace": half["metadata"]["namespace"]});
    owner["spec"] = spec.clone();
    if half["kind"].as_str().unwrap().ends_with("Template") {
        let labels = json!({"cluster.x-k8s.io/cluster-name": CLUSTER, "pool": "a"});
        let template = json!({"metadata": {"labels": labels}, "spec": spec});
        owner["kind"] = "MachineSet".into();
        owner["spec"] = json!({"clusterName": CLUSTER, "selector": {"matchLabels": labels}});
        owner["spec"]["template"] = template;
    }
    patched(json!({}), owner)
}

fn machine_with(changes: &str) -> Value {
    patched(fixtures::machine(json!({})), yaml(changes))
}

fn set_with(changes: &str) -> Value {
    patched(fixtures::machine_set(&fixtures::machine(json!({}))), yaml(changes))
}

#[test]
fn each_part_of_a_machine_set_goes_to_its_place() {
    let source = set_with(&format!(
        "{{spec: {{minReadySeconds: 30, deletePolicy: Oldest, selector: {{matchLabels: {{{ROLE}: infra}}}},
          template: {{metadata: {{labels: {{{ROLE}: infra}}}}, spec: {{
            metadata: {{labels: {{team: a}}}},
            lifecycleHooks: {{preDrain: [{{name: Quorum, owner: etcd}}]}}}}}}}}}}"
    ));
    let (pair, warnings) = split(&source);
    assert_eq!(warnings, []);
    let [owner, template] = &pair;
    let name = template["metadata"]["name"].as_str().unwrap();
    let expected = yaml(&format!(
        "{{clusterName: {CLUSTER}, replicas: 2, deletion: {{order: Oldest}},
          selector: {{matchLabels: {{pool: efa, node-role.kubernetes.io/infra: ''}}}},
          template: {{
            metadata: {{
              labels: {{pool: efa, team: a, node-role.kubernetes.io/infra: '',
                       cluster.x-k8s.io/cluster-name: {CLUSTER}}},
              annotations: {{pre-drain.delete.hook.machine.cluster.x-k8s.io/Quorum: etcd}}}},
            spec: {{clusterName: {CLUSTER}, failureDomain: us-east-2a, minReadySeconds: 30,
              bootstrap: {{dataSecretName: worker-user-data}},
              deletion: {{nodeDeletionTimeoutSeconds: 10}},
              infrastructureRef: {{apiGroup: infrastructure.cluster.x-k8s.io,
                                  kind: AWSMachineTemplate, name: {name}}}}}}}}}"
    ));
    assert_eq!(owner["spec"], expected);
    assert!(pair.iter().all(|half| half["metadata"]["namespace"] == "openshift-cluster-api"));
    assert_eq!(join(&pair), (source, vec![]));
}

#[test]
fn a_template_is_named_after_its_spec() {
    let name = |set: &Value| split(set).0[1]["metadata"]["name"].as_str().unwrap().to_owned();
    let with_spec = |changes| fixtures::machine_set(&fixtures::machine(yaml(changes)));
    // A cluster has templates by this name, so it must not change between releases.
    let usual = name(&with_spec("{}"));
    assert_eq!(usual, "efa-b08bb289");
    assert_eq!(name(&set_with("{spec: {replicas: 9}}")), usual);
    assert_eq!(name(&with_spec("{deviceIndex: 0, placement: {availabilityZone: b}}")), usual);
    assert_ne!(name(&with_spec("{instanceType: m6i.large}")), usual);
    let long = set_with(&format!("{{metadata: {{name: {}}}}}", "a.".repeat(126) + "a"));
    assert_eq!(name(&long), format!("{}a{}", "a.".repeat(121), &usual[3..]));

    // A name of the user's own comes back only with the spec that it stood for.
    let mut template = split(&with_spec("{}")).0[1].clone();
    template["metadata"]["name"] = "own".into();
    let (mut set, _) = join(&[owner_of(&template), template]);
    assert_eq!(name(&set), "own");
    machine_spec(&mut set)["providerSpec"]["value"]["instanceType"] = "m6i.large".into();
    assert!(name(&set).starts_with("pool-"));
}

#[test]
fn what_an_aws_machine_cannot_hold_is_reported_by_field() {
    for (changes, expected) in [
        ("{subnet: {arn: 'arn:aws:ec2:::subnet/subnet-1'}}", "dropped subnet.arn"),
        ("{subnet: null}", "changed subnet"),
        ("{publicIp: true}", "changed publicIp"),
        ("{placement: {host: {affinity: DedicatedHost}}}", "changed placement.host.dedicatedHost"),
        ("{subnet: {filters: [{name: a}]}}", "dropped subnet.filters"),
        ("{tags: [{name: a, value: b}, {name: a, value: c}]}", "dropped tags[1]"),
        ("{credentialsSecret: {name: other}}", "dropped credentialsSecret"),
        ("{loadBalancers: [{name: a, type: network}]}", "dropped loadBalancers"),
        ("{deviceIndex: 1}", "dropped deviceIndex"),
        ("{networkInterfaceType: efa}", "dropped networkInterfaceType"),
        ("{blockDevices: [{ebs: {}}]}", "changed blockDevices[0].ebs.volumeSize"),
        ("{blockDevices: [{ebs: {volumeSize: 9, iops: 100}}]}", "dropped blockDevices[0].ebs.iops"),
        ("{blockDevices: [{deviceName: a, noDevice: ''}]}", "dropped blockDevices[0].noDevice"),
        ("{blockDevices: [{deviceName: a, ebs: {volumeSize: 4}}]}", "invalid-result spec"),
    ] {
        let source = fixtures::machine(yaml(changes));
        let (pair, warnings) = split(&source);
        assert_eq!(summary(&warnings), [expected], "{changes}");
        assert_eq!(join(&pair).0, source, "{changes}");
    }
}

#[test]
fn a_stored_machine_brings_nothing_that_ties_it_to_the_old_object() {
    let source = machine_with(
        "{metadata: {uid: u, resourceVersion: '7', finalizers: [machine.machine.openshift.io, a/b],
            ownerReferences: [{apiVersion: a/v1, kind: MachineSet, name: efa, uid: o}],
            annotations: {kubectl.kubernetes.io/last-applied-configuration: '{}'}},
          spec: {authoritativeAPI: MachineAPI, providerID: 'aws:///us-east-2a/i-0a'},
          status: {phase: Running}}",
    );
    let (pair, warnings) = split(&source);
    let expected = [
        "dropped metadata.ownerReferences",
        "dropped metadata.finalizers[1]",
        "changed spec.authoritativeAPI",
    ];
    assert_eq!(summary(&warnings), expected);
    for half in pair.each_ref().map(bare) {
        let keys: Vec<_> = half["metadata"].as_object().unwrap().keys().collect();
        assert_eq!(keys.len(), 4, "{keys:?}");
        assert_eq!(half["metadata"]["annotations"], json!({"cluster.x-k8s.io/paused": ""}));
        assert_eq!(half["spec"]["providerID"], source["spec"]["providerID"]);
        assert_eq!(half.get("status"), None);
    }
    assert_eq!(pair[1]["spec"]["instanceID"], "i-0a");
    assert_eq!(join(&pair), (source.clone(), vec![]));

    let handed_over = patched(source.clone(), yaml("{spec: {authoritativeAPI: ClusterAPI}}"));
    assert_eq!(bare(&split(&handed_over).0[0])["metadata"].get("annotations"), None);
    let unsaid = patched(source, yaml("{spec: {authoritativeAPI: null}}"));
    assert_eq!(summary(&split(&unsaid).1)[2], "changed spec.providerID");
}

#[test]
fn a_selector_goes_on_matching_its_machines() {
    let zone = "machine.openshift.io/zone";
    let source = set_with(&format!(
        "{{spec: {{selector: {{matchLabels: {{{zone}: a}},
                              matchExpressions: [{{key: {ROLE}, operator: Exists}}]}},
          template: {{metadata: {{labels: {{{ROLE}: infra, {zone}: a}}}},
                     spec: {{metadata: {{labels: {{pool: other}}}}}}}}}}}}"
    ));
    let (pair, warnings) = split(&source);
    assert_eq!(summary(&warnings), ["dropped spec.template.spec.metadata.labels[pool]"]);
    let labels = &pair[0]["spec"]["template"]["metadata"]["labels"];
    assert_eq!([&labels[ROLE], &labels[zone], &labels["pool"]], ["infra", "a", "efa"]);
    assert_eq!(pair[0]["spec"]["selector"], source["spec"]["selector"]);
}

#[test]
fn a_hook_with_a_domain_still_gives_a_valid_annotation() {
    let source =
        machine_with("{spec: {lifecycleHooks: {preTerminate: [{name: a.io/Save, owner: ops}]}}}");
    let (pair, warnings) = split(&source);
    assert_eq!(summary(&warnings), ["changed spec.lifecycleHooks.preTerminate[0].name"]);
    let key = "pre-terminate.delete.hook.machine.cluster.x-k8s.io/a.io-Save";
    assert_eq!(pair[0]["metadata"]["annotations"][key], "ops");
    assert_eq!(join(&pair).0, source);
}

#[test]
fn a_label_that_is_not_a_string_is_reported_and_a_null_is_not() {
    let mut source = machine_with("{metadata: {labels: {generation: 2, team: a}}}");
    source["spec"]["metadata"]["creationTimestamp"] = Value::Null;
    let (pair, warnings) = split(&source);
    assert_eq!(summary(&warnings), ["dropped metadata.labels[generation]"]);
    assert_eq!(pair[0]["metadata"]["labels"]["team"], "a");
    assert_eq!(join(&pair).0, source);
}

#[test]
fn a_role_that_was_removed_in_cluster_api_stays_removed() {
    let source = machine_with(&format!(
        "{{metadata: {{labels: {{{ROLE}: infra}}}},
          spec: {{metadata: {{labels: {{node-role.kubernetes.io/worker: ''}}}}}}}}"
    ));
    let removal = yaml("{metadata: {labels: {node-role.kubernetes.io/infra: null}}}");
    let pair = split(&source).0.map(|half| patched(half, removal.clone()));
    assert_eq!(join(&pair).0["metadata"]["labels"][ROLE], "worker");
}

#[test]
fn a_pair_that_was_written_by_hand_reports_each_loss_in_its_own_half() {
    let spec = yaml(
        "{ami: {id: ami-07c1e5a9d3b2f4860}, instanceType: m6i.large, networkInterfaceType: efa,
          subnet: {id: subnet-0a}, additionalSecurityGroups: [{id: sg-0a}],
          instanceMetadataOptions: {httpPutResponseHopLimit: 2, httpEndpoint: enabled}}",
    );
    let template =
        openstack::object("AWSMachineTemplate", CLUSTER, "t", json!({"template": {"spec": spec}}));
    let mut owner = owner_of(&template);
    machine_spec(&mut owner)["version"] = "v1.34.0".into();
    let pair = [owner, template];

    let (mut set, warnings) = join(&pair);
    let found: Vec<_> =
        warnings.iter().map(|it| (it.field().to_string(), it.is_in_infrastructure())).collect();
    let hop_limit = "spec.template.spec.instanceMetadataOptions.httpPutResponseHopLimit";
    assert_eq!(found, [("spec.template.spec.version".into(), false), (hop_limit.into(), true)]);
    assert_eq!(split(&set).0, pair);
    let config = &machine_spec(&mut set)["providerSpec"]["value"];
    assert_eq!(config["networkInterfaceType"], "EFA");
    assert_eq!(config["placement"]["region"], "us-east-2");
}

#[test]
fn the_openstack_half_may_change_its_version_in_between() {
    let changes = yaml("{availabilityZone: a, userDataSecret: {name: u}, floatingIP: 192.0.2.9}");
    let source = openstack::openshift_machine(CLUSTER, "m", changes);
    let ([owner, half], warnings) = split(&source);
    assert_eq!(summary(&warnings), ["dropped floatingIP"]);
    assert_eq!([&half["apiVersion"], &owner["spec"]["failureDomain"]], [BETA1, "a"]);
    assert_eq!(bare(&join(&[owner, to(&half, HUB)]).0), source);
}

#[test]
fn a_network_is_reported_if_the_nodes_hold_the_clusters_addresses() {
    let mut facts = ClusterFacts::default();
    facts.ingress_addresses = vec!["192.0.2.7".into()];
    let changes = yaml(
        "{userDataSecret: {name: u},
          networks: [{filter: {name: a}}, {filter: {name: b}, noAllowedAddressPairs: true}]}",
    );
    let source = openstack::openshift_machine(CLUSTER, "m", changes);
    assert_eq!(split(&source).1, []);
    let (_, warnings) = split_in(&source, &cluster().with_facts(facts));
    assert_eq!(summary(&warnings), ["changed networks[0]"]);
}

#[test]
fn what_a_half_saved_when_it_was_converted_alone_is_restored() {
    let source = openstack::openshift_machine(CLUSTER, "m", yaml("{floatingIP: 192.0.2.9}"));
    let half = to(&source, HUB);
    let (back, _) = join(&[owner_of(&half), half]);
    let added =
        yaml("{availabilityZone: us-east-2-nyc-1a, userDataSecret: {name: worker-user-data}}");
    let [old, new] = [&source, &back].map(|machine| &machine["spec"]["providerSpec"]["value"]);
    assert_eq!(*new, patched(old.clone(), added));
}

#[test]
fn an_annotation_cannot_change_which_object_this_is() {
    let source = machine_with("{metadata: {namespace: openshift-cluster-api}}");
    let (mut pair, _) = split(&source);
    assert_eq!(join(&pair).0, source);
    let annotation = &mut pair[0]["metadata"]["annotations"][ANNOTATION];
    *annotation = annotation.as_str().unwrap().replace("openshift-cluster-api", "other").into();
    assert_eq!(join(&pair).0["metadata"]["namespace"], "openshift-machine-api");
}

#[test]
fn what_cannot_be_converted_says_why() {
    let error = |source: Value, context| to_cluster_api(object(&source), &context).unwrap_err();
    assert_eq!(error(set_with("{}"), Context::default()), MigrateError::NoClusterName);
    assert_eq!(error(machine_with("{metadata: {name: null}}"), cluster()), MigrateError::NoName);
    let azure = fixtures::machine(yaml("{kind: AzureMachineProviderSpec}"));
    assert!(error(azure, cluster()).to_string().starts_with("spec.providerSpec is not for AWS"));

    let ([owner, half], _) = split_in(&machine_with("{}"), &Context::default());
    assert_eq!(owner["spec"]["clusterName"], CLUSTER);
    let elsewhere = object(&patched(half, yaml("{metadata: {namespace: other}}")));
    let missing = to_machine_api(object(&owner), [&elsewhere], &cluster()).unwrap_err();
    assert!(missing.to_string().contains("the AWSMachine `efa-0` of the namespace"), "{missing}");
    assert!(matches!(error(owner, cluster()), MigrateError::OtherKind { .. }));
}
