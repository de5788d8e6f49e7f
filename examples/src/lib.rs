//! Compiles and runs the Rust snippets in the manual. The programs are in the folder above.

#![cfg(doctest)]

#[doc = include_str!("../../README.md")]
mod readme {}

#[cfg(feature = "controller")]
#[doc = include_str!("../../docs/guide.md")]
mod guide {}

#[doc = include_str!("../../docs/types.md")]
mod types {}

#[doc = include_str!("../../docs/platforms/azure.md")]
mod azure {}

#[doc = include_str!("../../docs/platforms/powervs.md")]
mod powervs {}

#[doc = include_str!("../../docs/platforms/baremetal.md")]
mod baremetal {}

#[doc = include_str!("../../docs/platforms/gcp.md")]
mod gcp {}
#[doc = include_str!("../../docs/platforms/nutanix.md")]
mod nutanix {}

#[doc = include_str!("../../docs/platforms/vsphere.md")]
mod vsphere {}
#[doc = include_str!("../../docs/health-checks.md")]
mod health_checks {}

#[doc = include_str!("../../docs/autoscaling.md")]
mod autoscaling {}

#[doc = include_str!("../../docs/own-crds.md")]
mod own_crds {}

#[doc = include_str!("../../docs/gitops.md")]
mod gitops {}

#[doc = include_str!("../../docs/manifests.md")]
mod manifests {}

#[doc = include_str!("../../docs/validation.md")]
mod validation {}

#[doc = include_str!("../../docs/conversion.md")]
mod conversion {}

#[doc = include_str!("../../docs/migration.md")]
mod migration {}

#[doc = include_str!("../../docs/openstack-types.md")]
mod openstack_types {}

#[doc = include_str!("../../docs/cluster-api-types.md")]
mod cluster_api_types {}

#[doc = include_str!("../../docs/providers.md")]
mod providers {}

#[cfg(feature = "aws")]
#[doc = include_str!("../../docs/aws.md")]
mod aws {}

#[cfg(feature = "openstack")]
#[doc = include_str!("../../docs/openstack.md")]
mod openstack {}

#[cfg(feature = "controller")]
#[doc = include_str!("../../docs/kubernetes.md")]
mod kubernetes {}

#[cfg(feature = "controller")]
#[doc = include_str!("../../docs/controllers.md")]
mod controllers {}

#[doc = include_str!("../../docs/two-node.md")]
mod two_node {}

#[cfg(feature = "ibmcloud")]
#[doc = include_str!("../../docs/ibmcloud.md")]
mod ibmcloud {}

#[cfg(feature = "redfish")]
#[doc = include_str!("../../docs/redfish.md")]
mod redfish {}

#[doc = include_str!("../../docs/control-plane.md")]
mod control_plane {}
