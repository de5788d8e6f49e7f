//! Reading manifests as people have them.

#![cfg(test)]

use std::io::{self, Read};

use machine_api_manifest::limits::{
    MAX_DEPTH, MAX_DOCUMENT_BYTES, MAX_OBJECT_BYTES, MAX_OBJECT_VALUES, MAX_OBJECTS,
};
use machine_api_manifest::{Document, ReadError, ReadErrorKind, Reader, from_str, to_yaml};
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
    let variants: [Vec<u8>; 10] = [
        text.clone().into(),
        text.trim_end().into(),
        text.replace('\n', "\r").into(),
        text.replace("---\n", "---\n\u{feff}").into(),
        windows.clone().into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        utf16(&text, u16::to_le_bytes),
        utf16(&text, u16::to_be_bytes),
        // One more unit puts each surrogate pair on the other side of a block's end.
        utf16(&text.replace("# one", "# one."), u16::to_le_bytes),
    ];
    for (number, variant) in variants.iter().enumerate() {
        assert_eq!(data(variant), expected, "variant {number}");
    }
}

fn utf16_le(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn broken_utf16_fails_only_its_own_document() {
    for lone_surrogate in [0xD800_u16, 0xDC00] {
        let mut input = utf16_le("\u{feff}a: 1\n---\nb: x");
        input.extend(lone_surrogate.to_le_bytes());
        input.extend(utf16_le("\n---\nc: 1\n"));
        let all = read(input);
        let [Ok(_), Err(error), Ok(_)] = all.as_slice() else { panic!("{all:?}") };
        assert_eq!(*error.kind(), ReadErrorKind::Encoding);
        assert_eq!(error.location().to_string(), "in.yaml:3:5");
    }
}

#[test]
fn utf16_that_ends_within_a_character_is_refused() {
    let whole = utf16_le("a: 🚀");
    for missing_bytes in 1..=3 {
        let error = read(&whole[..whole.len() - missing_bytes]).remove(0).unwrap_err();
        assert_eq!(*error.kind(), ReadErrorKind::Encoding);
    }
}

#[test]
fn the_replacement_character_is_read_in_utf8_and_must_be_escaped_in_utf16() {
    let expected = json!([{"a": "\u{fffd}"}]);
    assert_eq!(data("a: \u{fffd}"), expected);
    assert_eq!(data(utf16_le(r#"a: "\uFFFD""#)), expected);
    let error = read(utf16_le("a: \u{fffd}")).remove(0).unwrap_err();
    assert_eq!(*error.kind(), ReadErrorKind::Encoding);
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
fn a_fault_shows_no_value_whatever_its_key_is_called() {
    let values = [
        "\"hunter2\n",
        "'hunter2",
        "[hunter2\n",
        "{hunter2\n",
        "{hunter2: \"x\n",
        "[hunter2: \"x\n",
        "*hunter2\n",
        "@hunter2\n",
        "|hunter2\n",
        "!!int hunter2\n",
        "\"hunter2\\q\"\n",
        "hunter2: x\n",
        "x\n  hunter2\n  b: 1\n",
        "x\n\thunter2\n",
        "[.inf, hunter2]\n",
    ];
    let mut texts = vec!["hunter2\n".to_owned(), "a:\n  b: x\n  b: hunter2\n".to_owned()];
    for start in ["", "apiVersion: v1\n", "kind: Machine\n", "baseDomain: a\n"] {
        for key in ["sesame", "credentials", "kind"] {
            texts.extend(values.map(|value| format!("{start}a:\n  {key}: {value}")));
        }
    }
    for text in texts {
        let error = error(&text);
        let shown = format!("{error} {error:?}");
        assert!(!shown.contains("hunter2") && !shown.contains('@'), "{text}: {shown}");
    }
    let repeated = read("a: hunter2\na: hunter2\n").remove(0).unwrap();
    assert_eq!(repeated.warnings()[0].location().excerpt, None);
}

#[test]
fn decoding_a_secret_as_the_wrong_type_shows_no_value() {
    type Numbers = std::collections::BTreeMap<String, u8>;
    let error = from_str::<Numbers>("token: hunter2\nkind: Secret\n").unwrap_err();
    assert_eq!(error.to_string(), "1:1: has an invalid value; expected u8");
}

#[test]
fn an_excerpt_leaves_out_the_other_fields_of_its_line() {
    let document = read("a: {x: hunter2, b: 1, y: hunter2}\nc: 2 # hunter2\n").remove(0).unwrap();
    let field = |steps: &[&str]| steps.iter().copied().collect::<FieldPath>();
    let shown = [
        document.locate(&field(&["a", "b"])),
        document.locate(&field(&["c"])),
        document.locate_key(&field(&["a", "x"])),
    ];
    assert_eq!(shown.map(|at| at.excerpt.unwrap().text), [" b: 1", "c: 2", "a: {x:"]);
}

#[test]
fn a_list_that_is_cut_anywhere_after_its_items_begin_is_an_error() {
    let list = "apiVersion: v1\nitems:\n- apiVersion: v1\n  kind: Node\nkind: List";
    for end in "apiVersion: v1\nitems:".len()..list.len() {
        let object = read(&list[..end]).remove(0).and_then(|document| document.object());
        assert!(object.is_err(), "{}", &list[..end]);
    }
    let object_of = |text: &str| read(text).remove(0).unwrap().object();
    assert!(object_of("items:\n- apiVersion: v1\n").is_err());
    assert!(object_of("apiVersion: v1\nkind: List\nitems: {a: 1}\n").is_err());
    for foreign in ["items: [a, b]\n", "apiVersion: shop/v1\nkind: Cart\nitems: [a]\n", list] {
        assert!(object_of(foreign).unwrap().is_none(), "{foreign}");
    }
}

#[test]
fn only_what_is_clearly_another_kind_is_passed_over() {
    let cases = [
        ("machine.openshift.io/v1beta1", "Machine", Ok(true)),
        ("machine.openshift.io/v1beta1", "MachineHealthCheck", Ok(true)),
        ("machine.openshift.io/v1beta1", "MachineDisruptionBudget", Ok(false)),
        ("cluster.x-k8s.io/v1beta1", "MachineHealthCheck", Ok(false)),
        ("autoscaling/v2", "HorizontalPodAutoscaler", Ok(false)),
        ("machine.openshift.io/v1", "ControlPlaneMachineSet", Ok(true)),
        ("cluster.x-k8s.io/v1beta1", "Machine", Ok(false)),
        ("cluster.x-k8s.io/v1beta2", "Machine", Ok(true)),
        ("cluster.x-k8s.io/v1beta2", "MachinePool", Ok(false)),
        ("cluster.x-k8s.io/v1beta2", "Machineset", Err("did you mean `MachineSet`?")),
        ("cluster.k8s.io/v1alpha1", "MachineSet", Ok(false)),
        ("infrastructure.cluster.x-k8s.io/v1beta1", "AWSMachine", Ok(false)),
        ("infrastructure.cluster.x-k8s.io/v1beta2", "GCPMachine", Ok(false)),
        ("v1", "", Ok(false)),
        (
            "machine.openshift.io/v1",
            "Machine",
            Err("apiVersion: is `machine.openshift.io/v1`, \
                 and Machine exists only in machine.openshift.io/v1beta1"),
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

#[test]
fn a_short_document_cannot_be_mostly_aliases() {
    let with_copies = |count: usize| {
        let (ones, copies) = ("1, ".repeat(50), "*a, ".repeat(count));
        format!("a: &a [{ones}]\nb: &b [{copies}]\nc: [{}]", "*b, ".repeat(count))
    };
    assert!(read(with_copies(5))[0].is_ok());
    assert_eq!(*error(&with_copies(30)).kind(), ReadErrorKind::TooManyAliases);
}

#[test]
fn an_object_of_ours_is_limited_before_it_is_typed() {
    let many_values = format!("[{}]", "1,".repeat(MAX_OBJECT_VALUES));
    for spec in [many_values, "x".repeat(MAX_OBJECT_BYTES)] {
        let of_kind = |kind: &str| {
            let text = format!("apiVersion: machine.openshift.io/v1beta1\nkind: {kind}\na: {spec}");
            read(text).remove(0).unwrap()
        };
        let machine = of_kind("Machine");
        for error in [machine.object().unwrap_err(), machine.decode::<Value>().unwrap_err()] {
            assert!(matches!(error.kind(), ReadErrorKind::ObjectTooLarge { .. }), "{error}");
        }
        let other = of_kind("MachineDisruptionBudget");
        assert!(other.object().unwrap().is_none());
        assert_eq!(other.try_to_json().is_ok(), spec.len() < MAX_OBJECT_BYTES);
    }
}

#[test]
fn the_objects_of_one_document_are_limited() {
    let list = |count: usize| format!("kind: List\nitems: [{}]", "{},".repeat(count));
    assert_eq!(read(list(MAX_OBJECTS)).len(), MAX_OBJECTS);
    for text in [list(MAX_OBJECTS + 1), "1\n...\n".repeat(MAX_OBJECTS + 1)] {
        assert_eq!(*error(&text).kind(), ReadErrorKind::TooManyObjects);
    }
}

#[test]
fn a_long_key_or_kind_is_not_copied_without_bound() {
    let repeats: String = (0..200).map(|n| format!("  k{n}: 1\n  k{n}: 1\n")).collect();
    let warnings_under =
        |key: &str| read(format!("? {key}\n:\n{repeats}")).remove(0).unwrap().warnings().len();
    let long = "x".repeat(1 << 20);
    assert_eq!((warnings_under("a"), warnings_under(&long)), (100, 4));
    assert_eq!(read(format!("kind: {long}List\nitems: [{{}}, {{}}]")).len(), 1);
}

#[test]
fn text_deep_down_is_written_without_its_indentation_on_each_line() {
    let mut value = json!("x\n".repeat(1000));
    for _ in 0..50 {
        value = json!({"a": value});
    }
    let yaml = to_yaml(&value).unwrap();
    assert!(yaml.len() < 10_000);
    assert_eq!(from_str::<Value>(&yaml).unwrap(), value);
}

#[test]
fn a_large_item_of_a_typed_list_gets_its_type_and_keeps_its_keys() {
    let keys: String = (0..40).map(|number| format!("z{number}: 1, ")).collect();
    let list = format!("kind: AList\napiVersion: g/v\nitems: [{{{keys}metadata: {{name: a}}}}]");
    let item = read(list).remove(0).unwrap();
    assert_eq!([item.api_version(), item.kind(), item.name()], ["g/v", "A", "a"].map(Some));
}
