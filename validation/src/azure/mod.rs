//! Defaults and checks an `AzureMachineProviderSpec`.
//!
//! `defaults` fills in what is unset, and `cloud` tells which of Azure's clouds the cluster is in.
//! Each of the other files checks one group of the spec's fields.

mod cloud;
mod data_disks;
mod defaults;
mod diagnostics;
mod disk_types;
mod image;
mod names;
mod network;
mod os_disk;
mod placement;
mod reservation;
mod security;
mod ssh_key;
mod tags;

use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::azure::AzureMachineProviderSpec as Spec;

use crate::local_secrets::check_user_data_role;
use crate::machine_context::MachineContext;
use crate::platform_rules::{ExpectedType, PlatformRules};
use crate::{Context, Report};

const EXPECTED_TYPE: ExpectedType = ExpectedType {
    kind: Spec::KIND,
    api_version: Spec::API_VERSION,
    other_api_versions: &[
        "azureproviderconfig.openshift.io/v1beta1",
        "machine.openshift.io/v1",
        "azureproviderconfig.openshift.io/v1",
    ],
};

impl PlatformRules for Spec {
    fn fill_spec_defaults(&mut self, context: &Context) {
        defaults::fill_defaults(self, context);
    }

    fn has_all_defaults(&self) -> bool {
        defaults::are_filled(self)
    }

    fn check_spec(&self, machine: MachineContext<'_>, at: &Cursor<'_>, report: &mut Report) {
        EXPECTED_TYPE.check(self.kind.as_deref(), self.api_version.as_deref(), machine, at, report);
        let cluster = machine.cluster;
        names::check(self, machine, at, report);
        placement::check(self, cluster, at, report);
        reservation::check(self, &at.field("capacityReservationGroupID"), report);
        network::check(self, cluster, at, report);
        image::check(self, &at.field("image"), report);
        os_disk::check(self, &at.field("osDisk"), report);
        data_disks::check(self, cluster, at, report);
        security::check(self, cluster, at, report);
        diagnostics::check(self, cluster, &at.field("diagnostics"), report);
        ssh_key::check(self, &at.field("sshPublicKey"), report);
        tags::check(self, machine, &at.field("tags"), report);
        if let Some(secret) = &self.user_data_secret {
            let name = secret.name.as_deref();
            check_user_data_role(name, machine, &at.field("userDataSecret"), report);
        }
    }
}
