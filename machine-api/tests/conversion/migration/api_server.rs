//! Tests that an API server takes the results of a migration, under Cluster API's own CRDs.

use std::fs;

use machine_api::prelude::*;
use serde_json::{Value, json};
use testkit::kube::{Namespace, eventually, install, kubectl, must};
use testkit::{fixtures, shared};

use super::corpus::runs;
use super::split;

const CRDS: [&str; 6] = [
    "platforms/crds/cluster-api/machines.yaml",
    "platforms/crds/cluster-api/machinesets.yaml",
    "crds/capa/awsmachines.yaml",
    "crds/capa/awsmachinetemplates.yaml",
    "crds/capo/openstackmachines.yaml",
    "crds/capo/openstackmachinetemplates.yaml",
];

/// Holds upstream's CRDs, installed in a group of their own so that no other test sees them.
struct Crds {
    group: String,
    manifests: String,
}

impl Crds {
    fn install(group: String) -> Self {
        let mut manifests = String::new();
        for path in CRDS {
            let text = fs::read(shared("corpus").join(path)).unwrap();
            let mut crd: Value = manifest::from_slice(&text).unwrap();
            // Other tests ask kubectl for `machines`, or by a short name, and must not get these.
            let names = &crd["spec"]["names"];
            let (kind, plural) = (&names["kind"], names["plural"].as_str().unwrap());
            let (kind, plural) =
                (format!("Copy{}", kind.as_str().unwrap()), format!("copy{plural}"));
            crd["metadata"] = json!({"name": format!("{plural}.{group}")});
            crd["spec"]["names"] = json!({"kind": kind, "plural": plural});
            crd["spec"]["group"] = group.as_str().into();
            manifests += &format!("{crd}\n");
        }
        install(&manifests);
        Self { group, manifests }
    }

    /// Returns `object` as one of these CRDs' kinds, in `namespace`.
    fn adopt(&self, object: &Value, namespace: &Namespace) -> Value {
        let (_, version) = object["apiVersion"].as_str().unwrap().split_once('/').unwrap();
        let changes = json!({
            "apiVersion": format!("{}/{version}", self.group),
            "kind": format!("Copy{}", object["kind"].as_str().unwrap()),
            "metadata": {"namespace": namespace.0},
        });
        fixtures::patched(object.clone(), changes)
    }
}

impl Drop for Crds {
    fn drop(&mut self) {
        kubectl("delete --wait=false -f -", &self.manifests);
    }
}

#[test]
#[ignore = "needs ../shared and testing/labs/kube-lab"]
fn corpus_pairs_are_accepted_under_upstreams_crds() {
    let namespace = Namespace::create();
    let crds = Crds::install(format!("{}.test", namespace.0));
    let mut pairs: Vec<_> = runs().into_iter().map(|run| run.ours).collect();
    pairs.extend([fixtures::full_machine(), fixtures::full_machine_set()].map(|it| split(&it).0));
    let lines: Vec<_> =
        pairs.iter().flatten().map(|half| format!("{}\n", crds.adopt(half, &namespace))).collect();

    let served = format!("api-resources --output=name --api-group={}", crds.group);
    eventually("discovery", || kubectl(&served, "").out.lines().count() == CRDS.len());
    // Strict validation refuses a field that the server would otherwise prune.
    let create = "create --dry-run=server --validate=strict --output=name -f -";
    assert_eq!(must(create, &lines.concat()).lines().count(), lines.len());

    let mut broken = crds.adopt(&pairs[0][1], &namespace);
    broken["spec"]["rootVolume"] = json!({"size": 0});
    assert!(kubectl(create, &broken.to_string()).err.contains("spec.rootVolume.size"));
}
