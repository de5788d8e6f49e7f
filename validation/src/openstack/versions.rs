//! Holds the defaults and rules that only some versions of Cluster API's machine spec have.

use machine_api_support::text::non_empty;
use machine_api_types::infrastructure::v1alpha6::openstack as alpha6;
use machine_api_types::infrastructure::v1alpha7::openstack as alpha7;
use machine_api_types::infrastructure::v1beta1::openstack as beta1;
use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::ToHubSpec;
use machine_api_types::internal::check::{between, unknown_value};
use machine_api_types::internal::wire::{AnyWire, Dialect, Field, Inspector, Shape, View, Wire};

use super::api_family::ApiFamily;
use super::legacy_fields::{check_cloud_name, check_not_overridden, check_root_volume_size};
use crate::Report;
use crate::codes::{EMPTY, NO_EFFECT, OUT_OF_RANGE, UNKNOWN_VALUE};
use crate::defaults::{set_default, set_default_string};
use crate::lists::{check_set, indexed};

/// The only kind of object that an alpha version's `identityRef` can name.
const IDENTITY_KIND: &str = alpha6::IdentityReference::KIND;

/// Says which kind of object a machine spec is in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ParentKind {
    Machine,
    Template,
}

/// Gives access to what differs between the versions of `OpenStackMachineSpec`.
pub(super) trait VersionedSpec: ToHubSpec + Wire {
    const API: ApiFamily;

    /// Fills in the defaults that this version has in a `parent` of that kind.
    fn fill_defaults_in(&mut self, parent: ParentKind);

    /// Checks what is no longer visible once the spec is converted to the hub version.
    fn check_before_conversion(&self, at: &Cursor<'_>, report: &mut Report);

    /// Returns whether `providerID` is set.
    fn has_provider_id(&self) -> bool;

    /// Returns the name in `serverGroupRef`.
    fn server_group_ref(&self) -> Option<&str>;
}

/// Implements [`VersionedSpec`] for an alpha version, which may have a further check of its own.
macro_rules! impl_alpha_spec {
    ($version:ident $(, $further_check:path)?) => {
        impl VersionedSpec for $version::OpenStackMachineSpec {
            const API: ApiFamily = ApiFamily::Alpha;

            fn fill_defaults_in(&mut self, parent: ParentKind) {
                // Upstream has no defaulting webhook for templates.
                if parent == ParentKind::Machine
                    && let Some(identity) = &mut self.identity_ref
                {
                    set_default_string(identity, "kind", |it| &mut it.kind, IDENTITY_KIND);
                }
            }

            fn check_before_conversion(&self, at: &Cursor<'_>, report: &mut Report) {
                if let Some(identity) = &self.identity_ref {
                    check_identity_kind(identity, &at.field("identityRef"), report);
                    check_cloud_name(&self.cloud_name, at, report);
                }
                if non_empty(&self.floating_ip).is_some() {
                    let message =
                        "is read only for a cluster's bastion, and not for a machine; remove it";
                    report.push(NO_EFFECT.at(&at.field("floatingIP"), message));
                }
                let at_image = &at.field("image");
                check_not_overridden(&self.image, &self.image_uuid, "imageUUID", at_image, report);
                if let Some(volume) = &self.root_volume {
                    let zone = &volume.availability_zone;
                    check_root_volume_size(volume.disk_size, &volume.volume_type, zone, at, report);
                }
                $($further_check(self, at, report);)?
            }

            fn has_provider_id(&self) -> bool {
                self.provider_id.is_some()
            }

            fn server_group_ref(&self) -> Option<&str> {
                None
            }
        }
    };
}

impl_alpha_spec!(alpha6, check_alpha6_port_groups);
impl_alpha_spec!(alpha7);

/// Implements [`VersionedSpec`] for a beta version, whose own rules are in `$check`.
macro_rules! impl_beta_spec {
    ($version:ident, $check:path) => {
        impl VersionedSpec for $version::OpenStackMachineSpec {
            const API: ApiFamily = ApiFamily::Beta;

            fn fill_defaults_in(&mut self, _: ParentKind) {
                fill_identity_type(&mut self.identity_ref);
                fill_volume_zones(&mut self.root_volume, &mut self.additional_block_devices);
            }

            fn check_before_conversion(&self, at: &Cursor<'_>, report: &mut Report) {
                $check(self, at, report);
            }

            fn has_provider_id(&self) -> bool {
                self.provider_id.is_some()
            }

            fn server_group_ref(&self) -> Option<&str> {
                non_empty(&self.server_group_ref.as_ref()?.name)
            }
        }
    };
}

impl_beta_spec!(beta1, check_beta1_flavor);
impl_beta_spec!(hub, check_beta2_bounds);

/// Fills in `identityRef.type`, if there is an `identityRef`.
pub(super) fn fill_identity_type(identity: &mut Option<hub::IdentityReference>) {
    if let Some(identity) = identity {
        set_default(identity, "type", |it| &mut it.type_, || hub::IdentityType::Secret);
    }
}

/// Fills in `availabilityZone.from` for each Cinder volume that has a zone.
fn fill_volume_zones(
    root: &mut Option<hub::RootVolume>,
    devices: &mut Option<Vec<hub::AdditionalBlockDevice>>,
) {
    if let Some(root) = root {
        fill_zone_source(&mut root.availability_zone);
    }
    for device in devices.iter_mut().flatten() {
        if let Some(storage) = &mut device.storage
            && let Some(volume) = &mut storage.volume
        {
            fill_zone_source(&mut volume.availability_zone);
        }
    }
}

fn fill_zone_source(zone: &mut Option<hub::VolumeZone>) {
    if let Some(zone) = zone {
        set_default(zone, "from", |it| &mut it.from, || hub::VolumeZoneSource::Name);
    }
}

fn check_identity_kind(identity: &alpha6::IdentityReference, at: &Cursor<'_>, report: &mut Report) {
    if let Some(kind) = &identity.kind
        && kind != IDENTITY_KIND
    {
        report.push(UNKNOWN_VALUE.at(&at.field("kind"), unknown_value(kind, &[IDENTITY_KIND])));
    }
}

/// Checks that no port lists the ID of a security group twice.
fn check_alpha6_port_groups(
    spec: &alpha6::OpenStackMachineSpec,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let at_ports = at.field("ports");
    for (index, port) in indexed(&spec.ports) {
        check_set(&port.security_groups, &at_ports.index(index).field("securityGroups"), report);
    }
}

fn check_beta1_flavor(spec: &beta1::OpenStackMachineSpec, at: &Cursor<'_>, report: &mut Report) {
    check_not_overridden(&spec.flavor, &spec.flavor_id, "flavorID", &at.field("flavor"), report);
}

/// Checks the bounds that are tighter in `v1beta2` than in `v1beta1`.
///
/// The two versions share structs, whose fields declare the bounds of `v1beta1`.
fn check_beta2_bounds(spec: &hub::OpenStackMachineSpec, at: &Cursor<'_>, report: &mut Report) {
    check_required_strings(spec, at, report);
    let at_hints = at.field("schedulerHintAdditionalProperties");
    for (index, hint) in indexed(&spec.scheduler_hint_additional_properties) {
        if let Some(value) = &hint.value
            && let Some(number) = value.number
            && i32::try_from(number).is_err()
        {
            let message = format!("must be {}, not {number}", between(&(i32::MIN..=i32::MAX)));
            let at_hint = at_hints.index(index);
            report.push(OUT_OF_RANGE.at(&at_hint.field("value").field("number"), message));
        }
    }
}

/// Refuses each required string in `value` that is empty, as `v1beta2` does.
pub(super) fn check_required_strings(value: &impl Wire, at: &Cursor<'_>, report: &mut Report) {
    value.inspect(at, &mut RequiredStringChecker { report });
}

/// Visits every field of a value for [`check_required_strings`].
struct RequiredStringChecker<'a> {
    report: &'a mut Report,
}

impl Inspector for RequiredStringChecker<'_> {
    fn field(
        &mut self,
        field: &Field,
        _: Dialect,
        value: &dyn AnyWire,
        view: View<'_>,
        at: &Cursor<'_>,
    ) {
        // These are Kubernetes' own structs, which keep Kubernetes' bounds.
        if matches!(field.name, "floatingIPPoolRef" | "addresses" | "conditions") {
            return;
        }
        // A field that declares a minimum length has a finding of its own.
        let has_min_length = field.length.as_ref().is_some_and(|allowed| !allowed.contains(&0));
        let is_required_string = field.required && matches!(field.shape, Shape::Text);
        if is_required_string && !has_min_length && matches!(view, View::Text("")) {
            self.report.push(EMPTY.at(at, "must not be empty in v1beta2; set it"));
        }
        value.inspect_inside(at, self);
    }

    fn item(&mut self, item: &dyn AnyWire, at: &Cursor<'_>) {
        item.inspect_inside(at, self);
    }
}
