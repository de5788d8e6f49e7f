//! `mapictl webhook`.

#[cfg(feature = "webhook")]
mod certificate;
#[cfg(feature = "webhook")]
mod server;

use std::fs::File;
use std::io::{self, Read};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use machine_api::prelude::Context;

use super::crd::CrdArgs;
use crate::console::Console;

/// What a Secret can hold.
const MAX_PEM_BYTES: u64 = 1 << 20;

#[derive(Subcommand)]
pub(crate) enum WebhookCommand {
    /// Serve /mutate, /validate, /convert, /healthz and /readyz over TLS, until SIGTERM or SIGINT
    Serve(ServeArgs),
    /// Print the configurations that register the admission webhooks; `crd` registers conversion
    Manifests(CrdArgs),
}

#[derive(Args)]
pub(crate) struct ServeArgs {
    /// The address to listen on; in a Pod, 0.0.0.0:9443
    #[arg(long, value_name = "IP:PORT", default_value = "127.0.0.1:9443")]
    listen: SocketAddr,

    /// The certificate chain, in PEM; it is read again when it changes
    #[arg(long, value_name = "FILE")]
    tls_cert: PathBuf,

    /// Its private key, in PEM
    #[arg(long, value_name = "FILE")]
    tls_key: PathBuf,
}

pub(crate) fn run(
    command: &WebhookCommand,
    context: &Context,
    console: &mut Console,
) -> io::Result<()> {
    match command {
        #[cfg(feature = "webhook")]
        WebhookCommand::Serve(args) => server::run(args, context, console),
        #[cfg(not(feature = "webhook"))]
        WebhookCommand::Serve(_) => {
            let _ = context;
            Err(io::Error::other(
                "this mapictl was built without a server; build it with the `webhook` feature",
            ))
        }
        WebhookCommand::Manifests(args) => {
            let (address, kinds) = (args.address()?, args.kinds());
            console.print_document(&address.mutating(&kinds))?;
            console.print_document(&address.validating(&kinds))
        }
    }
}

pub(super) fn read_pem(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(MAX_PEM_BYTES + 1).read_to_end(&mut bytes)) {
        Ok(read) if read as u64 <= MAX_PEM_BYTES => Ok(bytes),
        Ok(_) => Err(io::Error::other(format!(
            "{} is larger than 1 MiB; give a PEM file",
            path.display()
        ))),
        Err(error) => Err(io::Error::other(format!("cannot read {}: {error}", path.display()))),
    }
}
