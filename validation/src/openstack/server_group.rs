//! The rules of OpenStackServerGroup.

use machine_api_types::infrastructure::{CLUSTER_NAME_LABEL, v1beta1, v1beta2};
use machine_api_types::internal::Cursor;

use super::kinds::SPEC;
use super::versions::fill_identity;
use super::{hub, updates};
use crate::defaults::fill_cluster_label;
use crate::finding::CONFLICT;
use crate::valid::Rules;
use crate::{Context, Report, metadata};

macro_rules! rules {
    ($($version:ident),+) => {$(
        impl Rules for $version::OpenStackServerGroup {
            fn fill_defaults(&mut self, context: &Context) {
                fill_cluster_label(self, CLUSTER_NAME_LABEL, context);
                self.spec.iter_mut().for_each(|spec| fill_identity(&mut spec.identity_ref));
            }

            fn check(&self, _: &Context, report: &mut Report) {
                metadata::check(&self.metadata, report);
                self.spec.iter().for_each(|spec| host_limit_needs_anti_affinity(spec, &SPEC, report));
                self.status.iter().for_each(|status| crate::conditions::check(&status.conditions, &Cursor::ROOT.field("status"), report));
            }

            fn check_change(&self, old: &Self, _: &Context, report: &mut Report) {
                if let (Some(old), Some(new)) = (&old.spec, &self.spec) {
                    updates::check_server_group(old, new, &SPEC, report);
                }
            }
        }
    )+};
}
rules!(v1beta1, v1beta2);

fn host_limit_needs_anti_affinity(
    spec: &hub::OpenStackServerGroupSpec,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    // A missing or unknown policy has a finding of its own.
    let Some(policy) = spec.policy.as_ref().filter(|policy| policy.is_known()) else { return };
    let limit = spec.rules.as_ref().and_then(|rules| rules.max_server_per_host);
    if limit.is_some_and(|limit| limit > 0) && *policy != hub::ServerGroupPolicy::AntiAffinity {
        let message = format!("has no meaning under {policy}; remove it, or use anti-affinity");
        report.push(CONFLICT.at(&at.field("rules").field("maxServerPerHost"), message));
    }
}
