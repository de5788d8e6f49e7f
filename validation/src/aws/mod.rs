//! The defaults and rules of `AWSMachineProviderConfig`.

mod defaults;
mod instance;
mod market;
mod placement;
mod references;
mod tags;
mod volumes;

use machine_api_types::Cursor;
use machine_api_types::machine::v1beta1::aws::AwsMachineProviderConfig as Config;

pub(crate) use self::defaults::fill_defaults;
use crate::Report;
use crate::machine::Surroundings;

pub(crate) fn check(
    config: &Config,
    machine: Surroundings<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    instance::check(config, machine, at, report);
    references::check(config, at, report);
    market::check(config, at, report);
    placement::check(config, machine, at, report);
    volumes::check(&config.block_devices, &at.field("blockDevices"), report);
    tags::check(&config.tags, machine, &at.field("tags"), report);
}
