//! Tests the properties of a migration that hold for any object.

use machine_api::conversion::{ANNOTATION, Warning, WarningKind};
use machine_api::migration::{to_cluster_api, to_machine_api};
use machine_api::prelude::*;
use machine_api::types::cluster::v1beta2 as cluster_api;
use machine_api::types::infrastructure::v1beta2::{AwsMachine, AwsMachineTemplate};
use machine_api::types::machine::v1beta1::aws::AwsMachineProviderConfig;
use machine_api_types::internal::wire::Struct;
use proptest::collection::btree_map;
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::strategy::Union;
use serde_json::{Value, json};
use testkit::fixtures::{self, CLUSTER, patched};
use testkit::openstack;
use testkit::strategies::{damaged, seeded};

use super::{Halves, bare, cluster, join, machine_spec, split};
use crate::generate::{KINDS, record, spec};
use crate::{OPENSHIFT, object, yaml};

const CLUSTER_NAME: &str = "cluster.x-k8s.io/cluster-name";

/// The labels and annotations that a migration treats in a way of their own, and one other.
const KEYS: [&str; 13] = [
    "team",
    "machine.openshift.io/cluster-api-cluster",
    "machine.openshift.io/cluster-api-machine-role",
    "machine.openshift.io/cluster-api-machine-type",
    "machine.openshift.io/zone",
    "machine.openshift.io/delete-machine",
    "node-role.kubernetes.io/worker",
    "node-role.kubernetes.io/infra",
    CLUSTER_NAME,
    "cluster.x-k8s.io/delete-machine",
    "cluster.x-k8s.io/paused",
    "pre-drain.delete.hook.machine.cluster.x-k8s.io/a",
    "kubectl.kubernetes.io/last-applied-configuration",
];

/// Generates the labels and annotations of a `metadata`.
fn metadata() -> impl Strategy<Value = Value> {
    let entries = || btree_map(select(&KEYS[..]), select(&["", "worker", "infra"][..]), 0..5);
    (entries(), entries())
        .prop_map(|(labels, annotations)| json!({"labels": labels, "annotations": annotations}))
}

fn namespaces() -> impl Strategy<Value = Value> {
    let names = json!([null, "openshift-machine-api", "openshift-cluster-api", "team"]);
    select(names.as_array().unwrap().clone())
}

/// Gives a generated object a name and a namespace, and labels wherever it can have them.
fn with_metadata(mut object: Value, [own, of_machines]: [Value; 2], namespace: &Value) -> Value {
    let identity = json!({"name": "m", "namespace": namespace});
    object["metadata"] = patched(patched(object["metadata"].take(), own), identity);
    if object["kind"] == "MachineSet" {
        object["spec"]["selector"]["matchLabels"] = of_machines["labels"].clone();
        object["spec"]["template"]["metadata"] = of_machines;
    }
    object
}

/// Generates a Machine or MachineSet on either platform, which need not be valid.
fn sources() -> BoxedStrategy<Value> {
    let kinds = KINDS[8..10].iter().map(|(_, kind, fields)| (Just(*kind), record(fields)));
    let type_of_aws = json!({"apiVersion": OPENSHIFT, "kind": AwsMachineProviderConfig::KIND});
    let aws = record(AwsMachineProviderConfig::FIELDS);
    let aws = aws.prop_map(move |spec| patched(spec, type_of_aws.clone()));
    let parts = (Union::new(kinds), prop_oneof![aws, spec(OPENSHIFT)], namespaces());
    (parts, [metadata(), metadata(), metadata()])
        .prop_map(
            |(((kind, mut source), provider_spec, namespace), [own, of_machines, of_node])| {
                (source["apiVersion"], source["kind"]) = (json!(OPENSHIFT), json!(kind));
                let spec = machine_spec(&mut source);
                spec["providerSpec"]["value"] = provider_spec;
                spec["metadata"] = patched(spec["metadata"].take(), of_node);
                with_metadata(source, [own, of_machines], &namespace)
            },
        )
        .boxed()
}

/// Generates a pair with any version of any infrastructure kind, which need not be valid.
fn pairs() -> BoxedStrategy<Halves> {
    let aws = [
        (crate::HUB, "AWSMachine", AwsMachine::FIELDS),
        (crate::HUB, "AWSMachineTemplate", AwsMachineTemplate::FIELDS),
    ];
    let kinds =
        [&aws[..], &aws, &aws, &KINDS[..8]].concat().into_iter().map(|(version, kind, fields)| {
            let (owner_kind, owner_fields) = if kind.ends_with("Template") {
                ("MachineSet", cluster_api::MachineSet::FIELDS)
            } else {
                ("Machine", cluster_api::Machine::FIELDS)
            };
            let parts =
                (record(owner_fields), record(fields), [metadata(), metadata()], namespaces());
            parts.prop_map(move |(mut owner, mut half, metadata, namespace)| {
                (half["apiVersion"], half["kind"]) = (json!(version), json!(kind));
                let identity = json!({"name": "half", "namespace": namespace});
                half["metadata"] = patched(half["metadata"].take(), identity);
                owner["apiVersion"] = "cluster.x-k8s.io/v1beta2".into();
                owner["kind"] = owner_kind.into();
                machine_spec(&mut owner)["infrastructureRef"] =
                    json!({"kind": kind, "name": "half"});
                [with_metadata(owner, metadata, &namespace), half]
            })
        });
    Union::new(kinds).boxed()
}

/// Sets one key of `target` as `donor` has it, or removes it if only `target` has it.
fn edit(target: &mut Value, donor: &Value, which: Index) -> Option<String> {
    let keys = target.as_object()?.keys().chain(donor.as_object()?.keys());
    let keys: Vec<_> = keys.filter(|key| !["apiVersion", "kind"].contains(&key.as_str())).collect();
    let key = keys.get(which.index(keys.len().max(1)))?.to_string();
    match donor.get(&key) {
        Some(value) => target[&key] = value.clone(),
        None => _ = target.as_object_mut()?.remove(&key),
    }
    Some(key)
}

/// Returns the labels of the machine or machines.
fn machine_labels(object: &mut Value) -> &mut Value {
    if object["kind"] == "Machine" {
        return &mut object["metadata"]["labels"];
    }
    &mut object["spec"]["template"]["metadata"]["labels"]
}

/// Returns the part of a pair that an edit is made in.
fn part(pair: &mut Halves, number: usize) -> &mut Value {
    let [owner, half] = pair;
    match number {
        0 => machine_labels(owner),
        1 => machine_spec(owner),
        _ => machine_spec(half),
    }
}

/// Returns the value of `key` without what is empty, which means unset. A label may be empty.
fn meaning(parent: &Value, key: &str) -> Option<Value> {
    let value = parent.get(key)?;
    let value = without_empty_fields(value);
    let is_blank = [json!(""), json!([]), json!(0)].contains(&value) && !KEYS.contains(&key);
    if is_blank || value == json!({}) { None } else { Some(value) }
}

/// Returns `value` with only the fields that mean something. A list keeps all its items.
fn without_empty_fields(value: &Value) -> Value {
    match value {
        Value::Object(fields) => {
            fields.keys().filter_map(|key| Some((key, meaning(value, key)?))).collect()
        }
        Value::Array(items) => items.iter().map(without_empty_fields).collect(),
        _ => value.clone(),
    }
}

fn is_about_the_annotation(warning: &Warning) -> bool {
    warning.field().to_string().contains(ANNOTATION)
}

/// The changes to a valid AWS Machine from which others are made. Not all go together.
const AWS_CHANGES: [&str; 20] = [
    "{networkInterfaceType: EFA, placementGroupName: g, placementGroupPartition: 2}",
    "{marketType: Spot}",
    "{spotMarketOptions: {maxPrice: '0.5'}}",
    "{marketType: CapacityBlock, capacityReservationId: cr-0123456789abcdef0}",
    "{placement: {tenancy: host, host: {affinity: AnyAvailable}}}",
    "{placement: {tenancy: host, host: {affinity: DedicatedHost,
      dedicatedHost: {id: h-0123456789abcdef0}}}}",
    "{placement: {tenancy: host, host: {affinity: DedicatedHost, dedicatedHost: {id: h-01234567}}}}",
    "{placement: {tenancy: host, host: {affinity: DedicatedHost,
      dedicatedHost: {id: null, allocationStrategy: Dynamic}}}}",
    "{blockDevices: [{deviceName: /dev/xvdb, ebs: {volumeSize: 4}}]}",
    "{blockDevices: [{deviceName: /dev/xvdb, ebs: {volumeType: io2, iops: 900}}, {ebs: {}}]}",
    "{blockDevices: [{ebs: {volumeSize: 50, volumeType: gp2, iops: 100, throughputMib: 200}}]}",
    "{blockDevices: [{ebs: {volumeSize: 50, volumeType: gp3, iops: 0, kmsKey: {arn: ''}}}]}",
    "{securityGroups: [{id: sg-0a, filters: [{name: vpc-id}]}, {arn: 'arn:aws:ec2:::sg-0b'}]}",
    "{subnet: {id: null, filters: [{name: 'tag:Name', values: [a]}]}}",
    "{tags: [{name: b, value: '1'}, {name: a}, {name: b, value: '2'}]}",
    "{cpuOptions: {confidentialCompute: Disabled}, keyName: '', publicIp: true}",
    "{metadataServiceOptions: {authentication: Required}}",
    "{loadBalancers: [{name: a, type: network}], deviceIndex: 1}",
    "{instanceType: null}",
    "{iamInstanceProfile: null, subnet: null, securityGroups: null}",
];

/// The same for OpenStack.
const OPENSTACK_CHANGES: [&str; 8] = [
    "{availabilityZone: a, rootVolume: {diskSize: 50}}",
    "{serverGroupName: g, trunk: true, tags: [a, a]}",
    "{cloudName: openstack, cloudsSecret: {name: clouds, namespace: other}}",
    "{ports: [{networkID: 00000000-0000-4000-8000-000000000001, vnicType: direct}]}",
    "{securityGroups: [{name: a, filter: {}}], serverMetadata: {a: b}}",
    "{additionalBlockDevices: [{name: d, sizeGiB: 9, storage: {type: Volume}}]}",
    "{floatingIP: 192.0.2.9, primarySubnet: a}",
    "{userDataSecret: null}",
];

/// The same for the spec around the provider spec.
const SPEC_CHANGES: [&str; 5] = [
    "{taints: [{key: gpu, value: '', effect: NoSchedule}]}",
    "{taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}]}",
    "{lifecycleHooks: {preDrain: [{name: a.io/Save, owner: ops}, {name: Quorum, owner: etcd}]}}",
    "{metadata: {labels: {pool: other, node-role.kubernetes.io/infra: ''}}}",
    "{providerID: 'aws:///us-east-2a/i-0123456789abcdef0'}",
];

/// Generates a Machine or MachineSet that is valid more often than not.
fn plausible_sources() -> impl Strategy<Value = Value> {
    let merged = |changes: Vec<&str>| changes.into_iter().map(yaml).collect::<Vec<_>>();
    let user_data = json!({"userDataSecret": {"name": "worker-user-data"}});
    let on_openstack = openstack::openshift_machine(CLUSTER, "m", user_data);
    let platforms = prop_oneof![
        2 => (Just(fixtures::machine(json!({}))), subsequence(&AWS_CHANGES[..], 0..4)),
        1 => (Just(on_openstack), subsequence(&OPENSTACK_CHANGES[..], 0..4)),
    ];
    (platforms, subsequence(&SPEC_CHANGES[..], 0..2), any::<bool>()).prop_map(
        move |((mut machine, changes), spec_changes, is_set)| {
            for change in merged(changes) {
                machine = patched(machine, json!({"spec": {"providerSpec": {"value": change}}}));
            }
            for change in merged(spec_changes) {
                machine = patched(machine, json!({"spec": change}));
            }
            if is_set { fixtures::machine_set(&machine) } else { machine }
        },
    )
}

/// The ends of the fields at which the pair of a valid Machine may break a rule, since Cluster API
/// asks for more than OpenShift. The manual lists them.
const STRICTER_FIELDS: [&str; 5] =
    ["bootstrap", "hostID", "instanceType", "].size", "taints[0].key"];

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn to_cluster_api_and_back_is_the_identity(source in sources()) {
        let (pair, warnings) = split(&source);
        let (back, more) = join(&pair);
        prop_assert_eq!(back, source);
        prop_assert!(!warnings.iter().chain(&more).any(is_about_the_annotation));
    }

    #[test]
    fn to_machine_api_and_back_is_the_identity(pair in pairs()) {
        let (source, warnings) = join(&pair);
        let (back, more) = split(&source);
        prop_assert_eq!(back, pair);
        prop_assert!(!warnings.iter().chain(&more).any(is_about_the_annotation));
    }

    #[test]
    fn an_edit_in_cluster_api_survives(
        source in sources(),
        donor in pairs(),
        number in 0..4usize,
        which in any::<Index>(),
    ) {
        let (mut pair, mut donor) = (split(&source).0, donor);
        let key = edit(part(&mut pair, number), part(&mut donor, number), which);
        let Some(key) = key.filter(|key| key != "infrastructureRef") else { return Ok(()) };

        let (restored, _) = join(&pair);
        prop_assert_eq!(split(&restored).0.each_ref().map(bare), pair.each_ref().map(bare));

        // An `identityRef` without a `cloudName` is not valid, and gets OpenShift's old one.
        let identity = part(&mut pair, number).get("identityRef");
        let cloud = identity.map(|it| it["cloudName"].as_str().unwrap_or_default());
        if key == "identityRef" && cloud == Some("") {
            return Ok(());
        }

        // The edit must be in the OpenShift object itself, and not only in its annotation: what is
        // restored may mend what the plain way back loses, and must do nothing else.
        let (plain, _) = join(&pair.each_ref().map(bare));
        let [meant, meant_plain] = [restored, plain].map(|object| {
            meaning(part(&mut split(&bare(&object)).0, number), &key)
        });
        let edited = meaning(part(&mut pair, number), &key);
        prop_assert!(meant == edited || meant == meant_plain, "{key}: {meant:?} {edited:?}");
    }

    #[test]
    fn an_edit_in_machine_api_survives(
        pair in pairs(),
        donor in sources(),
        number in 0..4usize,
        which in any::<Index>(),
    ) {
        fn part(object: &mut Value, number: usize) -> &mut Value {
            match number {
                0 => machine_labels(object),
                1 => machine_spec(object),
                _ => &mut machine_spec(object)["providerSpec"]["value"],
            }
        }
        let (mut source, mut donor) = (join(&pair).0, donor);
        let key = edit(part(&mut source, number), part(&mut donor, number), which);
        let Some(key) = key.filter(|key| key != "providerSpec") else { return Ok(()) };

        let (restored, warnings) = split(&source);
        prop_assert_eq!(bare(&join(&restored).0), bare(&source));

        let (plain, _) = split(&bare(&source));
        // A pair always names its cluster, and the caller's name for that takes precedence.
        if key == "machine.openshift.io/cluster-api-cluster" || key == CLUSTER_NAME {
            return Ok(());
        }
        // An OpenStack half comes back in its own version, which says so if it has no such field.
        let in_old_version = restored[1]["apiVersion"] != plain[1]["apiVersion"];
        let is_dropped = |warning: &Warning| {
            warning.kind() == WarningKind::Dropped && warning.field().to_string().ends_with(&key)
        };
        if in_old_version && warnings.iter().any(is_dropped) {
            return Ok(());
        }
        // A pair has no metadata for its Node alone, so the edit must show in its Machine's.
        if key == "metadata" {
            let mut owners = [restored[0].clone(), plain[0].clone()];
            let [found, expected] = owners.each_mut().map(|owner| &*machine_labels(owner));
            let before = &machine_spec(&mut join(&pair).0)["metadata"]["labels"].take();
            let after = &machine_spec(&mut source)["metadata"]["labels"];
            for label in KEYS.into_iter().filter(|label| before.get(label) != after.get(label)) {
                // This one always names the pair's cluster.
                if label == CLUSTER_NAME {
                    continue;
                }
                let is_kept = [after.get(label), expected.get(label)].contains(&found.get(label));
                prop_assert!(is_kept, "{label}: {found} {after}");
            }
            return Ok(());
        }
        let [meant, meant_plain] = [restored, plain].map(|pair| {
            meaning(part(&mut join(&pair.each_ref().map(bare)).0, number), &key)
        });
        let edited = meaning(part(&mut source, number), &key);
        prop_assert!(meant == edited || meant == meant_plain, "{key}: {meant:?} {edited:?}");
    }

    #[test]
    fn a_valid_machine_becomes_a_valid_pair_or_says_why_not(source in plausible_sources()) {
        prop_assume!(validate(object(&source), &cluster()).is_ok());
        let (pair, warnings) = split(&source);
        let mut said = warnings.iter().filter(|it| it.kind() == WarningKind::InvalidResult);
        for half in &pair {
            let Err(report) = validate(object(half), &cluster()) else { continue };
            for error in report.errors() {
                let field = error.field().to_string();
                prop_assert!(said.next().is_some_and(|it| it.message().contains(&field)));
                prop_assert!(STRICTER_FIELDS.iter().any(|end| field.ends_with(end)), "{error}");
            }
        }
        prop_assert_eq!(said.next(), None);
    }

    #[test]
    fn a_damaged_object_comes_back_or_is_refused(
        source in sources().prop_flat_map(|source| damaged(source, 4)),
    ) {
        let Ok(converted) = to_cluster_api(object(&source), &cluster()) else { return Ok(()) };
        let pair = converted.object;
        let back = to_machine_api(pair.owner, [&pair.infrastructure], &cluster()).unwrap();
        prop_assert_eq!(json!(back.object), source);
    }

    #[test]
    fn a_damaged_annotation_is_at_worst_a_warning(
        (pair, saved) in pairs().prop_flat_map(|pair| {
            let (source, _) = join(&pair);
            let text = source["metadata"]["annotations"][ANNOTATION].as_str().unwrap();
            (Just(pair), damaged(serde_json::from_str(text).unwrap(), 3))
        }),
    ) {
        let (mut source, _) = join(&pair);
        source["metadata"]["annotations"][ANNOTATION] = saved.to_string().into();
        let (pair, _) = split(&source);
        prop_assert_eq!(&pair[0]["metadata"]["name"], "m");
    }
}
