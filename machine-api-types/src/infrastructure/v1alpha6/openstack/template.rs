//! The structs that wrap a machine's spec in a template, which are the same in every version.

use crate::wire::{Rest, Wire};

/// Holds the spec of a template.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct TemplateSpec<S> {
    /// The template from which each machine is created.
    #[wire(required)]
    pub template: Option<Template<S>>,
    pub(crate) rest: Rest,
}

/// Holds the template from which each machine is created.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct Template<S> {
    /// The spec of each machine.
    #[wire(required)]
    pub spec: Option<S>,
    pub(crate) rest: Rest,
}

impl<S> TemplateSpec<S> {
    /// Returns a template for machines with this spec.
    pub fn new(spec: S) -> Self {
        let template = Template { spec: Some(spec), rest: Rest::default() };
        Self { template: Some(template), rest: Rest::default() }
    }

    /// Returns `template.spec`.
    pub fn machine_spec(&self) -> Option<&S> {
        self.template.as_ref()?.spec.as_ref()
    }

    /// Returns `template.spec`, to edit in place.
    pub fn machine_spec_mut(&mut self) -> Option<&mut S> {
        self.template.as_mut()?.spec.as_mut()
    }
}
