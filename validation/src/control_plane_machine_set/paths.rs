//! Names the paths of a ControlPlaneMachineSet that several files report on.

use machine_api_types::internal::Cursor;

use crate::paths::SPEC;

pub(super) const NAME_PREFIX: Cursor<'_> = SPEC.field("machineNamePrefix");
pub(super) const TEMPLATE: Cursor<'_> = SPEC.field("template");
/// The template of OpenShift's Machines, which has a Machine's `metadata` and `spec`.
pub(super) const MACHINE: Cursor<'_> = TEMPLATE.field("machines_v1beta1_machine_openshift_io");
pub(super) const FAILURE_DOMAINS: Cursor<'_> = MACHINE.field("failureDomains");
pub(super) const MACHINE_METADATA: Cursor<'_> = MACHINE.field("metadata");
pub(super) const LABELS: Cursor<'_> = MACHINE_METADATA.field("labels");
pub(super) const PROVIDER_SPEC: Cursor<'_> = PROVIDER_SPEC_HOLDER.field("value");

const MACHINE_SPEC: Cursor<'_> = MACHINE.field("spec");
const PROVIDER_SPEC_HOLDER: Cursor<'_> = MACHINE_SPEC.field("providerSpec");
