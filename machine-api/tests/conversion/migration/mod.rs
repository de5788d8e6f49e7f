//! Conversion between OpenShift's Machines and MachineSets and Cluster API's pairs.

mod api_server;
mod cases;
mod controllers;
mod corpus;
mod edits;
mod properties;

use machine_api::conversion::{ANNOTATION, Warning};
use machine_api::migration::{to_cluster_api, to_machine_api};
use machine_api::prelude::*;
use serde_json::{Value, json};

use crate::object;

/// Holds a pair as JSON: the Machine or MachineSet, and then what it refers to.
type Halves = [Value; 2];

fn cluster() -> Context {
    Context::default().with_cluster_id(testkit::fixtures::CLUSTER)
}

fn split_in(source: &Value, context: &Context) -> (Halves, Vec<Warning>) {
    let converted = to_cluster_api(object(source), context).unwrap();
    ([json!(converted.object.owner), json!(converted.object.infrastructure)], converted.warnings)
}

fn join_in([owner, half]: &Halves, context: &Context) -> (Value, Vec<Warning>) {
    let converted = to_machine_api(object(owner), [&object(half)], context).unwrap();
    (json!(converted.object), converted.warnings)
}

fn split(source: &Value) -> (Halves, Vec<Warning>) {
    split_in(source, &cluster())
}

fn join(pair: &Halves) -> (Value, Vec<Warning>) {
    join_in(pair, &cluster())
}

/// Returns the object without the annotation, and without a map that held only that.
fn bare(object: &Value) -> Value {
    let mut object = object.clone();
    if let Some(Value::Object(annotations)) = object.pointer_mut("/metadata/annotations")
        && annotations.remove(ANNOTATION).is_some()
        && annotations.is_empty()
    {
        object["metadata"].as_object_mut().unwrap().remove("annotations");
    }
    object
}

/// Returns the spec of the machine or machines, in an object of any of these kinds.
fn machine_spec(object: &mut Value) -> &mut Value {
    if object["kind"].as_str().unwrap().ends_with("Machine") {
        return &mut object["spec"];
    }
    &mut object["spec"]["template"]["spec"]
}

/// Returns each warning as its code and its field, without the path of the provider spec.
fn summary(warnings: &[Warning]) -> Vec<String> {
    let line = |warning: &Warning| {
        let field = warning.field().to_string();
        let short = field.split_once("providerSpec.value.").map_or(&*field, |(_, short)| short);
        format!("{} {short}", warning.kind().code())
    };
    warnings.iter().map(line).collect()
}
