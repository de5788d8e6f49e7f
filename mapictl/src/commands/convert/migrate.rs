//! Splits an OpenShift object into Cluster API's two, or writes the one that a pair was joined to.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use machine_api::conversion::Warning;
use machine_api::manifest::edit::Change;
use machine_api::migration::{MigrateError, Pair, PairKey, to_cluster_api};
use machine_api::types::{Object, Platform};
use machine_api::validation::{apply_defaults, stated_platform};

use super::CLUSTER_API;
use super::object::{Converter, has_spec_without_kind};
use super::pairs::Outcome;
use crate::console::ExitStatus;

/// This is a note, and not a warning, since a manifest does not show whether there is such a server.
const SERVER_OF_SAME_NAME: &str = "both APIs find an OpenStack server by its Machine's name; if this \
    one is running, hand it over with `spec.authoritativeAPI`, or give the result another name";

/// Remembers the templates that a run has written, so that a shared one is written once.
#[derive(Default)]
pub(super) struct WrittenTemplates {
    /// For a folder and a template in it, the name of its first MachineSet, and the template.
    by_key: HashMap<(PathBuf, PairKey), (Option<String>, Object)>,
}

impl WrittenTemplates {
    /// Returns whether another MachineSet in `folder` has brought the same template.
    fn has(&mut self, pair: &Pair, folder: &Path) -> bool {
        let Some(key) = PairKey::of_owner(&pair.owner) else { return false };
        let name = &pair.owner.metadata().name;
        let (first_name, template) = self
            .by_key
            .entry((folder.to_owned(), key))
            .or_insert_with(|| (name.clone(), pair.infrastructure.clone()));
        first_name != name && *template == pair.infrastructure
    }
}

/// Returns whether this is an OpenShift Machine or MachineSet that may become a pair.
pub(super) fn is_movable(object: &Object) -> bool {
    matches!(object, Object::Machine(_) | Object::MachineSet(_))
        && (has_spec_without_kind(object)
            || matches!(stated_platform(object), Some(Platform::Aws | Platform::OpenStack)))
}

/// Returns whether this is an OpenShift Machine on OpenStack that says nothing of who manages its
/// server. The conversion itself warns of one that has a provider ID.
fn may_have_server(object: &Object) -> bool {
    let Object::Machine(machine) = object else { return false };
    let Some(spec) = &machine.spec else { return false };
    stated_platform(object) == Some(Platform::OpenStack)
        && spec.provider_id.is_none()
        && spec.authoritative_api.is_none()
}

impl Converter<'_> {
    /// Converts an OpenShift Machine or MachineSet of a file in `folder`.
    pub(super) fn split(
        &mut self,
        mut object: Object,
        written: &mut WrittenTemplates,
        folder: &Path,
    ) -> Change<Object> {
        // These are OpenShift's defaults, which its webhook will no longer fill in.
        // They would read the spec as the cluster's platform, and so hide a mismatch.
        let is_on_other_platform = stated_platform(&object)
            .zip(self.context.platform)
            .is_some_and(|(stated, given)| stated != given);
        if self.args.defaults && !is_on_other_platform {
            apply_defaults(&mut object, self.context);
        }
        let lacks_kind = has_spec_without_kind(&object);
        let may_have_server = may_have_server(&object);
        let reason = match to_cluster_api(object, self.context) {
            Ok(converted) => {
                self.report_warnings(&converted.warnings, self.document);
                if may_have_server {
                    self.note(SERVER_OF_SAME_NAME);
                }
                let pair = converted.object;
                if written.has(&pair, folder) {
                    return Change::Replace(pair.owner);
                }
                return Change::Split(pair.owner, pair.infrastructure);
            }
            Err(MigrateError::OtherPlatform { .. })
                if lacks_kind && self.context.platform.is_none() =>
            {
                "its provider spec has no kind; pass --platform".to_owned()
            }
            Err(MigrateError::PlatformMismatch { stated, cluster }) => {
                let message = self.located(&format!(
                    "its provider spec is for {}, and --infrastructure or --platform says {}; \
                     give those of its own cluster, or correct the spec's kind",
                    stated.as_str(),
                    cluster.as_str()
                ));
                self.console.error(ExitStatus::Failure, message);
                return Change::Keep;
            }
            Err(error @ MigrateError::NoClusterName) => format!("{error} with --cluster-id"),
            Err(error) => error.to_string(),
        };
        self.leave(&reason)
    }

    /// Returns the change to a document that is a half of a pair.
    pub(super) fn join(&mut self, outcome: Outcome) -> Change<Object> {
        match outcome {
            Outcome::Joined(converted, other) => {
                let (of_other, own): (Vec<_>, Vec<_>) =
                    converted.warnings.into_iter().partition(Warning::is_in_infrastructure);
                self.report_warnings(&own, self.document);
                self.report_warnings(&of_other, &other);
                let mut object = converted.object;
                if may_have_server(&object) {
                    self.note(SERVER_OF_SAME_NAME);
                }
                if self.args.defaults {
                    apply_defaults(&mut object, self.context);
                }
                Change::Merge(object, other)
            }
            Outcome::Absorbed => Change::Remove,
            Outcome::Left(reason) => self.leave(&reason),
            Outcome::OtherPlatform(reason) => {
                self.note(&format!("it is left as it is, since {reason}"));
                Change::Keep
            }
        }
    }

    /// Warns of an AWSMachine or a template of one that nothing in the input refers to.
    pub(super) fn leave_lone_half(&mut self) -> Change<Object> {
        let Ok(Some(object)) = self.document.object() else { return Change::Keep };
        let owner = if object.kind().ends_with("Template") { "MachineSet" } else { "Machine" };
        self.leave(&format!(
            "its other half, the {owner} of {CLUSTER_API} that refers to it, is not in the input"
        ))
    }

    fn leave(&mut self, reason: &str) -> Change<Object> {
        self.warn(&format!("it is left as it is, since {reason}"));
        Change::Keep
    }
}
