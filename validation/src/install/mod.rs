//! Checks an install-config, the file from which OpenShift's installer creates a cluster.
//!
//! This file checks the top-level fields, and `names` those of the cluster and its pools.
//! `topology` checks which pools, platforms and fencing go together. `credentials` checks each
//! fencing entry, and `hosts` compares the entries with the bare-metal hosts. `ibmcloud` checks
//! that platform's settings, and `paths` names the fields that these files share.
//!
//! `networks` reads the address ranges, with their defaults. `overlaps`, `ip_versions`,
//! `network_sizes` and `join_subnet` check them, and `virtual_ips` checks the addresses of the API
//! and ingress.
//!
//! An install-config does not say which installer will read it. So what only some versions refuse,
//! or only the agent-based installer, is a warning.

mod credentials;
mod hosts;
mod ibmcloud;
mod ip_versions;
mod join_subnet;
mod names;
mod network_sizes;
mod networks;
mod overlaps;
mod paths;
mod placeholders;
mod topology;
mod virtual_ips;

use machine_api_support::text::{non_empty, quote};
use machine_api_types::install::{Fencing, InstallConfig, InstallFeatureSet};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::gate_setting;

use self::networks::Networks;
use self::paths::{CREDENTIALS, PLATFORM};
use crate::codes::{CONFLICT, REQUIRED, UNKNOWN_VALUE, error};
use crate::lists::{indexed, items};
use crate::paths::NAME;
use crate::rules::Rules;
use crate::{Context, Reason, Report};

/// The versions that the installer reads, which still include its last two betas.
const API_VERSIONS: [&str; 3] = [InstallConfig::API_VERSION, "v1beta3", "v1beta4"];

impl Rules for InstallConfig {
    // The type's own methods know the defaults, so the file can stay as it was written.
    fn fill_defaults(&mut self, _: &Context) {}

    fn check(&self, context: &Context, report: &mut Report) {
        check_version_and_name(self, report);
        check_platform_count(self, report);
        check_feature_gates(self, report);
        topology::check(self, context, report);
        credentials::check(self.fencing_credentials(), &CREDENTIALS, report);
        hosts::check(self, report);
        ibmcloud::check(self, context, report);

        let platform = platform_name(self).unwrap_or_default();
        names::check(self, &platform, report);
        let networks = Networks::read(self, &platform, report);
        overlaps::check(&networks, report);
        ip_versions::check(&networks, &platform, report);
        network_sizes::check(&networks, report);
        join_subnet::check(self, &networks, report);
        virtual_ips::check(self, &platform, &networks, report);
    }

    fn check_update(&self, _: &Self, _: &Context, _: &mut Report) {}
}

/// Checks fencing entries on their own, as they are read from a cluster's Secrets.
impl Rules for Fencing {
    fn fill_defaults(&mut self, _: &Context) {}

    fn check(&self, _: &Context, report: &mut Report) {
        credentials::check(items(&self.credentials), &Cursor::ROOT.field("credentials"), report);
    }

    fn check_update(&self, _: &Self, _: &Context, _: &mut Report) {}
}

/// Returns the platform's key in lower case, if exactly one is set.
fn platform_name(config: &InstallConfig) -> Option<String> {
    let [name] = config.platform.as_ref()?.names().try_into().ok()?;
    Some(name)
}

fn check_version_and_name(config: &InstallConfig, report: &mut Report) {
    if let Some(version) = non_empty(&config.api_version)
        && !API_VERSIONS.contains(&version)
    {
        let message = format!("{} is not supported; use v1", quote(version));
        report.push(UNKNOWN_VALUE.at(&Cursor::ROOT.field("apiVersion"), message));
    }
    if non_empty(&config.metadata.name).is_none() {
        report.push(REQUIRED.at(&NAME, "is required; set it to the cluster's name"));
    }
}

fn check_platform_count(config: &InstallConfig, report: &mut Report) {
    let Some(platform) = &config.platform else { return };
    match platform.names().as_slice() {
        [] => report.push(REQUIRED.at(&PLATFORM, "must have one platform, such as `none: {}`")),
        [_] => {}
        [first, second, ..] => {
            let message = format!("has both {} and {}; keep one", quote(first), quote(second));
            report.push(CONFLICT.at(&PLATFORM, message));
        }
    }
}

fn check_feature_gates(config: &InstallConfig, report: &mut Report) {
    let at = &Cursor::ROOT.field("featureGates");
    let has_settings = !items(&config.feature_gates).is_empty();
    if has_settings && config.feature_set != Some(InstallFeatureSet::CustomNoUpgrade) {
        let message = "needs `featureSet: CustomNoUpgrade`; set that, or remove this";
        report.push(CONFLICT.at(at, message));
    }
    for (index, setting) in indexed(&config.feature_gates) {
        if gate_setting(setting).is_none() {
            let message = "must be written `Name=true` or `Name=false`";
            report.push(error(Reason::Invalid, "gate-syntax").at(&at.index(index), message));
        }
    }
}
