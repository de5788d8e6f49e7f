//! Reads what an object refers to: Secrets, and Cluster API's objects.
//!
//! Every such read goes through [`Namespace`], so it stays in the object's own namespace.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::Arc;

use kube::core::{ApiResource, DynamicObject, GroupVersionKind, NamespaceResourceScope};
use kube::{Api, Client, Resource, ResourceExt};
use machine_api_provider::{Error, ErrorKind};
use machine_api_support::names::is_dns_subdomain;
use machine_api_support::text::quote;
use machine_api_types::k8s_openapi::ByteString;
use machine_api_types::k8s_openapi::api::core::v1::Secret;
use serde::de::DeserializeOwned;

use super::api_server::error_message;
use super::cache::ObjectName;
use super::secret_users::SecretUsers;

/// The API group of Cluster API's Machine and Cluster.
pub(super) const CLUSTER_API_GROUP: &str = "cluster.x-k8s.io";

/// Gives access to one namespace.
pub(super) struct Namespace {
    client: Client,
    name: String,
    /// Where to note each Secret that is read, and for which object.
    secret_user: Option<(Arc<SecretUsers>, ObjectName)>,
}

impl Namespace {
    /// Returns the namespace that `object` is in.
    pub(super) fn of(object: &impl Resource, client: Client) -> Self {
        // All our kinds are namespaced, so the API server always fills this in.
        let name = object.namespace().unwrap_or_default();
        Self { client, name, secret_user: None }
    }

    /// Notes in `users` each Secret that is read from now on, as one that `object` uses.
    pub(super) fn note_secrets_in(&mut self, users: Arc<SecretUsers>, object: ObjectName) {
        self.secret_user = Some((users, object));
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    /// Returns the API for a kind that we have a type for.
    pub(super) fn api<K>(&self) -> Api<K>
    where
        K: Resource<DynamicType = (), Scope = NamespaceResourceScope>,
    {
        Api::namespaced(self.client.clone(), &self.name)
    }

    /// Returns the API for one of Cluster API's own kinds, which we have no types for.
    pub(super) fn cluster_api(&self, version: &str, kind: &str) -> Api<DynamicObject> {
        let gvk = GroupVersionKind::gvk(CLUSTER_API_GROUP, version, kind);
        Api::namespaced_with(self.client.clone(), &self.name, &ApiResource::from_gvk(&gvk))
    }

    /// Returns whether the API server serves Cluster API's group.
    pub(super) async fn is_cluster_api_installed(&self) -> Result<bool, Error> {
        let served = self.client.list_api_groups().await.map_err(|error| {
            let message = format!("the API groups cannot be listed: {}", error_message(&error));
            Error::new(ErrorKind::Transient, message).with_source(error)
        })?;
        Ok(served.groups.iter().any(|group| group.name == CLUSTER_API_GROUP))
    }

    /// Reads the keys and values of a Secret.
    pub(super) async fn read_secret_data(
        &self,
        name: &str,
    ) -> Result<BTreeMap<String, ByteString>, Error> {
        if let Some((users, object)) = &self.secret_user {
            users.add(object, ObjectName { namespace: self.name.clone(), name: name.to_owned() });
        }
        let secret: Secret = self.read(&self.api(), "Secret", name).await?;
        Ok(secret.data.unwrap_or_default())
    }

    /// Reads a Cluster API Machine in this version of its API.
    pub(super) async fn read_cluster_api_machine(
        &self,
        version: &str,
        name: &str,
    ) -> Result<DynamicObject, Error> {
        // The version comes from the object, and goes into the URL as the name does.
        if !is_dns_subdomain(version) {
            return Err(self.not_found("Machine", name));
        }
        self.read(&self.cluster_api(version, "Machine"), "Machine", name).await
    }

    /// Reads an object that has to exist. `kind` names it in an error.
    async fn read<K>(&self, api: &Api<K>, kind: &str, name: &str) -> Result<K, Error>
    where
        K: Clone + DeserializeOwned + Debug,
    {
        // kube puts a name into the URL as it is, where `..` would leave the namespace.
        if !is_dns_subdomain(name) {
            return Err(self.not_found(kind, name));
        }
        match api.get_opt(name).await {
            Ok(Some(object)) => Ok(object),
            Ok(None) => Err(self.not_found(kind, name)),
            Err(error) => {
                let error_kind = match &error {
                    kube::Error::Api(status) if status.is_forbidden() => ErrorKind::Unauthorized,
                    _ => ErrorKind::Transient,
                };
                let message =
                    format!("the {kind} {} cannot be read: {}", quote(name), error_message(&error));
                Err(Error::new(error_kind, message).with_source(error))
            }
        }
    }

    fn not_found(&self, kind: &str, name: &str) -> Error {
        let message = format!(
            "the {kind} {} does not exist in the namespace {}; create it",
            quote(name),
            self.name,
        );
        Error::new(ErrorKind::Configuration, message)
    }
}
