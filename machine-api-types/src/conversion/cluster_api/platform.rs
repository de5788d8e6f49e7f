//! Converts between a provider spec and an infrastructure machine or template, on either platform.

use k8s_openapi::Resource;
use machine_api_support::text::non_empty;

use super::split::{Cluster, Target};
use crate::conversion::openstack::fields::{NO_SUCH_FIELD, unless_empty};
use crate::conversion::openstack::openshift_objects;
use crate::conversion::trace::Location;
use crate::conversion::{WarningKind, aws, families};
use crate::core::v1::{LocalObjectReference, SecretReference};
use crate::infrastructure::v1beta2::aws::{AwsMachineSpec, AwsMachineTemplateSpec, Template};
use crate::infrastructure::v1beta2::openstack::{OpenStackMachineSpec, TemplateSpec};
use crate::infrastructure::v1beta2::{
    AwsMachine, AwsMachineTemplate, OpenStackMachine, OpenStackMachineTemplate,
};
use crate::machine::v1alpha1::openstack::OpenstackProviderSpec;
use crate::machine::v1beta1::{MachineSpec, ProviderSpecValue};
use crate::meta::v1::ObjectMeta;
use crate::{Object, Platform, infrastructure};

/// Holds what a Cluster API Machine says of its server, whatever the platform.
pub(super) struct Server {
    pub(super) zone: Option<String>,
    pub(super) user_data_secret: Option<String>,
    pub(super) provider_id: Option<String>,
}

/// Says whether to make an infrastructure machine or a template, and holds its metadata.
pub(super) enum Form {
    Machine(ObjectMeta),
    Template(ObjectMeta),
}

/// Returns the `apiVersion` in which OpenShift serves the platform's infrastructure kinds.
pub(super) fn usual_version(platform: Platform) -> &'static str {
    match platform {
        Platform::OpenStack => infrastructure::v1beta1::OpenStackMachine::API_VERSION,
        _ => AwsMachine::API_VERSION,
    }
}

/// Converts a provider spec of an object in `namespace`. `at` points to the machine's spec.
pub(super) fn split(
    mut value: Option<ProviderSpecValue>,
    provider_id: Option<String>,
    namespace: &Option<String>,
    form: Form,
    target: &Target<'_>,
    root: &Location<'_>,
    at: &Location<'_>,
) -> Option<(Server, Object)> {
    if let Some(value) = &mut value {
        value.read_as(target.platform);
    }
    let mut server = Server { zone: None, user_data_secret: None, provider_id };
    let object = match target.platform {
        Platform::Aws => split_aws(value, &mut server, form, target, at),
        Platform::OpenStack => {
            let hub = split_openstack(value, &mut server, namespace, form, target, at);
            down_to(hub, target.version, root)?
        }
        _ => return None,
    };
    Some((server, object))
}

fn split_aws(
    value: Option<ProviderSpecValue>,
    server: &mut Server,
    form: Form,
    target: &Target<'_>,
    at: &Location<'_>,
) -> Object {
    let mut config = match value {
        Some(ProviderSpecValue::Aws(config)) => *config,
        _ => Default::default(),
    };
    server.zone =
        unless_empty(config.placement.as_mut().and_then(|it| it.availability_zone.take()));
    server.user_data_secret = unless_empty(config.user_data_secret.take().and_then(|it| it.name));

    let provider_spec_at = at.field("providerSpec");
    let mut spec = aws::from_openshift(config, &target.cluster, &provider_spec_at.field("value"));
    if let Some(provider_id) = &server.provider_id {
        spec.instance_id = aws::instance_id(provider_id, &at.field("providerID"));
        spec.provider_id = Some(provider_id.clone());
    }
    match form {
        Form::Machine(metadata) => {
            AwsMachine { metadata, spec: Some(spec), ..Default::default() }.into()
        }
        Form::Template(metadata) => {
            let spec = Some(AwsMachineTemplateSpec::new(spec));
            AwsMachineTemplate { metadata, spec, ..Default::default() }.into()
        }
    }
}

fn split_openstack(
    value: Option<ProviderSpecValue>,
    server: &mut Server,
    namespace: &Option<String>,
    form: Form,
    target: &Target<'_>,
    at: &Location<'_>,
) -> Object {
    let mut spec = match value {
        Some(ProviderSpecValue::OpenStack(spec)) => *spec,
        _ => Default::default(),
    };
    server.zone = unless_empty(spec.availability_zone.take());
    let SecretReference { name, namespace: secret_namespace, rest: _ } =
        spec.user_data_secret.take().unwrap_or_default();
    server.user_data_secret = unless_empty(name);

    // A manifest without a namespace is meant for the one that Machine API watches.
    let namespace = Some(non_empty(namespace).unwrap_or(super::MACHINE_API_NAMESPACE).to_owned());
    let provider_spec_at = at.field("providerSpec");
    let value_at = provider_spec_at.field("value");
    warn_of_bare_volumes(&spec, &value_at);
    if target.cluster.has_virtual_addresses {
        warn_of_virtual_addresses(&spec, &value_at);
    }
    if secret_namespace != namespace {
        let reason = "the Secret must be in the machine's namespace";
        value_at.field("userDataSecret").drop_field("namespace", secret_namespace, reason);
    }
    let machine_spec = MachineSpec::default().with_provider_spec(spec);
    let spec = openshift_objects::from_machine_spec(machine_spec, &namespace, at);
    warn_of_ports_without_network(&spec, at);
    match form {
        Form::Machine(metadata) => {
            OpenStackMachine { metadata, spec: Some(spec), ..Default::default() }.into()
        }
        Form::Template(metadata) => {
            let spec = Some(TemplateSpec::new(spec));
            OpenStackMachineTemplate { metadata, spec, ..Default::default() }.into()
        }
    }
}

/// Warns of each volume without settings, which stops OpenShift from syncing the two APIs.
fn warn_of_bare_volumes(spec: &OpenstackProviderSpec, at: &Location<'_>) {
    let devices_at = at.field("additionalBlockDevices");
    for (index, device) in spec.additional_block_devices.iter().flatten().enumerate() {
        if let Some(storage) = &device.storage
            && non_empty(&storage.type_) == Some("Volume")
            && storage.volume.is_none()
        {
            let device_at = devices_at.index(index);
            device_at.field("storage").field("volume").warn(WarningKind::Changed, |target| {
                format!("is not set, which OpenShift's own move to {target} refuses; set it")
            });
        }
    }
}

/// Warns of each network on which OpenShift lets a machine hold the cluster's virtual addresses.
fn warn_of_virtual_addresses(spec: &OpenstackProviderSpec, at: &Location<'_>) {
    for (index, network) in spec.networks.iter().flatten().enumerate() {
        if network.no_allowed_address_pairs != Some(true) && network.port_security != Some(false) {
            at.field("networks").index(index).warn(WarningKind::Changed, |target| {
                format!(
                    "no longer lets the machine hold the API and ingress addresses in {target}; \
                     if it must, list them under the port's `allowedAddressPairs`"
                )
            });
        }
    }
}

/// Warns of each further port that names only a subnet, which Cluster API replaces with the
/// cluster's network. The first port is on that network anyway, and the installer writes it so.
fn warn_of_ports_without_network(spec: &OpenStackMachineSpec, at: &Location<'_>) {
    for (index, port) in spec.ports.iter().flatten().enumerate().skip(1) {
        if port.network.is_none() {
            at.field("ports").index(index).warn(WarningKind::Changed, |target| {
                format!(
                    "names no network, so {target} puts it on the cluster's, whatever its subnet; \
                     name the network too"
                )
            });
        }
    }
}

/// Warns of what a machine takes from its OpenStackCluster, which OpenShift does not read.
fn warn_of_cluster_defaults(spec: &OpenStackMachineSpec, at: &Location<'_>) {
    let warn = |at: &Location<'_>, what: &str| {
        at.warn(WarningKind::Changed, |target| {
            format!("leaves the {what} to the OpenStackCluster, which {target} ignores; name it")
        });
    };
    if spec.identity_ref.is_none() {
        warn(&at.field("identityRef"), "Secret");
    }
    if spec.ports.as_ref().is_none_or(Vec::is_empty) {
        warn(&at.field("ports"), "network");
    }
}

/// Converts an OpenStack object from the hub to `version`, with its metadata.
fn down_to(mut object: Object, version: &str, root: &Location<'_>) -> Option<Object> {
    let metadata = serde_json::to_value(object.metadata()).ok()?;
    for step in families::steps_for(&object).into_iter().rev() {
        if object.api_version() == step.newer && step.newer != version {
            root.end_step();
            object = (step.down)(object, root)?;
        }
    }
    // A step leaves out the metadata.
    let mut json = serde_json::to_value(object).ok()?;
    json["metadata"] = metadata;
    Object::from_json(&json)
}

/// Returns a machine's spec with the provider spec and the provider ID of a pair.
///
/// `root` points to `infrastructure`.
pub(super) fn join(
    server: Server,
    cluster: &Cluster<'_>,
    infrastructure: Object,
    root: &Location<'_>,
) -> Option<MachineSpec> {
    let spec_at = root.field("spec");
    let template_at = spec_at.field("template");
    let template_spec_at = template_at.field("spec");
    match up_to_hub(infrastructure, root)? {
        Object::AwsMachineV1Beta2(machine) => {
            Some(join_aws(server, cluster, machine.spec, &spec_at))
        }
        Object::AwsMachineTemplateV1Beta2(template) => {
            let template = template.spec.and_then(|spec| spec.template);
            let Template { metadata, spec, rest: _ } = template.unwrap_or_default();
            template_at.drop_field("metadata", metadata, NO_SUCH_FIELD);
            Some(join_aws(server, cluster, spec, &template_spec_at))
        }
        Object::OpenStackMachineV1Beta2(machine) => {
            Some(join_openstack(server, machine.spec, &spec_at))
        }
        Object::OpenStackMachineTemplateV1Beta2(template) => {
            let spec = template.spec.and_then(|spec| spec.template?.spec);
            Some(join_openstack(server, spec, &template_spec_at))
        }
        _ => None,
    }
}

fn up_to_hub(mut object: Object, root: &Location<'_>) -> Option<Object> {
    for step in families::steps_for(&object) {
        if object.api_version() == step.older && step.older != OpenStackMachine::API_VERSION {
            object = (step.up)(object, root)?;
            root.end_step();
        }
    }
    Some(object)
}

fn join_aws(
    server: Server,
    cluster: &Cluster<'_>,
    spec: Option<AwsMachineSpec>,
    at: &Location<'_>,
) -> MachineSpec {
    let mut spec = spec.unwrap_or_default();
    let provider_id = either_provider_id(server.provider_id, spec.provider_id.take(), at);
    let mut config = aws::to_openshift(spec, server.zone, cluster, at);
    config.user_data_secret =
        server.user_data_secret.map(|name| LocalObjectReference::default().with_name(name));
    MachineSpec { provider_id, provider_spec: Some(config.into()), ..Default::default() }
}

fn join_openstack(
    server: Server,
    spec: Option<OpenStackMachineSpec>,
    at: &Location<'_>,
) -> MachineSpec {
    let mut spec = spec.unwrap_or_default();
    let provider_id = either_provider_id(server.provider_id, spec.provider_id.take(), at);
    warn_of_cluster_defaults(&spec, at);
    let mut machine_spec = openshift_objects::to_machine_spec(spec, at);
    if let Some(ProviderSpecValue::OpenStack(spec)) = machine_spec.provider_value_mut() {
        spec.availability_zone = server.zone;
        spec.user_data_secret =
            server.user_data_secret.map(|name| SecretReference::default().with_name(name));
    }
    MachineSpec { provider_id, ..machine_spec }
}

/// Returns the Machine's provider ID, or else that of the infrastructure spec at `at`.
fn either_provider_id(
    of_owner: Option<String>,
    of_infrastructure: Option<String>,
    at: &Location<'_>,
) -> Option<String> {
    if of_owner.is_none() || of_owner == of_infrastructure {
        return unless_empty(of_infrastructure);
    }
    at.drop_field("providerID", of_infrastructure, "that of the Machine takes precedence");
    of_owner
}
