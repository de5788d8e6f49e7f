//! Runs the target that `FUZZ_TARGET` names under libFuzzer. Start it with `testing/fuzz/run`.

#![cfg_attr(fuzzing, no_main)]
#![allow(clippy::unwrap_used, reason = "a panic is how a finding is reported")]

#[cfg(any(fuzzing, test))]
mod targets;

#[cfg(fuzzing)]
static TARGET: std::sync::LazyLock<&targets::Target> =
    std::sync::LazyLock::new(|| targets::named(&std::env::var("FUZZ_TARGET").unwrap()));

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(
    init: {
        // libFuzzer starts from the files in its corpus directory.
        let corpus = std::env::args().nth(1).unwrap();
        for (number, seed) in (TARGET.seeds)().iter().enumerate() {
            std::fs::write(format!("{corpus}/seed-{number}"), seed).unwrap();
        }
    },
    |input: &[u8]| (TARGET.check)(input)
);

#[cfg(not(fuzzing))]
fn main() {
    eprintln!("run testing/fuzz/run");
}
