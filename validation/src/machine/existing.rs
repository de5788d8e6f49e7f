//! Makes warnings of the errors that cannot harm a Machine whose instance exists already.
//!
//! Some rules are not the webhook's, but the provider's when it creates an instance. A Machine
//! never meets those if an installer or an older provider has made its instance.

use machine_api_support::text::non_empty;
use machine_api_types::internal::OtherSpec;
use machine_api_types::machine::v1beta1::Machine;
use machine_api_types::{FieldPath, PathStep};

use crate::{Context, Reason, Report};

/// The annotation that links a Machine to its BareMetalHost, until it has a `providerID`.
const HOST_ANNOTATION: &str = "metal3.io/BareMetalHost";

pub(super) fn tolerate_creation_errors(machine: &Machine, context: &Context, report: &mut Report) {
    if !report.has_errors() {
        return;
    }
    let has_provider_id = machine.spec.as_ref().and_then(|it| non_empty(&it.provider_id)).is_some();
    let host = machine.metadata.annotations.as_ref().and_then(|all| all.get(HOST_ANNOTATION));
    let has_host = host.is_some_and(|host| !host.is_empty());
    if !has_provider_id && !has_host {
        return;
    }
    let Some(value) = machine.provider_spec() else { return };
    let Some(spec) = OtherSpec::decode(value, context.platform) else { return };

    let at_spec = FieldPath::from_iter(["spec", "providerSpec", "value"]);
    report.downgrade_errors(|error| {
        let Some(steps) = error.field().steps().strip_prefix(at_spec.steps()) else { return false };
        match spec {
            // No webhook reads this spec, and the provider does so only to provision a host.
            OtherSpec::BareMetal(_) => true,
            _ if !has_provider_id => false,
            OtherSpec::Azure(_) => error.code() == "azure-cloud",
            OtherSpec::Gcp(_) => error.code() == "boot-disk",
            OtherSpec::VSphere(_) => {
                steps == [PathStep::from("diskGiB")] && error.reason() != Reason::TypeInvalid
            }
            _ => false,
        }
    });
}
