//! What each spec means in another version, one way and with no annotation to help.

use machine_api::conversion::{ConvertError, convert_to};
use machine_api::prelude::*;
use machine_api::types::infrastructure::{v1alpha6, v1beta2};
use serde_json::json;

use crate::{ALPHA6, ALPHA7, BETA1, HUB, OPENSHIFT, converted, machine, object, spec_of, to, yaml};

/// A spec, what it becomes, and each warning as `code field`.
type Cases<'a> = &'a [(&'a str, &'a str, &'a [&'a str])];

fn assert_converts(from: &str, version: &str, cases: Cases<'_>) {
    for (source, expected, warnings) in cases {
        let source = machine(from, yaml(source));
        let (mut result, found) = converted(&source, version);
        assert_eq!(to(&result, from), source);
        assert_eq!(
            spec_of(&mut result),
            spec_of(&mut machine(version, yaml(expected))),
            "{source}"
        );
        let found = found.iter().map(|warning| {
            let field = warning.field().to_string();
            format!(
                "{} {}",
                warning.kind().code(),
                field.trim_start_matches("spec.").trim_start_matches("providerSpec.value.")
            )
        });
        assert_eq!(found.collect::<Vec<_>>(), *warnings, "{source}");
    }
}

#[test]
fn a_profile_is_understood_in_each_spelling() {
    let (offload, trusted) = ("{ovsHWOffload: true}", "{trustedVF: true}");
    let cases: Cases = &[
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
        for version in [ALPHA6, OPENSHIFT] {
            assert_converts(
                version,
                HUB,
                &[(&format!("{{ports: [{{profile: {profile}}}]}}"), &expected, warnings)],
            );
        }
    }
}

#[test]
fn alpha6_goes_to_the_hub() {
    assert_converts(ALPHA6, HUB, &[
        (
            "{networks: [{uuid: a, fixedIP: x, subnets: [{uuid: s}, {filter: {name: t, id: u}}]}, {filter: {tags: 'p,,q'}}],
              ports: [{network: {id: b, name: c}, vnicType: direct, disablePortSecurity: true, projectId: p}]}",
            "{ports: [{network: {id: a}, fixedIPs: [{subnet: {id: s}}]}, {network: {id: a}, fixedIPs: [{subnet: {id: u}}]},
              {network: {filter: {tags: [p, q]}}}, {network: {id: b}, vnicType: direct, enablePortSecurity: false}]}",
            &["dropped networks[0].fixedIP", "dropped ports[0].projectId", "dropped networks[0].subnets[1].filter", "dropped ports[0].network"],
        ),
        (
            "{securityGroups: [{filter: {id: a}}, {name: b, filter: {name: c, tenantId: t, limit: 1}}],
              ports: [{securityGroups: [d], securityGroupFilters: [{name: e}]}, {securityGroups: []}]}",
            "{securityGroups: [{id: a}, {filter: {name: b, projectID: t}}],
              ports: [{securityGroups: [{filter: {name: e}}, {id: d}]}, {securityGroups: []}]}",
            &["dropped securityGroups[1].filter.limit", "dropped securityGroups[1].filter.name",
              "changed ports[0]"],
        ),
        (
            "{flavor: f, image: i, imageUUID: u, serverGroupID: g, cloudName: c, identityRef: {kind: Secret, name: s}, serverMetadata: {k: ''}}",
            "{flavor: {filter: {name: f}}, image: {id: u}, serverGroup: {id: g}, identityRef: {name: s, cloudName: c}, serverMetadata: [{key: k, value: ''}]}",
            &["dropped image", "changed serverMetadata[k]"],
        ),
        ("{cloudName: c, subnet: s, floatingIP: f, flavour: x}", "{}", &["dropped flavour", "dropped subnet", "dropped floatingIP", "dropped cloudName"]),
        ("{rootVolume: {diskSize: 9}}", "{rootVolume: {sizeGiB: 9, availabilityZone: {from: Machine}}}", &[]),
        ("{rootVolume: {volumeType: t}}", "{}", &["dropped rootVolume.volumeType"]),
        ("{image: '', providerID: '', ports: [{nameSuffix: '', network: {}}]}", "{ports: [{}]}", &[]),
    ]);
}

#[test]
fn alpha7_keeps_an_explicit_false_and_the_machines_zone() {
    assert_converts(
        ALPHA7,
        BETA1,
        &[
            (
                "{ports: [{disablePortSecurity: false, profile: {trustedVF: false}}]}",
                "{ports: [{disablePortSecurity: false, profile: {trustedVF: false}}]}",
                &[],
            ),
            (
                "{additionalBlockDevices: [{storage: {type: Volume}}, {storage: {type: Local}}]}",
                "{additionalBlockDevices: [{storage: {type: Volume, volume: {availabilityZone: {from: Machine}}}}, {storage: {type: Local}}]}",
                &[],
            ),
        ],
    );
}

#[test]
fn the_hub_names_each_field_that_alpha6_lacks() {
    assert_converts(HUB, ALPHA6, &[
        (
            "{flavor: {id: f}, image: {imageRef: {name: i}}, serverGroup: {filter: {name: g}}, serverGroupRef: {name: r},
              floatingIPPoolRef: {name: p}, schedulerHintAdditionalProperties: [{name: h}], identityRef: {type: ClusterIdentity, name: i}}",
            "{}",
            &["dropped flavor.id", "dropped floatingIPPoolRef", "dropped serverGroupRef", "dropped schedulerHintAdditionalProperties",
              "dropped serverGroup.filter", "dropped image.imageRef", "dropped identityRef"],
        ),
        (
            "{identityRef: {name: s, cloudName: c, region: r}, image: {filter: {name: i, tags: [t]}}, rootVolume: {sizeGiB: 9},
              additionalBlockDevices: [{name: d, storage: {type: Volume}}],
              ports: [{propagateUplinkStatus: false, profile: {ovsHWOffload: true, trustedVF: false}}]}",
            "{identityRef: {kind: Secret, name: s}, cloudName: c, image: i, rootVolume: {diskSize: 9}, ports: [{profile: {capabilities: '[\"switchdev\"]'}}]}",
            &["dropped image.filter.tags", "dropped identityRef.region", "changed rootVolume", "dropped additionalBlockDevices", "dropped ports[0].propagateUplinkStatus"],
        ),
    ]);
}

#[test]
fn openshift_gives_the_ports_that_its_controller_attached() {
    assert_converts(OPENSHIFT, HUB, &[
        (
            "{ports: [{networkID: p, fixedIPs: [{subnetID: s}], hostID: h, securityGroups: [g]}],
              networks: [{uuid: a, vnicType: direct, portSecurity: false, profile: {trusted: 'true'}, portTags: [t],
                subnets: [{uuid: b, portTags: [t, u]}, {filter: {name: c, networkId: a}}]}]}",
            "{ports: [{network: {id: a}, vnicType: direct, enablePortSecurity: false, profile: {trustedVF: true}, tags: [t, u],
                fixedIPs: [{subnet: {id: b}}, {subnet: {filter: {name: c}}}]},
              {network: {id: p}, fixedIPs: [{subnet: {id: s}}], securityGroups: [{id: g}]}]}",
            &["dropped networks[0].subnets[1].filter.networkId", "dropped ports[0].hostID"],
        ),
        (
            "{networks: [{filter: {}}, {filter: {}, subnets: [{UUID: a, portSecurity: false}, {uuid: b}]}]}",
            "{ports: [{fixedIPs: [{subnet: {id: a}}], enablePortSecurity: false}, {fixedIPs: [{subnet: {id: b}}]}]}",
            &["dropped networks[0]", "changed networks[1].subnets[0].portSecurity"],
        ),
        ("{serverGroupName: g}", "{serverGroup: {filter: {name: g}}}", &[]),
        ("{serverGroupName: g, serverGroupID: i}", "{serverGroup: {id: i}}", &["dropped serverGroupName"]),
        (
            "{image: i, rootVolume: {diskSize: 9, sourceUUID: s, availabilityZone: z}}",
            "{image: {filter: {name: s}}, rootVolume: {sizeGiB: 9, availabilityZone: {from: Name, name: z}}}",
            &["dropped image"],
        ),
        (
            "{cloudsSecret: {name: s, namespace: x}, cloudName: c, userDataSecret: {name: u}, availabilityZone: z, floatingIP: f, keyName: k, tags: [a, a]}",
            "{identityRef: {type: Secret, name: s, cloudName: c}, sshKeyName: k, tags: [a]}",
            &["dropped cloudsSecret.namespace", "dropped availabilityZone", "dropped userDataSecret", "dropped floatingIP"],
        ),
    ]);
}

#[test]
fn a_network_filter_with_only_ignored_keys_still_gives_one_port() {
    let source = "{networks: [{filter: {shared: true}, subnets: [{uuid: a}, {uuid: b}]}]}";
    let expected = "{ports: [{fixedIPs: [{subnet: {id: a}}, {subnet: {id: b}}]}]}";
    assert_converts(OPENSHIFT, HUB, &[(source, expected, &["dropped networks[0].filter.shared"])]);
}

#[test]
fn a_port_with_groups_beside_the_machines_changes_its_meaning() {
    let alpha = "{securityGroups: [{id: a}], ports: [{}, {securityGroupFilters: [{id: b}]}]}";
    let beta = "{securityGroups: [{id: a}], ports: [{}, {securityGroups: [{id: b}]}]}";
    assert_converts(ALPHA7, BETA1, &[(alpha, beta, &["changed ports[1]"])]);
    assert_converts(HUB, ALPHA7, &[(beta, alpha, &["changed ports[1]"])]);
    assert_converts(BETA1, HUB, &[(beta, beta, &[])]);

    let port = "{networkID: n, securityGroups: [b]}";
    let openshift = yaml(&format!("{{securityGroups: [{{uuid: a}}], ports: [{port}]}}"));
    assert_eq!(converted(&machine(OPENSHIFT, openshift), ALPHA7).1, []);
}

#[test]
fn the_way_to_openshift_keeps_the_order_of_ports() {
    assert_converts(HUB, OPENSHIFT, &[
        (
            "{ports: [{network: {id: a}, nameSuffix: x}, {network: {filter: {name: b}}, enablePortSecurity: false},
              {network: {id: c}, hostID: h, securityGroups: [{id: g}, {filter: {name: f}}]}]}",
            "{networks: [{uuid: a}, {filter: {name: b}, portSecurity: false}], ports: [{networkID: c, securityGroups: [g]}]}",
            &["dropped ports[0].nameSuffix", "dropped ports[2].hostID", "dropped ports[2].securityGroups[1]"],
        ),
        ("{image: {id: i}, serverGroup: {filter: {name: g}}}", "{serverGroupName: g}", &["dropped image.id"]),
    ]);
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
    let group = json!({"apiVersion": HUB, "kind": "OpenStackServerGroup", "spec": {"policy": "affinity", "future": 1}, "x": 2});
    assert_eq!(to(&to(&group, BETA1), HUB), group);
    let error = convert_to(object(&group), ALPHA7).unwrap_err().to_string();
    assert!(error.ends_with(&format!("only in {BETA1}, {HUB}")), "{error}");

    let on_aws = object(&testkit::fixtures::machine(json!({})));
    assert!(matches!(convert_to(on_aws, HUB), Err(ConvertError::NoSuchVersion { .. })));
    let template =
        convert::<v1beta2::OpenStackMachine>(v1alpha6::OpenStackMachineTemplate::default());
    assert!(matches!(template, Err(ConvertError::OtherKind { .. })));
}
