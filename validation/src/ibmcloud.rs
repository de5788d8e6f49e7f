//! Checks an `IBMCloudMachineProviderSpec`.
//!
//! An install-config has names, regions, zones and boot volumes too, so `install/ibmcloud.rs` calls
//! the functions here that check those.

use machine_api_support::names::is_dns_label;
use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::{between, is_placeholder};
use machine_api_types::machine::v1beta1::ibmcloud::{
    BootVolume, IbmCloudMachineProviderSpec as Spec, VolumeProfile,
};
use machine_api_types::meta::v1::ObjectMeta;

use crate::codes::{
    MALFORMED_ID, NO_EFFECT, OUT_OF_RANGE, REGION, REGION_WARNING, Rule, UNSET,
    ZONE_OUTSIDE_REGION, error, warning,
};
use crate::lists::{indexed, items};
use crate::machine_context::MachineContext;
use crate::paths::NAME;
use crate::platform_rules::{ExpectedType, PlatformRules};
use crate::syntax::is_uuid;
use crate::{Context, Reason, Report};

const RESOURCE_NAME: Rule = error(Reason::Invalid, "resource-name");
const NAME_FORM: &str = "up to 63 lower-case letters, digits and `-`";

const EXPECTED_TYPE: ExpectedType =
    ExpectedType { kind: Spec::KIND, api_version: Spec::API_VERSION, other_api_versions: &[] };

impl PlatformRules for Spec {
    // Upstream has no webhook for IBM Cloud, and so no defaults.
    fn fill_spec_defaults(&mut self, _: &Context) {}

    fn check_spec(&self, machine: MachineContext<'_>, at: &Cursor<'_>, report: &mut Report) {
        EXPECTED_TYPE.check(self.kind.as_deref(), self.api_version.as_deref(), machine, at, report);
        check_name(non_empty(&self.vpc), &at.field("vpc"), report);
        check_name(non_empty(&self.image), &at.field("image"), report);
        check_name(non_empty(&self.dedicated_host), &at.field("dedicatedHost"), report);
        check_region(&self.region, machine.cluster, &at.field("region"), report);
        if let Some(zone) = non_empty(&self.zone) {
            check_zone(zone, &self.region, &at.field("zone"), report);
        }
        check_network_interface(self, &at.field("primaryNetworkInterface"), report);
        if let Some(volume) = &self.boot_volume {
            check_encryption_key(volume, &at.field("bootVolume"), report);
            check_volume_limits(volume, &at.field("bootVolume"), report);
        }
        check_secrets(self, at, report);
    }
}

fn check_network_interface(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    let Some(interface) = &spec.primary_network_interface else { return };
    check_name(non_empty(&interface.subnet), &at.field("subnet"), report);
    let at_groups = &at.field("securityGroups");
    check_names(&interface.security_groups, at_groups, report);
    if items(&interface.security_groups).is_empty() {
        let message = "is not set, so the instance is in none of the cluster's groups; name them";
        report.push(UNSET.at(at_groups, message));
    }
}

fn check_secrets(spec: &Spec, at: &Cursor<'_>, report: &mut Report) {
    if spec.user_data_secret.as_ref().and_then(|secret| non_empty(&secret.name)).is_none() {
        let message = "names no Secret, so the instance joins no cluster; name one";
        report.push(UNSET.at(&at.field("userDataSecret"), message));
    }
    if spec.credentials_secret.as_ref().and_then(|secret| non_empty(&secret.name)).is_none() {
        let message = "names no Secret, so the controller cannot log in; name one";
        report.push(UNSET.at(&at.field("credentialsSecret"), message));
    }
}

/// Checks a Machine's name, which its instance gets too.
pub(crate) fn check_machine_name(metadata: &ObjectMeta, report: &mut Report) {
    check_object_name(metadata, |name| has_name_characters(name) && is_dns_label(name), report);
}

/// Checks a MachineSet's name. The names of its machines begin with it, cut to fit, so only its
/// characters matter.
pub(crate) fn check_machine_set_name(metadata: &ObjectMeta, report: &mut Report) {
    check_object_name(metadata, has_name_characters, report);
}

fn check_object_name(metadata: &ObjectMeta, is_valid: fn(&str) -> bool, report: &mut Report) {
    if let Some(name) = non_empty(&metadata.name)
        && !is_placeholder(name)
        && !is_valid(name)
    {
        let message = format!("cannot name an instance on IBM Cloud; use {NAME_FORM}");
        report.push(RESOURCE_NAME.at(&NAME, message));
    }
}

/// Checks a list of names of resources in a VPC.
pub(crate) fn check_names(names: &Option<Vec<String>>, at: &Cursor<'_>, report: &mut Report) {
    for (index, name) in indexed(names) {
        check_name(Some(name), &at.index(index), report);
    }
}

/// Checks the name of a resource in a VPC, if there is one.
pub(crate) fn check_name(name: Option<&str>, at: &Cursor<'_>, report: &mut Report) {
    let Some(name) = name else { return };
    if is_placeholder(name) {
        return;
    }
    if name.is_empty() || name.len() > 63 || !has_name_characters(name) {
        let message = format!("{} cannot be a name in a VPC, which has {NAME_FORM}", quote(name));
        report.push(RESOURCE_NAME.at(at, message));
    } else if looks_like_id(name) {
        let message = "looks like an ID, but is looked up as a name; use the name";
        report.push(warning(Reason::Invalid, "resource-name").at(at, message));
    }
}

fn has_name_characters(name: &str) -> bool {
    name.chars().all(|letter| matches!(letter, 'a'..='z' | '0'..='9' | '-'))
}

/// Returns whether `name` has the form of an ID in a VPC: four characters, a dash and a UUID.
fn looks_like_id(name: &str) -> bool {
    name.split_once('-').is_some_and(|(prefix, rest)| prefix.len() == 4 && is_uuid(rest))
}

/// Checks the form of a region's name, and warns if the cluster is in another region.
pub(crate) fn check_region(
    region: &Option<String>,
    context: &Context,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let Some(region) = non_empty(region) else { return };
    if is_placeholder(region) {
        return;
    }
    if !is_dns_label(region) {
        let message = format!("{} is not a region's name, such as us-south", quote(region));
        report.push(REGION.at(at, message));
    } else if let Some(cluster_region) = non_empty(&context.region)
        && cluster_region != region
    {
        let message = format!("is not the cluster's region, {}", quote(cluster_region));
        report.push(REGION_WARNING.at(at, message));
    }
}

/// Checks that a zone is in `region`. It does nothing if the region is unset or malformed.
pub(crate) fn check_zone(
    zone: &str,
    region: &Option<String>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let Some(region) = non_empty(region) else { return };
    if !is_dns_label(region) {
        return;
    }
    let is_in_region =
        zone.strip_prefix(region).is_some_and(|rest| rest.len() > 1 && rest.starts_with('-'));
    if !is_in_region && !is_placeholder(zone) {
        let message =
            format!("{} is not a zone of {region}; use a name such as {region}-1", quote(zone));
        report.push(ZONE_OUTSIDE_REGION.at(at, message));
    }
}

/// Checks that a boot volume's key is named by its CRN, IBM Cloud's full name of a resource.
pub(crate) fn check_encryption_key(volume: &BootVolume, at: &Cursor<'_>, report: &mut Report) {
    let Some(key) = non_empty(&volume.encryption_key) else { return };
    let is_crn = key.starts_with("crn:") && key.split(':').count() == 10;
    if !is_crn && !is_placeholder(key) {
        let message = "must be the key's whole CRN, which begins with `crn:` and has ten parts";
        report.push(MALFORMED_ID.at(&at.field("encryptionKey"), message));
    }
}

/// Checks a boot volume's size, `iops` and `bandwidth` against its profile.
pub(crate) fn check_volume_limits(volume: &BootVolume, at: &Cursor<'_>, report: &mut Report) {
    let profile =
        non_empty(&volume.profile).map_or(VolumeProfile::GeneralPurpose, VolumeProfile::from);
    // An unknown profile has a finding of its own.
    if !profile.is_known() {
        return;
    }
    let is_sdp = profile == VolumeProfile::Sdp;
    let sizes = if is_sdp { 10..=32_000 } else { 10..=250 };
    if let Some(size) = volume.size_gib
        && size != 0
        && !sizes.contains(&size)
    {
        let mut message = format!("must be {}, not {size}", between(&sizes));
        if !is_sdp && size > *sizes.end() {
            message.push_str("; only the sdp profile goes higher");
        }
        report.push(OUT_OF_RANGE.at(&at.field("sizeGiB"), message));
    }

    let message = |profiles: &str| {
        format!("cannot be chosen with the {profile} profile; use {profiles}, or remove it")
    };
    if volume.iops.is_some_and(|iops| iops > 0) && !is_sdp && profile != VolumeProfile::Custom {
        report.push(NO_EFFECT.at(&at.field("iops"), message("custom or sdp")));
    }
    if volume.bandwidth.is_some_and(|bandwidth| bandwidth > 0) && !is_sdp {
        report.push(NO_EFFECT.at(&at.field("bandwidth"), message("sdp")));
    }
}
