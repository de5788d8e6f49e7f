//! Decides which objects are versions of one another.
//!
//! A family is a set of such versions. Each kind is a family of its own, with the steps of its row
//! in the table of kinds. The table here adds OpenShift's kinds to those families, by the platform
//! of their provider spec.

use super::step::Step;
use crate::infrastructure::v1beta2;
use crate::machine::v1beta1::{Machine, MachineSet, ProviderSpecValue};
use crate::{Kind, Object, Platform};

/// Pairs a Cluster API kind with the OpenShift kind that is its last version on one platform.
struct Family {
    cluster_api: Kind,
    openshift: Kind,
    platform: Platform,
    /// The step from the newest version of `cluster_api` to `openshift`.
    last_step: Step,
}

const FAMILIES: &[Family] = &[
    Family {
        cluster_api: Kind::OPENSTACK_MACHINE,
        openshift: Kind::MACHINE,
        platform: Platform::OpenStack,
        last_step: Step::between::<v1beta2::OpenStackMachine, Machine>(),
    },
    Family {
        cluster_api: Kind::OPENSTACK_MACHINE_TEMPLATE,
        openshift: Kind::MACHINE_SET,
        platform: Platform::OpenStack,
        last_step: Step::between::<v1beta2::OpenStackMachineTemplate, MachineSet>(),
    },
];

/// Returns the steps between all the versions that `object` can be written in, oldest first.
pub(super) fn steps_for(object: &Object) -> Vec<&'static Step> {
    let Some(kind) = Kind::of(object.api_version(), object.kind()) else { return Vec::new() };
    let platform = object.provider_spec().and_then(ProviderSpecValue::platform);
    for family in FAMILIES {
        let is_openshift_member = kind == family.openshift && platform == Some(family.platform);
        if kind == family.cluster_api || is_openshift_member {
            return family.cluster_api.info.steps.iter().chain([&family.last_step]).collect();
        }
    }
    kind.info.steps.iter().collect()
}
