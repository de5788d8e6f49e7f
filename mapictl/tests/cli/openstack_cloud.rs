//! `plan`, `apply`, `status` and `delete` on OpenStack.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;
use testkit::aws;
use testkit::openstack::{Lab, Script, machine, object, reply, writes};

use crate::{Output, command, finish};

const CLUSTER: &str = include_str!("../../../examples/manifests/openstack-cluster.yaml");

/// A home folder with a `clouds.yaml`.
struct Home(TempDir, aws::Script);

impl Home {
    fn new(clouds_yaml: &str) -> Self {
        let home = Self(tempfile::tempdir().unwrap(), aws::Script::start());
        home.write(".config/openstack/clouds.yaml", clouds_yaml);
        home
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = command(self.1.url(), arguments);
        command.arg("-").env("HOME", self.0.path()).current_dir(self.0.path());
        command
    }

    fn run(&self, arguments: &[&str], input: &impl ToString) -> Output {
        finish(self.command(arguments).env("OS_CLOUD", "test"), &input.to_string())
    }
}

fn states(output: &Output) -> Vec<String> {
    let results = output.json()["results"].as_array().unwrap().clone();
    results
        .iter()
        .map(|one| {
            format!("{} {}", one["kind"], one["state"]).replace('"', "").replace("OpenStack", "")
        })
        .collect()
}

#[test]
#[ignore = "needs testing/labs/openstack-lab"]
fn groups_and_machines_are_applied_in_order_and_deleted_whole() {
    let lab = Lab::connect();
    let home = Home::new(&lab.clouds_yaml(&lab.member));
    let renamed = ["control-", "radio-0"].iter().fold(CLUSTER.to_owned(), |text, name| {
        text.replace(&format!("name: {name}"), &format!("name: {}", lab.name(name)))
    });
    let input = renamed
        .split("---\n")
        .collect::<Vec<_>>()
        .into_iter()
        .rev()
        .collect::<Vec<_>>()
        .join("---\n");

    for command in ["apply", "apply", "status"] {
        let output = home.run(&[command, "-o", "json"], &input);
        assert_eq!(output.status, 0, "{}", output.err);
        assert_eq!(states(&output), ["ServerGroup ready", "Machine ready", "Machine ready"]);
        assert_eq!(lab.member.counts(&lab.cluster), [2, 3, 1, 1, 1]);
    }
    let deleted = home.run(&["delete", "-o", "json"], &input);
    assert_eq!(states(&deleted), ["Machine absent", "Machine absent", "ServerGroup absent"]);
    assert_eq!(lab.member.counts(&lab.cluster), [0; 5]);

    let files = walkdir::WalkDir::new(home.0.path())
        .into_iter()
        .filter(|entry| entry.as_ref().unwrap().file_type().is_file());
    assert_eq!(files.count(), 1, "something was written beside clouds.yaml");
}

#[test]
fn a_plan_needs_no_cloud_and_has_groups_first() {
    let template = include_str!("../../../examples/manifests/sriov-v1alpha6.yaml");
    let output = Home::new("").run(
        &["plan", "-o", "json", "--failure-domain", "east"],
        &format!("{template}---\n{CLUSTER}"),
    );
    let plans = output.json()["plans"].as_array().unwrap().clone();
    let names: Vec<_> = plans.iter().map(|plan| plan["name"].clone()).collect();
    assert_eq!(names, ["control-plane", "radio-workers", "control-0", "radio-0"]);
    assert!(
        [r#""hardware_offload_type":"switchdev""#, r#""availability_zone":"east""#]
            .iter()
            .all(|part| plans[1].to_string().contains(part))
    );
}

#[test]
fn the_cloud_is_the_flags_or_the_variables_or_the_objects_own() {
    let cloud = Script::start();
    let mut clouds: Value = serde_json::from_str(&Script::clouds_yaml(cloud.url())).unwrap();
    let password = clouds["clouds"]["test"]["auth"].as_object_mut().unwrap().remove("password");
    let home = Home::new(&clouds.to_string());
    home.write(
        "secure.yaml",
        &json!({"clouds": {"test": {"auth": {"password": password}}}}).to_string(),
    );
    let naming =
        |name: &str| machine("c", "m", json!({"identityRef": {"name": "s", "cloudName": name}}));
    let cases = [
        (&["status", "--cloud", "test"][..], "other", naming("other"), None),
        (&["status"], "test", naming("other"), None),
        (&["status"], "", naming("test"), None),
        (&["status"], "", machine("c", "m", json!({})), Some("pass --cloud, or set OS_CLOUD")),
        (&["status"], "tset", naming("test"), Some("did you mean `test`?")),
    ];
    for (arguments, variable, input, error) in cases {
        let output = finish(home.command(arguments).env("OS_CLOUD", variable), &input.to_string());
        assert_eq!(
            (output.status, cloud.take_calls().is_empty()),
            (if error.is_some() { 2 } else { 0 }, error.is_some()),
            "{}",
            output.err
        );
        assert!(output.err.contains(error.unwrap_or_default()), "{}", output.err);
    }
}

#[test]
fn a_machine_does_not_wait_for_a_group_that_has_failed() {
    let cloud = Script::start();
    cloud.on(
        "POST /os-server-groups",
        [reply(403, json!({"forbidden": {"message": "Quota exceeded, too many server groups."}}))],
    );
    let group = object("OpenStackServerGroup", "c", "g", json!({"policy": "affinity"}));
    let input = format!("{}\n{group}", machine("c", "m", json!({"serverGroupRef": {"name": "g"}})));
    let output = Home::new(&Script::clouds_yaml(cloud.url())).run(&["apply", "-o", "json"], &input);
    assert_eq!(
        (output.status, states(&output)),
        (1, vec!["ServerGroup error".into(), "Machine error".into()])
    );
    assert!(output.err.contains("since OpenStackServerGroup g failed"), "{}", output.err);
    assert_eq!(writes(&cloud.take_calls()), ["POST /os-server-groups"]);
}

#[test]
fn a_cloud_with_a_ca_of_its_own_needs_that_ca() {
    let (url, certificate) = testkit::tls::start(|call| {
        Script::usual(&format!("https://{}", call.headers["host"]), call)
    });
    let (_, another) = testkit::tls::start(|call| Script::usual("", call));
    let with_ca = Script::clouds_yaml(&url)
        .replace("\"region_name\"", "\"cacert\":\"~/ca.pem\",\"region_name\"");
    for (pem, status, said) in [
        (&*certificate, 0, "absent"),
        (&format!("\u{feff}{}", certificate.replace('\n', "\r\n  ")), 0, "absent"),
        (&another, 1, "give that as `cacert`"),
        ("junk", 1, "give it in PEM"),
    ] {
        let home = Home::new(&with_ca);
        home.write("ca.pem", pem);
        let output = home.run(&["status"], &machine("c", "m", json!({})));
        assert!(
            output.status == status && (output.out + &output.err).contains(said),
            "{}",
            output.err
        );
    }
}
