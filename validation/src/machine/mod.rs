//! The rules of `machine.openshift.io/v1beta1`.

mod hooks;
mod provider_spec;
mod set;
mod spec;
mod status;

use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::{Machine, labels};

pub(crate) use self::provider_spec::{PlatformRules, check_type_meta};
pub(crate) use self::spec::Surroundings;
use crate::defaults::fill_cluster_label;
use crate::valid::Rules;
use crate::{Context, Report, metadata};

impl Rules for Machine {
    fn fill_defaults(&mut self, context: &Context) {
        fill_cluster_label(self, labels::CLUSTER_ID, context);
        if let Some(spec) = &mut self.spec {
            spec::fill_defaults(spec, context);
        }
    }

    fn check(&self, context: &Context, report: &mut Report) {
        metadata::check(&self.metadata, report);
        if self.ibmcloud().is_some() {
            crate::ibmcloud::check_instance_name(&self.metadata, false, report);
        }
        let surroundings = Surroundings {
            labels: self.metadata.labels.as_ref(),
            context,
            is_in_machine: true,
            makes_several: false,
        };
        spec::check(self.spec.as_ref(), surroundings, &Cursor::ROOT, report);
        if let Some(status) = &self.status {
            status::check_conditions(&status.conditions, report);
        }
    }

    fn check_change(&self, old: &Self, context: &Context, report: &mut Report) {
        hooks::check_frozen_during_deletion(old, self, report);
        let [old, new] = [old, self].map(|machine| machine.status.as_ref().map(Into::into));
        status::check_hand_over(old, new, context, report);
    }
}
