//! Hands a provider spec to the rules of its platform.

use machine_api_support::text::quote;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::wire::Wire;
use machine_api_types::internal::{TypedPlatform, spec_as_dyn, spec_as_dyn_mut};
use machine_api_types::machine::v1beta1::ProviderSpecValue;
use machine_api_types::{Platform, upcast_to};

use super::Surroundings;
use crate::finding::{PROVIDER_KIND, REQUIRED};
use crate::valid::Rules;
use crate::{Context, Report};

/// The defaults and rules of one platform's provider spec. A platform in `ProviderSpecValue` that
/// lacks them fails to compile below. This module is private, so no other crate can name it.
pub trait PlatformRules {
    /// Fills in what upstream's webhook does.
    fn fill_spec_defaults(&mut self, context: &Context);

    /// Checks a defaulted spec, which stands at `at`.
    fn check_spec(&self, machine: Surroundings<'_>, at: &Cursor<'_>, report: &mut Report);
}

upcast_to!(PlatformRules);

/// A provider spec that stands in no Machine. The rules that need a machine's labels are skipped.
impl<P: PlatformRules + Wire + Clone> Rules for P {
    fn fill_defaults(&mut self, context: &Context) {
        self.fill_spec_defaults(context);
    }

    fn check(&self, context: &Context, report: &mut Report) {
        let surroundings =
            Surroundings { labels: None, context, is_in_machine: false, makes_several: false };
        self.check_spec(surroundings, &Cursor::ROOT, report);
    }

    /// Upstream lets any field of a provider spec change.
    fn check_change(&self, _: &Self, _: &Context, _: &mut Report) {}
}

impl PlatformRules for ProviderSpecValue {
    fn fill_spec_defaults(&mut self, context: &Context) {
        if let Some(platform) = context.platform {
            self.read_as(platform);
        }
        if let Some(spec) = spec_as_dyn_mut::<dyn PlatformRules>(self) {
            spec.fill_spec_defaults(context);
        }
    }

    fn check_spec(&self, machine: Surroundings<'_>, at: &Cursor<'_>, report: &mut Report) {
        if let Some(spec) = spec_as_dyn::<dyn PlatformRules>(self) {
            spec.check_spec(machine, at, report);
        } else if let Some(message) = why_unchecked(self.kind(), machine.context.platform) {
            report.push(PROVIDER_KIND.at(&at.field("kind"), message));
        }
    }
}

pub(super) fn check(
    value: Option<&ProviderSpecValue>,
    machine: Surroundings<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    match value {
        Some(value) => value.check_spec(machine, at, report),
        None => report.push(REQUIRED.at(at, "is required; describe the machine for its platform")),
    }
}

/// Warns when a spec that is read as `kind` does not say so. The first version is today's.
pub(crate) fn check_type_meta(
    (found_version, found_kind): (&Option<String>, &Option<String>),
    (api_versions, kind): (&[&str], &str),
    machine: Surroundings<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    // A bare spec gets both fields when it is put into a Machine.
    let is_wrong = |found: &Option<String>, allowed: &[&str]| match found {
        Some(found) => !allowed.contains(&found.as_str()),
        None => machine.is_in_machine,
    };
    let (field, expected) = if is_wrong(found_kind, &[kind]) {
        ("kind", kind)
    } else if is_wrong(found_version, api_versions) {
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
    let typed = TypedPlatform::ALL.iter().find(|typed| begins_with(typed.platform.as_str()))?;
    let (meant, ours) = (typed.platform, typed.kind);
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
