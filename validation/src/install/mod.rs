//! The rules of an install-config.

mod credentials;
mod hosts;
mod ibmcloud;
mod shape;

use machine_api_support::text::{non_empty, quote};
use machine_api_types::install::{Fencing, InstallConfig, InstallFeatureSet};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::gate_setting;

use crate::finding::{CONFLICT, REQUIRED, UNKNOWN_VALUE, error};
use crate::lists::indexed;
use crate::valid::Rules;
use crate::{Context, Reason, Report};

const COMPUTE: Cursor<'_> = Cursor::ROOT.field("compute");
const CONTROL_PLANE: Cursor<'_> = Cursor::ROOT.field("controlPlane");
const FENCING: Cursor<'_> = CONTROL_PLANE.field("fencing");
const CREDENTIALS: Cursor<'_> = FENCING.field("credentials");
const PLATFORM: Cursor<'_> = Cursor::ROOT.field("platform");

impl Rules for InstallConfig {
    // Its methods know the defaults, so the file can stay as it was written.
    fn fill_defaults(&mut self, _: &Context) {}

    fn check(&self, context: &Context, report: &mut Report) {
        check_heading(self, report);
        check_gate_settings(self, report);
        shape::check(self, context, report);
        credentials::check(self.fencing_credentials(), &CREDENTIALS, report);
        hosts::check(self, report);
        ibmcloud::check(self, context, report);
    }

    fn check_change(&self, _: &Self, _: &Context, _: &mut Report) {}
}

/// Entries on their own, as they are read from a cluster's Secrets.
impl Rules for Fencing {
    fn fill_defaults(&mut self, _: &Context) {}

    fn check(&self, _: &Context, report: &mut Report) {
        credentials::check(
            self.credentials.as_deref().unwrap_or_default(),
            &Cursor::ROOT.field("credentials"),
            report,
        );
    }

    fn check_change(&self, _: &Self, _: &Context, _: &mut Report) {}
}

fn check_heading(config: &InstallConfig, report: &mut Report) {
    // The installer still reads its last two betas.
    let is_read =
        |version: &&str| [InstallConfig::API_VERSION, "v1beta3", "v1beta4"].contains(version);
    if let Some(version) = non_empty(&config.api_version).filter(|version| !is_read(version)) {
        report.push(UNKNOWN_VALUE.at(
            &Cursor::ROOT.field("apiVersion"),
            format!("{} is not supported; use v1", quote(version)),
        ));
    }
    if non_empty(&config.metadata.name).is_none() {
        report.push(REQUIRED.at(
            &Cursor::ROOT.field("metadata").field("name"),
            "is required; set it to the cluster's name",
        ));
    }
    match config.platform.as_ref().map(|platform| platform.names()).as_deref() {
        Some([]) => {
            report.push(REQUIRED.at(&PLATFORM, "must have one platform, such as `none: {}`"))
        }
        Some([first, second, ..]) => {
            report.push(CONFLICT.at(
                &PLATFORM,
                format!("has both {} and {}; keep one", quote(first), quote(second)),
            ))
        }
        _ => {}
    }
}

fn check_gate_settings(config: &InstallConfig, report: &mut Report) {
    let at = &Cursor::ROOT.field("featureGates");
    let has_settings = config.feature_gates.as_ref().is_some_and(|all| !all.is_empty());
    if has_settings && config.feature_set != Some(InstallFeatureSet::CustomNoUpgrade) {
        report
            .push(CONFLICT.at(at, "needs `featureSet: CustomNoUpgrade`; set that, or remove this"));
    }
    for (index, setting) in indexed(&config.feature_gates) {
        if gate_setting(setting).is_none() {
            report.push(
                error(Reason::Invalid, "gate-syntax")
                    .at(&at.index(index), "must be written `Name=true` or `Name=false`"),
            );
        }
    }
}
