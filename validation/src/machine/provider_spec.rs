//! Hands a provider spec to the rules of its platform.

use machine_api_types::machine::v1beta1::ProviderSpecValue;
use machine_api_types::machine::v1beta1::aws::AwsMachineProviderConfig;
use machine_api_types::text::quote;
use machine_api_types::{Cursor, Platform};

use super::Surroundings;
use crate::finding::{PROVIDER_KIND, REQUIRED};
use crate::{Context, Report, aws};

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
        Some(other) => {
            if let Some(message) = why_unchecked(other.kind(), surroundings.context.platform) {
                report.push(PROVIDER_KIND.at(&at.field("kind"), message));
            }
        }
    }
}

/// Another platform's spec passes in silence; one that may be meant for a typed platform does not.
fn why_unchecked(kind: Option<&str>, platform: Option<Platform>) -> Option<String> {
    const AWS: &str = AwsMachineProviderConfig::KIND;
    let looks_like_aws = |kind: &str| kind.get(..3).is_some_and(|s| s.eq_ignore_ascii_case("aws"));
    match (kind, platform) {
        (Some(AWS), Some(platform)) => {
            Some(format!("is for AWS, but the cluster is on {platform}; use that platform's spec"))
        }
        (Some(kind), None) if looks_like_aws(kind) => Some(format!(
            "{} is not a known kind, so the spec was not checked; did you mean `{AWS}`?",
            quote(kind)
        )),
        (None | Some(""), None) => {
            Some("is missing, so the spec was not checked; set it, or name the platform".to_owned())
        }
        _ => None,
    }
}
