//! The commands and their flags.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum, ValueHint};
use machine_api::types::{FeatureGate, FeatureGates, FeatureSet, Object, Platform};
use machine_api::validation::Context;

use crate::commands::crd::CrdArgs;
use crate::commands::fence::FenceCommand;
use crate::commands::schema::SchemaArgs;
use crate::commands::webhook::WebhookCommand;
use crate::files::is_stdin;

const AFTER_HELP: &str = "\
Examples:
  mapictl validate manifests/
  oc get machinesets -n openshift-machine-api -o yaml | mapictl validate -
  mapictl convert --to infrastructure.cluster.x-k8s.io/v1beta2 old.yaml > new.yaml
  mapictl plan machineset.yaml
  oc get infrastructure cluster -o yaml | mapictl plan machineset.yaml --infrastructure -
  mapictl apply machine.yaml --user-data worker.ign
  mapictl apply groups-and-machines.yaml --cloud edge --cluster-id demo
  mapictl apply install-config.yaml --cluster-id demo-x7k2p --image rhcos.qcow2
  mapictl fence check install-config.yaml --ca-bundle bmc-ca.pem
  mapictl crd machines machinesets | kubectl apply --server-side -f -

Exit status:
  0  fine
  1  the input has errors, or the cloud refused
  2  wrong usage, a path that cannot be read, or a cloud that is not set up";

const CLOUD_HELP: &str = "\
AWS credentials and the endpoint come from the standard chain: AWS_PROFILE, AWS_ACCESS_KEY_ID, \
AWS_ENDPOINT_URL, ~/.aws and so on. So does the region, unless the machine or --region names one.

OpenStack credentials come from clouds.yaml: the file in OS_CLIENT_CONFIG_FILE, or the first in \
this folder, ~/.config/openstack and /etc/openstack.

IBM Cloud's API key comes from IBMCLOUD_API_KEY. An install-config for it needs --cluster-id.";

/// Validates, converts, plans and applies Kubernetes machine manifests.
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP, max_term_width = 100)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,

    /// The form of the results
    #[arg(
        short,
        long,
        global = true,
        value_name = "FORMAT",
        default_value = "text",
        help_heading = "Output"
    )]
    pub(crate) output: Format,

    /// When to use colour; auto means on a terminal, unless NO_COLOR is set
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Output"
    )]
    pub(crate) color: ColorChoice,

    #[command(flatten)]
    pub(crate) cluster: Cluster,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Fill in defaults, and report every mistake with its line
    Validate(ValidateArgs),
    /// Write the documents again, in their own version or another, losing no data
    Convert(ConvertArgs),
    /// Show the calls for each machine, server group and install-config, and one replica of each set
    Plan(PlanArgs),
    /// Create each cluster, server group and machine unless it exists, and wait until it is ready
    #[command(after_help = CLOUD_HELP)]
    Apply(ApplyArgs),
    /// Show each cluster, server group and machine, and change nothing
    #[command(after_help = CLOUD_HELP)]
    Status(StatusArgs),
    /// Remove each machine, server group and cluster with what was made for it, and wait until all is gone
    #[command(after_help = CLOUD_HELP)]
    Delete(DeleteArgs),
    /// Print the workers' MachineSets of an install-config for IBM Cloud
    #[command(name = "machinesets", after_help = CLOUD_HELP)]
    MachineSets(Inputs),
    /// Check a two-node cluster's fencing entries against its BMCs, and power its nodes off and on
    #[command(subcommand)]
    Fence(FenceCommand),
    /// Print the CRDs of some kinds, or of all, for the cluster's feature set
    Crd(CrdArgs),
    /// Print or write JSON Schemas that type provider specs too, for editors and kubeconform
    Schema(SchemaArgs),
    /// Serve the admission and conversion webhooks, or print what registers them
    #[command(subcommand)]
    Webhook(WebhookCommand),
    /// Print a completion script, as in: source <(mapictl completions bash)
    #[command(alias = "completion")]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

impl Command {
    pub(crate) fn reads_stdin(&self) -> bool {
        let paths = match self {
            Self::Validate(args) if args.old.as_deref().is_some_and(is_stdin) => return true,
            Self::Validate(ValidateArgs { inputs, .. })
            | Self::Convert(ConvertArgs { inputs, .. })
            | Self::Plan(PlanArgs { inputs, .. })
            | Self::Apply(ApplyArgs { inputs, .. })
            | Self::Status(StatusArgs { inputs, .. })
            | Self::Delete(DeleteArgs { inputs, .. })
            | Self::MachineSets(inputs) => &inputs.paths,
            Self::Fence(command) => command.paths(),
            Self::Crd(_) | Self::Schema(_) | Self::Webhook(_) | Self::Completions { .. } => {
                return false;
            }
        };
        paths.iter().any(|path| is_stdin(path))
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Format {
    #[value(alias = "yaml")]
    Text,
    Json,
}

#[derive(Args)]
pub(crate) struct Inputs {
    /// YAML or JSON files, folders to search for them, or - for standard input
    #[arg(required = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub(crate) paths: Vec<PathBuf>,
}

#[derive(Args)]
pub(crate) struct ValidateArgs {
    #[command(flatten)]
    pub(crate) inputs: Inputs,

    /// Fail on warnings too, and when there is no document
    #[arg(long)]
    pub(crate) strict: bool,

    /// Check each object as an update of the one in FILE with its kind, namespace and name
    #[arg(long, value_name = "FILE")]
    pub(crate) old: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct ConvertArgs {
    #[command(flatten)]
    pub(crate) inputs: Inputs,

    /// The version to convert to [default: each document's own]
    #[arg(long, value_name = "APIVERSION", value_parser = api_versions())]
    pub(crate) to: Option<String>,

    /// Fill in defaults
    #[arg(long)]
    pub(crate) defaults: bool,

    /// Fail on warnings, such as that of a field that stops having an effect
    #[arg(long)]
    pub(crate) strict: bool,
}

#[derive(Args)]
pub(crate) struct PlanArgs {
    #[command(flatten)]
    pub(crate) inputs: Inputs,

    #[command(flatten)]
    pub(crate) zone: Zone,

    /// Accepted so that one command line serves plan and apply; a plan calls no cloud
    #[arg(long, value_name = "NAME", hide = true)]
    cloud: Option<String>,
}

#[derive(Args)]
pub(crate) struct ApplyArgs {
    #[command(flatten)]
    pub(crate) inputs: Inputs,

    /// What every instance boots with [default: its userDataSecret, if that is among the inputs]
    #[arg(long, value_name = "FILE")]
    pub(crate) user_data: Option<PathBuf>,

    /// On IBM Cloud, have an Ignition config over 64 KiB fetched from Object Storage, with a token of the API key
    #[arg(long)]
    pub(crate) pointer_ignition: bool,

    /// An uncompressed RHCOS qcow2 file, to upload as the boot image of a cluster on IBM Cloud
    #[arg(long, value_name = "FILE")]
    pub(crate) image: Option<PathBuf>,

    /// The checksum that the image file must have
    #[arg(long, value_name = "HEX", requires = "image")]
    pub(crate) image_sha256: Option<String>,

    #[command(flatten)]
    pub(crate) zone: Zone,

    #[command(flatten)]
    pub(crate) openstack: OpenStack,

    #[command(flatten)]
    pub(crate) wait: Wait,
}

#[derive(Args)]
pub(crate) struct StatusArgs {
    #[command(flatten)]
    pub(crate) inputs: Inputs,

    #[command(flatten)]
    pub(crate) openstack: OpenStack,
}

#[derive(Args)]
pub(crate) struct DeleteArgs {
    #[command(flatten)]
    pub(crate) inputs: Inputs,

    /// Go ahead with a cluster's deletion, and do not only list what would go
    #[arg(short, long)]
    pub(crate) yes: bool,

    #[command(flatten)]
    pub(crate) openstack: OpenStack,

    #[command(flatten)]
    pub(crate) wait: Wait,
}

#[derive(Args)]
pub(crate) struct OpenStack {
    /// The entry of clouds.yaml to use [default: each object's cloudName]
    #[arg(long, value_name = "NAME", env = "OS_CLOUD")]
    pub(crate) cloud: Option<String>,
}

#[derive(Args)]
pub(crate) struct Zone {
    /// The zone of each OpenStackMachine, which a cluster takes from its Machine
    #[arg(long, value_name = "ZONE")]
    pub(crate) failure_domain: Option<String>,
}

#[derive(Args, Clone, Copy)]
pub(crate) struct Wait {
    /// How long to wait for the cloud before failing [default: 900, or 3600 with a cluster]
    #[arg(long, value_name = "SECONDS")]
    pub(crate) timeout: Option<u32>,

    /// Take one step and return; run the command again to finish
    #[arg(long)]
    pub(crate) no_wait: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Cluster")]
pub(crate) struct Cluster {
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

    /// The cluster's feature set
    #[arg(long, global = true, value_name = "NAME", ignore_case = true, default_value = "Default")]
    #[arg(value_parser = one_of::<FeatureSet>(FeatureSet::ALL.iter().map(|s| s.as_str())))]
    feature_set: FeatureSet,

    /// Turn one feature gate on or off, as in MachineAPIMigration=true; may be repeated
    #[arg(long, global = true, value_name = "NAME=BOOL", value_delimiter = ',', value_parser = gate)]
    feature_gate: Vec<(FeatureGate, bool)>,
}

impl Cluster {
    /// Returns `context` with each flag that was given in place of its own value.
    pub(crate) fn add_flags_to(&self, mut context: Context) -> Context {
        let mut gates = FeatureGates::from(self.feature_set);
        for (gate, is_on) in &self.feature_gate {
            gates = gates.with(*gate, *is_on);
        }
        context.platform = self.platform.or(context.platform);
        context.region = self.region.clone().or(context.region);
        context.cluster_id = self.cluster_id.clone().or(context.cluster_id);
        context.with_feature_gates(gates)
    }
}

fn one_of<T>(names: impl Iterator<Item = &'static str>) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = machine_api::types::UnknownName> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

fn api_versions() -> PossibleValuesParser {
    PossibleValuesParser::new(
        Object::TYPES.iter().map(|(version, _)| *version).collect::<BTreeSet<_>>(),
    )
}

fn gate(setting: &str) -> Result<(FeatureGate, bool), Box<dyn std::error::Error + Send + Sync>> {
    let (name, value) = setting.split_once('=').ok_or("expected NAME=true or NAME=false")?;
    Ok((name.parse()?, value.to_ascii_lowercase().parse()?))
}
