//! Checks that the storage of a VM's boot diagnostics fits its type.

use machine_api_support::text::non_empty;
use machine_api_types::internal::Cursor;
use machine_api_types::machine::v1beta1::azure::{
    AzureMachineProviderSpec as Spec, BootDiagnosticsStorage,
};

use super::cloud::{NOT_ON_STACK_HUB, is_stack_hub};
use crate::codes::{CONFLICT, REQUIRED};
use crate::{Context, Report};

pub(super) fn check(spec: &Spec, cluster: &Context, at: &Cursor<'_>, report: &mut Report) {
    let Some(boot) = spec.diagnostics.as_ref().and_then(|it| it.boot.as_ref()) else { return };
    let at = at.field("boot");
    let at_account = &at.field("customerManaged");
    match boot.storage_account_type {
        Some(BootDiagnosticsStorage::AzureManaged) if is_stack_hub(cluster) => {
            let message = "cannot be AzureManaged on Azure Stack Hub; use CustomerManaged";
            report.push(NOT_ON_STACK_HUB.at(&at.field("storageAccountType"), message));
        }
        Some(BootDiagnosticsStorage::AzureManaged) if boot.customer_managed.is_some() => {
            let message = "cannot be set with the type AzureManaged; remove it, or change the type";
            report.push(CONFLICT.at(at_account, message));
        }
        Some(BootDiagnosticsStorage::CustomerManaged) => {
            let account = boot.customer_managed.as_ref();
            if account.and_then(|it| non_empty(&it.storage_account_uri)).is_none() {
                let message = "is required by the type CustomerManaged; set it to your storage \
                               account's blob endpoint";
                report.push(REQUIRED.at(&at_account.field("storageAccountURI"), message));
            }
        }
        _ => {}
    }
}
