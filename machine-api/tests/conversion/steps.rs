//! Tests what each spec means in another version, one way and with no annotation to help.

use machine_api::conversion::{ConvertError, Warning, convert_to};
use machine_api::prelude::*;
use machine_api::types::infrastructure::{v1alpha6, v1beta2};
use serde_json::json;

use crate::{ALPHA6, ALPHA7, BETA1, HUB, OPENSHIFT, converted, machine, object, spec_of, to, yaml};

/// Holds one conversion of a spec.
struct Case<'a> {
    /// The spec to convert, in YAML.
    source: &'a str,
    /// The spec that it must become, in YAML.
    expected: &'a str,
    /// Each warning as `code field`, in order.
    warnings: &'a [&'a str],
}

/// Asserts each case, and that converting its result back gives its source.
fn assert_converts(from: &str, version: &str, cases: &[Case<'_>]) {
    for case in cases {
        let source = machine(from, yaml(case.source));
        let mut expected = machine(version, yaml(case.expected));
        let (mut result, warnings) = converted(&source, version);
        assert_eq!(to(&result, from), source);
        assert_eq!(spec_of(&mut result), spec_of(&mut expected), "{source}");
        let warnings: Vec<_> = warnings.iter().map(code_and_field).collect();
        assert_eq!(warnings, case.warnings, "{source}");
    }
}

fn code_and_field(warning: &Warning) -> String {
    let field = warning.field().to_string();
    let in_spec = field.trim_start_matches("spec.").trim_start_matches("providerSpec.value.");
    format!("{} {in_spec}", warning.kind().code())
}

#[test]
fn a_profile_is_understood_in_each_spelling() {
    let (offload, trusted) = ("{ovsHWOffload: true}", "{trustedVF: true}");
    // A profile, the flags that it becomes, and the warnings.
    let cases: &[(&str, &str, &[&str])] = &[
        ("{capabilities: '[''switchdev'']'}", offload, &[]),
        ("{capabilities: '[\"switchdev\"]'}", offload, &[]),
        ("{capabilities: '[switchdev]'}", offload, &[]),
        ("{capabilities: switchdev}", offload, &[]),
        ("{capabilities: [switchdev]}", offload, &[]),
        ("{trusted: 'true'}", trusted, &[]),
        ("{trusted: 'True'}", trusted, &[]),
        ("{trusted: true}", trusted, &[]),
        ("{trusted: 'false'}", "", &[]),
        ("{trusted: 'yes'}", "", &["dropped ports[0].profile.trusted"]),
        ("{capabilities: not-switchdev}", "", &["dropped ports[0].profile.capabilities"]),
        ("{capabilities: [rdma, switchdev]}", offload, &["dropped ports[0].profile.capabilities"]),
        ("{trusted: 'true', pci_slot: a}", trusted, &["dropped ports[0].profile.pci_slot"]),
    ];
    for (profile, flags, warnings) in cases {
        let expected = if flags.is_empty() {
            "{ports: [{}]}".into()
        } else {
            format!("{{ports: [{{profile: {flags}}}]}}")
        };
        let source = &format!("{{ports: [{{profile: {profile}}}]}}");
        for version in [ALPHA6, OPENSHIFT] {
            assert_converts(version, HUB, &[Case { source, expected: &expected, warnings }]);
        }
    }
}

#[test]
fn alpha6_goes_to_the_hub() {
    let cases = [
        Case {
            source: "{networks: [{uuid: a, fixedIP: x,
                subnets: [{uuid: s}, {filter: {name: t, id: u}}]}, {filter: {tags: 'p,,q'}}],
                ports: [{network: {id: b, name: c}, vnicType: direct, disablePortSecurity: true,
                projectId: p}]}",
            expected: "{ports: [{network: {id: a}, fixedIPs: [{subnet: {id: s}}]},
                {network: {id: a}, fixedIPs: [{subnet: {id: u}}]},
                {network: {filter: {tags: [p, q]}}},
                {network: {id: b}, vnicType: direct, enablePortSecurity: false}]}",
            warnings: &[
                "dropped networks[0].fixedIP",
                "dropped ports[0].projectId",
                "dropped networks[0].subnets[1].filter",
                "dropped ports[0].network",
            ],
        },
        Case {
            source: "{securityGroups: [{filter: {id: a}},
                {name: b, filter: {name: c, tenantId: t, limit: 1}}],
                ports: [{securityGroups: [d], securityGroupFilters: [{name: e}]},
                {securityGroups: []}]}",
            expected: "{securityGroups: [{id: a}, {filter: {name: b, projectID: t}}],
                ports: [{securityGroups: [{filter: {name: e}}, {id: d}]}, {securityGroups: []}]}",
            warnings: &[
                "dropped securityGroups[1].filter.limit",
                "dropped securityGroups[1].filter.name",
                "changed ports[0]",
            ],
        },
        Case {
            source: "{flavor: f, image: i, imageUUID: u, serverGroupID: g, cloudName: c,
                identityRef: {kind: Secret, name: s}, serverMetadata: {k: ''}}",
            expected: "{flavor: {filter: {name: f}}, image: {id: u}, serverGroup: {id: g},
                identityRef: {name: s, cloudName: c}, serverMetadata: [{key: k, value: ''}]}",
            warnings: &["dropped image", "changed serverMetadata[k]"],
        },
        Case {
            source: "{cloudName: c, subnet: s, floatingIP: f, flavour: x}",
            expected: "{}",
            warnings: &[
                "dropped flavour",
                "dropped subnet",
                "dropped floatingIP",
                "dropped cloudName",
            ],
        },
        Case {
            source: "{rootVolume: {diskSize: 9}}",
            expected: "{rootVolume: {sizeGiB: 9, availabilityZone: {from: Machine}}}",
            warnings: &[],
        },
        Case {
            source: "{rootVolume: {volumeType: t}}",
            expected: "{}",
            warnings: &["dropped rootVolume.volumeType"],
        },
        Case {
            source: "{image: '', providerID: '', ports: [{nameSuffix: '', network: {}}]}",
            expected: "{ports: [{}]}",
            warnings: &[],
        },
    ];
    assert_converts(ALPHA6, HUB, &cases);
}

#[test]
fn alpha7_keeps_an_explicit_false_and_the_machines_zone() {
    let cases = [
        Case {
            source: "{ports: [{disablePortSecurity: false, profile: {trustedVF: false}}]}",
            expected: "{ports: [{disablePortSecurity: false, profile: {trustedVF: false}}]}",
            warnings: &[],
        },
        Case {
            source: "{additionalBlockDevices: [{storage: {type: Volume}},
                {storage: {type: Local}}]}",
            expected: "{additionalBlockDevices: [{storage: {type: Volume,
                volume: {availabilityZone: {from: Machine}}}}, {storage: {type: Local}}]}",
            warnings: &[],
        },
    ];
    assert_converts(ALPHA7, BETA1, &cases);
}

#[test]
fn the_hub_names_each_field_that_alpha6_lacks() {
    let cases = [
        Case {
            source: "{flavor: {id: f}, image: {imageRef: {name: i}},
                serverGroup: {filter: {name: g}}, serverGroupRef: {name: r},
                floatingIPPoolRef: {name: p}, schedulerHintAdditionalProperties: [{name: h}],
                identityRef: {type: ClusterIdentity, name: i}}",
            expected: "{}",
            warnings: &[
                "dropped flavor.id",
                "dropped floatingIPPoolRef",
                "dropped serverGroupRef",
                "dropped schedulerHintAdditionalProperties",
                "dropped serverGroup.filter",
                "dropped image.imageRef",
                "dropped identityRef",
            ],
        },
        Case {
            source: "{identityRef: {name: s, cloudName: c, region: r},
                image: {filter: {name: i, tags: [t]}}, rootVolume: {sizeGiB: 9},
                additionalBlockDevices: [{name: d, storage: {type: Volume}}],
                ports: [{propagateUplinkStatus: false,
                profile: {ovsHWOffload: true, trustedVF: false}}]}",
            expected: "{identityRef: {kind: Secret, name: s}, cloudName: c, image: i,
                rootVolume: {diskSize: 9}, ports: [{profile: {capabilities: '[\"switchdev\"]'}}]}",
            warnings: &[
                "dropped image.filter.tags",
                "dropped identityRef.region",
                "changed rootVolume",
                "dropped additionalBlockDevices",
                "dropped ports[0].propagateUplinkStatus",
            ],
        },
    ];
    assert_converts(HUB, ALPHA6, &cases);
}

#[test]
fn openshift_gives_the_ports_that_its_controller_attached() {
    let cases = [
        Case {
            source: "{ports: [{networkID: p, fixedIPs: [{subnetID: s}], hostID: h,
                securityGroups: [g]}], networks: [{uuid: a, vnicType: direct,
                portSecurity: false, profile: {trusted: 'true'}, portTags: [t],
                subnets: [{uuid: b, portTags: [t, u]}, {filter: {name: c, networkId: a}}]}]}",
            expected: "{ports: [{network: {id: a}, vnicType: direct, enablePortSecurity: false,
                profile: {trustedVF: true}, tags: [t, u],
                fixedIPs: [{subnet: {id: b}}, {subnet: {filter: {name: c}}}]},
                {network: {id: p}, fixedIPs: [{subnet: {id: s}}], securityGroups: [{id: g}]}]}",
            warnings: &[
                "dropped networks[0].subnets[1].filter.networkId",
                "dropped ports[0].hostID",
            ],
        },
        Case {
            source: "{networks: [{filter: {}},
                {filter: {}, subnets: [{UUID: a, portSecurity: false}, {uuid: b}]}]}",
            expected: "{ports: [{fixedIPs: [{subnet: {id: a}}], enablePortSecurity: false},
                {fixedIPs: [{subnet: {id: b}}]}]}",
            warnings: &["dropped networks[0]", "changed networks[1].subnets[0].portSecurity"],
        },
        Case {
            source: "{serverGroupName: g}",
            expected: "{serverGroup: {filter: {name: g}}}",
            warnings: &[],
        },
        Case {
            source: "{serverGroupName: g, serverGroupID: i}",
            expected: "{serverGroup: {id: i}}",
            warnings: &["dropped serverGroupName"],
        },
        Case {
            source: "{image: i, rootVolume: {diskSize: 9, sourceUUID: s, availabilityZone: z}}",
            expected: "{image: {filter: {name: s}},
                rootVolume: {sizeGiB: 9, availabilityZone: {from: Name, name: z}}}",
            warnings: &["dropped image"],
        },
        Case {
            source: "{cloudsSecret: {name: s, namespace: x}, cloudName: c,
                userDataSecret: {name: u}, availabilityZone: z, floatingIP: f, keyName: k,
                tags: [a, a]}",
            expected: "{identityRef: {type: Secret, name: s, cloudName: c}, sshKeyName: k,
                tags: [a]}",
            warnings: &[
                "dropped cloudsSecret.namespace",
                "dropped availabilityZone",
                "dropped userDataSecret",
                "dropped floatingIP",
            ],
        },
    ];
    assert_converts(OPENSHIFT, HUB, &cases);
}

#[test]
fn a_network_filter_with_only_ignored_keys_still_gives_one_port() {
    let source = "{networks: [{filter: {shared: true}, subnets: [{uuid: a}, {uuid: b}]}]}";
    let expected = "{ports: [{fixedIPs: [{subnet: {id: a}}, {subnet: {id: b}}]}]}";
    assert_converts(
        OPENSHIFT,
        HUB,
        &[Case { source, expected, warnings: &["dropped networks[0].filter.shared"] }],
    );
}

#[test]
fn a_port_with_groups_beside_the_machines_changes_its_meaning() {
    let alpha = "{securityGroups: [{id: a}], ports: [{}, {securityGroupFilters: [{id: b}]}]}";
    let beta = "{securityGroups: [{id: a}], ports: [{}, {securityGroups: [{id: b}]}]}";
    assert_converts(
        ALPHA7,
        BETA1,
        &[Case { source: alpha, expected: beta, warnings: &["changed ports[1]"] }],
    );
    assert_converts(
        HUB,
        ALPHA7,
        &[Case { source: beta, expected: alpha, warnings: &["changed ports[1]"] }],
    );
    assert_converts(BETA1, HUB, &[Case { source: beta, expected: beta, warnings: &[] }]);

    let port = "{networkID: n, securityGroups: [b]}";
    let openshift = yaml(&format!("{{securityGroups: [{{uuid: a}}], ports: [{port}]}}"));
    assert_eq!(converted(&machine(OPENSHIFT, openshift), ALPHA7).1, []);
}

#[test]
fn the_way_to_openshift_keeps_the_order_of_ports() {
    let cases = [
        Case {
            source: "{ports: [{network: {id: a}, nameSuffix: x},
                {network: {filter: {name: b}}, enablePortSecurity: false},
                {network: {id: c}, hostID: h, securityGroups: [{id: g}, {filter: {name: f}}]}]}",
            expected: "{networks: [{uuid: a}, {filter: {name: b}, portSecurity: false}],
                ports: [{networkID: c, securityGroups: [g]}]}",
            warnings: &[
                "dropped ports[0].nameSuffix",
                "dropped ports[2].hostID",
                "dropped ports[2].securityGroups[1]",
            ],
        },
        Case {
            source: "{image: {id: i}, serverGroup: {filter: {name: g}}}",
            expected: "{serverGroupName: g}",
            warnings: &["dropped image.id"],
        },
    ];
    assert_converts(HUB, OPENSHIFT, &cases);
}

#[test]
fn the_status_follows_its_version() {
    let mut old = machine(ALPHA7, yaml("{instanceID: i}"));
    old["status"] =
        yaml("{ready: true, conditions: [{type: Ready, status: 'True', severity: Info}]}");
    let expected = "{instanceID: i, initialization: {provisioned: true},
        conditions: [{type: Ready, status: 'True', reason: NoReasonReported, message: ''}]}";
    let (mut hub, warnings) = converted(&old, HUB);
    assert_eq!((&hub["spec"], &hub["status"], warnings), (&json!({}), &yaml(expected), vec![]));

    hub["status"]["conditions"][0]["status"] = "False".into();
    let (back, warnings) = converted(&hub, ALPHA7);
    let expected = yaml("{ready: false, conditions: [{type: Ready, status: 'False'}]}");
    assert_eq!((&back["spec"], &back["status"], warnings), (&old["spec"], &expected, vec![]));
}

#[test]
fn another_kind_takes_over_only_the_portable_metadata() {
    let mut source = machine(OPENSHIFT, json!({}));
    source["metadata"] = yaml("{name: m, labels: {a: b}, uid: u, finalizers: [f]}");
    let hub = crate::without_annotation(to(&source, HUB));
    assert_eq!(hub["metadata"], yaml("{name: m, labels: {a: b}, annotations: {}}"));
}

#[test]
fn what_has_no_such_version_is_an_error_that_lists_its_versions() {
    let group = json!({
        "apiVersion": HUB,
        "kind": "OpenStackServerGroup",
        "spec": {"policy": "affinity", "future": 1},
        "x": 2,
    });
    assert_eq!(to(&to(&group, BETA1), HUB), group);
    let error = convert_to(object(&group), ALPHA7).unwrap_err().to_string();
    assert!(error.ends_with(&format!("only in {BETA1}, {HUB}")), "{error}");

    let on_aws = object(&testkit::fixtures::machine(json!({})));
    assert!(matches!(convert_to(on_aws, HUB), Err(ConvertError::NoSuchVersion { .. })));
    let template =
        convert::<v1beta2::OpenStackMachine>(v1alpha6::OpenStackMachineTemplate::default());
    assert!(matches!(template, Err(ConvertError::OtherKind { .. })));
}
