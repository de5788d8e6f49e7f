//! The defaults and rules that only some versions of Cluster API's spec have.

use machine_api_support::text::non_empty;
use machine_api_types::infrastructure::v1alpha6::openstack as alpha6;
use machine_api_types::infrastructure::v1alpha7::openstack as alpha7;
use machine_api_types::infrastructure::v1beta1::openstack as beta1;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::ToHubSpec;
use machine_api_types::internal::wire::{Dialect, Field, Inspector, Record, Shape, View, Wire};

use super::{Api, hub};
use crate::Report;
use crate::defaults::{fill, fill_text};
use crate::finding::{EMPTY, NO_EFFECT, OUT_OF_RANGE, UNKNOWN_VALUE, UNSET};
use crate::lists::{check_set, indexed};
use machine_api_types::internal::check::{between, unknown_value};

/// The kind of object that a spec stands in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holder {
    Machine,
    Template,
}

/// One version of `OpenStackMachineSpec`.
pub(super) trait Version: ToHubSpec + Wire {
    const API: Api;

    fn fill_defaults_in(&mut self, holder: Holder);

    /// What the hub's form of the spec does not show.
    fn check_own_rules(&self, at: &Cursor<'_>, report: &mut Report);

    fn has_provider_id(&self) -> bool;

    /// Returns the name in `serverGroupRef`.
    fn server_group_ref(&self) -> Option<&str>;
}

macro_rules! alpha {
    ($($version:ident: $more_rules:expr;)+) => {$(
        impl Version for $version::OpenStackMachineSpec {
            const API: Api = Api::Alpha;

            fn fill_defaults_in(&mut self, holder: Holder) {
                // Upstream has no defaulter for templates.
                if let (Some(identity), Holder::Machine) = (&mut self.identity_ref, holder) {
                    fill_text(identity, "kind", |it| &mut it.kind, alpha6::IdentityReference::KIND);
                }
            }

            fn check_own_rules(&self, at: &Cursor<'_>, report: &mut Report) {
                identity_is_a_cloud_in_a_secret(&self.identity_ref, &self.cloud_name, at, report);
                if non_empty(&self.floating_ip).is_some() {
                    report.push(NO_EFFECT.at(&at.field("floatingIP"), "is read only for a cluster's bastion, and not for a machine; remove it"));
                }
                one_wins(("imageUUID", &self.image_uuid), ("image", &self.image), at, report);
                if let Some(volume) = &self.root_volume {
                    root_volume_has_a_size(volume.disk_size, [&volume.volume_type, &volume.availability_zone], at, report);
                }
                $more_rules(self, at, report);
            }

            fn server_group_ref(&self) -> Option<&str> {
                None
            }

            fn has_provider_id(&self) -> bool {
                self.provider_id.is_some()
            }
        }
    )+};
}

alpha! {
    alpha6: group_ids_are_distinct;
    alpha7: |_, _, _| {};
}

macro_rules! beta {
    ($($version:ident: $own_rules:path;)+) => {$(
        impl Version for $version::OpenStackMachineSpec {
            const API: Api = Api::Beta;

            fn fill_defaults_in(&mut self, _: Holder) {
                fill_identity(&mut self.identity_ref);
                fill_zones(&mut self.root_volume, &mut self.additional_block_devices);
            }

            fn check_own_rules(&self, at: &Cursor<'_>, report: &mut Report) {
                $own_rules(self, at, report);
            }

            fn server_group_ref(&self) -> Option<&str> {
                non_empty(&self.server_group_ref.as_ref()?.name)
            }

            fn has_provider_id(&self) -> bool {
                self.provider_id.is_some()
            }
        }
    )+};
}

beta! {
    beta1: flavor_is_named_once;
    hub: keeps_the_tighter_bounds;
}

pub(super) fn fill_identity(identity: &mut Option<hub::IdentityReference>) {
    if let Some(identity) = identity {
        fill(identity, "type", |it| &mut it.type_, || hub::IdentityType::Secret);
    }
}

fn fill_zones(
    root: &mut Option<hub::RootVolume>,
    devices: &mut Option<Vec<hub::AdditionalBlockDevice>>,
) {
    let volumes =
        devices.iter_mut().flatten().filter_map(|device| device.storage.as_mut()?.volume.as_mut());
    let zones = volumes.map(|volume| &mut volume.availability_zone);
    for zone in zones.chain(root.iter_mut().map(|root| &mut root.availability_zone)).flatten() {
        fill(zone, "from", |zone| &mut zone.from, || hub::VolumeZoneSource::Name);
    }
}

fn identity_is_a_cloud_in_a_secret(
    identity: &Option<alpha6::IdentityReference>,
    cloud_name: &Option<String>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    const KIND: &str = alpha6::IdentityReference::KIND;
    let Some(identity) = identity else { return };
    if let Some(kind) = identity.kind.as_deref().filter(|kind| *kind != KIND) {
        report.push(
            UNKNOWN_VALUE.at(&at.field("identityRef").field("kind"), unknown_value(kind, &[KIND])),
        );
    }
    cloud_is_named(cloud_name, at, report);
}

/// For a spec that names a Secret.
pub(super) fn cloud_is_named(cloud_name: &Option<String>, at: &Cursor<'_>, report: &mut Report) {
    if non_empty(cloud_name).is_none() {
        let message = "is unset, so the Secret cannot be used; name an entry of its clouds.yaml";
        report.push(UNSET.at(&at.field("cloudName"), message));
    }
}

pub(super) fn one_wins(
    winner: (&str, &Option<String>),
    loser: (&str, &Option<String>),
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if non_empty(winner.1).zip(non_empty(loser.1)).is_some_and(|(winner, loser)| winner != loser) {
        let message = format!("has no effect beside `{}`; remove one", winner.0);
        report.push(NO_EFFECT.at(&at.field(loser.0), message));
    }
}

/// `at` is the spec.
pub(super) fn root_volume_has_a_size(
    size: Option<i32>,
    options: [&Option<String>; 2],
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let size = size.unwrap_or_default();
    if size < 0 || (size == 0 && options.iter().any(|option| non_empty(option).is_some())) {
        let message = "is not above 0, so the server boots without a volume; set the size in GiB";
        report.push(UNSET.at(&at.field("rootVolume").field("diskSize"), message));
    }
}

fn group_ids_are_distinct(
    spec: &alpha6::OpenStackMachineSpec,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    for (index, port) in indexed(&spec.ports) {
        check_set(
            &port.security_groups,
            &at.field("ports").index(index).field("securityGroups"),
            report,
        );
    }
}

fn flavor_is_named_once(spec: &beta1::OpenStackMachineSpec, at: &Cursor<'_>, report: &mut Report) {
    one_wins(("flavorID", &spec.flavor_id), ("flavor", &spec.flavor), at, report);
}

/// The structs that it shares with `v1beta1` have that version's bounds in their tables.
fn keeps_the_tighter_bounds(
    spec: &hub::OpenStackMachineSpec,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    required_text_is_not_empty(spec, at, report);
    for (index, hint) in indexed(&spec.scheduler_hint_additional_properties) {
        if let Some(number) = hint
            .value
            .as_ref()
            .and_then(|value| value.number)
            .filter(|n| i32::try_from(*n).is_err())
        {
            let hints = at.field("schedulerHintAdditionalProperties");
            let message = format!("must be {}, not {number}", between(&(i32::MIN..=i32::MAX)));
            report
                .push(OUT_OF_RANGE.at(&hints.index(index).field("value").field("number"), message));
        }
    }
}

pub(super) fn required_text_is_not_empty(value: &impl Wire, at: &Cursor<'_>, report: &mut Report) {
    value.inspect(at, &mut EmptyText(report));
}

struct EmptyText<'a>(&'a mut Report);

impl Inspector for EmptyText<'_> {
    fn record(&mut self, _: &dyn Record, _: &Cursor<'_>) {}

    fn field<T: Wire>(&mut self, field: &Field, _: Dialect, value: Option<&T>, at: &Cursor<'_>) {
        // These are Kubernetes' own structs, with its own bounds.
        let is_foreign = matches!(field.name, "floatingIPPoolRef" | "addresses" | "conditions");
        let Some(value) = value.filter(|_| !is_foreign) else { return };
        let is_bounded = field.length.as_ref().is_some_and(|allowed| !allowed.contains(&0));
        let is_text = matches!(field.shape, Shape::Text);
        if field.required && is_text && !is_bounded && matches!(value.as_view(), View::Text("")) {
            self.0.push(EMPTY.at(at, "must not be empty in v1beta2; set it"));
        }
        value.inspect(at, self);
    }

    fn item<T: Wire>(&mut self, item: &T, at: &Cursor<'_>) {
        item.inspect(at, self);
    }
}
