//! Hands a provider spec to the rules of its platform.

use machine_api_types::machine::v1beta1::ProviderSpecValue;
use machine_api_types::text::quote;
use machine_api_types::{Cursor, Platform};

use super::Surroundings;
use crate::finding::{PROVIDER_KIND, REQUIRED};
use crate::{Context, Report, aws, ibmcloud, openstack};

pub(super) fn fill_defaults(value: &mut ProviderSpecValue, context: &Context) {
    if let Some(platform) = context.platform {
        value.read_as(platform);
    }
    if let Some(config) = value.as_aws_mut() {
        aws::fill_defaults(config, context);
    }
}

pub(super) fn check(
    value: Option<&ProviderSpecValue>,
    surroundings: Surroundings<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    match value {
        None => report.push(REQUIRED.at(at, "is required; describe the machine for its platform")),
        Some(ProviderSpecValue::Aws(config)) => aws::check(config, surroundings, at, report),
        Some(ProviderSpecValue::OpenStack(spec)) => {
            openstack::check_provider_spec(spec, at, report)
        }
        Some(ProviderSpecValue::IbmCloud(spec)) => {
            ibmcloud::check(spec, surroundings.context, at, report)
        }
        Some(other) => {
            if let Some(message) = why_unchecked(other.kind(), surroundings.context.platform) {
                report.push(PROVIDER_KIND.at(&at.field("kind"), message));
            }
        }
    }
}

/// Warns when a spec that is read as `kind` does not say so. The first version is today's.
pub(crate) fn check_type_meta(
    (found_version, found_kind): (&Option<String>, &Option<String>),
    (api_versions, kind): (&[&str], &str),
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let (field, expected) = if found_kind.as_deref() != Some(kind) {
        ("kind", kind)
    } else if !found_version.as_deref().is_some_and(|found| api_versions.contains(&found)) {
        ("apiVersion", api_versions[0])
    } else {
        return;
    };
    let message = format!("should be `{expected}`; the spec is read as that all the same");
    report.push(PROVIDER_KIND.at(&at.field(field), message));
}

/// Another platform's spec passes in silence; one that may be meant for a typed platform does not.
fn why_unchecked(kind: Option<&str>, platform: Option<Platform>) -> Option<String> {
    let Some(kind) = kind.filter(|kind| !kind.is_empty()) else {
        let message = "is missing, so the spec was not checked; set it, or name the platform";
        return platform.is_none().then(|| message.to_owned());
    };
    let begins_with =
        |name: &str| kind.get(..name.len()).is_some_and(|s| s.eq_ignore_ascii_case(name));
    let (meant, ours, _) =
        ProviderSpecValue::TYPED.iter().find(|row| begins_with(row.0.as_str()))?;
    match platform {
        None => Some(format!(
            "{} is not a known kind, so the spec was not checked; did you mean `{ours}`?",
            quote(kind)
        )),
        Some(platform) => Some(format!(
            "is for {meant}, but the cluster is on {platform}; use that platform's spec"
        )),
    }
}
