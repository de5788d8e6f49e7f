//! Reads the credentials in a Secret.
//!
//! The Secret's profile file is not handed to the SDK, which would run any program, and read any
//! file, that it names. No error quotes from it.

use std::collections::HashMap;
use std::path::Path;

use aws_credential_types::Credentials as Keys;
use machine_api_provider::{Credentials, Error, ErrorKind};
use machine_api_support::text::quote;

use super::web_identity::WebIdentity;

const PROFILE_FILE: &str = "credentials";
const KEY_ID: &str = "aws_access_key_id";
const SECRET_KEY: &str = "aws_secret_access_key";

/// The path at which OpenShift mounts the service account token that STS trusts.
const OPENSHIFT_TOKEN_FILE: &str = "/var/run/secrets/openshift/serviceaccount/token";

/// Holds the credentials that a Secret gives: access keys, or a role to assume with a token.
pub(super) enum Identity {
    Keys(Keys),
    Web(WebIdentity),
}

impl Identity {
    /// Reads the Secret's profile file, or else its two plain keys.
    ///
    /// `token_files` are the token files that the program allows, besides OpenShift's.
    pub(super) fn from_secret(secret: &Credentials, token_files: &[&Path]) -> Result<Self, Error> {
        let Ok(file) = secret.text(PROFILE_FILE) else {
            return Self::from_plain_keys(secret).map_err(|error| {
                let advice = format!("{}, or a profile file under {PROFILE_FILE}", error.message());
                Error::new(error.kind(), advice)
            });
        };
        let problem = match Self::from_profile(&default_profile(file), token_files) {
            Ok(identity) => return Ok(identity),
            Err(problem) => problem,
        };
        if let Ok(identity) = Self::from_plain_keys(secret) {
            return Ok(identity);
        }
        let name = quote(secret.secret_name.as_deref().unwrap_or_default());
        let message = format!("in the Secret {name}, the profile file {problem}");
        Err(Error::new(ErrorKind::Unauthorized, message))
    }

    fn from_plain_keys(secret: &Credentials) -> Result<Self, Error> {
        let id = secret.text(KEY_ID)?;
        let key = secret.text(SECRET_KEY)?;
        Ok(Self::Keys(Keys::new(id, key, None, None, "Secret")))
    }

    /// Reads a profile's settings. The error is a phrase that says what is wrong with them.
    fn from_profile(
        profile: &HashMap<String, &str>,
        token_files: &[&Path],
    ) -> Result<Self, String> {
        let get = |name: &str| profile.get(name).copied();
        if let Some(role_arn) = get("role_arn")
            && let Some(file) = get("web_identity_token_file")
        {
            let file = Path::new(file);
            if file != Path::new(OPENSHIFT_TOKEN_FILE) && !token_files.contains(&file) {
                return Err(format!(
                    "names a web_identity_token_file that this program does not allow; use \
                     {OPENSHIFT_TOKEN_FILE}"
                ));
            }
            return Ok(Self::Web(WebIdentity {
                role_arn: role_arn.to_owned(),
                session_name: get("role_session_name").unwrap_or("machine-api").to_owned(),
                token_file: file.to_owned(),
            }));
        }
        if get("role_arn").is_none()
            && let Some(id) = get(KEY_ID)
            && let Some(key) = get(SECRET_KEY)
        {
            let session_token = get("aws_session_token").map(str::to_owned);
            return Ok(Self::Keys(Keys::new(id, key, session_token, None, "Secret")));
        }
        let unsupported = ["credential_process", "credential_source", "source_profile"];
        let problem = match unsupported.into_iter().find(|name| get(name).is_some()) {
            Some(name) => format!("uses {name}, which a Secret may not"),
            None => "has no usable credentials".to_owned(),
        };
        Err(format!(
            "{problem}; under [default], set either {KEY_ID} and {SECRET_KEY}, or role_arn and \
             web_identity_token_file"
        ))
    }
}

/// Returns the settings under `[default]` that have a value, by their names in lower case.
fn default_profile(file: &str) -> HashMap<String, &str> {
    let mut settings = HashMap::new();
    let mut is_in_default = false;
    for line in file.lines().map(without_comment) {
        if let Some(header) = line.strip_prefix('[') {
            let words: Vec<_> = header.trim_end_matches(']').split_whitespace().collect();
            is_in_default = matches!(words[..], ["default"] | ["profile", "default"]);
        } else if is_in_default && let Some((name, value)) = line.split_once('=') {
            let value = value.trim().trim_matches('"');
            if !value.is_empty() {
                settings.insert(name.trim().to_lowercase(), value);
            }
        }
    }
    settings
}

/// Trims a line and cuts off its comment, which is a `#` or `;` at the start or after a space.
fn without_comment(line: &str) -> &str {
    for (start, _) in line.match_indices(['#', ';']) {
        let before = &line[..start];
        if before.is_empty() || before.ends_with(char::is_whitespace) {
            return before.trim();
        }
    }
    line.trim()
}
