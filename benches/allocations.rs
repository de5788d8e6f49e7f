//! The allocations of one Machine's decoding and validation. The counting allocator would spoil the
//! times of `decode`, so this is a program of its own.

use machine_api::prelude::*;

mod input;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let count = |name: &str, work: &dyn Fn() -> bool| {
        let counted = allocation_counter::measure(|| assert!(work()));
        println!("{name}: {} allocations, {} bytes", counted.count_total, counted.bytes_total);
    };
    for input::Sample { name, json: input, cluster } in input::samples()? {
        println!("{name}");
        let decode = || serde_json::from_slice::<Machine>(&input);
        count("serde_json::Value", &|| serde_json::from_slice::<serde_json::Value>(&input).is_ok());
        count("decode", &|| decode().is_ok());
        count("decode+default+validate", &|| {
            decode().is_ok_and(|machine| validate(machine, &cluster).is_ok())
        });
    }
    Ok(())
}
