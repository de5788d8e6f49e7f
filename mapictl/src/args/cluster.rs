//! Defines the flags that describe the target cluster, which every command takes.

use std::error::Error;
use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};
use machine_api::types::{
    Architecture, FeatureGate, FeatureGates, FeatureSet, Platform, UnknownName,
};
use machine_api::validation::Context;

/// Holds the flags that set the validation context.
#[derive(Args)]
#[command(next_help_heading = "Cluster")]
pub(crate) struct ClusterArgs {
    /// The output of `oc get infrastructure cluster -o yaml`; the flags below win over it
    #[arg(long, global = true, value_name = "FILE", value_hint = ValueHint::AnyPath)]
    pub(crate) infrastructure: Option<PathBuf>,

    /// The cluster's platform, which then decides how provider specs are read
    #[arg(long, global = true, value_name = "NAME", ignore_case = true)]
    #[arg(value_parser = one_of::<Platform>(Platform::ALL.iter().map(|p| p.as_str())))]
    platform: Option<Platform>,

    /// The cluster's region, for machines that name none
    #[arg(long, global = true, value_name = "NAME")]
    region: Option<String>,

    /// The cluster's infrastructure name, for machines that lack its label
    #[arg(long, global = true, value_name = "ID")]
    cluster_id: Option<String>,

    /// The architecture of the cluster's control plane, for default sizes and images
    #[arg(long, global = true, value_name = "NAME", ignore_case = true)]
    #[arg(value_parser = one_of::<Architecture>(Architecture::ALL.iter().map(|a| a.as_str())))]
    architecture: Option<Architecture>,

    /// The cluster's feature set
    #[arg(long, global = true, value_name = "NAME", ignore_case = true, default_value = "Default")]
    #[arg(value_parser = one_of::<FeatureSet>(FeatureSet::ALL.iter().map(|s| s.as_str())))]
    feature_set: FeatureSet,

    /// Turn one feature gate on or off, as in MachineAPIMigration=true; may be repeated
    #[arg(long, global = true, value_name = "NAME=BOOL")]
    #[arg(value_delimiter = ',', value_parser = parse_gate)]
    feature_gate: Vec<GateSetting>,
}

/// Holds one value of `--feature-gate`.
#[derive(Clone)]
struct GateSetting {
    gate: FeatureGate,
    is_enabled: bool,
}

impl ClusterArgs {
    /// Returns `context` with each flag that was given in place of its own value.
    pub(crate) fn apply_to(&self, mut context: Context) -> Context {
        let mut gates = FeatureGates::from(self.feature_set);
        for setting in &self.feature_gate {
            gates = gates.with(setting.gate, setting.is_enabled);
        }
        context.platform = self.platform.or(context.platform);
        context.architecture = self.architecture.or(context.architecture);
        context.region = self.region.clone().or(context.region);
        context.cluster_id = self.cluster_id.clone().or(context.cluster_id);
        context.with_feature_gates(gates)
    }
}

/// Returns a parser that accepts only `names`, and lists them in `--help`.
fn one_of<T>(names: impl Iterator<Item = &'static str>) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = UnknownName> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

fn parse_gate(text: &str) -> Result<GateSetting, Box<dyn Error + Send + Sync>> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=true or NAME=false")?;
    Ok(GateSetting { gate: name.parse()?, is_enabled: value.to_ascii_lowercase().parse()? })
}
