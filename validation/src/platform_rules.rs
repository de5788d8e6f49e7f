//! Declares the trait through which each platform supplies the defaults and rules of its provider
//! spec.

use machine_api_types::internal::Cursor;
use machine_api_types::internal::wire::Wire;
use machine_api_types::upcast_to;

use crate::codes::PROVIDER_KIND;
use crate::machine_context::MachineContext;
use crate::rules::Rules;
use crate::{Context, Report};

/// Supplies the defaults and rules of one platform's provider spec.
///
/// If a platform in `ProviderSpecValue` lacks this trait, `machine/provider_spec.rs` fails to
/// compile. This module is private, so no other crate can name it.
pub trait PlatformRules {
    /// Fills in the defaults that upstream's webhook fills in.
    fn fill_spec_defaults(&mut self, context: &Context);

    /// Returns `true` only if `fill_spec_defaults` would change nothing, whatever the context.
    ///
    /// It is a shortcut for a spec that stays `Other`, which is otherwise copied and compared.
    fn has_all_defaults(&self) -> bool {
        false
    }

    /// Checks a defaulted spec, whose path is `at`.
    fn check_spec(&self, machine: MachineContext<'_>, at: &Cursor<'_>, report: &mut Report);
}

upcast_to!(PlatformRules);

/// Lets a provider spec be validated on its own. The rules that need a machine's labels are
/// skipped.
impl<P: PlatformRules + Wire + Clone + 'static> Rules for P {
    fn fill_defaults(&mut self, context: &Context) {
        self.fill_spec_defaults(context);
    }

    fn check(&self, context: &Context, report: &mut Report) {
        let machine = MachineContext {
            name: None,
            set_name: None,
            other_spec: None,
            labels: None,
            cluster: context,
            is_bare_spec: true,
            has_several_replicas: false,
        };
        self.check_spec(machine, &Cursor::ROOT, report);
    }

    // Upstream lets any field of a provider spec change.
    fn check_update(&self, _: &Self, _: &Context, _: &mut Report) {}
}

/// Holds the `kind` and `apiVersion` that a platform's provider spec should state.
pub(crate) struct ExpectedType {
    pub(crate) kind: &'static str,
    pub(crate) api_version: &'static str,
    /// Further values of `apiVersion` that get no warning.
    pub(crate) other_api_versions: &'static [&'static str],
}

impl ExpectedType {
    /// Warns if a spec that is read as this type states another `kind` or `apiVersion`.
    pub(crate) fn check(
        &self,
        kind: Option<&str>,
        api_version: Option<&str>,
        machine: MachineContext<'_>,
        at: &Cursor<'_>,
        report: &mut Report,
    ) {
        // A bare spec may leave both fields out, since it gets them when it is put into a Machine.
        let is_right_kind = match kind {
            Some(kind) => kind == self.kind,
            None => machine.is_bare_spec,
        };
        let is_right_version = match api_version {
            Some(found) => found == self.api_version || self.other_api_versions.contains(&found),
            None => machine.is_bare_spec,
        };
        let message =
            |expected| format!("should be `{expected}`; the spec is read as that all the same");
        if !is_right_kind {
            report.push(PROVIDER_KIND.at(&at.field("kind"), message(self.kind)));
        } else if !is_right_version {
            report.push(PROVIDER_KIND.at(&at.field("apiVersion"), message(self.api_version)));
        }
    }
}
