//! What Azure records of a VM for troubleshooting.

use crate::wire::{Rest, Wire, wire_enum};

/// Says what Azure records of a VM.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct Diagnostics {
    /// Where the serial console's output is kept; nowhere when unset.
    pub boot: Option<BootDiagnostics>,
    pub(crate) rest: Rest,
}

/// Says where the output of a VM's serial console is kept.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct BootDiagnostics {
    /// Whose storage account holds the output.
    #[wire(required)]
    pub storage_account_type: Option<BootDiagnosticsStorage>,
    /// Your storage account. It is set exactly when the type is `CustomerManaged`.
    pub customer_managed: Option<CustomerManagedStorage>,
    pub(crate) rest: Rest,
}

/// Points to a storage account of your own.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[wire(lenient)]
#[non_exhaustive]
pub struct CustomerManagedStorage {
    /// The account's blob endpoint, such as `https://example.blob.core.windows.net/`.
    #[wire(name = "storageAccountURI")]
    pub storage_account_uri: Option<String>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says whose storage account holds a VM's boot diagnostics.
    closed enum BootDiagnosticsStorage {
        /// Azure provides the account. Azure Stack Hub cannot.
        AzureManaged = "AzureManaged",
        /// You provide the account.
        CustomerManaged = "CustomerManaged",
    }
}
