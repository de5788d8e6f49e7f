//! CustomResourceDefinitions.

use machine_api_types::FeatureGates;
use machine_api_types::k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use serde_json::{Value, json};

use crate::kinds::{Column, Type};
use crate::schema::{Reader, Writer};
use crate::webhook::{CONVERT_PATH, typed};
use crate::{Kind, WebhookAddress};

const AGE: Column = ("Age", "date", ".metadata.creationTimestamp", false);

/// The CRD of `kind` for a cluster with these gates. It serves every version, and stores the
/// newest. Where the versions differ, it has `webhook` convert between them.
pub fn crd(kind: Kind, gates: &FeatureGates, webhook: &WebhookAddress) -> CustomResourceDefinition {
    let writer = Writer { reader: Reader::ApiServer, gates };
    let mut crd = json!({
        "metadata": {"name": kind.crd_name()},
        "spec": {
            "group": kind.group,
            "scope": if kind.is_namespaced { "Namespaced" } else { "Cluster" },
            "names": {
                "kind": kind.name(),
                "listKind": format!("{kind}List"),
                "plural": kind.plural,
                "singular": kind.name().to_lowercase(),
                "shortNames": kind.short_name.map(|name| [name]),
            },
            "versions": kind.versions().map(|one| version(kind, &one, writer.root(&one))).collect::<Value>(),
        },
    });
    if kind.group.ends_with("cluster.x-k8s.io") {
        crd["spec"]["names"]["categories"] = json!(["cluster-api"]);
    }
    if kind.needs_conversion {
        // Cluster API reads from these which of our versions keeps to each of its contracts.
        crd["metadata"]["labels"] =
            json!({"cluster.x-k8s.io/v1beta1": "v1beta1", "cluster.x-k8s.io/v1beta2": "v1beta2"});
        let webhook = json!({"clientConfig": webhook.client_config(CONVERT_PATH), "conversionReviewVersions": ["v1"]});
        crd["spec"]["conversion"] = json!({"strategy": "Webhook", "webhook": webhook});
    }
    typed(crd)
}

fn version(kind: Kind, root: &Type, schema: Value) -> Value {
    let column = |&(name, type_, path, is_wide): &Column| json!({"name": name, "type": type_, "jsonPath": path, "priority": is_wide.then_some(1)});
    let scale = (kind == Kind::MACHINE_SET).then(|| {
        json!({
            "specReplicasPath": ".spec.replicas",
            "statusReplicasPath": ".status.replicas",
            "labelSelectorPath": ".status.labelSelector",
        })
    });
    let has_status = !schema["properties"]["status"].is_null();
    json!({
        "name": root.version(),
        "served": true,
        "storage": root.version() == kind.stored_version,
        "schema": {"openAPIV3Schema": schema},
        "subresources": has_status.then(|| json!({"status": {}, "scale": scale})),
        "additionalPrinterColumns": kind.columns.iter().chain([&AGE]).map(column).collect::<Value>(),
    })
}
