//! Checks the parts of a status that a Machine and a MachineSet share.

use machine_api_types::FeatureGate;
use machine_api_types::machine::v1beta1::AuthoritativeApiStatus::{self, Migrating};
use machine_api_types::machine::v1beta1::{Condition, MachineSetStatus, MachineStatus};

use crate::codes::{Rule, error};
use crate::lists::check_unique;
use crate::paths::STATUS;
use crate::{Context, Reason, Report};

const HAND_OVER: Rule = error(Reason::Invalid, "hand-over");

/// Checks that no two conditions have the same type.
pub(super) fn check_conditions(conditions: &Option<Vec<Condition>>, report: &mut Report) {
    let at = &STATUS.field("conditions");
    check_unique(conditions, "type", |condition| condition.type_.as_deref(), at, report);
}

/// Holds the fields of a status that track a migration between Machine API and Cluster API.
pub(super) struct MigrationStatus<'a> {
    authoritative_api: Option<&'a AuthoritativeApiStatus>,
    synchronized_generation: Option<i64>,
}

impl<'a> MigrationStatus<'a> {
    pub(super) fn of_machine(status: &'a MachineStatus) -> Self {
        Self {
            authoritative_api: status.authoritative_api.as_ref(),
            synchronized_generation: status.synchronized_generation,
        }
    }

    pub(super) fn of_machine_set(status: &'a MachineSetStatus) -> Self {
        Self {
            authoritative_api: status.authoritative_api.as_ref(),
            synchronized_generation: status.synchronized_generation,
        }
    }

    fn is_migrating(&self) -> bool {
        self.authoritative_api == Some(&Migrating)
    }
}

/// Checks that an update hands the object from one API to the other only through `Migrating`.
///
/// Call it only if both objects have a status: an update without one leaves the stored one as it
/// is.
pub(super) fn check_migration(
    old: &MigrationStatus<'_>,
    new: &MigrationStatus<'_>,
    context: &Context,
    report: &mut Report,
) {
    if !context.feature_gates.is_enabled(FeatureGate::MachineApiMigration) {
        return;
    }
    if old.authoritative_api.is_some() && old.authoritative_api != new.authoritative_api {
        let at = &STATUS.field("authoritativeAPI");
        if new.authoritative_api.is_none() {
            report.push(HAND_OVER.at(at, "cannot be removed once it is set"));
        } else if !old.is_migrating() && !new.is_migrating() {
            let message = "cannot go from one API to the other; set Migrating first";
            report.push(HAND_OVER.at(at, message));
        }
    }
    let migration_ends = old.is_migrating() && !new.is_migrating();
    if new.synchronized_generation < old.synchronized_generation && !migration_ends {
        let message = "can only go down as authoritativeAPI leaves Migrating";
        report.push(HAND_OVER.at(&STATUS.field("synchronizedGeneration"), message));
    }
}
