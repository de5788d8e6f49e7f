//! Checks lifecycle hooks, with which other controllers hold up a machine's drain or termination.

use std::collections::HashSet;

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::{LifecycleHook, LifecycleHooks, Machine};

use crate::codes::error;
use crate::lists::{check_unique, items};
use crate::paths::SPEC;
use crate::{Reason, Report};

/// Checks that the hooks of each stage have different names.
pub(super) fn check(hooks: &LifecycleHooks, at: &Cursor<'_>, report: &mut Report) {
    check_unique(&hooks.pre_drain, "name", name_of, &at.field("preDrain"), report);
    check_unique(&hooks.pre_terminate, "name", name_of, &at.field("preTerminate"), report);
}

/// Refuses an update that adds or changes a hook after the machine's deletion has begun.
pub(super) fn check_update(old: &Machine, new: &Machine, report: &mut Report) {
    if !new.is_deleting() {
        return;
    }
    let no_hooks = LifecycleHooks::default();
    let old = hooks_of(old).unwrap_or(&no_hooks);
    let new = hooks_of(new).unwrap_or(&no_hooks);
    refuse_new_hooks("preDrain", items(&old.pre_drain), items(&new.pre_drain), report);
    refuse_new_hooks("preTerminate", items(&old.pre_terminate), items(&new.pre_terminate), report);
}

fn refuse_new_hooks(
    stage: &str,
    old: &[LifecycleHook],
    new: &[LifecycleHook],
    report: &mut Report,
) {
    let existing: HashSet<_> = old.iter().map(|hook| (&hook.name, &hook.owner)).collect();
    let mut added = Vec::new();
    for hook in new {
        if !existing.contains(&(&hook.name, &hook.owner)) {
            added.push(quote(name_of(hook).unwrap_or_default()));
        }
    }
    if !added.is_empty() {
        let message =
            format!("can only lose hooks once deletion has begun; undo {}", added.join(", "));
        let rule = error(Reason::Forbidden, "hook-during-deletion");
        report.push(rule.at(&SPEC.field("lifecycleHooks").field(stage), message));
    }
}

fn hooks_of(machine: &Machine) -> Option<&LifecycleHooks> {
    machine.spec.as_ref()?.lifecycle_hooks.as_ref()
}

fn name_of(hook: &LifecycleHook) -> Option<&str> {
    non_empty(&hook.name)
}
