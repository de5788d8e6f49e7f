//! Defaults and checks an instance's system type, its processors and its memory.

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::{is_placeholder, unknown_value};
use machine_api_types::machine::v1::powervs::{
    PowerVsMachineProviderConfig as Config, ProcessorType, SystemType,
};
use machine_api_types::scalar::IntOrString;

use super::go_float;
use crate::codes::{CONFLICT, OUT_OF_RANGE, Rule, UNKNOWN_VALUE, UNKNOWN_VALUE_WARNING, warning};
use crate::defaults::set_default;
use crate::{Reason, Report};

const BELOW_MINIMUM: Rule = warning(Reason::Invalid, "out-of-range");

/// This is both the default, and the least of which OpenShift does not warn.
const MIN_MEMORY_GIB: i32 = 32;
const MIN_SHARED_CORES: f64 = 0.5;
const MIN_DEDICATED_CORES: f64 = 1.0;

const PROCESSOR_TYPES: &[&str] = &["Dedicated", "Shared", "Capped"];

/// Holds the most that OpenShift's webhook admits on a system type.
#[derive(Clone, Copy)]
struct Limits {
    memory_gib: i32,
    cores: f64,
}

impl Limits {
    fn of(system_type: &SystemType) -> Option<Self> {
        match system_type {
            SystemType::S922 => Some(Self { memory_gib: 942, cores: 15.0 }),
            SystemType::E880 => Some(Self { memory_gib: 7463, cores: 143.0 }),
            SystemType::E980 => Some(Self { memory_gib: 15_307, cores: 143.0 }),
            _ => None,
        }
    }
}

/// Fills in each size that is unset, empty or the number 0.
pub(super) fn fill_defaults(config: &mut Config) {
    config.system_type.take_if(|it| it.as_str().is_empty());
    set_default(config, "systemType", |it| &mut it.system_type, || SystemType::S922);
    config.processor_type.take_if(|it| it.as_str().is_empty());
    set_default(config, "processorType", |it| &mut it.processor_type, || ProcessorType::Shared);

    let is_dedicated = config.processor_type == Some(ProcessorType::Dedicated);
    let processors = || if is_dedicated { IntOrString::from(1) } else { IntOrString::from("0.5") };
    config.processors.take_if(|it| it.as_int() == Some(0) || it.as_str() == Some(""));
    set_default(config, "processors", |it| &mut it.processors, processors);

    config.memory_gib.take_if(|gib| *gib == 0);
    set_default(config, "memoryGiB", |it| &mut it.memory_gib, || MIN_MEMORY_GIB);
}

pub(super) fn check(config: &Config, at: &Cursor<'_>, report: &mut Report) {
    let limits = config.system_type.as_ref().and_then(Limits::of);
    if limits.is_none()
        && let Some(name) = non_empty(&config.system_type)
        && !is_placeholder(name)
    {
        let message = format!(
            "{} is not s922, e880 or e980, so OpenShift knows no limits for it; check that the \
             workspace has this type",
            quote(name)
        );
        report.push(UNKNOWN_VALUE_WARNING.at(&at.field("systemType"), message));
    }
    // The provider sends the type in lower case, however it is written.
    if let Some(name) = non_empty(&config.processor_type)
        && !PROCESSOR_TYPES.iter().any(|known| known.eq_ignore_ascii_case(name))
        && !is_placeholder(name)
    {
        let message = unknown_value(name, PROCESSOR_TYPES);
        report.push(UNKNOWN_VALUE.at(&at.field("processorType"), message));
    }
    if let Some(processors) = &config.processors {
        let at = &at.field("processors");
        if let Some(cores) = read_cores(processors, at, report) {
            check_cores(cores, config, limits, at, report);
        }
    }
    if let Some(gib) = config.memory_gib
        && let Some(limits) = limits
    {
        check_memory(gib, limits, &at.field("memoryGiB"), report);
    }
}

/// Returns the number that `processors` stands for, and reports a string that is none.
fn read_cores(processors: &IntOrString, at: &Cursor<'_>, report: &mut Report) -> Option<f64> {
    let Some(text) = processors.as_str() else { return processors.to_f64() };
    let cores = go_float::parse(text);
    if cores.is_none() && !is_placeholder(text) {
        let message = format!("{} is not a number of cores; write one like \"0.5\"", quote(text));
        report.push(OUT_OF_RANGE.at(at, message));
    }
    cores
}

fn check_cores(
    cores: f64,
    config: &Config,
    limits: Option<Limits>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let is_dedicated =
        non_empty(&config.processor_type).is_some_and(|it| it.eq_ignore_ascii_case("Dedicated"));
    let least = if is_dedicated { MIN_DEDICATED_CORES } else { MIN_SHARED_CORES };
    if cores < 0.0 {
        report.push(OUT_OF_RANGE.at(at, format!("is negative; set it to {least} or more")));
    } else if let Some(Limits { cores: most, .. }) = limits
        && cores > most
    {
        let message = format!("must be at most {most} on this systemType, by OpenShift's rule");
        report.push(OUT_OF_RANGE.at(at, message));
    } else if is_dedicated && cores.fract() != 0.0 {
        let message = format!("is {cores}, and dedicated cores are whole; set a whole number");
        report.push(CONFLICT.at(at, message));
    } else if cores < least && limits.is_some() {
        let message = format!("is less than OpenShift's minimum of {least}; raise it");
        report.push(BELOW_MINIMUM.at(at, message));
    }
}

fn check_memory(gib: i32, limits: Limits, at: &Cursor<'_>, report: &mut Report) {
    if gib > limits.memory_gib {
        let most = limits.memory_gib;
        let message = format!("must be at most {most} on this systemType, by OpenShift's rule");
        report.push(OUT_OF_RANGE.at(at, message));
    } else if (1..MIN_MEMORY_GIB).contains(&gib) {
        let message = format!("is less than OpenShift's minimum of {MIN_MEMORY_GIB}; raise it");
        report.push(BELOW_MINIMUM.at(at, message));
    }
}
