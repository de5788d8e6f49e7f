//! Sets up TLS for the providers that take a CA bundle, and explains a failed handshake.

use std::error::Error as StdError;
use std::io;
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{
    WebPkiServerVerifier, verify_server_cert_signed_by_trust_anchor, verify_server_name,
};
use rustls::crypto::{CryptoProvider, aws_lc_rs};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    AlertDescription, CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore,
    SignatureScheme,
};

use crate::errors::causes;
use crate::pem::tidy_pem;

/// The certificate authorities that a client trusts.
#[derive(Clone, Copy, Debug)]
pub enum Roots {
    /// Only those of the CA bundle.
    Bundle,
    /// Those of the CA bundle and of the operating system.
    BundleAndSystem,
}

/// The reason why TLS cannot be set up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// The CA bundle cannot be read.
    #[error("the CA bundle has no certificate, or a damaged one; give it in PEM")]
    Bundle,
    /// The client's own certificate or key cannot be used.
    #[error("the client certificate and its key cannot be used; give both in PEM, unencrypted")]
    ClientCertificate,
    /// rustls refuses a certificate of the bundle, or the settings.
    #[error("TLS cannot be set up: {0}; check the CA bundle")]
    Rustls(#[from] rustls::Error),
}

/// Returns the settings of a client that trusts the PEM certificates in `bundle`.
///
/// `client_pem` holds the client's own certificate and key, for a server that asks for them.
pub fn client_config(
    bundle: &[u8],
    roots: Roots,
    client_pem: Option<&[u8]>,
) -> Result<ClientConfig, SetupError> {
    let bundle = tidy_pem(bundle).ok_or(SetupError::Bundle)?;
    let bundle = certificates_in(bundle.as_bytes()).ok_or(SetupError::Bundle)?;
    let crypto = match CryptoProvider::get_default() {
        Some(installed) => installed.clone(),
        None => Arc::new(aws_lc_rs::default_provider()),
    };
    let chain_verifier = chain_verifier(&bundle, roots, crypto.clone())?;
    let verifier = BundleVerifier { bundle, chain_verifier };
    let builder = ClientConfig::builder_with_provider(crypto)
        .with_safe_default_protocol_versions()?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));

    let Some(pem) = client_pem else { return Ok(builder.with_no_client_auth()) };
    // The sources of these errors are dropped, because a parser's message could quote the key.
    let chain = certificates_in(pem).ok_or(SetupError::ClientCertificate)?;
    let key = PrivateKeyDer::from_pem_slice(pem).map_err(|_| SetupError::ClientCertificate)?;
    builder.with_client_auth_cert(chain, key).map_err(|_| SetupError::ClientCertificate)
}

/// Returns the certificates in `pem`, or `None` if there is none or one is damaged.
fn certificates_in(pem: &[u8]) -> Option<Vec<CertificateDer<'static>>> {
    let certificates: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(pem).collect();
    certificates.ok().filter(|certificates| !certificates.is_empty())
}

/// Returns the standard verifier, which accepts a chain that ends in one of the trusted roots.
fn chain_verifier(
    bundle: &[CertificateDer<'static>],
    roots: Roots,
    crypto: Arc<CryptoProvider>,
) -> Result<Arc<dyn ServerCertVerifier>, SetupError> {
    if let Roots::BundleAndSystem = roots {
        let verifier =
            rustls_platform_verifier::Verifier::new_with_extra_roots(bundle.to_vec(), crypto)?;
        return Ok(Arc::new(verifier));
    }
    let mut store = RootCertStore::empty();
    for certificate in bundle {
        store.add(certificate.clone())?;
    }
    let verifier = WebPkiServerVerifier::builder_with_provider(Arc::new(store), crypto).build();
    // With no revocation lists, the only possible error is that the bundle is empty.
    let verifier = verifier.map_err(|_| SetupError::Bundle)?;
    Ok(verifier)
}

/// Trusts a server whose own certificate is in the bundle, as Go does. Any other needs a chain.
///
/// webpki alone refuses a server's certificate that is marked as a CA, and `openssl req -x509`
/// makes such certificates by default.
#[derive(Debug)]
struct BundleVerifier {
    bundle: Vec<CertificateDer<'static>>,
    chain_verifier: Arc<dyn ServerCertVerifier>,
}

impl ServerCertVerifier for BundleVerifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let is_in_bundle = self.bundle.iter().any(|trusted| trusted.as_ref() == leaf.as_ref());
        if !is_in_bundle {
            return self.chain_verifier.verify_server_cert(
                leaf,
                intermediates,
                name,
                ocsp_response,
                now,
            );
        }
        let leaf = ParsedCertificate::try_from(leaf)?;
        check_dates(&leaf, now)?;
        verify_server_name(&leaf, name)?;
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.chain_verifier.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.chain_verifier.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.chain_verifier.supported_verify_schemes()
    }
}

/// Checks that a certificate is valid at the time `now`.
///
/// webpki has no call for the dates alone. Its full check starts with them, so a complaint about
/// the CA mark or the issuer means that they are good.
fn check_dates(leaf: &ParsedCertificate<'_>, now: UnixTime) -> Result<(), rustls::Error> {
    match verify_server_cert_signed_by_trust_anchor(leaf, &RootCertStore::empty(), &[], now, &[]) {
        Err(rustls::Error::InvalidCertificate(CertificateError::UnknownIssuer)) => Ok(()),
        Err(rustls::Error::InvalidCertificate(error)) if is_marked_as_ca(&error) => Ok(()),
        other => other,
    }
}

fn is_marked_as_ca(error: &CertificateError) -> bool {
    let CertificateError::Other(other) = error else { return false };
    matches!(other.0.downcast_ref(), Some(webpki::Error::CaUsedAsEndEntity))
}

/// The reason why a TLS handshake failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandshakeFailure {
    /// Nobody whom the client trusts has signed the server's certificate.
    Untrusted,
    /// The certificate has a fault that trusting its CA would not fix. The string says what to do.
    BadCertificate(&'static str),
    /// The two sides did not agree on a protocol. The string says what to do.
    NoAgreement(&'static str),
}

impl HandshakeFailure {
    /// Finds the failure among the causes of an HTTP client's error.
    pub fn of(error: &(dyn StdError + 'static)) -> Option<Self> {
        use AlertDescription::{HandshakeFailure, InsufficientSecurity, ProtocolVersion};
        match causes(error).find_map(as_rustls_error)? {
            rustls::Error::InvalidCertificate(error) => Some(Self::of_certificate(error)),
            rustls::Error::AlertReceived(AlertDescription::CertificateRequired) => {
                Some(Self::NoAgreement("the server asks for a client certificate"))
            }
            rustls::Error::AlertReceived(
                HandshakeFailure | InsufficientSecurity | ProtocolVersion,
            )
            | rustls::Error::PeerIncompatible(_) => Some(Self::NoAgreement(
                "the TLS handshake failed; the server must offer TLS 1.3, or TLS 1.2 with ECDHE \
                 and AES-GCM or ChaCha20",
            )),
            rustls::Error::InvalidMessage(rustls::InvalidMessage::InvalidContentType) => {
                Some(Self::NoAgreement("that port does not speak TLS"))
            }
            _ => None,
        }
    }

    fn of_certificate(error: &CertificateError) -> Self {
        use CertificateError::{ExpiredContext, NotValidForNameContext, NotValidYetContext};
        match error {
            ExpiredContext { .. } | NotValidYetContext { .. } => {
                Self::BadCertificate("renew the certificate, or set this machine's clock")
            }
            NotValidForNameContext { .. } => Self::BadCertificate(
                "call it by one of the certificate's subject alternative names",
            ),
            _ if is_marked_as_ca(error) => Self::BadCertificate(
                "the server's own certificate is marked as a CA, so put that very certificate in \
                 the CA bundle",
            ),
            _ => Self::Untrusted,
        }
    }
}

/// Returns the rustls error that `error` is or wraps.
///
/// It comes inside one or more `io::Error`s, which do not give it as their source.
fn as_rustls_error<'a>(mut error: &'a (dyn StdError + 'static)) -> Option<&'a rustls::Error> {
    while let Some(wrapper) = error.downcast_ref::<io::Error>() {
        error = wrapper.get_ref()?;
    }
    error.downcast_ref()
}
