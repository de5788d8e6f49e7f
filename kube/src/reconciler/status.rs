//! The part of an object's status that is ours.

use machine_api_provider::{Error, Progress};
use machine_api_support::text::status_message;
use machine_api_support::time::now;
use serde_json::{Map, Value, json};

use super::Managed;

/// False while a call fails, with the class of the error as its reason.
pub(super) const RECONCILED: &str = "Reconciled";

/// Only our fields and conditions, so that applying it leaves those of others alone.
pub(super) fn own<R: Managed>(object: &R) -> Value {
    let status = json!(object)["status"].take();
    let mut own: Map<_, _> = R::OWN_STATUS
        .iter()
        .filter_map(|name| Some(((*name).to_owned(), status.get(name)?.clone())))
        .collect();
    own.insert(
        "conditions".into(),
        [R::READY, RECONCILED]
            .iter()
            .filter_map(|type_| condition(&status, type_).cloned())
            .collect(),
    );
    own.into()
}

pub(super) fn condition<'a>(status: &'a Value, type_: &str) -> Option<&'a Value> {
    status["conditions"].as_array()?.iter().find(|condition| condition["type"] == type_)
}

/// Whether a status has changed in more than the wording of a condition. A cloud's refusal may be
/// worded anew each time.
pub(super) fn differs_beyond_messages(before: &Value, after: &Value) -> bool {
    let without_messages = |status: &Value| {
        let mut status = status.clone();
        for condition in status["conditions"].as_array_mut().into_iter().flatten() {
            condition["message"] = Value::Null;
        }
        status
    };
    without_messages(before) != without_messages(after)
}

fn is_ready<R: Managed>(object: &R) -> bool {
    condition(&own(object), R::READY).is_some_and(|ready| ready["status"] == "True")
}

/// What a pass found. An invalid spec gives both: its resource is still looked at.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) progress: Option<Progress>,
    pub(super) error: Option<Error>,
    /// What holds a deletion up, before the cloud is asked.
    pub(super) hold: Option<String>,
}

impl Findings {
    /// Writes what the provider saw into `object`.
    pub(super) fn record(&self, object: &mut impl Managed) {
        self.progress.iter().for_each(|progress| progress.record(object));
        self.error.iter().for_each(|error| error.record(object));
    }

    /// Our status of `object` after these findings.
    pub(super) fn status_of<R: Managed>(&self, mut object: R) -> Value {
        self.record(&mut object);
        let (reason, message) = match (&self.error, &self.hold) {
            (Some(error), _) => (format!("{:?}", error.kind()), describe(error)),
            (None, Some(hold)) => ("Held".to_owned(), hold.clone()),
            (None, None) => (RECONCILED.to_owned(), String::new()),
        };
        object.set_condition(RECONCILED, reason == RECONCILED, &reason, &message, &now());
        // Cluster API shows only `Ready` on its Machine, so the cause of a wait has to be there too.
        if R::IS_CLUSTER_API
            && self.error.as_ref().is_some_and(|error| error.observed().is_none())
            && !is_ready(&object)
        {
            object.set_condition(R::READY, false, &reason, &message, &now());
        }
        let mut status = own(&object);
        if R::HAS_PHASE {
            self.set_phase(&mut status, &object);
        }
        status
    }

    fn set_phase(&self, status: &mut Value, machine: &impl Managed) {
        let has_failed = self.error.as_ref().is_some_and(|error| error.observed().is_some());
        // A health check deletes a failed machine at once, and a node's instance may be mended.
        let has_failed = has_failed && !machine.has_node();
        let phase = match &self.progress {
            _ if machine.meta().deletion_timestamp.is_some() => "Deleting",
            _ if has_failed => "Failed",
            Some(Progress::Lost { .. }) => "Failed",
            Some(Progress::Ready(_)) if !machine.has_node() => "Provisioned",
            Some(Progress::Ready(_)) => "Running",
            // A phase does not go back, though an instance may stop.
            _ => status["phase"].as_str().unwrap_or("Provisioning"),
        };
        status["phase"] = phase.into();
        if let Some(Progress::Lost { reason, .. }) = &self.progress {
            status["errorMessage"] = status_message(reason).into();
        }
    }
}

/// Without the request's ID, which would make every repeat of an error a write.
fn describe(error: &Error) -> String {
    let field = error.field().map(|field| format!("{field}: ")).unwrap_or_default();
    let code = error.code().map(|code| format!(" ({code})")).unwrap_or_default();
    format!("{field}{}{code}", error.message())
}

impl From<Result<Progress, Error>> for Findings {
    fn from(result: Result<Progress, Error>) -> Self {
        Self { error: result.as_ref().err().cloned(), progress: result.ok(), hold: None }
    }
}
