//! `mapictl webhook`.

#[cfg(feature = "webhook")]
mod certificate;
#[cfg(feature = "webhook")]
mod server;

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use machine_api::prelude::Context;

use super::crd::CrdArgs;
use crate::console::Console;

#[derive(Subcommand)]
pub(crate) enum WebhookCommand {
    /// Serve /mutate, /validate, /convert, /healthz and /readyz over TLS, until SIGTERM or SIGINT
    Serve(ServeArgs),
    /// Print the configurations that register the admission webhooks; `crd` registers conversion
    Manifests(ManifestsArgs),
}

#[derive(Args)]
pub(crate) struct ManifestsArgs {
    #[command(flatten)]
    registration: CrdArgs,

    /// Admit objects unchecked while the server is down, as OpenShift's own webhooks do
    #[arg(long, help_heading = "Webhook")]
    fail_open: bool,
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
            let address = args.registration.address()?.with_fail_open(args.fail_open);
            let kinds = args.registration.kinds();
            console.print_document(&address.mutating(&kinds))?;
            console.print_document(&address.validating(&kinds))
        }
    }
}
