//! The rules of `IBMCloudMachineProviderSpec`, some of which an install-config shares.

use machine_api_support::names::is_dns_label;
use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::ibmcloud::{
    BootVolume, IbmCloudMachineProviderSpec as Spec, VolumeProfile,
};
use machine_api_types::meta::v1::ObjectMeta;

use crate::finding::{MALFORMED_ID, NO_EFFECT, OUT_OF_RANGE, Rule, UNSET, error, warning};
use crate::lists::indexed;
use crate::machine::{PlatformRules, Surroundings, check_type_meta};
use crate::syntax::is_uuid;
use crate::{Context, Reason, Report};
use machine_api_types::internal::check::{between, is_placeholder};

const NAME: Rule = error(Reason::Invalid, "resource-name");
const NAME_FORM: &str = "up to 63 lower-case letters, digits and `-`";

impl PlatformRules for Spec {
    /// Upstream has no webhook for IBM Cloud.
    fn fill_spec_defaults(&mut self, _: &Context) {}

    fn check_spec(&self, machine: Surroundings<'_>, at: &Cursor<'_>, report: &mut Report) {
        let found = (&self.api_version, &self.kind);
        check_type_meta(found, (&[Self::API_VERSION], Self::KIND), machine, at, report);
        check(self, machine.context, at, report);
    }
}

fn check(spec: &Spec, context: &Context, at: &Cursor<'_>, report: &mut Report) {
    for (field, name) in
        [("vpc", &spec.vpc), ("image", &spec.image), ("dedicatedHost", &spec.dedicated_host)]
    {
        check_name(non_empty(name), &at.field(field), report);
    }
    check_region(&spec.region, context, &at.field("region"), report);
    check_zone(non_empty(&spec.zone), &spec.region, &at.field("zone"), report);
    if let Some(interface) = &spec.primary_network_interface {
        let at = &at.field("primaryNetworkInterface");
        check_name(non_empty(&interface.subnet), &at.field("subnet"), report);
        check_names(&interface.security_groups, &at.field("securityGroups"), report);
        if interface.security_groups.as_ref().is_none_or(Vec::is_empty) {
            report.push(UNSET.at(
                &at.field("securityGroups"),
                "is not set, so the instance is in none of the cluster's groups; name them",
            ));
        }
    }
    if let Some(volume) = &spec.boot_volume {
        check_encryption_key(volume, &at.field("bootVolume"), report);
        check_volume_figures(volume, &at.field("bootVolume"), report);
    }
    for (field, secret, lack) in [
        ("userDataSecret", &spec.user_data_secret, "the instance joins no cluster"),
        ("credentialsSecret", &spec.credentials_secret, "the controller cannot log in"),
    ] {
        if secret.as_ref().and_then(|secret| non_empty(&secret.name)).is_none() {
            report
                .push(UNSET.at(&at.field(field), format!("names no Secret, so {lack}; name one")));
        }
    }
}

/// The instance gets the machine's name. A set's machines begin with the set's, cut to fit.
pub(crate) fn check_instance_name(metadata: &ObjectMeta, is_prefix: bool, report: &mut Report) {
    let Some(name) = non_empty(&metadata.name).filter(|name| !is_placeholder(name)) else { return };
    if !name.chars().all(is_in_name) || !(is_prefix || is_dns_label(name)) {
        report.push(NAME.at(
            &Cursor::ROOT.field("metadata").field("name"),
            format!("cannot name an instance on IBM Cloud; use {NAME_FORM}"),
        ));
    }
}

pub(crate) fn check_names(names: &Option<Vec<String>>, at: &Cursor<'_>, report: &mut Report) {
    indexed(names).for_each(|(index, name)| check_name(Some(name), &at.index(index), report));
}

pub(crate) fn check_name(name: Option<&str>, at: &Cursor<'_>, report: &mut Report) {
    let Some(name) = name.filter(|name| !is_placeholder(name)) else { return };
    if name.is_empty() || name.len() > 63 || !name.chars().all(is_in_name) {
        report.push(
            NAME.at(
                at,
                format!("{} cannot be a name in a VPC, which has {NAME_FORM}", quote(name)),
            ),
        );
    } else if name.split_once('-').is_some_and(|(prefix, rest)| prefix.len() == 4 && is_uuid(rest))
    {
        report.push(
            warning(Reason::Invalid, "resource-name")
                .at(at, "looks like an ID, but is looked up as a name; use the name"),
        );
    }
}

fn is_in_name(c: char) -> bool {
    matches!(c, 'a'..='z' | '0'..='9' | '-')
}

pub(crate) fn check_region(
    region: &Option<String>,
    context: &Context,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let Some(region) = non_empty(region).filter(|region| !is_placeholder(region)) else { return };
    if !is_dns_label(region) {
        report.push(
            error(Reason::Invalid, "region")
                .at(at, format!("{} is not a region's name, such as us-south", quote(region))),
        );
    } else if let Some(own) = non_empty(&context.region).filter(|own| *own != region) {
        report.push(
            warning(Reason::Invalid, "region")
                .at(at, format!("is not the cluster's region, {}", quote(own))),
        );
    }
}

pub(crate) fn check_zone(
    zone: Option<&str>,
    region: &Option<String>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let Some((zone, region)) = zone.zip(non_empty(region).filter(|region| is_dns_label(region)))
    else {
        return;
    };
    let is_inside =
        zone.strip_prefix(region).is_some_and(|rest| rest.len() > 1 && rest.starts_with('-'));
    if !is_inside && !is_placeholder(zone) {
        report.push(error(Reason::Invalid, "zone-outside-region").at(
            at,
            format!("{} is not a zone of {region}; use a name such as {region}-1", quote(zone)),
        ));
    }
}

pub(crate) fn check_encryption_key(volume: &BootVolume, at: &Cursor<'_>, report: &mut Report) {
    let is_crn = |text: &str| text.starts_with("crn:") && text.split(':').count() == 10;
    if non_empty(&volume.encryption_key).is_some_and(|key| !is_crn(key) && !is_placeholder(key)) {
        report.push(MALFORMED_ID.at(
            &at.field("encryptionKey"),
            "must be the key's whole CRN, which begins with `crn:` and has ten parts",
        ));
    }
}

/// Checks the size, `iops` and `bandwidth` against the volume's profile.
pub(crate) fn check_volume_figures(volume: &BootVolume, at: &Cursor<'_>, report: &mut Report) {
    let profile =
        non_empty(&volume.profile).map_or(VolumeProfile::GeneralPurpose, VolumeProfile::from);
    // An unknown profile has a finding of its own.
    if !profile.is_known() {
        return;
    }
    let is_sdp = profile == VolumeProfile::Sdp;
    let (sizes, advice) =
        if is_sdp { (10..=32_000, "") } else { (10..=250, "; only the sdp profile goes higher") };
    if let Some(size) = volume.size_gib.filter(|size| *size != 0 && !sizes.contains(size)) {
        let advice = if size > *sizes.end() { advice } else { "" };
        report.push(
            OUT_OF_RANGE.at(
                &at.field("sizeGiB"),
                format!("must be {}, not {size}{advice}", between(&sizes)),
            ),
        );
    }
    for (field, value, is_taken, takers) in [
        ("iops", volume.iops, is_sdp || profile == VolumeProfile::Custom, "custom or sdp"),
        ("bandwidth", volume.bandwidth, is_sdp, "sdp"),
    ] {
        if value.is_some_and(|value| value > 0) && !is_taken {
            report.push(NO_EFFECT.at(
                &at.field(field),
                format!("cannot be chosen with the {profile} profile; use {takers}, or remove it"),
            ));
        }
    }
}
