//! Checks an Etcd, the object that configures OpenShift's etcd operator.

use machine_api_types::internal::Cursor;
use machine_api_types::operator::v1::{Etcd, ManagedEtcdKind};

use crate::codes::NO_EFFECT;
use crate::lists::check_unique;
use crate::paths::{SPEC, STATUS};
use crate::rules::Rules;
use crate::{Context, Report, metadata};

const CONDITIONS: Cursor<'_> = STATUS.field("conditions");

impl Rules for Etcd {
    // `managedEtcdKind` stays unset, since upstream's CRD does not know it.
    fn fill_defaults(&mut self, _: &Context) {}

    fn check(&self, context: &Context, report: &mut Report) {
        metadata::check_singleton(&self.metadata, report);
        if let Some(status) = &self.status {
            let conditions = &status.conditions;
            check_unique(conditions, "type", |item| item.type_.as_deref(), &CONDITIONS, report);
        }
        check_managed_etcd_kind(self, context, report);
    }

    fn check_update(&self, _: &Self, _: &Context, _: &mut Report) {}
}

/// Warns if the spec asks for an external etcd under a topology that ignores the request.
fn check_managed_etcd_kind(etcd: &Etcd, context: &Context, report: &mut Report) {
    let Some(topology) = &context.control_plane_topology else { return };
    let Some(spec) = &etcd.spec else { return };
    if spec.managed_etcd_kind == Some(ManagedEtcdKind::External)
        && etcd.managed_etcd_kind(topology) != ManagedEtcdKind::External
    {
        let message = "can be External only under the DualReplica topology, so the operator runs \
                       etcd; remove it";
        report.push(NO_EFFECT.at(&SPEC.field("managedEtcdKind"), message));
    }
}
