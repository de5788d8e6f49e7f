//! Typed decoding and validation of one Machine, beside untyped decoding of the same bytes.

#![allow(missing_docs, clippy::expect_used, reason = "a benchmark has no users, and may give up")]

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use machine_api::prelude::*;
use serde_json::Value;

mod input;

fn machine(criterion: &mut Criterion) {
    let (input, cluster) = input::machine().expect("a Machine on AWS");
    let decode = || serde_json::from_slice::<Machine>(black_box(&input)).expect("a Machine");

    let mut group = criterion.benchmark_group("machine");
    group.throughput(Throughput::Bytes(input.len() as u64));
    group.bench_function("serde_json::Value", |bencher| {
        bencher.iter(|| serde_json::from_slice::<Value>(black_box(&input)).expect("JSON"));
    });
    group.bench_function("decode from str", |bencher| {
        let text = str::from_utf8(&input).expect("UTF-8");
        bencher.iter(|| serde_json::from_str::<Machine>(black_box(text)).expect("a Machine"));
    });
    group.bench_function("decode", |bencher| bencher.iter(decode));
    group.bench_function("decode+default+validate", |bencher| {
        bencher.iter(|| validate(decode(), &cluster).expect("a valid Machine"));
    });
    group.finish();
}

criterion_group!(benches, machine);
criterion_main!(benches);
