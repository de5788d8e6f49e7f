//! An instance's identity, and the protection of its boot process and its memory.

use crate::wire::{Rest, Wire, wire_enum};

/// Describes the service account that an instance acts as.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct ServiceAccount {
    /// The account's email address.
    #[wire(required)]
    pub email: Option<String>,
    /// The OAuth scopes of the instance's tokens. At least one is required.
    pub scopes: Option<Vec<String>>,
    pub(crate) rest: Rest,
}

/// Says which features of a Shielded VM protect an instance's boot process.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct ShieldedInstanceConfig {
    /// Whether only signed code may boot; `Disabled` when unset.
    pub secure_boot: Option<ShieldedPolicy>,
    /// Whether a virtual TPM measures each boot; `Enabled` when unset.
    pub virtualized_trusted_platform_module: Option<ShieldedPolicy>,
    /// Whether each boot is compared with a known good one, which needs the virtual TPM; `Enabled`
    /// when unset.
    pub integrity_monitoring: Option<ShieldedPolicy>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Turns a feature of a Shielded VM on or off.
    closed enum ShieldedPolicy {
        /// The feature is on.
        Enabled = "Enabled",
        /// The feature is off.
        Disabled = "Disabled",
    }
}

wire_enum! {
    /// Says whether the processor encrypts an instance's memory, and how.
    closed enum ConfidentialCompute {
        /// The processor does not encrypt the memory.
        Disabled = "Disabled",
        /// Compute Engine picks the method, which today is AMD SEV.
        Enabled = "Enabled",
        /// With AMD SEV, on the N2D, C2D and C3D series.
        AmdSev = "AMDEncryptedVirtualization",
        /// With AMD SEV-SNP, on the N2D series.
        AmdSevSnp = "AMDEncryptedVirtualizationNestedPaging",
        /// With Intel TDX, on the C3 series.
        IntelTdx = "IntelTrustedDomainExtensions",
    }
}
