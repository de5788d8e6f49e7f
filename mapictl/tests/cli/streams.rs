//! `validate` on input that is long enough for several cores, or that arrives slowly.

use std::io::{BufRead, BufReader, Write};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use testkit::fixtures::machine;
use testkit::openstack;

use crate::{command, finish};

fn validate(files: &[String]) -> Vec<Value> {
    let dir = tempfile::tempdir().unwrap();
    for (number, text) in files.iter().enumerate() {
        std::fs::write(dir.path().join(format!("{number}.yaml")), text).unwrap();
    }
    let output = finish(
        command("http://127.0.0.1:9", &["validate", ".", "-o", "json"]).current_dir(&dir),
        "",
    );
    serde_json::from_value(output.json()["documents"].take()).unwrap()
}

#[test]
fn results_keep_the_order_and_the_indexes_of_the_input() {
    const EACH: usize = 900;
    let document = |number: usize| {
        let mut one = machine(json!({}));
        one["metadata"]["name"] = format!("m{number}").into();
        match number % 100 {
            0 => "---\nbroken: [\n---\n".to_owned(),
            1 => format!("---\n{}\n", json!({"kind": "List", "items": [one]})),
            _ => format!("---\n{one}\n"),
        }
    };
    let results = validate(&[0, EACH].map(|first| (first..first + EACH).map(document).collect()));
    assert_eq!(results.len(), 2 * EACH);
    for (number, result) in results.iter().enumerate() {
        let name = (number % 100 > 0).then(|| format!("m{number}"));
        let expected = json!([format!("./{}.yaml", number / EACH), number % EACH, name]);
        assert_eq!(json!([result["file"], result["index"], result["name"]]), expected);
    }
}

#[test]
fn a_server_group_counts_only_so_far_down_the_stream() {
    let group =
        |name| openstack::object("OpenStackServerGroup", "c", name, json!({"policy": "affinity"}));
    let member = openstack::machine("c", "m", json!({"serverGroupRef": {"name": "late"}}));
    for (between, verdict) in [(19_999, "ok"), (20_000, "warning")] {
        let text = format!(
            "{}\n{member}\n{}{}\n",
            group("early"),
            "{\"kind\": \"A\"}\n".repeat(between),
            group("late")
        );
        assert_eq!(validate(&[text])[1]["verdict"], verdict);
    }
}

#[test]
fn a_result_is_printed_while_standard_input_is_still_open() {
    let mut child = command("http://127.0.0.1:9", &["validate", "-"]).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let stdout = BufReader::new(child.stdout.take().unwrap());
    let (sender, first_line) = mpsc::channel();
    thread::spawn(move || sender.send(stdout.lines().next()));

    stdin.write_all(b"broken: [\n---\n").unwrap();
    let line = first_line.recv_timeout(Duration::from_secs(60)).unwrap().unwrap().unwrap();
    assert!(line.starts_with("error[syntax]"), "{line}");

    drop(stdin);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}
