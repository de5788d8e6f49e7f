//! `mapictl plan`.

use std::io;

use machine_api::ibmcloud;
use machine_api::manifest::Document;
use machine_api::openstack::{self, Plannable};
use machine_api::prelude::{Context, Machine, Object, Request, validate};
use machine_api::provider::Plan;
use machine_api::types::install::InstallConfig;
use machine_api::validation::Validate;
use serde::Serialize;

use crate::cli::{Format, PlanArgs};
use crate::cloud::{is_on_ibmcloud, no_provider};
use crate::console::{Console, Status};
use crate::input::{Item, checked, for_each_readable, subject_of};
use crate::target::Extras;

#[derive(Serialize)]
struct Plans {
    plans: Vec<Plan>,
}

pub(crate) fn run(args: &PlanArgs, context: &Context, console: &mut Console) -> io::Result<()> {
    let extras = &Extras { failure_domain: args.zone.failure_domain.clone(), ..Extras::default() };
    let mut plans = Vec::new();
    for_each_readable(&args.inputs.paths, console, |Item { document, object }, console| {
        let valid = object.and_then(|object| checked(object, &document, context, console));
        let mut planner = Planner { document: &document, context, extras, console };
        plans.extend(valid.and_then(|valid| planner.plan(valid.into_inner())));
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

struct Planner<'a> {
    document: &'a Document,
    context: &'a Context,
    extras: &'a Extras,
    console: &'a mut Console,
}

impl Planner<'_> {
    fn plan(&mut self, object: Object) -> Option<Plan> {
        const OF_TEMPLATE: &str = "This is one machine from the template.";
        let name = format!("{}-<generated>", self.document.name().unwrap_or_default());
        match object {
            Object::Machine(machine) => self.of_machine(*machine),
            Object::OpenStackMachineV1Alpha6(it) => self.on_openstack(*it),
            Object::OpenStackMachineV1Alpha7(it) => self.on_openstack(*it),
            Object::OpenStackMachineV1Beta1(it) => self.on_openstack(*it),
            Object::OpenStackMachineV1Beta2(it) => self.on_openstack(*it),
            Object::OpenStackServerGroupV1Beta1(it) => self.on_openstack(*it),
            Object::OpenStackServerGroupV1Beta2(it) => self.on_openstack(*it),
            Object::OpenStackMachineTemplateV1Alpha6(it) => {
                self.of_replica(it.replica(name), OF_TEMPLATE)
            }
            Object::OpenStackMachineTemplateV1Alpha7(it) => {
                self.of_replica(it.replica(name), OF_TEMPLATE)
            }
            Object::OpenStackMachineTemplateV1Beta1(it) => {
                self.of_replica(it.replica(name), OF_TEMPLATE)
            }
            Object::OpenStackMachineTemplateV1Beta2(it) => {
                self.of_replica(it.replica(name), OF_TEMPLATE)
            }
            Object::InstallConfig(config) if is_on_ibmcloud(&config) => self.of_cluster(*config),
            Object::InstallConfig(config) => {
                let valid = self.unless_refused(validate(*config, self.context))?;
                self.unless_refused(machine_api::redfish::plan(&valid))
            }
            Object::MachineSet(set) => {
                let replicas = set.spec.as_ref().and_then(|spec| spec.replicas).unwrap_or_default();
                self.of_replica(
                    set.replica(name),
                    &format!("This is one replica, and the set asks for {replicas}."),
                )
            }
            _ => None,
        }
    }

    fn of_replica(&mut self, replica: impl Into<Object>, note: &str) -> Option<Plan> {
        let mut plan = self.plan(replica.into())?;
        plan.notes.insert(0, note.to_owned());
        plan.kind = self.document.kind().unwrap_or_default().to_owned();
        plan.name = self.document.name().unwrap_or_default().to_owned();
        Some(plan)
    }

    fn of_machine(&mut self, machine: Machine) -> Option<Plan> {
        if machine.openstack().is_some() {
            return self.on_openstack(machine);
        }
        if machine.ibmcloud().is_some() {
            let valid = self.unless_refused(validate(machine, self.context))?;
            return self.unless_refused(ibmcloud::plan(&valid));
        }
        if machine.aws().is_none() {
            self.console.warning(format!(
                "{} is skipped: {}",
                subject_of(self.document),
                no_provider(&machine)
            ));
            return None;
        }
        let valid = self.unless_refused(validate(machine, self.context))?;
        self.unless_refused(machine_api::aws::plan(&valid))
    }

    fn of_cluster(&mut self, config: InstallConfig) -> Option<Plan> {
        const STAND_IN: &str = "cluster-id";
        let valid = self.unless_refused(validate(config, self.context))?;
        let id = self.context.cluster_id.as_deref();
        let mut plan =
            self.unless_refused(ibmcloud::plan_cluster(&valid, id.unwrap_or(STAND_IN)))?;
        plan.notes.extend(
            id.is_none().then(|| format!("`{STAND_IN}` stands for the value of --cluster-id.")),
        );
        Some(plan)
    }

    fn on_openstack(&mut self, object: impl Validate + Plannable) -> Option<Plan> {
        let valid = self.unless_refused(validate(object, self.context))?;
        self.unless_refused(openstack::plan(self.extras.add_to(Request::new(&valid))))
    }

    fn unless_refused<T>(&mut self, result: Result<T, impl std::error::Error>) -> Option<T> {
        let subject = subject_of(self.document);
        result
            .inspect_err(|error| self.console.error(Status::Refused, format!("{subject}: {error}")))
            .ok()
    }
}
