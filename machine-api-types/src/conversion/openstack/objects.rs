//! The steps for whole objects, but for their metadata.

use super::{
    alpha6_to_alpha7, alpha7_to_alpha6, alpha7_to_beta1, beta1_to_alpha7, beta1_to_beta2,
    beta2_to_beta1, openshift_objects,
};
use crate::Object;
use crate::conversion::trace::At;
use crate::infrastructure::v1beta2::openstack::{Template, TemplateSpec};
use crate::infrastructure::{v1alpha6, v1alpha7, v1beta1, v1beta2};

/// `None` at the top of the object's chain.
pub(in crate::conversion) fn step_up(object: Object, at: &At<'_>) -> Option<Object> {
    Some(match object {
        Object::OpenStackMachineV1Alpha6(old) => {
            let v1alpha6::OpenStackMachine { metadata: _, spec, status, rest: _ } = *old;
            let spec = at.map("spec", spec, alpha6_to_alpha7::spec);
            v1alpha7::OpenStackMachine { spec, status, ..Default::default() }.into()
        }
        Object::OpenStackMachineV1Alpha7(old) => {
            let v1alpha7::OpenStackMachine { metadata: _, mut spec, status, rest: _ } = *old;
            let instance_id = spec.as_mut().and_then(|spec| spec.instance_id.take());
            let spec = at.map("spec", spec, alpha7_to_beta1::spec);
            let status = alpha7_to_beta1::status(status, instance_id);
            v1beta1::OpenStackMachine { spec, status, ..Default::default() }.into()
        }
        Object::OpenStackMachineV1Beta1(old) => {
            let v1beta1::OpenStackMachine { metadata: _, spec, status, rest: _ } = *old;
            let spec = at.map("spec", spec, beta1_to_beta2::spec);
            let status = status.map(beta1_to_beta2::status);
            v1beta2::OpenStackMachine { spec, status, ..Default::default() }.into()
        }
        Object::OpenStackMachineV1Beta2(old) => openshift_objects::to_machine(*old, at).into(),
        Object::OpenStackMachineTemplateV1Alpha6(old) => {
            let v1alpha6::OpenStackMachineTemplate { metadata: _, spec, rest: _ } = *old;
            let spec = template(spec, at, alpha6_to_alpha7::spec);
            v1alpha7::OpenStackMachineTemplate { spec, ..Default::default() }.into()
        }
        Object::OpenStackMachineTemplateV1Alpha7(old) => {
            let v1alpha7::OpenStackMachineTemplate { metadata: _, spec, rest: _ } = *old;
            let spec = template(spec, at, alpha7_to_beta1::spec);
            v1beta1::OpenStackMachineTemplate { spec, ..Default::default() }.into()
        }
        Object::OpenStackMachineTemplateV1Beta1(old) => {
            let v1beta1::OpenStackMachineTemplate { metadata: _, spec, status, rest: _ } = *old;
            let spec = template(spec, at, beta1_to_beta2::spec);
            let status = status.map(beta1_to_beta2::template_status);
            v1beta2::OpenStackMachineTemplate { spec, status, ..Default::default() }.into()
        }
        Object::OpenStackMachineTemplateV1Beta2(old) => openshift_objects::to_set(*old, at).into(),
        Object::OpenStackServerGroupV1Beta1(old) => {
            let v1beta1::OpenStackServerGroup { metadata: _, spec, status, rest: _ } = *old;
            v1beta2::OpenStackServerGroup { spec, status, ..Default::default() }.into()
        }
        _ => return None,
    })
}

/// `None` at the bottom of the object's chain.
pub(in crate::conversion) fn step_down(object: Object, at: &At<'_>) -> Option<Object> {
    Some(match object {
        Object::Machine(new) => openshift_objects::from_machine(*new, at).into(),
        Object::OpenStackMachineV1Beta2(new) => {
            let v1beta2::OpenStackMachine { metadata: _, spec, status, rest: _ } = *new;
            let spec = at.map("spec", spec, beta2_to_beta1::spec);
            let status = status.map(beta2_to_beta1::status);
            v1beta1::OpenStackMachine { spec, status, ..Default::default() }.into()
        }
        Object::OpenStackMachineV1Beta1(new) => {
            let v1beta1::OpenStackMachine { metadata: _, spec, status, rest: _ } = *new;
            let mut spec = at.map("spec", spec, beta1_to_alpha7::spec);
            let (status, instance_id) = status.map(beta1_to_alpha7::status).unwrap_or_default();
            if instance_id.is_some() {
                spec.get_or_insert_default().instance_id = instance_id;
            }
            v1alpha7::OpenStackMachine { spec, status, ..Default::default() }.into()
        }
        Object::OpenStackMachineV1Alpha7(new) => {
            let v1alpha7::OpenStackMachine { metadata: _, spec, status, rest: _ } = *new;
            let spec = at.map("spec", spec, alpha7_to_alpha6::spec);
            v1alpha6::OpenStackMachine { spec, status, ..Default::default() }.into()
        }
        Object::MachineSet(new) => openshift_objects::from_set(*new, at).into(),
        Object::OpenStackMachineTemplateV1Beta2(new) => {
            let v1beta2::OpenStackMachineTemplate { metadata: _, spec, status, rest: _ } = *new;
            let spec = template(spec, at, beta2_to_beta1::spec);
            let status = status.map(beta2_to_beta1::template_status);
            v1beta1::OpenStackMachineTemplate { spec, status, ..Default::default() }.into()
        }
        Object::OpenStackMachineTemplateV1Beta1(new) => {
            let v1beta1::OpenStackMachineTemplate { metadata: _, spec, status: _, rest: _ } = *new;
            let spec = template(spec, at, beta1_to_alpha7::spec);
            v1alpha7::OpenStackMachineTemplate { spec, ..Default::default() }.into()
        }
        Object::OpenStackMachineTemplateV1Alpha7(new) => {
            let v1alpha7::OpenStackMachineTemplate { metadata: _, spec, rest: _ } = *new;
            let spec = template(spec, at, alpha7_to_alpha6::spec);
            v1alpha6::OpenStackMachineTemplate { spec, ..Default::default() }.into()
        }
        Object::OpenStackServerGroupV1Beta2(new) => {
            let v1beta2::OpenStackServerGroup { metadata: _, spec, status, rest: _ } = *new;
            v1beta1::OpenStackServerGroup { spec, status, ..Default::default() }.into()
        }
        _ => return None,
    })
}

/// `at` is the template's root.
fn template<A, B: Default>(
    spec: Option<TemplateSpec<A>>,
    at: &At<'_>,
    convert: impl FnOnce(A, &At<'_>) -> B,
) -> Option<TemplateSpec<B>> {
    at.map("spec", spec, |TemplateSpec { template, rest: _ }, at| {
        let template = at.map("template", template, |Template { spec, rest: _ }, at| Template {
            spec: at.map("spec", spec, convert),
            ..Template::default()
        });
        TemplateSpec { template, ..TemplateSpec::default() }
    })
}
