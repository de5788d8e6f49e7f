//! The rules of OpenStack machines in each version, and of server groups.

use machine_api_types::infrastructure::v1beta2::openstack::{
    MachineRole, OpenStackServerGroupSpec,
};
use machine_api_validation::{Context, Inventory, Reference, apply_defaults};
use serde_json::{Value, json};
use testkit::fixtures::patched;

use crate::{Cases, assert_findings, object, report, yaml};

const ID: &str = "5d1e7c3a-94b2-4f60-8a1d-2c6e0b9f4a73";

pub(crate) fn kind(version: &str, kind: &str, spec: Value) -> Value {
    let api_version = format!("infrastructure.cluster.x-k8s.io/{version}");
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "m"}, "spec": spec})
}

/// A machine with no findings, with `changes` merged into its spec. `ID` there stands for a UUID.
pub(crate) fn machine(version: &str, changes: Value) -> Value {
    let base = match version {
        "v1beta1" => "{flavor: f, image: {filter: {name: i}}}",
        "v1beta2" => "{flavor: {filter: {name: f}}, image: {filter: {name: i}}}",
        "openshift" => {
            "{apiVersion: machine.openshift.io/v1alpha1, kind: OpenstackProviderSpec, flavor: f,
              image: i, cloudName: c, cloudsSecret: {name: s}}"
        }
        _ => "{flavor: f, image: i}",
    };
    let changes = changes.to_string().replace("\"ID\"", &json!(ID).to_string());
    let spec = patched(yaml(base), serde_json::from_str(&changes).unwrap());
    if version != "openshift" {
        return kind(version, "OpenStackMachine", spec);
    }
    let spec = json!({"providerSpec": {"value": spec}});
    json!({
        "apiVersion": "machine.openshift.io/v1beta1",
        "kind": "Machine",
        "metadata": {"name": "m"},
        "spec": spec,
    })
}

pub(crate) fn template(version: &str, changes: Value) -> Value {
    let spec = json!({"template": {"spec": machine(version, changes)["spec"]}});
    kind(version, "OpenStackMachineTemplate", spec)
}

fn check(versions: &[&str], cases: Cases<'_>) {
    for version in versions {
        let prefix = if *version == "openshift" { "spec.providerSpec.value." } else { "spec." };
        assert_findings(cases, prefix, |changes| {
            report(&machine(version, changes), &Context::default())
        });
    }
}

const BETA: &[&str] = &["v1beta1", "v1beta2"];
const ALPHA: &[&str] = &["v1alpha6", "v1alpha7"];
const ALL: &[&str] = &["v1alpha6", "v1alpha7", "v1beta1", "v1beta2", "openshift"];

#[test]
fn every_version_needs_what_nova_does() {
    let tags = |count: usize| {
        json!({"tags": (0..count).map(|tag| tag.to_string()).collect::<Vec<_>>()}).to_string()
    };
    check(
        ALL,
        &[
            ("{}", &[]),
            ("{flavor: null}", &["error required flavor"]),
            ("{image: null}", &["error required image"]),
            (&tags(48), &[]),
            (&tags(51), &["error too-many-tags tags"]),
            (&format!("{{tags: [{}]}}", "é".repeat(60)), &[]),
            (
                &format!("{{tags: [a/b, 'a,b', '', {}]}}", "x".repeat(61)),
                &[
                    "error tag-syntax tags[0]",
                    "error tag-syntax tags[1]",
                    "error tag-syntax tags[2]",
                    "error length tags[3]",
                ],
            ),
        ],
    );
    check(&ALL[..4], &[(&tags(50), &[]), ("{tags: [a, a]}", &["error duplicate tags[1]"])]);
    check(
        &["openshift"],
        &[
            (&tags(49), &["error too-many-tags tags"]),
            ("{tags: [a, a, a/b]}", &["error tag-syntax tags[2]"]),
        ],
    );
    check(
        &ALL[1..],
        &[
            ("{additionalBlockDevices: [{name: a, sizeGiB: 1, storage: {type: Volume}}]}", &[]),
            (
                "{additionalBlockDevices: [{name: root, sizeGiB: 0, storage: {type: local}}]}",
                &[
                    "error out-of-range additionalBlockDevices[0].sizeGiB",
                    "error unknown-value additionalBlockDevices[0].storage.type",
                    "error conflict additionalBlockDevices[0].name",
                ],
            ),
            (
                "{additionalBlockDevices: [{name: a/b, sizeGiB: 1, storage: {type: Local}}, \
                 {name: c, sizeGiB: 1, storage: {type: Local, volume: {type: t}}}, {name: c, \
                 sizeGiB: 1, storage: {type: Local}}]}",
                &[
                    "error duplicate additionalBlockDevices[2].name",
                    "error tag-syntax additionalBlockDevices[0].name",
                    "warning no-effect additionalBlockDevices[1].storage.volume",
                ],
            ),
        ],
    );
}

#[test]
fn metadata_is_checked_as_a_map_and_as_a_list() {
    let long = "x".repeat(256);
    let many =
        json!({"serverMetadata": (0..129).map(|key| (format!("k{key}"), "v")).collect::<Value>()});
    check(
        &["v1alpha6", "v1alpha7", "openshift"],
        &[
            ("{serverMetadata: {'a.b: c-_': ''}}", &[]),
            (
                &format!("{{serverMetadata: {{a/b: c, d: {long}}}}}"),
                &["error metadata-key serverMetadata[a/b]", "error length serverMetadata[d]"],
            ),
            (&many.to_string(), &["warning metadata-quota serverMetadata"]),
        ],
    );
    check(
        BETA,
        &[
            (
                &format!("{{serverMetadata: [{{key: a, value: {long}}}, {{key: a, value: b}}]}}"),
                &["error length serverMetadata[0].value", "error duplicate serverMetadata[1].key"],
            ),
            ("{serverMetadata: {a: b}}", &["error wrong-type serverMetadata"]),
        ],
    );
    check(&["v1beta1"], &[("{serverMetadata: [{key: a, value: ''}]}", &[])]);
    check(
        &["v1beta2"],
        &[("{serverMetadata: [{key: a, value: ''}]}", &["error length serverMetadata[0].value"])],
    );
}

#[test]
fn a_resource_is_named_by_exactly_one_of_an_id_and_a_filter() {
    check(
        BETA,
        &[
            (
                "{serverGroup: {id: ID}, securityGroups: [{id: 5D1E7C3A94B24F608A1D2C6E0B9F4A73}]}",
                &[],
            ),
            ("{serverGroup: {id: ID, filter: {name: g}}}", &["error conflict serverGroup"]),
            ("{serverGroup: {}}", &["error required serverGroup"]),
            ("{serverGroup: {id: workers}}", &["error malformed-id serverGroup.id"]),
            (
                "{securityGroups: [{filter: {}}, {filter: {name: ''}}]}",
                &[
                    "error required securityGroups[0].filter",
                    "warning unset securityGroups[1].filter",
                ],
            ),
            (
                "{securityGroups: [{filter: {tags: ['a,b', c, c]}}]}",
                &[
                    "error tag-syntax securityGroups[0].filter.tags[0]",
                    "error duplicate securityGroups[0].filter.tags[2]",
                ],
            ),
            ("{image: {imageRef: {name: i}}}", &["error conflict image"]),
            ("{image: {filter: null, imageRef: {name: i}}}", &[]),
            ("{image: {filter: {tags: [a, a]}}}", &["error duplicate image.filter.tags[1]"]),
            ("{serverGroupRef: {name: workers}}", &[]),
            ("{serverGroupRef: {name: Workers}}", &["error malformed-id serverGroupRef.name"]),
            (
                "{serverGroupRef: {name: workers}, serverGroup: {id: ID}}",
                &["warning no-effect serverGroupRef"],
            ),
            (
                "{identityRef: {name: '', type: secret}}",
                &[
                    "error unknown-value identityRef.type",
                    "error length identityRef.name",
                    "error required identityRef.cloudName",
                ],
            ),
        ],
    );
    check(
        &["v1beta1"],
        &[
            ("{flavor: null, flavorID: '3'}", &[]),
            ("{flavorID: '3'}", &["warning no-effect flavor"]),
            ("{flavor: ''}", &["error length flavor"]),
        ],
    );
    check(
        &["v1beta2"],
        &[
            ("{flavor: {filter: null, id: '3'}}", &[]),
            ("{flavor: {id: '3'}}", &["error conflict flavor"]),
            ("{flavor: f}", &["error wrong-type flavor"]),
        ],
    );
}

#[test]
fn beta_ports_have_what_neutron_takes() {
    let tags: Vec<_> = (0..50).map(|tag| tag.to_string()).collect();
    check(
        BETA,
        &[
            (
                "{ports: [{macAddress: FA-16-3E-00-00-01, \
                 fixedIPs: [{ipAddress: '2001:db8::1'}], \
                 allowedAddressPairs: [{ipAddress: 192.0.2.0/28}]}]}",
                &[],
            ),
            (
                "{ports: [{macAddress: 'fa:16', fixedIPs: [{ipAddress: 192.0.2.1/24}], \
                 allowedAddressPairs: [{ipAddress: 192.0.2.0/33}]}]}",
                &[
                    "error address-syntax ports[0].macAddress",
                    "error address-syntax ports[0].fixedIPs[0].ipAddress",
                    "error address-syntax ports[0].allowedAddressPairs[0].ipAddress",
                ],
            ),
            (
                "{ports: [{allowedAddressPairs: [{ipAddress: 192.0.2.1}, \
                 {ipAddress: 192.0.2.1}]}]}",
                &["error duplicate ports[0].allowedAddressPairs[1].ipAddress"],
            ),
            (
                "{ports: [{fixedIPs: [{subnet: {filter: {ipVersion: 5}}}]}]}",
                &["warning address-syntax ports[0].fixedIPs[0].subnet.filter.ipVersion"],
            ),
            (
                "{ports: [{securityGroups: []}]}",
                &["warning inherited-groups ports[0].securityGroups"],
            ),
            (
                "{ports: [{nameSuffix: a}, {nameSuffix: a}]}",
                &["warning duplicate ports[1].nameSuffix"],
            ),
            (
                "{ports: [{valueSpecs: [{name: a, key: k, value: v}, {name: a, key: l, \
                 value: v}]}]}",
                &["error duplicate ports[0].valueSpecs[1].name"],
            ),
            (&json!({"tags": ["0"], "ports": [{"tags": tags}]}).to_string(), &[]),
            (
                &json!({"tags": ["a"], "ports": [{"tags": tags}]}).to_string(),
                &["error too-many-tags ports[0].tags"],
            ),
            (
                "{ports: [{vnicType: sriov, profile: {trustedVF: true}}]}",
                &["error unknown-value ports[0].vnicType"],
            ),
            (
                "{ports: [{vnicType: direct, profile: {trustedVF: true, ovsHWOffload: true}}, \
                 {profile: {trustedVF: false}}]}",
                &[],
            ),
            (
                "{ports: [{vnicType: macvtap, profile: {trustedVF: true, ovsHWOffload: true}}]}",
                &["warning vnic-type ports[0].profile.ovsHWOffload"],
            ),
            (
                "{ports: [{vnicType: direct-physical, profile: {trustedVF: true}}]}",
                &["warning vnic-type ports[0].profile.trustedVF"],
            ),
        ],
    );
}

#[test]
fn groups_and_pairs_need_port_security_and_are_named_as_each_version_does() {
    let cases = [
        ("v1alpha6", "disablePortSecurity: true, securityGroups: [ID]", "securityGroups"),
        (
            "v1alpha6",
            "disablePortSecurity: true, securityGroupFilters: [{name: g}]",
            "securityGroupFilters",
        ),
        (
            "v1alpha7",
            "disablePortSecurity: true, securityGroupFilters: [{name: g}]",
            "securityGroupFilters",
        ),
        ("v1beta1", "disablePortSecurity: true, securityGroups: [{id: ID}]", "securityGroups"),
        (
            "v1beta2",
            "enablePortSecurity: false, allowedAddressPairs: [{ipAddress: 192.0.2.1}]",
            "allowedAddressPairs",
        ),
        ("openshift", "networkID: ID, portSecurity: false, securityGroups: [ID]", "securityGroups"),
    ];
    for (version, port, field) in cases {
        // Upstream leaves these out, and only Cluster API's webhook refuses the groups.
        let runs_upstream = version == "openshift" || field == "allowedAddressPairs";
        let severity = if runs_upstream { "warning" } else { "error" };
        check(
            &[version],
            &[(
                &format!("{{ports: [{{{port}}}]}}"),
                &[&format!("{severity} port-security ports[0].{field}")],
            )],
        );
    }
    check(
        &["v1beta2"],
        &[(
            "{securityGroups: [{id: ID}], ports: [{enablePortSecurity: false, \
             securityGroups: []}]}",
            &[],
        )],
    );
}

#[test]
fn zones_and_hints_have_the_field_that_their_kind_names() {
    let hint = |value: &str| {
        format!("{{schedulerHintAdditionalProperties: [{{name: a, value: {value}}}]}}")
    };
    check(
        BETA,
        &[
            ("{rootVolume: {sizeGiB: 1, availabilityZone: {name: z}}}", &[]),
            (
                "{rootVolume: {availabilityZone: {}}}",
                &[
                    "error required rootVolume.sizeGiB",
                    "error required rootVolume.availabilityZone.name",
                ],
            ),
            (
                "{rootVolume: {sizeGiB: 1, availabilityZone: {from: Machine, name: z}}}",
                &["error conflict rootVolume.availabilityZone.name"],
            ),
            (
                "{rootVolume: {sizeGiB: 1, availabilityZone: {name: a b}}}",
                &["error zone-syntax rootVolume.availabilityZone.name"],
            ),
            (&hint("{type: Bool, bool: false}"), &[]),
            (
                &hint("{type: Bool, string: s}"),
                &[
                    "error required schedulerHintAdditionalProperties[0].value.bool",
                    "error conflict schedulerHintAdditionalProperties[0].value.string",
                ],
            ),
        ],
    );
    let large = hint("{type: Number, number: 4294967296}");
    check(&["v1beta1"], &[(&large, &[])]);
    check(
        &["v1beta2"],
        &[(&large, &["error out-of-range schedulerHintAdditionalProperties[0].value.number"])],
    );
}

#[test]
fn alpha_findings_are_on_the_alpha_fields() {
    check(
        ALPHA,
        &[
            (
                "{image: null, imageUUID: x, serverGroupID: g}",
                &["error malformed-id imageUUID", "error malformed-id serverGroupID"],
            ),
            ("{imageUUID: ID}", &["warning no-effect image"]),
            ("{flavor: ''}", &["error required flavor"]),
            (
                "{identityRef: {name: s}, cloudName: c, rootVolume: {diskSize: 1, \
                 availabilityZone: a b}}",
                &[],
            ),
            (
                "{identityRef: {kind: ConfigMap, name: s}}",
                &["error unknown-value identityRef.kind", "warning unset cloudName"],
            ),
            ("{rootVolume: {volumeType: t}}", &["warning unset rootVolume.diskSize"]),
            (
                "{securityGroups: [{}], ports: [{vnicType: '', network: {id: x}, \
                 fixedIPs: [{subnet: {gateway_ip: g}}]}]}",
                &[
                    "warning unset securityGroups[0]",
                    "error malformed-id ports[0].network.id",
                    "warning address-syntax ports[0].fixedIPs[0].subnet.gateway_ip",
                ],
            ),
        ],
    );
    check(
        &["v1alpha6"],
        &[
            (
                "{networks: [{uuid: a, fixedIP: f, subnets: [{uuid: ID}, {filter: {id: b}}]}], \
                 ports: [{profile: {trusted: 'True', any: thing}, securityGroups: [ID, c, ID]}]}",
                &[
                    "warning no-effect networks[0].fixedIP",
                    "error duplicate ports[0].securityGroups[2]",
                    "error malformed-id networks[0].uuid",
                    "error malformed-id networks[0].subnets[1].filter.id",
                    "error malformed-id ports[0].securityGroups[1]",
                    "warning vnic-type ports[0].profile.trusted",
                ],
            ),
            (
                "{securityGroups: [{uuid: a}, {filter: {id: b}}]}",
                &[
                    "error malformed-id securityGroups[0].uuid",
                    "error malformed-id securityGroups[1].filter.id",
                ],
            ),
            (
                "{ports: [{vnicType: direct, profile: {capabilities: [switchdev], \
                 trusted: true}}]}",
                &[
                    "error wrong-type ports[0].profile.capabilities",
                    "error wrong-type ports[0].profile.trusted",
                ],
            ),
        ],
    );
}

#[test]
fn openshift_findings_are_on_its_fields() {
    let profile = |entries: &str| {
        format!("{{ports: [{{networkID: ID, vnicType: direct, profile: {{{entries}}}}}]}}")
    };
    check(
        &["openshift"],
        &[
            (
                "{apiVersion: openstackproviderconfig.openshift.io/v1alpha1, serverGroupName: g, \
                 serverGroupID: ID}",
                &[],
            ),
            ("{rootVolume: {diskSize: 9}}", &["warning unset rootVolume.sourceUUID"]),
            ("{apiVersion: v1}", &["warning provider-kind apiVersion"]),
            ("{kind: OpenStackProviderSpec}", &["warning provider-kind kind"]),
            ("{image: '', rootVolume: {diskSize: 9, sourceUUID: i}}", &[]),
            (
                "{rootVolume: {diskSize: 9, sourceUUID: j, sourceType: image, deviceType: ''}}",
                &["warning no-effect rootVolume.sourceType", "warning no-effect image"],
            ),
            (
                "{floatingIP: pool, cloudName: null}",
                &["warning unset cloudName", "error address-syntax floatingIP"],
            ),
            (
                "{networks: [{uuid: ID}], ports: [{networkID: a, fixedIPs: [{subnetID: b}]}, {}]}",
                &[
                    "error required ports[1].networkID",
                    "error malformed-id ports[0].networkID",
                    "error malformed-id ports[0].fixedIPs[0].subnetID",
                ],
            ),
            (
                "{networks: [{vnicType: Direct, subnets: [{uuid: ID}, {uuid: a, \
                 portSecurity: true}]}, {uuid: ID, subnets: [{uuid: b}]}]}",
                &[
                    "warning no-effect networks[0].subnets[1].portSecurity",
                    "error unknown-value networks[0].vnicType",
                    "error malformed-id networks[0].subnets[1].uuid",
                    "error malformed-id networks[1].subnets[0].uuid",
                ],
            ),
            (&profile("capabilities: '[''switchdev'']', trusted: 'true'"), &[]),
            (&profile("trusted: true"), &["warning unquoted-string ports[0].profile.trusted"]),
            (&profile("trusted: 'True'"), &["warning profile-spelling ports[0].profile.trusted"]),
            (
                &profile("capabilities: no-switchdev, trustedVF: 'true'"),
                &[
                    "warning no-effect ports[0].profile.capabilities",
                    "warning no-effect ports[0].profile.trustedVF",
                ],
            ),
            (
                &profile("capabilities: [switchdev]"),
                &["error wrong-type ports[0].profile.capabilities"],
            ),
        ],
    );
}

#[test]
fn a_template_is_checked_like_a_machine_and_names_no_server() {
    for version in &ALL[..4] {
        let cases: Cases = &[
            ("{}", &[]),
            (
                "{providerID: p, tags: [a/b]}",
                &["error conflict providerID", "error tag-syntax tags[0]"],
            ),
        ];
        assert_findings(cases, "spec.template.spec.", |changes| {
            report(&template(version, changes), &Context::default())
        });
        let cases: Cases = &[
            ("null", &["error required spec"]),
            ("{template: {}}", &["error required spec.template.spec"]),
        ];
        assert_findings(cases, "", |spec| {
            report(&kind(version, "OpenStackMachineTemplate", spec), &Context::default())
        });
    }
}

#[test]
fn a_status_is_checked_too() {
    let condition = "{type: Ready, status: 'True', lastTransitionTime: '2026-01-31T12:00:00Z', \
        reason: Up, message: ''}";
    let odd = condition.replace("Up", "Is up").replace("True", "Yes");
    let cases: Cases = &[
        (
            &format!("{{conditions: [{condition}], capacity: {{cpu: 4, memory: 1.5Gi, a: 1e3}}}}"),
            &[],
        ),
        (
            &format!("{{conditions: [{condition}, {odd}]}}"),
            &[
                "warning unknown-value conditions[1].status",
                "warning status-syntax conditions[1].reason",
                "warning duplicate conditions[1].type",
            ],
        ),
        (
            "{capacity: {memory: 16GB}, nodeInfo: {}}",
            &["warning status-syntax capacity[memory]", "warning required nodeInfo"],
        ),
    ];
    assert_findings(cases, "status.", |status| {
        report(
            &patched(template("v1beta2", json!({})), json!({"status": status})),
            &Context::default(),
        )
    });
}

#[test]
fn defaults_are_upstreams_and_name_no_server_group() {
    let cases = [
        ("v1alpha7", "{identityRef: {name: s}}", "{identityRef: {name: s, kind: Secret}}"),
        (
            "v1beta2",
            "{identityRef: {}, rootVolume: {availabilityZone: {name: z}}}",
            "{identityRef: {type: Secret}, rootVolume: {availabilityZone: {from: Name, name: z}}}",
        ),
        ("openshift", "{}", "{}"),
    ];
    for (version, given, expected) in cases {
        let mut defaulted = object(&machine(version, yaml(given)));
        apply_defaults(&mut defaulted, &Context::default());
        assert_eq!(json!(defaulted), machine(version, yaml(expected)));
    }
}

#[test]
fn host_limit_is_accepted_only_with_anti_affinity() {
    let recommended = [MachineRole::ControlPlane, MachineRole::Worker]
        .map(|role| json!(OpenStackServerGroupSpec::recommended_for(role)));
    assert_eq!(
        recommended,
        [json!({"policy": "anti-affinity"}), json!({"policy": "soft-anti-affinity"})]
    );
    let cases: Cases = &[
        ("{policy: affinity}", &[]),
        ("{}", &["error required policy"]),
        ("{policy: anti-affinity, rules: {maxServerPerHost: 2}}", &[]),
        (
            "{policy: affinity, rules: {maxServerPerHost: 0}}",
            &["error out-of-range rules.maxServerPerHost"],
        ),
        (
            "{policy: soft-anti-affinity, rules: {maxServerPerHost: 2}}",
            &["error conflict rules.maxServerPerHost"],
        ),
        ("{policy: apart, rules: {maxServerPerHost: 2}}", &["error unknown-value policy"]),
    ];
    for version in BETA {
        assert_findings(cases, "spec.", |spec| {
            report(&kind(version, "OpenStackServerGroup", spec), &Context::default())
        });
    }
}

#[test]
fn a_reference_is_missed_only_when_groups_are_given() {
    let placed = |value, namespace: Option<&str>| {
        object(&patched(value, json!({"metadata": {"namespace": namespace}})))
    };
    let cases = [
        (None, "workers", Some("a"), None),
        (Some(Some("a")), "workers", Some("a"), None),
        (Some(None), "workers", Some("a"), None),
        (Some(Some("b")), "workers", Some("a"), Some("another namespace")),
        (Some(None), "worker", None, Some("did you mean `workers`?")),
        (Some(None), "masters", None, Some("will wait")),
    ];
    for (group_namespace, name, namespace, expected) in cases {
        let mut inventory = Inventory::default();
        let group = patched(
            kind("v1beta1", "OpenStackServerGroup", json!({})),
            json!({"metadata": {"name": "workers"}}),
        );
        if let Some(namespace) = group_namespace {
            inventory.add(&placed(group, namespace));
        }
        let user =
            placed(template("v1beta2", json!({"serverGroupRef": {"name": name}})), namespace);
        let finding = inventory.check(&Reference::all_in(&user)[0]);
        assert_eq!(finding.is_some(), expected.is_some(), "{name} {finding:?}");
        if let Some((finding, expected)) = finding.zip(expected) {
            assert_eq!(finding.field().to_string(), "spec.template.spec.serverGroupRef.name");
            assert!(finding.message().contains(expected), "{finding}");
        }
    }
}
