//! The methods and traits of `Object` that need no list of its variants.
//!
//! The enum itself is made from the rows of `kinds.rs`, by the macros in `kinds_macro.rs`.

use crate::Object;
use crate::machine::v1beta1::ProviderSpecValue;

impl Object {
    /// Returns the provider spec of a Machine, or of a MachineSet's template.
    pub fn provider_spec(&self) -> Option<&ProviderSpecValue> {
        match self {
            Self::Machine(machine) => machine.provider_spec(),
            Self::MachineSet(set) => set.provider_spec(),
            _ => None,
        }
    }

    /// Returns the provider spec of a Machine, or of a MachineSet's template, to edit in place.
    pub fn provider_spec_mut(&mut self) -> Option<&mut ProviderSpecValue> {
        match self {
            Self::Machine(machine) => machine.provider_spec_mut(),
            Self::MachineSet(set) => set.provider_spec_mut(),
            _ => None,
        }
    }
}

/// Accepts any object, because a CRD cannot choose a schema by `kind`.
impl schemars::JsonSchema for Object {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Object".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})
    }
}

/// Validates the object inside, as its own type does.
impl garde::Validate for Object {
    type Context = ();

    fn validate_into(
        &self,
        (): &(),
        parent: &mut dyn FnMut() -> garde::Path,
        report: &mut garde::Report,
    ) {
        crate::check::validate_fields(self, parent, report);
    }
}
