//! Turns every name in a spec into an ID, before anything is created.

use machine_api_provider::Error;
use machine_api_support::text::{non_empty, quote};
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;

use super::groups::{self, Membership};
use super::lookups::{Found, Lookups};
use super::ports::{self, Port};
use super::server::Blueprint;
use crate::call::Service::{Compute, Image};
use crate::{misconfigured, text};

const SPEC: Cursor<'_> = Cursor::ROOT;

pub(crate) struct Resolved {
    pub(crate) image_id: String,
    pub(crate) flavor_id: String,
    pub(crate) group: Membership,
    pub(crate) ports: Vec<Port>,
    pub(crate) floating_ip: Option<Found>,
    /// What of the spec is left out.
    pub(crate) warnings: Vec<String>,
}

pub(crate) fn resolve(blueprint: &Blueprint, lookups: &mut Lookups) -> Result<Resolved, Error> {
    let spec = &blueprint.spec;
    let mut warnings = Vec::new();
    if spec.floating_ip_pool_ref.is_some() {
        warnings.push(
            "floatingIPPoolRef is for a controller to claim from; no floating IP is attached."
                .to_owned(),
        );
    }
    let image_id = image(&spec.image.clone().unwrap_or_default(), lookups)?;
    let flavor_id = flavor(&spec.flavor.clone().unwrap_or_default(), lookups)?;
    check_key_and_zone(blueprint, lookups)?;
    super::volumes::check_types(spec, lookups)?;
    let group = groups::membership(blueprint, lookups)?;
    let ports = ports::resolve(blueprint, lookups, &mut warnings)?;
    let floating_ip = blueprint.floating_ip.as_deref().map(|address| {
        lookups.ask(ports::floating_ip(address), "floating IP").one(&SPEC.field("floatingIP"))
    });
    Ok(Resolved {
        image_id,
        flavor_id,
        group,
        ports,
        floating_ip: floating_ip.transpose()?,
        warnings,
    })
}

fn image(image: &hub::Image, lookups: &mut Lookups) -> Result<String, Error> {
    let at = &SPEC.field("image");
    let (found, at) = match (&image.id, &image.filter) {
        (Some(id), _) => (lookups.ask(Image.get("images", id, ""), "image"), at.field("id")),
        (None, Some(filter)) => {
            // Glance reads what stands before a colon as an operator.
            let name = non_empty(&filter.name).map(|name| {
                if name.contains(':') { format!("eq:{name}") } else { name.to_owned() }
            });
            let call = Image
                .list("images", "images")
                .with("name", name)
                .with("tag", filter.tags.iter().flatten());
            (lookups.ask(call, "image"), at.field("filter"))
        }
        (None, None) => {
            let message = "is an object in a cluster, which the provider cannot read; set `id` to the image that it stands for";
            return Err(misconfigured(&at.field("imageRef"), message));
        }
    };
    let found = found.one(&at)?;
    match found.resource().map(|image| text(image, "status")) {
        None | Some("active") => Ok(found.text("id")),
        Some(status) => Err(misconfigured(
            &at,
            format!("the image {} is {}; use one that is active", found.text("id"), quote(status)),
        )),
    }
}

fn flavor(
    flavor: &hub::IdOrFilter<hub::NameFilter>,
    lookups: &mut Lookups,
) -> Result<String, Error> {
    let at = &SPEC.field("flavor");
    if let Some(id) = &flavor.id {
        return lookups
            .ask(Compute.get("flavors", id, "flavor"), "flavor")
            .one(&at.field("id"))
            .map(|_| id.clone());
    }
    let name = flavor.filter.as_ref().and_then(|filter| filter.name.as_deref()).unwrap_or_default();
    // Without this an admin is shown no private flavor.
    let all = lookups.ask_for(
        Compute.list("flavors", "flavors").with("is_public", ["None"]),
        "flavor",
        Some(name),
    );
    Ok(all.named(name, &["name"]).one(&at.field("filter"))?.text("id"))
}

fn check_key_and_zone(blueprint: &Blueprint, lookups: &mut Lookups) -> Result<(), Error> {
    if let Some(name) = non_empty(&blueprint.spec.ssh_key_name) {
        lookups
            .ask(Compute.get("os-keypairs", name, "keypair"), "key pair")
            .one(&SPEC.field("sshKeyName"))?;
    }
    // An admin may follow the zone with a host, or leave it out before one.
    let zone = blueprint.zone.as_deref().and_then(|zone| zone.split(':').next());
    if let Some(zone) = zone.filter(|zone| !zone.is_empty()) {
        let all = lookups.ask_for(
            Compute.list("os-availability-zone", "availabilityZoneInfo"),
            "zone",
            Some(zone),
        );
        all.named(zone, &["zoneName"])
            .one(&SPEC.field("availabilityZone"))
            .map_err(|error| blueprint.about_zone(error))?;
    }
    Ok(())
}
