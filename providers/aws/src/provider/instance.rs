//! Reads the fields of an EC2 instance, all of which the SDK makes optional.

use aws_sdk_ec2::types::{self as sdk, Instance};
use machine_api_types::machine::v1beta1::aws::InstanceState;

use crate::owner::ALLOCATED_HOST_KEY;
use crate::requests::Tag;

/// Returns the instance's ID. Instances that have none are dropped when a reply is read.
pub(super) fn id(instance: &Instance) -> &str {
    instance.instance_id().unwrap_or_default()
}

/// Returns the instance's state. If EC2 leaves it out, the instance counts as pending.
pub(super) fn state(instance: &Instance) -> InstanceState {
    match instance.state().and_then(|state| state.name()) {
        Some(name) => name.as_str().into(),
        None => InstanceState::Pending,
    }
}

/// Returns whether the instance is terminated or shutting down. Any other one is called live.
pub(super) fn has_ended(instance: &Instance) -> bool {
    matches!(state(instance), InstanceState::ShuttingDown | InstanceState::Terminated)
}

/// Returns whether `tags` has the wanted key with the wanted value.
pub(super) fn has_tag(tags: &[sdk::Tag], wanted: &Tag) -> bool {
    tags.iter().any(|tag| {
        tag.key() == Some(&wanted.key) && tag.value().unwrap_or_default() == wanted.value
    })
}

/// Returns the ID of the dedicated host that was allocated for the instance, from its tag.
///
/// The spec and the instance's placement prove nothing: the spec may have been edited, and the
/// instance may be on the user's own host.
pub(super) fn host_allocated_for(instance: &Instance) -> Option<&str> {
    let tag = instance.tags().iter().find(|tag| tag.key() == Some(ALLOCATED_HOST_KEY))?;
    tag.value().filter(|id| !id.is_empty())
}
