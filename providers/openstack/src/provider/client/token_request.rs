//! Builds the request to Keystone with which an entry of `clouds.yaml` logs in.

use http::HeaderValue;
use machine_api_provider::Error;
use machine_api_support::text::quote;
use serde_json::{Value, json};

use super::cloud::Cloud;
use super::clouds_yaml::Settings;
use crate::errors::configuration_error;

/// Says how to ask `/v3/auth/tokens` for a token and its catalog.
pub(super) enum TokenRequest {
    /// Post this body to get a new token.
    Issue(Value),
    /// Look this token up, and use it as it is.
    Validate(HeaderValue),
}

#[derive(Clone, Copy, PartialEq)]
enum AuthMethod {
    ApplicationCredential,
    Password,
    Token,
}

impl AuthMethod {
    /// Returns the key of `auth` that holds this method's secret.
    fn secret_key(self) -> &'static str {
        match self {
            Self::ApplicationCredential => "application_credential_secret",
            Self::Password => "password",
            Self::Token => "token",
        }
    }
}

/// Returns the request that logs in to a cloud, or an error that names the missing key.
pub(super) fn token_request(cloud: &Cloud) -> Result<TokenRequest, Error> {
    let auth = Auth::new(cloud);
    let method = auth_method(cloud)?;
    let secret = auth.require(method.secret_key())?;
    let identity = match method {
        AuthMethod::ApplicationCredential => {
            let mut credential = auth.application_credential()?;
            credential["secret"] = secret.into();
            json!({"methods": ["application_credential"], "application_credential": credential})
        }
        AuthMethod::Password => {
            let mut user = auth.user()?;
            user["password"] = secret.into();
            json!({"methods": ["password"], "password": {"user": user}})
        }
        AuthMethod::Token if auth.names_project() => {
            json!({"methods": ["token"], "token": {"id": secret}})
        }
        // A new token would be for the user's default project, which may not be this token's.
        AuthMethod::Token => {
            let mut token = HeaderValue::from_str(secret.trim()).map_err(|source| {
                cloud.missing_setting("auth.token that is one line of text").with_source(source)
            })?;
            token.set_sensitive(true);
            return Ok(TokenRequest::Validate(token));
        }
    };

    let mut request = json!({"auth": {"identity": identity}});
    // An application credential has its own project, and Keystone refuses a scope beside it. With a
    // password and no project, Keystone takes the user's default project.
    if auth.names_project() && method != AuthMethod::ApplicationCredential {
        request["auth"]["scope"] = json!({"project": auth.project()?});
    }
    Ok(TokenRequest::Issue(request))
}

/// Picks the way to log in.
///
/// The Go controllers use whichever secret is there, so `auth_type` only chooses among several.
fn auth_method(cloud: &Cloud) -> Result<AuthMethod, Error> {
    let has_secret = |method: &AuthMethod| cloud.auth_setting(method.secret_key()).is_some();
    let stated = stated_auth_method(cloud)?;
    if let Some(method) = stated
        && has_secret(&method)
    {
        return Ok(method);
    }
    let methods = [AuthMethod::ApplicationCredential, AuthMethod::Password, AuthMethod::Token];
    if let Some(method) = methods.into_iter().find(has_secret) {
        return Ok(method);
    }
    // There is no secret at all. The caller reports that this method's is missing.
    Ok(stated.unwrap_or(AuthMethod::Password))
}

fn stated_auth_method(cloud: &Cloud) -> Result<Option<AuthMethod>, Error> {
    let Some(auth_type) = cloud.setting("auth_type") else { return Ok(None) };
    let method = match auth_type {
        "password" | "v3password" => AuthMethod::Password,
        "applicationcredential" | "v3applicationcredential" => AuthMethod::ApplicationCredential,
        "token" | "v3token" => AuthMethod::Token,
        other => {
            return Err(configuration_error(format!(
                "the cloud {} has the auth_type {}; use password or v3applicationcredential, or \
                 log in with another client and use its token",
                quote(&cloud.name),
                quote(other)
            )));
        }
    };
    Ok(Some(method))
}

/// Reads the `auth` section of an entry, with the fallbacks that other clients have.
///
/// Keystone identifies a user, a project or a credential by its ID, or else by its name within a
/// domain or a user.
struct Auth<'a> {
    cloud: &'a Cloud,
    settings: Settings,
}

impl<'a> Auth<'a> {
    fn new(cloud: &'a Cloud) -> Self {
        Self { cloud, settings: cloud.auth() }
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.settings.get(key)?.as_str()
    }

    fn require(&self, key: &str) -> Result<&str, Error> {
        self.get(key).ok_or_else(|| self.missing(key))
    }

    fn missing(&self, key: &str) -> Error {
        self.cloud.missing_setting(&format!("auth.{key}"))
    }

    fn application_credential(&self) -> Result<Value, Error> {
        if let Some(id) = self.get("application_credential_id") {
            return Ok(json!({"id": id}));
        }
        let name = self.require("application_credential_name")?;
        Ok(json!({"name": name, "user": self.user()?}))
    }

    fn user(&self) -> Result<Value, Error> {
        if let Some(id) = self.get("user_id") {
            return Ok(json!({"id": id}));
        }
        let name = self.require("username")?;
        let domain = self.user_domain().or_else(|| self.general_domain());
        let domain = domain.ok_or_else(|| self.missing("user_domain_name"))?;
        Ok(json!({"name": name, "domain": domain}))
    }

    fn project(&self) -> Result<Value, Error> {
        if let Some(id) = self.project_id() {
            return Ok(json!({"id": id}));
        }
        let name = self.project_name().ok_or_else(|| self.missing("project_name"))?;
        let domain = id_or_name(self.get("project_domain_id"), self.get("project_domain_name"))
            .or_else(|| self.general_domain())
            .or_else(|| self.user_domain())
            .ok_or_else(|| self.missing("project_domain_name"))?;
        Ok(json!({"name": name, "domain": domain}))
    }

    fn names_project(&self) -> bool {
        self.project_id().is_some() || self.project_name().is_some()
    }

    /// Returns the project's ID. "Tenant" is the older word for a project.
    fn project_id(&self) -> Option<&str> {
        self.get("project_id").or(self.get("tenant_id"))
    }

    fn project_name(&self) -> Option<&str> {
        self.get("project_name").or(self.get("tenant_name"))
    }

    fn user_domain(&self) -> Option<Value> {
        id_or_name(self.get("user_domain_id"), self.get("user_domain_name"))
    }

    /// Returns the domain that stands for both the user's and the project's, where those are unset.
    fn general_domain(&self) -> Option<Value> {
        let id = self.get("domain_id").or(self.get("default_domain"));
        id_or_name(id, self.get("domain_name"))
    }
}

/// Returns Keystone's reference to a domain. An ID wins over a name.
fn id_or_name(id: Option<&str>, name: Option<&str>) -> Option<Value> {
    match (id, name) {
        (Some(id), _) => Some(json!({"id": id})),
        (None, Some(name)) => Some(json!({"name": name})),
        (None, None) => None,
    }
}
