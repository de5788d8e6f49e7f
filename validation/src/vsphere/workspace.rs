//! Checks the workspace: the vCenter, and the place of the VM in its inventory.

use machine_api_support::text::{non_empty, quote};
use machine_api_types::FeatureGate;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::machine::v1beta1::vsphere::Workspace;

use crate::codes::{GATE_OFF, LENGTH, REQUIRED, Rule, UNSET, error};
use crate::{Context, Reason, Report};

const FOLDER_PATH: Rule = error(Reason::Invalid, "folder-path");

const MAX_VM_GROUP_BYTES: usize = 80;

pub(super) fn check(
    workspace: &Option<Workspace>,
    context: &Context,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let Some(workspace) = workspace else {
        report.push(REQUIRED.at(at, "is required; set its server and its datacenter"));
        return;
    };
    if non_empty(&workspace.server).is_none() {
        let message = "is required; set it to the host name of the vCenter";
        report.push(REQUIRED.at(&at.field("server"), message));
    }
    match (non_empty(&workspace.datacenter), non_empty(&workspace.folder)) {
        (Some(datacenter), Some(folder)) => {
            check_folder(folder, datacenter, &at.field("folder"), report);
        }
        (Some(_), None) => {}
        (None, folder) => check_without_datacenter(folder, at, report),
    }
    check_vm_group(workspace, context, at, report);
}

/// Refuses a folder that does not begin with `/<datacenter>/vm/`. Upstream compares the text, and
/// so refuses some paths that vCenter would find.
fn check_folder(folder: &str, datacenter: &str, at: &Cursor<'_>, report: &mut Report) {
    if is_in_datacenter(folder, datacenter) || is_placeholder(folder) || is_placeholder(datacenter)
    {
        return;
    }
    let prefix = format!("/{datacenter}/vm/");
    let bare_datacenter = datacenter.trim_matches('/');
    let message = if prefix.strip_suffix('/') == Some(folder) {
        "is the datacenter's top folder, which OpenShift's webhook accepts only with a `/` at its \
         end; add that, or remove the field"
            .to_owned()
    } else if is_in_datacenter(folder, bare_datacenter) {
        format!(
            "must begin with {} for OpenShift's webhook; write the datacenter as {}",
            quote(&prefix),
            quote(bare_datacenter)
        )
    } else {
        format!("must be a whole path for OpenShift's webhook; begin it with {}", quote(&prefix))
    };
    report.push(FOLDER_PATH.at(at, message));
}

fn is_in_datacenter(folder: &str, datacenter: &str) -> bool {
    let after_datacenter = folder.strip_prefix('/').and_then(|path| path.strip_prefix(datacenter));
    after_datacenter.is_some_and(|rest| rest.starts_with("/vm/"))
}

/// Warns of a missing datacenter, and refuses a folder, which would have to begin with it.
fn check_without_datacenter(folder: Option<&str>, at: &Cursor<'_>, report: &mut Report) {
    let at_datacenter = at.field("datacenter");
    let message = "is not set, so no VM is created if the vCenter has several; name one";
    report.push(UNSET.at(&at_datacenter, message));

    if let Some(folder) = folder
        && !is_in_datacenter(folder, "")
        && !is_placeholder(folder)
        && !report.has_wrong_type(&at_datacenter)
    {
        let message = "needs a datacenter, since OpenShift's webhook wants it to begin with \
                       `/<datacenter>/vm/`; set datacenter, or remove the folder";
        report.push(FOLDER_PATH.at(&at.field("folder"), message));
    }
}

fn check_vm_group(workspace: &Workspace, context: &Context, at: &Cursor<'_>, report: &mut Report) {
    let Some(group) = non_empty(&workspace.vm_group) else { return };
    let at_group = at.field("vmGroup");
    let gate = FeatureGate::VSphereHostVmGroupZonal;
    if !context.feature_gates.is_enabled(gate) {
        let message = format!("needs the {gate} feature gate; turn that on, or remove the field");
        report.push(GATE_OFF.at(&at_group, message));
    } else if group.len() > MAX_VM_GROUP_BYTES {
        let message = format!("must have at most {MAX_VM_GROUP_BYTES} bytes, not {}", group.len());
        report.push(LENGTH.at(&at_group, message));
    } else if non_empty(&workspace.resource_pool).is_none() {
        let message = "is not set, but the controller finds the cluster of vmGroup by it; set it";
        report.push(UNSET.at(&at.field("resourcePool"), message));
    }
}
