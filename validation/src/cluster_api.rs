//! Checks Cluster API's Machine, MachineSet, AWSMachine and AWSMachineTemplate.

use machine_api_types::cluster::v1beta2::{Machine, MachineSet};
use machine_api_types::infrastructure::v1beta2::{AwsMachine, AwsMachineTemplate};

use crate::rules::Rules;
use crate::{Context, Report, metadata};

macro_rules! impl_rules {
    ($($kind:ty),+) => {$(
        impl Rules for $kind {
            fn fill_defaults(&mut self, _: &Context) {}

            fn check(&self, _: &Context, report: &mut Report) {
                metadata::check_for_api_server(&self.metadata, report);
            }

            fn check_update(&self, _: &Self, _: &Context, _: &mut Report) {}
        }
    )+};
}

impl_rules!(Machine, MachineSet, AwsMachine, AwsMachineTemplate);
