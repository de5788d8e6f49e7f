//! Implements `mapictl webhook`, which serves the webhooks or prints what registers them.
//!
//! `args` defines the subcommands. `server` accepts connections with the current `certificate`, and
//! passes each request to `handler`, which produces a `reply` within the memory `budget`.

mod args;
#[cfg(feature = "webhook")]
mod budget;
#[cfg(feature = "webhook")]
mod certificate;
#[cfg(feature = "webhook")]
mod handler;
#[cfg(feature = "webhook")]
mod reply;
#[cfg(feature = "webhook")]
mod server;

use std::io;

use machine_api::prelude::Context;

pub(crate) use self::args::WebhookCommand;
use crate::console::Console;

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
