//! Loads the server's certificate, and loads it again when its files change.

use std::io;
use std::sync::Arc;

use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

use super::args::ServeArgs;
use crate::small_file::read_pem;

/// Holds the certificate in use, and the paths that it is reloaded from.
pub(super) struct Certificate<'a> {
    args: &'a ServeArgs,
    /// What the files last held, usable or not. It is `None` if they could not be read.
    last_read: Option<PemFiles>,
    pub(super) acceptor: TlsAcceptor,
}

/// Holds the contents of `--tls-cert` and `--tls-key`.
#[derive(Clone, PartialEq)]
struct PemFiles {
    chain: String,
    key: String,
}

impl<'a> Certificate<'a> {
    pub(super) fn load(args: &'a ServeArgs) -> io::Result<Self> {
        let files = read_files(args)?;
        let acceptor = new_acceptor(args, &files)?;
        Ok(Self { args, last_read: Some(files), acceptor })
    }

    /// Loads the files again if they have changed, and returns whether they had.
    ///
    /// After an error the old certificate stays in use, since the two files may not be replaced at
    /// the same instant. The same error is not returned twice in a row.
    pub(super) fn reload(&mut self) -> io::Result<bool> {
        let files = read_files(self.args);
        let contents = files.as_ref().ok();
        if contents == self.last_read.as_ref() {
            return Ok(false);
        }
        self.last_read = contents.cloned();
        self.acceptor = new_acceptor(self.args, &files?)?;
        Ok(true)
    }
}

fn read_files(args: &ServeArgs) -> io::Result<PemFiles> {
    Ok(PemFiles { chain: read_pem(&args.tls_cert)?, key: read_pem(&args.tls_key)? })
}

fn new_acceptor(args: &ServeArgs, files: &PemFiles) -> io::Result<TlsAcceptor> {
    let chain_file = args.tls_cert.display();
    let key_file = args.tls_key.display();

    // The parser's own errors are dropped, since they may quote a line of the key.
    let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(files.chain.as_bytes()).collect();
    let chain = match chain {
        Ok(chain) if !chain.is_empty() => chain,
        _ => return Err(io::Error::other(format!("{chain_file} holds no certificate in PEM"))),
    };
    let Ok(key) = PrivateKeyDer::from_pem_slice(files.key.as_bytes()) else {
        let message = format!("{key_file} holds no unencrypted private key in PEM");
        return Err(io::Error::other(message));
    };

    let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into())
        .with_safe_default_protocol_versions()
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key))
        .map_err(|error| {
            io::Error::other(format!("{key_file} does not go with {chain_file}: {error}"))
        })?;
    Ok(Arc::new(config).into())
}
