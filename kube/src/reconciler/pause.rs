//! When Cluster API asks its providers to leave an object alone.

use std::sync::atomic::{AtomicBool, Ordering};

use kube::core::{ApiResource, DynamicObject, GroupVersionKind};
use kube::{Api, ResourceExt};
use machine_api_provider::{Error, ErrorKind};
use machine_api_support::names::is_dns_subdomain;
use machine_api_support::text::quote;
use machine_api_types::infrastructure::CLUSTER_NAME_LABEL;

use super::secrets::Namespace;
use super::{Managed, cause};

const PAUSED: &str = "cluster.x-k8s.io/paused";
/// `clusterctl move` sets this before it deletes an object whose copy now runs elsewhere.
const DELETE_FOR_MOVE: &str = "clusterctl.cluster.x-k8s.io/delete-for-move";
/// A management cluster serves at least one of these.
const CLUSTER_VERSIONS: [&str; 2] = ["v1beta2", "v1beta1"];

pub(super) fn is_annotated_to_rest(object: &impl Managed) -> bool {
    [PAUSED, DELETE_FOR_MOVE].iter().any(|key| object.annotations().contains_key(*key))
}

/// Reads `spec.paused` of the Cluster that an object belongs to.
#[derive(Default)]
pub(super) struct Clusters {
    /// A denied read is reported once, and not for each object in each pass.
    has_warned: AtomicBool,
}

pub(super) enum ClusterState {
    /// The Cluster is not paused, or there is none.
    Active,
    Paused,
    /// The controller may not read it. This is the warning to publish.
    Unreadable(String),
}

impl Clusters {
    pub(super) async fn state_of<R: Managed>(
        &self,
        object: &R,
        namespace: &Namespace<'_>,
    ) -> Result<ClusterState, Error> {
        let name = object.labels().get(CLUSTER_NAME_LABEL);
        let Some(name) = name.filter(|name| R::IS_CLUSTER_API && is_dns_subdomain(name)) else {
            return Ok(ClusterState::Active);
        };
        for version in CLUSTER_VERSIONS {
            let kind = GroupVersionKind::gvk("cluster.x-k8s.io", version, "Cluster");
            let clusters = Api::<DynamicObject>::namespaced_with(
                namespace.client.clone(),
                namespace.name,
                &ApiResource::from_gvk(&kind),
            );
            match clusters.get(name).await {
                Ok(cluster) if cluster.data["spec"]["paused"] == true => {
                    return Ok(ClusterState::Paused);
                }
                Ok(_) => return Ok(ClusterState::Active),
                Err(kube::Error::Api(status)) if status.code == 404 => {}
                Err(kube::Error::Api(status)) if status.is_forbidden() => {
                    return self.denied(namespace).await;
                }
                Err(error) => {
                    let message =
                        format!("the Cluster {} cannot be read: {}", quote(name), cause(&error));
                    return Err(Error::new(ErrorKind::Transient, message).with_source(error));
                }
            }
        }
        Ok(ClusterState::Active)
    }

    /// A controller whose role lacks this read goes on working.
    async fn denied(&self, namespace: &Namespace<'_>) -> Result<ClusterState, Error> {
        if self.has_warned.load(Ordering::Relaxed) || !namespace.has_cluster_api().await? {
            return Ok(ClusterState::Active);
        }
        self.has_warned.store(true, Ordering::Relaxed);
        Ok(ClusterState::Unreadable(
            "Clusters cannot be read, so a paused one does not stop this controller; \
             allow it `get` on clusters.cluster.x-k8s.io"
                .to_owned(),
        ))
    }
}
