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
struct Plans {
    plans: Vec<Plan>,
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
            Ok(plan) => plans.extend(plan),
            Err(error) => report(&error, &document, console),
        }
        Ok(())
    })?;
    if plans.is_empty() && console.status() == Status::Fine {
        console.remark("nothing to plan");
    }
    // In the order of `apply`.
    plans.sort_by_key(|plan| ![InstallConfig::KIND, "OpenStackServerGroup"].contains(&&*plan.kind));
    match console.format {
        Format::Json => console.print_json(&Plans { plans }).and_then(|()| console.print("\n")),
        Format::Text => {
            console.print(&plans.iter().map(Plan::to_string).collect::<Vec<_>>().join("\n"))
        }
    }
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
