//! The ways in which user data reaches an instance.

use crate::wire::{Rest, Wire, wire_enum};

/// Says how user data for cloud-init reaches an instance.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct CloudInit {
    /// Whether the user data goes to EC2 as it is, where others can read it; false when unset.
    pub insecure_skip_secrets_manager: Option<bool>,
    /// How many secrets hold the user data. The controller sets it.
    pub secret_count: Option<i32>,
    /// The start of the names of those secrets. The controller sets it.
    pub secret_prefix: Option<String>,
    /// The service that holds the user data until the node joins; `secrets-manager` when unset.
    pub secure_secrets_backend: Option<SecretBackend>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Describes an AWS service that can hold user data.
    closed enum SecretBackend {
        /// Secrets Manager.
        SecretsManager = "secrets-manager",
        /// The Parameter Store of Systems Manager.
        SsmParameterStore = "ssm-parameter-store",
    }
}

/// Says how user data for Ignition reaches an instance.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct Ignition {
    /// The version of the config that points to the stored user data; `2.3` when unset.
    #[wire(one_of = ["2.3", "3.0", "3.1", "3.2", "3.3", "3.4"])]
    pub version: Option<String>,
    /// Where the user data is kept; `ClusterObjectStore` when unset.
    #[wire(schema = [DefaultText("ClusterObjectStore")])]
    pub storage_type: Option<IgnitionStorageType>,
    /// The proxy through which Ignition fetches the user data. It needs version 3.1 or later.
    pub proxy: Option<IgnitionProxy>,
    /// Whom Ignition trusts when it fetches the user data. It needs version 3.1 or later.
    pub tls: Option<IgnitionTls>,
    pub(crate) rest: Rest,
}

wire_enum! {
    /// Says where user data for Ignition is kept.
    closed enum IgnitionStorageType {
        /// In the cluster's S3 bucket.
        ClusterObjectStore = "ClusterObjectStore",
        /// In the instance's own user data, where others can read it.
        UnencryptedUserData = "UnencryptedUserData",
    }
}

/// Describes the proxy that Ignition uses.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct IgnitionProxy {
    /// The URL of the proxy for HTTP, and for HTTPS unless `httpsProxy` is set.
    pub http_proxy: Option<String>,
    /// The URL of the proxy for HTTPS.
    pub https_proxy: Option<String>,
    /// The addresses, networks and domains to reach without a proxy, or `*` for all.
    #[wire(length = 0..=64, schema = [Each(&[Longest(2048)])])]
    pub no_proxy: Option<Vec<String>>,
    pub(crate) rest: Rest,
}

/// Says whom Ignition trusts.
#[derive(Clone, Debug, Default, PartialEq, Wire)]
#[non_exhaustive]
pub struct IgnitionTls {
    /// The URLs of bundles in PEM. A scheme is `http`, `https`, `tftp`, `s3`, `arn`, `gs` or
    /// `data`.
    #[wire(length = 0..=64, schema = [Each(&[Longest(65536)])])]
    pub certificate_authorities: Option<Vec<String>>,
    pub(crate) rest: Rest,
}
