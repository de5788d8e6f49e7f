//! Conversion between the versions of OpenStack machines, and to Cluster API's pairs.

#![cfg(test)]

mod annotation;
mod corpus;
#[cfg(feature = "edit")]
mod editing;
mod generate;
mod migration;
mod properties;
mod steps;

use machine_api::conversion::{ANNOTATION, Warning, convert_to};
use machine_api::prelude::*;
use serde_json::{Value, json};

const ALPHA6: &str = "infrastructure.cluster.x-k8s.io/v1alpha6";
const ALPHA7: &str = "infrastructure.cluster.x-k8s.io/v1alpha7";
const BETA1: &str = "infrastructure.cluster.x-k8s.io/v1beta1";
const HUB: &str = "infrastructure.cluster.x-k8s.io/v1beta2";
const OPENSHIFT: &str = "machine.openshift.io/v1beta1";
const VERSIONS: [&str; 5] = [ALPHA6, ALPHA7, BETA1, HUB, OPENSHIFT];

fn yaml(fragment: &str) -> Value {
    manifest::from_str::<Value>(&format!("value: {fragment}")).unwrap()["value"].take()
}

fn object(value: &Value) -> Object {
    let [api_version, kind] = ["apiVersion", "kind"].map(|key| value[key].as_str().unwrap());
    Object::decode_as(api_version, kind, value).unwrap().unwrap()
}

/// Returns a machine of this version. For OpenShift, `spec` is the provider spec.
fn machine(version: &str, mut spec: Value) -> Value {
    let mut kind = "OpenStackMachine";
    if version == OPENSHIFT {
        kind = "Machine";
        spec["apiVersion"] = "machine.openshift.io/v1alpha1".into();
        spec["kind"] = "OpenstackProviderSpec".into();
        spec = json!({"providerSpec": {"value": spec}});
    }
    json!({"apiVersion": version, "kind": kind, "metadata": {"name": "m"}, "spec": spec})
}

/// Returns the spec of the server, in an object of any of these kinds.
fn spec_of(object: &mut Value) -> &mut Value {
    let places = [
        "/spec/template/spec/providerSpec/value",
        "/spec/providerSpec/value",
        "/spec/template/spec",
    ];
    let place = places.into_iter().find(|place| object.pointer(place).is_some());
    object.pointer_mut(place.unwrap_or("/spec")).unwrap()
}

/// Converts an object, and returns the result with its warnings.
fn converted(value: &Value, version: &str) -> (Value, Vec<Warning>) {
    let converted = convert_to(object(value), version).unwrap();
    (json!(converted.object), converted.warnings)
}

/// Converts an object, and ignores the warnings.
fn to(value: &Value, version: &str) -> Value {
    converted(value, version).0
}

fn without_annotation(mut value: Value) -> Value {
    if let Some(Value::Object(annotations)) = value.pointer_mut("/metadata/annotations") {
        annotations.remove(ANNOTATION);
    }
    value
}

fn codes(warnings: &[Warning]) -> Vec<&str> {
    warnings.iter().map(|warning| warning.kind().code()).collect()
}
