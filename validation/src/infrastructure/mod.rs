//! The rules of an Infrastructure.

mod clouds;
mod defaults;
mod on_premises;
mod updates;

use machine_api_types::config::v1::Infrastructure;
use machine_api_types::internal::Cursor;

use crate::valid::Rules;
use crate::{Context, Report, metadata};

const SPEC: Cursor<'_> = Cursor::ROOT.field("spec");
const STATUS: Cursor<'_> = Cursor::ROOT.field("status");
const PLATFORM_SPEC: Cursor<'_> = SPEC.field("platformSpec");
const PLATFORM_STATUS: Cursor<'_> = STATUS.field("platformStatus");

impl Rules for Infrastructure {
    fn fill_defaults(&mut self, context: &Context) {
        defaults::fill_all(self, context);
    }

    fn check(&self, context: &Context, report: &mut Report) {
        metadata::check_singleton(&self.metadata, report);
        if let Some(spec) = self.spec.as_ref().and_then(|spec| spec.platform_spec.as_ref()) {
            clouds::check_spec(spec, context, report);
            on_premises::check_spec(spec, report);
        }
        if let Some(status) =
            self.status.as_ref().and_then(|status| status.platform_status.as_ref())
        {
            clouds::check_status(status, report);
            on_premises::check_status(status, context, report);
        }
    }

    fn check_change(&self, old: &Self, context: &Context, report: &mut Report) {
        updates::check(old, self, context, report);
    }
}
