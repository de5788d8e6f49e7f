//! The MachineSets of an install-config.

#![cfg(test)]

use machine_api_provider::Error;
use machine_api_types::install::InstallConfig;
use machine_api_validation::{Context, validate};
use serde_json::{Value, json};
use testkit::fixtures::{ibm_install_config, patched};

fn sets(cluster_id: &str, changes: Value) -> Result<Vec<Value>, Error> {
    let config: InstallConfig = serde_json::from_value(ibm_install_config(changes)).unwrap();
    let zones =
        [("a", "eu-de-3"), ("b", "eu-de-1")].map(|(name, zone)| (name.to_owned(), zone.to_owned()));
    let sets = machine_api_ibmcloud::machine_sets(
        &validate(config, &Context::default()).unwrap(),
        cluster_id,
        &zones.into(),
    )?;
    assert!(sets.iter().all(|set| set.warnings().is_empty()));
    Ok(sets.iter().map(|set| json!(**set)).collect())
}

fn each(sets: &[Value], place: &str) -> Value {
    let place = place.replace("value", "/spec/template/spec/providerSpec/value");
    sets.iter().map(|set| set.pointer(&place).cloned()).collect()
}

#[test]
fn replicas_are_spread_over_the_regions_three_zones() {
    for (compute, expected) in [
        (json!(null), [1, 1, 1]),
        (json!([{"replicas": 5}]), [2, 2, 1]),
        (json!([{"replicas": 0}]), [0, 0, 0]),
    ] {
        let sets = sets("x", json!({"compute": compute})).unwrap();
        assert_eq!(each(&sets, "/spec/replicas"), json!(expected));
        assert_eq!(
            each(&sets, "/metadata/name"),
            json!(["x-worker-1", "x-worker-2", "x-worker-3"])
        );
        assert_eq!(
            each(&sets, "value")[1],
            json!({
                "apiVersion": "ibmcloudproviderconfig.openshift.io/v1beta1",
                "kind": "IBMCloudMachineProviderSpec",
                "vpc": "x-vpc",
                "image": "x-rhcos",
                "profile": "bx2-4x16",
                "region": "eu-de",
                "zone": "eu-de-2",
                "resourceGroup": "x",
                "primaryNetworkInterface": {
                    "subnet": "x-subnet-compute-eu-de-2",
                    "securityGroups": ["x-sg-cluster-wide", "x-sg-openshift-net"],
                },
                "userDataSecret": {"name": "worker-user-data"},
                "credentialsSecret": {"name": "ibmcloud-credentials"},
            })
        );
    }
}

#[test]
fn a_pool_overrides_the_default_and_existing_subnets_go_by_their_zones() {
    let config = |zones| {
        json!({
            "platform": {"ibmcloud": {
                "vpcName": "shared",
                "networkResourceGroupName": "network",
                "computeSubnets": ["a", "b"],
                "controlPlaneSubnets": ["c"],
                "defaultMachinePlatform": {
                    "type": "mx2-4x32",
                    "zones": ["eu-de-2"],
                    "bootVolume": {"sizeGiB": 120},
                },
            }},
            "compute": [
                {
                    "platform": {
                        "ibmcloud": {
                            "type": "cx2-8x16",
                            "zones": zones,
                            "dedicatedHosts": [{"name": "own"}, {"profile": "cx2-host-152x304"}],
                        },
                    },
                },
            ],
        })
    };
    let found = sets("x", config(["eu-de-1", "eu-de-3"])).unwrap();
    assert_eq!(each(&found, "value/primaryNetworkInterface/subnet"), json!(["b", "a"]));
    assert_eq!(each(&found, "value/dedicatedHost"), json!(["own", "x-dhost-compute-eu-de-3"]));
    let shared =
        ["value/vpc", "value/networkResourceGroup", "value/profile", "value/bootVolume/sizeGiB"]
            .map(|place| each(&found, place)[1].take());
    assert_eq!(json!(shared), json!(["shared", "network", "cx2-8x16", 120]));

    let uncovered = sets("x", config(["eu-de-1", "eu-de-2"])).unwrap_err().to_string();
    assert!(
        uncovered
            .starts_with("platform.ibmcloud.computeSubnets: has no subnet in the zone `eu-de-2`"),
        "{uncovered}"
    );
}

#[test]
fn a_cluster_id_that_gives_bad_names_is_refused() {
    for id in ["My_Cluster", &"x".repeat(50)] {
        assert!(sets(id, json!({})).unwrap_err().message().contains("cluster ID"));
    }
}

#[test]
fn a_pools_boot_volume_keeps_each_default_that_it_does_not_replace() {
    const KEY: &str = "crn:v1:bluemix:public:kms:eu-de:a/1:2:key:3";
    let default = json!({
        "encryptionKey": KEY, "profile": "sdp", "sizeGiB": 300, "iops": 4000, "bandwidth": 1500,
    });
    let unset = json!({"encryptionKey": "", "profile": "", "sizeGiB": 0, "iops": 0});
    let other_key = json!({"encryptionKey": KEY.replace("key:3", "key:4"), "bandwidth": 2000});
    // The pool's own volume, and what that changes in the default.
    let cases = [
        (json!({}), json!({})),
        (unset, json!({})),
        (json!({"sizeGiB": 150}), json!({"sizeGiB": 150})),
        (other_key.clone(), other_key),
    ];
    for (own, changes) in cases {
        let config = json!({
            "platform": {"ibmcloud": {"defaultMachinePlatform": {"bootVolume": default}}},
            "compute": [{"platform": {"ibmcloud": {"bootVolume": own}}}],
        });
        let volumes = each(&sets("x", config).unwrap(), "value/bootVolume");
        assert_eq!(volumes[0], patched(default.clone(), changes), "{own}");
    }
}
