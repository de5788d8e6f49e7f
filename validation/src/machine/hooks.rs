//! Lifecycle hooks.

use std::collections::HashSet;

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::{LifecycleHook, LifecycleHooks, Machine};

use crate::finding::error;
use crate::lists::check_unique;
use crate::{Reason, Report};

type Hooks = Option<Vec<LifecycleHook>>;

fn by_stage(hooks: Option<&LifecycleHooks>) -> [(&'static str, &Hooks); 2] {
    [
        ("preDrain", hooks.map_or(&None, |hooks| &hooks.pre_drain)),
        ("preTerminate", hooks.map_or(&None, |hooks| &hooks.pre_terminate)),
    ]
}

pub(super) fn check(hooks: &LifecycleHooks, at: &Cursor<'_>, report: &mut Report) {
    for (stage, hooks) in by_stage(Some(hooks)) {
        let at = &at.field(stage);
        check_unique(hooks, "name", |hook| non_empty(&hook.name), at, report);
    }
}

pub(super) fn check_frozen_during_deletion(old: &Machine, new: &Machine, report: &mut Report) {
    if !new.is_deleting() {
        return;
    }
    let [before, after] = [old, new]
        .map(|machine| by_stage(machine.spec.as_ref().and_then(|s| s.lifecycle_hooks.as_ref())));
    for ((stage, before), (_, after)) in before.into_iter().zip(after) {
        let known: HashSet<_> = before.iter().flatten().map(|h| (&h.name, &h.owner)).collect();
        let changed: Vec<_> = (after.iter().flatten())
            .filter(|hook| !known.contains(&(&hook.name, &hook.owner)))
            .map(|hook| quote(hook.name.as_deref().unwrap_or_default()))
            .collect();
        if !changed.is_empty() {
            report.push(error(Reason::Forbidden, "hook-during-deletion").at(
                &Cursor::ROOT.field("spec").field("lifecycleHooks").field(stage),
                format!("can only lose hooks once deletion has begun; undo {}", changed.join(", ")),
            ));
        }
    }
}
