//! Turns every name in a machine's spec into an ID, before anything is created.

use machine_api_provider::Error;
use machine_api_support::text::{non_empty, quote};
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;

use super::desired::DesiredServer;
use super::groups::{self, Membership};
use super::lookups::{Found, Lookups};
use super::ports::{self, DesiredPort};
use super::volumes;
use crate::call::Call;
use crate::call::Service::{Compute, Image};
use crate::errors::misconfigured;
use crate::json::text;

const SPEC: Cursor<'_> = Cursor::ROOT;
const IMAGE: Cursor<'_> = Cursor::ROOT.field("image");
const FLAVOR: Cursor<'_> = Cursor::ROOT.field("flavor");

/// Holds what the names in a spec stand for.
pub(crate) struct Resolved {
    pub(crate) image_id: String,
    pub(crate) flavor_id: String,
    pub(crate) group: Membership,
    pub(crate) ports: Vec<DesiredPort>,
    pub(crate) floating_ip: Option<Found>,
    /// A warning for each part of the spec that will not be applied.
    pub(crate) warnings: Vec<String>,
}

/// Looks up everything that the spec names, and fails on the first that is missing or ambiguous.
pub(crate) fn resolve(desired: &DesiredServer, lookups: &mut Lookups) -> Result<Resolved, Error> {
    let spec = &desired.spec;
    let mut warnings = Vec::new();
    if spec.floating_ip_pool_ref.is_some() {
        let warning =
            "floatingIPPoolRef is for a controller to claim from; no floating IP is attached.";
        warnings.push(warning.to_owned());
    }

    // Validation has made sure that the image and the flavor are set.
    let image_id = image_id(&spec.image.clone().unwrap_or_default(), lookups)?;
    let flavor_id = flavor_id(&spec.flavor.clone().unwrap_or_default(), lookups)?;
    check_key_pair_exists(spec, lookups)?;
    check_zone_exists(desired, lookups)?;
    volumes::check_types_exist(spec, lookups)?;
    let group = groups::membership(desired, lookups)?;
    let ports = ports::resolve(desired, lookups, &mut warnings)?;
    let mut floating_ip = None;
    if let Some(address) = &desired.floating_ip {
        let matches = lookups.find(ports::find_floating_ip(address), "floating IP");
        floating_ip = Some(matches.exactly_one(&SPEC.field("floatingIP"))?);
    }
    Ok(Resolved { image_id, flavor_id, group, ports, floating_ip, warnings })
}

fn image_id(image: &hub::Image, lookups: &mut Lookups) -> Result<String, Error> {
    if let Some(id) = &image.id {
        return find_active_image(Image.get("images", id, ""), &IMAGE.field("id"), lookups);
    }
    let Some(filter) = &image.filter else {
        let message = "is an object in a cluster, which the provider cannot read; set `id` to the \
                       image that it stands for";
        return Err(misconfigured(&IMAGE.field("imageRef"), message));
    };
    let mut call = Image.list("images", "images");
    if let Some(name) = non_empty(&filter.name) {
        // Glance reads the text before a colon as an operator.
        let operator = if name.contains(':') { "eq:" } else { "" };
        call = call.with_query("name", [format!("{operator}{name}")]);
    }
    call = call.with_query("tag", filter.tags.iter().flatten());
    find_active_image(call, &IMAGE.field("filter"), lookups)
}

/// Returns the ID of the one image that `call` finds, which must be active.
fn find_active_image(
    call: Call,
    field: &Cursor<'_>,
    lookups: &mut Lookups,
) -> Result<String, Error> {
    let found = lookups.find(call, "image").exactly_one(field)?;
    let id = found.text("id");
    if let Some(image) = found.resource()
        && image["status"] != "active"
    {
        let status = quote(text(image, "status"));
        let message = format!("the image {id} is {status}; use one that is active");
        return Err(misconfigured(field, message));
    }
    Ok(id)
}

fn flavor_id(
    flavor: &hub::IdOrFilter<hub::NameFilter>,
    lookups: &mut Lookups,
) -> Result<String, Error> {
    if let Some(id) = &flavor.id {
        let matches = lookups.find(Compute.get("flavors", id, "flavor"), "flavor");
        matches.exactly_one(&FLAVOR.field("id"))?;
        return Ok(id.clone());
    }
    let name = flavor.filter.as_ref().and_then(|filter| filter.name.as_deref()).unwrap_or_default();
    // Without `is_public=None`, Nova shows an admin no private flavor.
    let call = Compute.list("flavors", "flavors").with_query("is_public", ["None"]);
    let matches = lookups.list_to_find(call, "flavor", name).named(name, &["name"]);
    Ok(matches.exactly_one(&FLAVOR.field("filter"))?.text("id"))
}

fn check_key_pair_exists(
    spec: &hub::OpenStackMachineSpec,
    lookups: &mut Lookups,
) -> Result<(), Error> {
    if let Some(name) = non_empty(&spec.ssh_key_name) {
        let matches = lookups.find(Compute.get("os-keypairs", name, "keypair"), "key pair");
        matches.exactly_one(&SPEC.field("sshKeyName"))?;
    }
    Ok(())
}

fn check_zone_exists(desired: &DesiredServer, lookups: &mut Lookups) -> Result<(), Error> {
    // An admin may pick a host by writing `ZONE:HOST`, or just `:HOST`.
    let zone = desired.zone.as_deref().and_then(|zone| zone.split(':').next());
    let Some(zone) = non_empty(&zone) else { return Ok(()) };

    let call = Compute.list("os-availability-zone", "availabilityZoneInfo");
    let matches = lookups.list_to_find(call, "zone", zone).named(zone, &["zoneName"]);
    match matches.exactly_one(&SPEC.field("availabilityZone")) {
        Ok(_) => Ok(()),
        Err(error) if desired.is_openshift => Err(error),
        // Only OpenShift's spec has a field for the zone, so this error names none.
        Err(error) => {
            let message = format!("the failure domain is unknown: {}", error.message());
            Err(Error::new(error.kind(), message))
        }
    }
}
