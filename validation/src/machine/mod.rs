//! The rules of `machine.openshift.io/v1beta1`.

mod hooks;
mod provider_spec;
mod set;
mod spec;
mod status;

use machine_api_types::Cursor;
use machine_api_types::machine::v1beta1::{Machine, labels};
use machine_api_types::text::non_empty;
use machine_api_types::wire::is_malformed;

pub(crate) use self::provider_spec::check_type_meta;
pub(crate) use self::spec::Surroundings;
use crate::valid::Rules;
use crate::{Context, Report, metadata, structure};

impl Rules for Machine {
    fn fill_defaults(&mut self, context: &Context) {
        // An existing label stays, even a wrong one: it is how the machine's instance is found.
        if let Some(cluster_id) = non_empty(&context.cluster_id)
            && !self
                .metadata
                .labels
                .as_ref()
                .is_some_and(|all| all.contains_key(labels::CLUSTER_ID))
            && !is_malformed(self, &["metadata", "labels"])
        {
            let all = self.metadata.labels.get_or_insert_default();
            all.insert(labels::CLUSTER_ID.to_owned(), cluster_id.to_owned());
        }
        if let Some(spec) = &mut self.spec {
            spec::fill_defaults(spec, context);
        }
    }

    fn check(&self, context: &Context, report: &mut Report) {
        structure::check(self, context, report);
        metadata::check(&self.metadata, report);
        let surroundings = Surroundings { labels: self.metadata.labels.as_ref(), context };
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
