//! Inspects the calls that the code under test has sent to AWS.

use serde_json::Value;

use super::query::Parameters;
use crate::http::Call;

/// Returns the operations of those calls that change anything.
pub fn writes(calls: &[Call]) -> Vec<String> {
    calls.iter().filter(|call| call.is_write()).map(Call::action).collect()
}

/// Returns the parameters of each call of one operation.
pub fn sent(calls: &[Call], action: &str) -> Vec<Parameters> {
    calls.iter().filter(|call| call.action() == action).map(Call::parameters).collect()
}

/// Asserts that each step of a plan was sent, in order and exactly as planned, and that nothing
/// else was changed.
///
/// `plan` is the plan as JSON. Each of `answers` has the end of a `<…>` placeholder, and its value.
pub fn assert_sent_as_planned(plan: &Value, calls: &[Call], answers: &[(&str, &str)]) {
    let mut remaining = calls.iter();
    let mut planned_writes = Vec::new();
    for step in plan["steps"].as_array().unwrap() {
        let operation = step["operation"].as_str().unwrap();
        let mut planned = Parameters::new();
        flatten(&step["request"], "", step["service"] == "ec2", &mut planned);
        for value in planned.values_mut() {
            if value.starts_with('<') {
                *value = answer_for(value, answers);
            }
        }
        let call = remaining.find(|call| call.action() == operation);
        assert_eq!(call.map(Call::parameters), Some(planned), "{operation}");
        if !operation.starts_with("Describe") {
            planned_writes.push(operation);
        }
    }
    assert_eq!(writes(calls), planned_writes);
}

fn answer_for(placeholder: &str, answers: &[(&str, &str)]) -> String {
    for (ending, answer) in answers {
        if placeholder.trim_end_matches('>').ends_with(ending) {
            return answer.to_string();
        }
    }
    panic!("no answer for {placeholder}")
}

/// Turns a JSON request into the parameters of the query protocol.
///
/// EC2 numbers a list's items under its name in the singular. ELB numbers them under its name and
/// `member`.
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
        Value::String(text) => {
            out.insert(name.to_owned(), text.clone());
        }
        other => {
            out.insert(name.to_owned(), other.to_string());
        }
    }
}
