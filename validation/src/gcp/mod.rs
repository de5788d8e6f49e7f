//! Defaults and checks a `GCPMachineProviderSpec`.
//!
//! `defaults` fills in what is unset, and `written` looks at list items that were no mappings. Each
//! of the other files checks one group of the spec's fields.

mod defaults;
mod disks;
mod gpus;
mod instance;
mod labels;
mod metadata;
mod names;
mod scheduling;
mod security;
mod written;

use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::gcp::GcpMachineProviderSpec;

use crate::machine_context::MachineContext;
use crate::platform_rules::PlatformRules;
use crate::{Context, Report};

impl PlatformRules for GcpMachineProviderSpec {
    fn fill_spec_defaults(&mut self, context: &Context) {
        defaults::fill_defaults(self, context);
    }

    fn check_spec(&self, machine: MachineContext<'_>, at: &Cursor<'_>, report: &mut Report) {
        instance::check(self, machine, at, report);
        names::check(self, machine, at, report);
        disks::check(self, at, report);
        gpus::check(self, &at.field("gpus"), report);
        scheduling::check(self, at, report);
        security::check(self, at, report);
        labels::check(self, machine, at, report);
        metadata::check(&self.gcp_metadata, &at.field("gcpMetadata"), report);
    }
}
