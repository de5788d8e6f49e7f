//! Defaults and checks an `AWSMachineProviderConfig`.
//!
//! `defaults` fills in what is unset. Each of the other files checks one group of the spec's
//! fields, in the order in which `check_spec` calls them.

mod defaults;
mod instance;
mod market;
mod placement;
mod references;
mod tags;
mod volumes;

use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::aws::AwsMachineProviderConfig;

use crate::machine_context::MachineContext;
use crate::platform_rules::PlatformRules;
use crate::{Context, Report};

impl PlatformRules for AwsMachineProviderConfig {
    fn fill_spec_defaults(&mut self, context: &Context) {
        defaults::fill_defaults(self, context);
    }

    fn check_spec(&self, machine: MachineContext<'_>, at: &Cursor<'_>, report: &mut Report) {
        instance::check(self, machine, at, report);
        references::check(self, at, report);
        market::check(self, at, report);
        placement::check(self, machine, at, report);
        volumes::check(&self.block_devices, &at.field("blockDevices"), report);
        tags::check(&self.tags, machine, &at.field("tags"), report);
    }
}
