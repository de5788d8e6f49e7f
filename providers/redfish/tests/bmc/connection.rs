//! Certificates, handshakes, connections, and a BMC that repeats what it was sent.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use machine_api_redfish::{Bmc, Error, ErrorKind, Power, PowerControl};
use serde_json::json;
use testkit::http::{Reply, Server};
use testkit::tls::{self, Identity};
use testkit::two_node::{SYSTEM, system};

use crate::{assert_fails, entry};

async fn read_power(server: &Identity, bundle: &str) -> Result<Power, Error> {
    let url = tls::start_as(server, None, |_| system("On", json!({})));
    let entry = entry(json!({"address": format!("{url}{SYSTEM}")}));
    Bmc::new_with_ca_bundle(&entry, bundle.as_bytes())?.power().await
}

#[tokio::test]
async fn a_certificate_that_is_in_the_bundle_or_signed_by_it_is_trusted() {
    let marked = Identity::marked_as_ca("127.0.0.1", 2000..3000);
    assert_eq!(read_power(&marked, &marked.certificate).await, Ok(Power::On));
    let (signed, ca) = Identity::signed_by_new_ca();
    assert_eq!(read_power(&signed, &signed.certificate).await, Ok(Power::On));
    assert_eq!(read_power(&signed, &ca).await, Ok(Power::On));
}

#[tokio::test]
async fn a_certificate_in_the_bundle_still_needs_its_name_and_dates() {
    let cases = [
        ("bmc.example", 2000..3000, "subject alternative names"),
        ("127.0.0.1", 2000..2001, "renew"),
        ("127.0.0.1", 2999..3000, "clock"),
    ];
    for (host, years, advice) in cases {
        let server = Identity::marked_as_ca(host, years);
        let result = read_power(&server, &server.certificate).await;
        assert_fails(result, ErrorKind::UntrustedCertificate, advice);
    }
}

#[tokio::test]
async fn a_certificate_that_only_looks_like_the_bundles_is_refused() {
    let [server, other] = [(); 2].map(|()| Identity::marked_as_ca("127.0.0.1", 2000..3000));
    let result = read_power(&server, &other.certificate).await;
    assert_fails(result, ErrorKind::UntrustedCertificate, "marked as a CA");
    let result = read_power(&Identity::plain(), &other.certificate).await;
    assert_fails(result, ErrorKind::UntrustedCertificate, "the CA bundle that signed it");
}

#[tokio::test]
async fn a_failed_handshake_is_not_blamed_on_the_network() {
    let address = format!("{}{SYSTEM}", tls::start_without_common_cipher());
    let entry = entry(json!({"address": address, "certificateVerification": "Disabled"}));
    let result = Bmc::new(&entry).unwrap().check().await;
    assert_fails(result, ErrorKind::Unreachable, "the TLS handshake failed");
}

#[tokio::test]
async fn a_bmc_that_stalls_on_an_open_connection_is_still_read() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}{SYSTEM}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let mut left_open = Vec::new();
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            let body = json!({"PowerState": "On"}).to_string();
            let length = body.len();
            write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {length}\r\n\r\n{body}").unwrap();
            left_open.push(stream);
        }
    });
    let bmc = Bmc::new(&entry(json!({"address": address}))).unwrap();
    for _ in 0..3 {
        assert_eq!(bmc.power().await, Ok(Power::On));
    }
}

#[tokio::test]
async fn a_bmc_that_repeats_the_login_does_not_get_it_printed() {
    const PASSWORD: &str = r#"sesame"\12"#;
    let server = Server::start(|call| {
        let header = call.headers["authorization"].replace('=', "%3D");
        let message = format!("{header} is {PASSWORD}, or {}", json!(PASSWORD));
        Reply::With(400, json!({"error": {"message": message}}).to_string())
    });
    let address = format!("{}{SYSTEM}", server.url());
    let bmc = Bmc::new(&entry(json!({"address": address, "password": PASSWORD}))).unwrap();
    let shown = r#"Basic <hidden>%3D is <hidden>, or "<hidden>""#;
    assert_fails(bmc.check().await, ErrorKind::Refused, shown);
}
