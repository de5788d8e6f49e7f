//! Exchanges a service account's token for a role's credentials, as on clusters with STS.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::time::SystemTime;

use aws_credential_types::Credentials;
use aws_credential_types::provider::error::CredentialsError;
use aws_credential_types::provider::{ProvideCredentials, future};
use machine_api_provider::{Error, ErrorKind};

use super::errors::{SdkResult, incomplete_reply};

const ACTION: &str = "sts:AssumeRoleWithWebIdentity";

/// The most that is read from a token file. STS takes at most 20,000 characters.
const MAX_TOKEN_BYTES: u64 = 32 << 10;

/// Names an IAM role, and the file with the service account token that the role trusts.
#[derive(Clone, Debug)]
pub(super) struct WebIdentity {
    pub(super) role_arn: String,
    pub(super) session_name: String,
    pub(super) token_file: PathBuf,
}

impl WebIdentity {
    /// Returns a credentials provider that assumes the role through `sts`.
    ///
    /// The SDK caches the credentials, and asks for new ones before they expire.
    pub(super) fn assumed_through(&self, sts: aws_sdk_sts::Client) -> AssumedRole {
        AssumedRole { identity: self.clone(), sts }
    }

    /// Reads the token. The kubelet replaces it from time to time, so each exchange reads it anew.
    fn read_token(&self) -> Result<String, Error> {
        let mut token = String::new();
        let read = File::open(&self.token_file)
            .and_then(|file| file.take(MAX_TOKEN_BYTES).read_to_string(&mut token));
        if let Err(source) = read {
            let message = format!(
                "the web identity token {} cannot be read: {source}; mount it in this pod",
                self.token_file.display()
            );
            return Err(Error::new(ErrorKind::Unauthorized, message).with_source(source));
        }
        Ok(token.trim().to_owned())
    }
}

/// Provides the SDK with a role's temporary credentials.
#[derive(Debug)]
pub(super) struct AssumedRole {
    identity: WebIdentity,
    sts: aws_sdk_sts::Client,
}

impl AssumedRole {
    async fn assume(&self) -> Result<Credentials, Error> {
        let request = self
            .sts
            .assume_role_with_web_identity()
            .role_arn(&self.identity.role_arn)
            .role_session_name(&self.identity.session_name)
            .web_identity_token(self.identity.read_token()?);
        let reply =
            request.send().await.for_action(ACTION).map_err(|error| match error.kind() {
                // STS answers 400 to a token that it does not trust.
                ErrorKind::Configuration => error.with_kind(ErrorKind::Unauthorized),
                _ => error,
            })?;
        let keys = reply.credentials.ok_or_else(|| incomplete_reply(ACTION, "credentials"))?;
        let expiry = SystemTime::try_from(keys.expiration)
            .map_err(|source| incomplete_reply(ACTION, "valid expiry").with_source(source))?;
        Ok(Credentials::new(
            keys.access_key_id,
            keys.secret_access_key,
            Some(keys.session_token),
            Some(expiry),
            "WebIdentity",
        ))
    }
}

impl ProvideCredentials for AssumedRole {
    fn provide_credentials<'a>(&'a self) -> future::ProvideCredentials<'a>
    where
        Self: 'a,
    {
        future::ProvideCredentials::new(async {
            self.assume().await.map_err(CredentialsError::provider_error)
        })
    }
}
