//! Typed decoding and validation of one Machine, beside untyped decoding of the same bytes.

use std::hint::black_box;
use std::time::{Duration, Instant};

use machine_api::prelude::*;
use serde_json::Value;

mod input;

const ROUNDS: usize = 1001;
const CALLS_IN_A_ROUND: u32 = 500;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for sample in input::samples()? {
        println!("{}, {} bytes", sample.name, sample.json.len());
        measure(sample)?;
    }
    Ok(())
}

fn measure(sample: input::Sample) -> Result<(), Box<dyn std::error::Error>> {
    let input::Sample { json: input, cluster, .. } = sample;
    let text = str::from_utf8(&input)?;
    let decode = || serde_json::from_slice::<Machine>(black_box(&input));
    let cases: [(&str, &dyn Fn() -> bool); _] = [
        ("serde_json::Value", &|| is_ok(serde_json::from_slice::<Value>(black_box(&input)))),
        ("decode from str", &|| is_ok(serde_json::from_str::<Machine>(black_box(text)))),
        ("decode", &|| is_ok(decode())),
        ("decode+default+validate", &|| decode().is_ok_and(|one| is_ok(validate(one, &cluster)))),
    ];
    // In short turns, since a shared machine's speed drifts by more than these cases differ.
    let rounds: Vec<_> = (0..ROUNDS).map(|_| cases.map(|(_, work)| time(work))).collect();
    let median = |case: usize| {
        let mut times: Vec<_> = rounds.iter().map(|round| round[case]).collect();
        *times.select_nth_unstable(ROUNDS / 2).1
    };
    for (case, (name, _)) in cases.iter().enumerate() {
        println!("{name}: {:.1?} ({:.2})", median(case), median(case).div_duration_f64(median(0)));
    }
    Ok(())
}

/// Keeps the compiler from leaving out the work for a result that is not read.
fn is_ok<T, E>(result: Result<T, E>) -> bool {
    black_box(&result).is_ok()
}

fn time(work: &dyn Fn() -> bool) -> Duration {
    let start = Instant::now();
    assert!((0..CALLS_IN_A_ROUND).all(|_| work()), "the input is no valid Machine");
    start.elapsed() / CALLS_IN_A_ROUND
}
