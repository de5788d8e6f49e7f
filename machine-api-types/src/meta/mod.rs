//! The parts of Kubernetes' `meta.k8s.io` group that machines use.

pub mod v1;
