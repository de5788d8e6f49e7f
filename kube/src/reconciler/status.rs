//! The part of an object's status that is ours.

use machine_api_provider::{Error, Progress, now};
use machine_api_types::text::printable;
use serde_json::{Map, Value, json};

use super::Managed;

/// False while a call fails, with the class of the error as its reason.
pub(super) const RECONCILED: &str = "Reconciled";
/// Well under what a condition and an event can hold.
const MAX_MESSAGE_BYTES: usize = 1000;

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

/// What a pass found. An invalid spec gives both: its resource is still looked at.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) progress: Option<Progress>,
    pub(super) error: Option<Error>,
    /// What holds a deletion up, before the cloud is asked.
    pub(super) hold: Option<String>,
}

impl Findings {
    /// Our status of `object`, which has recorded these findings.
    pub(super) fn status_of<R: Managed>(&self, object: &R) -> Value {
        let mut status = own(object);
        let has_phase = R::OWN_STATUS.contains(&"phase");
        // Only the conditions of Cluster API's kinds have this field.
        let generation = object.meta().generation.filter(|_| !has_phase);
        let warnings = self
            .progress
            .as_ref()
            .and_then(Progress::observed)
            .map(|seen| seen.warnings.join("; "));
        let ready = match &self.progress {
            Some(Progress::Ready(_)) => {
                Some((true, "Ready", warnings.as_deref().unwrap_or_default()))
            }
            Some(Progress::Pending { reason, observed, .. }) => {
                Some((has_phase && observed.is_some(), "Pending", reason.as_str()))
            }
            Some(Progress::Lost { reason, .. }) => Some((false, "Lost", reason.as_str())),
            Some(_) => Some((false, "Absent", "")),
            None => None,
        };
        let (reason, message) = match (&self.error, &self.hold) {
            (Some(error), _) => (format!("{:?}", error.kind()), describe(error)),
            (None, Some(hold)) => ("Held".to_owned(), hold.clone()),
            (None, None) => (RECONCILED.to_owned(), String::new()),
        };
        let ready = ready.map(|state| changed(&status, R::READY, state, generation)).or(condition(
            &status,
            R::READY,
        )
        .cloned());
        let reconciled =
            changed(&status, RECONCILED, (reason == RECONCILED, &reason, &message), generation);
        status["conditions"] = ready.into_iter().chain([reconciled]).collect();
        if has_phase {
            self.set_phase(&mut status, object);
        }
        status
    }

    fn set_phase(&self, status: &mut Value, machine: &impl Managed) {
        let has_failed = self.error.as_ref().is_some_and(|error| error.observed().is_some());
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
        match (&self.progress, status.as_object_mut()) {
            (Some(Progress::Lost { reason, .. }), Some(fields)) => {
                drop(fields.insert("errorMessage".into(), cut(reason).into()))
            }
            (Some(Progress::Ready(_)), Some(fields)) => {
                fields.retain(|name, _| !name.starts_with("error"))
            }
            _ => {}
        }
    }
}

/// Its time changes only with its status.
fn changed(
    status: &Value,
    type_: &str,
    (holds, reason, message): (bool, &str, &str),
    generation: Option<i64>,
) -> Value {
    let holds = if holds { "True" } else { "False" };
    let before = condition(status, type_).filter(|before| before["status"] == holds);
    let time = before.map_or_else(|| json!(now()), |before| before["lastTransitionTime"].clone());
    let mut condition = json!({"type": type_, "status": holds, "reason": reason, "message": cut(&printable(message)), "lastTransitionTime": time});
    if let Some(generation) = generation {
        condition["observedGeneration"] = generation.into();
    }
    condition
}

/// Without the request's ID, which would make every repeat of an error a write.
fn describe(error: &Error) -> String {
    let field = error.field().map(|field| format!("{field}: ")).unwrap_or_default();
    let code = error.code().map(|code| format!(" ({code})")).unwrap_or_default();
    format!("{field}{}{code}", error.message())
}

pub(super) fn cut(message: &str) -> &str {
    &message[..message.floor_char_boundary(MAX_MESSAGE_BYTES)]
}

impl From<Result<Progress, Error>> for Findings {
    fn from(result: Result<Progress, Error>) -> Self {
        Self { error: result.as_ref().err().cloned(), progress: result.ok(), hold: None }
    }
}
