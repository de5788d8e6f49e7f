//! Implements `mapictl crd`, which prints CustomResourceDefinitions.

use std::io;

use machine_api::kube::crd;
use machine_api::prelude::Context;

use crate::args::registration::RegistrationArgs;
use crate::console::Console;

pub(crate) fn run(
    args: &RegistrationArgs,
    context: &Context,
    console: &mut Console,
) -> io::Result<()> {
    let address = args.address()?;
    for kind in args.kinds() {
        console.print_document(&crd(kind, &context.feature_gates, &address))?;
    }
    Ok(())
}
