//! Defaults and checks an Infrastructure, the object in which OpenShift describes its platform.
//!
//! `clouds` has the rules for AWS and IBM Cloud, and `on_premises` those for bare metal and
//! OpenStack. `defaults` and `updates` cover every platform, and `paths` names the fields that
//! these files share.

mod clouds;
mod defaults;
mod on_premises;
mod paths;
mod updates;

use machine_api_types::config::v1::Infrastructure;

use crate::rules::Rules;
use crate::{Context, Report, metadata};

impl Rules for Infrastructure {
    fn fill_defaults(&mut self, context: &Context) {
        defaults::fill_defaults(self, context);
    }

    fn check(&self, context: &Context, report: &mut Report) {
        metadata::check_singleton(&self.metadata, report);
        if let Some(spec) = &self.spec
            && let Some(platform) = &spec.platform_spec
        {
            clouds::check_spec(platform, context, report);
            on_premises::check_spec(platform, report);
        }
        if let Some(status) = &self.status
            && let Some(platform) = &status.platform_status
        {
            clouds::check_status(platform, report);
            on_premises::check_status(platform, context, report);
        }
    }

    fn check_update(&self, old: &Self, context: &Context, report: &mut Report) {
        updates::check(old, self, context, report);
    }
}
