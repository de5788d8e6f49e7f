//! Tests the rules for an install-config's names, networks and virtual addresses.

use machine_api_types::install::InstallConfig;
use machine_api_validation::{Context, Report};
use serde_json::{Value, json};
use testkit::fixtures::patched;

use crate::{Cases, assert_findings, yaml};

const DUAL_STACK: &str = "{
    machineNetwork: [{cidr: 192.0.2.0/24}, {cidr: '2001:db8::/64'}],
    clusterNetwork: [{cidr: 10.128.0.0/14, hostPrefix: 23}, {cidr: 'fd01::/48', hostPrefix: 64}],
    serviceNetwork: [172.30.0.0/16, 'fd02::/112']}";

/// Checks a minimal install-config on `platform`, with `changes` merged into it.
fn report(platform: &str, changes: Value) -> Report {
    let config = json!({
        "apiVersion": "v1",
        "baseDomain": "example.com",
        "metadata": {"name": "orchard"},
        "platform": {platform: {}},
    });
    let config: InstallConfig = serde_json::from_value(patched(config, changes)).unwrap();
    machine_api_validation::check(config, &Context::default())
}

fn assert_networks(platform: &str, cases: Cases<'_>) {
    assert_findings(cases, "networking.", |it| report(platform, json!({"networking": it})));
}

fn assert_vips(platform: &str, networking: &str, cases: Cases<'_>) {
    assert_findings(cases, &format!("platform.{platform}."), |settings| {
        report(platform, json!({"networking": yaml(networking), "platform": {platform: settings}}))
    });
}

#[test]
fn the_cluster_and_its_domain_have_dns_names() {
    let longest = format!("{{metadata: {{name: {}}}}}", "a".repeat(54));
    let too_long = format!("{{metadata: {{name: {}}}}}", "a".repeat(55));
    let longest_domain = format!("{{baseDomain: {}.}}", "a".repeat(245));
    let too_long_domain = format!("{{baseDomain: {}}}", "a".repeat(246));
    let cases: Cases<'_> = &[
        ("{metadata: {name: 4.east}, baseDomain: lab.}", &[]),
        ("{metadata: {name: Orchard_1}}", &["error name-syntax metadata.name"]),
        (&longest, &[]),
        (&too_long, &["error length metadata.name"]),
        ("{baseDomain: 'example.com:6443'}", &["error name-syntax baseDomain"]),
        ("{baseDomain: .example.com}", &["error name-syntax baseDomain"]),
        (&longest_domain, &[]),
        (&too_long_domain, &["error length baseDomain"]),
    ];
    assert_findings(cases, "", |changes| report("none", changes));
}

#[test]
fn some_platforms_ask_more_of_the_name() {
    const ERROR: &[&str] = &["error name-syntax metadata.name"];
    const WARNING: &[&str] = &["warning name-syntax metadata.name"];
    let cases: Cases<'_> = &[
        ("[aws, 4.windows]", &[]),
        ("[gcp, 4east]", ERROR),
        ("[gcp, my-g00gle]", WARNING),
        ("[azure, 4east]", ERROR),
        ("[azure, office]", WARNING),
        ("[azure, office-1]", &[]),
        ("[azure, my-windows]", WARNING),
        ("[openstack, a.b]", ERROR),
        ("[vsphere, a.b]", WARNING),
    ];
    assert_findings(cases, "", |case| {
        report(case[0].as_str().unwrap(), json!({"metadata": {"name": case[1]}}))
    });
}

#[test]
fn a_compute_pool_is_worker_or_on_aws_edge() {
    let cases: Cases<'_> = &[
        ("{controlPlane: {name: anything}, compute: [{name: worker}]}", &[]),
        ("{compute: [{name: infra}]}", &["error unknown-value compute[0].name"]),
        ("{compute: [{name: edge}]}", &["error unknown-value compute[0].name"]),
        ("{compute: [{name: worker}, {name: edge}], platform: {none: null, aws: {}}}", &[]),
        ("{compute: [{name: worker}, {name: worker}]}", &["error duplicate compute[1].name"]),
        ("{compute: [{replicas: 2}]}", &["warning unset compute[0].name"]),
    ];
    assert_findings(cases, "", |changes| report("none", changes));
}

#[test]
fn a_placeholder_is_one_warning_and_hides_what_depends_on_it() {
    for placeholder in ["${VALUE}", "$VALUE", "<value>", "<Your value>", "{{ value }}", "MY_VALUE"]
    {
        let changes = json!({
            "metadata": {"name": placeholder},
            "baseDomain": placeholder,
            "networking": {"machineNetwork": [{"cidr": placeholder}]},
            "platform": {"baremetal": {"apiVIPs": [placeholder], "ingressVIPs": ["192.0.2.6"]}},
        });
        let report = report("baremetal", changes);
        let codes: Vec<_> = report.iter().map(|finding| finding.code()).collect();
        assert_eq!(codes, ["placeholder"; 4], "{report}");
    }
}

#[test]
fn a_range_is_written_from_its_first_address() {
    const SYNTAX: &[&str] = &["error address-syntax machineNetwork[0].cidr"];
    let cases: Cases<'_> = &[
        ("{machineNetwork: [{cidr: 192.0.2.0/24}], clusterNetworkMTU: 1200}", &[]),
        ("{machineNetwork: [{cidr: 192.0.2.7/24}]}", SYNTAX),
        ("{machineNetwork: [{cidr: 192.0.2.0}]}", SYNTAX),
        ("{machineNetwork: [{cidr: 192.0.2.0/33}]}", SYNTAX),
        ("{machineNetwork: [{cidr: 0.0.0.0/0}]}", SYNTAX),
        ("{machineNetwork: [{}]}", &["warning unset machineNetwork[0].cidr"]),
        ("{machineNetwork: [192.0.2.0/24]}", &["error wrong-type machineNetwork[0]"]),
        ("{machineNetworks: []}", &["warning unknown-field machineNetworks"]),
        ("{serviceNetwork: [{cidr: 172.30.0.0/16}]}", &["error wrong-type serviceNetwork[0]"]),
        ("{serviceCIDR: lan}", &["error address-syntax serviceCIDR"]),
        ("{serviceNetwork: [11.0.0.0/12]}", &[]),
        ("{serviceNetwork: [11.0.0.0/11]}", &["warning out-of-range serviceNetwork[0]"]),
    ];
    assert_networks("none", cases);
}

#[test]
fn networks_overlap_neither_each_other_nor_a_default() {
    let cases: Cases<'_> = &[
        ("{machineNetwork: [{cidr: 10.127.255.0/24}, {cidr: 10.132.0.0/24}]}", &[]),
        (
            "{machineNetwork: [{cidr: 10.131.255.0/24}]}",
            &["error network-overlap machineNetwork[0].cidr"],
        ),
        ("{machineCIDR: 10.0.0.0/8}", &["error network-overlap machineCIDR"]),
        ("{machineCIDR: 10.0.0.0/8, machineNetwork: [{cidr: 192.0.2.0/24}]}", &[]),
        ("{serviceNetwork: [10.0.0.0/16]}", &["error network-overlap serviceNetwork[0]"]),
        ("{serviceNetwork: [10.0.0.0/16], machineCIDR: 192.0.2.0/24}", &[]),
        (
            "{machineNetwork: [{cidr: 192.0.2.128/25}, {cidr: 192.0.2.0/24}]}",
            &["error network-overlap machineNetwork[1].cidr"],
        ),
        (
            "{machineCIDR: 11.1.0.0/24, clusterNetworks: [{cidr: 11.0.0.0/14, hostPrefix: 23}]}",
            &["error network-overlap clusterNetworks[0].cidr"],
        ),
        ("{machineCIDR: 172.17.4.0/24}", &["warning network-overlap machineCIDR"]),
        ("{machineCIDR: 100.64.0.0/24}", &["warning network-overlap machineCIDR"]),
        ("{machineCIDR: 100.64.0.0/24, networkType: Cilium}", &[]),
        ("{networkType: OVN-Kubernetes}", &["warning unknown-value networkType"]),
        ("{networkType: '${OVNKubernetes}'}", &["warning placeholder networkType"]),
        (
            "{machineCIDR: 100.64.0.0/24, \
              ovnKubernetesConfig: {ipv4: {internalJoinSubnet: 100.65.0.0/16}}}",
            &[],
        ),
        (
            "{ovnKubernetesConfig: {ipv4: {internalJoinSubnet: 10.0.0.0/20}}}",
            &["error network-overlap ovnKubernetesConfig.ipv4.internalJoinSubnet"],
        ),
        ("{machineNetwork: lan, serviceCIDR: 10.0.0.0/16}", &["error wrong-type machineNetwork"]),
    ];
    assert_networks("none", cases);
    assert_networks("powervs", &[("{serviceNetwork: [10.0.0.0/16]}", &[])]);
}

#[test]
fn each_node_gets_a_subnet_that_fits() {
    const OUT_OF_RANGE: &[&str] = &["error out-of-range clusterNetwork[0].hostPrefix"];
    let cases: Cases<'_> = &[
        ("{clusterNetwork: [{cidr: 11.0.0.0/23, hostPrefix: 23}]}", &[]),
        ("{clusterNetwork: [{cidr: 11.0.0.0/24, hostPrefix: 23}]}", OUT_OF_RANGE),
        ("{clusterNetwork: [{cidr: 11.0.0.0/23, hostSubnetLength: 9}]}", &[]),
        ("{clusterNetwork: [{cidr: 11.0.0.0/23, hostSubnetLength: 10}]}", OUT_OF_RANGE),
        (
            "{clusterNetwork: [{cidr: 11.0.0.0/14}]}",
            &["error required clusterNetwork[0].hostPrefix"],
        ),
        ("{clusterNetwork: [{cidr: 11.0.0.0/14}], type: Calico}", &[]),
        (
            "{clusterNetwork: [{cidr: 'fd01::/48', hostPrefix: 56}], serviceCIDR: 'fd02::/112'}",
            OUT_OF_RANGE,
        ),
        (
            "{clusterNetwork: [{cidr: 11.0.0.0/14, hostPrefix: 23}, \
                               {cidr: 12.0.0.0/14, hostPrefix: 24}]}",
            &["warning conflict clusterNetwork[1].hostPrefix"],
        ),
    ];
    assert_networks("none", cases);
}

#[test]
fn dual_stack_has_both_versions_in_each_list() {
    let check = |platform, cases| {
        assert_findings(cases, "networking.", |changes| {
            report(platform, json!({"networking": patched(yaml(DUAL_STACK), changes)}))
        });
    };
    let cases: Cases<'_> = &[
        ("{}", &[]),
        ("{machineNetwork: null}", &["error ip-version machineNetwork"]),
        ("{clusterNetwork: null}", &["error ip-version clusterNetwork"]),
        ("{serviceNetwork: null}", &["warning ip-version serviceNetwork"]),
        ("{serviceNetwork: [11.0.0.0/16, 12.0.0.0/16]}", &["error ip-version serviceNetwork"]),
        ("{networkType: OpenshiftSDN}", &["error ip-version networkType"]),
    ];
    check("none", cases);
    check("aws", &[("{machineNetwork: null}", &[])]);
    check("gcp", &[("{}", &["warning ip-version serviceNetwork"])]);
}

#[test]
fn virtual_addresses_are_distinct_and_in_a_machine_network() {
    let cases: Cases<'_> = &[
        ("{}", &[]),
        ("{apiVIP: 192.0.2.5}", &[]),
        ("{apiVIP: 192.0.2.5, apiVIPs: [192.0.2.5], ingressVIPs: ['::ffff:192.0.2.6']}", &[]),
        ("{apiVIP: 192.0.2.4, apiVIPs: [192.0.2.5]}", &["error conflict apiVIP"]),
        ("{apiVIPs: [192.0.2.5/24]}", &["error address-syntax apiVIPs[0]"]),
        ("{apiVIPs: 192.0.2.5}", &["error wrong-type apiVIPs"]),
        ("{ingressVIP: 192.0.3.6}", &["error vip-outside-network ingressVIP"]),
        ("{apiVIP: 192.0.2.5, ingressVIPs: [192.0.2.5]}", &["error duplicate ingressVIPs[0]"]),
        ("{apiVIPs: [192.0.2.5, 192.0.2.6]}", &["error ip-version apiVIPs[1]"]),
        ("{apiVIPs: [192.0.2.5, 192.0.2.6, 192.0.2.7]}", &["error length apiVIPs"]),
        ("{apiVIP: 192.0.3.5, ingressVIP: 192.0.3.5, loadBalancer: {type: UserManaged}}", &[]),
        (
            "{apiVIP: 192.0.3.5, loadBalancer: {type: OpenShiftManagedDefault}}",
            &["error vip-outside-network apiVIP"],
        ),
        (
            "{apiVIP: 192.0.3.5, loadBalancer: {type: userManaged}}",
            &["error unknown-value loadBalancer.type"],
        ),
    ];
    assert_vips("baremetal", "{machineCIDR: 192.0.2.0/24}", cases);

    let cases: Cases<'_> = &[
        ("{apiVIPs: [192.0.2.5, '2001:db8::5'], ingressVIPs: [192.0.2.6]}", &[]),
        ("{apiVIPs: ['2001:db8::5', 192.0.2.5]}", &["warning ip-version apiVIPs[0]"]),
    ];
    assert_vips("baremetal", DUAL_STACK, cases);
}

#[test]
fn each_platform_has_its_own_exceptions_for_virtual_addresses() {
    let cases: Cases<'_> = &[
        ("{network: VM Network}", &[]),
        ("{apiVIP: 10.0.0.5}", &["error required ingressVIPs"]),
        ("{apiVIP: 192.0.2.5, ingressVIP: 10.0.0.6}", &["warning vip-outside-network apiVIP"]),
    ];
    assert_vips("vsphere", "{}", cases);
    assert_vips("nutanix", "{}", cases);

    let cases: Cases<'_> = &[
        ("{apiVIP: 10.0.0.5, apiFloatingIP: 192.0.2.5, ingressFloatingIP: 192.0.2.6}", &[]),
        ("{apiVIP: 192.0.2.5}", &["error vip-outside-network apiVIP"]),
        ("{apiVIP: 10.0.0.7}", &["error duplicate apiVIP"]),
        ("{ingressVIP: 10.0.0.5}", &["error duplicate ingressVIP"]),
        ("{apiVIP: 192.0.2.5, loadBalancer: {type: UserManaged}}", &["warning unset ingressVIPs"]),
    ];
    assert_vips("openstack", "{}", cases);
    let cases: Cases<'_> = &[("{apiVIP: '2001:db8::7'}", &["error duplicate apiVIP"])];
    assert_vips("openstack", "{machineCIDR: '2001:db8::/64'}", cases);
}

#[test]
fn the_join_subnet_goes_with_ovn_and_has_room_for_every_node() {
    const TOO_SMALL: &[&str] = &["error out-of-range ovnKubernetesConfig.ipv4.internalJoinSubnet"];
    let cases: Cases<'_> = &[
        ("{clusterNetwork: [{cidr: 10.128.0.0/14, hostPrefix: 22}]}", &[]),
        ("{}", TOO_SMALL),
        ("{ovnKubernetesConfig: {ipv4: {internalJoinSubnet: 100.65.0.0/22}}}", &[]),
        (
            "{clusterNetwork: [{cidr: 10.128.0.0/14, hostPrefix: 22},
                               {cidr: 10.132.0.0/14, hostPrefix: 22}]}",
            TOO_SMALL,
        ),
        (
            "{clusterNetwork: [{cidr: 10.128.0.0/14, hostPrefix: 8}]}",
            &["error out-of-range clusterNetwork[0].hostPrefix"],
        ),
        ("{networkType: Cilium}", &["warning conflict ovnKubernetesConfig"]),
    ];
    let networking = "{ovnKubernetesConfig: {ipv4: {internalJoinSubnet: 100.65.0.0/23}}}";
    assert_findings(cases, "networking.", |changes| {
        report("none", json!({"networking": patched(yaml(networking), changes)}))
    });
}
