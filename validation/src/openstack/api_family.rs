//! Tells apart the APIs whose rules for an OpenStack machine differ.

/// Says which API a spec was written for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ApiFamily {
    /// OpenShift's `OpenstackProviderSpec`.
    OpenShift,
    /// Cluster API's `v1alpha6` and `v1alpha7`.
    Alpha,
    /// Cluster API's `v1beta1` and `v1beta2`.
    Beta,
}
