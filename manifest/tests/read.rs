//! Reading manifests as people have them.

#![cfg(test)]

use std::io::{self, Read};

use machine_api_manifest::limits::{MAX_DEPTH, MAX_DOCUMENT_BYTES};
use machine_api_manifest::{Document, ReadError, ReadErrorKind, Reader, from_str};
use machine_api_types::{FieldPath, PathStep};
use serde_json::{Value, json};

fn read(input: impl AsRef<[u8]>) -> Vec<Result<Document, ReadError>> {
    Reader::new(input.as_ref()).named("in.yaml").collect()
}

/// Each document's data, or its error.
fn data(input: impl AsRef<[u8]>) -> Value {
    let each = read(input).into_iter();
    each.map(|read| read.map_or_else(|error| json!(error.to_string()), |d| d.to_json())).collect()
}

fn error(input: &str) -> ReadError {
    read(input).remove(0).unwrap_err()
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = format!("# one\na: é🚀\nb: |\n  x\n  y\n---\nc: {}\n", "🚀".repeat(5000));
    let expected = json!([{"a": "é🚀", "b": "x\ny\n"}, {"c": "🚀".repeat(5000)}]);
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    let variants: [Vec<u8>; 9] = [
        text.clone().into(),
        text.trim_end().into(),
        text.replace('\n', "\r").into(),
        text.replace("---\n", "---\n\u{feff}").into(),
        windows.clone().into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        utf16(&text, u16::to_le_bytes),
        // One more unit puts each surrogate pair on the other side of a block's end.
        utf16(&text.replace("# one", "# one."), u16::to_le_bytes),
    ];
    for (number, variant) in variants.iter().enumerate() {
        assert_eq!(data(variant), expected, "variant {number}");
    }
}

#[test]
fn streams_are_cut_into_objects() {
    let both = json!([{"a": 1}, {"b": "}{"}]);
    let streams = [
        "---\n# nothing\n---\na: 1\n--- # two\n---\nnull\n---\nb: '}{'\n---\n",
        "%YAML 1.1\n---\na: 1\n...\n---\nb: '}{'\n...\n",
        "{\"a\": 1}\n{\"b\": \"}{\"}\n",
        "{\"a\":1}{\"b\":\"}{\"}",
        "{\n\t\"a\": 1\n}\n\n{\n\t\"b\": \"}\\u007b\"\n}\n",
        "{\"a\": 1}\n---\n{b: '}{'}",
        "kind: List\napiVersion: v1\nitems:\n- a: 1\n- kind: List\n  items: [b: '}{']\n",
    ];
    for stream in streams {
        assert_eq!(data(stream), both, "{stream}");
    }
    assert_eq!(data("{\"a\": [\n{},\n{}\n]}"), json!([{"a": [{}, {}]}]));
    assert_eq!(data("kind: List\nitems: []\n---\nkind: List\nitems:\n"), json!([]));
    assert_eq!(
        data("kind: AList\napiVersion: g/v\nitems: [{}]"),
        json!([{"kind": "A", "apiVersion": "g/v"}])
    );
    assert_eq!(data(""), json!([]));
}

#[test]
fn a_broken_document_names_its_place_and_hides_no_other() {
    let cases: [(&[u8], &str); 12] = [
        (b"spec:\n  tags: [1, 2\n  b: }\n", "spec.tags"),
        (b"spec:\n  a: 1\n  a: 2\n", "in.yaml:5:3: spec.a: is already set on line 4"),
        (b"spec:\n  a: *nowhere\n", "in.yaml:4:6: spec.a: invalid YAML"),
        (b"spec:\n  a: {{ .Values.a }}\n", "in.yaml:4:7: spec.a: a key must be a string"),
        (
            b"a: [${ID}-node]\n",
            "in.yaml:3:6: a: invalid YAML or JSON: this is an unfilled placeholder",
        ),
        (b"```yaml\na: 1\n", "Markdown code fence"),
        (b"a:\xc2\xa01\nb: 2\n", "no-break space"),
        (b"// note\n{\n  \"a\": 1}\n", "does not begin a comment"),
        (b"a: [.inf]\n", "in.yaml:3:5: a[0]: JSON has no infinity"),
        (b"a: &x [*x]\n", "a[0]: an alias cannot stand inside"),
        (b"a: caf\xe9\n", "in.yaml:3:7: is not valid UTF-8"),
        (b"just words\n", "in.yaml:3:1: a document must be a mapping"),
    ];
    for (broken, expected) in cases {
        let all = read([b"a: 1\n---\n", broken, b"---\nz: 1\n"].concat());
        let [Ok(_), Err(error), Ok(last)] = all.as_slice() else { panic!("{all:?}") };
        assert!(error.to_string().contains(expected), "{error}");
        assert_eq!((error.index(), last.index()), (1, 2));
    }
}

#[test]
fn a_fault_in_one_item_or_json_line_spoils_only_that() {
    let list =
        read("kind: List\nitems:\n- {kind: A, metadata: {name: a}, x: 1, x: 2}\n- {kind: B}\n");
    let [Err(error), Ok(_)] = list.as_slice() else { panic!("{list:?}") };
    assert_eq!((error.object_kind(), error.object_name()), (Some("A"), Some("a")));
    assert_eq!(error.field().to_string(), "x");

    let lines = read("{\"a\": {\"b\": 1\n{\"c\": 1}\n");
    assert!(matches!(lines.as_slice(), [Err(_), Ok(_)]), "{lines:?}");
}

#[test]
fn a_duplicate_is_found_in_a_large_mapping_and_under_another_spelling() {
    let keys: String = (0..40).map(|number| format!("k{number}: 1\n")).collect();
    assert!(error(&(keys + "k30: 2\n")).to_string().contains("k30: is already set on line 31"));
    assert!(error("1: a\n'1': b\n").to_string().contains("already set"));
}

#[test]
fn a_key_repeated_with_the_same_value_is_only_a_warning() {
    let document = read("a: {b: 1}\nc: 2\na:\n  b: 1\n").remove(0).unwrap();
    assert_eq!(document.to_json(), json!({"a": {"b": 1}, "c": 2}));
    let [warning] = document.warnings() else { panic!("{:?}", document.warnings()) };
    assert!(warning.to_string().starts_with("in.yaml:3:1: a: is already set on line 1"));
}

#[test]
fn a_field_is_located_at_its_value_its_key_or_its_nearest_holder() {
    let document =
        read("a: 1\n---\nspec:\n  Nic:  éfa # no\n  disks:\n  - size: 1\n").remove(1).unwrap();
    let place = |steps: &[PathStep]| {
        let location = document.locate(&steps.iter().cloned().collect::<FieldPath>());
        let excerpt = location.excerpt.unwrap();
        (location.line, location.column, excerpt.text[excerpt.marked].to_owned())
    };
    assert_eq!(place(&["spec".into(), "nic".into()]), (4, 9, "éfa".into()));
    assert_eq!(place(&["spec".into(), "disks".into()]), (5, 3, "disks".into()));
    assert_eq!(
        place(&["spec".into(), "disks".into(), PathStep::Index(0), "x".into()]),
        (6, 5, "size".into())
    );
    assert_eq!(place(&["spec".into(), "absent".into()]), (3, 1, "spec".into()));
}

#[test]
fn a_secret_is_never_quoted() {
    let broken = error("kind: Secret\nstringData:\n  password: \"hunter2\n");
    let whole = read("kind: Secret\nstringData: {password: hunter2}\n");
    let shown = format!("{broken} {broken:?} {whole:?}");
    assert!(!shown.contains("hunter2"), "{shown}");
}

#[test]
fn only_what_is_clearly_another_kind_is_passed_over() {
    let cases = [
        ("machine.openshift.io/v1beta1", "Machine", Ok(true)),
        ("machine.openshift.io/v1beta1", "MachineHealthCheck", Ok(false)),
        ("machine.openshift.io/v1", "ControlPlaneMachineSet", Ok(false)),
        ("cluster.x-k8s.io/v1beta1", "Machine", Ok(false)),
        ("v1", "", Ok(false)),
        (
            "machine.openshift.io/v1",
            "Machine",
            Err(
                "apiVersion: is `machine.openshift.io/v1`, and Machine exists only in machine.openshift.io/v1beta1",
            ),
        ),
        ("machine.openshift.com/v1beta1", "MachineSet", Err("and MachineSet exists only in")),
        ("machine.openshift.io/v1beta1", "Ｍａｃｈｉｎｅ", Err("kind: must be one word")),
        ("", "Machine", Err("apiVersion: is missing, and Machine exists only in")),
        ("machine.openshift.io/v1beta1", "Machineset", Err("did you mean `MachineSet`?")),
        ("machine.openshift.io/v1beta1", "", Err("kind: is required")),
    ];
    for (api_version, kind, expected) in cases {
        let document =
            read(format!("apiVersion: {api_version}\nkind: {kind}\n")).remove(0).unwrap();
        match (document.object(), expected) {
            (Ok(object), Ok(is_typed)) => assert_eq!(object.is_some(), is_typed, "{kind}"),
            (Err(error), Err(part)) => assert!(error.to_string().contains(part), "{error}"),
            (found, _) => panic!("{api_version} {kind}: {found:?}"),
        }
    }
}

#[test]
fn from_str_wants_exactly_one_object() {
    assert_eq!(from_str::<Value>("---\na: 1\n---\n").unwrap(), json!({"a": 1}));
    assert!(from_str::<Value>("# nothing").unwrap_err().to_string().contains("found none"));
    assert!(from_str::<Value>("a: 1\n---\nb: 1").unwrap_err().to_string().starts_with("3:1"));
}

#[test]
fn depth_is_limited_however_it_is_reached() {
    let nested =
        |depth: usize, inner: &str| format!("{}{inner}{}", "[".repeat(depth), "]".repeat(depth));
    assert!(read(format!("a: {}", nested(MAX_DEPTH - 1, "")))[0].is_ok());
    let too_deep = [
        format!("a: {}", nested(MAX_DEPTH, "")),
        format!("a: {}", "[".repeat(1_000_000)),
        format!("a:\n{}", "- ".repeat(100_000)),
        format!("a: &a {}\nb: {}", nested(60, ""), nested(60, "*a")),
    ];
    for text in too_deep {
        assert_eq!(*error(&text).kind(), ReadErrorKind::TooDeep);
    }
}

#[test]
fn aliases_cannot_multiply_without_bound() {
    let levels = (1..30).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9)));
    let laughs = format!("a0: &a0 lol\n{}", levels.collect::<String>());
    let long = format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a, ".repeat(1000));
    for text in [laughs, long] {
        assert_eq!(*error(&text).kind(), ReadErrorKind::TooManyAliases);
    }
}

#[test]
fn an_endless_document_is_refused_and_ends_the_stream() {
    let endless_line = Reader::new(b"a: 1\n---\n".chain(io::repeat(b'x'))).collect::<Vec<_>>();
    let lines = format!("# {}\n", "x".repeat(1 << 20)).repeat((MAX_DOCUMENT_BYTES >> 20) + 1);
    for all in [endless_line, read(format!("a: 1\n---\n{lines}"))] {
        let [Ok(_), Err(error)] = all.as_slice() else { panic!("{all:?}") };
        assert_eq!((error.kind(), error.location().line), (&ReadErrorKind::TooLarge, 2));
    }
}
