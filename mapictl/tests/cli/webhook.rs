//! `webhook serve`, by itself and behind a real API server.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};
use testkit::fixtures::{machine, patched};
use testkit::kube::{Namespace, Program, eventually, install, kubectl, must};
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned, crypto};

use crate::command;
use crate::kube::run;

struct Server {
    program: Program,
    address: String,
    dir: tempfile::TempDir,
}

impl Server {
    fn start() -> (Self, String) {
        let dir = tempfile::tempdir().unwrap();
        let certificate = renew(dir.path());
        let words = [
            "webhook",
            "serve",
            "--listen",
            "127.0.0.1:0",
            "--tls-cert",
            "crt",
            "--tls-key",
            "key",
            "--region",
            "us-east-2",
        ];
        let program = Program::start(command("http://127.0.0.1:9", &words).current_dir(&dir));
        (Self { address: program.wait_for("listening on https://"), program, dir }, certificate)
    }

    fn connect(&self, trusted: &str) -> StreamOwned<ClientConnection, TcpStream> {
        let mut roots = RootCertStore::empty();
        roots.add(CertificateDer::from_pem_slice(trusted.as_bytes()).unwrap()).unwrap();
        let config =
            ClientConfig::builder_with_provider(crypto::aws_lc_rs::default_provider().into());
        let config = config
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_root_certificates(roots)
            .with_no_client_auth();
        let connection =
            ClientConnection::new(Arc::new(config), "127.0.0.1".try_into().unwrap()).unwrap();
        StreamOwned::new(connection, TcpStream::connect(&self.address).unwrap())
    }

    /// The status of a request with this first line and this stated length.
    fn status(&self, trusted: &str, line: &str, length: usize) -> Option<String> {
        let mut stream = self.connect(trusted);
        write!(stream, "{line} HTTP/1.1\r\nHost: a\r\nContent-Length: {length}\r\n\r\n").ok()?;
        read_status(&mut stream)
    }
}

fn read_status(stream: &mut impl Read) -> Option<String> {
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        let mut byte = [0];
        stream.read_exact(&mut byte).ok()?;
        head.extend(byte);
    }
    String::from_utf8(head).ok()?.split(' ').nth(1).map(str::to_owned)
}

fn renew(dir: &std::path::Path) -> String {
    let (certificate, key) = testkit::tls::self_signed();
    std::fs::write(dir.join("crt"), &certificate)
        .and_then(|()| std::fs::write(dir.join("key"), key))
        .unwrap();
    certificate
}

#[test]
fn it_checks_health_limits_bodies_and_follows_its_certificate() {
    let (server, old) = Server::start();
    let cases = [
        ("GET /healthz", 0, "200"),
        ("GET /readyz", 0, "200"),
        ("GET /validate", 0, "405"),
        ("POST /", 0, "404"),
        ("POST /mutate", 0, "400"),
        ("POST /convert", 1 << 30, "413"),
    ];
    for (line, length, status) in cases {
        assert_eq!(server.status(&old, line, length).as_deref(), Some(status), "{line}");
    }
    std::fs::write(server.dir.path().join("key"), "half written").unwrap();
    server.program.wait_for("the old certificate stays in use");
    assert!(server.status(&old, "GET /healthz", 0).is_some());
    let new = renew(server.dir.path());
    eventually("the new certificate", || server.status(&new, "GET /healthz", 0).is_some());
    assert_eq!(server.status(&old, "GET /healthz", 0), None);
}

#[test]
fn clients_that_stall_hold_up_no_other() {
    let (server, certificate) = Server::start();
    let stall = |_| {
        let mut stream = server.connect(&certificate);
        let head = "Host: a\r\nContent-Length: 2\r\nExpect: 100-continue";
        write!(stream, "POST /validate HTTP/1.1\r\n{head}\r\n\r\n").unwrap();
        assert_eq!(read_status(&mut stream).as_deref(), Some("100"));
        stream
    };
    // Had they been served in turn, the first would have timed out before the last was read.
    for mut stream in (0..20).map(stall).collect::<Vec<_>>() {
        write!(stream, "{{}}").unwrap();
        assert_eq!(read_status(&mut stream).as_deref(), Some("400"));
    }
}

#[test]
fn a_request_that_is_under_way_is_answered_after_sigterm() {
    let (mut server, certificate) = Server::start();
    let mut stream = server.connect(&certificate);
    write!(
        stream,
        "POST /validate HTTP/1.1\r\nHost: a\r\nContent-Length: 2\r\nExpect: 100-continue\r\n\r\n"
    )
    .unwrap();
    assert_eq!(read_status(&mut stream).as_deref(), Some("100"));
    server.program.terminate();
    server.program.wait_for("finishing");
    write!(stream, "{{}}").unwrap();
    assert_eq!(read_status(&mut stream).as_deref(), Some("400"));
    assert!(server.program.ends_well());
}

/// The webhooks, registered for one namespace until this is dropped.
struct Registered {
    namespace: Namespace,
    _server: Server,
    /// A CRD has one conversion webhook, so tests take turns.
    _turn: MutexGuard<'static, ()>,
}

impl Registered {
    fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let ((server, _), namespace) = (Server::start(), Namespace::create());
        let (url, bundle) = (format!("https://{}", server.address), server.dir.path().join("crt"));
        let address = ["--url", &url, "--ca-bundle", bundle.to_str().unwrap(), "-o", "json"];
        install(&run(&[&["crd"][..], &address].concat()).out);
        for line in run(&[&["webhook", "manifests"][..], &address].concat()).out.lines() {
            let mut configuration: Value = serde_json::from_str(line).unwrap();
            configuration["webhooks"][0]["namespaceSelector"] =
                json!({"matchLabels": {"kubernetes.io/metadata.name": namespace.0}});
            must("apply -f -", &configuration.to_string());
        }
        let is_in_force = || {
            let probes =
                [machine(json!({"networkInterfaceType": "efa"})), alpha6(json!({}))].map(|probe| {
                    let probe = patched(
                        probe,
                        json!({"metadata": {"name": "probe", "namespace": namespace.0}}),
                    );
                    kubectl("create --dry-run=server -f -", &probe.to_string())
                });
            probes[0].err.contains("did you mean") && probes[1].is_ok
        };
        eventually("the webhooks", is_in_force);
        Self { namespace, _server: server, _turn: turn }
    }
}

impl Drop for Registered {
    fn drop(&mut self) {
        kubectl(
            "delete mutatingwebhookconfiguration,validatingwebhookconfiguration machine-api-rs",
            "",
        );
        kubectl(&format!("delete -n {} osm,osmt --all", self.namespace.0), "");
    }
}

fn alpha6(profile: Value) -> Value {
    let port = json!({"network": {"name": "radio"}, "vnicType": "direct", "profile": profile});
    json!({
        "apiVersion": "infrastructure.cluster.x-k8s.io/v1alpha6",
        "kind": "OpenStackMachine",
        "metadata": {"name": "radio"},
        "spec": {
            "flavor": "nfv",
            "image": "node",
            "cloudName": "edge",
            "identityRef": {"kind": "Secret", "name": "clouds"},
            "ports": [port],
        },
    })
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn kubectl_meets_refusals_warnings_defaults_and_conversion() {
    let registered = Registered::new();
    let namespace = &registered.namespace;
    let refused = namespace.try_apply(&[machine(json!({"networkInterfaceType": "efa"}))]);
    let line = "spec.providerSpec.value.networkInterfaceType: \
                `efa` is not one of ENA, EFA; did you mean `EFA`?";
    assert!(!refused.is_ok && refused.err.contains(line), "{}", refused.err);

    let warned =
        namespace.try_apply(&[machine(json!({"keyNam": "a", "placement": {"region": null}}))]);
    assert!(
        warned.is_ok && warned.err.contains("Warning: spec.providerSpec.value.keyNam"),
        "{}",
        warned.err
    );
    assert_eq!(
        namespace.get("machine efa-0")["spec"]["providerSpec"]["value"]["placement"]["region"],
        "us-east-2"
    );

    let written = alpha6(json!({"capabilities": "['switchdev']", "physical_network": "physnet2"}));
    namespace.apply(std::slice::from_ref(&written));
    let read_as = |version| {
        namespace.get(&format!("openstackmachines.{version}.infrastructure.cluster.x-k8s.io radio"))
    };
    assert_eq!(read_as("v1beta2")["spec"]["ports"][0]["profile"], json!({"ovsHWOffload": true}));
    assert_eq!(read_as("v1alpha6")["spec"], written["spec"]);
    // As a controller would, in the newest version.
    namespace.must(r#"patch osm radio --type=merge -p {"spec":{"providerID":"openstack:///1"}}"#);
    assert_eq!(
        read_as("v1alpha6")["spec"],
        patched(written["spec"].clone(), json!({"providerID": "openstack:///1"}))
    );
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn no_write_through_an_older_version_loses_stored_spec() {
    let registered = Registered::new();
    let namespace = &registered.namespace;
    let only_in_the_betas = json!({
        "serverGroupRef": {"name": "workers"},
        "identityRef": {"name": "clouds", "cloudName": "edge", "region": "north"},
    });
    namespace.apply(&[testkit::openstack::machine("c", "radio", only_in_the_betas)]);
    let spec = namespace.get("osm radio")["spec"].take();
    let patch = |version: &str, metadata: Value| {
        let kind = format!("openstackmachines.{version}.infrastructure.cluster.x-k8s.io");
        let words =
            format!("-n {} patch {kind} radio --type=merge --patch-file /dev/stdin", namespace.0);
        let ran = kubectl(&words, &json!({"metadata": metadata}).to_string());
        assert_eq!(namespace.get("osm radio")["spec"], spec, "{version}");
        ran
    };

    for version in ["v1alpha6", "v1alpha7", "v1beta1"] {
        let ran = patch(version, json!({"labels": {"through": version}}));
        assert!(ran.is_ok, "{}", ran.err);
    }
    let ran = patch("v1alpha7", json!({"annotations": {"machine-api.rs/restore": null}}));
    assert!(ran.err.contains("of the stored version, which would be lost"), "{}", ran.err);

    let full = json!({
        "kubectl.kubernetes.io/last-applied-configuration": null,
        "machine-api.rs/restore": null,
        "filler": "x".repeat(262_100),
    });
    assert!(patch("v1beta2", json!({"annotations": full})).is_ok);
    let ran = patch("v1alpha7", json!({"labels": {"through": "a-full-object"}}));
    assert!(ran.err.contains("has no room in its annotations"), "{}", ran.err);
}

#[test]
#[ignore = "needs testing/labs/kube-lab"]
fn a_finalizer_leaves_an_object_that_was_stored_before_the_webhooks() {
    let _registered = Registered::new();
    let elsewhere = Namespace::create();
    elsewhere.apply(&[patched(
        machine(json!({"ami": null, "placement": 7})),
        json!({"metadata": {"finalizers": ["example.com/hold"]}}),
    )]);
    let move_over = concat!(
        r#"machine-api-rs --type=json -p [{"op":"replace","#,
        r#""path":"/webhooks/0/namespaceSelector/matchLabels/kubernetes.io~1metadata.name","#,
        r#""value":"NAME"}]"#,
    );
    for kind in ["mutating", "validating"] {
        must(
            &format!(
                "patch {kind}webhookconfiguration {}",
                move_over.replace("NAME", &elsewhere.0)
            ),
            "",
        );
    }
    let edit = format!(
        concat!(
            "-n {} patch machine efa-0 --dry-run=server --type=merge -p ",
            r#"{{"spec":{{"providerSpec":{{"value":{{"placement":8}}}}}}}}"#,
        ),
        elsewhere.0
    );
    eventually("the webhooks", || !kubectl(&edit, "").is_ok);
    elsewhere.must("delete machine efa-0 --wait=false");
    elsewhere.must(r#"patch machine efa-0 --type=merge -p {"metadata":{"finalizers":null}}"#);
    assert_eq!(elsewhere.get("machines")["items"], json!([]));
}

#[test]
#[ignore = "needs testing/labs/kube-lab and ../shared"]
fn corpus_manifests_that_we_accept_are_stored_and_read_back_whole() {
    let registered = Registered::new();
    let folders = ["aws", "openstack", "ibmcloud", "capo"]
        .map(|name| testkit::shared("corpus/manifests").join(name));
    let converted = run(&[
        &["convert", "-o", "json"][..],
        &folders.each_ref().map(|path| path.to_str().unwrap()),
    ]
    .concat());
    let (mut written, mut stream) = (Vec::new(), String::new());
    for (number, line) in converted.out.lines().enumerate() {
        let mut object: Value = serde_json::from_str(line).unwrap();
        object["metadata"] = json!({
            "name": format!("m{number}"),
            "namespace": registered.namespace.0,
            "labels": object["metadata"]["labels"],
        });
        let flags = ["convert", "--defaults", "--region", "us-east-2", "-o", "json", "-"];
        let verdict = crate::finish(
            &mut command("http://127.0.0.1:9", &["validate", "-o", "json", "-"]),
            &object.to_string(),
        )
        .json();
        let document = &verdict["documents"][0];
        if ["ok", "warning"].contains(&document["verdict"].as_str().unwrap())
            && !document.to_string().contains("unknown-field")
        {
            stream += &object.to_string();
            written.push(
                crate::finish(&mut command("http://127.0.0.1:9", &flags), &object.to_string())
                    .json(),
            );
        }
    }
    must("create -f -", &stream);
    let stored: Value = serde_json::from_str(&must("get -o json -f -", &stream)).unwrap();
    assert!(written.len() > 50, "{}", written.len());
    for (written, stored) in written
        .iter()
        .zip(stored["items"].as_array().unwrap())
        .filter(|(one, _)| one["kind"].as_str().unwrap().starts_with("OpenStack"))
    {
        assert_eq!(written["spec"], stored["spec"]);
    }
}
