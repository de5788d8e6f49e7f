//! What differs between the kinds that a reconciler can run.

use std::fmt::Debug;

use machine_api_provider::{Credentials, Error, HasConditions, Recordable};
use machine_api_types::infrastructure::v1beta2::openstack::{IdentityReference, IdentityType};
use machine_api_types::infrastructure::v1beta2::{OpenStackMachine, OpenStackServerGroup};
use machine_api_types::k8s_openapi::{Metadata, NamespaceResourceScope};
use machine_api_types::machine::v1beta1::{AuthoritativeApiStatus, Machine};
use machine_api_types::meta::v1::ObjectMeta;
use machine_api_types::text::non_empty;
use machine_api_types::wire::Wire;
use machine_api_types::{FieldPath, Platform};
use machine_api_validation::{Context, Validate};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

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
    #[doc(hidden)]
    const OWN_STATUS: &[&str];
    /// Whether the status has a Machine's `phase` and `errorMessage`.
    #[doc(hidden)]
    const HAS_PHASE: bool = false;

    /// Without the Secret's data.
    #[doc(hidden)]
    fn credentials(&self, context: &Context) -> Result<Credentials, Error>;

    #[doc(hidden)]
    fn boot(&self) -> Result<Boot, Error> {
        Ok(Boot::Nothing)
    }

    /// The region, where that is not a part of the credentials.
    #[doc(hidden)]
    fn region(&self) -> Option<&str> {
        None
    }

    #[doc(hidden)]
    fn has_node(&self) -> bool {
        false
    }

    /// Whether another controller has taken it over.
    #[doc(hidden)]
    fn is_handed_over(&self) -> bool {
        false
    }

    /// The lifecycle hook that holds its deletion up.
    #[doc(hidden)]
    fn hook(&self) -> Option<&str> {
        None
    }
}

impl Particulars for Machine {
    const OWN_STATUS: &[&str] =
        &["phase", "addresses", "providerStatus", "errorReason", "errorMessage"];
    const HAS_PHASE: bool = true;

    fn credentials(&self, context: &Context) -> Result<Credentials, Error> {
        let mut credentials = Credentials::default();
        credentials.platform =
            self.provider_spec().and_then(|spec| spec.platform()).or(context.platform);
        credentials.secret_name = secret_named(self, "credentialsSecret")?;
        if let Some(spec) = self.openstack() {
            (credentials.cloud, credentials.region) =
                (owned(&spec.cloud_name), context.region.clone());
            credentials.secret_name = secret_named(self, "cloudsSecret")?;
        }
        Ok(credentials)
    }

    fn boot(&self) -> Result<Boot, Error> {
        let name = secret_named(self, "userDataSecret")?;
        Ok(name.map_or(Boot::Nothing, |name| Boot::Secret(name, "userData")))
    }

    fn region(&self) -> Option<&str> {
        let on_aws = self.aws().and_then(|spec| non_empty(&spec.placement.as_ref()?.region));
        on_aws.or_else(|| non_empty(&self.ibmcloud()?.region))
    }

    fn has_node(&self) -> bool {
        self.status.as_ref().is_some_and(|status| status.node_ref.is_some())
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
        of_identity(self.spec.as_ref().and_then(|spec| spec.identity_ref.as_ref()), context)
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
        of_identity(self.spec.as_ref().and_then(|spec| spec.identity_ref.as_ref()), context)
    }
}

fn owned(text: &Option<String>) -> Option<String> {
    non_empty(text).map(str::to_owned)
}

fn of_identity(
    identity: Option<&IdentityReference>,
    context: &Context,
) -> Result<Credentials, Error> {
    let mut credentials = Credentials::default();
    credentials.platform = Some(Platform::OpenStack);
    let Some(identity) = identity else { return Ok(credentials) };
    if identity.type_ == Some(IdentityType::ClusterIdentity) {
        let field = FieldPath::from_iter(["spec", "identityRef", "type"]);
        return Err(Error::misconfigured(
            field,
            "is not supported by this controller; use a Secret",
        ));
    }
    (credentials.secret_name, credentials.cloud) =
        (owned(&identity.name), owned(&identity.cloud_name));
    credentials.region = owned(&identity.region).or(context.region.clone());
    Ok(credentials)
}

/// The Secret in a field of the provider spec. Every platform spells these alike, typed or not.
fn secret_named(machine: &Machine, field: &str) -> Result<Option<String>, Error> {
    // Go reads a provider spec's keys in any case.
    fn under<'a>(holder: &'a Value, name: &str) -> Option<&'a Value> {
        holder
            .as_object()?
            .iter()
            .rfind(|(key, _)| key.eq_ignore_ascii_case(name))
            .map(|(_, value)| value)
    }
    let spec = json!(machine.provider_spec());
    let text = |key| under(under(&spec, field)?, key)?.as_str().filter(|text| !text.is_empty());
    // Whoever may create a Machine must not thereby get to read another namespace's Secrets.
    if text("namespace").is_some_and(|named| machine.metadata.namespace.as_deref() != Some(named)) {
        let field = FieldPath::from_iter(["spec", "providerSpec", "value", field, "namespace"]);
        return Err(Error::misconfigured(
            field,
            "is not the machine's own; copy the Secret into that one",
        ));
    }
    Ok(text("name").map(str::to_owned))
}
