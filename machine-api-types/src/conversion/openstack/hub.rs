//! Converts the spec of any version to the hub version, `v1beta2`.
//!
//! Validation and the provider work on the result, so each rule and each request is written once.

use std::borrow::Cow;

use super::{alpha6_to_alpha7, alpha7_to_beta1, beta1_to_beta2, from_openshift};
use crate::conversion::expansion::HasNetworks;
use crate::conversion::trace::{Location, Origins, Trace};
use crate::infrastructure::v1beta2::openstack::OpenStackMachineSpec as HubSpec;
use crate::infrastructure::{v1alpha6, v1alpha7, v1beta1};
use crate::machine::v1alpha1::openstack::OpenstackProviderSpec;

/// Converts an OpenStack machine's spec to the hub version, without reading or writing the restore
/// annotation.
pub trait ToHubSpec: Clone {
    /// Runs each step from this version to the hub, and reports to the trace behind `at`.
    fn run_steps_to_hub(self, at: &Location<'_>) -> HubSpec;

    /// Returns whether converting the spec's `networks` would copy too much.
    ///
    /// The hub's spec then lacks those networks, so that an invalid machine can still be inspected
    /// and deleted.
    fn is_too_large(&self) -> bool {
        false
    }

    /// Returns the spec in the hub version.
    fn to_hub(&self) -> Cow<'_, HubSpec> {
        Cow::Owned(self.clone().run_steps_to_hub(&Trace::disabled().root()))
    }

    /// Returns a map from each path in the spec of [`to_hub`](Self::to_hub) to a path in this one.
    fn origins(&self) -> Origins {
        // The versions need no names, since only warnings use those.
        let trace = Trace::new("", "");
        self.clone().run_steps_to_hub(&trace.root());
        trace.into_origins()
    }
}

impl ToHubSpec for v1alpha6::openstack::OpenStackMachineSpec {
    fn is_too_large(&self) -> bool {
        self.copies_too_much()
    }

    fn run_steps_to_hub(mut self, at: &Location<'_>) -> HubSpec {
        if self.is_too_large() {
            self.networks = None;
        }
        let alpha7 = alpha6_to_alpha7::convert_spec(self, at);
        at.end_step();
        alpha7.run_steps_to_hub(at)
    }
}

impl ToHubSpec for v1alpha7::openstack::OpenStackMachineSpec {
    fn run_steps_to_hub(self, at: &Location<'_>) -> HubSpec {
        let beta1 = alpha7_to_beta1::convert_spec(self, at);
        at.end_step();
        beta1.run_steps_to_hub(at)
    }
}

impl ToHubSpec for v1beta1::openstack::OpenStackMachineSpec {
    fn run_steps_to_hub(self, at: &Location<'_>) -> HubSpec {
        beta1_to_beta2::convert_spec(self, at)
    }
}

impl ToHubSpec for HubSpec {
    fn run_steps_to_hub(self, _: &Location<'_>) -> HubSpec {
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

    fn run_steps_to_hub(mut self, at: &Location<'_>) -> HubSpec {
        if self.is_too_large() {
            self.networks = None;
        }
        from_openshift::convert_spec(self, at, at)
    }
}
