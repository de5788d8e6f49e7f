//! What differs between the kinds that a reconciler can run.

use std::fmt::Debug;

use machine_api_provider::{Credentials, Error, Recordable};
use machine_api_support::text::non_empty;
use machine_api_types::infrastructure::v1beta2::openstack::{IdentityReference, IdentityType};
use machine_api_types::infrastructure::v1beta2::{OpenStackMachine, OpenStackServerGroup};
use machine_api_types::internal::record::HasConditions;
use machine_api_types::internal::wire::Wire;
use machine_api_types::k8s_openapi::{Metadata, NamespaceResourceScope};
use machine_api_types::machine::v1beta1::{AuthoritativeApiStatus, Machine, MachinePhase};
use machine_api_types::meta::v1::ObjectMeta;
use machine_api_types::{CloudAccess, FieldPath, Platform, RunsInCloud, SecretName};
use machine_api_validation::{Context, Validate};
use serde::de::DeserializeOwned;

use super::USER_DATA_ANNOTATION;

/// A kind that a [`Reconciler`](super::Reconciler) can run: Machine, and the `v1beta2` of
/// OpenStackMachine and OpenStackServerGroup. Only this crate implements it.
pub trait Managed: Particulars {}

impl<T: Particulars> Managed for T {}

/// Where what an instance boots with is found.
pub enum Boot {
    Nothing,
    /// A Secret's name, and its key.
    Secret(String, &'static str),
    /// The Cluster API Machine of this `apiVersion` and name says.
    Owner(String, String),
    /// Cluster API has made the object, and has yet to give it a Machine.
    OwnerToCome,
    /// It will get a Machine if Cluster API is installed, and else has nothing.
    Unowned,
}

/// This module is private, which seals [`Managed`].
pub trait Particulars:
    kube::Resource<DynamicType = (), Scope = NamespaceResourceScope>
    + Metadata<Ty = ObjectMeta>
    + Validate
    + Recordable
    + HasConditions
    + Wire
    + DeserializeOwned
    + Debug
    + Send
    + Sync
    + 'static
{
    /// The fields of the status that we write, beside our conditions.
    const OWN_STATUS: &[&str];
    /// Whether the status has a Machine's `phase` and `errorMessage`.
    const HAS_PHASE: bool = false;
    /// Whether it keeps to Cluster API's contract, and so belongs to a Cluster that can be paused.
    const IS_CLUSTER_API: bool = true;

    /// Without the Secret's data.
    fn credentials(&self, context: &Context) -> Result<Credentials, Error>;

    fn boot(&self) -> Result<Boot, Error> {
        Ok(Boot::Nothing)
    }

    /// The region, where that is not a part of the credentials.
    fn region(&self) -> Option<String> {
        None
    }

    fn has_node(&self) -> bool {
        false
    }

    /// Whether it has failed for good, so that only its deletion is left to do.
    fn has_failed(&self) -> bool {
        false
    }

    /// Whether another controller has taken it over.
    fn is_handed_over(&self) -> bool {
        false
    }

    /// The lifecycle hook that holds its deletion up.
    fn hook(&self) -> Option<&str> {
        None
    }
}

impl Particulars for Machine {
    const OWN_STATUS: &[&str] =
        &["phase", "addresses", "providerStatus", "errorReason", "errorMessage", "lastUpdated"];
    const HAS_PHASE: bool = true;
    const IS_CLUSTER_API: bool = false;

    fn credentials(&self, context: &Context) -> Result<Credentials, Error> {
        let access = self.cloud_access().unwrap_or_default();
        let mut credentials = Credentials::default();
        credentials.platform = access.platform.or(context.platform);
        credentials.secret_name = in_own_namespace(access.credentials_secret, self)?;
        credentials.cloud = access.cloud;
        if access.platform == Some(Platform::OpenStack) {
            credentials.region.clone_from(&context.region);
        }
        Ok(credentials)
    }

    fn boot(&self) -> Result<Boot, Error> {
        let secret = self.cloud_access().and_then(|access| access.user_data_secret);
        let name = in_own_namespace(secret, self)?;
        Ok(name.map_or(Boot::Nothing, |name| Boot::Secret(name, "userData")))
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

    fn is_handed_over(&self) -> bool {
        let in_status =
            self.status.as_ref().and_then(|status| non_empty(&status.authoritative_api));
        let authority = in_status.or_else(|| non_empty(&self.spec.as_ref()?.authoritative_api));
        authority.is_some_and(|api| api != AuthoritativeApiStatus::MachineApi.as_str())
    }

    fn hook(&self) -> Option<&str> {
        let hooks = self.spec.as_ref()?.lifecycle_hooks.as_ref()?;
        hooks
            .pre_drain
            .iter()
            .chain(&hooks.pre_terminate)
            .flatten()
            .find_map(|hook| hook.name.as_deref())
    }
}

impl Particulars for OpenStackMachine {
    const OWN_STATUS: &[&str] = &["addresses", "instanceID", "instanceState", "initialization"];

    fn credentials(&self, context: &Context) -> Result<Credentials, Error> {
        let identity = self.spec.as_ref().and_then(|spec| spec.identity_ref.as_ref());
        of_identity(identity, self.cloud_access().unwrap_or_default(), context)
    }

    fn boot(&self) -> Result<Boot, Error> {
        let owners = self.metadata.owner_references.iter().flatten();
        let mut owners = owners.filter(|owner| owner.api_version.starts_with("cluster.x-k8s.io/"));
        if let Some(machine) = owners.clone().find(|owner| owner.kind == "Machine") {
            return Ok(Boot::Owner(machine.api_version.clone(), machine.name.clone()));
        }
        let annotation = |key| self.metadata.annotations.as_ref()?.get(key);
        if owners.next().is_some() || annotation("cluster.x-k8s.io/cloned-from-name").is_some() {
            return Ok(Boot::OwnerToCome);
        }
        Ok(match annotation(USER_DATA_ANNOTATION) {
            Some(name) if name.is_empty() => Boot::Nothing,
            Some(name) => Boot::Secret(name.clone(), "value"),
            None => Boot::Unowned,
        })
    }
}

impl Particulars for OpenStackServerGroup {
    const OWN_STATUS: &[&str] = &["id", "ready"];

    fn credentials(&self, context: &Context) -> Result<Credentials, Error> {
        let identity = self.spec.as_ref().and_then(|spec| spec.identity_ref.as_ref());
        of_identity(identity, self.cloud_access().unwrap_or_default(), context)
    }
}

fn of_identity(
    identity: Option<&IdentityReference>,
    access: CloudAccess,
    context: &Context,
) -> Result<Credentials, Error> {
    let mut credentials = Credentials::default();
    credentials.platform = access.platform;
    let Some(identity) = identity else { return Ok(credentials) };
    if identity.type_ == Some(IdentityType::ClusterIdentity) {
        let field = FieldPath::from_iter(["spec", "identityRef", "type"]);
        return Err(Error::misconfigured(
            field,
            "is not supported by this controller; use a Secret",
        ));
    }
    credentials.secret_name = access.credentials_secret.map(|secret| secret.name);
    credentials.cloud = access.cloud;
    credentials.region = access.region.or(context.region.clone());
    Ok(credentials)
}

/// Returns the Secret's name. Whoever may create a Machine must not thereby get to read another
/// namespace's Secrets.
fn in_own_namespace(
    secret: Option<SecretName>,
    machine: &Machine,
) -> Result<Option<String>, Error> {
    let Some(secret) = secret else { return Ok(None) };
    if secret.namespace.is_some() && secret.namespace != machine.metadata.namespace {
        let field = secret.field.steps().iter().cloned().chain(["namespace".into()]).collect();
        let message = "is not the machine's own; copy the Secret into that one";
        return Err(Error::misconfigured(field, message));
    }
    Ok(Some(secret.name))
}
