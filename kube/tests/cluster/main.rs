//! Tests the CRDs and the reconciler on a real API server.

#![cfg(test)]

mod agreement;
mod cluster_api;
mod controllers;
mod durations;
mod embedding;
mod reconciler;
mod suites;

use std::time::Duration;

use kube::api::{ApiResource, DynamicObject, GroupVersionKind, PostParams};
use kube::{Api, Client};
use machine_api_kube::{Kind, WebhookAddress, crd};
use machine_api_types::FeatureSet;
use serde_json::{Value, json};
use testkit::fixtures::patched;
use testkit::kube::{install, kubeconfig, must};

async fn client() -> Client {
    kubeconfig();
    Client::try_default().await.unwrap()
}

/// Runs `work` on a thread of its own, until the test process ends.
fn run_in_background(work: impl AsyncFnOnce() + Send + 'static) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    std::thread::spawn(move || runtime.block_on(work()));
}

fn crd_json(kind: Kind, set: FeatureSet) -> Value {
    json!(crd(kind, &set.into(), &WebhookAddress::default()))
}

/// One version of a CRD, installed under a group and a name of its own, so that tests do not
/// interfere with each other and need no webhook.
struct TestCrd {
    api: Api<DynamicObject>,
    resource: ApiResource,
    schema: Value,
}

type Refusal = Box<kube::core::Status>;

impl TestCrd {
    async fn install(crd: Value, version: &str) -> Self {
        let group = format!("g{:x}.test", std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos());
        let versions = crd["spec"]["versions"].as_array().unwrap();
        let mut only_version = versions.iter().find(|one| one["name"] == version).unwrap().clone();
        only_version["storage"] = true.into();
        let schema = only_version["schema"]["openAPIV3Schema"].clone();
        let changes = json!({
            "metadata": {"name": format!("copies.{group}")},
            "spec": {
                "group": group,
                "scope": "Cluster",
                "versions": [only_version],
                "conversion": null,
                "names": {
                    "kind": "Copy",
                    "listKind": null,
                    "plural": "copies",
                    "singular": null,
                    "shortNames": null,
                    "categories": null,
                },
            },
        });
        install(&patched(crd, changes).to_string());

        let gvk = GroupVersionKind::gvk(&group, version, "Copy");
        let resource = ApiResource::from_gvk_with_plural(&gvk, "copies");
        let api = Api::all_with(client().await, &resource);
        while api.list(&Default::default()).await.is_err() {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        Self { api, resource, schema }
    }

    fn object(&self, json: &Value) -> DynamicObject {
        let mut json = json.clone();
        json["apiVersion"] = self.resource.api_version.clone().into();
        json["kind"] = self.resource.kind.clone().into();
        json["metadata"]["namespace"] = Value::Null;
        serde_json::from_value(json).unwrap()
    }

    async fn create(&self, json: &Value, dry_run: bool) -> Result<Value, Refusal> {
        let params = PostParams { dry_run, ..Default::default() };
        verdict(self.api.create(&params, &self.object(json)).await)
    }

    /// Replaces `stored`, or only its status.
    async fn replace(
        &self,
        stored: &Value,
        json: &Value,
        is_status: bool,
        dry_run: bool,
    ) -> Result<Value, Refusal> {
        let parameters = PostParams { dry_run, ..Default::default() };
        let mut new = self.object(json);
        new.metadata = self.object(stored).metadata;
        let name = new.metadata.name.clone().unwrap();
        verdict(if is_status {
            self.api.replace_status(&name, &parameters, &new).await
        } else {
            self.api.replace(&name, &parameters, &new).await
        })
    }

    async fn delete(&self, name: &str) {
        let _ = self.api.delete(name, &Default::default()).await;
    }
}

impl Drop for TestCrd {
    fn drop(&mut self) {
        testkit::kube::kubectl(
            &format!("delete --wait=false crd {}.{}", self.resource.plural, self.resource.group),
            "",
        );
    }
}

/// Returns the stored object, or the refusal of an invalid one. Any other error fails the test.
fn verdict(result: kube::Result<DynamicObject>) -> Result<Value, Refusal> {
    match result {
        Ok(object) => Ok(json!(object)),
        Err(kube::Error::Api(status)) if status.code == 422 => Err(status),
        Err(other) => panic!("{other}"),
    }
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn the_api_server_accepts_every_crd_in_every_feature_set() {
    for &set in FeatureSet::ALL {
        let all: String = Kind::ALL.iter().map(|kind| crd_json(*kind, set).to_string()).collect();
        let accepted = must(
            "apply --server-side --force-conflicts --dry-run=server --warnings-as-errors -f -",
            &all,
        );
        assert_eq!(accepted.lines().count(), Kind::ALL.len());
    }
}

#[tokio::test]
#[ignore = "needs testing/labs/kube-lab"]
async fn the_platforms_that_we_only_pass_through_are_not_pruned() {
    let copy = TestCrd::install(crd_json(Kind::INFRASTRUCTURE, FeatureSet::Default), "v1").await;
    let platform = json!({"type": "KubeVirt", "kubevirt": {"ingressIP": "192.0.2.1"}});
    let object = json!({
        "kind": "Infrastructure",
        "metadata": {"name": "cluster"},
        "spec": {"platformSpec": platform, "typo": 1},
        "status": {"platformStatus": platform},
    });
    let stored = copy.create(&object, false).await.unwrap();
    let stored = copy.replace(&stored, &object, true, false).await.unwrap();
    assert_eq!(stored["spec"], json!({"platformSpec": platform}));
    assert_eq!(stored["status"]["platformStatus"], platform);
}
