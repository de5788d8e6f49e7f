//! Defaults and checks a `NutanixMachineProviderConfig`.
//!
//! `identifier` and `size` each check one sort of value, wherever it stands. Each of the other
//! files checks one group of the spec's fields.

mod categories;
mod devices;
mod identifier;
mod placement;
mod size;

use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1::nutanix::NutanixMachineProviderConfig as Config;

use crate::defaults::set_default;
use crate::local_secrets::{WORKER_USER_DATA, check_secret_name, check_user_data_secret};
use crate::machine_context::MachineContext;
use crate::platform_rules::{ExpectedType, PlatformRules};
use crate::{Context, Report};

const CREDENTIALS_SECRET: &str = "nutanix-credentials";

// Below these sizes OpenShift's webhook only warns, and its controller then fails the machine.
const MIN_MEMORY_GIB: i64 = 2;
const MIN_SYSTEM_DISK_GIB: i64 = 20;

const EXPECTED_TYPE: ExpectedType = ExpectedType {
    kind: Config::KIND,
    api_version: Config::API_VERSION,
    other_api_versions: &["nutanixproviderconfig.openshift.io/v1beta1"],
};

impl PlatformRules for Config {
    fn fill_spec_defaults(&mut self, _: &Context) {
        let user_data = || WORKER_USER_DATA.into();
        set_default(self, "userDataSecret", |it| &mut it.user_data_secret, user_data);
        let credentials = || CREDENTIALS_SECRET.into();
        set_default(self, "credentialsSecret", |it| &mut it.credentials_secret, credentials);
    }

    fn check_spec(&self, machine: MachineContext<'_>, at: &Cursor<'_>, report: &mut Report) {
        EXPECTED_TYPE.check(self.kind.as_deref(), self.api_version.as_deref(), machine, at, report);
        placement::check(self, machine.cluster, at, report);
        if let Some(image) = &self.image {
            identifier::check(image, &at.field("image"), report);
        }
        size::check(&self.memory_size, MIN_MEMORY_GIB, &at.field("memorySize"), report);
        let at_system_disk = at.field("systemDiskSize");
        size::check(&self.system_disk_size, MIN_SYSTEM_DISK_GIB, &at_system_disk, report);
        devices::check_data_disks(&self.data_disks, &at.field("dataDisks"), report);
        devices::check_gpus(&self.gpus, &at.field("gpus"), report);
        categories::check(&self.categories, &at.field("categories"), report);
        let at_user_data = at.field("userDataSecret");
        check_user_data_secret(&self.user_data_secret, machine, &at_user_data, report);
        check_secret_name(&self.credentials_secret, &at.field("credentialsSecret"), report);
    }
}
