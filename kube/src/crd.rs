//! CustomResourceDefinitions.

use machine_api_types::FeatureGates;
use machine_api_types::internal::schema::{Reader, Writer};
use machine_api_types::internal::{Column, KindInfo, Version};
use machine_api_types::k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use serde_json::{Value, json};

use crate::webhook::{CONVERT_PATH, typed};
use crate::{Kind, WebhookAddress};

const AGE: Column = Column::new("Age", "date", ".metadata.creationTimestamp");

/// The CRD of `kind` for a cluster with these gates. It serves every version, and stores the
/// newest. Where the versions differ, it has `webhook` convert between them.
pub fn crd(kind: Kind, gates: &FeatureGates, webhook: &WebhookAddress) -> CustomResourceDefinition {
    let info = KindInfo::of(kind);
    let writer = Writer { reader: Reader::OurCrd, gates };
    let versions: Vec<_> = info.versions.iter().map(|one| version(info, one, writer)).collect();
    let mut crd = json!({
        "metadata": {"name": kind.crd_name()},
        "spec": {
            "group": info.group,
            "scope": if info.is_namespaced { "Namespaced" } else { "Cluster" },
            "names": {
                "kind": kind.name(),
                "listKind": format!("{kind}List"),
                "plural": info.plural,
                "singular": kind.name().to_lowercase(),
                "shortNames": info.short_name.map(|name| [name]),
            },
            "versions": versions,
        },
    });
    if info.group.ends_with("cluster.x-k8s.io") {
        crd["spec"]["names"]["categories"] = json!(["cluster-api"]);
        // `clusterctl move` looks only at the kinds with this label.
        crd["metadata"]["labels"]["clusterctl.cluster.x-k8s.io"] = "".into();
    }
    if kind == Kind::OPENSTACK_SERVER_GROUP {
        // No Cluster owns a group, so it would otherwise stay behind.
        crd["metadata"]["labels"]["clusterctl.cluster.x-k8s.io/move"] = "".into();
    }
    if info.needs_conversion_webhook {
        // Cluster API reads from these which of our versions keeps to each of its contracts.
        crd["metadata"]["labels"]["cluster.x-k8s.io/v1beta1"] = "v1beta1".into();
        crd["metadata"]["labels"]["cluster.x-k8s.io/v1beta2"] = "v1beta2".into();
        let webhook = json!({"clientConfig": webhook.client_config(CONVERT_PATH), "conversionReviewVersions": ["v1"]});
        crd["spec"]["conversion"] = json!({"strategy": "Webhook", "webhook": webhook});
    }
    typed(crd)
}

fn version(kind: &KindInfo, version: &Version, writer: Writer<'_>) -> Value {
    let schema = writer.standalone(version.shape, version.about);
    let has_status = schema.pointer("/properties/status").is_some();
    let columns: Vec<_> = kind.columns.iter().chain([&AGE]).map(printer_column).collect();
    let mut entry = json!({
        "name": version.name(),
        "served": true,
        "storage": version.name() == kind.stored_version,
        "schema": {"openAPIV3Schema": schema},
        "additionalPrinterColumns": columns,
    });
    if has_status {
        entry["subresources"]["status"] = json!({});
    }
    if kind.is_scalable {
        entry["subresources"]["scale"] = json!({
            "specReplicasPath": ".spec.replicas",
            "statusReplicasPath": ".status.replicas",
            "labelSelectorPath": ".status.labelSelector",
        });
    }
    entry
}

fn printer_column(column: &Column) -> Value {
    json!({
        "name": column.heading,
        "type": column.type_,
        "jsonPath": column.path,
        "priority": column.is_wide.then_some(1),
    })
}
