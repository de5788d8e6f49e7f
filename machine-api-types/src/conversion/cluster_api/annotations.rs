//! Converts annotations, and the lifecycle hooks that Cluster API writes as annotations.

use machine_api_support::names::is_label_key;
use machine_api_support::text::quote;

use super::labels::{Entries, is_cluster_api_key};
use crate::conversion::trace::Location;
use crate::conversion::{ANNOTATION, WarningKind};
use crate::machine::v1beta1::labels::INSTANCE_STATE_ANNOTATION;
use crate::machine::v1beta1::{LifecycleHook, LifecycleHooks};
use crate::wire::Rest;

/// The annotation that keeps Cluster API's controllers away from an object.
pub(super) const PAUSED: &str = "cluster.x-k8s.io/paused";

const PRE_DRAIN_PREFIX: &str = "pre-drain.delete.hook.machine.cluster.x-k8s.io/";
const PRE_TERMINATE_PREFIX: &str = "pre-terminate.delete.hook.machine.cluster.x-k8s.io/";

/// The annotations that both APIs have, as OpenShift and as Cluster API spell them.
const RENAMED: [(&str, &str); 2] = [
    ("machine.openshift.io/delete-machine", "cluster.x-k8s.io/delete-machine"),
    (
        "machine.openshift.io/exclude-node-draining",
        "machine.cluster.x-k8s.io/exclude-node-draining",
    ),
];

/// Returns whether the annotation describes one stored object, and would be wrong on another.
pub(super) fn is_record(key: &str) -> bool {
    [ANNOTATION, INSTANCE_STATE_ANNOTATION, "kubectl.kubernetes.io/last-applied-configuration"]
        .contains(&key)
}

pub(super) fn to_cluster_api(annotations: Option<Entries>) -> Entries {
    let mut converted = Entries::new();
    for (key, value) in annotations.unwrap_or_default() {
        if let Some((_, new_key)) = RENAMED.iter().find(|(old_key, _)| *old_key == key) {
            converted.insert((*new_key).to_owned(), value);
        } else if !is_record(&key) {
            converted.insert(key, value);
        }
    }
    converted
}

/// Converts annotations, among which are no hooks. `at` points to their `metadata`.
pub(super) fn to_machine_api(annotations: Entries, at: &Location<'_>) -> Entries {
    let annotations_at = at.field("annotations");
    let mut converted = Entries::new();
    for (key, value) in annotations {
        if let Some((old_key, _)) = RENAMED.iter().find(|(_, new_key)| *new_key == key) {
            converted.insert((*old_key).to_owned(), value);
        } else if key == PAUSED {
            annotations_at.key(&key).warn_dropped("the result is not paused");
        } else if is_cluster_api_key(&key) {
            annotations_at.key(&key).warn_dropped("only Cluster API reads it");
        } else if !is_record(&key) {
            converted.insert(key, value);
        }
    }
    converted
}

/// Adds an annotation for each hook. `at` points to the hooks.
pub(super) fn add_hooks(annotations: &mut Entries, hooks: LifecycleHooks, at: &Location<'_>) {
    let LifecycleHooks { pre_drain, pre_terminate, rest: _ } = hooks;
    at.convert_list("preDrain", pre_drain, |hook, at| {
        add_hook(annotations, PRE_DRAIN_PREFIX, hook, at);
    });
    at.convert_list("preTerminate", pre_terminate, |hook, at| {
        add_hook(annotations, PRE_TERMINATE_PREFIX, hook, at);
    });
}

fn add_hook(annotations: &mut Entries, prefix: &str, hook: LifecycleHook, at: &Location<'_>) {
    let LifecycleHook { name, owner, rest: _ } = hook;
    let name = name.unwrap_or_default();
    // A hook's name may have a domain, but a key has room for only one slash.
    let key = format!("{prefix}{}", name.replace('/', "-"));
    if !is_label_key(&key) || annotations.contains_key(&key) {
        at.warn_dropped("its name gives no annotation of its own; use one of up to 63 characters");
        return;
    }
    if name.contains('/') {
        at.field("name").warn(WarningKind::Changed, |target| {
            let new_name = quote(&key[prefix.len()..]);
            format!("is {new_name} in {target}; have the hook's owner remove it by that name")
        });
    }
    annotations.insert(key, owner.unwrap_or_default());
}

/// Removes the annotations that are hooks, and returns those hooks.
pub(super) fn take_hooks(annotations: &mut Entries) -> Option<LifecycleHooks> {
    let pre_drain = take_hooks_with(PRE_DRAIN_PREFIX, annotations);
    let pre_terminate = take_hooks_with(PRE_TERMINATE_PREFIX, annotations);
    if pre_drain.is_none() && pre_terminate.is_none() {
        return None;
    }
    Some(LifecycleHooks { pre_drain, pre_terminate, rest: Rest::default() })
}

fn take_hooks_with(prefix: &str, annotations: &mut Entries) -> Option<Vec<LifecycleHook>> {
    let mut hooks = Vec::new();
    annotations.retain(|key, owner| {
        let Some(name) = key.strip_prefix(prefix) else { return true };
        hooks.push(LifecycleHook::default().with_name(name).with_owner(owner.as_str()));
        false
    });
    if hooks.is_empty() { None } else { Some(hooks) }
}
