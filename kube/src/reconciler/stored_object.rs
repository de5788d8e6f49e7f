//! Writes an object's finalizer, its other fields and its status to the API server.
//!
//! Every write carries the `resourceVersion` that we last saw, so it fails with a conflict if
//! someone else has changed the object in the meantime.

use kube::api::{Patch, PatchParams};
use kube::{Api, ResourceExt};
use machine_api_types::merge_patch;
use serde_json::{Value, json};

use super::api_server::{CONTROLLER_NAME, patch_params};
use super::cloud_location::CloudLocation;
use super::managed_kind::Managed;
use super::status::find_condition;

/// The finalizer that keeps an object until its cloud resources are gone.
pub const FINALIZER: &str = "machine-api.rs/cloud-resources";

/// The finalizer of OpenShift's machine controllers, which is ours to remove after a take-over.
const OPENSHIFT_FINALIZER: &str = "machine.machine.openshift.io";

/// Holds an object as the API server last showed it. Each write replaces it with the reply.
pub(super) struct StoredObject<R> {
    api: Api<R>,
    object: R,
    /// Whether OpenShift's finalizer counts as ours.
    takes_over: bool,
}

impl<R: Managed> StoredObject<R> {
    pub(super) fn new(api: Api<R>, object: R, takes_over: bool) -> Self {
        Self { api, object, takes_over }
    }

    pub(super) fn get(&self) -> &R {
        &self.object
    }

    /// Returns whether the object has a finalizer that we have to remove, so may have resources.
    pub(super) fn has_finalizer(&self) -> bool {
        self.has_own_finalizer() || self.has_inherited_finalizer()
    }

    pub(super) fn has_own_finalizer(&self) -> bool {
        self.object.finalizers().iter().any(|name| name == FINALIZER)
    }

    pub(super) fn has_inherited_finalizer(&self) -> bool {
        self.takes_over && self.object.finalizers().iter().any(|name| name == OPENSHIFT_FINALIZER)
    }

    /// Adds our finalizer in place of an inherited one, and in the same write notes where the
    /// resources will be.
    pub(super) async fn add_finalizer(&mut self, location: &CloudLocation) -> kube::Result<()> {
        let mut finalizers = self.finalizers_of_others();
        finalizers.push(FINALIZER.to_owned());
        self.patch(|object| {
            *object.finalizers_mut() = finalizers;
            location.record_in(object);
        })
        .await
    }

    pub(super) async fn remove_finalizer(&mut self) -> kube::Result<()> {
        let finalizers = self.finalizers_of_others();
        self.patch(|object| *object.finalizers_mut() = finalizers).await
    }

    fn finalizers_of_others(&self) -> Vec<String> {
        let is_ours =
            |name: &str| name == FINALIZER || self.takes_over && name == OPENSHIFT_FINALIZER;
        self.object.finalizers().iter().filter(|name| !is_ours(name)).cloned().collect()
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
        self.object = self.api.patch(&name, &patch_params(), &Patch::Merge(patch)).await?;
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
        if self.takes_over {
            self.remove_inherited_fields(status).await?;
        }
        Ok(())
    }

    /// Removes what OpenShift's controller has left in the conditions of `status`, such as the
    /// `severity` of one that is now true. An apply leaves another manager's fields in place.
    async fn remove_inherited_fields(&mut self, status: &Value) -> kube::Result<()> {
        let stored = json!(self.object)["status"]["conditions"].take();
        let mut conditions = stored.clone();
        for condition in conditions.as_array_mut().into_iter().flatten() {
            if let Some(type_) = condition["type"].as_str()
                && let Some(ours) = find_condition(status, type_)
            {
                *condition = ours.clone();
            }
        }
        if conditions == stored {
            return Ok(());
        }
        let patch = Patch::Merge(json!({
            "metadata": {"resourceVersion": self.object.resource_version()},
            "status": {"conditions": conditions},
        }));
        self.object =
            self.api.patch_status(&self.object.name_any(), &patch_params(), &patch).await?;
        Ok(())
    }
}
