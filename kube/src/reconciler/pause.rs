//! Finds out whether Cluster API asks its providers to leave an object alone.
//!
//! It can ask with an annotation on the object, or with `spec.paused` on the object's Cluster.

use std::sync::atomic::{AtomicBool, Ordering};

use kube::ResourceExt;
use machine_api_provider::{Error, ErrorKind};
use machine_api_support::names::is_dns_subdomain;
use machine_api_support::text::quote;
use machine_api_types::infrastructure::CLUSTER_NAME_LABEL;

use super::api_server::error_message;
use super::managed_kind::Managed;
use super::namespace::Namespace;

const PAUSED_ANNOTATION: &str = "cluster.x-k8s.io/paused";

/// `clusterctl move` sets this annotation before it deletes an object whose copy runs elsewhere.
///
/// Cluster API does not count it as a pause. We do, or that deletion would take the copy's
/// resources with it.
const DELETE_FOR_MOVE_ANNOTATION: &str = "clusterctl.cluster.x-k8s.io/delete-for-move";

/// The versions of Cluster to try, in order. A management cluster serves at least one of them.
const CLUSTER_VERSIONS: [&str; 2] = ["v1beta2", "v1beta1"];

const READ_DENIED_WARNING: &str = "Clusters cannot be read, so a paused one does not stop this \
                                   controller; allow it `get` on clusters.cluster.x-k8s.io";

/// Returns whether an annotation on `object` says to leave it alone.
pub(super) fn has_pause_annotation(object: &impl ResourceExt) -> bool {
    let annotations = object.annotations();
    annotations.contains_key(PAUSED_ANNOTATION)
        || annotations.contains_key(DELETE_FOR_MOVE_ANNOTATION)
}

/// Says whether an object's Cluster lets the reconcile go on.
pub(super) enum ClusterState {
    /// The Cluster is not paused, or there is none.
    Active,
    /// The Cluster has `spec.paused` set.
    Paused,
    /// The controller may not read the Cluster. It publishes the warning, and goes on.
    ReadDenied { warning: &'static str },
}

/// Reads `spec.paused` of the Cluster that an object belongs to.
#[derive(Default)]
pub(super) struct ClusterPauseCheck {
    /// Whether a denied read has been reported. That is done once, and not in every reconcile.
    has_warned: AtomicBool,
}

impl ClusterPauseCheck {
    /// Returns the state of the Cluster that `object`'s label names.
    pub(super) async fn cluster_state<R: Managed>(
        &self,
        object: &R,
        namespace: &Namespace,
    ) -> Result<ClusterState, Error> {
        if !R::IS_CLUSTER_API {
            return Ok(ClusterState::Active);
        }
        let Some(name) = object.labels().get(CLUSTER_NAME_LABEL) else {
            return Ok(ClusterState::Active);
        };
        if !is_dns_subdomain(name) {
            // No Cluster can have such a name.
            return Ok(ClusterState::Active);
        }

        for version in CLUSTER_VERSIONS {
            match namespace.cluster_api(version, "Cluster").get(name).await {
                Ok(cluster) if cluster.data["spec"]["paused"] == true => {
                    return Ok(ClusterState::Paused);
                }
                Ok(_) => return Ok(ClusterState::Active),
                // Either the Cluster or this version of its API does not exist, so try the next.
                Err(kube::Error::Api(status)) if status.code == 404 => {}
                Err(kube::Error::Api(status)) if status.is_forbidden() => {
                    return self.state_after_denied_read(namespace).await;
                }
                Err(error) => {
                    let cause = error_message(&error);
                    let message = format!("the Cluster {} cannot be read: {cause}", quote(name));
                    return Err(Error::new(ErrorKind::Transient, message).with_source(error));
                }
            }
        }
        Ok(ClusterState::Active)
    }

    /// Lets a controller whose role lacks this read go on working.
    ///
    /// It warns the first time, unless Cluster API is not installed and so nothing can be paused.
    async fn state_after_denied_read(&self, namespace: &Namespace) -> Result<ClusterState, Error> {
        if self.has_warned.load(Ordering::Relaxed) {
            return Ok(ClusterState::Active);
        }
        if !namespace.is_cluster_api_installed().await? {
            return Ok(ClusterState::Active);
        }
        self.has_warned.store(true, Ordering::Relaxed);
        Ok(ClusterState::ReadDenied { warning: READ_DENIED_WARNING })
    }
}
