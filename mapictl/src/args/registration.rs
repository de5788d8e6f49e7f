//! Defines the arguments that say which kinds to register with an API server, and where their
//! webhooks are. `crd` and `webhook manifests` share them.

use std::io;
use std::path::PathBuf;

use clap::Args;
use machine_api::kube::{Kind, WebhookAddress};
use machine_api_support::text::suggest;

use crate::small_file::read_pem;
use crate::upstream_kind::UpstreamKind;

/// Holds the kinds to register, and the address of their webhooks.
#[derive(Args)]
pub(crate) struct RegistrationArgs {
    /// Kinds, as kubectl names them [default: all but ControlPlaneMachineSet, MachineHealthCheck
    /// and the autoscalers]
    #[arg(value_name = "KIND", value_parser = parse_kind)]
    kinds: Vec<Kind>,

    /// Take every kind
    #[arg(long, conflicts_with = "kinds")]
    all: bool,

    /// The webhooks' Service [default: machine-api/machine-api-webhook]
    #[arg(long, value_name = "NAMESPACE/NAME", value_parser = parse_service)]
    #[arg(help_heading = "Webhook")]
    service: Option<WebhookAddress>,

    /// The webhooks' address, when they run outside the cluster
    #[arg(long, value_name = "URL", value_parser = parse_url, conflicts_with = "service")]
    #[arg(help_heading = "Webhook")]
    url: Option<WebhookAddress>,

    /// The certificates, in PEM, by which the API server trusts the webhooks
    #[arg(long, value_name = "FILE", help_heading = "Webhook")]
    ca_bundle: Option<PathBuf>,
}

impl RegistrationArgs {
    /// Returns each kind that was named once, or the default kinds if none was.
    pub(crate) fn kinds(&self) -> Vec<Kind> {
        if self.all {
            return Kind::ALL.to_vec();
        }
        if self.kinds.is_empty() {
            return Kind::DEFAULT.to_vec();
        }
        Kind::ALL.iter().copied().filter(|kind| self.kinds.contains(kind)).collect()
    }

    /// Returns the webhooks' address, with the certificates of `--ca-bundle`.
    pub(crate) fn address(&self) -> io::Result<WebhookAddress> {
        let address = self.url.clone().or(self.service.clone()).unwrap_or_default();
        let Some(path) = &self.ca_bundle else { return Ok(address) };
        let pem = read_pem(path)?;
        // A key would be printed, and then be readable by all who can read a CRD.
        if pem.contains("PRIVATE KEY") || !pem.contains("BEGIN CERTIFICATE") {
            let message = format!("{} must hold certificates in PEM, and no key", path.display());
            return Err(io::Error::other(message));
        }
        Ok(address.with_ca_bundle(pem))
    }
}

/// Parses the name of a kind, in any form that kubectl accepts.
pub(crate) fn parse_kind(name: &str) -> Result<Kind, String> {
    if let Some(kind) = Kind::named(name) {
        return Ok(kind);
    }
    if UpstreamKind::named(name).is_some() {
        return Err(
            "this kind's CRD and webhooks are Cluster API's; install them from there".into()
        );
    }
    let names: Vec<_> = Kind::ALL.iter().map(|kind| kind.name()).collect();
    match suggest(name, names.iter().copied()) {
        Some(similar) => Err(format!("no such kind; did you mean {similar}?")),
        None => Err(format!("expected one of {}", names.join(", "))),
    }
}

fn parse_service(text: &str) -> Result<WebhookAddress, &'static str> {
    match text.split_once('/') {
        Some((namespace, name)) if !namespace.is_empty() && !name.is_empty() => {
            Ok(WebhookAddress::service(namespace, name))
        }
        _ => Err("expected NAMESPACE/NAME"),
    }
}

fn parse_url(text: &str) -> Result<WebhookAddress, &'static str> {
    if !text.starts_with("https://") {
        return Err("an API server calls only https://");
    }
    Ok(WebhookAddress::url(text))
}
