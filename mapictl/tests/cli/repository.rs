//! Builds a repository in a temporary folder, for the tests of `validate` on folders.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::{Output, command, finish};

/// A valid MachineSet named `pool-a`. `networkInterfaceType` is on its last line, which is 23.
pub(crate) const SET: &str = "\
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: pool-a
  namespace: openshift-machine-api
spec:
  replicas: 2
  selector:
    matchLabels: {pool: a}
  template:
    metadata:
      labels: {pool: a}
    spec:
      providerSpec:
        value:
          apiVersion: machine.openshift.io/v1beta1
          kind: AWSMachineProviderConfig
          ami: {id: ami-0123456789abcdef0}
          instanceType: c5n.9xlarge
          securityGroups: [{id: sg-0123456789abcdef0}]
          subnet: {id: subnet-0123456789abcdef0}
          iamInstanceProfile: {id: worker}
          networkInterfaceType: EFA
";

pub(crate) struct Repository(pub(crate) TempDir);

impl Repository {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let dir = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = dir.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self(dir)
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Output {
        finish(command("http://127.0.0.1:9", arguments).current_dir(&self.0), "")
    }

    /// Returns the `documents` of `validate -o json`.
    pub(crate) fn documents(&self, arguments: &[&str]) -> Vec<Value> {
        let output = self.run(&[&["validate", "-o", "json"], arguments].concat());
        serde_json::from_value(output.json()["documents"].take()).unwrap()
    }

    /// Returns each finding as `file:line severity code`.
    pub(crate) fn findings(&self, arguments: &[&str]) -> Vec<String> {
        let mut lines = Vec::new();
        for document in self.documents(arguments) {
            for it in document["findings"].as_array().unwrap() {
                let (file, line) = (&document["file"], &it["line"]);
                let text = format!("{file}:{line} {} {}", it["severity"], it["code"]);
                lines.push(text.replace('"', "").replace("./", ""));
            }
        }
        lines
    }
}

/// Returns the `reason` of each part of a document that was not checked.
pub(crate) fn reasons(document: &Value) -> Vec<&str> {
    let notes = document["unchecked"].as_array().into_iter().flatten();
    notes.map(|note| note["reason"].as_str().unwrap()).collect()
}

pub(crate) fn indented(text: &str, spaces: usize) -> String {
    text.lines().map(|line| format!("{:spaces$}{line}\n", "")).collect()
}

pub(crate) const NONE: [&str; 0] = [];
