//! The server's certificate, which follows its files.

use std::io;
use std::sync::Arc;

use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

use super::ServeArgs;
use crate::small_file::read_pem;

pub(super) struct Certificate<'a> {
    args: &'a ServeArgs,
    /// What the files last held, usable or not; `None` when they could not be read.
    seen: Option<[String; 2]>,
    pub(super) acceptor: TlsAcceptor,
}

impl<'a> Certificate<'a> {
    pub(super) fn load(args: &'a ServeArgs) -> io::Result<Self> {
        let files = read(args)?;
        Ok(Self { args, acceptor: acceptor(args, &files)?, seen: Some(files) })
    }

    /// `None` when nothing has changed. After a failure the old certificate stays in use: the two
    /// files may not be replaced at the same instant.
    pub(super) fn reload(&mut self) -> Option<io::Result<()>> {
        let files = read(self.args);
        if files.as_ref().ok() == self.seen.as_ref() {
            return None;
        }
        self.seen = files.as_ref().ok().cloned();
        Some(files.and_then(|files| acceptor(self.args, &files)).map(|new| self.acceptor = new))
    }
}

fn read(args: &ServeArgs) -> io::Result<[String; 2]> {
    Ok([read_pem(&args.tls_cert)?, read_pem(&args.tls_key)?])
}

fn acceptor(args: &ServeArgs, [chain, key]: &[String; 2]) -> io::Result<TlsAcceptor> {
    let (chain_file, key_file) = (args.tls_cert.display(), args.tls_key.display());
    // The parser's own errors may quote a line of the key.
    let chain = CertificateDer::pem_slice_iter(chain.as_bytes())
        .collect::<Result<Vec<_>, _>>()
        .ok()
        .filter(|all| !all.is_empty());
    let chain = chain
        .ok_or_else(|| io::Error::other(format!("{chain_file} holds no certificate in PEM")))?;
    let key = PrivateKeyDer::from_pem_slice(key.as_bytes()).map_err(|_| {
        io::Error::other(format!("{key_file} holds no unencrypted private key in PEM"))
    })?;
    let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into())
        .with_safe_default_protocol_versions()
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key))
        .map_err(|error| {
            io::Error::other(format!("{key_file} does not go with {chain_file}: {error}"))
        })?;
    Ok(Arc::new(config).into())
}
