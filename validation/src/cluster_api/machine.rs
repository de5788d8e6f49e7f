//! Defaults and checks Cluster API's Machine.

use machine_api_types::cluster::v1beta2::{Machine, MachineDeletion, MachineStatus};
use machine_api_types::meta::v1::ObjectMeta;

use super::label;
use super::machine_spec::{self, Role};
use super::status::check_addresses;
use crate::codes::EMPTY_BLOCK;
use crate::defaults::set_default;
use crate::lists::items;
use crate::paths::{SPEC, STATUS};
use crate::rules::Rules;
use crate::{Context, Report, conditions, metadata};

const CONTROL_PLANE_LABEL: &str = "cluster.x-k8s.io/control-plane";
const POOL_NAME_LABEL: &str = "cluster.x-k8s.io/pool-name";

const NODE_DELETION_TIMEOUT_SECONDS: i32 = 10;

impl Rules for Machine {
    fn fill_defaults(&mut self, _: &Context) {
        let Some(spec) = &mut self.spec else { return };
        machine_spec::fill_defaults(spec);
        set_default(spec, "deletion", |it| &mut it.deletion, MachineDeletion::default);
        if let Some(deletion) = &mut spec.deletion {
            set_default(
                deletion,
                "nodeDeletionTimeoutSeconds",
                |it| &mut it.node_deletion_timeout_seconds,
                || NODE_DELETION_TIMEOUT_SECONDS,
            );
        }
        let cluster_name = spec.cluster_name.clone();
        machine_spec::fill_cluster_label(self, cluster_name);
    }

    fn check(&self, _: &Context, report: &mut Report) {
        metadata::check_for_api_server(&self.metadata, report);
        if let Some(spec) = &self.spec {
            machine_spec::check_cluster_name(&spec.cluster_name, &self.metadata, report);
            machine_spec::check(spec, role_of(&self.metadata), &SPEC, report);
        }
        if let Some(status) = &self.status {
            check_status(status, report);
        }
    }

    fn check_update(&self, old: &Self, _: &Context, report: &mut Report) {
        if let (Some(old), Some(new)) = (&old.spec, &self.spec) {
            machine_spec::check_same_cluster(&old.cluster_name, &new.cluster_name, report);
        }
    }
}

fn role_of(metadata: &ObjectMeta) -> Role {
    let has_pool_owner =
        items(&metadata.owner_references).iter().any(|owner| owner.kind == "MachinePool");
    Role {
        is_control_plane: label(metadata, CONTROL_PLANE_LABEL).is_some(),
        is_in_pool: has_pool_owner || label(metadata, POOL_NAME_LABEL).is_some(),
    }
}

fn check_status(status: &MachineStatus, report: &mut Report) {
    conditions::check(&status.conditions, &STATUS, report);
    check_addresses(&status.addresses, report);
    if let Some(progress) = &status.initialization
        && progress.infrastructure_provisioned.is_none()
        && progress.bootstrap_data_secret_created.is_none()
    {
        report.push(EMPTY_BLOCK.at(&STATUS.field("initialization"), "sets nothing; remove it"));
    }
}
