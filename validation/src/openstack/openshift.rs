//! The rules of OpenShift's provider spec, which no webhook checks upstream.

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1alpha1::openstack::{
    IgnoredSetting, OpenstackProviderSpec as Spec, PortProfile,
};

use super::ports::check_ip_address;
use super::versions::{cloud_is_named, one_wins, root_volume_has_a_size};
use super::{Api, check_as_hub, replicas};
use crate::finding::{NO_EFFECT, UNSET, warning};
use crate::lists::indexed;
use crate::machine::{PlatformRules, Surroundings, check_type_meta};
use crate::{Context, Reason, Report};

impl PlatformRules for Spec {
    fn fill_spec_defaults(&mut self, _: &Context) {}

    fn check_spec(&self, machine: Surroundings<'_>, at: &Cursor<'_>, report: &mut Report) {
        let found = (&self.api_version, &self.kind);
        let api_versions = [Self::API_VERSION, Self::OLD_API_VERSION];
        check_type_meta(found, (&api_versions, Self::KIND), machine, at, report);
        check(self, at, report);
        if machine.makes_several {
            replicas::is_unset(&self.floating_ip, &at.field("floatingIP"), report);
        }
        check_as_hub(self, Api::OpenShift, machine.makes_several, at, report);
    }
}

fn check(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    if spec.clouds_secret.as_ref().is_some_and(|secret| non_empty(&secret.name).is_some()) {
        cloud_is_named(&spec.cloud_name, at, report);
    } else {
        let message = "names no Secret, so a controller cannot log in; set its name";
        report.push(UNSET.at(&at.field("cloudsSecret"), message));
    }
    if let Some(volume) = &spec.root_volume {
        root_volume_has_a_size(
            volume.disk_size,
            [&volume.volume_type, &volume.availability_zone],
            at,
            report,
        );
        if volume.disk_size > Some(0)
            && non_empty(&volume.source_uuid).is_none()
            && non_empty(&spec.image).is_some()
        {
            let message = "is unset, and OpenShift's own controller fills the volume only from this; move `image` here";
            report.push(UNSET.at(&at.field("rootVolume").field("sourceUUID"), message));
        }
        one_wins(
            ("rootVolume.sourceUUID", &volume.source_uuid),
            ("image", &spec.image),
            at,
            report,
        );
    }
    check_ip_address(non_empty(&spec.floating_ip), &at.field("floatingIP"), report);
    let (networks, ports) = (at.field("networks"), at.field("ports"));
    for (index, network) in indexed(&spec.networks) {
        let at = &networks.index(index);
        check_profile(&network.profile, &at.field("profile"), report);
        for (index, _) in
            indexed(&network.subnets).filter(|(_, subnet)| subnet.port_security.is_some())
        {
            let message = "is ignored by OpenShift; set it on the network";
            report.push(
                NO_EFFECT.at(&at.field("subnets").index(index).field("portSecurity"), message),
            );
        }
    }
    for (index, port) in indexed(&spec.ports) {
        check_profile(&port.profile, &ports.index(index).field("profile"), report);
    }
}

fn check_profile(profile: &Option<PortProfile>, at: &Cursor<'_>, report: &mut Report) {
    let Some(profile) = profile else { return };
    for IgnoredSetting { key, capability, .. } in profile.ignored() {
        let message = match (key, capability) {
            (_, Some(other)) => format!("lists {}, but only `switchdev` has an effect; remove it", quote(other)),
            (PortProfile::TRUSTED, _) => "is neither true nor false, so the function is not trusted".to_owned(),
            ("trustedVF", _) => "is Cluster API's name, and has no effect here; write `trusted`".to_owned(),
            ("ovsHWOffload", _) => "is Cluster API's name, and has no effect here; write `capabilities: '[\"switchdev\"]'`".to_owned(),
            _ => "has no effect, since only `capabilities` and `trusted` are read; remove it".to_owned(),
        };
        report.push(NO_EFFECT.at(&at.field(key), message));
    }
    let trusted = profile.as_map().get(PortProfile::TRUSTED).and_then(|value| value.as_str());
    if profile.trusted_vf() && trusted.is_some_and(|text| text != "true") {
        let message = "is true here, but OpenShift's own controller takes only `true`; write that";
        report.push(
            warning(Reason::Invalid, "profile-spelling")
                .at(&at.field(PortProfile::TRUSTED), message),
        );
    }
}
