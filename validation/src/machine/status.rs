//! The rules that the statuses of a Machine and a MachineSet share.

use machine_api_types::FeatureGate;
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::AuthoritativeApiStatus::{self, Migrating};
use machine_api_types::machine::v1beta1::{Condition, MachineSetStatus, MachineStatus};

use crate::finding::error;
use crate::lists::check_unique;
use crate::{Context, Reason, Report};

const STATUS: Cursor<'_> = Cursor::ROOT.field("status");

pub(super) fn check_conditions(conditions: &Option<Vec<Condition>>, report: &mut Report) {
    let at = &STATUS.field("conditions");
    check_unique(conditions, "type", |condition| condition.type_.as_deref(), at, report);
}

/// The part of a status that tracks a hand-over between Machine API and Cluster API.
pub(super) struct HandOver<'a> {
    authority: Option<&'a AuthoritativeApiStatus>,
    generation: Option<i64>,
}

impl<'a> From<&'a MachineStatus> for HandOver<'a> {
    fn from(status: &'a MachineStatus) -> Self {
        Self {
            authority: status.authoritative_api.as_ref(),
            generation: status.synchronized_generation,
        }
    }
}

impl<'a> From<&'a MachineSetStatus> for HandOver<'a> {
    fn from(status: &'a MachineSetStatus) -> Self {
        Self {
            authority: status.authoritative_api.as_ref(),
            generation: status.synchronized_generation,
        }
    }
}

/// A new object without a status leaves the stored one as it is.
pub(super) fn check_hand_over(
    old: Option<HandOver<'_>>,
    new: Option<HandOver<'_>>,
    context: &Context,
    report: &mut Report,
) {
    let Some((old, new)) = old.zip(new) else { return };
    if !context.feature_gates.is_enabled(FeatureGate::MachineApiMigration) {
        return;
    }
    let mut refuse = |field, message: &str| {
        report.push(error(Reason::Invalid, "hand-over").at(&STATUS.field(field), message));
    };
    match (old.authority, new.authority) {
        (Some(_), None) => refuse("authoritativeAPI", "cannot be removed once it is set"),
        (Some(old), Some(new)) if old != new && *old != Migrating && *new != Migrating => {
            refuse("authoritativeAPI", "cannot go from one API to the other; set Migrating first");
        }
        _ => {}
    }
    let migration_ends = old.authority == Some(&Migrating) && new.authority != Some(&Migrating);
    if new.generation < old.generation && !migration_ends {
        refuse("synchronizedGeneration", "can only go down as authoritativeAPI leaves Migrating");
    }
}
