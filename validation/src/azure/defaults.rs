//! Fills in the defaults that upstream's webhook gives an Azure provider spec.
//!
//! A default that needs the cluster's ID or architecture is skipped if the context lacks that.

use machine_api_support::text::non_empty;
use machine_api_types::Architecture;
use machine_api_types::core::v1::SecretReference;
use machine_api_types::machine::v1beta1::azure::{AzureMachineProviderSpec as Spec, Image};

use super::image;
use crate::Context;
use crate::defaults::{set_default, set_default_string};
use crate::local_secrets::WORKER_USER_DATA;

const CREDENTIALS_SECRET: &str = "azure-cloud-credentials";
const CREDENTIALS_NAMESPACE: &str = "openshift-machine-api";

const AMD64_VM_SIZE: &str = "Standard_D4s_V3";
const ARM64_VM_SIZE: &str = "Standard_D4ps_V5";

const IMAGE_PUBLISHER: &str = "azureopenshift";
const IMAGE_OFFER: &str = "aro4";
const AMD64_IMAGE_SKU: &str = "aro_420";
const ARM64_IMAGE_SKU: &str = "420-arm";
const IMAGE_VERSION: &str = "9.6.20251015";

pub(super) fn fill_defaults(spec: &mut Spec, context: &Context) {
    fill_secrets(spec);
    let cluster_id = non_empty(&context.cluster_id);
    if let Some(cluster_id) = cluster_id {
        fill_network(spec, cluster_id);
    }
    // Upstream gives every architecture but arm64 the defaults of amd64.
    if let Some(architecture) = context.architecture {
        let size = if architecture == Architecture::Arm64 { ARM64_VM_SIZE } else { AMD64_VM_SIZE };
        set_default_string(spec, "vmSize", |it| &mut it.vm_size, size);
    }
    if spec.image.as_ref().is_none_or(image::is_unset) {
        match (&spec.security_profile, cluster_id, context.architecture) {
            (Some(_), Some(cluster_id), _) => fill_gallery_image(spec, cluster_id),
            (None, _, Some(architecture)) => fill_marketplace_image(spec, architecture),
            _ => {}
        }
    }
}

/// Returns whether each field that has a default is set.
pub(super) fn are_filled(spec: &Spec) -> bool {
    let (Some(user_data), Some(credentials)) = (&spec.user_data_secret, &spec.credentials_secret)
    else {
        return false;
    };
    let texts =
        [&user_data.name, &credentials.name, &credentials.namespace, &spec.vnet, &spec.vm_size];
    texts.into_iter().all(|text| non_empty(text).is_some())
        && !spec.image.as_ref().is_none_or(image::is_unset)
}

fn fill_secrets(spec: &mut Spec) {
    set_default(spec, "userDataSecret", |it| &mut it.user_data_secret, SecretReference::default);
    if let Some(secret) = &mut spec.user_data_secret {
        set_default_string(secret, "name", |it| &mut it.name, WORKER_USER_DATA);
    }
    let unnamed = SecretReference::default;
    set_default(spec, "credentialsSecret", |it| &mut it.credentials_secret, unnamed);
    if let Some(secret) = &mut spec.credentials_secret {
        set_default_string(secret, "name", |it| &mut it.name, CREDENTIALS_SECRET);
        set_default_string(secret, "namespace", |it| &mut it.namespace, CREDENTIALS_NAMESPACE);
    }
}

/// Fills in the network and the subnet that the installer makes for workers, if both are unset.
fn fill_network(spec: &mut Spec, cluster_id: &str) {
    if non_empty(&spec.vnet).is_none() && non_empty(&spec.subnet).is_none() {
        set_default_string(spec, "vnet", |it| &mut it.vnet, &format!("{cluster_id}-vnet"));
        let subnet = format!("{cluster_id}-worker-subnet");
        set_default_string(spec, "subnet", |it| &mut it.subnet, &subnet);
    }
}

/// Fills in the image of the second generation in the gallery that the installer makes.
fn fill_gallery_image(spec: &mut Spec, cluster_id: &str) {
    set_default(spec, "image", |it| &mut it.image, Image::default);
    let Some(image) = &mut spec.image else { return };
    // A gallery's name cannot have dashes.
    let gallery = cluster_id.replace('-', "_");
    let id = format!(
        "/resourceGroups/{cluster_id}-rg/providers/Microsoft.Compute/galleries/gallery_{gallery}\
         /images/{cluster_id}-gen2/versions/latest"
    );
    set_default_string(image, "resourceID", |it| &mut it.resource_id, &id);
}

fn fill_marketplace_image(spec: &mut Spec, architecture: Architecture) {
    set_default(spec, "image", |it| &mut it.image, Image::default);
    let Some(image) = &mut spec.image else { return };
    let sku = if architecture == Architecture::Arm64 { ARM64_IMAGE_SKU } else { AMD64_IMAGE_SKU };
    set_default_string(image, "publisher", |it| &mut it.publisher, IMAGE_PUBLISHER);
    set_default_string(image, "offer", |it| &mut it.offer, IMAGE_OFFER);
    set_default_string(image, "sku", |it| &mut it.sku, sku);
    set_default_string(image, "version", |it| &mut it.version, IMAGE_VERSION);
}
