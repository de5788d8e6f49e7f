//! Tests the places where the two APIs' controllers would do different things with the same value.

use machine_api::conversion::Warning;
use machine_api::types::config::v1::IpFamily;
use machine_api::validation::ClusterFacts;
use serde_json::{Value, json};
use testkit::fixtures::{self, CLUSTER, patched};
use testkit::openstack;

use super::cases::owner_of;
use super::{Halves, cluster, join, join_in, split, split_in, summary};
use crate::yaml;

fn pair_of(kind: &str, spec: Value) -> Halves {
    let half = openstack::object(kind, CLUSTER, "pool", spec);
    [owner_of(&half), half]
}

fn aws_pair(changes: &str) -> Halves {
    let spec = "{ami: {id: ami-07c1e5a9d3b2f4860}, instanceType: m6i.large,
                 subnet: {id: subnet-0a}, additionalSecurityGroups: [{id: sg-0a}]}";
    pair_of("AWSMachine", patched(yaml(spec), yaml(changes)))
}

/// Converts an AWSMachine with these changes to OpenShift, and checks that it comes back.
fn from_aws_machine(changes: &str) -> (Value, Vec<Warning>) {
    let pair = aws_pair(changes);
    let (machine, warnings) = join(&pair);
    assert_eq!(split(&machine), (pair, vec![]));
    (machine, warnings)
}

fn provider_spec(machine: &mut Value) -> &mut Value {
    &mut machine["spec"]["providerSpec"]["value"]
}

#[test]
fn an_affinity_without_a_host_is_left_out() {
    let (mut machine, warnings) = from_aws_machine("{hostAffinity: host}");
    assert_eq!(warnings, []);
    let placement = &mut provider_spec(&mut machine)["placement"];
    assert_eq!(placement.get("host"), None);

    placement["tenancy"] = "host".into();
    placement["host"] = yaml("{affinity: AnyAvailable, dedicatedHost: {id: h-0123456789abcdef0}}");
    assert_eq!(split(&machine).0[1]["spec"]["hostAffinity"], "default");
}

#[test]
fn the_tags_that_openshift_discards_are_dropped_in_both_directions() {
    let own = format!("kubernetes.io/cluster/{CLUSTER}");
    let source = fixtures::machine(yaml(&format!(
        "{{tags: [{{name: Name, value: a}}, {{name: {own}, value: shared}},
                  {{name: {own}, value: owned}}, {{name: kubernetes.io/cluster/b, value: owned}}]}}"
    )));
    let (pair, warnings) = split(&source);
    assert_eq!(summary(&warnings), ["dropped tags[0]", "dropped tags[1]", "dropped tags[3]"]);
    assert_eq!(pair[1]["spec"]["additionalTags"], json!({&own: "owned"}));
    assert_eq!(join(&pair), (source, vec![]));

    let (mut machine, warnings) =
        from_aws_machine(&format!("{{additionalTags: {{Name: a, {own}: owned}}}}"));
    assert_eq!(summary(&warnings), ["dropped spec.additionalTags[Name]"]);
    assert_eq!(provider_spec(&mut machine)["tags"], json!([{"name": own, "value": "owned"}]));
}

#[test]
fn the_clusters_tags_are_reported_if_the_machine_lacks_them() {
    let mut facts = ClusterFacts::default();
    facts.resource_tags = ["team", "cost", "Name"].map(|name| (name.into(), "a".into())).into();
    let context = cluster().with_facts(facts);
    let warnings = |tags| split_in(&fixtures::machine(yaml(tags)), &context).1;
    assert_eq!(warnings("{tags: [{name: team, value: b}, {name: cost, value: a}]}"), []);
    let found = warnings("{tags: [{name: team, value: a}]}");
    assert_eq!(summary(&found), ["changed tags"]);
    assert!(found[0].message().ends_with("add `cost`"), "{}", found[0]);
}

#[test]
fn a_dual_stack_machine_is_told_that_it_loses_metadata_over_ipv6() {
    let mut facts = ClusterFacts::default();
    facts.ip_family = Some(IpFamily::DualStackIpv4Primary);
    let (_, warnings) = split_in(&fixtures::machine(json!({})), &cluster().with_facts(facts));
    assert_eq!(summary(&warnings), ["changed metadataServiceOptions"]);
}

#[test]
fn metadata_over_ipv6_is_lost_on_the_way_back_only_without_a_dual_stack() {
    let pair = aws_pair("{instanceMetadataOptions: {httpProtocolIpv6: enabled}}");
    assert_eq!(summary(&join(&pair).1), ["dropped spec.instanceMetadataOptions.httpProtocolIpv6"]);

    let mut facts = ClusterFacts::default();
    facts.ip_family = Some(IpFamily::DualStackIpv6Primary);
    let context = cluster().with_facts(facts);
    let (machine, warnings) = join_in(&pair, &context);
    assert_eq!(warnings, []);
    assert_eq!(split_in(&machine, &context).0, pair);
}

#[test]
fn what_came_from_the_aws_cluster_is_reported_on_the_way_back() {
    let warnings = |changes| summary(&join(&aws_pair(changes)).1);
    assert!(warnings("{}").is_empty());
    assert_eq!(warnings("{subnet: null}"), ["changed spec.subnet"]);
    for changes in ["{additionalSecurityGroups: null}", "{additionalSecurityGroups: []}"] {
        assert_eq!(warnings(changes), ["changed spec.additionalSecurityGroups"]);
    }
}

#[test]
fn the_way_back_asks_ec2_for_what_cluster_api_did() {
    let (mut machine, warnings) =
        from_aws_machine("{sshKeyName: '', rootVolume: {size: 50, encryptionKey: k, iops: 4000}}");
    assert_eq!(summary(&warnings), ["dropped spec.rootVolume.iops"]);
    let config = provider_spec(&mut machine);
    assert_eq!(config.get("keyName"), None);
    let ebs = &mut config["blockDevices"][0]["ebs"];
    assert_eq!(*ebs, yaml("{volumeSize: 50, encrypted: true, kmsKey: {id: k}}"));

    // The volume stays encrypted without its key, and its new type does not get the old `iops`.
    *ebs = yaml("{volumeSize: 50, encrypted: true, volumeType: gp2}");
    let (pair, warnings) = split(&machine);
    assert_eq!(pair[1]["spec"]["rootVolume"], yaml("{size: 50, encrypted: true, type: gp2}"));
    assert_eq!(warnings.iter().map(|it| it.kind().code()).collect::<Vec<_>>(), ["stale"]);
}

#[test]
fn a_removed_root_volume_without_a_size_stays_removed() {
    let pair = pair_of("OpenStackMachine", yaml("{rootVolume: {type: fast}}"));
    let (mut machine, _) = join(&pair);
    assert_eq!(split(&machine).0, pair);
    provider_spec(&mut machine).as_object_mut().unwrap().remove("rootVolume").unwrap();
    assert_eq!(split(&machine).0[1]["spec"].get("rootVolume"), None);
}

#[test]
fn a_role_that_is_given_to_the_node_is_not_taken_out_again() {
    let mut pair = pair_of("OpenStackMachine", json!({}));
    pair[0]["metadata"]["labels"] = json!({"machine.openshift.io/cluster-api-machine-role": "gpu"});
    let (mut machine, _) = join(&pair);
    machine["spec"]["metadata"]["labels"] = json!({"node-role.kubernetes.io/gpu": ""});
    assert_eq!(split(&machine).0[0]["metadata"]["labels"]["node-role.kubernetes.io/gpu"], "");
}

#[test]
fn optional_authentication_that_is_asked_for_is_written_out() {
    let (mut machine, _) = from_aws_machine("{}");
    provider_spec(&mut machine)["metadataServiceOptions"] = yaml("{authentication: Optional}");
    assert_eq!(split(&machine).0[1]["spec"]["instanceMetadataOptions"]["httpTokens"], "optional");
}

#[test]
fn a_further_subnet_needs_its_network() {
    let changes = yaml(
        "{userDataSecret: {name: u},
          networks: [{filter: {}, subnets: [{filter: {name: machines}}]},
                     {filter: {}, subnets: [{filter: {name: storage}}]},
                     {filter: {name: backup}, subnets: [{filter: {name: backup}}]}]}",
    );
    let machine = openstack::openshift_machine(CLUSTER, "m", changes);
    let set = patched(fixtures::machine_set(&machine), yaml("{metadata: {namespace: team}}"));
    for source in [machine, set] {
        assert_eq!(summary(&split(&source).1), ["changed networks[1]"]);
    }
}

#[test]
fn what_came_from_the_openstack_cluster_is_reported_on_the_way_back() {
    let warnings = |changes| {
        let spec = yaml("{flavor: {filter: {name: small}}, image: {filter: {name: rhcos}}}");
        summary(&join(&pair_of("OpenStackMachine", patched(spec, yaml(changes)))).1)
    };
    assert_eq!(warnings("{}"), ["changed spec.identityRef", "changed spec.ports"]);
    let changes = "{identityRef: {name: a, cloudName: b}, ports: [{network: {filter: {name: a}}}]}";
    assert!(warnings(changes).is_empty());
}
