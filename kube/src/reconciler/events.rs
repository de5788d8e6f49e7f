//! Publishes Kubernetes events about an object, and logs each of them.

use kube::runtime::events::{Event, EventType, Recorder};
use kube::{Client, Resource};
use machine_api_provider::Progress;
use machine_api_support::text::{printable, status_message};
use serde_json::Value;
use tokio::time::timeout;

use super::api_server::{CALL_TIMEOUT, CONTROLLER_NAME, error_message};
use super::managed_kind::Managed;
use super::openshift_conditions::DRAINED;
use super::status::{RECONCILED, StatusUpdate, error_reason, find_condition};

/// Publishes an event for each part of `update` that is news.
///
/// The conditions in the old and the new status show what is news, so a repeated result is not
/// published again.
pub(super) async fn publish_status_changes<R: Managed>(
    client: &Client,
    object: &R,
    update: &StatusUpdate,
    old_status: &Value,
    new_status: &Value,
) {
    let has_changed = |condition_type, field| {
        let old = find_condition(old_status, condition_type).map(|condition| &condition[field]);
        let new = find_condition(new_status, condition_type).map(|condition| &condition[field]);
        old != new
    };

    if let Some(progress) = &update.progress
        && has_changed(R::READY, "reason")
    {
        let note = progress.to_string();
        match progress {
            Progress::Ready(_) => {
                publish_event(client, object, EventType::Normal, "Ready", &note).await;
            }
            Progress::Lost { .. } => {
                publish_event(client, object, EventType::Warning, "Lost", &note).await;
            }
            _ => tracing::info!(%progress),
        }
    }

    // The message of a ready resource's condition holds the provider's warnings.
    if let Some(Progress::Ready(observed)) = &update.progress
        && has_changed(R::READY, "message")
    {
        for warning in &observed.warnings {
            let note = printable(warning);
            publish_event(client, object, EventType::Warning, "ProviderWarning", &note).await;
        }
    }

    if has_changed(DRAINED, "status")
        && update.error.is_none()
        && let Some(drained) = find_condition(new_status, DRAINED)
    {
        let reason = if drained["status"] == "True" { "DrainSucceeded" } else { "DrainProceeds" };
        let note = drained["message"].as_str().unwrap_or_default();
        publish_event(client, object, EventType::Normal, reason, note).await;
    }

    if let Some(error) = &update.error
        && has_changed(RECONCILED, "message")
    {
        let reason = error_reason(error);
        publish_event(client, object, EventType::Warning, &reason, &error.to_string()).await;
    }
}

/// Logs an event and publishes it. A failure to publish is only logged.
pub(super) async fn publish_event(
    client: &Client,
    object: &impl Resource<DynamicType = ()>,
    type_: EventType,
    reason: &str,
    note: &str,
) {
    if type_ == EventType::Warning {
        tracing::warn!(reason, note);
    } else {
        tracing::info!(reason, note);
    }

    let action = if object.meta().deletion_timestamp.is_some() { "Delete" } else { "Ensure" };
    let event = Event {
        type_,
        reason: reason.to_owned(),
        note: Some(status_message(note)),
        action: action.to_owned(),
        secondary: None,
    };
    // Each event gets a new recorder: one that is kept goes through all its past events every time.
    let recorder = Recorder::new(client.clone(), CONTROLLER_NAME.into());
    let reference = object.object_ref(&());
    let error = match timeout(CALL_TIMEOUT, recorder.publish(&event, &reference)).await {
        Ok(Ok(())) => return,
        Ok(Err(error)) => error_message(&error),
        Err(elapsed) => elapsed.to_string(),
    };
    tracing::warn!(error, "an event could not be published");
}
