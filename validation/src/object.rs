//! Hands an object of any kind to the rules of its kind.

use machine_api_types::{Cursor, Object};

use crate::finding::{IMMUTABLE, UNKNOWN_VALUE};
use crate::valid::Rules;
use crate::{Context, Report};

impl Rules for Object {
    fn fill_defaults(&mut self, context: &Context) {
        match self {
            Self::Machine(machine) => machine.fill_defaults(context),
            Self::MachineSet(set) => set.fill_defaults(context),
            _ => {}
        }
    }

    fn check(&self, context: &Context, report: &mut Report) {
        match self {
            Self::Machine(machine) => machine.check(context, report),
            Self::MachineSet(set) => set.check(context, report),
            // The enum is open to other crates; a kind without rules must not pass for valid.
            _ => report.push(
                UNKNOWN_VALUE.at(&Cursor::ROOT.field("kind"), "has no rules in this release"),
            ),
        }
    }

    fn check_change(&self, old: &Self, context: &Context, report: &mut Report) {
        match (self, old) {
            (Self::Machine(new), Self::Machine(old)) => new.check_change(old, context, report),
            (Self::MachineSet(new), Self::MachineSet(old)) => {
                new.check_change(old, context, report)
            }
            _ => report.push(IMMUTABLE.at(
                &Cursor::ROOT.field("kind"),
                format!("cannot change from {}; create a new object", old.kind()),
            )),
        }
    }
}
