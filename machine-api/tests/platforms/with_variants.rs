//! Compares the fields of the platforms that have a variant of `ProviderSpecValue` with Go's.

use machine_api::types::machine::v1alpha1::openstack::OpenstackProviderSpec;
use machine_api::types::machine::v1beta1::aws::AwsMachineProviderConfig;
use machine_api::types::machine::v1beta1::ibmcloud::{
    IbmCloudMachineProviderSpec, IbmCloudMachineProviderStatus, ProviderCondition,
};

use crate::fields::{assert_has_go_fields, assert_spec_and_status};

#[test]
#[ignore = "needs ../shared"]
fn corpus_aws_fields() {
    assert_spec_and_status::<AwsMachineProviderConfig>("AWSMachineProviderStatus");
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_ibmcloud_fields() {
    assert_has_go_fields::<IbmCloudMachineProviderSpec>(IbmCloudMachineProviderSpec::KIND, &[]);
    let constants = [
        ProviderCondition::MACHINE_CREATED,
        ProviderCondition::MACHINE_REPLACEMENT,
        ProviderCondition::CREATION_SUCCEEDED,
        ProviderCondition::CREATION_FAILED,
        ProviderCondition::REPLACEMENT_REQUESTED,
        ProviderCondition::REPLACEMENT_IN_PROGRESS,
        ProviderCondition::REPLACEMENT_COMPLETED,
        ProviderCondition::REPLACEMENT_FAILED,
    ];
    assert_has_go_fields::<IbmCloudMachineProviderStatus>(
        "IBMCloudMachineProviderStatus",
        &constants,
    );
}

#[test]
#[ignore = "needs ../shared"]
fn corpus_openstack_fields() {
    assert_has_go_fields::<OpenstackProviderSpec>(OpenstackProviderSpec::KIND, &[]);
}
