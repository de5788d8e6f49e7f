//! Works out our part of an object's status. Nothing here calls the API server.
//!
//! We own a few fields, which each kind lists, and two conditions:
//!
//! - The ready condition says what the cloud last showed. Its type is `R::READY`, which is
//!   `InstanceExists` on a Machine and `Ready` on the other kinds.
//! - `Reconciled` says whether the last reconcile worked.
//!
//! On request, a Machine also gets the conditions in `openshift_conditions.rs`.
//!
//! A status is handled as JSON, since each kind has a different struct for it.

use machine_api_provider::{Error, ErrorKind, Progress};
use machine_api_support::text::status_message;
use machine_api_support::time::now;
use machine_api_types::internal::record::RecordStatus;
use machine_api_types::machine::v1beta1::{Condition, Machine};
use machine_api_types::meta::v1::ConditionStatus;
use serde_json::{Map, Value, json};

use super::managed_kind::Managed;
use super::nodes::DrainState;
use super::openshift_conditions::{
    DRAINABLE, DRAINED, INSTANCE_EXISTS, PAUSED, TERMINABLE, condition_of, conditions_from_spec,
    false_condition, set_condition, true_condition,
};

/// The type of the condition that is false while a reconcile fails or a deletion is held up.
pub(super) const RECONCILED: &str = "Reconciled";

/// Says which of OpenShift's conditions a reconciler writes on a Machine.
#[derive(Clone, Copy)]
pub(super) struct ExtraConditions {
    /// `Drainable`, `Terminable` and `Paused`, and OpenShift's reasons on `InstanceExists`.
    pub(super) lifecycle: bool,
    pub(super) drained: bool,
}

/// Holds what one reconcile found out, to be written into the status.
#[derive(Default)]
pub(super) struct StatusUpdate {
    /// What a launch returned, if the provider was called again in the same reconcile.
    pub(super) launch: Option<Progress>,
    /// How the object's resources stand, if that is known.
    pub(super) progress: Option<Progress>,
    /// What went wrong. An invalid spec can give both an error and progress, since its resources
    /// are still observed.
    pub(super) error: Option<Error>,
    /// What holds a deletion up, before the cloud is asked.
    deletion_held_by: Option<String>,
    /// How the drain of a Machine's Node went, if there was one.
    pub(super) drain: Option<Result<DrainState, Error>>,
}

impl From<Result<Progress, Error>> for StatusUpdate {
    fn from(result: Result<Progress, Error>) -> Self {
        match result {
            Ok(progress) => Self::progress(progress),
            Err(error) => Self::failed(error),
        }
    }
}

impl StatusUpdate {
    pub(super) fn progress(progress: Progress) -> Self {
        Self { progress: Some(progress), ..Self::default() }
    }

    pub(super) fn failed(error: Error) -> Self {
        Self { error: Some(error), ..Self::default() }
    }

    pub(super) fn deletion_held(message: String) -> Self {
        Self { deletion_held_by: Some(message), ..Self::default() }
    }

    /// Writes what the provider saw into `object`: its provider ID, addresses, ready condition and
    /// so on.
    pub(super) fn record_in(&self, object: &mut impl Managed) {
        for progress in self.launch.iter().chain(&self.progress) {
            progress.record(object);
        }
        if let Some(error) = &self.error {
            error.record(object);
        }
    }

    /// Returns our part of the status that `object` should have after this update.
    pub(super) fn new_status<R: Managed>(&self, object: &R, extra: ExtraConditions) -> Value {
        let mut object = object.clone();
        self.record_in(&mut object);
        self.set_conditions(&mut object);
        if extra.lifecycle
            && let Some(machine) = object.as_machine_mut()
        {
            let mut conditions = conditions_from_spec(machine);
            conditions.extend(self.instance_exists_condition(machine));
            conditions.extend(self.drained_condition());
            for condition in conditions {
                set_condition(&mut machine.status.get_or_insert_default().conditions, condition);
            }
        }

        let mut status = owned_status(&object, extra);
        if R::HAS_PHASE {
            status["phase"] = self.phase(&object, status["phase"].as_str()).into();
            if let Some(Progress::Lost { reason, .. }) = &self.progress {
                status["errorMessage"] = status_message(reason).into();
            }
        }
        status
    }

    /// Sets the `Reconciled` condition, and on Cluster API's kinds copies an error into `Ready`.
    fn set_conditions<R: Managed>(&self, object: &mut R) {
        if let Some(error) = &self.error {
            let reason = error_reason(error);
            let message = condition_message(error);
            object.set_condition(RECONCILED, false, &reason, &message, &now());

            // Cluster API shows only `Ready` on its Machine, so the cause of a wait has to be
            // there too. A resource that has failed has already put its cause there.
            if R::IS_CLUSTER_API && !self.is_resource_failure() && !is_ready(object) {
                object.set_condition(R::READY, false, &reason, &message, &now());
            }
        } else if let Some(message) = &self.deletion_held_by {
            object.set_condition(RECONCILED, false, "Held", message, &now());
        } else {
            object.set_condition(RECONCILED, true, "Reconciled", "", &now());
        }
    }

    /// Returns `InstanceExists` as OpenShift words it, or `None` to keep what has been recorded.
    fn instance_exists_condition(&self, machine: &Machine) -> Option<Condition> {
        if machine.is_deleting() {
            return None;
        }
        if let Some(Progress::Lost { reason, .. }) = &self.progress {
            return Some(false_condition(INSTANCE_EXISTS, "InstanceMissing", reason));
        }
        if let Some(error) = &self.error
            && self.progress.is_none()
            && self.launch.is_none()
            && !self.is_resource_failure()
            && matches!(
                error.kind(),
                ErrorKind::Transient | ErrorKind::Throttled | ErrorKind::Unauthorized
            )
        {
            let message = condition_message(error);
            let mut condition = false_condition(INSTANCE_EXISTS, "ErrorCheckingProvider", &message);
            condition.severity = None;
            return Some(condition.with_status(ConditionStatus::Undetermined));
        }

        let recorded = condition_of(machine, INSTANCE_EXISTS);
        let exists = recorded.is_some_and(|it| it.status == Some(ConditionStatus::True));
        if exists {
            // What the provider saw has no severity, which a false condition before it had.
            let mut condition = recorded?.clone();
            condition.severity = None;
            return Some(condition);
        }
        if machine.is_provisioned() {
            return None;
        }
        let message = match &self.progress {
            Some(Progress::Pending { reason, .. }) => reason,
            _ => "it has no instance yet",
        };
        Some(false_condition(INSTANCE_EXISTS, "InstanceNotCreated", message))
    }

    /// Returns `Drained`, which a Machine has only once its drain has begun.
    fn drained_condition(&self) -> Option<Condition> {
        // Upstream has only this one reason for a drain that has not ended.
        let not_drained = |message: &str| false_condition(DRAINED, "DrainError", message);
        match self.drain.as_ref()? {
            Ok(DrainState::Done(message)) => Some(true_condition(DRAINED).with_message(*message)),
            Ok(DrainState::Waiting(message)) => Some(not_drained(message)),
            Ok(DrainState::HeldByHook(_) | DrainState::DoneBefore) => None,
            Err(error) => Some(not_drained(&condition_message(error))),
        }
    }

    /// Returns the phase that a Machine has after this update.
    fn phase<'a>(&self, machine: &impl Managed, current_phase: Option<&'a str>) -> &'a str {
        if machine.is_being_deleted() {
            return "Deleting";
        }
        // A MachineHealthCheck replaces a `Failed` machine without any grace period. So one that
        // has a Node keeps its phase, since its instance may yet be repaired.
        if self.is_resource_failure() && !machine.has_node() {
            return "Failed";
        }
        match &self.progress {
            Some(Progress::Lost { .. }) => "Failed",
            Some(Progress::Ready(_)) if machine.has_node() => "Running",
            Some(Progress::Ready(_)) => "Provisioned",
            // A phase does not go back, though an instance may stop.
            _ => current_phase.unwrap_or("Provisioning"),
        }
    }

    /// Returns whether the error is about a resource that has failed for good, and not one call.
    /// Only such an error carries what the provider observed.
    fn is_resource_failure(&self) -> bool {
        self.error.as_ref().is_some_and(|error| error.observed().is_some())
    }
}

/// Returns the fields and conditions of `object`'s status that are ours.
///
/// Only these are applied, so that those of other controllers are left alone.
pub(super) fn owned_status<R: Managed>(object: &R, extra: ExtraConditions) -> Value {
    let whole_status = json!(object)["status"].take();

    let mut owned = Map::new();
    for &field in R::OWNED_STATUS_FIELDS {
        if let Some(value) = whole_status.get(field) {
            owned.insert(field.to_owned(), value.clone());
        }
    }

    let mut condition_types = vec![R::READY, RECONCILED];
    if extra.lifecycle {
        condition_types.extend([DRAINABLE, TERMINABLE, PAUSED]);
    }
    if extra.drained {
        condition_types.push(DRAINED);
    }
    let mut conditions = Vec::new();
    for condition_type in condition_types {
        if let Some(condition) = find_condition(&whole_status, condition_type) {
            conditions.push(condition.clone());
        }
    }
    owned.insert("conditions".to_owned(), Value::Array(conditions));
    Value::Object(owned)
}

/// Returns the condition of this type in `status`.
pub(super) fn find_condition<'a>(status: &'a Value, condition_type: &str) -> Option<&'a Value> {
    let conditions = status["conditions"].as_array()?;
    conditions.iter().find(|condition| condition["type"] == condition_type)
}

fn is_ready<R: Managed>(object: &R) -> bool {
    let status = json!(object)["status"].take();
    find_condition(&status, R::READY).is_some_and(|condition| condition["status"] == "True")
}

/// Sets a Machine's `lastUpdated` to now, if it is unset or the status has changed.
///
/// A MachineHealthCheck measures from this time how long a machine has been without a Node. A new
/// message in a condition is not a change, since a cloud may word the same refusal anew each time.
pub(super) fn update_last_updated(old_status: &Value, new_status: &mut Value) {
    let has_changed = without_messages(old_status) != without_messages(new_status);
    if has_changed || new_status["lastUpdated"].is_null() {
        new_status["lastUpdated"] = json!(now());
    }
}

/// Returns a copy of `status` in which no condition has a message.
fn without_messages(status: &Value) -> Value {
    let mut status = status.clone();
    if let Some(conditions) = status["conditions"].as_array_mut() {
        for condition in conditions {
            condition["message"] = Value::Null;
        }
    }
    status
}

/// Returns the reason that a condition or an event gives for `error`: its class, as in `Capacity`.
pub(super) fn error_reason(error: &Error) -> String {
    format!("{:?}", error.kind())
}

/// Returns the message that a condition gives for `error`.
///
/// It leaves out the request's ID, which would make every repeat of an error a write.
pub(super) fn condition_message(error: &Error) -> String {
    let mut message = error.message().to_owned();
    if let Some(field) = error.field() {
        message = format!("{field}: {message}");
    }
    if let Some(code) = error.code() {
        message = format!("{message} ({code})");
    }
    message
}
