//! Checks the two Secrets of a provider spec on the platforms where OpenShift's webhook defaults an
//! absent reference, and refuses one without a name.

use machine_api_support::text::non_empty;
use machine_api_types::core::v1::LocalObjectReference;
use machine_api_types::internal::Cursor;

use crate::codes::{REQUIRED, warning};
use crate::machine_context::MachineContext;
use crate::{Reason, Report};

/// The default `userDataSecret`.
pub(crate) const WORKER_USER_DATA: &str = "worker-user-data";

/// Refuses a reference to a Secret that is there, but has no name.
pub(crate) fn check_secret_name(
    secret: &Option<LocalObjectReference>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if let Some(secret) = secret
        && non_empty(&secret.name).is_none()
    {
        let message = "is required; name the Secret, or remove the reference to get the default";
        report.push(REQUIRED.at(&at.field("name"), message));
    }
}

/// Checks the name of a `userDataSecret`, and warns if it is that of another role.
pub(crate) fn check_user_data_secret(
    secret: &Option<LocalObjectReference>,
    machine: MachineContext<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    check_secret_name(secret, at, report);
    if let Some(secret) = secret {
        check_user_data_role(secret.name.as_deref(), machine, at, report);
    }
}

/// Warns if a control-plane machine's `userDataSecret`, which is at `at`, has the workers' `name`.
pub(crate) fn check_user_data_role(
    name: Option<&str>,
    machine: MachineContext<'_>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    if name == Some(WORKER_USER_DATA) && machine.is_control_plane() {
        let message = "would boot a control-plane machine as a worker; use master-user-data";
        report.push(warning(Reason::Invalid, "worker-user-data").at(&at.field("name"), message));
    }
}
