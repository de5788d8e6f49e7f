//! Warns where a machine's spec differs from its running instance, which no edit reaches.

use std::collections::BTreeSet;

use machine_api_support::text::{non_empty, quote};
use serde::de::DeserializeOwned;

use super::machines::Scope;
use crate::call::Call;
use crate::operations as op;
use crate::resource::{Instance, Interface, Resource, Volume};

/// What stands for a setting that the spec or the instance does without.
const NONE: &str = "none";

/// The warnings on one instance.
struct Drift<'a> {
    id: &'a str,
    warnings: Vec<String>,
}

impl Drift<'_> {
    /// An empty value is one that the spec leaves open, or that the cloud does not tell.
    fn compare(&mut self, field: &str, wanted: &str, found: &str) {
        if !wanted.is_empty() && !found.is_empty() && wanted != found {
            self.warnings.push(format!(
                "`{field}` is {} in the spec, but {} has {} and keeps it; replace the machine",
                quote(wanted),
                self.id,
                quote(found)
            ));
        }
    }
}

impl Scope<'_> {
    pub(super) async fn drift(&self, instance: &Resource<Instance>) -> Vec<String> {
        let (blueprint, details) = (&self.blueprint, &instance.details);
        let mut drift = Drift { id: &instance.id, warnings: Vec::new() };
        let profile = non_empty(&blueprint.spec.profile).unwrap_or_default();
        drift.compare("profile", profile, &details.profile.name);
        drift.compare("zone", blueprint.zone(), &instance.zone.name);
        drift.compare("vpc", blueprint.vpc(), &instance.vpc.name);
        // A reply that has the group's ID in place of its name tells nothing.
        if instance.resource_group.name != instance.resource_group.id {
            drift.compare("resourceGroup", blueprint.group(), &instance.resource_group.name);
        }
        if let Some(image) = &details.image {
            drift.compare("image", blueprint.image(), &image.name);
        }
        drift.compare(
            "dedicatedHost",
            non_empty(&blueprint.spec.dedicated_host).unwrap_or(NONE),
            details.dedicated_host.as_ref().map_or(NONE, |host| &host.name),
        );
        self.compare_interface(&details.primary_network_interface, &mut drift).await;
        if let Some(volume) = &details.boot_volume_attachment.volume {
            self.compare_volume(&volume.id, &mut drift).await;
        }
        drift.warnings
    }

    async fn compare_interface(&self, interface: &Interface, drift: &mut Drift<'_>) {
        let subnet = self.blueprint.subnet();
        drift.compare("primaryNetworkInterface.subnet", subnet, &interface.subnet.name);

        let wanted: BTreeSet<_> = self.blueprint.security_groups().iter().collect();
        if wanted.is_empty() {
            return;
        }
        let call = op::GET_INTERFACE.with("instance_id", drift.id).with("id", &*interface.id);
        let field = "primaryNetworkInterface.securityGroups";
        let Some(whole) = self.try_read::<Interface>(&call, field, drift).await else { return };
        let found: BTreeSet<_> = whole.security_groups.iter().map(|group| &group.name).collect();
        for name in wanted.symmetric_difference(&found) {
            let (in_spec, is) =
                if wanted.contains(name) { ("has", "is not") } else { ("lacks", "is") };
            drift.warnings.push(format!(
                "`{field}` {in_spec} {} in the spec, but {} {is} in that group; \
                 replace the machine",
                quote(name),
                drift.id
            ));
        }
    }

    async fn compare_volume(&self, id: &str, drift: &mut Drift<'_>) {
        let Some(spec) = &self.blueprint.spec.boot_volume else { return };
        let call = op::GET_VOLUME.with("id", id);
        let Some(found) = self.try_read::<Volume>(&call, "bootVolume", drift).await else { return };
        let profile = non_empty(&spec.profile).unwrap_or_default();
        drift.compare("bootVolume.profile", profile, &found.profile.name);

        // The request leaves out the figures that the profile does not take.
        let request = self.blueprint.boot_volume(spec);
        let text = |figure: Option<i64>| figure.map(|n| n.to_string()).unwrap_or_default();
        for (field, key, figure) in [
            ("bootVolume.sizeGiB", "capacity", found.capacity),
            ("bootVolume.iops", "iops", found.iops),
            ("bootVolume.bandwidth", "bandwidth", found.bandwidth),
        ] {
            drift.compare(field, &text(request[key].as_i64()), &text(figure));
        }
        // A volume without a key in the spec may have its image's.
        drift.compare(
            "bootVolume.encryptionKey",
            non_empty(&spec.encryption_key).map_or("", key_id),
            found.encryption_key.as_ref().map_or(NONE, |key| key_id(&key.crn)),
        );
    }

    /// Upstream's controller makes no such call, so no failure may stop the machine. Its key may
    /// lack the right for good, which is not worth a warning.
    async fn try_read<T: DeserializeOwned>(
        &self,
        call: &Call,
        field: &str,
        drift: &mut Drift<'_>,
    ) -> Option<T> {
        let error = match self.session.read(call).await {
            Ok(found) => return Some(found),
            Err(failure) => failure.error,
        };
        if error.is_retryable() {
            // Without the request's ID, which would make each call's warning a new one.
            let (id, why) = (drift.id, error.message());
            drift.warnings.push(format!("`{field}` was not compared with {id}: {why}"));
        }
        None
    }
}

/// The end of a key's CRN. A whole CRN is too long to quote, and two begin alike.
fn key_id(crn: &str) -> &str {
    crn.rsplit(':').next().unwrap_or(crn)
}
