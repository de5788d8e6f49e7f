//! Limits how much a conversion may copy.
//!
//! In `v1alpha6` and in OpenShift's spec, each subnet of a network can become a port with its own
//! copy of that network. Without a limit, a small object could convert to a huge one.

use serde::Serialize;

use crate::infrastructure::v1alpha6;
use crate::machine::v1alpha1::openstack::OpenstackProviderSpec;
use crate::wire::to_json;
use crate::{FieldPath, Object};

/// The most bytes of JSON that converting the `networks` of an OpenStack spec may copy.
///
/// Each network is counted once for every subnet after its first.
pub const MAX_COPIED_BYTES: usize = 256 << 10;

/// Measures a spec whose networks are copied for each of their subnets.
pub(super) trait HasNetworks {
    /// Returns how many bytes of JSON a conversion would copy.
    fn copied_bytes(&self) -> usize;

    /// Returns whether a conversion would copy more than [`MAX_COPIED_BYTES`].
    fn copies_too_much(&self) -> bool {
        self.copied_bytes() > MAX_COPIED_BYTES
    }
}

impl HasNetworks for OpenstackProviderSpec {
    fn copied_bytes(&self) -> usize {
        let mut total: usize = 0;
        for network in self.networks.iter().flatten() {
            total = total.saturating_add(bytes_copied_for(network, &network.subnets));
        }
        total
    }
}

impl HasNetworks for v1alpha6::openstack::OpenStackMachineSpec {
    fn copied_bytes(&self) -> usize {
        let mut total: usize = 0;
        for network in self.networks.iter().flatten() {
            total = total.saturating_add(bytes_copied_for(network, &network.subnets));
        }
        total
    }
}

/// Returns the size of `network` without its `subnets`, times the number of extra copies.
fn bytes_copied_for<S: Serialize>(network: &impl Serialize, subnets: &Option<Vec<S>>) -> usize {
    let copies = subnets.as_ref().map_or(0, Vec::len).saturating_sub(1);
    if copies == 0 {
        return 0;
    }
    let network_bytes = to_json(network).to_string().len();
    let subnet_bytes = to_json(subnets).to_string().len();
    network_bytes.saturating_sub(subnet_bytes).saturating_mul(copies)
}

/// Returns the path of the object's `networks`, if converting them would copy too much.
pub(super) fn oversized_networks(object: &Object) -> Option<FieldPath> {
    let path = match object {
        Object::Machine(machine) if machine.openstack()?.copies_too_much() => {
            "spec.providerSpec.value.networks"
        }
        Object::MachineSet(set) if set.openstack()?.copies_too_much() => {
            "spec.template.spec.providerSpec.value.networks"
        }
        Object::OpenStackMachineV1Alpha6(machine) if machine.spec.as_ref()?.copies_too_much() => {
            "spec.networks"
        }
        Object::OpenStackMachineTemplateV1Alpha6(template)
            if template.spec.as_ref()?.machine_spec()?.copies_too_much() =>
        {
            "spec.template.spec.networks"
        }
        // The networks are within the limit, or this is a later version, which has none.
        _ => return None,
    };
    Some(path.split('.').collect())
}
