//! Defines the provider spec and status of a machine on bare metal.

use std::collections::BTreeMap;

use crate::core::v1::SecretReference;
use crate::meta::v1::ObjectMeta;
use crate::wire::{Rest, Wire, wire_enum};

/// Describes which BareMetalHost a machine may take, and what is installed on it.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, schema = [RefusesUnknownKeys])]
#[non_exhaustive]
pub struct BareMetalMachineProviderSpec {
    /// The spec's API version: `baremetal.cluster.k8s.io/v1alpha1`.
    pub api_version: Option<String>,
    /// The spec's kind: `BareMetalMachineProviderSpec`.
    pub kind: Option<String>,
    /// Has no effect. Go programs write it, mostly empty.
    pub metadata: Option<Box<ObjectMeta>>,
    /// The disk image to write to the host. It is needed unless `customDeploy` has a method.
    pub image: Option<Image>,
    /// A way to install the host without a disk image.
    pub custom_deploy: Option<CustomDeploy>,
    /// The Secret that the host boots with. Its namespace is the machine's when unset.
    pub user_data: Option<SecretReference>,
    /// The labels that a host must have; any free host will do when unset.
    pub host_selector: Option<HostSelector>,
    pub(crate) rest: Rest,
}

impl BareMetalMachineProviderSpec {
    /// The spec's `apiVersion`.
    pub const API_VERSION: &str = "baremetal.cluster.k8s.io/v1alpha1";
    /// The spec's `kind`.
    pub const KIND: &str = "BareMetalMachineProviderSpec";
}

/// Says where a disk image is downloaded from.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, schema = [RefusesUnknownKeys])]
#[non_exhaustive]
pub struct Image {
    /// The image's URL.
    pub url: Option<String>,
    /// The image's checksum, or the URL of a file that holds it.
    pub checksum: Option<String>,
    pub(crate) rest: Rest,
}

/// Names a step of the deployment agent that installs the host.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, schema = [RefusesUnknownKeys])]
#[non_exhaustive]
pub struct CustomDeploy {
    /// The step, such as `install_coreos`.
    pub method: Option<String>,
    pub(crate) rest: Rest,
}

/// Selects BareMetalHosts by their labels. A host must meet every requirement.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, schema = [RefusesUnknownKeys])]
#[non_exhaustive]
pub struct HostSelector {
    /// The labels that a host must have, with exactly these values.
    pub match_labels: Option<BTreeMap<String, String>>,
    /// Further requirements on a host's labels.
    pub match_expressions: Option<Vec<HostSelectorRequirement>>,
    pub(crate) rest: Rest,
}

/// Holds one requirement on a label of a host.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient, schema = [RefusesUnknownKeys])]
#[non_exhaustive]
pub struct HostSelectorRequirement {
    /// The label's key.
    #[wire(required)]
    pub key: Option<String>,
    /// How the label is compared with the values. It may be written in any case.
    #[wire(required)]
    pub operator: Option<HostSelectorOperator>,
    /// The values. How many there must be depends on the operator.
    pub values: Option<Vec<String>>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says how a host's label is compared. These are not the operators of a label selector.
    open enum HostSelectorOperator {
        /// The host lacks the label.
        DoesNotExist = "!",
        /// The label has the one value.
        Equals = "=",
        /// The label has the one value.
        DoubleEquals = "==",
        /// The label has one of the values.
        In = "in",
        /// The label does not have the one value.
        NotEquals = "!=",
        /// The label has none of the values.
        NotIn = "notin",
        /// The host has the label.
        Exists = "exists",
        /// The label is a whole number above the one value.
        GreaterThan = "gt",
        /// The label is a whole number below the one value.
        LessThan = "lt",
    }
}

/// Holds the provider status of a machine on bare metal. All that is known of a host is in its
/// BareMetalHost, so this has no fields of its own.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct BareMetalMachineProviderStatus {
    /// The status's API version, which is often left out.
    pub api_version: Option<String>,
    /// The status's kind, `BareMetalMachineProviderStatus`, which is often left out.
    pub kind: Option<String>,
    /// Has no effect. Go programs write it, mostly empty.
    pub metadata: Option<Box<ObjectMeta>>,
    pub(crate) rest: Rest,
}
