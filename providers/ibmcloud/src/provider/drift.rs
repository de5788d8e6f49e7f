//! Warns where a Machine's spec differs from its running instance.
//!
//! An edit to the spec never changes the instance, so the user must replace the Machine.

use std::collections::BTreeSet;

use machine_api_support::text::{non_empty, quote};
use serde::de::DeserializeOwned;

use super::scope::MachineScope;
use crate::call::Call;
use crate::operations as op;
use crate::resource::{Instance, Interface, Resource, Volume};

/// The word for a setting that the spec or the instance does without.
const NONE: &str = "none";

/// Collects the warnings about one instance.
struct Drift<'a> {
    instance_id: &'a str,
    warnings: Vec<String>,
}

impl Drift<'_> {
    /// Warns if the two values of `field` differ.
    ///
    /// An empty value is not compared: the spec leaves it open, or the cloud does not report it.
    fn compare(&mut self, field: &str, desired: &str, actual: &str) {
        if !desired.is_empty() && !actual.is_empty() && desired != actual {
            self.warnings.push(format!(
                "`{field}` is {} in the spec, but {} has {} and keeps it; replace the machine",
                quote(desired),
                self.instance_id,
                quote(actual)
            ));
        }
    }

    fn compare_numbers(&mut self, field: &str, desired: Option<i64>, actual: Option<i64>) {
        if let (Some(desired), Some(actual)) = (desired, actual) {
            self.compare(field, &desired.to_string(), &actual.to_string());
        }
    }
}

impl MachineScope<'_> {
    /// Returns a warning for each field of the spec in which the instance differs.
    pub(super) async fn drift_warnings(&self, instance: &Resource<Instance>) -> Vec<String> {
        let config = &self.config;
        let details = &instance.details;
        let mut drift = Drift { instance_id: &instance.id, warnings: Vec::new() };

        if let Some(profile) = non_empty(&config.spec.profile) {
            drift.compare("profile", profile, &details.profile.name);
        }
        drift.compare("zone", config.zone(), &instance.zone.name);
        drift.compare("vpc", config.vpc(), &instance.vpc.name);
        // A reply may have the group's ID in place of its name, which tells nothing.
        if instance.resource_group.name != instance.resource_group.id {
            drift.compare("resourceGroup", config.resource_group(), &instance.resource_group.name);
        }
        if let Some(image) = &details.image {
            drift.compare("image", config.image(), &image.name);
        }
        let desired_host = non_empty(&config.spec.dedicated_host).unwrap_or(NONE);
        let actual_host = details.dedicated_host.as_ref().map_or(NONE, |host| &host.name);
        drift.compare("dedicatedHost", desired_host, actual_host);

        let interface = &details.primary_network_interface;
        drift.compare("primaryNetworkInterface.subnet", config.subnet(), &interface.subnet.name);
        self.compare_security_groups(&interface.id, &mut drift).await;
        if let Some(volume) = &details.boot_volume_attachment.volume {
            self.compare_boot_volume(&volume.id, &mut drift).await;
        }
        drift.warnings
    }

    async fn compare_security_groups(&self, interface_id: &str, drift: &mut Drift<'_>) {
        const FIELD: &str = "primaryNetworkInterface.securityGroups";
        let desired: BTreeSet<_> = self.config.security_groups().iter().collect();
        if desired.is_empty() {
            return;
        }
        let instance_id = drift.instance_id;
        let call = op::GET_INTERFACE.with("instance_id", instance_id).with("id", interface_id);
        let Some(interface) = self.fetch_or_warn::<Interface>(&call, FIELD, drift).await else {
            return;
        };
        let actual = interface.security_groups.iter().map(|group| &group.name).collect();
        for name in desired.symmetric_difference(&actual) {
            let group = quote(name);
            let difference = if desired.contains(name) {
                format!("has {group} in the spec, but {instance_id} is not in that group")
            } else {
                format!("lacks {group} in the spec, but {instance_id} is in that group")
            };
            drift.warnings.push(format!("`{FIELD}` {difference}; replace the machine"));
        }
    }

    async fn compare_boot_volume(&self, volume_id: &str, drift: &mut Drift<'_>) {
        let Some(spec) = &self.config.spec.boot_volume else { return };
        let call = op::GET_VOLUME.with("id", volume_id);
        let Some(volume) = self.fetch_or_warn::<Volume>(&call, "bootVolume", drift).await else {
            return;
        };
        if let Some(profile) = non_empty(&spec.profile) {
            drift.compare("bootVolume.profile", profile, &volume.profile.name);
        }

        // The request is compared, since it leaves out the settings that the profile does not take.
        let request = self.config.boot_volume_request(spec);
        let requested = |key: &str| request[key].as_i64();
        drift.compare_numbers("bootVolume.sizeGiB", requested("capacity"), volume.capacity);
        drift.compare_numbers("bootVolume.iops", requested("iops"), volume.iops);
        drift.compare_numbers("bootVolume.bandwidth", requested("bandwidth"), volume.bandwidth);

        // A volume without a key in the spec may have its image's key.
        if let Some(desired) = non_empty(&spec.encryption_key) {
            let actual = volume.encryption_key.as_ref().map_or(NONE, |key| key_id(&key.crn));
            drift.compare("bootVolume.encryptionKey", key_id(desired), actual);
        }
    }

    /// Fetches a resource for the comparison of `field`, or returns `None` if that fails.
    ///
    /// Upstream's controller makes no such call, so no failure may stop the Machine. A passing
    /// failure gets a warning. A lasting one gets none, since upstream's key may lack the right.
    async fn fetch_or_warn<T: DeserializeOwned>(
        &self,
        call: &Call,
        field: &str,
        drift: &mut Drift<'_>,
    ) -> Option<T> {
        let error = match self.session.fetch(call).await {
            Ok(resource) => return Some(resource),
            Err(failure) => failure.into_error(),
        };
        if error.is_retryable() {
            // The request's ID is left out, since it would make each call's warning a new one.
            let reason = error.message();
            let instance_id = drift.instance_id;
            drift.warnings.push(format!("`{field}` was not compared with {instance_id}: {reason}"));
        }
        None
    }
}

/// Returns the last part of a key's CRN. A whole CRN is too long to quote, and all begin alike.
fn key_id(crn: &str) -> &str {
    crn.rsplit(':').next().unwrap_or(crn)
}
