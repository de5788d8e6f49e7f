//! Defaults and checks a `VSphereMachineProviderSpec`.
//!
//! Each file checks one group of the spec's fields. The rules here, and not the fields, demand the
//! template, the workspace and the network, since a ControlPlaneMachineSet leaves those to its
//! failure domains.

mod clone;
mod data_disks;
mod network;
mod tags;
mod workspace;

use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::vsphere::VSphereMachineProviderSpec as Spec;

use crate::defaults::set_default;
use crate::local_secrets::{WORKER_USER_DATA, check_secret_name, check_user_data_secret};
use crate::machine_context::MachineContext;
use crate::platform_rules::{ExpectedType, PlatformRules};
use crate::{Context, Report};

const CREDENTIALS_SECRET: &str = "vsphere-cloud-credentials";

const EXPECTED_TYPE: ExpectedType = ExpectedType {
    kind: Spec::KIND,
    api_version: Spec::API_VERSION,
    other_api_versions: &[
        "vsphereprovider.openshift.io/v1beta1",
        "machine.openshift.io/v1",
        "vsphereprovider.openshift.io/v1",
    ],
};

impl PlatformRules for Spec {
    fn fill_spec_defaults(&mut self, _: &Context) {
        let user_data = || WORKER_USER_DATA.into();
        set_default(self, "userDataSecret", |it| &mut it.user_data_secret, user_data);
        let credentials = || CREDENTIALS_SECRET.into();
        set_default(self, "credentialsSecret", |it| &mut it.credentials_secret, credentials);
    }

    fn has_all_defaults(&self) -> bool {
        self.user_data_secret.is_some() && self.credentials_secret.is_some()
    }

    fn check_spec(&self, machine: MachineContext<'_>, at: &Cursor<'_>, report: &mut Report) {
        EXPECTED_TYPE.check(self.kind.as_deref(), self.api_version.as_deref(), machine, at, report);
        clone::check(self, at, report);
        workspace::check(&self.workspace, machine.cluster, &at.field("workspace"), report);
        network::check(&self.network, machine, &at.field("network"), report);
        data_disks::check(&self.data_disks, &at.field("dataDisks"), report);
        tags::check(&self.tag_ids, &at.field("tagIDs"), report);
        let at_user_data = at.field("userDataSecret");
        check_user_data_secret(&self.user_data_secret, machine, &at_user_data, report);
        check_secret_name(&self.credentials_secret, &at.field("credentialsSecret"), report);
    }
}
