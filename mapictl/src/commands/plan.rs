//! `mapictl plan`.

use std::io;

use machine_api::manifest::Document;
use machine_api::plan::{PlanError, Planner};
use machine_api::prelude::{Context, Object};
use machine_api::provider::Plan;
use machine_api::types::install::InstallConfig;
use serde::Serialize;

use crate::cli::{Format, PlanArgs};
use crate::cloud::no_provider;
use crate::console::{Console, Status};
use crate::input::{Item, checked, for_each_readable, subject_of};

/// Stands in a plan for a cluster's ID that was not given.
const CLUSTER_ID_STAND_IN: &str = "cluster-id";

#[derive(Serialize)]
struct PlanAsJson<'a> {
    namespace: Option<&'a str>,
    #[serde(flatten)]
    plan: &'a Plan,
}

/// A plan as it will be printed, which takes far less memory.
struct Rendered {
    /// Whether it is of a cluster or a server group, which `apply` makes first.
    holds_machines: bool,
    text: String,
}

impl Rendered {
    fn new(plan: &Plan, namespace: Option<&str>, format: Format) -> io::Result<Self> {
        let text = match format {
            Format::Json => serde_json::to_string(&PlanAsJson { namespace, plan })?,
            Format::Text => plan.to_string(),
        };
        let holds_machines = [InstallConfig::KIND, "OpenStackServerGroup"].contains(&&*plan.kind);
        Ok(Self { holds_machines, text })
    }
}

pub(crate) fn run(args: &PlanArgs, context: &Context, console: &mut Console) -> io::Result<()> {
    let mut planner = Planner::new(context.clone());
    if let Some(zone) = &args.zone.failure_domain {
        planner = planner.with_failure_domain(zone);
    }
    let mut plans = Vec::new();
    for_each_readable(&args.inputs.paths, console, |Item { document, object }, console| {
        let Some(valid) = object.and_then(|object| checked(object, &document, context, console))
        else {
            return Ok(());
        };
        match plan(valid.into_inner(), &planner, context) {
            Ok(Some(plan)) => {
                plans.push(Rendered::new(&plan, document.namespace(), console.format)?)
            }
            Ok(None) => {}
            Err(error) => report(&error, &document, console),
        }
        Ok(())
    })?;
    if plans.is_empty() && console.status() == Status::Fine {
        console.remark("nothing to plan");
    }
    plans.sort_by_key(|plan| !plan.holds_machines);
    print(&plans, console)
}

fn print(plans: &[Rendered], console: &mut Console) -> io::Result<()> {
    if console.format == Format::Text {
        for (index, plan) in plans.iter().enumerate() {
            console.print(if index == 0 { "" } else { "\n" })?;
            console.print(&plan.text)?;
        }
        return Ok(());
    }
    console.print("{\"plans\":[")?;
    for (index, plan) in plans.iter().enumerate() {
        console.print(if index == 0 { "" } else { "," })?;
        console.print_json_text(&plan.text)?;
    }
    console.print("]}\n")
}

fn plan(object: Object, planner: &Planner, context: &Context) -> Result<Option<Plan>, PlanError> {
    match planner.plan(object.clone()) {
        Err(PlanError::NoClusterId) => {
            let planner = Planner::new(context.clone().with_cluster_id(CLUSTER_ID_STAND_IN));
            let mut plan = planner.plan(object)?;
            if let Some(plan) = &mut plan {
                let note = format!("`{CLUSTER_ID_STAND_IN}` stands for the value of --cluster-id.");
                plan.notes.push(note);
            }
            Ok(plan)
        }
        result => result,
    }
}

fn report(error: &PlanError, document: &Document, console: &mut Console) {
    let subject = subject_of(document);
    if let PlanError::NoProvider { kind, .. } = error {
        console.warning(format!("{subject} is skipped: {}", no_provider(kind.as_deref())));
    } else {
        console.error(Status::Refused, format!("{subject}: {error}"));
    }
}
