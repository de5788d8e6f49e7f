//! The template that a MachineSet and an AWSMachineTemplate both hold.

use std::collections::BTreeMap;

use crate::wire::{Rest, Wire};

/// Holds the template from which each machine is created.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct Template<S> {
    /// Labels and annotations for each machine.
    pub metadata: Option<TemplateMetadata>,
    /// The spec of each machine.
    #[wire(required)]
    pub spec: Option<S>,
    pub(crate) rest: Rest,
}

/// Holds the metadata that a template gives each machine.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct TemplateMetadata {
    /// The machine's labels.
    pub labels: Option<BTreeMap<String, String>>,
    /// The machine's annotations.
    pub annotations: Option<BTreeMap<String, String>>,
    pub(crate) rest: Rest,
}
