//! Compares the bare-metal provider spec with upstream's.

use machine_api::types::machine::v1beta1::baremetal::BareMetalMachineProviderSpec as Spec;

use crate::{admission, fields, manifests};

#[test]
#[ignore = "needs ../shared"]
fn corpus_fields() {
    fields::assert_spec_and_status::<Spec>("BareMetalMachineProviderStatus");
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_admission() {
    let only_we_refuse = admission::replay::<Spec>(&[]);
    admission::assert_manual_lists("Bare metal", &only_we_refuse);
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_manifests() {
    manifests::assert_manifests("baremetal", &[]);
}
