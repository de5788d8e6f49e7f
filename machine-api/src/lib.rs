//! The Rust SDK for Kubernetes machine APIs: typed manifests that lose nothing, validation that
//! names the field, and providers that turn a valid spec into cloud calls.
//!
//! ```
//! use machine_api::prelude::*;
//!
//! let machine: Machine = manifest::from_str(
//!     "
//!     metadata: {name: efa-0}
//!     spec:
//!       providerSpec:
//!         value:
//!           kind: AWSMachineProviderConfig
//!           ami: {id: ami-0123456789abcdef0}
//!           networkInterfaceType: efa
//!     ",
//! )?;
//! let report = validate(machine, &Context::default()).unwrap_err();
//! let error = report.errors().next().unwrap();
//! assert_eq!(error.field().to_string(), "spec.providerSpec.value.networkInterfaceType");
//! assert!(error.message().ends_with("did you mean `EFA`?"));
//! # Ok::<(), manifest::ReadError>(())
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | none | Types, manifests, validation, conversion, migration, the provider trait, an in-memory provider |
//! | `aws-plan` | `aws::plan`, with no SDK |
//! | `aws` | That, and `aws::AwsProvider` |
//! | `edit` | `manifest::edit`, which changes a manifest and keeps its comments and layout |
//! | `ibmcloud-plan` | `ibmcloud::plan`, `plan_cluster` and `machine_sets`, with no HTTP client |
//! | `ibmcloud` | Those, and `ibmcloud::IbmCloudProvider` |
//! | `kube` | CRDs, JSON Schemas and webhook handlers in `kube`, with no client |
//! | `controller` | Those, and `kube::Reconciler` |
//! | `openstack-plan` | `openstack::plan`, with no SDK |
//! | `openstack` | That, and `openstack::OpenStackProvider` |
//! | `redfish-plan` | `redfish::plan`, with no HTTP client |
//! | `redfish` | That, and `redfish::Bmc` |
//!
//! Your program picks the Kubernetes version, as with kube: depend on `k8s-openapi` with one of its
//! version features, such as `latest`.

#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "aws-plan")]
#[doc(inline)]
pub use machine_api_aws as aws;
#[cfg(feature = "ibmcloud-plan")]
#[doc(inline)]
pub use machine_api_ibmcloud as ibmcloud;
#[cfg(feature = "kube")]
#[doc(inline)]
pub use machine_api_kube as kube;
#[doc(inline)]
pub use machine_api_manifest as manifest;
#[cfg(feature = "openstack-plan")]
#[doc(inline)]
pub use machine_api_openstack as openstack;
#[doc(inline)]
pub use machine_api_provider as provider;
#[cfg(feature = "redfish-plan")]
#[doc(inline)]
pub use machine_api_redfish as redfish;
#[doc(inline)]
pub use machine_api_types::conversion;
#[doc(inline)]
pub use machine_api_types::two_node;
#[doc(inline)]
pub use machine_api_validation as validation;

pub mod migration;
pub mod plan;

/// Typed structs, with one module for each API group and version.
///
/// Decoding and then encoding an object loses nothing: not an unknown field, an unknown enum value,
/// a value of the wrong type, or the difference between absent, `null` and empty.
pub mod types {
    pub use machine_api_types::{
        Architecture, CloudAccess, FeatureGate, FeatureGates, FeatureSet, FieldPath, Kind, Object,
        PathStep, Platform, RunsInCloud, SecretName, UnknownName, UnknownValue, autoscaling,
        cluster, config, core, etcd, infrastructure, install, k8s_openapi, machine, merge_patch,
        meta, operator, scalar,
    };
}

/// What most programs use.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{
        conversion::convert,
        manifest,
        provider::{Handle, MemoryProvider, Progress, Provider, Request},
        types::machine::v1beta1::{Machine, MachineSet},
        types::{Object, Platform, merge_patch},
        validation::{Context, Valid, apply_defaults, validate, validate_update},
    };
}
