//! The security features of an Azure VM.

use crate::wire::{Rest, Wire, wire_enum};

/// Describes how a VM is protected from its host and from tampering.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct SecurityProfile {
    /// Whether the host encrypts the VM's temporary disk and caches; it does not when unset.
    pub encryption_at_host: Option<bool>,
    /// Makes the VM confidential, or gives it Trusted Launch; it is an ordinary VM when unset.
    pub settings: Option<SecuritySettings>,
    pub(crate) rest: Rest,
}

/// Chooses a security type, and holds the settings for it.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct SecuritySettings {
    /// Which of the other two fields applies; neither when unset.
    pub security_type: Option<SecurityType>,
    /// The settings for the type `ConfidentialVM`, which must enable the TPM.
    #[wire(name = "confidentialVM")]
    pub confidential_vm: Option<LaunchSettings>,
    /// The settings for the type `TrustedLaunch`.
    pub trusted_launch: Option<LaunchSettings>,
    pub(crate) rest: Rest,
}

/// Holds the settings of a confidential VM, or of one with Trusted Launch.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct LaunchSettings {
    /// The features of the VM's firmware; all are off when unset.
    pub uefi_settings: Option<UefiSettings>,
    pub(crate) rest: Rest,
}

/// Turns the security features of a VM's firmware on or off.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct UefiSettings {
    /// Whether the VM boots only signed code; off when unset.
    pub secure_boot: Option<FeatureState>,
    /// Whether the VM has a virtual TPM, which measures each boot; off when unset.
    pub virtualized_trusted_platform_module: Option<FeatureState>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Names a way of protecting a VM.
    open enum SecurityType {
        /// The VM's memory is encrypted, and hidden from its host.
        ConfidentialVm = "ConfidentialVM",
        /// The VM's boot is verified.
        TrustedLaunch = "TrustedLaunch",
    }
}

wire_enum! {
    /// Says whether a feature of a VM is on.
    open enum FeatureState {
        /// The feature is on.
        Enabled = "Enabled",
        /// The feature is off.
        Disabled = "Disabled",
    }
}
