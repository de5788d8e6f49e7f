//! mapictl as a user runs it.

#![cfg(test)]

mod across;
mod ci;
#[cfg(feature = "aws")]
mod cloud;
mod cluster_api_kinds;
mod convert;
mod explain;
#[cfg(feature = "redfish")]
mod fence;
mod folders;
#[cfg(all(feature = "aws", feature = "ibmcloud", feature = "openstack", feature = "redfish"))]
mod hardening;
#[cfg(feature = "ibmcloud")]
mod ibmcloud;
mod infrastructure;
mod inputs;
mod kube;
mod left_out;
mod migrate;
mod migrate_advice;
mod offline;
mod openstack;
#[cfg(feature = "openstack")]
mod openstack_cloud;
mod repository;
mod scaling;
mod streams;
mod two_node;
mod upstream_crds;
#[cfg(feature = "webhook")]
mod webhook;
#[cfg(feature = "webhook")]
mod webhook_server;
mod wrappers;

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

struct Output {
    status: i32,
    out: String,
    err: String,
}

impl Output {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|error| panic!("{error}: {}{}", self.out, self.err))
    }
}

/// It can reach AWS only at `endpoint`, with made-up keys.
fn command(endpoint: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mapictl"));
    command.args(arguments).env_clear().envs(testkit::aws::environment(endpoint));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn finish(command: &mut Command, input: &str) -> Output {
    let mut child = command.spawn().unwrap();
    // It may exit without reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Output { status: output.status.code().unwrap(), out, err }
}

/// Like [`finish`], with nobody reading standard output. Returns the exit status.
fn finish_unread(command: &mut Command, input: &str) -> i32 {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    finish(command.stdout(writer).stderr(Stdio::null()), input).status
}
