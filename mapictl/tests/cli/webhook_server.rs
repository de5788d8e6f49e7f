//! What `webhook serve` holds for its clients, and what it knows of its cluster.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;

use serde_json::{Value, json};
use testkit::fixtures::machine;
use testkit::kube::Program;
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned, crypto};

use crate::command;
use crate::infrastructure::infrastructure;

const MIB: usize = 1 << 20;

type Stream = StreamOwned<ClientConnection, TcpStream>;

struct Server {
    address: String,
    client: Arc<ClientConfig>,
    _program: Program,
    _dir: tempfile::TempDir,
}

impl Server {
    fn start() -> Self {
        let dir = tempfile::tempdir().unwrap();
        let (certificate, key) = testkit::tls::self_signed();
        let cluster = infrastructure(json!({})).to_string();
        for (name, text) in [("crt", &certificate), ("key", &key), ("cluster", &cluster)] {
            std::fs::write(dir.path().join(name), text).unwrap();
        }
        let words = "webhook serve --listen 127.0.0.1:0 --tls-cert crt --tls-key key \
            --infrastructure cluster";
        let words: Vec<_> = words.split(' ').collect();
        let program = Program::start(command("http://127.0.0.1:9", &words).current_dir(&dir));
        let mut roots = RootCertStore::empty();
        roots.add(CertificateDer::from_pem_slice(certificate.as_bytes()).unwrap()).unwrap();
        let provider = crypto::aws_lc_rs::default_provider();
        let client = ClientConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_root_certificates(roots)
            .with_no_client_auth();
        let address = program.wait_for("listening on https://");
        Self { address, client: Arc::new(client), _program: program, _dir: dir }
    }

    /// Sends `body` under a stated `length`, which may be more than it has.
    fn post(&self, path: &str, length: usize, body: &[u8]) -> io::Result<BufReader<Stream>> {
        let name = "127.0.0.1".try_into().unwrap();
        let connection = ClientConnection::new(self.client.clone(), name).unwrap();
        let mut stream = StreamOwned::new(connection, TcpStream::connect(&self.address)?);
        let headers = format!("Host: a\r\nConnection: close\r\nContent-Length: {length}");
        write!(stream, "POST {path} HTTP/1.1\r\n{headers}\r\n\r\n")?;
        stream.write_all(body)?;
        stream.flush()?;
        Ok(BufReader::new(stream))
    }

    /// The status of a body of this size that is no review: 400, if the server has room for it.
    fn status_of_junk(&self, length: usize) -> Option<String> {
        read_status(&mut self.post("/validate", length, &vec![b'x'; length]).ok()?)
    }
}

/// Reads the head of a response, and none of its body.
fn read_status(stream: &mut impl BufRead) -> Option<String> {
    let lines = stream.lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    head.first()?.split(' ').nth(1).map(str::to_owned)
}

#[test]
fn a_reply_that_nobody_reads_and_a_request_that_stalls_are_broken_off() {
    let server = Server::start();
    let objects = vec![machine(json!({"keyName": "x".repeat(MIB / 2)})); 32];
    let version = &objects[0]["apiVersion"];
    let request = json!({"uid": "u", "desiredAPIVersion": version, "objects": objects});
    let review = json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "ConversionReview", "request": request,
    });
    let review = review.to_string();
    let mut unread = server.post("/convert", review.len(), review.as_bytes()).unwrap();
    assert_eq!(read_status(&mut unread).as_deref(), Some("200"));

    // This began after the conversion, so its time is up after the conversion's.
    let mut stalled = server.post("/convert", MIB + 1, &vec![b' '; MIB]).unwrap();
    assert_eq!(server.status_of_junk(1000).as_deref(), Some("400"));
    assert_eq!(read_status(&mut stalled).as_deref(), Some("408"));

    let mut rest = Vec::new();
    assert!(unread.read_to_end(&mut rest).is_err() && rest.len() < 16 * MIB, "{}", rest.len());
    assert_eq!(server.status_of_junk(29 * MIB).as_deref(), Some("400"));
}

#[test]
fn a_review_is_judged_by_the_infrastructure() {
    let server = Server::start();
    let request = json!({
        "uid": "u",
        "operation": "CREATE",
        "kind": {"group": "machine.openshift.io", "version": "v1beta1", "kind": "Machine"},
        "resource": {"group": "machine.openshift.io", "version": "v1beta1", "resource": "machines"},
        "userInfo": {},
        "object": machine(json!({"placement": {"region": null}})),
    });
    let review =
        json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request});
    let review = review.to_string();
    let mut stream = server.post("/validate", review.len(), review.as_bytes()).unwrap();
    assert_eq!(read_status(&mut stream).as_deref(), Some("200"));
    let reply: Value = serde_json::from_reader(stream).unwrap();
    assert!(reply["response"].to_string().contains("eu-west-1"), "{reply}");
}
