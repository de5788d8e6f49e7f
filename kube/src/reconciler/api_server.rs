//! Settings and error handling that the reconciler's calls to the API server share.

use std::time::Duration;

use kube::api::{DeleteParams, PatchParams, Preconditions};
use kube::core::NamespaceResourceScope;
use kube::{Api, Client, Resource};
use machine_api_provider::{Error, ErrorKind};
use machine_api_support::errors::{causes, root_cause};
use tokio::time::timeout;

/// Our name as the field manager of writes, and as the reporter of events.
pub(super) const CONTROLLER_NAME: &str = "machine-api-rs";

/// The time limit for a call that the limit on a whole reconcile does not always cover. kube's
/// client has none by default.
pub(super) const CALL_TIMEOUT: Duration = Duration::from_secs(60);

/// The time limit for one reconcile. A call that hangs would otherwise keep its place among the few
/// reconciles that run at once.
const RECONCILE_TIMEOUT: Duration = Duration::from_secs(300);

/// Runs `work` within the time limit for one reconcile.
pub(super) async fn within_time_limit<T>(
    work: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    timeout(RECONCILE_TIMEOUT, work).await.map_err(|elapsed| {
        Error::new(ErrorKind::Transient, "it took more than five minutes").with_source(elapsed)
    })?
}

/// Returns the API for one namespace, or for all.
pub(super) fn api_in<K>(client: &Client, namespace: Option<&str>) -> Api<K>
where
    K: Resource<DynamicType = (), Scope = NamespaceResourceScope>,
{
    match namespace {
        Some(namespace) => Api::namespaced(client.clone(), namespace),
        None => Api::all(client.clone()),
    }
}

pub(super) fn patch_params() -> PatchParams {
    PatchParams { field_manager: Some(CONTROLLER_NAME.to_owned()), ..PatchParams::default() }
}

/// Returns the options that delete this very object, and not a later one of the same name.
pub(super) fn delete_params(object: &impl Resource) -> DeleteParams {
    let preconditions = Preconditions { uid: object.meta().uid.clone(), resource_version: None };
    DeleteParams { preconditions: Some(preconditions), ..DeleteParams::default() }
}

/// Returns whether a call failed because the object, in the form that we knew, no longer exists.
pub(super) fn is_gone(error: &kube::Error) -> bool {
    matches!(error, kube::Error::Api(status) if status.is_not_found() || status.is_conflict())
}

/// Gives a failed call the class of error that decides its back-off. `doing` begins its message.
pub(super) fn failed_call(doing: &str, error: kube::Error) -> Error {
    let kind = match &error {
        kube::Error::Api(status) => match status.code {
            401 | 403 => ErrorKind::Unauthorized,
            429 => ErrorKind::Throttled,
            409 | 500.. => ErrorKind::Transient,
            _ => ErrorKind::Configuration,
        },
        _ => ErrorKind::Transient,
    };
    Error::new(kind, format!("{doing} failed: {}", error_message(&error))).with_source(error)
}

/// Returns the API server's own message if it has answered, and otherwise the error's root cause.
pub(super) fn error_message(error: &(dyn std::error::Error + 'static)) -> String {
    for cause in causes(error) {
        if let Some(kube::Error::Api(status)) = cause.downcast_ref() {
            return status.message.clone();
        }
    }
    root_cause(error)
}
