//! Holds each platform's types, defaults and rules to what was recorded from upstream's Go code.
//!
//! A platform has a file here, which calls the three comparisons: `fields`, `admission` and
//! `manifests`.

#![cfg(test)]

mod admission;
mod fields;
mod install;
mod manifests;

mod azure;
mod baremetal;
mod control_plane;
mod gcp;
mod nutanix;
mod powervs;
mod properties;
mod scaling;
mod verdicts;
mod vsphere;
mod with_variants;
