//! Hands an object of any kind to the rules of its kind.

use machine_api_types::conversion::convert_to;
use machine_api_types::{Cursor, Object};

use crate::finding::{IMMUTABLE, UNKNOWN_VALUE};
use crate::valid::Rules;
use crate::{Context, Report};

const KIND: Cursor<'_> = Cursor::ROOT.field("kind");

macro_rules! rules_by_variant {
    ($($variant:ident),+ $(,)?) => {
        impl Rules for Object {
            fn fill_defaults(&mut self, context: &Context) {
                match self {
                    $(Self::$variant(object) => object.fill_defaults(context),)+
                    _ => {}
                }
            }

            fn check(&self, context: &Context, report: &mut Report) {
                match self {
                    $(Self::$variant(object) => object.check(context, report),)+
                    // The enum is open to other crates; a kind without rules must not pass for valid.
                    _ => report.push(UNKNOWN_VALUE.at(&KIND, "has no rules in this release")),
                }
            }

            fn check_change(&self, old: &Self, context: &Context, report: &mut Report) {
                match (self, old) {
                    $((Self::$variant(new), Self::$variant(old)) => new.check_change(old, context, report),)+
                    _ => report.push(IMMUTABLE.at(&KIND, format!("cannot change from {}; create a new object", old.kind()))),
                }
            }

            fn is_about_status(&self) -> bool {
                match self {
                    $(Self::$variant(object) => object.is_about_status(),)+
                    _ => false,
                }
            }

            fn in_version_of(&self, new: &Self) -> Self {
                let converted = (self.kind() == new.kind()).then(|| convert_to(self.clone(), new.api_version()));
                converted.and_then(Result::ok).map_or_else(|| self.clone(), |converted| converted.object)
            }
        }
    };
}

rules_by_variant!(
    Machine,
    MachineSet,
    OpenStackMachineV1Alpha6,
    OpenStackMachineV1Alpha7,
    OpenStackMachineV1Beta1,
    OpenStackMachineV1Beta2,
    OpenStackMachineTemplateV1Alpha6,
    OpenStackMachineTemplateV1Alpha7,
    OpenStackMachineTemplateV1Beta1,
    OpenStackMachineTemplateV1Beta2,
    OpenStackServerGroupV1Beta1,
    OpenStackServerGroupV1Beta2,
    Infrastructure,
    Etcd,
    PacemakerClusterV1Alpha1,
    PacemakerClusterV1,
    InstallConfig,
);
