//! Forwards a `providerSpec.value` to the rules of its platform.

use machine_api_support::text::quote;
use machine_api_types::Platform;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::{OtherSpec, TypedPlatform, spec_as_dyn, spec_as_dyn_mut};
use machine_api_types::machine::v1beta1::ProviderSpecValue;

use crate::codes::PROVIDER_KIND;
use crate::machine_context::MachineContext;
use crate::platform_rules::PlatformRules;
use crate::{Context, Report};

/// Fills in the defaults of `value`, and returns its struct if it had to decode that from `Other`.
pub(super) fn fill_defaults(value: &mut ProviderSpecValue, context: &Context) -> Option<OtherSpec> {
    if let Some(platform) = context.platform {
        value.read_as(platform);
    }
    if let Some(spec) = spec_as_dyn_mut::<dyn PlatformRules>(value) {
        spec.fill_spec_defaults(context);
        return None;
    }
    let written = OtherSpec::decode(value, context.platform)?;
    if written.as_dyn::<dyn PlatformRules>().has_all_defaults() {
        debug_assert!(with_defaults(&written, context) == written);
        return Some(written);
    }
    let defaulted = with_defaults(&written, context);
    // Encoding costs far more than comparing, and a stored spec has its defaults already.
    if defaulted != written {
        *value = defaulted.encode();
    }
    Some(defaulted)
}

fn with_defaults(spec: &OtherSpec, context: &Context) -> OtherSpec {
    let mut copy = spec.clone();
    copy.as_dyn_mut::<dyn PlatformRules>().fill_spec_defaults(context);
    copy
}

impl PlatformRules for ProviderSpecValue {
    fn fill_spec_defaults(&mut self, context: &Context) {
        fill_defaults(self, context);
    }

    fn check_spec(&self, machine: MachineContext<'_>, at: &Cursor<'_>, report: &mut Report) {
        if let Some(spec) = spec_as_dyn::<dyn PlatformRules>(self) {
            spec.check_spec(machine, at, report);
        } else if let Some(spec) = machine.other_spec {
            spec.as_dyn::<dyn PlatformRules>().check_spec(machine, at, report);
        } else if let Some(spec) = OtherSpec::decode(self, machine.cluster.platform) {
            spec.as_dyn::<dyn PlatformRules>().check_spec(machine, at, report);
        } else {
            check_untyped_kind(self.kind(), machine.cluster.platform, &at.field("kind"), report);
        }
    }
}

/// Warns if a spec that we have no type for may have been meant for a platform that we do type.
///
/// A spec that is clearly for another platform gets no finding.
fn check_untyped_kind(
    kind: Option<&str>,
    cluster_platform: Option<Platform>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let Some(kind) = kind.filter(|kind| !kind.is_empty()) else {
        if cluster_platform.is_none() {
            let message = "is missing, so the spec was not checked; set it, or name the platform";
            report.push(PROVIDER_KIND.at(at, message));
        }
        return;
    };
    let is_named_in_kind = |typed: &&TypedPlatform| {
        let name = typed.platform.as_str();
        kind.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name))
    };
    let Some(intended) = TypedPlatform::all().find(is_named_in_kind) else { return };
    let message = match cluster_platform {
        None => format!(
            "{} is not a known kind, so the spec was not checked; did you mean `{}`?",
            quote(kind),
            intended.kind
        ),
        Some(platform) => format!(
            "is for {}, but the cluster is on {platform}; use that platform's spec",
            intended.platform
        ),
    };
    report.push(PROVIDER_KIND.at(at, message));
}
