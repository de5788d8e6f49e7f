//! Checks what upstream demands of a control plane's provider spec, and not of other machines'.

use machine_api_support::text::non_empty;
use machine_api_types::Platform;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::internal::control_plane::Injector;
use machine_api_types::machine::v1::control_plane_machine_set::{
    ControlPlaneMachineSet, FailureDomains,
};
use machine_api_types::machine::v1alpha1::openstack::OpenstackProviderSpec;
use machine_api_types::machine::v1beta1::ProviderSpecValue;
use machine_api_types::machine::v1beta1::azure::AzureMachineProviderSpec;
use machine_api_types::machine::v1beta1::gcp::GcpMachineProviderSpec;
use machine_api_types::machine::v1beta1::vsphere::{
    NetworkDevice, VSphereMachineProviderSpec, Workspace,
};

use super::paths::PROVIDER_SPEC;
use crate::codes::{CONFLICT, NO_EFFECT, OUT_OF_RANGE, REQUIRED, UNSET, error};
use crate::lists::{indexed, items};
use crate::{Context, Reason, Report};

const MIN_ETCD_DISK_GIB: i32 = 10;

const SET_BY_DOMAINS: &str = "is set by each failure domain, and OpenShift refuses it here; \
                              remove it";
const REPLACED_BY_DOMAINS: &str = "is replaced by each failure domain; remove it, and set it in \
                                   the Infrastructure";

pub(super) fn check(
    set: &ControlPlaneMachineSet,
    spec: &ProviderSpecValue,
    context: &Context,
    report: &mut Report,
) {
    let no_domains = FailureDomains::default();
    let domains = set.machine_template().and_then(|it| it.failure_domains.as_ref());
    let domains = domains.unwrap_or(&no_domains);
    // Our structs decode any JSON object, so `to_custom` does not fail.
    match set.platform() {
        Some(Platform::Azure) => check_azure(&spec.to_custom().unwrap_or_default(), report),
        Some(Platform::Gcp) => check_gcp(&spec.to_custom().unwrap_or_default(), report),
        Some(Platform::OpenStack) => {
            check_openstack(&spec.to_custom().unwrap_or_default(), domains, report);
        }
        Some(Platform::VSphere) => {
            check_vsphere(&spec.to_custom().unwrap_or_default(), domains, context, report);
        }
        _ => {}
    }
}

fn check_azure(spec: &AzureMachineProviderSpec, report: &mut Report) {
    if non_empty(&spec.internal_load_balancer).is_none() {
        let message = "is required in a control plane; name the load balancer of the internal API";
        report.push(REQUIRED.at(&PROVIDER_SPEC.field("internalLoadBalancer"), message));
    }
}

fn check_gcp(spec: &GcpMachineProviderSpec, report: &mut Report) {
    if items(&spec.target_pools).is_empty() {
        let message = "is empty, so new machines will not serve the public API; name its target \
                       pool, unless the cluster is private";
        report.push(UNSET.at(&PROVIDER_SPEC.field("targetPools"), message));
    }
}

fn check_openstack(spec: &OpenstackProviderSpec, domains: &FailureDomains, report: &mut Report) {
    let at_devices = PROVIDER_SPEC.field("additionalBlockDevices");
    for (index, device) in indexed(&spec.additional_block_devices) {
        // A disk without a positive size is refused on any machine.
        if device.name.as_deref() == Some("etcd")
            && let Some(size) = device.size_gib
            && (1..MIN_ETCD_DISK_GIB).contains(&size)
        {
            let message = format!("must be at least {MIN_ETCD_DISK_GIB} for etcd, not {size}");
            report.push(OUT_OF_RANGE.at(&at_devices.index(index).field("sizeGiB"), message));
        }
    }
    if spec.root_volume.is_none()
        && items(&domains.openstack).iter().any(|domain| domain.root_volume.is_some())
    {
        let message = "is unset, so the rootVolume of the failure domains has no effect; set its \
                       diskSize, or remove theirs";
        report.push(UNSET.at(&PROVIDER_SPEC.field("rootVolume"), message));
    }
}

fn check_vsphere(
    spec: &VSphereMachineProviderSpec,
    domains: &FailureDomains,
    context: &Context,
    report: &mut Report,
) {
    let has_domains = !items(&domains.vsphere).is_empty();
    if let Some(template) = non_empty(&spec.template) {
        check_vsphere_template(template, has_domains, context, report);
    }
    if has_domains && let Some(workspace) = &spec.workspace {
        check_workspace_is_unset(workspace, &PROVIDER_SPEC.field("workspace"), report);
    }

    let Some(network) = &spec.network else { return };
    let at_network = PROVIDER_SPEC.field("network");
    let at_devices = at_network.field("devices");
    for (index, device) in indexed(&network.devices) {
        let at = at_devices.index(index);
        if has_domains && non_empty(&device.network_name).is_some() {
            report.push(CONFLICT.at(&at.field("networkName"), SET_BY_DOMAINS));
        }
        check_static_addresses(device, &at, report);
    }
}

fn check_vsphere_template(
    template: &str,
    has_domains: bool,
    context: &Context,
    report: &mut Report,
) {
    let at = PROVIDER_SPEC.field("template");
    let is_full_path = template.strip_prefix('/').is_some_and(|rest| rest.contains("/vm/"));
    if template.contains('/') && !is_full_path && !is_placeholder(template) {
        let message = "must be a name, or a full path such as /DATACENTER/vm/NAME";
        report.push(error(Reason::Invalid, "inventory-path").at(&at, message));
    } else if has_domains {
        report.push(NO_EFFECT.at(&at, REPLACED_BY_DOMAINS));
    } else if Injector::new(context.infrastructure()).has_vsphere_domains() {
        let message = "will be replaced if the set comes to use the Infrastructure's failure \
                       domains; list them under failureDomains, and set the template there";
        report.push(NO_EFFECT.at(&at, message));
    }
}

fn check_workspace_is_unset(workspace: &Workspace, at: &Cursor<'_>, report: &mut Report) {
    let refused = [
        ("server", &workspace.server),
        ("datacenter", &workspace.datacenter),
        ("datastore", &workspace.datastore),
    ];
    for (name, value) in refused {
        if non_empty(value).is_some() {
            report.push(CONFLICT.at(&at.field(name), SET_BY_DOMAINS));
        }
    }
    let ignored = [
        ("folder", &workspace.folder),
        ("resourcePool", &workspace.resource_pool),
        ("vmGroup", &workspace.vm_group),
    ];
    for (name, value) in ignored {
        if non_empty(value).is_some() {
            report.push(NO_EFFECT.at(&at.field(name), REPLACED_BY_DOMAINS));
        }
    }
}

/// Warns of the settings of a network device that the operator does not pass on to a Machine.
fn check_static_addresses(device: &NetworkDevice, at: &Cursor<'_>, report: &mut Report) {
    let message = "does not reach the machines of a control plane; use addressesFromPools";
    if !items(&device.ip_addrs).is_empty() {
        report.push(NO_EFFECT.at(&at.field("ipAddrs"), message));
    }
    if non_empty(&device.gateway).is_some() {
        report.push(NO_EFFECT.at(&at.field("gateway"), message));
    }
    if !items(&device.nameservers).is_empty() && device.addresses_from_pools.is_none() {
        let message = "reaches the machines of a control plane only beside addressesFromPools; \
                       set that, or remove this";
        report.push(NO_EFFECT.at(&at.field("nameservers"), message));
    }
}
