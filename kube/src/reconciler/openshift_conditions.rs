//! The conditions that OpenShift's controllers write on a Machine and a MachineSet, with the
//! reasons that alerts and other controllers look for.

use machine_api_support::text::{non_empty, quote, status_message};
use machine_api_support::time::now;
use machine_api_types::machine::v1beta1::{
    AuthoritativeApi, AuthoritativeApiStatus, Condition, ConditionSeverity, LifecycleHook, Machine,
};
use machine_api_types::meta::v1::ConditionStatus;

pub(super) const INSTANCE_EXISTS: &str = "InstanceExists";
pub(super) const DRAINABLE: &str = "Drainable";
pub(super) const DRAINED: &str = "Drained";
pub(super) const TERMINABLE: &str = "Terminable";
pub(super) const PAUSED: &str = "Paused";

/// Returns a condition that holds, and has no reason.
pub(super) fn true_condition(type_: &str) -> Condition {
    Condition::default().with_type(type_).with_status(ConditionStatus::True)
}

/// Returns a condition that does not hold, with the severity `Warning`.
pub(super) fn false_condition(type_: &str, reason: &str, message: &str) -> Condition {
    Condition::default()
        .with_type(type_)
        .with_status(ConditionStatus::False)
        .with_severity(ConditionSeverity::Warning)
        .with_reason(reason)
        .with_message(status_message(message))
}

/// Adds or replaces a condition. Its `lastTransitionTime` changes only when its status does.
pub(super) fn set_condition(conditions: &mut Option<Vec<Condition>>, mut new: Condition) {
    new.last_transition_time = Some(now());
    let conditions = conditions.get_or_insert_default();
    let Some(old) = conditions.iter_mut().find(|old| old.type_ == new.type_) else {
        conditions.push(new);
        return;
    };
    if old.status == new.status && old.last_transition_time.is_some() {
        new.last_transition_time = old.last_transition_time.take();
    }
    *old = new;
}

/// Returns a Machine's condition of this type.
pub(super) fn condition_of<'a>(machine: &'a Machine, type_: &str) -> Option<&'a Condition> {
    condition_in(&machine.status.as_ref()?.conditions, type_)
}

/// Returns the condition of this type in the status of a Machine or a MachineSet.
pub(super) fn condition_in<'a>(
    conditions: &'a Option<Vec<Condition>>,
    type_: &str,
) -> Option<&'a Condition> {
    conditions.as_ref()?.iter().find(|condition| condition.type_.as_deref() == Some(type_))
}

/// Returns the API whose controllers manage an object, if the object says. Its status decides.
pub(super) fn authoritative_api<'a>(
    in_status: Option<&'a AuthoritativeApiStatus>,
    in_spec: Option<&'a AuthoritativeApi>,
) -> Option<&'a str> {
    let in_status = in_status.map(AuthoritativeApiStatus::as_str).filter(|api| !api.is_empty());
    let in_spec = in_spec.map(AuthoritativeApi::as_str).filter(|api| !api.is_empty());
    in_status.or(in_spec)
}

pub(super) fn authoritative_api_of(machine: &Machine) -> Option<&str> {
    authoritative_api(
        machine.status.as_ref().and_then(|status| status.authoritative_api.as_ref()),
        machine.spec.as_ref().and_then(|spec| spec.authoritative_api.as_ref()),
    )
}

/// Returns whether an object with this authoritative API is not for Machine API's controllers.
pub(super) fn is_handed_over(api: Option<&str>) -> bool {
    api.is_some_and(|api| api != AuthoritativeApi::MachineApi.as_str())
}

/// Returns the `Paused` condition. A hand-over to Cluster API waits until that is true.
pub(super) fn paused_condition(api: &str) -> Condition {
    let message = format!("its authoritativeAPI is {}", quote(api));
    if is_handed_over(Some(api)) {
        return true_condition(PAUSED)
            .with_reason("AuthoritativeAPINotMachineAPI")
            .with_message(message);
    }
    false_condition(PAUSED, "AuthoritativeAPIMachineAPI", &message)
        .with_severity(ConditionSeverity::Info)
}

/// Returns the conditions that follow from a Machine alone: `Drainable`, `Terminable` and `Paused`.
pub(super) fn conditions_from_spec(machine: &Machine) -> Vec<Condition> {
    let mut conditions = vec![
        hook_condition(DRAINABLE, pre_drain_hooks(machine)),
        hook_condition(TERMINABLE, pre_terminate_hooks(machine)),
    ];
    conditions.extend(authoritative_api_of(machine).map(paused_condition));
    conditions
}

pub(super) fn pre_drain_hooks(machine: &Machine) -> &[LifecycleHook] {
    let hooks = machine.spec.as_ref().and_then(|spec| spec.lifecycle_hooks.as_ref());
    hooks.and_then(|hooks| hooks.pre_drain.as_deref()).unwrap_or_default()
}

pub(super) fn pre_terminate_hooks(machine: &Machine) -> &[LifecycleHook] {
    let hooks = machine.spec.as_ref().and_then(|spec| spec.lifecycle_hooks.as_ref());
    hooks.and_then(|hooks| hooks.pre_terminate.as_deref()).unwrap_or_default()
}

fn hook_condition(type_: &str, hooks: &[LifecycleHook]) -> Condition {
    if hooks.is_empty() {
        return true_condition(type_);
    }
    let mut names = Vec::new();
    for hook in hooks {
        let name = quote(non_empty(&hook.name).unwrap_or_default());
        names.push(format!("{name} of {}", quote(non_empty(&hook.owner).unwrap_or_default())));
    }
    false_condition(type_, "HookPresent", &format!("it has the hooks {}", names.join(", ")))
}
