//! `mapictl plan`.

use std::io;

use machine_api::manifest::Document;
use machine_api::prelude::{Context, Machine, MachineSet, Object, Valid, validate};
use machine_api::provider::Plan;
use serde::Serialize;

use crate::cli::{Format, Inputs};
use crate::cloud::no_provider;
use crate::console::{Console, Status};
use crate::input::{Item, checked, for_each_readable, subject_of};

#[derive(Serialize)]
struct Plans {
    plans: Vec<Plan>,
}

pub(crate) fn run(inputs: &Inputs, context: &Context, console: &mut Console) -> io::Result<()> {
    let mut plans = Vec::new();
    for_each_readable(&inputs.paths, console, |Item { document, object }, console| {
        let plan = match object {
            Some(Object::Machine(machine)) => checked(*machine, &document, context, console)
                .and_then(|machine| plan_machine(&machine, &document, console)),
            Some(Object::MachineSet(set)) => checked(*set, &document, context, console)
                .and_then(|set| plan_replica(&set, &document, context, console)),
            _ => None,
        };
        if let (Some(plan), Format::Text) = (&plan, console.format) {
            console.print(&format!("{}{plan}", if plans.is_empty() { "" } else { "\n" }))?;
        }
        plans.extend(plan);
        Ok(())
    })?;
    if plans.is_empty() && console.status() == Status::Fine {
        console.remark("nothing to plan");
    }
    match console.format {
        Format::Json => console.print_json(&Plans { plans }).and_then(|()| console.print("\n")),
        Format::Text => Ok(()),
    }
}

fn plan_machine(
    machine: &Valid<Machine>,
    document: &Document,
    console: &mut Console,
) -> Option<Plan> {
    let subject = subject_of(document);
    if machine.aws().is_none() {
        console.warning(format!("{subject} is skipped: {}", no_provider(machine)));
        return None;
    }
    let plan = machine_api::aws::plan(machine);
    plan.inspect_err(|error| console.error(Status::Refused, format!("{subject}: {error}"))).ok()
}

fn plan_replica(
    set: &Valid<MachineSet>,
    document: &Document,
    context: &Context,
    console: &mut Console,
) -> Option<Plan> {
    let name = document.name().unwrap_or_default();
    let replica = validate(set.replica(format!("{name}-<generated>")), context);
    let replica = replica.inspect_err(|report| console.error(Status::Refused, report)).ok()?;
    let mut plan = plan_machine(&replica, document, console)?;
    let replicas = set.spec.as_ref().and_then(|spec| spec.replicas).unwrap_or_default();
    plan.notes.insert(0, format!("This is one replica, and the set asks for {replicas}."));
    (plan.kind, plan.name) = (document.kind().unwrap_or_default().to_owned(), name.to_owned());
    Some(plan)
}
