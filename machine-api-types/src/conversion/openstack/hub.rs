//! Any version's spec as the hub's, so that each rule and each provider is written once.

use std::borrow::Cow;

use super::{alpha6_to_alpha7, alpha7_to_beta1, beta1_to_beta2, from_openshift};
use crate::conversion::expansion::HasNetworks;
use crate::conversion::trace::{At, Origins, Trace};
use crate::infrastructure::v1beta2::openstack::OpenStackMachineSpec as HubSpec;
use crate::infrastructure::{v1alpha6, v1alpha7, v1beta1};
use crate::machine::v1alpha1::openstack::OpenstackProviderSpec;

/// A spec that has a meaning in the hub. No annotation has a part in that.
pub trait ToHubSpec: Clone {
    /// Takes every step to the hub.
    fn climb(self, at: &At<'_>) -> HubSpec;

    /// Whether its networks are past the bound on copies. The hub's spec then lacks them, so that an
    /// invalid machine can still be looked at and deleted.
    fn is_too_large(&self) -> bool {
        false
    }

    /// What the spec means.
    fn to_hub(&self) -> Cow<'_, HubSpec> {
        Cow::Owned(self.clone().climb(&Trace::silent().root()))
    }

    /// Leads from a path inside [`to_hub`](Self::to_hub)'s spec to one inside this one.
    fn origins(&self) -> Origins {
        let trace = Trace::new("");
        self.clone().climb(&trace.root());
        trace.into_origins()
    }
}

fn climb_on(next: impl ToHubSpec, at: &At<'_>) -> HubSpec {
    at.end_step();
    next.climb(at)
}

impl ToHubSpec for v1alpha6::openstack::OpenStackMachineSpec {
    fn is_too_large(&self) -> bool {
        self.copies_too_much()
    }

    fn climb(mut self, at: &At<'_>) -> HubSpec {
        if self.is_too_large() {
            self.networks = None;
        }
        climb_on(alpha6_to_alpha7::spec(self, at), at)
    }
}

impl ToHubSpec for v1alpha7::openstack::OpenStackMachineSpec {
    fn climb(self, at: &At<'_>) -> HubSpec {
        climb_on(alpha7_to_beta1::spec(self, at), at)
    }
}

impl ToHubSpec for v1beta1::openstack::OpenStackMachineSpec {
    fn climb(self, at: &At<'_>) -> HubSpec {
        beta1_to_beta2::spec(self, at)
    }
}

impl ToHubSpec for HubSpec {
    fn climb(self, _: &At<'_>) -> HubSpec {
        self
    }

    fn to_hub(&self) -> Cow<'_, HubSpec> {
        Cow::Borrowed(self)
    }
}

impl ToHubSpec for OpenstackProviderSpec {
    fn is_too_large(&self) -> bool {
        self.copies_too_much()
    }

    fn climb(mut self, at: &At<'_>) -> HubSpec {
        if self.is_too_large() {
            self.networks = None;
        }
        from_openshift::spec(self, at, at)
    }
}
