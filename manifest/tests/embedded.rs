//! The outline of a text, and the objects inside another.

#![cfg(test)]

use machine_api_manifest::{Document, EmbeddedContent, Outline, Reader};
use machine_api_types::FieldPath;
use proptest::prelude::*;
use testkit::strategies::seeded;

const MACHINE: &str = "apiVersion: machine.openshift.io/v1beta1\nkind: Machine\n";

fn first(text: &str) -> Document {
    Reader::new(text.as_bytes()).next().unwrap().unwrap()
}

fn inner(text: &str) -> Document {
    match first(text).embedded().next().unwrap().content {
        EmbeddedContent::Document(document) => document,
        other => panic!("{other:?}"),
    }
}

fn template(parameters: &str, fields: &str) -> String {
    let object = format!("{{{}{fields}}}", MACHINE.replace('\n', ", "));
    format!("apiVersion: v1\nkind: Template\nparameters: [{parameters}]\nobjects: [{object}]")
}

#[test]
fn an_object_among_a_tasks_arguments_is_no_manifest() {
    let task = format!("- k8s:\n    definition:\n      {}", MACHINE.replace('\n', "\n      "));
    let outline = Outline::of(&task);
    assert_eq!((outline.kind, outline.is_manifest), (Some("Machine"), false));
}

#[test]
fn a_default_is_not_filled_in_again_and_a_password_not_at_all() {
    let parameters = "{name: A, value: '${B}'}, {name: B, value: b}, {name: Password, value: c}";
    let text = template(parameters, "metadata: {name: '${A}-${B}-${Password}-${'}");
    assert_eq!(inner(&text).name(), Some("${B}-b-${Password}-${"));
}

#[test]
fn a_default_that_is_used_very_often_is_filled_in_only_so_far() {
    let parameters = format!("{{name: A, value: {}}}", "a".repeat(100_000));
    let text = template(&parameters, &format!("metadata: {{name: '{}'}}", "${A}".repeat(50_000)));
    assert!(inner(&text).name().unwrap().len() < 34 << 20);
}

#[test]
fn thousands_of_unfilled_values_stand_for_the_whole_object() {
    let text = format!("{MACHINE}spec: [{}]", "'{{ a }}',".repeat(10_000));
    assert_eq!(first(&text).templated_fields(), [FieldPath::default()]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_field_in_a_block_is_located_where_it_is_written(
        header in r"\|[-+]?( # note)?",
        blank_lines in "( ?\n){0,3}",
        indent in 3..9_usize,
        line_end in "\n|\r\n",
    ) {
        let patch = format!("{MACHINE}\nspec:\n  providerID: here\n");
        let block: String = patch.lines().map(|line| format!("{:indent$}{line}\n", "")).collect();
        let text = format!("# é\n---\npatches:\n- patch: {header}\n{blank_lines}{block}");
        let text = text.replace('\n', &line_end);

        let at = inner(&text).locate(&FieldPath::from_iter(["spec", "providerID"]));
        prop_assert_eq!(&text.lines().nth(at.line - 1).unwrap()[at.column - 1..], "here");
    }

    #[test]
    fn a_manifest_stays_ours_whatever_is_appended(damage in r#"( +[a-z:é"'\[\]#-]{0,12}\n){0,4}"#) {
        let outline = Outline::of(&format!("{MACHINE}{damage}"));
        prop_assert!(outline.is_manifest && outline.template.is_none());
    }
}
