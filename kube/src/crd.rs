//! Builds the CustomResourceDefinition of each kind from the table of kinds.

use std::collections::BTreeMap;

use machine_api_types::internal::schema::{Reader, Writer};
use machine_api_types::internal::{Column, KindInfo, Version};
use machine_api_types::k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::{
    CustomResourceColumnDefinition, CustomResourceConversion, CustomResourceDefinition,
    CustomResourceDefinitionNames, CustomResourceDefinitionSpec, CustomResourceDefinitionVersion,
    CustomResourceSubresourceScale, CustomResourceSubresourceStatus, CustomResourceSubresources,
    CustomResourceValidation, JSONSchemaProps, WebhookConversion,
};
use machine_api_types::meta::v1::ObjectMeta;
use machine_api_types::{FeatureGates, Kind};
use serde_json::json;

use crate::webhook::WebhookAddress;

/// The last column of `kubectl get`, for every kind.
const AGE_COLUMN: Column = Column::new("Age", "date", ".metadata.creationTimestamp");

/// Returns the CRD of `kind` for a cluster with these feature gates.
///
/// The CRD serves every version of the kind, and stores the newest. If the versions differ in their
/// fields, it has the API server call `webhook` to convert between them.
///
/// ```
/// use machine_api::kube::{Kind, WebhookAddress, crd};
/// use machine_api::types::{FeatureGates, FeatureSet};
///
/// let gates = FeatureGates::from(FeatureSet::Default);
/// let definition = crd(Kind::MACHINE_SET, &gates, &WebhookAddress::default());
///
/// assert_eq!(definition.metadata.name.as_deref(), Some("machinesets.machine.openshift.io"));
/// assert_eq!(definition.spec.versions[0].name, "v1beta1");
/// ```
pub fn crd(kind: Kind, gates: &FeatureGates, webhook: &WebhookAddress) -> CustomResourceDefinition {
    let info = KindInfo::of(kind);
    let scope = if info.is_namespaced { "Namespaced" } else { "Cluster" };
    let versions = info.versions.iter().map(|version| crd_version(info, version, gates));

    let mut spec = CustomResourceDefinitionSpec {
        group: info.group.to_owned(),
        scope: scope.to_owned(),
        names: names(kind),
        versions: versions.collect(),
        ..Default::default()
    };
    if info.needs_conversion_webhook {
        spec.conversion = Some(conversion_by_webhook(webhook));
    }

    let metadata =
        ObjectMeta { name: Some(kind.crd_name()), labels: labels(kind), ..Default::default() };
    CustomResourceDefinition { metadata, spec, status: None }
}

fn belongs_to_cluster_api(kind: Kind) -> bool {
    KindInfo::of(kind).group.ends_with("cluster.x-k8s.io")
}

fn names(kind: Kind) -> CustomResourceDefinitionNames {
    let info = KindInfo::of(kind);
    let mut names = CustomResourceDefinitionNames {
        kind: kind.name().to_owned(),
        list_kind: Some(format!("{kind}List")),
        plural: info.plural.to_owned(),
        singular: Some(kind.name().to_lowercase()),
        ..Default::default()
    };
    if !info.short_names.is_empty() {
        names.short_names = Some(info.short_names.iter().map(|&name| name.to_owned()).collect());
    }
    if belongs_to_cluster_api(kind) {
        names.categories = Some(vec!["cluster-api".to_owned()]);
    }
    names
}

/// Returns the labels that Cluster API and clusterctl look for on a CRD, if the kind needs any.
fn labels(kind: Kind) -> Option<BTreeMap<String, String>> {
    let mut labels = BTreeMap::new();
    if belongs_to_cluster_api(kind) {
        // `clusterctl move` looks only at the kinds with this label.
        labels.insert("clusterctl.cluster.x-k8s.io".to_owned(), String::new());
    }
    if kind == Kind::OPENSTACK_SERVER_GROUP {
        // No Cluster owns a server group, so a move would otherwise leave it behind.
        labels.insert("clusterctl.cluster.x-k8s.io/move".to_owned(), String::new());
    }
    if KindInfo::of(kind).needs_conversion_webhook {
        // These tell Cluster API which of our versions follows each of its contracts.
        labels.insert("cluster.x-k8s.io/v1beta1".to_owned(), "v1beta1".to_owned());
        labels.insert("cluster.x-k8s.io/v1beta2".to_owned(), "v1beta2".to_owned());
    }
    if labels.is_empty() { None } else { Some(labels) }
}

fn conversion_by_webhook(address: &WebhookAddress) -> CustomResourceConversion {
    let webhook = WebhookConversion {
        client_config: Some(address.conversion_client_config()),
        conversion_review_versions: vec!["v1".to_owned()],
    };
    CustomResourceConversion { strategy: "Webhook".to_owned(), webhook: Some(webhook) }
}

/// Returns the entry of `spec.versions` for one version of a kind.
fn crd_version(
    kind: &KindInfo,
    version: &Version,
    gates: &FeatureGates,
) -> CustomResourceDefinitionVersion {
    let schema = openapi_schema(version, gates);
    let subresources = subresources(kind, &schema);
    let mut columns: Vec<_> = kind.columns.iter().map(printer_column).collect();
    columns.push(printer_column(&AGE_COLUMN));

    CustomResourceDefinitionVersion {
        name: version.name().to_owned(),
        served: true,
        storage: version.name() == kind.stored_version,
        schema: Some(CustomResourceValidation { open_api_v3_schema: Some(schema) }),
        subresources,
        additional_printer_columns: Some(columns),
        ..Default::default()
    }
}

/// Returns the schema of one version.
///
/// The schema writer gives JSON, since it also serves editors and schemars. That JSON comes from
/// our own field tables, and feature gates only leave parts out, so no input can make this fail.
#[expect(clippy::expect_used, reason = "a test builds every CRD in every feature set")]
fn openapi_schema(version: &Version, gates: &FeatureGates) -> JSONSchemaProps {
    let writer = Writer { reader: Reader::OurCrd, gates };
    let schema = writer.standalone(version.shape, version.type_info);
    serde_json::from_value(schema.into()).expect("the schema writer gives valid OpenAPI")
}

/// Returns the `status` and `scale` subresources, if the kind has either.
fn subresources(kind: &KindInfo, schema: &JSONSchemaProps) -> Option<CustomResourceSubresources> {
    let has_status = schema.properties.as_ref().is_some_and(|fields| fields.contains_key("status"));
    if !has_status && !kind.is_scalable {
        return None;
    }

    let mut subresources = CustomResourceSubresources::default();
    if has_status {
        subresources.status = Some(CustomResourceSubresourceStatus(json!({})));
    }
    if kind.is_scalable {
        subresources.scale = Some(CustomResourceSubresourceScale {
            spec_replicas_path: ".spec.replicas".to_owned(),
            status_replicas_path: ".status.replicas".to_owned(),
            label_selector_path: Some(".status.labelSelector".to_owned()),
        });
    }
    Some(subresources)
}

fn printer_column(column: &Column) -> CustomResourceColumnDefinition {
    CustomResourceColumnDefinition {
        name: column.heading.to_owned(),
        type_: column.type_.to_owned(),
        json_path: column.path.to_owned(),
        // kubectl shows a column with a priority only with `-o wide`.
        priority: if column.is_wide { Some(1) } else { None },
        ..Default::default()
    }
}
