//! Defaults and checks an OpenStackServerGroup. Both of its versions have the same rules.

use machine_api_types::infrastructure::v1beta2::openstack as hub;
use machine_api_types::infrastructure::{CLUSTER_NAME_LABEL, v1beta1, v1beta2};
use machine_api_types::internal::Cursor;

use super::updates;
use super::versions::fill_identity_type;
use crate::codes::CONFLICT;
use crate::defaults::set_default_cluster_label;
use crate::paths::{SPEC, STATUS};
use crate::rules::Rules;
use crate::{Context, Report, conditions, metadata};

macro_rules! impl_rules {
    ($version:ident) => {
        impl Rules for $version::OpenStackServerGroup {
            fn fill_defaults(&mut self, context: &Context) {
                set_default_cluster_label(self, CLUSTER_NAME_LABEL, context);
                if let Some(spec) = &mut self.spec {
                    fill_identity_type(&mut spec.identity_ref);
                }
            }

            fn check(&self, _: &Context, report: &mut Report) {
                metadata::check(&self.metadata, report);
                if let Some(spec) = &self.spec {
                    check_max_server_per_host(spec, &SPEC, report);
                }
                if let Some(status) = &self.status {
                    conditions::check(&status.conditions, &STATUS, report);
                }
            }

            fn check_update(&self, old: &Self, _: &Context, report: &mut Report) {
                if let (Some(old), Some(new)) = (&old.spec, &self.spec) {
                    updates::check_server_group(old, new, &SPEC, report);
                }
            }
        }
    };
}

impl_rules!(v1beta1);
impl_rules!(v1beta2);

/// Refuses a limit of servers on each host under any policy but `anti-affinity`.
fn check_max_server_per_host(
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
