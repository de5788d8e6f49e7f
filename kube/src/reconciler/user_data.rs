//! Finds what a new instance boots with: its user data and, under Cluster API, its zone.

use machine_api_provider::{Error, ErrorKind, UserData};
use machine_api_support::text::quote;
use serde_json::Value;

use super::namespace::Namespace;

/// The key of the user data in the `userDataSecret` of an OpenShift Machine.
pub(super) const OPENSHIFT_USER_DATA_KEY: &str = "userData";

/// The key of the user data in a bootstrap Secret of Cluster API.
pub(super) const CLUSTER_API_USER_DATA_KEY: &str = "value";

/// Says where the user data of an object's instance comes from.
pub enum UserDataSource {
    /// The object has no user data.
    NoUserData,
    /// One key of a Secret that the object names.
    Secret { name: String, key: &'static str },
    /// The Secret named by `spec.bootstrap.dataSecretName` of the owning Cluster API Machine.
    OwningMachine {
        /// The version in the owner reference, such as `v1beta2`.
        version: String,
        name: String,
    },
    /// Cluster API has made the object, and has yet to make a Machine its owner.
    WaitingForOwner,
    /// The object has no owner and names no Secret. It waits for an owning Machine if Cluster API
    /// is installed, and otherwise has no user data.
    Unowned,
}

/// Holds what goes into a new instance beside its spec.
#[derive(Default)]
pub(super) struct BootstrapData {
    pub(super) user_data: Option<UserData>,
    /// The zone that the owning Cluster API Machine asks for.
    pub(super) failure_domain: Option<String>,
}

/// Reads the bootstrap data from `source`, or returns `None` while Cluster API has yet to provide
/// it.
pub(super) async fn read_bootstrap_data(
    namespace: &Namespace,
    source: UserDataSource,
) -> Result<Option<BootstrapData>, Error> {
    match source {
        UserDataSource::NoUserData => Ok(Some(BootstrapData::default())),
        UserDataSource::Secret { name, key } => {
            let user_data = read_user_data(namespace, &name, key).await?;
            Ok(Some(BootstrapData { user_data: Some(user_data), failure_domain: None }))
        }
        UserDataSource::OwningMachine { version, name } => {
            read_from_owning_machine(namespace, &version, &name).await
        }
        UserDataSource::WaitingForOwner => Ok(None),
        UserDataSource::Unowned => {
            if namespace.is_cluster_api_installed().await? {
                return Ok(None);
            }
            Ok(Some(BootstrapData::default()))
        }
    }
}

/// Reads the bootstrap data of a Cluster API Machine, or returns `None` if it has none yet.
async fn read_from_owning_machine(
    namespace: &Namespace,
    version: &str,
    name: &str,
) -> Result<Option<BootstrapData>, Error> {
    let machine = namespace.read_cluster_api_machine(version, name).await?;
    let spec = &machine.data["spec"];
    let Some(secret_name) = non_empty_string(&spec["bootstrap"]["dataSecretName"]) else {
        return Ok(None);
    };
    let user_data = read_user_data(namespace, secret_name, CLUSTER_API_USER_DATA_KEY).await?;
    let failure_domain = non_empty_string(&spec["failureDomain"]).map(str::to_owned);
    Ok(Some(BootstrapData { user_data: Some(user_data), failure_domain }))
}

/// Reads the user data under `key` in a Secret.
async fn read_user_data(
    namespace: &Namespace,
    secret_name: &str,
    key: &str,
) -> Result<UserData, Error> {
    let mut data = namespace.read_secret_data(secret_name).await?;
    let Some(bytes) = data.remove(key) else {
        let message = format!("the Secret {} has no {key}; add it", quote(secret_name));
        return Err(Error::new(ErrorKind::Configuration, message));
    };
    Ok(UserData::from(bytes.0))
}

fn non_empty_string(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}
