//! Implements `mapictl plan`, which shows the calls that `apply` would make, without making any.

use std::io;

use clap::Args;
use machine_api::manifest::Document;
use machine_api::plan::{PlanError, Planner};
use machine_api::prelude::{Context, Object};
use machine_api::provider::Plan;
use machine_api::types::install::InstallConfig;
use machine_api::types::machine::v1beta1::ProviderSpecValue;
use serde::Serialize;

use crate::args::{Inputs, SearchArgs, ZoneArgs};
use crate::cloud::no_provider_message;
use crate::console::{Console, ExitStatus, Format};
use crate::input::{Decoded, display_name_of, for_each_document_in, validate_and_report};
use crate::left_out::{Inner, warn_of_file};
use crate::sources;

/// The cluster ID that a plan shows when none was given.
const PLACEHOLDER_ID: &str = "cluster-id";

/// Holds the arguments of `mapictl plan`.
#[derive(Args)]
pub(crate) struct PlanArgs {
    #[command(flatten)]
    pub(crate) inputs: Inputs,

    #[command(flatten)]
    search: SearchArgs,

    #[command(flatten)]
    zone: ZoneArgs,

    /// Accepted so that one command line serves plan and apply; a plan calls no cloud
    #[arg(long, value_name = "NAME", hide = true)]
    cloud: Option<String>,
}

/// Holds one entry of `plans` in the JSON output.
#[derive(Serialize)]
struct PlanAsJson<'a> {
    namespace: Option<&'a str>,
    #[serde(flatten)]
    plan: &'a Plan,
}

/// Holds a plan as it will be printed, which takes far less memory than the plan itself.
struct RenderedPlan {
    /// Whether the plan is of a cluster or a server group, which `apply` makes first.
    holds_machines: bool,
    text: String,
}

impl RenderedPlan {
    fn new(plan: &Plan, namespace: Option<&str>, format: Format) -> io::Result<Self> {
        let text = match format {
            Format::Json => serde_json::to_string(&PlanAsJson { namespace, plan })?,
            Format::Text => plan.to_string(),
        };
        let holds_machines = matches!(&*plan.kind, InstallConfig::KIND | "OpenStackServerGroup");
        Ok(Self { holds_machines, text })
    }
}

pub(crate) fn run(args: &PlanArgs, context: &Context, console: &mut Console) -> io::Result<()> {
    let mut planner = Planner::new(context.clone());
    if let Some(zone) = &args.zone.failure_domain {
        planner = planner.with_failure_domain(zone);
    }
    let mut plans = Vec::new();
    for_each_whole_document(args, console, |Decoded { document, object }, console| {
        let Some(object) = object else {
            for inner in Inner::all_in(&document) {
                let why = "is skipped, since it is inside another object; render that first";
                inner.warn(&document, why, console);
            }
            return Ok(());
        };
        // A mistake in a machine that is skipped anyway must not fail the others' plan.
        if let Some(ProviderSpecValue::Other(_)) = object.provider_spec()
            && let Err(error @ PlanError::NoProvider { kind: Some(_), .. }) =
                planner.plan(object.clone())
        {
            report_error(&error, &document, console);
            return Ok(());
        }
        let Some(valid) = validate_and_report(object, &document, context, console) else {
            return Ok(());
        };
        match plan_object(valid.into_inner(), &planner, context) {
            Ok(Some(plan)) => {
                plans.push(RenderedPlan::new(&plan, document.namespace(), console.format)?)
            }
            Ok(None) => {}
            Err(error) => report_error(&error, &document, console),
        }
        Ok(())
    })?;
    if plans.is_empty() && !console.has_failed() {
        console.note("nothing to plan");
    }
    plans.sort_by_key(|plan| !plan.holds_machines);
    match console.format {
        Format::Text => print_text(&plans, console),
        Format::Json => print_json(&plans, console),
    }
}

/// Calls `visit` with each document, and warns of the templates and patches in a folder.
fn for_each_whole_document(
    args: &PlanArgs,
    console: &mut Console,
    mut visit: impl FnMut(Decoded, &mut Console) -> io::Result<()>,
) -> io::Result<()> {
    for opened in sources::open_each(&args.inputs.paths, &args.search.with_templates()) {
        match opened {
            Ok((source, input)) if source.is_template => {
                let why = "is skipped, since it is in a template; render that first";
                warn_of_file(input, why, console);
            }
            Ok((source, input)) if source.patch.is_some() => {
                let why = "is skipped, since it is a patch; to plan what it gives, run \
                           `kustomize build FOLDER | mapictl plan -`";
                warn_of_file(input, why, console);
            }
            Ok((_, input)) => for_each_document_in(input, console, &mut visit)?,
            Err(error) => error.report(console),
        }
    }
    Ok(())
}

fn print_text(plans: &[RenderedPlan], console: &mut Console) -> io::Result<()> {
    for (index, plan) in plans.iter().enumerate() {
        if index > 0 {
            console.print("\n")?;
        }
        console.print(&plan.text)?;
    }
    Ok(())
}

fn print_json(plans: &[RenderedPlan], console: &mut Console) -> io::Result<()> {
    console.print("{\"plans\":[")?;
    for (index, plan) in plans.iter().enumerate() {
        if index > 0 {
            console.print(",")?;
        }
        console.print_json_text(&plan.text)?;
    }
    console.print("]}\n")
}

/// Plans one object. If that needs a cluster ID and none was given, it uses a placeholder.
fn plan_object(
    object: Object,
    planner: &Planner,
    context: &Context,
) -> Result<Option<Plan>, PlanError> {
    match planner.plan(object.clone()) {
        Err(PlanError::NoClusterId) => {
            let planner = Planner::new(context.clone().with_cluster_id(PLACEHOLDER_ID));
            let mut plan = planner.plan(object)?;
            if let Some(plan) = &mut plan {
                let note = format!("`{PLACEHOLDER_ID}` stands for the value of --cluster-id.");
                plan.notes.push(note);
            }
            Ok(plan)
        }
        result => result,
    }
}

fn report_error(error: &PlanError, document: &Document, console: &mut Console) {
    let name = display_name_of(document);
    if let PlanError::NoProvider { kind, .. } = error {
        console.warning(format!("{name} is skipped: {}", no_provider_message(kind.as_deref())));
    } else {
        console.error(ExitStatus::Failure, format!("{name}: {error}"));
    }
}
