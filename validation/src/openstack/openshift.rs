//! Checks OpenShift's `OpenstackProviderSpec`, which no webhook checks upstream.

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1alpha1::openstack::{
    IgnoredSetting, OpenstackProviderSpec as Spec, PortProfile,
};

use super::api_family::ApiFamily;
use super::legacy_fields::{check_cloud_name, check_not_overridden, check_root_volume_size};
use super::ports::check_ip_address;
use super::{hub_spec, replicas};
use crate::codes::{NO_EFFECT, UNSET, warning};
use crate::lists::indexed;
use crate::machine_context::MachineContext;
use crate::platform_rules::{ExpectedType, PlatformRules};
use crate::{Context, Reason, Report};

const EXPECTED_TYPE: ExpectedType = ExpectedType {
    kind: Spec::KIND,
    api_version: Spec::API_VERSION,
    other_api_versions: &[Spec::OLD_API_VERSION],
};

impl PlatformRules for Spec {
    fn fill_spec_defaults(&mut self, _: &Context) {}

    fn check_spec(&self, machine: MachineContext<'_>, at: &Cursor<'_>, report: &mut Report) {
        EXPECTED_TYPE.check(self.kind.as_deref(), self.api_version.as_deref(), machine, at, report);
        check_clouds_secret(self, at, report);
        check_root_volume(self, at, report);
        check_ip_address(&self.floating_ip, &at.field("floatingIP"), report);
        check_networks(self, &at.field("networks"), report);
        for (index, port) in indexed(&self.ports) {
            check_profile(&port.profile, &at.field("ports").index(index).field("profile"), report);
        }
        if machine.has_several_replicas {
            replicas::warn_of_shared_address(&self.floating_ip, &at.field("floatingIP"), report);
        }
        hub_spec::check(self, ApiFamily::OpenShift, machine.has_several_replicas, at, report);
    }
}

fn check_clouds_secret(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    if spec.clouds_secret.as_ref().is_some_and(|secret| non_empty(&secret.name).is_some()) {
        check_cloud_name(&spec.cloud_name, at, report);
    } else {
        let message = "names no Secret, so a controller cannot log in; set its name";
        report.push(UNSET.at(&at.field("cloudsSecret"), message));
    }
}

fn check_root_volume(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    let Some(volume) = &spec.root_volume else { return };
    let zone = &volume.availability_zone;
    check_root_volume_size(volume.disk_size, &volume.volume_type, zone, at, report);

    let source = &volume.source_uuid;
    let has_size = volume.disk_size.is_some_and(|size| size > 0);
    if has_size && non_empty(source).is_none() && non_empty(&spec.image).is_some() {
        let message = "is unset, and OpenShift's own controller fills the volume only from this; \
                       move `image` here";
        report.push(UNSET.at(&at.field("rootVolume").field("sourceUUID"), message));
    }
    check_not_overridden(&spec.image, source, "rootVolume.sourceUUID", &at.field("image"), report);
}

fn check_networks(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    for (index, network) in indexed(&spec.networks) {
        let at = &at.index(index);
        check_profile(&network.profile, &at.field("profile"), report);
        let at_subnets = at.field("subnets");
        for (index, subnet) in indexed(&network.subnets) {
            if subnet.port_security.is_some() {
                let message = "is ignored by OpenShift; set it on the network";
                report.push(NO_EFFECT.at(&at_subnets.index(index).field("portSecurity"), message));
            }
        }
    }
}

/// Warns of the settings in a port's binding profile that OpenShift's controller ignores.
fn check_profile(profile: &Option<PortProfile>, at: &Cursor<'_>, report: &mut Report) {
    let Some(profile) = profile else { return };
    for IgnoredSetting { key, capability, .. } in profile.ignored() {
        let message = match capability {
            Some(name) => {
                format!("lists {}, but only `switchdev` has an effect; remove it", quote(name))
            }
            None => ignored_key_message(key).to_owned(),
        };
        report.push(NO_EFFECT.at(&at.field(key), message));
    }
    let trusted = profile.as_map().get(PortProfile::TRUSTED).and_then(|value| value.as_str());
    if profile.trusted_vf() && trusted.is_some_and(|text| text != "true") {
        let message = "is true here, but OpenShift's own controller takes only `true`; write that";
        let rule = warning(Reason::Invalid, "profile-spelling");
        report.push(rule.at(&at.field(PortProfile::TRUSTED), message));
    }
}

fn ignored_key_message(key: &str) -> &'static str {
    match key {
        PortProfile::TRUSTED => "is neither true nor false, so the function is not trusted",
        "trustedVF" => "is Cluster API's name, and has no effect here; write `trusted`",
        "ovsHWOffload" => {
            "is Cluster API's name, and has no effect here; write `capabilities: '[\"switchdev\"]'`"
        }
        _ => "has no effect, since only `capabilities` and `trusted` are read; remove it",
    }
}
