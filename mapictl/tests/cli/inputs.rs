//! Input that is missing, cut short, or in a folder and not a plain file.

use crate::offline::run;

#[test]
fn no_document_at_all_gets_a_remark_and_fails_only_when_strict() {
    for words in [&["validate", "-"][..], &["validate", "-o", "json", "-"], &["convert", "-"]] {
        for input in ["", "# nothing\n---\n"] {
            let output = run(words, input);
            assert_eq!((output.status, &*output.err), (0, "no documents found\n"), "{words:?}");
            assert_eq!(run(&[words, &["--strict"]].concat(), input).status, 1, "{words:?}");
        }
    }
}

#[test]
fn a_list_that_was_cut_short_fails_every_command() {
    let cut = "apiVersion: v1\nitems:\n- apiVersion: machine.openshift.io/v1beta1\n  kind: Mach";
    for name in ["validate", "convert", "plan", "apply", "status", "delete"] {
        let output = run(&[name, "-"], cut);
        assert_eq!(output.status, 1, "{name}");
        assert!((output.out + &output.err).contains("cut short"), "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_linked_folder_and_a_fifo_are_named_as_left_out() {
    use std::fs;
    use std::os::unix::fs::symlink;

    let dir = tempfile::tempdir().unwrap();
    let at = |name: &str| dir.path().join(name).to_str().unwrap().to_owned();
    for folder in ["searched", "other"] {
        fs::create_dir(at(folder)).unwrap();
        fs::write(at(&format!("{folder}/a.yaml")), "kind: A\n").unwrap();
    }
    symlink(at("searched"), at("searched/loop")).unwrap();
    symlink(at("other/a.yaml"), at("searched/b.yaml")).unwrap();
    let whole = run(&["validate", "--strict", &at("searched")], "");
    assert_eq!((whole.status, &*whole.err), (0, "2 documents: 2 of other kinds, skipped\n"));

    symlink(at("other"), at("searched/link")).unwrap();
    assert_eq!(run(&["validate", "--strict", &at("searched")], "").status, 1);
    let both = run(&["validate", "--strict", &at("searched"), &at("searched/link")], "");
    assert_eq!((both.status, &*both.err), (0, "3 documents: 3 of other kinds, skipped\n"));

    let made = std::process::Command::new("mkfifo").arg(at("searched/pipe.yaml")).status();
    assert!(made.unwrap().success());
    for name in ["validate", "convert", "delete"] {
        let output = run(&[name, &at("searched")], "");
        assert_eq!(output.status, 0, "{}", output.err);
        for left_out in ["link is left out, since it is a link", "pipe.yaml is left out"] {
            assert!(output.err.contains(left_out), "{}", output.err);
        }
    }
}
