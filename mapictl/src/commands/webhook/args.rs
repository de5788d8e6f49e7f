//! Defines the subcommands of `mapictl webhook`, and their arguments.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::{Args, Subcommand};

use crate::args::registration::RegistrationArgs;

/// Lists the subcommands of `mapictl webhook`.
#[derive(Subcommand)]
pub(crate) enum WebhookCommand {
    /// Serve /mutate, /validate, /convert, /healthz and /readyz over TLS, until SIGTERM or SIGINT
    Serve(ServeArgs),
    /// Print the configurations that register the admission webhooks; `crd` registers conversion
    Manifests(ManifestsArgs),
}

/// Holds the arguments of `mapictl webhook manifests`.
#[derive(Args)]
pub(crate) struct ManifestsArgs {
    #[command(flatten)]
    pub(super) registration: RegistrationArgs,

    /// Admit objects unchecked while the server is down, as OpenShift's own webhooks do
    #[arg(long, help_heading = "Webhook")]
    pub(super) fail_open: bool,
}

/// Holds the arguments of `mapictl webhook serve`.
#[derive(Args)]
pub(crate) struct ServeArgs {
    /// The address to listen on; in a Pod, 0.0.0.0:9443
    #[arg(long, value_name = "IP:PORT", default_value = "127.0.0.1:9443")]
    pub(super) listen: SocketAddr,

    /// The certificate chain, in PEM; it is read again when it changes
    #[arg(long, value_name = "FILE")]
    pub(super) tls_cert: PathBuf,

    /// Its private key, in PEM
    #[arg(long, value_name = "FILE")]
    pub(super) tls_key: PathBuf,
}
