//! Defaults and checks an Infrastructure, the object in which OpenShift describes its platform.
//!
//! - `clouds` has the rules for AWS, Azure, Google Cloud, IBM Cloud and Power Virtual Server.
//! - `on_premises` has those that the platforms with virtual IP addresses share.
//! - `nutanix` and `vsphere` have those of the failure domains on these two platforms.
//! - `defaults`, `updates` and `status_updates` cover every platform.
//! - `formats` recognises text as an API server does, and `paths` names the shared fields.

mod clouds;
mod defaults;
mod formats;
mod nutanix;
mod on_premises;
mod paths;
mod status_updates;
mod updates;
mod vsphere;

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
            if let Some(spec) = &platform.nutanix {
                nutanix::check(spec, context, report);
            }
            if let Some(spec) = &platform.vsphere {
                vsphere::check(spec, context, report);
            }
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
