//! Runs a loopback HTTPS server with a certificate that nobody trusts.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, DnType, IsCa, Issuer, KeyPair};
use rustls::crypto::aws_lc_rs;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig, ServerConnection, StreamOwned};

use crate::http::{Call, Reply, serve};

/// Holds a certificate and its key, both in PEM.
#[derive(Clone)]
pub struct Identity {
    /// The certificate.
    pub certificate: String,
    /// The key.
    pub key: String,
}

impl Identity {
    /// Returns a self-signed identity for `127.0.0.1` that is no CA.
    pub fn plain() -> Self {
        let (certificate, key) = self_signed();
        Self { certificate, key }
    }

    /// Returns a self-signed identity that is marked as a CA, as `openssl req -x509` makes it.
    pub fn marked_as_ca(host: &str, valid_years: std::ops::Range<i32>) -> Self {
        let mut params = CertificateParams::new([host.to_owned()]).unwrap();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.not_before = rcgen::date_time_ymd(valid_years.start, 1, 1);
        params.not_after = rcgen::date_time_ymd(valid_years.end, 1, 1);
        let key = KeyPair::generate().unwrap();
        Self { certificate: params.self_signed(&key).unwrap().pem(), key: key.serialize_pem() }
    }

    /// Returns an identity for `127.0.0.1` that a new CA has signed, and that CA's certificate.
    pub fn signed_by_new_ca() -> (Self, String) {
        let mut ca = CertificateParams::default();
        ca.distinguished_name.push(DnType::CommonName, "A test's CA");
        ca.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        let ca_key = KeyPair::generate().unwrap();
        let key = KeyPair::generate().unwrap();
        let ca_pem = ca.self_signed(&ca_key).unwrap().pem();
        let params = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
        let certificate = params.signed_by(&key, &Issuer::new(ca, ca_key)).unwrap().pem();
        (Self { certificate, key: key.serialize_pem() }, ca_pem)
    }
}

/// Starts a server that runs until the test process ends. Returns its URL and its PEM certificate.
pub fn start(answer: impl Fn(&Call) -> Reply + Send + 'static) -> (String, String) {
    let identity = Identity::plain();
    (start_as(&identity, None, answer), identity.certificate)
}

/// Starts a server with this identity, and returns its URL.
///
/// With `client_ca`, a client needs a certificate from that CA.
pub fn start_as(
    identity: &Identity,
    client_ca: Option<&str>,
    answer: impl Fn(&Call) -> Reply + Send + 'static,
) -> String {
    let config = Arc::new(server_config(identity, client_ca));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let connection = ServerConnection::new(config.clone()).unwrap();
            serve(&mut StreamOwned::new(connection, stream), &answer);
        }
    });
    url
}

fn server_config(identity: &Identity, client_ca: Option<&str>) -> ServerConfig {
    let certificate_in = |pem: &str| CertificateDer::from_pem_slice(pem.as_bytes()).unwrap();
    let crypto = Arc::new(aws_lc_rs::default_provider());
    let config = ServerConfig::builder_with_provider(crypto.clone());
    let config = config.with_safe_default_protocol_versions().unwrap();
    let config = match client_ca {
        Some(pem) => {
            let mut roots = RootCertStore::empty();
            roots.add(certificate_in(pem)).unwrap();
            let verifier = WebPkiClientVerifier::builder_with_provider(roots.into(), crypto);
            config.with_client_cert_verifier(verifier.build().unwrap())
        }
        None => config.with_no_client_auth(),
    };
    let key = PrivateKeyDer::from_pem_slice(identity.key.as_bytes()).unwrap();
    let chain = vec![certificate_in(&identity.certificate)];
    config.with_single_cert(chain, key).unwrap()
}

/// Starts a server that shares no cipher suite with its clients, and returns its URL.
pub fn start_without_common_cipher() -> String {
    const FATAL_HANDSHAKE_FAILURE: [u8; 7] = [21, 3, 3, 0, 2, 2, 40];
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let _ = stream.read_exact(&mut [0; 1]);
            let _ = stream.write_all(&FATAL_HANDSHAKE_FAILURE);
            // Closing with the hello unread would reset the connection before the alert arrives.
            let _ = stream.read_to_end(&mut Vec::new());
        }
    });
    url
}

/// Returns a new self-signed certificate for `127.0.0.1`, and its key, both in PEM.
pub fn self_signed() -> (String, String) {
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    (identity.cert.pem(), identity.signing_key.serialize_pem())
}
