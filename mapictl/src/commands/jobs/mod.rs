//! Holds what `apply`, `status` and `delete` share.
//!
//! A `job` is one object, and how far the cloud has got with it. `read` turns the inputs into jobs,
//! `run` calls the providers until every job has finished, and `results` prints how each ended.

mod job;
mod read;
mod results;
mod run;

pub(super) use job::Job;
pub(super) use read::{read_unvalidated_jobs, read_valid_jobs};
pub(super) use run::{RunOptions, run_jobs};
