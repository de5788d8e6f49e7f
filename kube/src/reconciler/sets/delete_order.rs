//! Decides which Machines a shrinking set deletes first.

use std::cmp::Reverse;

use kube::ResourceExt;
use machine_api_provider::Error;
use machine_api_types::FieldPath;
use machine_api_types::machine::v1beta1::{DeletePolicy, Machine};

use crate::reconciler::managed_kind::ManagedKind;

/// The annotations that mark a Machine to go first, unless their value is empty. The autoscaler
/// sets one on the Machine that it has emptied. The second is the older name.
const DELETE_ANNOTATIONS: [&str; 2] =
    ["machine.openshift.io/delete-machine", "machine.openshift.io/cluster-api-delete-machine"];

/// Sorts `machines` so that the first to delete comes first.
pub(super) fn sort_for_deletion(
    machines: &mut [Machine],
    policy: Option<&DeletePolicy>,
) -> Result<(), Error> {
    // Each sort keeps the order of equals, so the last one matters most.
    match policy {
        None | Some(DeletePolicy::Random) => machines.sort_by_key(ManagedKind::has_node),
        Some(DeletePolicy::Oldest) => machines.sort_by_key(ResourceExt::creation_timestamp),
        Some(DeletePolicy::Newest) => {
            machines.sort_by_key(|machine| Reverse(machine.creation_timestamp()));
        }
        Some(other) if other.as_str().is_empty() => return sort_for_deletion(machines, None),
        Some(_) => {
            let field = FieldPath::from_iter(["spec", "deletePolicy"]);
            return Err(Error::misconfigured(field, "must be Random, Newest or Oldest"));
        }
    }
    machines.sort_by_key(|machine| !has_error(machine));
    machines.sort_by_key(|machine| !is_marked(machine));
    Ok(())
}

fn is_marked(machine: &Machine) -> bool {
    let annotations = machine.annotations();
    DELETE_ANNOTATIONS
        .iter()
        .any(|key| annotations.get(*key).is_some_and(|value| !value.is_empty()))
}

fn has_error(machine: &Machine) -> bool {
    let Some(status) = &machine.status else { return false };
    status.error_reason.is_some() || status.error_message.is_some()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn machine(name: &str, day: u8, mark: Option<(&str, &str)>, status: Value) -> Machine {
        let created = format!("2026-01-0{day}T00:00:00Z");
        let json =
            json!({"metadata": {"name": name, "creationTimestamp": created}, "status": status});
        let mut machine: Machine = serde_json::from_value(json).unwrap();
        machine.annotations_mut().extend(mark.map(|(key, value)| (key.into(), value.into())));
        machine
    }

    fn order(policy: &str) -> Result<String, Error> {
        let linked = json!({"nodeRef": {"name": "n"}});
        let mut machines = [
            machine("old", 1, Some((DELETE_ANNOTATIONS[0], "")), linked.clone()),
            machine("unlinked", 2, None, json!({})),
            machine("new", 9, None, linked.clone()),
            machine("failed", 3, None, json!({"errorMessage": "lost"})),
            machine("marked", 4, Some((DELETE_ANNOTATIONS[1], "yes")), linked),
        ];
        sort_for_deletion(&mut machines, Some(&policy.into()))?;
        Ok(machines.map(|machine| machine.name_any()).join(" "))
    }

    #[test]
    fn marked_and_failed_machines_go_first_under_every_policy() {
        assert_eq!(order("Random").unwrap(), "marked failed unlinked old new");
        assert_eq!(order("").unwrap(), "marked failed unlinked old new");
        assert_eq!(order("Oldest").unwrap(), "marked failed old unlinked new");
        assert_eq!(order("Newest").unwrap(), "marked failed new unlinked old");
        assert!(order("Cheapest").is_err());
    }
}
