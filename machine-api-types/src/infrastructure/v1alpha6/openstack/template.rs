//! The wrapping of a machine's spec in a template, which is the same in every version.

use crate::wire::{Rest, Wire};

/// The spec of a template.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct TemplateSpec<S> {
    /// What each machine is made from.
    #[wire(required)]
    pub template: Option<Template<S>>,
    pub(crate) rest: Rest,
}

/// What each machine is made from.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct Template<S> {
    /// The spec of each machine.
    #[wire(required)]
    pub spec: Option<S>,
    pub(crate) rest: Rest,
}

impl<S> TemplateSpec<S> {
    /// A template for machines with this spec.
    pub fn new(spec: S) -> Self {
        let template = Template { spec: Some(spec), rest: Rest::default() };
        Self { template: Some(template), rest: Rest::default() }
    }

    /// `template.spec`.
    pub fn machine_spec(&self) -> Option<&S> {
        self.template.as_ref()?.spec.as_ref()
    }

    /// `template.spec`, to edit in place.
    pub fn machine_spec_mut(&mut self) -> Option<&mut S> {
        self.template.as_mut()?.spec.as_mut()
    }
}
