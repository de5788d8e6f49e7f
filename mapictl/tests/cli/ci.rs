//! What `validate` has for CI: allowed findings, annotations and SARIF.

use serde_json::json;

use crate::repository::{NONE, Repository, SET};

#[test]
fn allow_leaves_out_a_code_and_counts_it() {
    let text = SET.replace("EFA", "efa").replace("replicas", "replicaz");
    let repository = Repository::with(&[("a.yaml", &text)]);
    let findings = repository.findings(&[".", "--allow", "unknown-field"]);
    assert_eq!(findings, ["a.yaml:23 error unknown-value"]);

    let output =
        repository.run(&["validate", "--strict", "--allow=unknown-field,unknown-value", "."]);
    assert_eq!((output.status, &*output.err), (0, "1 document: 1 ok; 2 findings allowed\n"));
}

#[test]
fn allowed_findings_do_not_count_towards_the_limit() {
    let keys: String = (0..150).map(|number| format!("extra{number}: 1\n")).collect();
    let repository = Repository::with(&[("a.yaml", &format!("{SET}{keys}"))]);
    assert_eq!(repository.findings(&[".", "--allow", "unknown-field"]), NONE);
}

#[test]
fn a_document_whose_syntax_error_is_allowed_is_not_ok() {
    let repository = Repository::with(&[("a.yaml", "a: [")]);
    assert_eq!(repository.documents(&["a.yaml", "--allow", "syntax"])[0]["verdict"], "skipped");
}

#[test]
fn a_comment_allows_a_code_on_one_line() {
    for (line, warnings) in [
        ("size: 2 # mapictl: allow unknown-field", 1),
        ("size: 2 #mapictl:allow no-effect, unknown-field -- for our operator", 1),
        ("# mapictl: allow unknown-field\n\n  # It is for our operator.\n  size: 2", 1),
        ("size: 2 # mapictl: allow no-effect as unknown-field, unknown-field", 2),
        ("size: 2 # mapictl: allow unknown", 2),
        ("size: a#mapictl:allow unknown-field", 2),
    ] {
        let set = SET.replace("replicas: 2", &format!("{line}\n  colour: red"));
        let text = format!("kind: Other\n---\n{set}").replace('\n', "\r\n");
        let findings = Repository::with(&[("a.yaml", &text)]).findings(&["."]);
        assert_eq!(findings.len(), warnings, "{line}: {findings:?}");
    }
    let second = SET.replace("pool-a", "pool-a # mapictl: allow duplicate-object");
    let repository = Repository::with(&[("a.yaml", &format!("{SET}---\n{second}"))]);
    assert_eq!(repository.findings(&["."]), NONE);
}

fn with_error_and_template() -> Repository {
    let text = SET.replace("EFA", "\"5%\\n::error::[a](b)\"");
    Repository::with(&[("a, b/c:d.yaml", &text), ("set.j2", SET)])
}

#[test]
fn github_gets_one_command_for_each_finding_and_note() {
    let output = with_error_and_template().run(&["validate", ".", "-o", "github"]);
    let lines: Vec<_> = output.out.lines().collect();
    assert_eq!((output.status, lines.len()), (1, 2), "{}", output.out);
    let start = "::error file=a%2C b/c%3Ad.yaml,line=23,col=33,title=unknown-value::MachineSet";
    assert!(lines[0].starts_with(start) && lines[0].contains("5%25"), "{}", lines[0]);
    assert!(lines[1].starts_with("::notice file=set.j2,line=1,col=1,title=unchecked::"));
}

#[test]
fn sarif_has_each_result_and_its_rule() {
    let output = with_error_and_template().run(&["validate", ".", "-o", "sarif"]);
    assert_eq!(output.status, 1);
    let run = &output.json()["runs"][0];
    assert_eq!(
        run["tool"]["driver"]["rules"],
        json!([{"id": "unchecked"}, {"id": "unknown-value"}])
    );
    let expected = json!({
        "artifactLocation": {"uri": "a%2C%20b/c%3Ad.yaml"},
        "region": {"startLine": 23, "startColumn": 33},
    });
    assert_eq!(run["results"][0]["locations"][0]["physicalLocation"], expected);
    assert_eq!([&run["results"][0]["level"], &run["results"][1]["level"]], ["error", "note"]);

    let clean = Repository::with(&[("a.yaml", SET)]);
    assert_eq!(
        clean.run(&["validate", ".", "-o", "sarif"]).json()["runs"][0]["results"],
        json!([])
    );
    assert_eq!(clean.run(&["plan", ".", "-o", "sarif"]).status, 2);
}

#[test]
fn a_misspelt_code_is_not_allowed_silently() {
    let output = crate::offline::run(&["validate", "-", "--allow", "unknown-feild"], "");
    assert_eq!(output.status, 2);
    assert!(output.err.contains("did you mean unknown-field?"), "{}", output.err);
}
