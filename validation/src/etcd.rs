//! The rules of the etcd operator's Etcd.

use machine_api_types::internal::Cursor;
use machine_api_types::operator::v1::{Etcd, ManagedEtcdKind};

use crate::finding::NO_EFFECT;
use crate::lists::check_unique;
use crate::valid::Rules;
use crate::{Context, Report, metadata};

impl Rules for Etcd {
    // `managedEtcdKind` stays unset: upstream's CRD does not know it.
    fn fill_defaults(&mut self, _: &Context) {}

    fn check(&self, context: &Context, report: &mut Report) {
        metadata::check_singleton(&self.metadata, report);
        if let Some(status) = &self.status {
            let at = Cursor::ROOT.field("status");
            check_unique(
                &status.conditions,
                "type",
                |one| one.type_.as_deref(),
                &at.field("conditions"),
                report,
            );
        }
        let asked = self.spec.as_ref().and_then(|spec| spec.managed_etcd_kind.as_ref());
        if let Some(topology) = &context.control_plane_topology
            && asked == Some(&ManagedEtcdKind::External)
            && self.managed_etcd_kind(topology) != ManagedEtcdKind::External
        {
            report.push(NO_EFFECT.at(&Cursor::ROOT.field("spec").field("managedEtcdKind"), "can be External only under the DualReplica topology, so the operator runs etcd; remove it"));
        }
    }

    fn check_change(&self, _: &Self, _: &Context, _: &mut Report) {}
}
