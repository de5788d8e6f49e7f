//! What a cluster on IBM Cloud VPC is made of, worked out offline.

mod machine_sets;

pub use machine_sets::machine_sets;
