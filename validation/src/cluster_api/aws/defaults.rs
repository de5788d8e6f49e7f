//! Fills in the defaults of the CRD, and for a machine those of its webhook too.

use machine_api_types::infrastructure::v1beta2::aws::{
    AwsMachineSpec, CloudInit, HostAffinity, HttpTokens, Ignition, IgnitionStorageType,
    InstanceMetadataOptions, SecretBackend, Toggle,
};
use machine_api_types::internal::wire::is_malformed;

use super::Parent;
use crate::defaults::{set_default, set_default_string};

pub(super) fn fill_defaults(spec: &mut AwsMachineSpec, parent: Parent) {
    set_default(spec, "hostAffinity", |it| &mut it.host_affinity, || HostAffinity::Default);
    if let Some(options) = &mut spec.instance_metadata_options {
        fill_metadata_options(options);
    }
    if let Some(ignition) = &mut spec.ignition {
        fill_ignition(ignition, parent);
    } else if parent == Parent::Machine && !is_malformed(spec, &["ignition"]) {
        fill_cloud_init(spec);
    }
}

/// Returns the version that a machine gets if it sets none. Unencrypted user data states its own.
pub(super) fn ignition_version(ignition: &Ignition) -> Option<&'static str> {
    if ignition.storage_type == Some(IgnitionStorageType::UnencryptedUserData) {
        None
    } else {
        Some("2.3")
    }
}

fn fill_metadata_options(options: &mut InstanceMetadataOptions) {
    let disabled = || Toggle::Disabled;
    set_default(options, "httpEndpoint", |it| &mut it.http_endpoint, || Toggle::Enabled);
    set_default(options, "httpProtocolIpv6", |it| &mut it.http_protocol_ipv6, disabled);
    set_default(options, "httpPutResponseHopLimit", |it| &mut it.http_put_response_hop_limit, || 1);
    set_default(options, "httpTokens", |it| &mut it.http_tokens, || HttpTokens::Optional);
    set_default(options, "instanceMetadataTags", |it| &mut it.instance_metadata_tags, disabled);
}

fn fill_ignition(ignition: &mut Ignition, parent: Parent) {
    let object_store = || IgnitionStorageType::ClusterObjectStore;
    // The webhook sees a machine before the CRD's enums do, and takes "" for unset.
    if parent == Parent::Machine {
        ignition.storage_type.take_if(|it| it.as_str().is_empty());
    }
    set_default(ignition, "storageType", |it| &mut it.storage_type, object_store);
    if parent == Parent::Machine
        && let Some(version) = ignition_version(ignition)
    {
        set_default_string(ignition, "version", |it| &mut it.version, version);
    }
}

fn fill_cloud_init(spec: &mut AwsMachineSpec) {
    set_default(spec, "cloudInit", |it| &mut it.cloud_init, CloudInit::default);
    if let Some(cloud_init) = &mut spec.cloud_init
        && cloud_init.insecure_skip_secrets_manager != Some(true)
    {
        cloud_init.secure_secrets_backend.take_if(|it| it.as_str().is_empty());
        set_default(
            cloud_init,
            "secureSecretsBackend",
            |it| &mut it.secure_secrets_backend,
            || SecretBackend::SecretsManager,
        );
    }
}
