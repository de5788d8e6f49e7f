use machine_api_types::install::InstallConfig;
use machine_api_validation::{Context, Report};
use serde_json::{Value, json};
use testkit::fixtures::patched;
use testkit::two_node::{PASSWORD, install_config};

use crate::{Cases, assert_findings};

const ENTRIES: &str = "controlPlane.fencing.credentials";

fn report(config: Value) -> Report {
    let config: InstallConfig = serde_json::from_value(config).unwrap();
    let report = machine_api_validation::check(config, &Context::default());
    assert!(
        !report.to_string().contains(PASSWORD) && !report.to_string().contains("271828"),
        "{report}"
    );
    report
}

#[test]
fn each_entry_names_its_own_node_and_its_own_redfish_system() {
    let cases: Cases<'_> = &[
        ("{hostName: null, hostname: b, macaddress: 52-54-00-AA-BB-01}", &[]),
        ("{hostName: null}", &["error required [1]"]),
        ("{hostName: NODE-0}", &["error duplicate [1].hostName"]),
        ("{hostName: Node_1}", &["warning name-syntax [1].hostName"]),
        ("{macAddress: '02:00:00:00:00:0A'}", &["error duplicate [1].macAddress"]),
        ("{macAddress: '2:0:0:0:0:b'}", &["error address-syntax [1].macAddress"]),
        ("{macAddress: '01:00:5e:00:00:01'}", &["error address-syntax [1].macAddress"]),
        (
            "{address: 'https://192.0.2.0:443/redfish/v1/Systems/1/'}",
            &["error duplicate [1].address"],
        ),
        ("{address: 'https://192.0.2.0/redfish/v1/Systems/2'}", &[]),
        ("{address: 'ipmi://root:open-sesame@bmc:623'}", &["error bmc-address [1].address"]),
        (
            "{address: 'idrac-virtualmedia://bmc/redfish/v1/Systems/1'}",
            &["error bmc-address [1].address"],
        ),
        ("{address: 'redfish://bmc/redfish/v1/Systems/1'}", &["warning bmc-port [1].address"]),
        ("{address: 'redfish://bmc:443/redfish/v1/Systems'}", &["warning bmc-system [1].address"]),
        ("{address: 'http://bmc/redfish/v1/Systems/1'}", &["warning bmc-http [1].address"]),
        (
            "{address: 'https://a:open-sesame@bmc/redfish/v1/Systems/1'}",
            &["warning bmc-login [1].address"],
        ),
        (
            "{address: '', username: null, password: ''}",
            &[
                "error required [1].address",
                "error required [1].username",
                "error required [1].password",
            ],
        ),
        ("{address: 'https://bmc/redfish/v1/Systems/${ID}'}", &["warning placeholder [1].address"]),
        ("{'password:open-sesame': 1}", &["warning unknown-field [1]"]),
        ("{hostName: 'a password:open-sesame'}", &["error name-syntax [1].hostName"]),
        ("{password: 271828}", &["warning unquoted-string [1].password"]),
        ("{password: [open-sesame]}", &["error wrong-type [1].password"]),
        ("{password: 'a${open-sesame}'}", &["warning bmc-shell [1].password"]),
        ("{password: '${open-sesame}'}", &["warning placeholder [1].password"]),
        (
            "{certificateVerification: disabled}",
            &["error unknown-value [1].certificateVerification"],
        ),
        (
            "{certificateVerification: '', passwd: open-sesame}",
            &["warning unknown-field [1].passwd"],
        ),
    ];
    assert_findings(cases, ENTRIES, |changes| {
        report(install_config(json!({"macAddress": "0200.0000.000a"}), changes))
    });
}

#[test]
fn fencing_goes_with_two_nodes_on_the_users_own_servers() {
    const COUNT: &str = "error fencing-count controlPlane.fencing.credentials";
    let cases: Cases<'_> = &[
        (
            "{platform: {none: null, external: {}}, sshKey: a, featureSet: TechPreviewNoUpgrade}",
            &[],
        ),
        ("{controlPlane: {fencing: null}}", &[COUNT]),
        ("{controlPlane: {replicas: null}}", &[COUNT]),
        ("{controlPlane: {replicas: '2'}}", &["error wrong-type controlPlane.replicas"]),
        (
            "{controlPlane: {replicas: 0, fencing: null}}",
            &["error out-of-range controlPlane.replicas"],
        ),
        (
            "{controlPlane: {replicas: 3, fencing: null, fenceing: {}}}",
            &["warning unknown-field controlPlane.fenceing"],
        ),
        (
            "{controlPlane: {fencing: {credentials: 'root:open-sesame'}}}",
            &["error wrong-type controlPlane.fencing.credentials"],
        ),
        ("{platform: {none: null, aws: {}}}", &["error two-node-platform controlPlane.fencing"]),
        ("{platform: {none: null}}", &["error required platform"]),
        ("{platform: {aws: {}}}", &["error conflict platform"]),
        ("{fencing: {}}", &["warning unknown-field fencing"]),
        ("{compute: null}", &["warning two-node-workers compute"]),
        (
            "{compute: [{name: worker, replicas: 0, fencing: {}}]}",
            &["error fencing-pool compute[0].fencing"],
        ),
        ("{arbiter: {replicas: 1}, controlPlane: {fencing: null}}", &[]),
        ("{arbiter: {replicas: 1}}", &["warning no-effect controlPlane.fencing"]),
        ("{arbiter: {}}", &["error arbiter arbiter.replicas"]),
        (
            "{arbiter: {replicas: 1}, controlPlane: {replicas: 1, fencing: null}, \
             platform: {none: null, gcp: {}}}",
            &["error two-node-platform platform", "error arbiter controlPlane.replicas"],
        ),
        (
            "{featureSet: CustomNoUpgrade, featureGates: [DualReplica=false, Other=true]}",
            &["error feature-gate-off controlPlane.fencing"],
        ),
        (
            "{featureGates: [DualReplica]}",
            &["error conflict featureGates", "error gate-syntax featureGates[0]"],
        ),
        (
            "{apiVersion: v2, metadata: null}",
            &["error unknown-value apiVersion", "error required metadata.name"],
        ),
    ];
    assert_findings(cases, "", |changes| {
        report(patched(install_config(json!({}), json!({})), changes))
    });
}

#[test]
fn a_bare_metal_host_agrees_with_its_fencing_entry() {
    let cases: Cases<'_> = &[
        ("{}", &[]),
        ("{bmc: {address: 'redfish://192.0.2.1', username: other, password: other}}", &[]),
        ("{bmc: {address: 'ipmi://192.0.2.1:623'}}", &[]),
        ("{bmc: {address: 'ipmi://192.0.2.9'}}", &["warning bmc-mismatch [1].address"]),
        ("{role: worker}", &["warning bmc-mismatch [1].address"]),
        ("{bmc: null, bootMACAddress: '02:00:00:00:00:0A'}", &["warning bmc-mismatch [1].address"]),
        (
            "{bmc: {address: 'redfish://192.0.2.9/redfish/v1/Systems/1'}}",
            &["warning bmc-mismatch [1].address"],
        ),
        (
            "{bmc: {address: 'redfish://192.0.2.1/redfish/v1/Systems/2'}}",
            &["warning bmc-mismatch [1].address"],
        ),
        ("{name: a, bootMACAddress: '02:00:00:00:00:0A'}", &["warning bmc-mismatch [0].address"]),
        ("{bmc: {password: other}}", &["warning bmc-mismatch [1].password"]),
        (
            "{bmc: {disableCertificateVerification: true}}",
            &["warning bmc-mismatch [1].certificateVerification"],
        ),
    ];
    assert_findings(cases, ENTRIES, |changes| {
        let bmc = json!({
            "address": "redfish-virtualmedia://192.0.2.1/redfish/v1/Systems/1",
            "username": "fencer",
            "password": PASSWORD,
        });
        let hosts = [patched(json!({"name": "node-1", "bmc": bmc}), changes)];
        let config = install_config(json!({"macAddress": "0200.0000.000a"}), json!({}));
        report(patched(config, json!({"platform": {"none": null, "baremetal": {"hosts": hosts}}})))
    });
}
