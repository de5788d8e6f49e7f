//! `mapictl crd`, and the flags that it shares with `webhook manifests`.

use std::io;
use std::path::PathBuf;

use clap::Args;
use machine_api::kube::{Kind, WebhookAddress, crd};
use machine_api::prelude::Context;
use machine_api_support::text::suggest;

use crate::console::Console;

#[derive(Args)]
pub(crate) struct CrdArgs {
    /// Kinds, as kubectl names them [default: all]
    #[arg(value_name = "KIND", value_parser = kind)]
    kinds: Vec<Kind>,

    /// The webhooks' Service [default: machine-api/machine-api-webhook]
    #[arg(long, value_name = "NAMESPACE/NAME", value_parser = service, help_heading = "Webhook")]
    service: Option<WebhookAddress>,

    /// The webhooks' address, when they run outside the cluster
    #[arg(long, value_name = "URL", value_parser = url, conflicts_with = "service", help_heading = "Webhook")]
    url: Option<WebhookAddress>,

    /// The certificates, in PEM, by which the API server trusts the webhooks
    #[arg(long, value_name = "FILE", help_heading = "Webhook")]
    ca_bundle: Option<PathBuf>,
}

impl CrdArgs {
    pub(super) fn kinds(&self) -> Vec<Kind> {
        Kind::ALL
            .iter()
            .copied()
            .filter(|kind| self.kinds.is_empty() || self.kinds.contains(kind))
            .collect()
    }

    pub(super) fn address(&self) -> io::Result<WebhookAddress> {
        let address = self.url.clone().or(self.service.clone()).unwrap_or_default();
        let Some(path) = &self.ca_bundle else { return Ok(address) };
        let pem = crate::small_file::read_pem(path)?;
        // It would be printed, and then readable by all who can read a CRD.
        if pem.contains("PRIVATE KEY") || !pem.contains("BEGIN CERTIFICATE") {
            return Err(io::Error::other(format!(
                "{} must hold certificates in PEM, and no key",
                path.display()
            )));
        }
        Ok(address.with_ca_bundle(pem))
    }
}

pub(crate) fn run(args: &CrdArgs, context: &Context, console: &mut Console) -> io::Result<()> {
    let address = args.address()?;
    args.kinds()
        .into_iter()
        .try_for_each(|kind| console.print_document(&crd(kind, &context.feature_gates, &address)))
}

pub(super) fn kind(name: &str) -> Result<Kind, String> {
    let names: Vec<_> = Kind::ALL.iter().map(|kind| kind.name()).collect();
    Kind::named(name).ok_or_else(|| match suggest(name, names.iter().copied()) {
        Some(meant) => format!("no such kind; did you mean {meant}?"),
        None => format!("expected one of {}", names.join(", ")),
    })
}

fn service(text: &str) -> Result<WebhookAddress, &'static str> {
    let parts =
        text.split_once('/').filter(|(namespace, name)| !namespace.is_empty() && !name.is_empty());
    parts
        .map(|(namespace, name)| WebhookAddress::service(namespace, name))
        .ok_or("expected NAMESPACE/NAME")
}

fn url(text: &str) -> Result<WebhookAddress, &'static str> {
    text.starts_with("https://")
        .then(|| WebhookAddress::url(text))
        .ok_or("an API server calls only https://")
}
