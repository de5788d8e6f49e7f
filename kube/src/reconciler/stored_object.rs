//! Writes an object's finalizer, its other fields and its status to the API server.
//!
//! Every write carries the `resourceVersion` that we last saw, so it fails with a conflict if
//! someone else has changed the object in the meantime.

use kube::api::{Patch, PatchParams};
use kube::{Api, ResourceExt};
use machine_api_types::merge_patch;
use serde_json::{Value, json};

use super::api_server::CONTROLLER_NAME;
use super::cloud_location::CloudLocation;
use super::managed_kind::Managed;

/// The finalizer that keeps an object until its cloud resources are gone.
pub const FINALIZER: &str = "machine-api.rs/cloud-resources";

/// Holds an object as the API server last showed it. Each write replaces it with the reply.
pub(super) struct StoredObject<R> {
    api: Api<R>,
    object: R,
}

impl<R: Managed> StoredObject<R> {
    pub(super) fn new(api: Api<R>, object: R) -> Self {
        Self { api, object }
    }

    pub(super) fn get(&self) -> &R {
        &self.object
    }

    pub(super) fn has_finalizer(&self) -> bool {
        self.object.finalizers().iter().any(|name| name == FINALIZER)
    }

    /// Adds our finalizer, and in the same write notes where the resources will be.
    pub(super) async fn add_finalizer(&mut self, location: &CloudLocation) -> kube::Result<()> {
        self.patch(|object| {
            object.finalizers_mut().push(FINALIZER.to_owned());
            location.record_in(object);
        })
        .await
    }

    pub(super) async fn remove_finalizer(&mut self) -> kube::Result<()> {
        self.patch(|object| object.finalizers_mut().retain(|name| name != FINALIZER)).await
    }

    /// Sends what `edit` changes outside the status as a merge patch, if it changes anything there.
    pub(super) async fn patch(&mut self, edit: impl FnOnce(&mut R)) -> kube::Result<()> {
        let mut edited = self.object.clone();
        edit(&mut edited);
        let Some(Value::Object(mut patch)) = merge_patch(&self.object, &edited) else {
            return Ok(());
        };
        patch.remove("status");
        let patch = Value::Object(patch);

        // `merge_patch` adds the resource version, so that is all that is left of an edit which
        // changed only the status.
        let empty_patch = json!({"metadata": {"resourceVersion": self.object.resource_version()}});
        if patch == empty_patch {
            return Ok(());
        }

        let name = self.object.name_any();
        let params =
            PatchParams { field_manager: Some(CONTROLLER_NAME.to_owned()), ..Default::default() };
        self.object = self.api.patch(&name, &params, &Patch::Merge(patch)).await?;
        Ok(())
    }

    /// Writes our part of the status by server-side apply, which leaves the parts of others alone.
    pub(super) async fn apply_status(&mut self, status: &Value) -> kube::Result<()> {
        let patch = json!({
            "apiVersion": R::API_VERSION,
            "kind": R::KIND,
            "metadata": {"resourceVersion": self.object.resource_version()},
            "status": status,
        });
        let name = self.object.name_any();
        let params = PatchParams::apply(CONTROLLER_NAME).force();
        self.object = self.api.patch_status(&name, &params, &Patch::Apply(patch)).await?;
        Ok(())
    }
}
