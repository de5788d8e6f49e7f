//! Converts between OpenShift's kinds and Cluster API's: a Machine and an OpenStackMachine, or a
//! MachineSet and an OpenStackMachineTemplate.
//!
//! Only the provider spec carries over. The fields around it belong to Cluster API's own Machine
//! and MachineSet, and are dropped with a warning.

use machine_api_support::text::non_empty;

use super::{from_openshift, to_openshift};
use crate::Platform;
use crate::conversion::trace::Location;
use crate::infrastructure::v1beta2::openstack as hub;
use crate::machine::v1beta1::{self as openshift, ProviderSpecValue};

const BELONGS_TO_MACHINE: &str = "it belongs to the Cluster API Machine";
const BELONGS_TO_SET: &str = "it belongs to the Cluster API MachineSet or MachineDeployment";

pub(super) fn from_machine(
    machine: openshift::Machine,
    at: &Location<'_>,
) -> hub::OpenStackMachine {
    let openshift::Machine { metadata, spec, status: _, rest: _ } = machine;
    let spec =
        at.convert_field("spec", spec, |spec, at| from_machine_spec(spec, &metadata.namespace, at));
    hub::OpenStackMachine { spec, ..Default::default() }
}

pub(super) fn from_machine_set(
    set: openshift::MachineSet,
    at: &Location<'_>,
) -> hub::OpenStackMachineTemplate {
    let openshift::MachineSet { metadata, spec, status: _, rest: _ } = set;
    let machine_spec =
        spec.and_then(|spec| from_set_spec(spec, &metadata.namespace, &at.field("spec")));
    hub::OpenStackMachineTemplate {
        spec: machine_spec.map(hub::TemplateSpec::new),
        ..Default::default()
    }
}

/// Converts the machine spec in a MachineSet's template, and drops the set's other fields.
fn from_set_spec(
    spec: openshift::MachineSetSpec,
    namespace: &Option<String>,
    at: &Location<'_>,
) -> Option<hub::OpenStackMachineSpec> {
    let openshift::MachineSetSpec {
        replicas,
        min_ready_seconds,
        delete_policy,
        selector,
        template,
        authoritative_api: _,
        rest: _,
    } = spec;
    at.drop_field("replicas", replicas, BELONGS_TO_SET);
    at.drop_field("minReadySeconds", min_ready_seconds, BELONGS_TO_SET);
    at.drop_field("deletePolicy", delete_policy, BELONGS_TO_SET);
    at.drop_field("selector", selector, BELONGS_TO_SET);

    let openshift::MachineTemplateSpec { metadata, spec, rest: _ } = template?;
    let template_at = at.field("template");
    template_at.drop_field("metadata", metadata, BELONGS_TO_SET);
    template_at.convert_field("spec", spec, |spec, at| from_machine_spec(spec, namespace, at))
}

/// Converts a Machine's spec. Its provider spec takes the place of the whole spec in the result.
pub(in crate::conversion) fn from_machine_spec(
    spec: openshift::MachineSpec,
    namespace: &Option<String>,
    at: &Location<'_>,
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
    at.drop_field("metadata", metadata, BELONGS_TO_MACHINE);
    at.drop_field("lifecycleHooks", lifecycle_hooks, BELONGS_TO_MACHINE);
    at.drop_field("taints", taints, BELONGS_TO_MACHINE);
    at.drop_field("providerID", provider_id, BELONGS_TO_MACHINE);

    let mut value = provider_spec.and_then(|spec| spec.value);
    if let Some(value) = &mut value {
        value.read_as(Platform::OpenStack);
    }
    let Some(ProviderSpecValue::OpenStack(value)) = value else {
        return hub::OpenStackMachineSpec::default();
    };
    let provider_spec_at = at.field("providerSpec");
    let value_at = provider_spec_at.field("value");
    if let Some(secret) = &value.clouds_secret
        && non_empty(&secret.namespace) != non_empty(namespace)
    {
        let reason = "the Secret must be in the machine's namespace";
        value_at.field("cloudsSecret").drop_field("namespace", secret.namespace.as_ref(), reason);
    }
    at.record_rename("", "providerSpec.value");
    from_openshift::convert_spec(*value, &value_at, at)
}

pub(super) fn to_machine(machine: hub::OpenStackMachine, at: &Location<'_>) -> openshift::Machine {
    let hub::OpenStackMachine { metadata: _, spec, status: _, rest: _ } = machine;
    openshift::Machine::default()
        .with_spec(to_machine_spec(spec.unwrap_or_default(), &at.field("spec")))
}

pub(super) fn to_machine_set(
    template: hub::OpenStackMachineTemplate,
    at: &Location<'_>,
) -> openshift::MachineSet {
    let hub::OpenStackMachineTemplate { metadata: _, spec, status: _, rest: _ } = template;
    let spec = spec.and_then(|spec| spec.template?.spec).unwrap_or_default();
    let spec = to_machine_spec(spec, &at.field("spec").field("template").field("spec"));
    let template = openshift::MachineTemplateSpec::default().with_spec(spec);
    openshift::MachineSet::default()
        .with_spec(openshift::MachineSetSpec::default().with_template(template))
}

/// Wraps a hub spec in a Machine's spec.
///
/// Even an empty spec gives a provider spec, since that is what says that the machine is on
/// OpenStack.
pub(in crate::conversion) fn to_machine_spec(
    mut spec: hub::OpenStackMachineSpec,
    at: &Location<'_>,
) -> openshift::MachineSpec {
    at.drop_field("providerID", spec.provider_id.take(), "its controller sets it");
    let provider_spec = Some(to_openshift::convert_spec(spec, at).into());
    openshift::MachineSpec { provider_spec, ..Default::default() }
}
