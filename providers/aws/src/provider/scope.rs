//! Defines [`MachineScope`], which holds all that one provider call knows about one machine.

use std::borrow::Cow;

use aws_sdk_ec2::types::{self as sdk, Instance};
use aws_types::SdkConfig;
use machine_api_support::text::non_empty;
use machine_api_types::machine::v1beta1::Machine;
use machine_api_validation::ClusterFacts;

use super::clients::Clients;
use super::instance::has_tag;
use super::recorded::Recorded;
use super::spent_tokens::SpentTokens;
use crate::owner::{ClientTokens, Owner};
use crate::spec::Config;

/// Holds a machine, and the clients for its region, during one provider call.
pub(super) struct MachineScope<'a> {
    pub(super) clients: Clients,
    pub(super) machine: &'a Machine,
    /// The machine's provider spec. In `observe` and `delete`, it has not been validated.
    pub(super) config: Cow<'a, Config>,
    pub(super) owner: Owner<'a>,
    pub(super) facts: &'a ClusterFacts,
    pub(super) recorded: Recorded,
    /// The provider's SDK configuration, whose clock times the spent tokens.
    pub(super) sdk_config: &'a SdkConfig,
    pub(super) spent_tokens: &'a SpentTokens,
}

impl MachineScope<'_> {
    /// Returns whether `tags` include the cluster's tag and this machine's `Name` tag.
    pub(super) fn has_ownership_tags(&self, tags: &[sdk::Tag]) -> bool {
        self.owner.ownership_tags().iter().all(|wanted| has_tag(tags, wanted))
    }

    /// Returns this machine's client tokens for one kind of resource.
    pub(super) fn tokens(&self, purpose: &str) -> ClientTokens {
        self.owner.tokens(&self.machine.metadata, purpose)
    }

    /// Returns whether the machine has a UID. If so, no other object has ever used its tokens.
    pub(super) fn has_uid(&self) -> bool {
        non_empty(&self.machine.metadata.uid).is_some()
    }

    /// Returns whether the instance was launched with one of this machine's client tokens.
    pub(super) fn has_own_token(&self, instance: &Instance) -> bool {
        self.tokens(ClientTokens::INSTANCE).generation_of(instance.client_token()).is_some()
    }
}
