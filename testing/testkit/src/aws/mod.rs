//! AWS's query protocol, a scripted AWS, and moto.

mod client_tokens;
mod load_balancers;
mod moto;
mod placement_groups;
mod policy;
pub mod replies;
mod script;

use std::collections::BTreeMap;

pub use load_balancers::LoadBalancers;
pub use moto::{Moto, Network};
pub use policy::OPENSHIFT_POLICY;
pub use script::Script;
use serde_json::Value;

use crate::http::Call;

/// A request's parameters.
pub type Parameters = BTreeMap<String, String>;

/// The environment for a program that must reach AWS only at `endpoint`, and with made-up keys.
pub fn environment(endpoint: &str) -> [(&'static str, &str); 6] {
    [
        ("AWS_ENDPOINT_URL", endpoint),
        ("AWS_ACCESS_KEY_ID", "testing"),
        ("AWS_SECRET_ACCESS_KEY", "testing"),
        ("AWS_EC2_METADATA_DISABLED", "true"),
        ("AWS_CONFIG_FILE", "/dev/null"),
        ("AWS_SHARED_CREDENTIALS_FILE", "/dev/null"),
    ]
}

impl Call {
    /// The parameters, without `Action` and `Version`.
    pub fn parameters(&self) -> Parameters {
        let all = form_urlencoded::parse(self.body.as_bytes()).into_owned();
        all.filter(|(name, _)| name != "Action" && name != "Version").collect()
    }

    /// The operation.
    pub fn action(&self) -> String {
        let mut all = form_urlencoded::parse(self.body.as_bytes());
        all.find(|(name, _)| name == "Action").unwrap().1.into_owned()
    }
}

/// The operations of those calls that change anything.
pub fn writes(calls: &[Call]) -> Vec<String> {
    calls.iter().filter(|call| call.is_write()).map(Call::action).collect()
}

/// The parameters of each call of one operation.
pub fn sent(calls: &[Call], action: &str) -> Vec<Parameters> {
    calls.iter().filter(|call| call.action() == action).map(Call::parameters).collect()
}

/// Asserts that every step of a plan, as JSON, was sent in order and exactly as planned, and that
/// nothing else was changed. `answers` gives each `<…>` reference its value, by the end of its text.
pub fn assert_sent_as_planned(plan: &Value, calls: &[Call], answers: &[(&str, &str)]) {
    let steps = plan["steps"].as_array().unwrap();
    let mut remaining = calls.iter();
    for step in steps {
        let mut planned = Parameters::new();
        flatten(&step["request"], "", step["service"] == "ec2", &mut planned);
        for value in planned.values_mut().filter(|value| value.starts_with('<')) {
            let answer = answers.iter().find(|(end, _)| value.trim_end_matches('>').ends_with(end));
            *value = answer.unwrap_or_else(|| panic!("no answer for {value}")).1.to_owned();
        }
        let call = remaining.find(|call| step["operation"] == call.action());
        assert_eq!(call.map(Call::parameters), Some(planned), "{}", step["operation"]);
    }
    let operations = steps.iter().map(|step| step["operation"].as_str().unwrap());
    assert_eq!(
        writes(calls),
        operations.filter(|name| !name.starts_with("Describe")).collect::<Vec<_>>()
    );
}

/// EC2 numbers a list's items under its name in the singular; ELB, under its name and `member`.
fn flatten(value: &Value, name: &str, is_ec2: bool, out: &mut Parameters) {
    match value {
        Value::Object(entries) => {
            for (key, value) in entries {
                flatten(value, format!("{name}.{key}").trim_start_matches('.'), is_ec2, out);
            }
        }
        Value::Array(items) => {
            let singular =
                name.replace(".Groups", ".SecurityGroupId").trim_end_matches('s').to_owned();
            let list = if is_ec2 { singular } else { format!("{name}.member") };
            for (number, item) in (1..).zip(items) {
                flatten(item, &format!("{list}.{number}"), is_ec2, out);
            }
        }
        Value::String(text) => drop(out.insert(name.to_owned(), text.clone())),
        other => drop(out.insert(name.to_owned(), other.to_string())),
    }
}

/// The text of each `<tag>` in `xml`.
pub fn texts(xml: &str, tag: &str) -> Vec<String> {
    let open = format!("<{tag}>");
    xml.split(&open).skip(1).map(|rest| rest.split('<').next().unwrap().to_owned()).collect()
}
