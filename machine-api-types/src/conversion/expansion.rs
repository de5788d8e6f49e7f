//! The bound on what a conversion may copy.
//!
//! In `v1alpha6` and in OpenShift's spec, each subnet of a network can become a port with its own copy
//! of that network. So a small object could otherwise convert to a huge one.

use serde::Serialize;

use crate::infrastructure::v1alpha6;
use crate::machine::v1alpha1::openstack::OpenstackProviderSpec;
use crate::wire::to_json;
use crate::{FieldPath, Object};

/// The most bytes of JSON that the `networks` of an OpenStack spec may have, when each network is
/// counted again for every subnet after its first.
pub const MAX_COPIED_BYTES: usize = 256 << 10;

/// A spec whose networks are copied for each of their subnets.
pub(super) trait HasNetworks {
    fn copied_bytes(&self) -> usize;

    fn copies_too_much(&self) -> bool {
        self.copied_bytes() > MAX_COPIED_BYTES
    }
}

impl HasNetworks for OpenstackProviderSpec {
    fn copied_bytes(&self) -> usize {
        let networks = self.networks.iter().flatten();
        networks.map(|one| copies_of(one, &one.subnets)).fold(0, usize::saturating_add)
    }
}

impl HasNetworks for v1alpha6::openstack::OpenStackMachineSpec {
    fn copied_bytes(&self) -> usize {
        let networks = self.networks.iter().flatten();
        networks.map(|one| copies_of(one, &one.subnets)).fold(0, usize::saturating_add)
    }
}

fn copies_of<S: Serialize>(network: &impl Serialize, subnets: &Option<Vec<S>>) -> usize {
    let copies = subnets.as_ref().map_or(0, Vec::len).saturating_sub(1);
    if copies == 0 {
        return 0;
    }
    let whole = to_json(network).to_string().len();
    let own = whole.saturating_sub(to_json(subnets).to_string().len());
    own.saturating_mul(copies)
}

/// Returns the `networks` of `object`, if they are past the bound.
pub(super) fn oversized_networks(object: &Object) -> Option<FieldPath> {
    const IN_PROVIDER_SPEC: [&str; 4] = ["spec", "providerSpec", "value", "networks"];
    let (spec, path): (&dyn HasNetworks, Vec<&str>) = match object {
        Object::Machine(machine) => (machine.openstack()?, IN_PROVIDER_SPEC.into()),
        Object::MachineSet(set) => {
            (set.openstack()?, [&["spec", "template"][..], &IN_PROVIDER_SPEC].concat())
        }
        Object::OpenStackMachineV1Alpha6(machine) => {
            (machine.spec.as_ref()?, vec!["spec", "networks"])
        }
        Object::OpenStackMachineTemplateV1Alpha6(template) => {
            (template.spec.as_ref()?.machine_spec()?, vec!["spec", "template", "spec", "networks"])
        }
        // No later version has `networks`.
        _ => return None,
    };
    if spec.copies_too_much() { Some(path.into_iter().collect()) } else { None }
}
