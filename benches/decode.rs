//! Typed decoding and validation of one Machine, beside untyped decoding of the same bytes.
//!
//! `BENCH_INPUT` names another JSON file to use.

#![allow(missing_docs, clippy::expect_used, reason = "a benchmark has no users, and may give up")]

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use machine_api::prelude::*;
use serde_json::Value;

fn machine(criterion: &mut Criterion) {
    let input = match std::env::var_os("BENCH_INPUT") {
        Some(path) => std::fs::read(path).expect("BENCH_INPUT is readable"),
        None => include_bytes!("aws-machine.json").to_vec(),
    };
    let decode = || serde_json::from_slice::<Machine>(black_box(&input)).expect("a Machine");
    let machine = decode();
    let region = machine.aws().and_then(|config| config.placement.as_ref()?.region.as_ref());
    let cluster = Context::default();
    let cluster_id = Handle::of(&machine, &cluster).expect("a machine of a cluster").cluster_id();
    let cluster = Context::default()
        .with_platform(Platform::Aws)
        .with_region(region.expect("a region"))
        .with_cluster_id(cluster_id);

    let mut group = criterion.benchmark_group("machine");
    group.throughput(Throughput::Bytes(input.len() as u64));
    group.bench_function("serde_json::Value", |bencher| {
        bencher.iter(|| serde_json::from_slice::<Value>(black_box(&input)).expect("JSON"));
    });
    group.bench_function("decode", |bencher| bencher.iter(decode));
    group.bench_function("decode+default+validate", |bencher| {
        bencher.iter(|| validate(decode(), &cluster).expect("a valid Machine"));
    });
    group.finish();
}

criterion_group!(benches, machine);
criterion_main!(benches);
