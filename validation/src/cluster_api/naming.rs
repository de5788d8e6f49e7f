//! Checks the Go template from which a MachineSet names its machines.

use machine_api_support::names::is_dns_subdomain;
use machine_api_support::text::quote;
use machine_api_types::internal::Cursor;

use crate::Report;
use crate::metadata::NAME_SYNTAX;

/// The webhook looks for exactly this text, spaces included.
const RANDOM_ACTION: &str = "{{ .random }}";
const RANDOM_SAMPLE: &str = "bcdfg";

/// A longer name is cut, and ends in random characters again.
const MAX_NAME_BYTES: usize = 63;

pub(super) fn check(template: &str, at: &Cursor<'_>, report: &mut Report) {
    // An empty template has a finding of its own.
    if template.is_empty() {
        return;
    }
    if !template.contains(RANDOM_ACTION) {
        let message = format!("must have `{RANDOM_ACTION}`, spelt so, to tell the machines apart");
        report.push(NAME_SYNTAX.at(at, message));
        return;
    }
    match sample_name(template) {
        Ok(Some(name)) if !is_dns_subdomain(&name) => {
            let message = format!(
                "gives names such as {}; use only lower-case letters, digits, `-` and `.`",
                quote(&name)
            );
            report.push(NAME_SYNTAX.at(at, message));
        }
        Ok(_) => {}
        Err(message) => report.push(NAME_SYNTAX.at(at, message)),
    }
}

/// Fills in the template with the values that the webhook tries it on.
///
/// It returns `None` for a template that does more than insert values, which only Go can run.
fn sample_name(template: &str) -> Result<Option<String>, String> {
    let mut name = String::new();
    let mut rest = template;
    while let Some((text, after_open)) = rest.split_once("{{") {
        let Some((action, after_close)) = after_open.split_once("}}") else {
            return Err("has a `{{` without its `}}`; close it".to_owned());
        };
        name.push_str(text);
        name.push_str(match action.trim() {
            ".random" => RANDOM_SAMPLE,
            ".cluster.name" => "cluster",
            ".machineSet.name" => "machineset",
            other if is_plain_value(other) => {
                return Err(format!(
                    "{} has no value here; use .cluster.name, .machineSet.name or .random",
                    quote(other)
                ));
            }
            _ => return Ok(None),
        });
        rest = after_close;
    }
    name.push_str(rest);
    if name.len() > MAX_NAME_BYTES {
        name.truncate(name.floor_char_boundary(MAX_NAME_BYTES - RANDOM_SAMPLE.len()));
        name.push_str(RANDOM_SAMPLE);
    }
    Ok(Some(name))
}

fn is_plain_value(action: &str) -> bool {
    action.starts_with('.') && action.chars().all(|it| it.is_ascii_alphanumeric() || it == '.')
}
