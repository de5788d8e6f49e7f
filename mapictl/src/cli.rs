//! Lists the commands and the global flags, and runs the command that was chosen.
//!
//! Each command's own arguments are in its file under `commands/`. The doc comments on the variants
//! and fields here are the text of `--help`.

use std::io;

use clap::{ColorChoice, CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use machine_api::validation::Context;

use crate::args::Inputs;
use crate::args::cluster::ClusterArgs;
use crate::args::registration::RegistrationArgs;
use crate::commands::apply::{self, ApplyArgs};
use crate::commands::convert::{self, ConvertArgs};
use crate::commands::delete::{self, DeleteArgs};
use crate::commands::explain::{self, ExplainArgs};
use crate::commands::fence::{self, FenceCommand};
use crate::commands::plan::{self, PlanArgs};
use crate::commands::schema::{self, SchemaArgs};
use crate::commands::status::{self, StatusArgs};
use crate::commands::validate::{self, ValidateArgs};
use crate::commands::webhook::{self, WebhookCommand};
use crate::commands::{crd, machine_sets};
use crate::console::{Console, Output};
use crate::files::is_stdin;
use crate::infrastructure;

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
    command: Command,

    /// The form of the results; github and sarif are for validate
    #[arg(
        short,
        long,
        global = true,
        value_name = "FORMAT",
        default_value = "text",
        help_heading = "Output"
    )]
    pub(crate) output: Output,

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
    cluster: ClusterArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Fill in defaults, and report every mistake with its line
    Validate(ValidateArgs),
    /// Write the documents again, in their own version or another, losing no data
    Convert(ConvertArgs),
    /// Show the calls for each machine, server group and install-config, and one replica of each
    /// set
    Plan(PlanArgs),
    /// Create each cluster, server group and machine unless it exists, and wait until it is ready
    #[command(after_help = CLOUD_HELP)]
    Apply(ApplyArgs),
    /// Show each cluster, server group and machine, and change nothing
    #[command(after_help = CLOUD_HELP)]
    Status(StatusArgs),
    /// Remove each machine, server group and cluster with what was made for it, and wait until
    /// all is gone
    #[command(after_help = CLOUD_HELP)]
    Delete(DeleteArgs),
    /// Print the workers' MachineSets of an install-config for IBM Cloud
    #[command(name = "machinesets", after_help = CLOUD_HELP)]
    MachineSets(Inputs),
    /// Check a two-node cluster's fencing entries against its BMCs, and power its nodes off and on
    #[command(subcommand)]
    Fence(FenceCommand),
    /// Say what a finding's code means, or what a field is for
    Explain(ExplainArgs),
    /// Print the CRDs of some kinds, or of all, for the cluster's feature set
    Crd(RegistrationArgs),
    /// Print or write JSON Schemas that type provider specs too, for editors and kubeconform
    Schema(SchemaArgs),
    /// Serve the admission and conversion webhooks, or print what registers them
    #[command(subcommand)]
    Webhook(WebhookCommand),
    /// Print a completion script, as in: source <(mapictl completions bash)
    #[command(alias = "completion")]
    Completions {
        /// The shell to complete in
        shell: Shell,
    },
}

impl Cli {
    /// Runs the command. An error is one that stops it, such as a certificate that cannot be read.
    pub(crate) fn run(&self, console: &mut Console) -> io::Result<()> {
        let is_for_ci = matches!(self.output, Output::Github | Output::Sarif);
        if is_for_ci && !matches!(self.command, Command::Validate(_)) {
            let message = "only `validate` has this --output; use text or json";
            return Err(io::Error::other(message));
        }
        let context = &self.read_context(console)?;
        match &self.command {
            Command::Validate(args) => validate::run(args, self.output, context, console),
            Command::Convert(args) => convert::run(args, context, console),
            Command::Plan(args) => plan::run(args, context, console),
            Command::Apply(args) => apply::run(args, context, console),
            Command::Status(args) => status::run(args, context, console),
            Command::Delete(args) => delete::run(args, context, console),
            Command::MachineSets(inputs) => machine_sets::run(inputs, context, console),
            Command::Fence(command) => fence::run(command, context, console),
            Command::Explain(args) => explain::run(args, context, console),
            Command::Crd(args) => crd::run(args, context, console),
            Command::Schema(args) => schema::run(args, context, console),
            Command::Webhook(command) => webhook::run(command, context, console),
            Command::Completions { shell } => print_completions(*shell, console),
        }
    }

    /// Returns the facts about the cluster: those of `--infrastructure`, overridden by the flags.
    fn read_context(&self, console: &mut Console) -> io::Result<Context> {
        let mut context = Context::default();
        if let Some(path) = &self.cluster.infrastructure {
            if is_stdin(path) && self.command.reads_stdin() {
                let message = "standard input can be read only once; give --infrastructure a file";
                return Err(io::Error::other(message));
            }
            context = infrastructure::read_context(path, console)?;
        }
        Ok(self.cluster.apply_to(context))
    }
}

impl Command {
    fn reads_stdin(&self) -> bool {
        let paths = match self {
            Self::Validate(args) if args.old.as_deref().is_some_and(is_stdin) => return true,
            Self::Validate(args) => &args.inputs.paths,
            Self::Convert(args) => &args.inputs.paths,
            Self::Plan(args) => &args.inputs.paths,
            Self::Apply(args) => &args.inputs.paths,
            Self::Status(args) => &args.inputs.paths,
            Self::Delete(args) => &args.inputs.paths,
            Self::MachineSets(inputs) => &inputs.paths,
            Self::Fence(command) => command.paths(),
            Self::Explain(_) => return false,
            Self::Crd(_) | Self::Schema(_) | Self::Webhook(_) | Self::Completions { .. } => {
                return false;
            }
        };
        paths.iter().any(|path| is_stdin(path))
    }
}

fn print_completions(shell: Shell, console: &mut Console) -> io::Result<()> {
    // The generator panics when it cannot write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "mapictl", &mut script);
    console.print(&String::from_utf8_lossy(&script))
}
