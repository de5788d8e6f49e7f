//! The defaults and rules of `AWSMachineProviderConfig`.

mod defaults;
mod instance;
mod market;
mod placement;
mod references;
mod tags;
mod volumes;

use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::aws::AwsMachineProviderConfig as Config;

use crate::machine::{PlatformRules, Surroundings};
use crate::{Context, Report};

impl PlatformRules for Config {
    fn fill_spec_defaults(&mut self, context: &Context) {
        defaults::fill_defaults(self, context);
    }

    fn check_spec(&self, machine: Surroundings<'_>, at: &Cursor<'_>, report: &mut Report) {
        instance::check(self, machine, at, report);
        references::check(self, at, report);
        market::check(self, at, report);
        placement::check(self, machine, at, report);
        volumes::check(&self.block_devices, &at.field("blockDevices"), report);
        tags::check(&self.tags, machine, &at.field("tags"), report);
    }
}
