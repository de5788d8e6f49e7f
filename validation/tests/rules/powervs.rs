//! Tests the defaults and rules of a PowerVS provider spec.

use machine_api_types::machine::v1beta1::Machine;
use machine_api_validation::{Context, Report, apply_defaults};
use serde_json::{Value, json};

use crate::{Cases, assert_findings, machine_with, report, yaml};

const PREFIX: &str = "spec.providerSpec.value.";
const SPEC: &str = "{apiVersion: machine.openshift.io/v1, kind: PowerVSMachineProviderConfig,
    serviceInstance: {type: Name, name: mill}, image: {type: Name, name: rhcos},
    network: {type: RegEx, regex: '^DHCP.*$'}, keyPairName: mill}";

fn check(changes: Value) -> Report {
    report(&machine_with(SPEC, changes), &Context::default())
}

#[test]
fn the_default_cores_depend_on_the_processor_type() {
    let sizes = |changes: &str| {
        let mut machine: Machine =
            serde_json::from_value(machine_with(SPEC, yaml(changes))).unwrap();
        apply_defaults(&mut machine, &Context::default());
        let spec = json!(machine.provider_spec());
        json!([spec["systemType"], spec["processorType"], spec["processors"], spec["memoryGiB"]])
    };
    assert_eq!(sizes("{}"), json!(["s922", "Shared", "0.5", 32]));
    assert_eq!(
        sizes("{processorType: Dedicated, processors: 0}"),
        json!(["s922", "Dedicated", 1, 32])
    );
}

#[test]
fn references() {
    let cases: Cases<'_> = &[
        ("{}", &[]),
        ("{image: null}", &["error required image"]),
        ("{keyPairName: null}", &["error required keyPairName"]),
        ("{image: {type: ID, id: ''}}", &["error required image.id"]),
        ("{image: {type: RegEx, regex: a}}", &["error conflict image.regex"]),
        ("{image: {id: other}}", &["warning no-effect image.id"]),
        ("{network: {regex: '(a'}}", &["error regex-syntax network.regex"]),
        ("{loadBalancers: [{name: api}]}", &["warning no-effect loadBalancers[0].type"]),
        ("{loadBalancers: [{type: Application}]}", &["error required loadBalancers[0].name"]),
    ];
    assert_findings(cases, PREFIX, check);
}

#[test]
fn sizes() {
    let cases: Cases<'_> = &[
        ("{processorType: shared}", &[]),
        ("{processorType: Borrowed}", &["error unknown-value processorType"]),
        ("{processors: 0.5}", &["error wrong-type processors"]),
        ("{processors: many}", &["error out-of-range processors"]),
        ("{processors: '1e1'}", &[]),
        ("{processors: 16}", &["error out-of-range processors"]),
        ("{processors: 16, systemType: e980}", &[]),
        ("{processors: '0.25'}", &["warning out-of-range processors"]),
        ("{processors: '1.5', processorType: Dedicated}", &["error conflict processors"]),
        ("{memoryGiB: 943}", &["error out-of-range memoryGiB"]),
        ("{memoryGiB: 16}", &["warning out-of-range memoryGiB"]),
        ("{memoryGiB: 943, systemType: s1022}", &["warning unknown-value systemType"]),
    ];
    assert_findings(cases, PREFIX, check);
}
