//! The Machine that `decode` and `allocations` measure. `BENCH_INPUT` names another JSON file.

use machine_api::prelude::*;

/// Returns the Machine's bytes, and the context of its cluster.
pub(crate) fn machine() -> Result<(Vec<u8>, Context), Box<dyn std::error::Error>> {
    let input = match std::env::var_os("BENCH_INPUT") {
        Some(path) => std::fs::read(path)?,
        None => include_bytes!("aws-machine.json").to_vec(),
    };
    let (machine, unknown): (Machine, _) = (serde_json::from_slice(&input)?, Context::default());
    let region = machine.aws().and_then(|config| config.placement.as_ref()?.region.as_ref());
    let cluster = Context::default()
        .with_platform(Platform::Aws)
        .with_region(region.ok_or("the machine has no region")?)
        .with_cluster_id(Handle::of(&machine, &unknown)?.cluster_id());
    Ok((input, cluster))
}
