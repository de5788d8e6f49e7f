//! Implements the steps for whole objects: machines, templates and server groups.
//!
//! Each one passes its spec and status to the converters for its two versions. None converts the
//! metadata, which `chain` copies.

use super::{
    alpha6_to_alpha7, alpha7_to_alpha6, alpha7_to_beta1, beta1_to_alpha7, beta1_to_beta2,
    beta2_to_beta1, openshift_objects,
};
use crate::conversion::step::ConvertsTo;
use crate::conversion::trace::Location;
use crate::infrastructure::v1beta2::openstack::{Template, TemplateSpec};
use crate::infrastructure::{v1alpha6, v1alpha7, v1beta1, v1beta2};
use crate::machine::v1beta1::{Machine, MachineSet};

impl ConvertsTo<v1alpha7::OpenStackMachine> for v1alpha6::OpenStackMachine {
    fn up(self, at: &Location<'_>) -> v1alpha7::OpenStackMachine {
        let Self { metadata: _, spec, status, rest: _ } = self;
        let spec = at.convert_field("spec", spec, alpha6_to_alpha7::convert_spec);
        v1alpha7::OpenStackMachine { spec, status, ..Default::default() }
    }

    fn down(newer: v1alpha7::OpenStackMachine, at: &Location<'_>) -> Self {
        let v1alpha7::OpenStackMachine { metadata: _, spec, status, rest: _ } = newer;
        let spec = at.convert_field("spec", spec, alpha7_to_alpha6::convert_spec);
        Self { spec, status, ..Default::default() }
    }
}

impl ConvertsTo<v1beta1::OpenStackMachine> for v1alpha7::OpenStackMachine {
    fn up(self, at: &Location<'_>) -> v1beta1::OpenStackMachine {
        let Self { metadata: _, mut spec, status, rest: _ } = self;
        let instance_id = spec.as_mut().and_then(|spec| spec.instance_id.take());
        let spec = at.convert_field("spec", spec, alpha7_to_beta1::convert_spec);
        let status = alpha7_to_beta1::convert_status(status, instance_id);
        v1beta1::OpenStackMachine { spec, status, ..Default::default() }
    }

    fn down(newer: v1beta1::OpenStackMachine, at: &Location<'_>) -> Self {
        let v1beta1::OpenStackMachine { metadata: _, spec, status, rest: _ } = newer;
        let mut spec = at.convert_field("spec", spec, beta1_to_alpha7::convert_spec);
        let beta1_to_alpha7::StatusFields { status, instance_id } =
            status.map(beta1_to_alpha7::convert_status).unwrap_or_default();
        if instance_id.is_some() {
            spec.get_or_insert_default().instance_id = instance_id;
        }
        Self { spec, status, ..Default::default() }
    }
}

impl ConvertsTo<v1beta2::OpenStackMachine> for v1beta1::OpenStackMachine {
    fn up(self, at: &Location<'_>) -> v1beta2::OpenStackMachine {
        let Self { metadata: _, spec, status, rest: _ } = self;
        let spec = at.convert_field("spec", spec, beta1_to_beta2::convert_spec);
        let status = status.map(beta1_to_beta2::convert_status);
        v1beta2::OpenStackMachine { spec, status, ..Default::default() }
    }

    fn down(newer: v1beta2::OpenStackMachine, at: &Location<'_>) -> Self {
        let v1beta2::OpenStackMachine { metadata: _, spec, status, rest: _ } = newer;
        let spec = at.convert_field("spec", spec, beta2_to_beta1::convert_spec);
        let status = status.map(beta2_to_beta1::convert_status);
        Self { spec, status, ..Default::default() }
    }
}

impl ConvertsTo<Machine> for v1beta2::OpenStackMachine {
    fn up(self, at: &Location<'_>) -> Machine {
        openshift_objects::to_machine(self, at)
    }

    fn down(newer: Machine, at: &Location<'_>) -> Self {
        openshift_objects::from_machine(newer, at)
    }
}

impl ConvertsTo<v1alpha7::OpenStackMachineTemplate> for v1alpha6::OpenStackMachineTemplate {
    fn up(self, at: &Location<'_>) -> v1alpha7::OpenStackMachineTemplate {
        let Self { metadata: _, spec, rest: _ } = self;
        let spec = convert_template(spec, at, alpha6_to_alpha7::convert_spec);
        v1alpha7::OpenStackMachineTemplate { spec, ..Default::default() }
    }

    fn down(newer: v1alpha7::OpenStackMachineTemplate, at: &Location<'_>) -> Self {
        let v1alpha7::OpenStackMachineTemplate { metadata: _, spec, rest: _ } = newer;
        let spec = convert_template(spec, at, alpha7_to_alpha6::convert_spec);
        Self { spec, ..Default::default() }
    }
}

impl ConvertsTo<v1beta1::OpenStackMachineTemplate> for v1alpha7::OpenStackMachineTemplate {
    fn up(self, at: &Location<'_>) -> v1beta1::OpenStackMachineTemplate {
        let Self { metadata: _, spec, rest: _ } = self;
        let spec = convert_template(spec, at, alpha7_to_beta1::convert_spec);
        v1beta1::OpenStackMachineTemplate { spec, ..Default::default() }
    }

    fn down(newer: v1beta1::OpenStackMachineTemplate, at: &Location<'_>) -> Self {
        let v1beta1::OpenStackMachineTemplate { metadata: _, spec, status: _, rest: _ } = newer;
        let spec = convert_template(spec, at, beta1_to_alpha7::convert_spec);
        Self { spec, ..Default::default() }
    }
}

impl ConvertsTo<v1beta2::OpenStackMachineTemplate> for v1beta1::OpenStackMachineTemplate {
    fn up(self, at: &Location<'_>) -> v1beta2::OpenStackMachineTemplate {
        let Self { metadata: _, spec, status, rest: _ } = self;
        let spec = convert_template(spec, at, beta1_to_beta2::convert_spec);
        let status = status.map(beta1_to_beta2::convert_template_status);
        v1beta2::OpenStackMachineTemplate { spec, status, ..Default::default() }
    }

    fn down(newer: v1beta2::OpenStackMachineTemplate, at: &Location<'_>) -> Self {
        let v1beta2::OpenStackMachineTemplate { metadata: _, spec, status, rest: _ } = newer;
        let spec = convert_template(spec, at, beta2_to_beta1::convert_spec);
        let status = status.map(beta2_to_beta1::convert_template_status);
        Self { spec, status, ..Default::default() }
    }
}

impl ConvertsTo<MachineSet> for v1beta2::OpenStackMachineTemplate {
    fn up(self, at: &Location<'_>) -> MachineSet {
        openshift_objects::to_machine_set(self, at)
    }

    fn down(newer: MachineSet, at: &Location<'_>) -> Self {
        openshift_objects::from_machine_set(newer, at)
    }
}

impl ConvertsTo<v1beta2::OpenStackServerGroup> for v1beta1::OpenStackServerGroup {
    fn up(self, _: &Location<'_>) -> v1beta2::OpenStackServerGroup {
        let Self { metadata: _, spec, status, rest: _ } = self;
        v1beta2::OpenStackServerGroup { spec, status, ..Default::default() }
    }

    fn down(newer: v1beta2::OpenStackServerGroup, _: &Location<'_>) -> Self {
        let v1beta2::OpenStackServerGroup { metadata: _, spec, status, rest: _ } = newer;
        Self { spec, status, ..Default::default() }
    }
}

/// Converts a template's spec, with `convert` for the machine spec inside it.
///
/// `root` points to the whole OpenStackMachineTemplate.
fn convert_template<A, B: Default>(
    spec: Option<TemplateSpec<A>>,
    root: &Location<'_>,
    convert: impl FnOnce(A, &Location<'_>) -> B,
) -> Option<TemplateSpec<B>> {
    let TemplateSpec { template, rest: _ } = spec?;
    let Some(Template { spec, rest: _ }) = template else { return Some(TemplateSpec::default()) };
    let spec = root.field("spec").field("template").convert_field("spec", spec, convert);
    let template = Some(Template { spec, ..Template::default() });
    Some(TemplateSpec { template, ..TemplateSpec::default() })
}
