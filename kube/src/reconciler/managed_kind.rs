//! Describes what differs between the kinds that a reconciler can run.
//!
//! The rest of the reconciler is generic, and asks [`ManagedKind`] whatever depends on the kind.

use std::fmt::Debug;

use kube::ResourceExt;
use machine_api_provider::{Credentials, Error, Recordable};
use machine_api_support::text::non_empty;
use machine_api_types::infrastructure::v1beta2::openstack::{IdentityReference, IdentityType};
use machine_api_types::infrastructure::v1beta2::{OpenStackMachine, OpenStackServerGroup};
use machine_api_types::internal::record::HasConditions;
use machine_api_types::internal::wire::Wire;
use machine_api_types::k8s_openapi::{Metadata, NamespaceResourceScope};
use machine_api_types::machine::v1beta1::{Machine, MachinePhase};
use machine_api_types::meta::v1::ObjectMeta;
use machine_api_types::{CloudAccess, FieldPath, Platform, RunsInCloud, SecretName};
use machine_api_validation::{Context, Validate};
use serde::de::DeserializeOwned;

use super::namespace::CLUSTER_API_GROUP;
use super::openshift_conditions::{
    authoritative_api_of, is_handed_over, pre_drain_hooks, pre_terminate_hooks,
};
use super::user_data::{CLUSTER_API_USER_DATA_KEY, OPENSHIFT_USER_DATA_KEY, UserDataSource};

/// The annotation that names the user data Secret of an OpenStackMachine that no Cluster API
/// Machine owns. The server boots with that Secret's `value`.
///
/// Where Cluster API is installed, such a machine waits for an owner unless it has this annotation.
/// An empty value means that it has no user data.
pub const USER_DATA_ANNOTATION: &str = "machine-api.rs/user-data-secret";

/// Cluster API puts this annotation on an object that it has made from a template.
const CLONED_FROM_ANNOTATION: &str = "cluster.x-k8s.io/cloned-from-name";

/// Marks the kinds that a [`Reconciler`](crate::Reconciler) can run: Machine, and the `v1beta2` of
/// OpenStackMachine and OpenStackServerGroup. The last is our own: Cluster API has no such kind.
///
/// Only this crate can implement it.
pub trait Managed: ManagedKind {}

impl<T: ManagedKind> Managed for T {}

/// Answers the reconciler's questions about an object of one kind.
///
/// The crate does not export this trait, which seals [`Managed`].
pub trait ManagedKind:
    kube::Resource<DynamicType = (), Scope = NamespaceResourceScope>
    + Metadata<Ty = ObjectMeta>
    + Validate
    + Recordable
    + HasConditions
    + RunsInCloud
    + Wire
    + DeserializeOwned
    + Debug
    + Send
    + Sync
    + 'static
{
    /// The fields of the status that we write, apart from our conditions.
    const OWNED_STATUS_FIELDS: &[&str];
    /// Whether the status has a Machine's `phase`, `errorMessage` and `lastUpdated`.
    const HAS_PHASE: bool = false;
    /// Whether the kind follows Cluster API's conventions: its Cluster can pause it, and its
    /// `Ready` condition says why it is not ready.
    const IS_CLUSTER_API: bool = true;

    /// Returns the object if it is a Machine, for the work that only a Machine has.
    fn as_machine(&self) -> Option<&Machine> {
        None
    }

    /// Does what [`as_machine`](Self::as_machine) does, for an edit.
    fn as_machine_mut(&mut self) -> Option<&mut Machine> {
        None
    }

    /// Returns the Secret name, cloud and region that this object uses.
    ///
    /// It does not read the Secret: the reconciler adds that data afterwards.
    fn credentials(&self, context: &Context) -> Result<Credentials, Error>;

    /// Returns where to find the user data that the object's instance boots with.
    fn user_data_source(&self) -> Result<UserDataSource, Error> {
        Ok(UserDataSource::NoUserData)
    }

    /// Returns the object's region, where that is not a part of its credentials.
    fn region(&self) -> Option<String> {
        None
    }

    /// Returns whether a Node has been linked to the object.
    fn has_node(&self) -> bool {
        false
    }

    /// Returns whether the object has failed for good, so that only its deletion is left to do.
    fn has_failed(&self) -> bool {
        false
    }

    /// Returns whether another controller has taken the object over.
    ///
    /// OpenShift hands a Machine over to Cluster API by changing its `authoritativeAPI`.
    fn is_managed_elsewhere(&self) -> bool {
        false
    }

    /// Returns whether the object has a deletion timestamp.
    fn is_being_deleted(&self) -> bool {
        self.meta().deletion_timestamp.is_some()
    }

    /// Returns the name of the first lifecycle hook that would hold the object's deletion up.
    fn lifecycle_hook(&self) -> Option<&str> {
        None
    }
}

impl ManagedKind for Machine {
    const OWNED_STATUS_FIELDS: &[&str] =
        &["phase", "addresses", "providerStatus", "errorReason", "errorMessage", "lastUpdated"];
    const HAS_PHASE: bool = true;
    const IS_CLUSTER_API: bool = false;

    fn as_machine(&self) -> Option<&Machine> {
        Some(self)
    }

    fn as_machine_mut(&mut self) -> Option<&mut Machine> {
        Some(self)
    }

    fn credentials(&self, context: &Context) -> Result<Credentials, Error> {
        // A Machine without a provider spec names no cloud and no Secret.
        let access = self.cloud_access().unwrap_or_default();

        let mut credentials = machine_credentials(self, &access)?;
        credentials.platform = access.platform.or(context.platform);
        // An OpenStack provider is bound to one region, which its provider spec does not name.
        if access.platform == Some(Platform::OpenStack) {
            credentials.region.clone_from(&context.region);
        }
        Ok(credentials)
    }

    fn user_data_source(&self) -> Result<UserDataSource, Error> {
        machine_user_data(self, self.cloud_access().unwrap_or_default())
    }

    fn region(&self) -> Option<String> {
        self.cloud_access()?.region
    }

    fn has_node(&self) -> bool {
        self.status.as_ref().is_some_and(|status| status.node_ref.is_some())
    }

    fn has_failed(&self) -> bool {
        self.status.as_ref().is_some_and(|status| status.phase == Some(MachinePhase::Failed))
    }

    fn is_managed_elsewhere(&self) -> bool {
        is_handed_over(authoritative_api_of(self))
    }

    fn lifecycle_hook(&self) -> Option<&str> {
        let mut hooks = pre_drain_hooks(self).iter().chain(pre_terminate_hooks(self));
        hooks.find_map(|hook| hook.name.as_deref())
    }
}

impl ManagedKind for OpenStackMachine {
    const OWNED_STATUS_FIELDS: &[&str] =
        &["addresses", "instanceID", "instanceState", "initialization"];

    fn credentials(&self, context: &Context) -> Result<Credentials, Error> {
        let identity = self.spec.as_ref().and_then(|spec| spec.identity_ref.as_ref());
        identity_credentials(identity, self.cloud_access().unwrap_or_default(), context)
    }

    fn user_data_source(&self) -> Result<UserDataSource, Error> {
        // A MachineSet or a control plane makes the object first, and its Machine afterwards.
        let mut has_cluster_api_owner = false;
        for owner in self.owner_references() {
            if let Some((CLUSTER_API_GROUP, version)) = owner.api_version.split_once('/') {
                if owner.kind == "Machine" {
                    let name = owner.name.clone();
                    return Ok(UserDataSource::OwningMachine { version: version.to_owned(), name });
                }
                has_cluster_api_owner = true;
            }
        }
        if has_cluster_api_owner || self.annotations().contains_key(CLONED_FROM_ANNOTATION) {
            return Ok(UserDataSource::WaitingForOwner);
        }

        let Some(name) = self.annotations().get(USER_DATA_ANNOTATION) else {
            return Ok(UserDataSource::Unowned);
        };
        if name.is_empty() {
            return Ok(UserDataSource::NoUserData);
        }
        Ok(UserDataSource::Secret { name: name.clone(), key: CLUSTER_API_USER_DATA_KEY })
    }
}

impl ManagedKind for OpenStackServerGroup {
    const OWNED_STATUS_FIELDS: &[&str] = &["id", "ready"];

    fn credentials(&self, context: &Context) -> Result<Credentials, Error> {
        let identity = self.spec.as_ref().and_then(|spec| spec.identity_ref.as_ref());
        identity_credentials(identity, self.cloud_access().unwrap_or_default(), context)
    }
}

/// Returns the credentials that `access` names, which is what the machine's provider spec says.
pub(super) fn machine_credentials(
    machine: &Machine,
    access: &CloudAccess,
) -> Result<Credentials, Error> {
    let mut credentials = Credentials::default();
    credentials.platform = access.platform;
    credentials.cloud.clone_from(&access.cloud);
    if let Some(spec) = machine.provider_spec()
        && spec.platform().is_none()
    {
        credentials.provider_kind = non_empty(&spec.kind()).map(str::to_owned);
    }
    if let Some(secret) = &access.credentials_secret {
        check_same_namespace(secret, machine)?;
        credentials.secret_name = Some(secret.name.clone());
    }
    Ok(credentials)
}

/// Returns the user data that `access` names, which is what the machine's provider spec says.
pub(super) fn machine_user_data(
    machine: &Machine,
    access: CloudAccess,
) -> Result<UserDataSource, Error> {
    let Some(secret) = access.user_data_secret else {
        return Ok(UserDataSource::NoUserData);
    };
    check_same_namespace(&secret, machine)?;
    Ok(UserDataSource::Secret { name: secret.name, key: OPENSHIFT_USER_DATA_KEY })
}

/// Returns the credentials that the `spec.identityRef` of a Cluster API object names.
fn identity_credentials(
    identity: Option<&IdentityReference>,
    access: CloudAccess,
    context: &Context,
) -> Result<Credentials, Error> {
    let mut credentials = Credentials::default();
    credentials.platform = access.platform;
    let Some(identity) = identity else {
        return Ok(credentials);
    };
    if identity.type_ == Some(IdentityType::ClusterIdentity) {
        let field = FieldPath::from_iter(["spec", "identityRef", "type"]);
        let message = "is not supported by this controller; use a Secret";
        return Err(Error::misconfigured(field, message));
    }
    credentials.secret_name = access.credentials_secret.map(|secret| secret.name);
    credentials.cloud = access.cloud;
    credentials.region = access.region.or(context.region.clone());
    Ok(credentials)
}

/// Fails if `secret` is in another namespace than `machine`.
///
/// Whoever may create a Machine must not thereby get to read another namespace's Secrets.
fn check_same_namespace(secret: &SecretName, machine: &Machine) -> Result<(), Error> {
    if secret.namespace.is_none() || secret.namespace == machine.metadata.namespace {
        return Ok(());
    }
    let mut steps = secret.field.steps().to_vec();
    steps.push("namespace".into());
    let message = "is not the machine's own; copy the Secret into that one";
    Err(Error::misconfigured(FieldPath::from_iter(steps), message))
}
