//! Remembers which objects use which Secrets, so that a change to a Secret can wake them.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use kube::ResourceExt;
use kube::core::PartialObjectMeta;
use kube::runtime::watcher::Event;
use machine_api_types::k8s_openapi::api::core::v1::Secret;

use super::cache::{Cache, ObjectName, Summary};

/// Holds which Secrets each object read, or tried to read, in its last reconcile.
#[derive(Default)]
pub(super) struct SecretUsers {
    uses: Mutex<Uses>,
    versions: Cache<SecretVersion>,
}

#[derive(Default)]
struct Uses {
    secrets_by_object: HashMap<ObjectName, Vec<ObjectName>>,
    objects_by_secret: HashMap<ObjectName, HashSet<ObjectName>>,
    /// The objects for which a Secret has changed since they read it.
    outdated: HashSet<ObjectName>,
}

/// Holds all that is kept of a Secret. Even its annotations can have a copy of its data.
#[derive(PartialEq)]
struct SecretVersion {
    secret: ObjectName,
    resource_version: Option<String>,
}

impl Summary for SecretVersion {
    fn index_keys(&self) -> Vec<String> {
        Vec::new()
    }
}

impl SecretUsers {
    /// Notes that `object` uses `secret`. Call it before the read, so that no change is missed.
    pub(super) fn add(&self, object: &ObjectName, secret: ObjectName) {
        let mut uses = self.uses();
        uses.objects_by_secret.entry(secret.clone()).or_default().insert(object.clone());
        uses.secrets_by_object.entry(object.clone()).or_default().push(secret);
    }

    pub(super) fn forget(&self, object: &ObjectName) {
        let mut uses = self.uses();
        uses.outdated.remove(object);
        for secret in uses.secrets_by_object.remove(object).unwrap_or_default() {
            if let Some(objects) = uses.objects_by_secret.get_mut(&secret) {
                objects.remove(object);
                if objects.is_empty() {
                    uses.objects_by_secret.remove(&secret);
                }
            }
        }
    }

    pub(super) fn has_changed_for(&self, object: &ObjectName) -> bool {
        self.uses().outdated.contains(object)
    }

    /// Takes in one event of the watch of Secrets, and returns the objects to wake.
    pub(super) fn apply(&self, event: &Event<PartialObjectMeta<Secret>>) -> Vec<ObjectName> {
        let changed = self.versions.apply(event, |secret| SecretVersion {
            secret: ObjectName::of(secret),
            resource_version: secret.resource_version(),
        });
        let mut uses = self.uses();
        let mut objects = Vec::new();
        for version in changed {
            let users = uses.objects_by_secret.get(&version.secret);
            objects.extend(users.into_iter().flatten().cloned());
        }
        uses.outdated.extend(objects.iter().cloned());
        objects
    }

    fn uses(&self) -> MutexGuard<'_, Uses> {
        self.uses.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
