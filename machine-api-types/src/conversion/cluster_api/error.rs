//! Says why an object cannot be moved to the other API.

use super::pair::PairKey;
use crate::{FieldPath, Platform};

/// Says why an object could not be converted between Machine API and Cluster API.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MigrateError {
    /// The object is not a Machine or MachineSet of the API that the conversion starts from.
    #[error("this {kind} of {api_version} is not a Machine or MachineSet of {expected}")]
    #[non_exhaustive]
    OtherKind {
        /// The object's `apiVersion`.
        api_version: &'static str,
        /// The object's `kind`.
        kind: &'static str,
        /// The `apiVersion` that the conversion starts from.
        expected: &'static str,
    },
    /// The machines are on another platform, or nothing says which.
    #[error("{field} is not for AWS or OpenStack, and only those platforms are converted")]
    #[non_exhaustive]
    OtherPlatform {
        /// The path of the provider spec, or of the `infrastructureRef`.
        field: FieldPath,
    },
    /// The provider spec states another platform than the cluster's.
    #[error(
        "its provider spec is for {}, and the cluster is on {}; give the facts of its own \
         cluster, or correct the spec's kind",
        stated.as_str(),
        cluster.as_str()
    )]
    PlatformMismatch {
        /// The platform that the provider spec states.
        stated: Platform,
        /// The platform in the context.
        cluster: Platform,
    },
    /// The object has no name, by which its two halves could be linked.
    #[error("it has no metadata.name, by which its two halves are linked; give it one")]
    NoName,
    /// Neither the object nor the context names the cluster.
    #[error(
        "nothing names its cluster; give it the label `machine.openshift.io/cluster-api-cluster`, \
         or give the cluster's ID"
    )]
    NoClusterName,
    /// The infrastructure machine or template that the object refers to was not given.
    #[error("its other half, the {key}, is not in the input; add it")]
    #[non_exhaustive]
    MissingHalf {
        /// What the object refers to.
        key: PairKey,
    },
    /// The result would be many times as large as the object. See
    /// [`MAX_COPIED_BYTES`](crate::conversion::MAX_COPIED_BYTES).
    #[error(
        "{field} would be copied for each subnet, to more than 256 KiB; list fewer subnets, or \
         write `ports`"
    )]
    #[non_exhaustive]
    TooLarge {
        /// The path of the list of networks.
        field: FieldPath,
    },
}
