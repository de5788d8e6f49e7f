//! The Machines that `decode` and `allocations` measure. `BENCH_INPUT` names another JSON file, to
//! measure in their place.

use std::error::Error;

use machine_api::prelude::*;

const MACHINES: [(&str, &[u8]); 3] = [
    ("AWS", include_bytes!("aws-machine.json")),
    ("Azure", include_bytes!("azure-machine.json")),
    ("vSphere", include_bytes!("vsphere-machine.json")),
];

/// One Machine, and the context of its cluster.
pub(crate) struct Sample {
    pub(crate) name: String,
    pub(crate) json: Vec<u8>,
    pub(crate) cluster: Context,
}

pub(crate) fn samples() -> Result<Vec<Sample>, Box<dyn Error>> {
    if let Ok(path) = std::env::var("BENCH_INPUT") {
        return Ok(vec![sample(&path, &std::fs::read(&path)?)?]);
    }
    MACHINES.iter().map(|(name, json)| sample(name, json)).collect()
}

fn sample(name: &str, json: &[u8]) -> Result<Sample, Box<dyn Error>> {
    let machine: Machine = serde_json::from_slice(json)?;
    let kind = machine.provider_spec().and_then(|spec| spec.kind()).unwrap_or_default();
    let platform = Platform::ALL.iter().find(|platform| kind.starts_with(platform.as_str()));

    let mut cluster =
        Context::default().with_cluster_id(Handle::of(&machine, &Context::default())?.cluster_id());
    cluster.platform = platform.copied();
    cluster.region = machine.aws().and_then(|config| config.placement.as_ref()?.region.clone());
    Ok(Sample { name: name.to_owned(), json: json.to_vec(), cluster })
}
