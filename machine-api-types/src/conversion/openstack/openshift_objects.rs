//! OpenShift's Machine as an OpenStackMachine, and its MachineSet as a template.

use machine_api_support::text::non_empty;

use super::{from_openshift, to_openshift};
use crate::Platform;
use crate::conversion::trace::At;
use crate::infrastructure::v1beta2::openstack as hub;
use crate::machine::v1beta1::{self as openshift, ProviderSpecValue};

const ON_MACHINE: &str = "it belongs to the Cluster API Machine";
const ON_SET: &str = "it belongs to the Cluster API MachineSet or MachineDeployment";

pub(super) fn from_machine(machine: openshift::Machine, at: &At<'_>) -> hub::OpenStackMachine {
    let openshift::Machine { metadata, spec, status: _, rest: _ } = machine;
    let spec = at.map("spec", spec, |spec, at| from_spec(spec, &metadata.namespace, at));
    hub::OpenStackMachine { spec, ..Default::default() }
}

pub(super) fn from_set(set: openshift::MachineSet, at: &At<'_>) -> hub::OpenStackMachineTemplate {
    let openshift::MachineSet { metadata, spec, status: _, rest: _ } = set;
    let namespace = &metadata.namespace;
    let spec = at.map("spec", spec, |spec, at| {
        let openshift::MachineSetSpec {
            replicas,
            min_ready_seconds,
            delete_policy,
            selector,
            template,
            authoritative_api: _,
            rest: _,
        } = spec;
        at.drop_field("replicas", replicas, ON_SET);
        at.drop_field("minReadySeconds", min_ready_seconds, ON_SET);
        at.drop_field("deletePolicy", delete_policy, ON_SET);
        at.drop_field("selector", selector, ON_SET);
        let openshift::MachineTemplateSpec { metadata, spec, rest: _ } =
            template.unwrap_or_default();
        let at = at.field("template");
        at.drop_field("metadata", metadata, ON_SET);
        at.map("spec", spec, |spec, at| from_spec(spec, namespace, at))
    });
    hub::OpenStackMachineTemplate {
        spec: spec.flatten().map(hub::TemplateSpec::new),
        ..Default::default()
    }
}

/// The hub's spec comes to stand where the machine's does.
fn from_spec(
    spec: openshift::MachineSpec,
    namespace: &Option<String>,
    at: &At<'_>,
) -> hub::OpenStackMachineSpec {
    let openshift::MachineSpec {
        metadata,
        lifecycle_hooks,
        taints,
        provider_spec,
        provider_id,
        authoritative_api: _,
        rest: _,
    } = spec;
    at.drop_field("metadata", metadata, ON_MACHINE);
    at.drop_field("lifecycleHooks", lifecycle_hooks, ON_MACHINE);
    at.drop_field("taints", taints, ON_MACHINE);
    at.drop_field("providerID", provider_id, ON_MACHINE);
    let mut value = provider_spec.and_then(|spec| spec.value);
    value.iter_mut().for_each(|value| value.read_as(Platform::OpenStack));
    let Some(ProviderSpecValue::OpenStack(value)) = value else {
        return hub::OpenStackMachineSpec::default();
    };
    let provider_spec = at.field("providerSpec");
    let inside = provider_spec.field("value");
    let elsewhere = value
        .clouds_secret
        .as_ref()
        .and_then(|secret| non_empty(&secret.namespace))
        .filter(|found| Some(*found) != non_empty(namespace));
    inside.field("cloudsSecret").drop_field(
        "namespace",
        elsewhere,
        "the Secret must be in the machine's namespace",
    );
    at.inlined("providerSpec.value");
    from_openshift::spec(*value, &inside, at)
}

pub(super) fn to_machine(machine: hub::OpenStackMachine, at: &At<'_>) -> openshift::Machine {
    let hub::OpenStackMachine { metadata: _, spec, status: _, rest: _ } = machine;
    openshift::Machine::default().with_spec(to_spec(spec.unwrap_or_default(), &at.field("spec")))
}

pub(super) fn to_set(
    template: hub::OpenStackMachineTemplate,
    at: &At<'_>,
) -> openshift::MachineSet {
    let hub::OpenStackMachineTemplate { metadata: _, spec, status: _, rest: _ } = template;
    let spec = spec.and_then(|spec| spec.template?.spec).unwrap_or_default();
    let spec = to_spec(spec, &at.field("spec").field("template").field("spec"));
    let template = openshift::MachineTemplateSpec::default().with_spec(spec);
    openshift::MachineSet::default()
        .with_spec(openshift::MachineSetSpec::default().with_template(template))
}

/// Even an empty spec gives a provider spec, since that is what says the machine is on OpenStack.
fn to_spec(mut spec: hub::OpenStackMachineSpec, at: &At<'_>) -> openshift::MachineSpec {
    at.drop_field("providerID", spec.provider_id.take(), "its controller sets it");
    let provider_spec = Some(to_openshift::spec(spec, at).into());
    openshift::MachineSpec { provider_spec, ..Default::default() }
}
