//! The parts of Kubernetes' core group that machines use.

pub mod v1;
